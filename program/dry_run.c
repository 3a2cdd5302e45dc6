#include "program/dry_run.h"

#include <stdlib.h>

#include "program/model_state.h"
#include "program/slots.h"
#include "suite/judge.h"
#include "suite/readings.h"

/* A leg that turns on more readings than this gets an image to itself. */
enum { MOST_RUNS = 64, DRY_SEAL = 0x5ea1 };

struct runner {
    struct dry_runs *runs;
    const struct leg *leg;
    const struct path *path;
    const struct board *board;
    struct pto_machine *model;
    const struct image *image;
    unsigned run_count;
};

struct run {
    struct readings readings;
    size_t steps_followed;
    uint64_t errata;
    bool finished, strays;
    bool traps_again; /* after the leg's last step */
    uint64_t *slots;
};

static uint64_t *slots_on_model(struct pto_machine *model, const struct image *image, size_t index,
                                const struct board *board)
{
    uint64_t address = result_address(board);
    for (size_t i = 0; i < index; i++)
        address += UINT64_C(8) * image->legs[i]->results.slot_count;
    size_t size = (size_t)8 * image->legs[index]->results.slot_count;
    uint8_t *bytes = allocate(size, 1);
    pto_read_memory(model, address, bytes, size);
    uint64_t *slots = read_slots(image->legs[index], bytes, image->seal + index, board);
    free(bytes);
    return slots;
}

static void load(struct pto_machine *model, const struct image *image, struct readings readings)
{
    struct pto_program program = program_view(&image->program);
    give_readings(model, readings);
    pto_load(model, &program);
}

/* A target there may hold only zeros here, and another leg's code in a larger image. */
static bool branches_into_harness(const struct runner *self, const struct pto_record *record)
{
    return record->block_events & PTO_BLOCK_BRANCHED && !record->trap.fault &&
           in_harness(self->board, record->next_tpc) && self->leg->end.exit != EXIT_BY_NEW_TARGET;
}

static bool has_strayed(const struct runner *self, const struct pto_record *record)
{
    const struct board *board = self->board;
    bool is_small = board->style.small_preamble; /* whose narrow registers may point anywhere */
    if (branches_into_harness(self, record))
        return true;
    for (unsigned i = 0; i < record->range_count; i++)
        if ((record->ranges[i].store || is_small) &&
            !is_free_for_cases(board, record->ranges[i].address, record->ranges[i].size))
            return true;
    if (in_harness(board, record->tpc) || record->finished)
        return false;
    for (unsigned i = 0; i < record->access_count; i++) {
        const struct pto_access *access = &record->accesses[i];
        if ((access->store || is_small) &&
            !is_free_for_cases(board, access->address, access->size) &&
            !(is_small && in_harness(board, access->address)))
            return true;
    }
    return false;
}

/* A detour may have moved an ACRE, or a write of EVBASE. */
static bool takes_step(const struct pto_record *record, const struct path_step *step)
{
    return (record->tpc == step->tpc || record->form == FORM_ACRE || step->sets_handler) &&
           record->word == step->exec->value &&
           (record->trap.fault != FAULT_NONE) == is_trap(step) &&
           (!is_trap(step) || record->trap.number == step->trap_number);
}

static const struct pto_record *step_watched(const struct runner *self, struct sharing_watch *watch)
{
    const struct pto_record *record;
    struct instruction next;
    uint64_t tpc = pto_tpc(self->model);
    if (!in_harness(self->board, tpc) &&
        pto_fetch(self->model, tpc, &next.word, &next.length) == PTO_SUCCESS)
        watch_before_step(watch, next);
    if (pto_step(self->model, &record) != PTO_SUCCESS)
        return NULL;
    watch_after_step(watch, record);
    return record;
}

static struct run run_once(struct runner *self, struct readings readings)
{
    const struct leg *leg = self->leg;
    struct dry_runs *runs = self->runs;
    struct run run = {.readings = readings};
    struct sharing_watch watch = {self->board, self->model, &runs->restorations, .sharing = {0}};
    uint64_t limit = 2 * leg->step_count + leg_bytes(leg, self->board);
    load(self->model, self->image, readings);
    for (const struct pto_record *record;
         !run.finished && limit-- && (record = step_watched(self, &watch));) {
        if (run.steps_followed < leg->step_count)
            run.steps_followed += takes_step(record, &self->path->steps.items[run.steps_followed]);
        else
            run.traps_again |= record->trap.fault != FAULT_NONE;
        run.errata |= record->errata;
        run.strays |= has_strayed(self, record);
        run.finished = record->finished;
    }
    watch_end(&watch);
    merge_sharing(&runs->sharing, &watch.sharing);
    if (run.finished && pto_step_count(self->model) > runs->instructions)
        runs->instructions = pto_step_count(self->model);
    run.slots = run.finished ? slots_on_model(self->model, self->image, 0, self->board) : NULL;
    self->run_count++;
    return run;
}

/* `counts` is false for readings that the core is known not to take. */
static void weigh(const struct runner *self, const struct run *run, bool counts)
{
    unsigned flaws = run->strays ? FLAW_STRAYS : 0;
    if (!run->slots) {
        flaws |= FLAW_NEVER_ENDS;
    } else {
        APPEND(self->runs->slots) = run->slots;
        bool takes_its_side = !readings_conflict(run->readings, self->leg->test->readings);
        if (takes_its_side && run->slots[SLOT_ARRIVAL] != self->leg->end.arrival)
            flaws |= FLAW_MISLEADS;
        else if (takes_its_side && counts && forbidden_reading(run->readings) < 0)
            APPEND(self->runs->right_slots) = run->slots;
        if (ends_in_trap(self->leg) && run->traps_again && has_trap_registers(run->slots))
            flaws |= FLAW_MISLEADS;
        if (!got_out(run->slots))
            flaws |= FLAW_STAYS_IN_BLOCK;
        if (ends_in_trap(self->leg) && run->slots[SLOT_ARRIVAL] == self->leg->end.arrival &&
            !has_trap_registers(run->slots))
            flaws |= FLAW_TRAP_UNSEEN;
    }
    self->runs->flaws |= counts ? flaws : 0;
}

static bool may_take(const struct board *board, enum reading reading)
{
    return !readings_conflict(board->known, readings_plus((struct readings){0}, reading)) &&
           (reading_info(reading).allowed || readings_have(board->likely, reading));
}

/* Runs the other sides of each erratum that a run met, and of those that these meet. */
static void explore(struct runner *self, struct readings readings, uint64_t met, uint64_t decided)
{
    for (enum erratum erratum = 0; met & ~decided; erratum++) {
        if (!(met & ~decided & erratum_bit(erratum)))
            continue;
        decided |= erratum_bit(erratum);
        struct erratum_info info = erratum_info(erratum);
        for (enum reading other = info.first; other < info.end; other++) {
            if (readings_have(readings, other) || !may_take(self->board, other) ||
                self->run_count >= MOST_RUNS)
                continue;
            struct readings next =
                readings_with(readings, readings_plus((struct readings){0}, other));
            struct run run = run_once(self, next);
            weigh(self, &run, true);
            explore(self, next, run.errata, decided);
        }
    }
}

static bool is_same(const struct observation *observation, uint64_t value)
{
    const struct action *check = observation->check;
    return value == observation->on_model ||
           (check && check_holds(check, (struct reply){.value = value}) &&
            check_holds(check, (struct reply){.value = observation->on_model}));
}

static bool is_faithful(const struct runner *self, const struct run *run,
                        struct observations observations)
{
    const struct leg *leg = self->leg;
    if (!run->slots || run->steps_followed < leg->step_count ||
        run->slots[SLOT_ARRIVAL] != leg->end.arrival)
        return false;
    if (self->board->style.small_preamble)
        return !run->strays;
    for (size_t i = 0; i < observations.count; i++) {
        const struct observation *at = &observations.items[i];
        if ((at->state != STATE_TRAP_ARGUMENT || has_trap_registers(run->slots)) &&
            !is_same(at, state_in(leg, run->slots, at->state, at->index)))
            return false;
    }
    return true;
}

static void run_other_readings(struct runner *self, const struct run *first)
{
    struct dry_runs *runs = self->runs;
    struct readings likely = self->board->likely;
    struct run run = *first;
    uint64_t differing =
        errata_of((struct readings){{likely.bits[0] & ~self->path->readings.bits[0],
                                     likely.bits[1] & ~self->path->readings.bits[1]}});
    bool is_likely = !(first->errata & differing);
    weigh(self, first, is_likely || !readings_conflict(self->board->known, self->path->readings));
    if (!is_likely) {
        run = run_once(self, likely);
        weigh(self, &run, true);
    }
    runs->likely_slots = run.slots;
    explore(self, likely, run.errata, 0);
    if (self->run_count >= MOST_RUNS)
        runs->flaws |= FLAW_STRAYS;
}

void run_dry(struct dry_runs *runs, struct leg *leg, const struct path *path,
             struct observations observations, const struct board *board, struct pto_machine *model)
{
    struct board unchecked = *board;
    struct image image = {.legs = &leg, .leg_count = 1, .seal = DRY_SEAL};
    struct runner self = {runs, leg, path, &unchecked, model, &image, 0};
    *runs = (struct dry_runs){0};
    unchecked.style.self_check = false;
    build_image(&image, &unchecked);
    struct run first = run_once(&self, path->readings);
    if (is_faithful(&self, &first, observations)) {
        run_other_readings(&self, &first);
    } else {
        runs->flaws = FLAW_UNFAITHFUL;
        free(first.slots);
    }
    image_free(&image);
}

void dry_runs_free(struct dry_runs *runs)
{
    for (size_t i = 0; i < runs->slots.count; i++)
        free(runs->slots.items[i]);
    free(runs->slots.items);
    free(runs->right_slots.items);
}

bool model_agrees(const struct image *image, size_t index, const struct board *board)
{
    struct pto_machine *model = on_platform(open_model(), &board->platform);
    enum pto_ending ending;
    load(model, image, board->likely);
    pto_run(model, image_instructions(image, board), &ending);
    uint64_t *slots = slots_on_model(model, image, index, board);
    bool agrees = slots && slots_are_explained(image->legs[index], slots);
    free(slots);
    pto_destroy(model);
    return agrees;
}
