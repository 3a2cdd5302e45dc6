// The names of isa/state_names.def. AvsGet_NAME and AvsSet_NAME serve NAME, with "_" for ".".
// getters.txt gives more of them. A name without its function is unsupported. Indices and widths
// have been checked already.

func AvsWord(flag: boolean) => Word
begin
    return if flag then 1[63:0] else 0[63:0];
end;

func AvsWord(number: integer) => Word
begin
    return number[63:0];
end;

func AvsGet_gpr(at: integer) => Word
begin
    return ReadGPR(at as GPRIndex);
end;

func AvsSet_gpr(at: integer, value: Word)
begin
    WriteGPR(at as GPRIndex, value);
end;

func AvsGet_pe1_gpr(at: integer) => Word
begin
    return ReadPEGPR(1, at as GPRIndex);
end;

func AvsSet_pe1_gpr(at: integer, value: Word)
begin
    WritePEGPR(1, at as GPRIndex, value);
end;

func AvsGet_pe2_gpr(at: integer) => Word
begin
    return ReadPEGPR(2, at as GPRIndex);
end;

func AvsSet_pe2_gpr(at: integer, value: Word)
begin
    WritePEGPR(2, at as GPRIndex, value);
end;

func AvsGet_pe3_gpr(at: integer) => Word
begin
    return ReadPEGPR(3, at as GPRIndex);
end;

func AvsSet_pe3_gpr(at: integer, value: Word)
begin
    WritePEGPR(3, at as GPRIndex, value);
end;

func AvsGet_tpc(at: integer) => Word
begin
    return ReadTPC();
end;

func AvsSet_tpc(at: integer, value: Word)
begin
    WriteTPC(value);
end;

func AvsAddress(at: integer) => ModelAddress
begin
    if at >= PTO_MODEL_MEMORY_BYTES then
        AvsRefuseBound("memory");
    end;
    return at as ModelAddress;
end;

func AvsGet_mem8(at: integer) => Word
begin
    return ZeroExtend{64}(_Memory[[AvsAddress(at)]]);
end;

// A program's words lie past the model's memory. Nothing is fetched, and any read there is refused.
func AvsSet_mem8(at: integer, value: Word)
begin
    if at < PTO_MODEL_MEMORY_BYTES then
        _Memory[[AvsAddress(at)]] = value[7:0];
    end;
end;

func AvsGet_mem64(at: integer) => Word
begin
    var value: Word;
    for i = 0 to 7 do
        value[i * 8 +: 8] = _Memory[[AvsAddress(at + i)]];
    end;
    return value;
end;

func AvsSet_mem64(at: integer, value: Word)
begin
    for i = 0 to 7 do
        AvsSet_mem8(at + i, ZeroExtend{64}(value[i * 8 +: 8]));
    end;
end;

func AvsGet_memory_limit(at: integer) => Word
begin
    return avs_memory_limit;
end;

func AvsSet_memory_limit(at: integer, value: Word)
begin
    avs_memory_limit = value;
end;

func AvsGet_trap_argument(at: integer) => Word
begin
    return avs_trap_argument;
end;

func AvsSet_trap_argument(at: integer, value: Word)
begin
    avs_trap_argument = value;
end;

func AvsGet_trap_class(at: integer) => Word
begin
    case avs_trap_class of
        when Fault_None => return 0[63:0];
        when Fault_ExecutionStateCheck => return 1[63:0];
        when Fault_IllegalInstruction => return 2[63:0];
        when Fault_InstructionPC => return 3[63:0];
        when Fault_InstructionPage => return 4[63:0];
        when Fault_DataAlignment => return 5[63:0];
        when Fault_DataPage => return 6[63:0];
        when Fault_SoftwareBreakpoint => return 7[63:0];
        when Fault_HardwareBreakpoint => return 8[63:0];
        when Fault_HardwareWatchpoint => return 9[63:0];
        when Fault_Assert => return 10[63:0];
        when Fault_TileLegality => return 11[63:0];
        when Fault_TileAllocation => return 12[63:0];
        when Fault_BundleControl => return 13[63:0];
        when Fault_BundlePostCommit => return 14[63:0];
        when Fault_ServiceRequest => return 15[63:0];
    end;
end;

func AvsGet_queue_t(at: integer) => Word
begin
    return _TQueue[[at]];
end;

func AvsSet_queue_t(at: integer, value: Word)
begin
    _TQueue[[at]] = value;
    _TQueueValid[[at]] = TRUE;
end;

func AvsGet_queue_u(at: integer) => Word
begin
    return _UQueue[[at]];
end;

func AvsSet_queue_u(at: integer, value: Word)
begin
    _UQueue[[at]] = value;
    _UQueueValid[[at]] = TRUE;
end;

func AvsGet_acr(at: integer) => Word
begin
    return CurrentACR()[63:0];
end;

func AvsSet_acr(at: integer, value: Word)
begin
    SetCurrentACR(UInt(value) as AccessControlRing);
end;

// System registers are read and written as ring 0 would, whatever the ring is.
func AvsGet_sysreg(at: integer) => Word
begin
    let access = SystemRegisterAccessOf(at[23:0]);
    if access == SystemRegisterAccess_Unknown || access == SystemRegisterAccess_WriteOnly then
        throw AvsRefusal { reason = "not a readable system register" };
    end;
    let ring = _CurrentACR;
    let registers = _ExtendedSystemRegisters;
    _CurrentACR = 0;
    let value = ReadSystemRegisterAddress(at[23:0]);
    _CurrentACR = ring;
    _ExtendedSystemRegisters = registers;
    return value;
end;

func AvsSet_sysreg(at: integer, value: Word)
begin
    _CurrentACR = 0;
    if !SystemRegisterWritePermitted(at[23:0]) then
        throw AvsRefusal { reason = "not a writable system register" };
    end;
    WriteSystemRegisterAddress(at[23:0], value);
    _CurrentACR = UInt(_SystemRegisters.core_state[3:0]) as AccessControlRing;
end;

// A commit clears only the flag of a B.IOR, and leaves its fields behind.
func AvsScalarBinding() => BundleScalarBinding
begin
    var absent: BundleScalarBinding;
    return if _BundleScalarBindings[[0]].valid then _BundleScalarBindings[[0]] else absent;
end;

func AvsGet_ior_source(at: integer) => Word
begin
    let binding = AvsScalarBinding();
    return AvsWord(if at == 0 then binding.source0 else
                   if at == 1 then binding.source1 else binding.source2);
end;
