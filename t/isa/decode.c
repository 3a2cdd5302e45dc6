/* The decoder, field access and the tile operations. The literal words come from the catalog. */
#include "isa/data_type.h"
#include "isa/tile_operation.h"
#include "t/isa/scan.h"
#include "t/lib/tap.h"

#include <pthread.h>

static const struct form *decode_word(uint64_t word, unsigned length)
{
    return decode((struct instruction){word, length});
}

static void *decode_each_form(void *failures)
{
    for (unsigned id = 0; id < FORM_COUNT; id++)
        *(unsigned *)failures += !decode(word_of(&forms[id], 0));
    return NULL;
}

static void test_first_use_from_threads(void)
{
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    unsigned failures[THREADS] = {0}, total = 0;
    for (unsigned index = 0; index < THREADS; index++)
        pthread_create(&threads[index], NULL, decode_each_form, &failures[index]);
    for (unsigned index = 0; index < THREADS; index++) {
        pthread_join(threads[index], NULL);
        total += failures[index];
    }
    tap_equal(total, 0, "threads may race to the first decode");
}

static void test_known_words(void)
{
    static const struct {
        uint64_t word;
        unsigned length;
        enum form_id id;
        bool assigned;
        const char *why;
    } rows[] = {
        {0x00101023, 4, FORM_B_DATR, true, "B.DATR"},
        {0x00f01023, 4, FORM_B_DATR, false, "a reserved DataType still decodes"},
        {0x00000507, 4, FORM_SETRET, true, "SETRET inside ADDTPC"},
        {0x00000487, 4, FORM_ADDTPC, true, "ADDTPC beside it"},
        {0x5016, 2, FORM_C_SETRET, true, "C.SETRET inside C.MOVI"},
        {0x0507000e, 6, FORM_HL_SETRET, true, "HL.SETRET inside HL.ADDTPC"},
        {0x0000, 2, FORM_C_BSTOP, true, "C.BSTOP inside C.BSTART.STD"},
        {0x1000, 2, FORM_C_BSTART_STD, false, "a reserved BrType"},
        {0x00005193, 4, FORM_B_IOT_SRC, true, "B.IOT with size 0 ignores its hand"},
        {0x0005d013, 4, FORM_B_IOT_SRC_DST, false, "B.IOT with size 11"},
        {0x00009001, 4, FORM_BSTART_STD_FALL, false, "FALL with a distance"},
        {0x00801001, 4, FORM_BSTART_STD_FALL, false, "FALL with a distance above 63"},
        {0xf8c11181, 4, FORM_BSTART_TMOV, true, "a variant of BSTART.TMOV, with DTYPE_NONE"},
        {0xf8e11181, 4, FORM_BSTART_TSTORE, false, "the variant of BSTART.TSTORE, likewise"},
        {0x50160002, 4, FORM_BSTART_CALL, true, "BSTART.CALL"},
        {0x10000000f, 8, FORM_L_BSTOP, true, "L.BSTOP"},
    };
    for (size_t index = 0; index < sizeof rows / sizeof *rows; index++) {
        const struct form *form = decode_word(rows[index].word, rows[index].length);
        tap_ok(form == &forms[rows[index].id] &&
                   form_fields_assigned(form, rows[index].word) == rows[index].assigned &&
                   instruction_length((uint32_t)rows[index].word) == rows[index].length,
               "%s", rows[index].why);
    }
    tap_ok(!decode_word(0x00f11181, 4), "a reserved TLSU function is no form");
    tap_ok(!decode_word(1, 0) && !decode_word(1, 3) && !decode_word(1, 9) && !decode_word(1, ~0u),
           "nor is a word of an impossible length");
}

static void test_against_scan(unsigned length)
{
    static struct scan scan;
    scan_prepare(&scan, length, 0, 0);
    uint64_t seed = length, wrong = 0;
    for (uint64_t turn = 0; turn <= 0xffff; turn++) {
        /* Every 16-bit word; of the others, those of a form and those one bit away. */
        const struct pattern *pattern = &scan.patterns[turn % scan.count];
        uint64_t word = pattern->match | (next_random(&seed) & ~pattern->mask);
        word ^= (next_random(&seed) & 1) << next_random(&seed) % (8 * length);
        word = length == 2 ? turn : word & length_mask(length);
        const struct form *form = decode_word(word, length);
        wrong += !scan_agrees(&scan, word, form);
        wrong += form && instruction_length((uint32_t)word) != length;
    }
    tap_ok(!wrong, "%u-bit words agree with a scan", 8 * length);
}

static void test_fields(void)
{
    const struct form *store = &forms[FORM_SDI], *entry = &forms[FORM_FENTRY];
    tap_equal(form_value(store, 0x02000800, FIELD_simm12), -2047, "a split field, sign-extended");
    tap_equal(field_bits(form_immediate(store), 0x02000800), 0x801, "the same as plain bits");
    tap_equal(form_value(store, UINT32_MAX, FIELD_RegDst), 0, "a missing field reads as 0");
    tap_equal(field_insert(form_immediate(entry), 0, 0x40f), 0x02000080,
              "a field without low bits");
    tap_equal(field_width(form_immediate(entry)), 15, "whose width counts them");
    tap_equal(form_ignored_bits(&forms[FORM_B_IOT_SRC]), 0x180, "ignored bits");
    tap_ok(!form_immediate(&forms[FORM_ADD]), "ADD has no immediate");

    unsigned overlaps = 0;
    for (const struct form *form = forms; form < forms + FORM_COUNT; form++) {
        uint64_t used = form->mask | ~length_mask(form->length);
        for (unsigned index = 0; index < form->field_count; index++) {
            uint64_t place = field_insert(form_field_at(form, index), 0, UINT64_MAX);
            overlaps += (place & used) != 0;
            used |= place;
        }
    }
    tap_equal(overlaps, 0, "no field overlaps another or the mask");
}

static const struct tile_operation *started_by(uint64_t word)
{
    return tile_operation_started(decode_word(word, 4), word);
}

static void test_tile_operations(void)
{
    unsigned found = 0;
    for (unsigned id = 0; id < TILE_OP_COUNT; id++) {
        const struct tile_operation *operation = &tile_operations[id];
        found += started_by(tile_operation_start(operation, TYPE_U8).word) == operation &&
                 tile_operation_by_name(operation->name) == operation;
    }
    tap_equal(found, 109, "each tile operation has a start and a name");
    tap_equal(tile_operation_start(tile_operation_by_name("tsort"), TYPE_FP32).word, 0x0ec19181,
              "the start of TSORT");
    tap_equal(started_by(0x00911181)->id, TILE_OP_TMOV, "a variant starts its form's operation");
    tap_ok(!started_by(0x00519181) && form_starts_tile_block(&forms[FORM_BSTART_TEPL]),
           "a reserved selector starts none");
    tap_ok(!started_by(0x00001001) && !form_starts_tile_block(&forms[FORM_BSTART_STD_FALL]),
           "nor does BSTART.STD");
    tap_ok(!tile_operation_by_selector(TILE_FAMILY_CUBE, 128) && !tile_operation_by_name("TPOW"),
           "unknown selectors and names");
}

int main(void)
{
    test_first_use_from_threads();
    tap_equal(FORM_COUNT, 540, "the number of forms");
    test_known_words();
    for (unsigned length = 2; length <= 8; length += 2)
        test_against_scan(length);
    test_fields();
    test_tile_operations();
    return tap_done();
}
