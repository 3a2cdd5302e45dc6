// Readings of isa/errata.def that the ASL does not take: those about blocks and traps. The adapter
// defines AVS_TAKES_NAME for each one that a harness file mentions, TRUE if it is to be applied.

constant PTO_FRAME_SP_INDEX = if AVS_TAKES_FRAMES_USE_R1 then 1 else 2;

// The step committed a block that branched, and so did nothing else.
var avs_branched_away: boolean;

// A start commits with its own address to fall through to, and stops if this returns FALSE.
func CompleteBundleAtWithAcceptedApplicabilityRules(rules: NumericApplicabilityRuleSet,
                                                    continuation: Word) => boolean
begin
    let by_start = continuation == ReadTPC();
    if !Upstream_CompleteBundleAtWithAcceptedApplicabilityRules(rules, continuation) then
        return FALSE;
    end;
    avs_branched_away = AVS_TAKES_START_TAKES_BRANCH && by_start && ReadTPC() != continuation;
    return !avs_branched_away;
end;

func StartFrameTemplate(kind: FrameTemplateKind, first: Reg5Selector, last: Reg5Selector,
                        size: Word) => boolean
begin
    if AVS_TAKES_FRAMES_COMMIT_BLOCK && _BundleActive &&
       FrameTemplateOperandsLegal(kind, first, last, size) && !CompleteBundleAt(ReadTPC()) then
        return FALSE;
    end;
    return Upstream_StartFrameTemplate(kind, first, last, size);
end;

readonly func AvsIsFrameHandler(handler: CommandSemanticHandler) => boolean
begin
    return handler == CommandHandler_ExecuteFrameEntry || handler == CommandHandler_ExecuteFrameExit;
end;

// FENTRY and FEXIT would add their length to the target of the branch.
func ExecuteDecodedBundleCommand(instruction: bits(64), form: integer {0..PTO_COMMAND_FORM_COUNT-1},
                                 length_bits: integer {16,32,48,64}) => CommandExecutionStatus
begin
    let status = Upstream_ExecuteDecodedBundleCommand(instruction, form, length_bits);
    if avs_branched_away && AvsIsFrameHandler(CommandHandlerOfForm(form)) then
        WriteTPC(ReadTPC() - (length_bits DIV 8));
    end;
    return if avs_branched_away then CommandExecution_Executed else status;
end;

readonly func RetiringBundleBPCNAvailable() => boolean
begin
    return AVS_TAKES_INDIRECT_STARTS_ALONE || Upstream_RetiringBundleBPCNAvailable();
end;

readonly func AvsRunsInStandardBlock(operation: ScalarOperation) => boolean
begin
    return AVS_TAKES_SYSTEM_RUNS_IN_STD && _BundleActive && !_SystemBlockTerminalPending &&
           _BARG.block_type == BundleKind_Standard &&
           operation IN {ScalarOperation_ACRC, ScalarOperation_C_SSRGET, ScalarOperation_SSRGET,
                         ScalarOperation_HL_SSRGET, ScalarOperation_SSRSET,
                         ScalarOperation_HL_SSRSET};
end;

// The trap has saved the context that ACRE restores.
func AvsEnterHandler()
begin
    if AVS_TAKES_TRAP_SUSPENDS_BLOCK then
        _BARG = avs_reset__BARG;
        _BundleActive = FALSE;
        _BundleBodyActive = FALSE;
        WriteBPC(Zeros{PTO_XLEN});
        ClearBundleHeaderState();
    end;
    if AVS_TAKES_TRAP_SUSPENDS_FRAME then
        _FrameTemplate.active = FALSE;
    end;
end;
