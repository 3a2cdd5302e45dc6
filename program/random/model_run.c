#include "program/random/model_run.h"

#include <stdlib.h>

#include "program/model_state.h"

enum { LONGEST_WORD = 8 };

typedef LIST(struct pto_range) range_list;

struct pto_machine *copy_model(const struct pto_machine *model)
{
    struct pto_machine *copy = NULL;
    pto_copy(model, &copy);
    return allocated(copy);
}

bool load_assembly(struct pto_machine *model, const struct assembly *assembly,
                   const struct board *board)
{
    for (size_t i = 0; i < assembly->segment_count; i++) {
        const struct source_segment *segment = &assembly->segments[i];
        if (!is_free_for_cases(board, segment->address, segment->size) ||
            pto_write_memory(model, segment->address, segment->bytes, segment->size) != PTO_SUCCESS)
            return false;
    }
    return true;
}

static void mix(struct model_run *run, uint64_t value)
{
    run->effects = (run->effects ^ run->effects >> 29 ^ value) * UINT64_C(0x9e3779b97f4a7c15);
}

static bool holds_code(const struct assembly *assembly, struct pto_range range)
{
    size_t low = 0, high = assembly->line_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (assembly->lines[middle].address < range.address + range.size)
            low = middle + 1;
        else
            high = middle;
    }
    return low && assembly->lines[low - 1].address + LONGEST_WORD > range.address;
}

static bool is_stale(const range_list *rewritten, const struct pto_record *step)
{
    for (size_t i = 0; i < rewritten->count; i++) {
        struct pto_range range = rewritten->items[i];
        if (range.address < step->tpc + step->length && step->tpc < range.address + range.size)
            return true;
    }
    return false;
}

static bool take_range(struct model_run *run, struct pto_range range, range_list *rewritten)
{
    if (range.store && holds_code(run->assembly, range))
        APPEND(*rewritten) = range;
    mix(run, range.address);
    return !range.open && is_free_for_cases(&run->scope->board, range.address, range.size);
}

static bool take_accesses(struct model_run *run, struct pto_machine *model,
                          const struct pto_record *step, range_list *rewritten)
{
    bool allowed = true;
    for (size_t i = 0; allowed && i < step->access_count; i++) {
        struct pto_access at = step->accesses[i];
        mix(run, at.data);
        allowed =
            take_range(run, (struct pto_range){at.address, at.size, at.store, false}, rewritten);
    }
    for (size_t i = 0; allowed && i < step->range_count; i++) {
        struct pto_range range = step->ranges[i];
        allowed = take_range(run, range, rewritten);
        for (uint64_t at = 0; allowed && range.store && at < range.size; at++)
            mix(run, model_state(model, STATE_MEM8, range.address + at));
    }
    return allowed;
}

/* Open flags do no harm until they are read, and a write then has open bits. An SC that fails here
 * would also fail with its reservation dropped. */
static bool take_values(struct model_run *run, const struct pto_record *step)
{
    uint64_t open = step->open & ~PTO_OPEN_FLAGS & ~(step->access_count ? 0 : PTO_OPEN_RESERVATION);
    for (size_t i = 0; i < step->write_count; i++) {
        mix(run, step->writes[i].value);
        open |= step->writes[i].open_bits;
    }
    mix(run, step->word);
    mix(run, step->next_tpc);
    mix(run, step->trap.fault);
    return !open;
}

static bool is_declared(const struct profile *profile, const struct pto_record *step)
{
    if (step->form == PTO_NO_FORM)
        return profile->traps_illegal_words;
    const struct form *form = &forms[step->form];
    const struct tile_operation *started =
        form_is(form, FORM_STARTS_TILE_BLOCK) ? tile_operation_started(form, step->word) : NULL;
    return started ? profile->has_operation[started->id] : profile->has_form[form->id];
}

/* With EVBASE at 0, a trap goes to its own argument. */
static bool lacks_handler(const struct pto_record *step)
{
    return step->trap.fault && step->next_tpc == step->trap.argument;
}

static bool take_step(struct model_run *run, struct pto_machine *model, range_list *rewritten)
{
    const struct pto_record *step;
    uint32_t line = line_of_address(run->assembly, pto_tpc(model));
    if (!line || run->steps++ == run->most_steps || pto_step(model, &step) != PTO_SUCCESS ||
        !is_declared(run->scope->profile, step) || lacks_handler(step) ||
        is_stale(rewritten, step) || !take_values(run, step) ||
        !take_accesses(run, model, step, rewritten))
        return false;
    if (step->form == FORM_FENCE_I)
        rewritten->count = 0;
    run->errata |= step->errata;
    run->tiles += step->tile_count;
    if (run->observe)
        run->observe(run->context, step, line);
    return true;
}

bool run_on_model(struct model_run *run, struct pto_machine *model)
{
    range_list rewritten = {0};
    bool allowed = true;
    while (allowed && pto_tpc(model) != run->end)
        allowed = take_step(run, model, &rewritten);
    free(rewritten.items);
    return allowed && !model_state(model, STATE_ACR, 0);
}

static bool runs_alike(const struct model_run *run, const struct pto_machine *before,
                       enum reading other)
{
    struct model_run again = {
        .scope = run->scope, .assembly = run->assembly, .end = run->end, .most_steps = run->steps};
    struct pto_machine *model = copy_model(before);
    give_readings(model,
                  readings_with(run->scope->whole, readings_plus((struct readings){0}, other)));
    bool alike = load_assembly(model, run->assembly, &run->scope->board) &&
                 run_on_model(&again, model) && again.effects == run->effects;
    pto_destroy(model);
    return alike;
}

uint64_t deciding_errata(const struct model_run *run, const struct pto_machine *before,
                         uint64_t errata)
{
    uint64_t deciding = 0;
    for (enum reading other = 0; other < READING_COUNT; other++) {
        struct reading_info info = reading_info(other);
        if (errata & run->errata & erratum_bit(info.erratum) && info.allowed &&
            !readings_have(run->scope->whole, other) && !runs_alike(run, before, other))
            deciding |= erratum_bit(info.erratum);
    }
    return deciding;
}
