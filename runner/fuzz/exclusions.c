#include "runner/fuzz/exclusions.h"

#include "isa/system_register.h"

static const uint64_t flags_and_rounding = UINT64_C(0xff) << CORE_STATE_FLAGS;

/* Open flags do no harm until they are read, and that step then has an open result. */
static bool shows_open_value(const struct step_context *now)
{
    const struct pto_record *step = now->step;
    bool is_open = step->open & ~PTO_OPEN_FLAGS;
    for (unsigned i = 0; i < step->write_count; i++)
        is_open |= step->writes[i].open_bits != 0;
    for (uint32_t i = 0; i < step->range_count; i++)
        is_open |= step->ranges[i].open;
    return is_open;
}

static bool is_outside(const struct step_context *now, uint64_t address)
{
    return address - now->ram >= DATA_END;
}

/* memory.limit catches what lies above the data. */
static bool leaves_the_data(const struct step_context *now)
{
    const struct pto_record *step = now->step;
    bool outside =
        step->trap.fault == FAULT_DATA_PAGE ||
        (step->trap.fault == FAULT_DATA_ALIGNMENT && is_outside(now, step->trap.argument));
    for (unsigned i = 0; i < step->access_count; i++)
        outside |= is_outside(now, step->accesses[i].address);
    for (uint32_t i = 0; i < step->range_count; i++)
        outside |= is_outside(now, step->ranges[i].address);
    return outside;
}

static bool ends_tile_block(const struct step_context *now)
{
    return now->operation &&
           (form_is(now->form, FORM_COMMITS_BLOCK) ||
            now->step->block_events & (PTO_BLOCK_COMMITTED | PTO_BLOCK_TILE_WORK));
}

static bool prefetches_outside_ram(const struct step_context *now)
{
    return ends_tile_block(now) && now->operation->id == TILE_OP_TPREFETCH &&
           (now->target_ram || is_outside(now, now->pointer));
}

static bool leaves_the_code(const struct step_context *now)
{
    uint64_t tpc = now->step->tpc - now->ram, length = now->step->length;
    return tpc % 2 || tpc < CODE_START || tpc > CODE_END - length ||
           memchr(&now->stepped[(tpc - CODE_START) / 2], true, length / 2);
}

static bool is_fetched_otherwise(const struct step_context *now)
{
    const struct pto_record *step = now->step;
    return instruction_length(step->word) != step->length ||
           (now->previous.length == 2 &&
            instruction_length(now->previous.word | step->word << 16) != 2);
}

static bool traps_part_way(const struct step_context *now)
{
    const struct pto_record *step = now->step;
    bool has_done_work = step->write_count;
    for (unsigned i = 0; i < step->access_count; i++)
        has_done_work |= step->accesses[i].store;
    for (uint32_t i = 0; i < step->range_count; i++)
        has_done_work |= step->ranges[i].store;
    return step->trap.fault && step->trap.fault != FAULT_BUNDLE_POST_COMMIT && has_done_work;
}

static bool takes_over_the_core(const struct step_context *now)
{
    const struct pto_record *step = now->step;
    if (step->trap.fault || !form_is(now->form, FORM_ACCESSES_SSR))
        return false;
    uint64_t address = form_system_register(now->form, step->word);
    if (address == SSR_CORE_STATE)
        return step->wrote_system_register && step->system_register_value & ~flags_and_rounding;
    return address != SSR_THREAD_PTR && address != SSR_GLOBAL_PTR && address != SSR_ETEMP;
}

static bool commits_random_header(const struct step_context *now)
{
    return !now->of_tiles && ends_tile_block(now);
}

bool is_excluded_step(const struct step_context *now)
{
#define EXCLUDE(test, what, why) test(now) || /* NOLINT(bugprone-macro-parentheses) */
    return
#include "runner/fuzz/exclusions.def"
        false;
}

uint64_t undeclared_errata(struct readings declared)
{
    uint64_t errata = 0;
    for (enum erratum erratum = 0; erratum < ERRATUM_COUNT; erratum++)
        errata |= erratum_is_open(erratum) ? erratum_bit(erratum) : 0;
    return errata & ~errata_of(declared);
}

void list_exclusions(FILE *stream, struct readings declared)
{
#define EXCLUDE(test, what, why) fputs(what "\n    " why ".\n", stream);
#include "runner/fuzz/exclusions.def"
    for (uint64_t errata = undeclared_errata(declared); errata; errata &= errata - 1) {
        struct erratum_info erratum = erratum_info(__builtin_ctzll(errata));
        fprintf(stream, "Telling the readings of erratum %u apart\n    %s.\n", erratum.number,
                erratum.finding);
    }
}
