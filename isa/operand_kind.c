/* The names and units of assembly operands. */
#include "isa/data_type.h"
#include "isa/state.h"
#include "isa/syntax.h"
#include "isa/tile_operation.h"

#include <string.h>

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

static const char *const numbered_gprs[32] = {
    "r0",  "r1",  "r2",  "r3",  "r4",  "r5",  "r6",  "r7",  "r8",  "r9",  "r10", "r11",
    "r12", "r13", "r14", "r15", "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23",
};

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
#define REGISTER(...) .name = gpr, .aliases = numbered_gprs, NAMES(32, __VA_ARGS__)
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
    {"gpr", "a GPR", REGISTER(NULL)},
    {"offset", "sw, uw or neg", MODIFIER(0, NULL, "sw", "uw", "neg")},
    {"sum", "sw, uw or neg", MODIFIER(3, "sw", "uw", "neg")},
    {"logic", "sw, uw or not", MODIFIER(3, "sw", "uw", "not")},
    {"test", "sw, uw or not", MODIFIER(0, NULL, "sw", "uw", "not")},
    {"compare", "sw or uw", MODIFIER(0, NULL, "sw", "uw")},
    {"select", "neg", MODIFIER(0, [3] = "neg")},
    {"label", "a distance in bytes", .scale_log2 = 1},
    {"return", "a distance in bytes", .scale_log2 = 1, .bias = 2},
    {"symbol", "a distance in bytes", .scale_log2 = 2},
    {"upper", "a number", .is_bits = true, .either_sign = true},
    {"precision", "fd or fs", NAMES(2, "fd", "fs")},
    {"from_float", "fd2 or fs2", CONVERSION_SOURCE("fd2", "fs2")},
    {"from_signed", "sd2 or sw2", CONVERSION_SOURCE("sd2", "sw2")},
    {"from_unsigned", "ud2 or uw2", CONVERSION_SOURCE("ud2", "uw2")},
    {"to_float", "fd or fs", .names_only = true, NAMES(2, "fd", "fs")},
    {"to_integer", "an integer type such as sd or uw", .names_only = true,
     NAMES(12, "ud", "uw", "uh", "ub", [8] = "sd", "sw", "sh", "sb")},
    {"operation", "a TEPL operation", OPERATIONS(operation)},
    {"vec", "an operation of the VEC engine", OPERATIONS(vec_operation)},
    {"sfu", "an operation of the SFU engine", OPERATIONS(sfu_operation)},
};

#define KIND(...) &(const struct operand_kind){.what = __VA_ARGS__}

static const struct operand_kind
    number = {.what = "a number"},
    address = {.what = "a register's address", .is_bits = true},
    source = {.what = "a source register",
              REGISTER([24] = "t#1", "t#2", "t#3", "t#4", "u#1", "u#2", "u#3", "u#4")},
    destination = {.what = "a destination register", REGISTER([30] = "u", "t")},
    tile = {.what = "a tile such as T#1", NAMES(64, HAND("T"), HAND("U"), HAND("M"), HAND("N"))};

#define GPR &named[0]

/* The kind of a field for which the syntax names none, if it is not a plain number. */
static const struct operand_kind *const usual[FIELD_NAME_COUNT] = {
    [FIELD_SrcA] = &source, [FIELD_SrcD] = &source, [FIELD_SrcD1] = &source,
    [FIELD_SrcL] = &source, [FIELD_SrcP] = &source, [FIELD_SrcR] = &source,
    [FIELD_RegDst] = &destination, [FIELD_RegDst0] = &destination, [FIELD_RegDst1] = &destination,
    [FIELD_RegSrc] = GPR, [FIELD_RegSrc0] = GPR, [FIELD_RegSrc1] = GPR, [FIELD_RegSrc2] = GPR,
    [FIELD_SrcBegin] = GPR, [FIELD_SrcEnd] = GPR, [FIELD_DstBegin] = GPR, [FIELD_DstEnd] = GPR,
    [FIELD_SSR_ID] = &address, [FIELD_SSRID] = &address, [FIELD_LSR_ID] = &address,
    [FIELD_SrcTile0] = &tile, [FIELD_SrcTile1] = &tile,
    [FIELD_imml] = KIND("a width", .bias = 1),
    [FIELD_model] = KIND("l1, l2 or l3", NAMES(3, "l1", "l2", "l3")),
    [FIELD_BrType] = KIND("FALL, IND or RET", NAMES(8, [1] = "FALL", [5] = "IND", [7] = "RET")),
    [FIELD_LoopNest] = KIND("LB0, LB1 or LB2", NAMES(3, "LB0", "LB1", "LB2")),
    [FIELD_DataType] = KIND("a data type", .name = data_type_name, .code_count = TYPE_CODES),
    [FIELD_Layout] = KIND("a layout", NAMES(32,
        "NORM", "ND2DN", [3] = "ND2ZN", "ND2NZ", [6] = "DN2ND", [8] = "DN2ZN", "DN2NZ",
        [17] = "ZN2ND", "ZN2DN", [20] = "ZN2NZ", "ND2M32", "ND2M16", "ND2N8", "M322ND", "M162ND",
        "N82ND", "NZ2ND", "NZ2DN", [30] = "NZ2ZN")),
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
    [FIELD_DstTile] = KIND("T, U, M or N", NAMES(4, "T", "U", "M", "N")),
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
