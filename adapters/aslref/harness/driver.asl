// Runs the operations that asl_target/program.py packs, and prints one answer to a line:
//   ok N, trap N, unknown, unsupported REASON   for one request
//   stop REASON                                 for this request and the rest of its case
//   end                                         after each case
// Only println flushes. The generated part supplies AvsDispatch, AvsRestore and main.

type AvsRefusal of exception { reason: string };

var avs_stopped: boolean;
var avs_trap_argument: Word;
var avs_trap_class: FaultCode;

// The generated copies of the variables depend on this, so they are taken after the one reset.
let avs_is_reset: boolean = AvsResetOnce();

func AvsResetOnce() => boolean
begin
    ResetProfileState();
    return TRUE;
end;

// An empty reason means that the state exists but has no defined value.
func AvsAnswerRefusedGet(refusal: AvsRefusal)
begin
    if refusal.reason == "" then
        print "unknown\n";
    else
        print "unsupported ", refusal.reason, "\n";
    end;
end;

// Erratum 1: nothing in the specification calls EnterBundleBody. This takes the place of the first
// check that it makes on a scalar word that decodes.
func ScalarOperationApplicable(operation: ScalarOperation) => boolean
begin
    if _BundleActive then
        EnterBundleBody();
    end;
    return AvsRunsInStandardBlock(operation) || Upstream_ScalarOperationApplicable(operation);
end;

func AvsStep(bytes: integer, word: integer)
begin
    let length = (bytes * 8) as integer {16,32,48,64};
    avs_branched_away = FALSE;
    let status = ExecutePTOInstruction(word[63:0], length);
    if _LastFault == Fault_None then
        assert status == PTOInstruction_Executed;
        print "ok 0\n";
    else
        avs_trap_class = _LastFault;
        avs_trap_argument = _ACRTrapArgument0[[CurrentACR()]];
        AvsEnterHandler();
        print "trap ", UInt(_ACRTrapNumber[[CurrentACR()]]), "\n";
    end;
end;

// From the lowest bits up, an operation is a code (16 bits, never 0), an index and a value.
func AvsRun(operations: integer)
begin
    var rest = operations;
    try
        while rest != 0 && !avs_stopped looplimit 1000 do
            let operation = rest MOD 0x1_0000000000000000_0000000000000000_0000;
            rest = rest DIVRM 0x1_0000000000000000_0000000000000000_0000;
            AvsDispatch(operation MOD 0x1_0000,
                        (operation DIVRM 0x1_0000) MOD 0x1_0000000000000000,
                        operation DIVRM 0x1_0000000000000000_0000);
        end;
    catch
        when refusal: AvsRefusal =>
            print "stop ", refusal.reason, "\n";
            avs_stopped = TRUE;
    end;
end;

func AvsEndCase()
begin
    println "end";
    AvsRestore();
end;
