/* The tests of the COMMIT rows of exclusions.def. */
#include <math.h>

#include "isa/float_format.h"
#include "runner/fuzz/exclusions.h"
#include "support/memory.h"

#define TYPES(name) (UINT32_C(1) << TYPE_##name)
#define COMMON_FLOATS (TYPES(FP32) | TYPES(FP16) | TYPES(BF16))
#define COMMON_WIDE (COMMON_FLOATS | TYPES(S32) | TYPES(S16) | TYPES(U32) | TYPES(U16))
#define COMMON (COMMON_WIDE | TYPES(S8) | TYPES(U8))
#define SIXTY_FOUR_BIT (TYPES(FP64) | TYPES(S64) | TYPES(U64))

enum { PAD_ZERO = 0, PAD_NULL = 3, RMODE_RNE = 1, RMODE_RNA = 5, RMODE_RTO = 6, RELU_ZERO = 1 };

/* The operations whose contracts list fewer types than the ASL takes. */
static const struct {
    const char *operations;
    uint32_t types;
} contracts[] = {
    {"TADD TSUB TMAX TMIN TCMP TADDS TSUBS TMAXS TMINS TCMPS", COMMON},
    {"TROWSUM TROWMAX TROWMIN TCOLSUM TCOLMAX TCOLMIN", COMMON},
    {"TMUL TDIV TREM TMULS TDIVS TREMS TROWPROD TCOLPROD TPARTMUL", COMMON_WIDE},
    {"TABS TFMA TEXP TLOG TRECIP TSQRT TRSQRT", COMMON_FLOATS},
    {"TNEG", COMMON_FLOATS | TYPES(S32) | TYPES(S16) | TYPES(S8)},
    {"TRELU", COMMON_FLOATS | TYPES(S32)},
    {"TSEL TSELS", ~SIXTY_FOUR_BIT},
};

/* The names are separated by spaces. */
static bool commits(const struct situation *now, const char *names)
{
    const char *name = now->header.operation->name;
    size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at += length)
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool contract_lacks_type(const struct situation *now)
{
    for (size_t i = 0; i < COUNT_OF(contracts); i++)
        if (commits(now, contracts[i].operations))
            return !(contracts[i].types >> now->header.type & 1);
    return false;
}

static uint64_t attribute(const struct situation *now, enum field_name name)
{
    return form_value(&forms[FORM_B_DATR], now->header.attributes, name);
}

static unsigned columns_of(const struct situation *now, unsigned tile)
{
    return model_state(now, STATE_TILE_VALID_COLUMNS, tile);
}

static unsigned elements_of(const struct situation *now, unsigned tile)
{
    return model_state(now, STATE_TILE_VALID_ROWS, tile) * columns_of(now, tile);
}

/* The element of `tile` that stands where the nth one of `like` does. */
static uint64_t element_like(const struct situation *now, unsigned tile, unsigned like, unsigned n)
{
    unsigned columns = columns_of(now, like);
    return model_state(now, STATE_TILE_ELEMENT, element_index(tile, n / columns, n % columns));
}

static uint64_t element(const struct situation *now, unsigned tile, unsigned n)
{
    return element_like(now, tile, tile, n);
}

/* Whether a source holds a float of a class from `first` to `last`. */
static bool sources_hold(const struct situation *now, enum float_class first, enum float_class last)
{
    const struct seen_header *header = &now->header;
    for (unsigned i = 0; data_type_is_float(header->type) && i < header->source_count; i++)
        for (unsigned n = elements_of(now, header->sources[i]); n-- > 0;) {
            uint64_t bits = element(now, header->sources[i], n);
            enum float_class kind = float_decode(header->type, bits).kind;
            if (kind >= first && kind <= last)
                return true;
        }
    return false;
}

static bool has_random_header(const struct situation *now)
{
    return !now->of_tiles;
}

static bool is_refused_in_dispute(const struct situation *now)
{
    bool agreed = !now->fault || now->fault == FAULT_DATA_ALIGNMENT || contract_lacks_type(now);
    for (unsigned i = 0; i < now->header.source_count; i++)
        agreed |= !model_state(now, STATE_TILE_ALLOCATED, now->header.sources[i]);
    return !agreed;
}

static bool takes_unlisted_type(const struct situation *now)
{
    return !now->fault && contract_lacks_type(now);
}

static bool writes_hand_twice(const struct situation *now)
{
    for (unsigned hand = 0; hand < HAND_COUNT; hand++)
        if (model_state(now, STATE_TILE_ALLOCATED, hand * TILES_IN_A_HAND + 1))
            return true;
    return false;
}

static bool reads_unwritten_shared(const struct situation *now)
{
    return now->header.reads_unwritten_shared;
}

static bool addresses_outside_ram(const struct situation *now)
{
    if (now->header.operation->family != TILE_FAMILY_TLSU || commits(now, "TMOV GMOV"))
        return false;
    return now->header.pointer - now->ram >= DATA_END ||
           (commits(now, "TPREFETCH") && now->target_ram);
}

static bool stores_ambiguously(const struct situation *now)
{
    const struct seen_header *header = &now->header;
    if (!commits(now, "TSTORE"))
        return false;
    enum state width = header->has_shared ? STATE_SHARED_VALID_COLUMNS : STATE_TILE_VALID_COLUMNS;
    enum state height = header->has_shared ? STATE_SHARED_VALID_ROWS : STATE_TILE_VALID_ROWS;
    unsigned tile = header->has_shared ? header->shared : header->sources[0];
    uint64_t row_bits = model_state(now, width, tile) * data_type_bits(header->type);
    return row_bits % 8 || (model_state(now, height, tile) > 1 && header->stride < row_bits / 8);
}

static bool scatters_to_one_address(const struct situation *now)
{
    if (!commits(now, "MSCATTER MSCATTER_MASK MGATHER_CAS"))
        return false;
    unsigned offsets = now->header.sources[commits(now, "MGATHER_CAS") ? 0 : 1];
    for (unsigned n = elements_of(now, offsets); n-- > 0;)
        for (unsigned other = 0; other < n; other++)
            if (element(now, offsets, n) == element(now, offsets, other))
                return true;
    return false;
}

static bool shows_open_padding(const struct situation *now)
{
    uint64_t pad = now->header.attributes ? attribute(now, FIELD_PadValueOrByteId) : PAD_NULL;
    bool has_extremes = (COMMON | SIXTY_FOUR_BIT) >> now->header.type & 1;
    return commits(now, "MGATHER_MASK") && (pad == PAD_NULL || (pad != PAD_ZERO && !has_extremes));
}

/* The contract's offsets are zero, since the block has no B.IOR. */
static bool shows_window_offsets(const struct situation *now)
{
    unsigned result = now->header.result;
    for (unsigned n = commits(now, "TEXTRACT") ? elements_of(now, result) : 0; n-- > 0;)
        if (element(now, result, n) != element_like(now, now->header.sources[0], result, n))
            return true;
    return false;
}

static bool approximates_tile(const struct situation *now)
{
    return commits(now, "TEXP TLOG TRSQRT TROWEXPANDEXPDIF TCOLEXPANDEXPDIF") &&
           sources_hold(now, FLOAT_FINITE, FLOAT_FINITE);
}

static bool takes_float_remainder(const struct situation *now)
{
    return commits(now, "TREM TREMS") && data_type_is_float(now->header.type);
}

static bool ranks_nans(const struct situation *now)
{
    return commits(now, "TROWMAX TROWMIN TROWARGMAX TROWARGMIN "
                        "TCOLMAX TCOLMIN TCOLARGMAX TCOLARGMIN") &&
           sources_hold(now, FLOAT_QUIET_NAN, FLOAT_SIGNALING_NAN);
}

static double magnitude_of(enum data_type type, uint64_t bits)
{
    if (data_type_is_float(type))
        return fabs(float_to_double(type, bits));
    unsigned unused = 64 - data_type_bits(type);
    return data_type_is_signed_integer(type) ? fabs((double)((int64_t)(bits << unused) >> unused))
                                             : (double)bits;
}

static bool is_open_conversion(const struct situation *now, enum data_type to, double magnitude)
{
    const struct float_format *format = float_format(to);
    uint64_t mode = attribute(now, FIELD_RMode);
    if (isnan(magnitude))
        return attribute(now, FIELD_Sat) || !format->canonical_nan;
    if (to != TYPE_E4M3 && to != TYPE_HIF8)
        return false;
    if (magnitude > float_to_double(to, float_encode(to, false, format->largest_rank)))
        return mode > RMODE_RNE && mode != RMODE_RNA;
    return to == TYPE_HIF8 && magnitude > 0 && magnitude < ldexp(1, format->normal_exponent) &&
           (mode <= RMODE_RNE || mode == RMODE_RTO);
}

static bool converts_openly(const struct situation *now)
{
    enum data_type to = attribute(now, FIELD_DataType);
    unsigned source = now->header.sources[0];
    if (!commits(now, "TCVT") || !data_type_is_float(to))
        return false;
    for (unsigned n = elements_of(now, source); n-- > 0;)
        if (is_open_conversion(now, to, magnitude_of(now->header.type, element(now, source, n))))
            return true;
    return false;
}

static bool quantizes_non_number(const struct situation *now)
{
    return commits(now, "TQUANT") && !attribute(now, FIELD_Sat) &&
           sources_hold(now, FLOAT_INFINITE, FLOAT_SIGNALING_NAN);
}

static bool shows_order_of_activation(const struct situation *now)
{
    const struct form *form = &forms[FORM_B_FPATR];
    uint64_t relu = form_value(form, now->header.post_process, FIELD_ReluMode);
    bool gives_floats = data_type_is_float(model_state(now, STATE_TILE_TYPE, now->header.result));
    return form_value(form, now->header.post_process, FIELD_PreQuantMode) &&
           relu > (gives_floats ? RELU_ZERO : 0);
}

static bool multiplies_nibbles(const struct situation *now)
{
    const struct seen_header *header = &now->header;
    return header->operation->family == TILE_FAMILY_CUBE &&
           (header->type == TYPE_S4X2 || attribute(now, FIELD_DataType) == TYPE_S4X2 ||
            header->has_four_bit_shared);
}

bool is_excluded_commit(const struct situation *now)
{
#define STEP(test, what, why)
#define COMMIT(test, what, why) test(now) || /* NOLINT(bugprone-macro-parentheses) */
    return
#include "runner/fuzz/exclusions.def"
        false;
}
