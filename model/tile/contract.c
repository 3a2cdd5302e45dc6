/* Where an operation's contract and its ASL take different headers (erratum 16). The rules of
 * rules.c are the ASL's; a row here replaces the parts that it names. */
#include "isa/tile_operation.h"
#include "model/tile/run.h"

#define WIDE_TYPES (COMMON_FLOATS | INTEGERS_16_32)
#define ANY_TYPE UINT32_MAX

enum header_kind {
    AS_IN_THE_ASL,
    LIKE_TADD,   /* one B.IOT, and LB0; the other dimensions are 1 and LB0, and none is 0 */
    ONE_BINDING, /* one B.IOT */
    NO_ZERO      /* one B.IOT, and no dimension of 0 */
};

/* clang-format off */
static const struct contract {
    uint32_t types;
    enum header_kind header;
} contracts[TILE_OP_COUNT] = {
#define ROW(name, ...) [TILE_OP_##name] = {__VA_ARGS__}
#define AND_SCALAR(name, types) ROW(name, types, AS_IN_THE_ASL), ROW(name##S, types, AS_IN_THE_ASL)
#define BOTH_WAYS(name, types) ROW(TROW##name, types, AS_IN_THE_ASL), ROW(TCOL##name, types, AS_IN_THE_ASL)
    AND_SCALAR(TADD, COMMON_TYPES), AND_SCALAR(TSUB, COMMON_TYPES), AND_SCALAR(TCMP, COMMON_TYPES),
    AND_SCALAR(TMAX, COMMON_TYPES), AND_SCALAR(TMIN, COMMON_TYPES),
    AND_SCALAR(TMUL, WIDE_TYPES), AND_SCALAR(TDIV, WIDE_TYPES), AND_SCALAR(TREM, WIDE_TYPES),
    AND_SCALAR(TSEL, ~(SIXTY_FOUR_BIT | FOUR_BIT)),
    BOTH_WAYS(SUM, COMMON_TYPES), BOTH_WAYS(MAX, COMMON_TYPES), BOTH_WAYS(MIN, COMMON_TYPES),
    BOTH_WAYS(PROD, WIDE_TYPES),
    ROW(TPARTMUL, .types = WIDE_TYPES),
    ROW(TSHLS, .types = INTEGERS_8 | INTEGERS_16_32), ROW(TSHRS, .types = INTEGERS_8 | INTEGERS_16_32),
    ROW(TABS, .types = COMMON_FLOATS), ROW(TFMA, .types = COMMON_FLOATS),
    ROW(TNEG, .types = COMMON_FLOATS | TYPES(S32) | TYPES(S16) | TYPES(S8)),
    ROW(TRELU, .types = COMMON_FLOATS | TYPES(S32)),
    ROW(TSORT, .types = COMMON_FLOATS),
    ROW(TPREFETCH, .types = ANY_TYPE), ROW(GMOV, .types = ANY_TYPE),

    ROW(TEXP, COMMON_FLOATS, LIKE_TADD), ROW(TLOG, COMMON_FLOATS, LIKE_TADD),
    ROW(TRECIP, COMMON_FLOATS, LIKE_TADD), ROW(TSQRT, COMMON_FLOATS, LIKE_TADD),
    ROW(TRSQRT, COMMON_FLOATS, LIKE_TADD),
    ROW(TAND, .header = LIKE_TADD), ROW(TOR, .header = LIKE_TADD), ROW(TXOR, .header = LIKE_TADD),
    ROW(TSHL, .header = LIKE_TADD), ROW(TSHR, .header = LIKE_TADD),
    ROW(TGATHER, .header = LIKE_TADD), ROW(TSCATTER, .header = LIKE_TADD),
    ROW(TMOV, .header = NO_ZERO), ROW(TCONCAT, .header = NO_ZERO), ROW(TEXTRACT, .header = NO_ZERO),
    ROW(TTRANS, .header = NO_ZERO), ROW(TFILLPAD, .header = NO_ZERO),
    ROW(TINSERT, .header = ONE_BINDING),
};
/* clang-format on */

/* The contracts of TTRANS and TCONCAT say nothing of a B.IOR that they have no use for. */
static bool refuses_ior(const struct tile_operation *operation, const struct rule *rule)
{
    return operation->family == TILE_FAMILY_TEPL && !rule->scalars[0] &&
           operation->id != TILE_OP_TTRANS && operation->id != TILE_OP_TCONCAT;
}

struct rule rule_by_contract(const struct rule *by_asl)
{
    struct rule rule = *by_asl;
    if (rule.kernel == load_shared)
        rule.dimensions = INHERITED | OWN_COLUMNS;
    const struct tile_operation *operation = rule_operation(by_asl);
    if (!operation)
        return rule;
    const struct contract *contract = &contracts[operation->id];
    if (contract->types)
        rule.start_types = contract->types;
    if (contract->header != AS_IN_THE_ASL)
        rule.header |= FEWEST_BINDINGS;
    if (contract->header == LIKE_TADD)
        rule.dimensions = NEEDS_LB0;
    if (contract->header == NO_ZERO || operation->id == TILE_OP_TSTORE)
        rule.dimensions &= ~ZERO_IS_ABSENT;
    if (operation->id == TILE_OP_TFILLPAD)
        rule.attributes |= ATTRIBUTE_PAD;
    if (refuses_ior(operation, by_asl))
        rule.header |= NO_IOR;
    return rule;
}
