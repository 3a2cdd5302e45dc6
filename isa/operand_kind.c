/* The names and units of assembly operands. */
#include "isa/data_type.h"
#include "isa/state.h"
#include "isa/syntax.h"
#include "isa/system_register.h"
#include "isa/tile_operation.h"

#include <string.h>
#include <strings.h>

const struct flag suffix_flags[] = {
    {"aq", FIELD_aq, FIELD_aq}, {"rl", FIELD_rl, FIELD_rl}, {"f", FIELD_far, FIELD_far},
    {"i", FIELD_i, FIELD_i},    {"h", FIELD_h, FIELD_h},    {"e", FIELD_e, FIELD_e},
    {"s", FIELD_s, FIELD_s},    {"r", FIELD_r, FIELD_r},    {0},
};

const struct flag attribute_flags[] = {
    {"trap", FIELD_trap, FIELD_trap},
    {"atomic", FIELD_atom, FIELD_atom},
    {"aqrl", FIELD_aq, FIELD_rl},
    {"aq", FIELD_aq, FIELD_aq},
    {"rl", FIELD_rl, FIELD_rl},
    {"<aq, rl, aqrl>", FIELD_aq, FIELD_rl}, /* the contract's example is written so */
    {"far", FIELD_far, FIELD_far},
    {"dr", FIELD_DR, FIELD_DR},
    {0},
};

static const char *gpr(unsigned code)
{
    return code < GPR_COUNT ? gpr_name(code) : NULL;
}

static const char *operation(unsigned selector)
{
    const struct tile_operation *found = tile_operation_by_selector(TILE_FAMILY_TEPL, selector);
    return found ? found->name : NULL;
}

static const char *operation_of(enum tile_engine engine, unsigned selector)
{
    const struct tile_operation *found = tile_operation_by_selector(TILE_FAMILY_TEPL, selector);
    return found && found->engine == engine ? found->name : NULL;
}

static const char *vec_operation(unsigned selector)
{
    return operation_of(TILE_ENGINE_VEC, selector);
}

static const char *sfu_operation(unsigned selector)
{
    return operation_of(TILE_ENGINE_SFU, selector);
}

/* LLVM's names for system registers, where they are not the ISA's. NULL if it has none. */
static const struct {
    unsigned address;
    const char *name;
} llvm_registers[] = {
    {SSR_THREAD_PTR, "TP"},  {SSR_GLOBAL_PTR, "GP"},     {SSR_CORE_STATE, "CSTATE"},
    {SSR_CORE_ID, "LXLCID"}, {SSR_CORE_FEATURE, "LCFR"}, {SSR_CORE_FEATURE_ENABLE, "LCFR_EN"},
    {SSR_THREAD_ID, NULL},   {SSR_TILE_CAPACITY, NULL},  {SSR_BLOCKNUM, NULL},
    {SSR_BLOCKID, NULL},     {SSR_EBARG_TPLFLAGS, NULL},
};

enum { LLVM_REGISTERS = sizeof llvm_registers / sizeof *llvm_registers };

static const char *system_register_name(unsigned address)
{
    static const char *const ring_names[SYSTEM_REGISTER_COUNT][2] = {
#define REGISTER(name, ...) {#name "_ACRn", #name "_ACR1"},
#include "isa/system_registers.def"
    };
    for (unsigned i = 0; i < LLVM_REGISTERS; i++)
        if (llvm_registers[i].address == address)
            return llvm_registers[i].name;
    for (unsigned i = 0; i < SYSTEM_REGISTER_COUNT; i++) {
        const struct system_register *each = &system_registers[i];
        if (each->address == address)
            return is_ring_register(address) ? ring_names[i][!!(each->traits & SSR_RING_1_ONLY)]
                                             : each->name;
    }
    return NULL;
}

static bool is_name(const char *name, const char *text, size_t length)
{
    return name && !strncasecmp(name, text, length) && !name[length];
}

/* As in LLVM, the suffix of a ring's register does not choose the ring. */
static size_t without_ring(const char *name, size_t length)
{
    size_t end = length;
    if (end && lower_case(name[end - 1]) == 'n')
        end--;
    else
        while (end && length - end < 2 && is_digit(name[end - 1]))
            end--;
    return end < length && end > 4 && is_name("_ACR", name + end - 4, 4) ? end - 4 : length;
}

static int system_register_code(const char *name, size_t length)
{
    length = without_ring(name, length);
    for (unsigned i = 0; i < LLVM_REGISTERS; i++)
        if (is_name(llvm_registers[i].name, name, length))
            return (int)llvm_registers[i].address;
    for (unsigned i = 0; i < SYSTEM_REGISTER_COUNT; i++)
        if (is_name(system_registers[i].name, name, length))
            return system_registers[i].address;
    return -1;
}

#define NUMBERED_GPRS                                                                              \
    "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14", \
        "r15", "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23"

#define NAMES(count, ...)                                                                          \
    .code_count = (count), .names = (const char *const[count])                                     \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define ALIASES(count, ...)                                                                        \
    .aliases = (const char *const[count])                                                          \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define GPRS_AND(...) .name = gpr, NAMES(32, __VA_ARGS__)
#define BYTES(log2) "a distance in bytes", .scale_log2 = (log2), .unscaled_in_format_1 = true
#define MODIFIER(code, ...) .is_modifier = true, .absent = (code), NAMES(4, __VA_ARGS__)
#define CONVERSION_SOURCE(...) .names_only = true, .runs_on = true, NAMES(2, __VA_ARGS__)
#define OPERATIONS(function) .name = (function), .code_count = 128, .names_only = true
#define HAND(hand)                                                                                 \
    hand "#1", hand "#2", hand "#3", hand "#4", hand "#5", hand "#6", hand "#7", hand "#8",        \
        hand "#9", hand "#10", hand "#11", hand "#12", hand "#13", hand "#14", hand "#15",         \
        hand "#16"

/* clang-format off */
/* The kinds that a syntax string names. */
static const struct operand_kind named[] = {
    {"gpr", "a GPR", GPRS_AND(NULL), ALIASES(32, NUMBERED_GPRS)},
    {"offset", "sw, uw or neg", MODIFIER(0, NULL, "sw", "uw", "neg")},
    {"sum", "sw, uw or neg", MODIFIER(3, "sw", "uw", "neg")},
    {"logic", "sw, uw or not", MODIFIER(3, "sw", "uw", "not"),
     ALIASES(4, [2] = "neg")}, /* as LLVM prints it */
    {"test", "sw, uw or not", MODIFIER(0, NULL, "sw", "uw", "not")},
    {"compare", "sw or uw", MODIFIER(0, NULL, "sw", "uw")},
    {"select", "neg", MODIFIER(0, [3] = "neg")},
    {"label", "a distance in bytes", .scale_log2 = 1},
    {"return", "a distance in bytes", .scale_log2 = 1, .bias = 2},
    {"symbol", "a distance in bytes", .scale_log2 = 2},
    {"halves", BYTES(1)},
    {"words", BYTES(2)},
    {"doubles", BYTES(3)},
    {"one", .is_implied = true},
    {"number", .what = "a number"},
    {"shifted", "a number", .is_shifted = true},
    {"upper", "a number", .either_sign = true},
    {"cmode", "cmode0 to cmode5", NAMES(6, "cmode0", "cmode1", "cmode2", "cmode3", "cmode4", "cmode5")},
    {"rmode", "rmode0 to rmode7",
     NAMES(8, "rmode0", "rmode1", "rmode2", "rmode3", "rmode4", "rmode5", "rmode6", "rmode7")},
    {"sat", "sat", .names_only = true, NAMES(2, [1] = "sat")},
    {"canonicalize", "canonicalize", .names_only = true, NAMES(2, [1] = "canonicalize")},
    {"precision", "fd or fs", NAMES(4, "fd", "fs", "fh", "fb")},
    {"from_float", "fd2 or fs2", CONVERSION_SOURCE("fd2", "fs2")},
    {"from_signed", "sd2 or sw2", CONVERSION_SOURCE("sd2", "sw2")},
    {"from_unsigned", "ud2 or uw2", CONVERSION_SOURCE("ud2", "uw2")},
    {"to_float", "fd or fs", .names_only = true, NAMES(4, "fd", "fs", "fh", "fb")},
    {"to_integer", "an integer type such as sd or uw", .names_only = true,
     NAMES(12, "ud", "uw", "uh", "ub", [8] = "sd", "sw", "sh", "sb"),
     ALIASES(12, "fd", "fs", "fh", "fb")}, /* as LLVM has it for all but FCVTZ */
    {"operation", "a TEPL operation", OPERATIONS(operation)},
    {"vec", "an operation of the VEC engine", OPERATIONS(vec_operation)},
    {"sfu", "an operation of the SFU engine", OPERATIONS(sfu_operation)},
};

#define KIND(...) &(const struct operand_kind){.what = __VA_ARGS__}

static const struct operand_kind
    number = {.what = "a number"},
    address = {.what = "a register's address", .is_bits = true},
    system_register = {.what = "a system register", .is_bits = true, .name = system_register_name,
                       .code = system_register_code, .code_count = SSR_RING_STRIDE},
    source = {.what = "a source register",
              GPRS_AND([24] = "t#1", "t#2", "t#3", "t#4", "u#1", "u#2", "u#3", "u#4"),
              ALIASES(32, NUMBERED_GPRS, "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31")},
    destination = {.what = "a destination register", GPRS_AND([30] = "u", "t"),
                   ALIASES(32, NUMBERED_GPRS, [30] = "u#3", "u#4")}, /* as LLVM prints a pair */
    accesses = {.what = "a set such as rw", .code_count = 16,
                ALIASES(16, NULL, "w", "r", "rw", "o", "ow", "or", "orw", "i", "iw", "ir", "irw",
                        "io", "iow", "ior", "iorw")},
    tile = {.what = "a tile such as t#1", NAMES(64, HAND("t"), HAND("u"), HAND("m"), HAND("n"))};

#define GPR &named[0]

/* The kind of a field for which the syntax names none, if it is not a plain number. */
static const struct operand_kind *const usual[FIELD_NAME_COUNT] = {
    [FIELD_SrcA] = &source, [FIELD_SrcD] = &source, [FIELD_SrcD1] = &source,
    [FIELD_SrcL] = &source, [FIELD_SrcP] = &source, [FIELD_SrcR] = &source,
    [FIELD_RegDst] = &destination, [FIELD_RegDst0] = &destination, [FIELD_RegDst1] = &destination,
    [FIELD_RegSrc] = GPR, [FIELD_RegSrc0] = GPR, [FIELD_RegSrc1] = GPR, [FIELD_RegSrc2] = GPR,
    [FIELD_SrcBegin] = GPR, [FIELD_SrcEnd] = GPR, [FIELD_DstBegin] = GPR, [FIELD_DstEnd] = GPR,
    [FIELD_SSR_ID] = &system_register, [FIELD_SSRID] = &system_register, [FIELD_LSR_ID] = &address,
    [FIELD_PRED_IMM] = &accesses, [FIELD_SUCC_IMM] = &accesses,
    [FIELD_SrcTile0] = &tile, [FIELD_SrcTile1] = &tile,
    [FIELD_imml] = KIND("a width", .bias = 1),
    [FIELD_model] = KIND("l1, l2 or l3", NAMES(3, "l1", "l2", "l3")),
    [FIELD_BrType] = KIND("FALL, IND or RET", NAMES(8, [1] = "FALL", [5] = "IND", [7] = "RET")),
    [FIELD_LoopNest] = KIND("lb0, lb1 or lb2", NAMES(3, "lb0", "lb1", "lb2")),
    [FIELD_DataType] = KIND("a data type", .name = data_type_name, .code_count = TYPE_CODES),
    [FIELD_Layout] = KIND("a layout", NAMES(32,
        "NORM", "ND2DN", [3] = "ND2ZN", "ND2NZ", [6] = "DN2ND", [8] = "DN2ZN", "DN2NZ",
        [17] = "ZN2ND", "ZN2DN", [20] = "ZN2NZ", "ND2M32", "ND2M16", "ND2N8", "M322ND", "M162ND",
        "N82ND", "NZ2ND", "NZ2DN", [30] = "NZ2ZN"), ALIASES(32, "NORMAL")),
    [FIELD_PadValueOrByteId] = KIND("a pad value", NAMES(4, "Zero", "Max", "Min", "Null"),
        ALIASES(4, "ByteId0", "ByteId1", "ByteId2", "ByteId3")),
    [FIELD_CMode] = KIND("a comparison", NAMES(6, "EQ", "NE", "LT", "GT", "LE", "GE"),
        ALIASES(6, "None")), /* erratum 7 */
    [FIELD_RMode] = KIND("a rounding mode",
        NAMES(8, "Default", "RNE", "RTZ", "RTM", "RTP", "RNA", "RTO", "RHB")),
    [FIELD_PreQuantMode] = KIND("None or a code", NAMES(1, "None")),
    [FIELD_ReluMode] = KIND("None, ReLU, LReLU or PReLU",
        NAMES(4, "None", "ReLU", "LReLU", "PReLU")),
    [FIELD_PEMode] = KIND("0000, 1000, 0100, 0010, 0001, 1100, 1110 or 1111", .names_only = true,
        NAMES(8, "0000", "1000", "0100", "0010", "0001", "1100", "1110", "1111")),
    [FIELD_L] = KIND("last", NAMES(2, [1] = "last"), ALIASES(2, [1] = "<last>")),
    [FIELD_DstTile] = KIND("t, u, m or n", NAMES(4, "t", "u", "m", "n")),
    [FIELD_SizeCode] = KIND("a size such as 512B or 4KB", NAMES(13, NULL, "128B", "256B", "512B",
        "1KB", "2KB", "4KB", "8KB", "16KB", "32KB", "64KB", "128KB", "256KB"),
        ALIASES(13, [4] = "1024B", "2048B", "4096B", "8192B", "16384B", "32768B", "65536B",
        "131072B", "262144B")),
    [FIELD_V] = KIND("BR or TEMP", .names_only = true, NAMES(2, [1] = "BR")),
    [FIELD_L_UL] = KIND("likely or unlikely", NAMES(2, "unlikely", "likely")),
    [FIELD_temp] = KIND("none, cool, warm or hot", NAMES(4, "none", "cool", "warm", "hot")),
    [FIELD_B_E] = KIND("begin or end", NAMES(2, "begin", "end")),
};
/* clang-format on */

const char *operand_code_name(const struct operand_kind *kind, uint64_t code)
{
    if (code >= kind->code_count)
        return NULL;
    if (kind->names && kind->names[code])
        return kind->names[code];
    return kind->name ? kind->name(code) : NULL;
}

const struct operand_kind *usual_operand_kind(enum field_name field)
{
    return usual[field] ? usual[field] : &number;
}

const struct operand_kind *operand_kind_by_id(const char *id, size_t length)
{
    for (const struct operand_kind *kind = named; kind < named + sizeof named / sizeof *named;
         kind++)
        if (*kind->id == *id && !strncmp(kind->id, id, length) && !kind->id[length])
            return kind;
    return NULL;
}
