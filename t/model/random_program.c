#include "t/model/random_program.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(seed, ...)                                                                          \
    ((const uint64_t[]){__VA_ARGS__})[below(seed, COUNT(((const uint64_t[]){__VA_ARGS__})))]

static uint64_t below(uint64_t *seed, uint64_t bound)
{
    return next_random(seed) % bound;
}

static uint64_t random_value(uint64_t *seed)
{
    switch (below(seed, 8)) {
    case 0:
        return next_random(seed);
    case 1:
        return ONE_OF(seed, 0, 0x7fffffff, 0x80000000, INT64_MAX, -1, -64) + below(seed, 2);
    case 2:
        return below(seed, 5);
    case 3:
        return below(seed, 80);
    case 4:
        return RANDOM_MEMORY_BYTES - 4 * below(seed, 24);
    default:
        return 8 * below(seed, 32);
    }
}

static uint64_t random_system_register(uint64_t *seed)
{
    uint64_t ring = ONE_OF(seed, 0, 0, 0, 1, 1, 2, 15, 16) << 12;
    if (below(seed, 4) == 0)
        return ONE_OF(seed, 0, 0x10, 0x20, 0x20, 0x24, 0x50, 0xc00) + below(seed, 4) / 2;
    if (below(seed, 4) == 0)
        return ring + 0xf00 + below(seed, 0xc0);
    return ring + ONE_OF(seed, 0xf00, 0xf02, 0xf08, 0xf09, 0xf20, 0xf40, 0xf42, 0xf44) +
           below(seed, 2);
}

static uint64_t random_field(uint64_t *seed, const struct field *field)
{
    if (below(seed, 12) == 0)
        return next_random(seed);
    switch (field->name) {
    case FIELD_SSR_ID:
        return random_system_register(seed);
    case FIELD_PEMode:
        return ONE_OF(seed, 7, 7, 7, 7, 1, 0);
    case FIELD_L:
        return below(seed, 4) == 0;
    case FIELD_GroupNCode:
        return below(seed, 2) * below(seed, 10);
    case FIELD_uimm:
        return 8 * below(seed, 32);
    case FIELD_SrcBegin:
    case FIELD_DstBegin:
    case FIELD_SrcEnd:
    case FIELD_DstEnd:
        return ONE_OF(seed, 2, 3, 9, 10, 10, 10, 11, 12, 22, 23);
    case FIELD_RST_Type:
    case FIELD_LSR_ID:
    case FIELD_shamt:
        return below(seed, 4);
    default:
        break;
    }
    if (field->assigned) {
        uint64_t value = below(seed, 40);
        while (!field_assigns(field, value))
            value = below(seed, 40);
        return value;
    }
    if (field_width(field) == 5)
        return ONE_OF(seed, 0, 2, 2, 3, 3, 3, 4, 4, 5, 6, 10, 24, 28, 30, 31);
    return field->is_signed ? below(seed, 16) - 4 : below(seed, 8);
}

static struct instruction random_instruction(uint64_t *seed, enum form_id id)
{
    const struct form *form = &forms[id];
    uint64_t word = form->match;
    const struct form_variant *variant = &form_variants[below(seed, VARIANT_COUNT)];
    if (variant->id == id)
        word = variant->match;
    for (unsigned i = 0; i < form->field_count; i++)
        word =
            field_insert(form_field_at(form, i), word, random_field(seed, form_field_at(form, i)));
    if (below(seed, 40) == 0)
        word ^= (uint64_t)1 << below(seed, 8 * form->length);
    return (struct instruction){word, form->length};
}

static enum form_id form_of_family(uint64_t *seed, enum form_family family)
{
    enum form_id id = below(seed, FORM_COUNT);
    while (forms[id].family != family)
        id = below(seed, FORM_COUNT);
    return id;
}

enum theme { ANYTHING, HEADERS, BRANCHES, SYSTEM, FRAMES, QUEUES, ATOMICS, THEME_COUNT };

static enum form_id random_form(uint64_t *seed, enum theme theme)
{
    if (below(seed, 8) == 0)
        return form_of_family(seed, FAMILY_CMD);
    switch (below(seed, 8) ? theme : below(seed, THEME_COUNT)) {
    case HEADERS:
        return ONE_OF(seed, FORM_BSTART_STD_FALL, FORM_B_HINT_TRACE, FORM_B_CATR, FORM_B_DATR,
                      FORM_B_FPATR, FORM_B_FPATR, FORM_B_IOR, FORM_B_IOS, FORM_B_IOS, FORM_B_IOS,
                      FORM_B_IOT_DST, FORM_B_IOT_SRC, FORM_B_IOT_SRC_SRC_DST, FORM_B_HINT,
                      FORM_C_B_DIMI, FORM_B_DIM_LB1);
    case BRANCHES:
        return ONE_OF(seed, FORM_BSTART_COND, FORM_BSTART_FP_COND, FORM_BSTART_CALL,
                      FORM_BSTART_ICALL, FORM_C_BSTART_STD, FORM_C_BSTART_FP, FORM_SETC_TGT,
                      FORM_C_SETC_TGT, FORM_LSRGET, FORM_BSTOP, FORM_C_BSTOP, FORM_B_CATR,
                      FORM_B_HINT_TRACE, FORM_SETC_LT, form_of_family(seed, FAMILY_BRU));
    case SYSTEM:
        return ONE_OF(seed, FORM_BSTART_SYS, FORM_C_BSTART_SYS, FORM_ACRC, FORM_ACRE, FORM_ACRE,
                      FORM_HL_SSRGET, FORM_HL_SSRSET, FORM_SSRSWAP, FORM_C_MOVI, FORM_B_CATR,
                      FORM_BSTOP, form_of_family(seed, FAMILY_SYS),
                      form_of_family(seed, FAMILY_SYS));
    case FRAMES:
        return ONE_OF(seed, FORM_FENTRY, FORM_FEXIT, FORM_FRET_RA, FORM_FRET_STK, FORM_MCOPY,
                      FORM_MCOPY, FORM_MSET, FORM_SETRET);
    case QUEUES:
        return ONE_OF(seed, FORM_HL_QMT, FORM_HL_QPUSH, FORM_HL_QPUSH, FORM_HL_QPOP);
    case ATOMICS:
        return ONE_OF(seed, FORM_LR_D, FORM_LR_B, FORM_SC_W, FORM_SC_H, FORM_MSET,
                      form_of_family(seed, FAMILY_AMO));
    default:
        return below(seed, FORM_COUNT);
    }
}

static void open_block_for(const struct driver *driver, uint64_t *seed, const struct form *form)
{
    if (form_is(form, FORM_SETS_CONDITION | FORM_SETS_TARGET))
        driver->step(random_instruction(seed, FORM_BSTART_COND));
    else if (form->id == FORM_B_FPATR)
        driver->step(random_instruction(seed, ONE_OF(seed, FORM_BSTART_TGEMV, FORM_B_HINT_TRACE)));
    else if (form->family == FAMILY_SYS)
        driver->step(random_instruction(seed, FORM_C_BSTART_SYS));
}

/* Does what a handler might: edits the trapped context, and returns to it. */
static void return_from_handler(const struct driver *driver, uint64_t *seed)
{
    uint64_t address =
        driver->peek("acr", 0) << 12 |
        ONE_OF(seed, 0xf40, 0xf40, 0xf40, 0xf00, 0xf41, 0xf42, 0xf43, 0xf44, 0xf46, 0xf49);
    if (below(seed, 2))
        driver->set("sysreg", address, driver->peek("sysreg", address) ^ 1 << below(seed, 16));
    driver->step((struct instruction){forms[FORM_BSTART_SYS].match, 4});
    driver->step(random_instruction(seed, FORM_ACRE));
}

static void set_random_state(const struct driver *driver, uint64_t *seed, enum theme theme)
{
    driver->set("tpc", 0, below(seed, 32) ? 0x100 + 2 * below(seed, 4) : random_value(seed));
    for (unsigned i = 1; i <= 10; i++)
        driver->set("gpr", i, theme == QUEUES ? below(seed, 4) : random_value(seed));
    for (unsigned i = 0; i < 8; i++)
        driver->set("mem64", 8 * below(seed, 32), random_value(seed));
    driver->set("mem64", RANDOM_MEMORY_BYTES - 8, next_random(seed));
    for (unsigned address = 0; theme == FRAMES && address < 0x200; address += 8)
        driver->set("mem64", address, below(seed, 0x200));
    if (theme == SYSTEM)
        driver->set("sysreg", ONE_OF(seed, 0xf21, 0x1f21), below(seed, 40));
    if (below(seed, 4)) {
        driver->set("queue.t", 0, random_value(seed));
        driver->set("queue.u", 0, random_value(seed));
    }
    if (below(seed, 4)) {
        driver->set("sysreg", 0xf01, 0x2000);
        driver->set("sysreg", 0x1f01, 0x3000);
    }
}

void run_random_program(const struct driver *driver, uint64_t *seed)
{
    enum theme theme = below(seed, 4) ? below(seed, THEME_COUNT) : ANYTHING;
    set_random_state(driver, seed, theme);
    if (theme == HEADERS && below(seed, 2))
        driver->step(random_instruction(seed, ONE_OF(seed, FORM_BSTART_TMOV, FORM_BSTART_TMATMUL)));
    for (unsigned count = 4 + below(seed, 20); count; count--) {
        if (below(seed, theme == SYSTEM ? 4 : 24) == 0)
            driver->set("acr", 0, ONE_OF(seed, 0, 1, 2, 15));
        enum form_id id = random_form(seed, theme);
        if (below(seed, 2))
            open_block_for(driver, seed, &forms[id]);
        uint64_t tpc = driver->peek("tpc", 0);
        struct instruction instruction = random_instruction(seed, id);
        driver->step(instruction);
        if (driver->peek("tpc", 0) < 0x2000 || below(seed, 2))
            continue;
        if (below(seed, 2))
            return_from_handler(driver, seed);
        else
            driver->set("tpc", 0, tpc);
        driver->step(instruction);
    }
}

void run_random_instruction(const struct driver *driver, uint64_t *seed, enum form_id id)
{
    set_random_state(driver, seed, ANYTHING);
    open_block_for(driver, seed, &forms[id]);
    driver->step(random_instruction(seed, id));
}
