#include "runner/fuzz/oracle.h"

#include <stdlib.h>

#include "model/compare/fields.h"
#include "model/readings.h"
#include "program/random/rng.h"
#include "runner/fuzz/exclusions.h"

/* An offset from `ram` must leave room for any base. */
static const uint64_t far_ram = 0x5a5a12340000, largest_offset = UINT64_C(1) << 60;

enum { MOST_ERRATA = 4 };

static struct pto_machine *new_machine(struct readings readings)
{
    struct pto_machine *machine = NULL;
    pto_create(bundled_release.name, NULL, &machine, NULL);
    machine_set_readings(allocated(machine), readings);
    return machine;
}

struct oracle *oracle_open(const struct profile *profile, struct readings whole,
                           struct readings declared)
{
    struct oracle *oracle = allocate(1, sizeof *oracle);
    oracle->profile = profile;
    oracle->readings = whole;
    oracle->undeclared = undeclared_errata(declared);
    oracle->rams[0] = far_ram;
    oracle->rams[2] = profile->ram_base;
    oracle->ram_count = profile->ram_base ? 3 : 2;
    for (unsigned i = 0; i < oracle->ram_count; i++)
        oracle->models[i] = new_machine(whole);
    oracle->rival = new_machine(whole);
    return oracle;
}

void oracle_close(struct oracle *oracle)
{
    for (unsigned i = 0; i < oracle->ram_count; i++)
        pto_destroy(oracle->models[i]);
    pto_destroy(oracle->rival);
    free(oracle->actions.items);
    free(oracle->annotations.items);
    free(oracle);
}

unsigned place_of_action(const struct action *action, uint64_t ram)
{
    return action->state == STATE_GPR ? action->index : place_of_word(action->index - ram);
}

/* Here an index into memory is an offset in RAM. */
struct subject {
    enum state state;
    uint64_t index;
};

static struct subject subject_of_place(unsigned place)
{
    return place < GPR_COUNT ? (struct subject){STATE_GPR, place}
                             : (struct subject){STATE_MEM64, 8 * (place - GPR_COUNT)};
}

static uint64_t index_at(struct subject subject, uint64_t ram)
{
    return subject.index + (is_memory(subject.state) ? ram : 0);
}

static uint64_t value_at(struct value value, uint64_t ram)
{
    return value.bits + (value.in_ram ? ram : 0);
}

static void add_action(struct oracle *oracle, struct action action, struct annotation annotation)
{
    size_t count = oracle->actions.count;
    action.type = TYPE_NONE;
    action.line = count + 1;
    action.starts_step = !count || action.kind == ACTION_EXEC ||
                         oracle->actions.items[count - 1].kind != action.kind;
    APPEND(oracle->actions) = action;
    APPEND(oracle->annotations) = annotation;
}

static void add_access(struct oracle *oracle, enum action_kind kind, struct subject subject,
                       struct annotation annotation)
{
    uint64_t ram = oracle->profile->ram_base;
    add_action(oracle,
               (struct action){.kind = kind,
                               .state = subject.state,
                               .index = index_at(subject, ram),
                               .value = value_at(annotation.value, ram)},
               annotation);
}

static void reset(struct pto_machine *machine, const struct fuzz_program *program, uint64_t ram)
{
    pto_reset(machine);
    pto_set(machine, STATE_MEMORY_LIMIT, 0, ram + DATA_END);
    pto_set(machine, STATE_TPC, 0, ram + CODE_START);
    for (unsigned place = 0; place < PLACE_COUNT; place++) {
        struct subject subject = subject_of_place(place);
        if (is_set(program->state[place]))
            pto_set(machine, subject.state, index_at(subject, ram),
                    value_at(program->state[place], ram));
    }
}

/* False if the value is neither a constant nor an address, so that no vector could state it. */
static bool expect(struct oracle *oracle, struct subject subject, bool is_routine)
{
    uint64_t read[MOST_RAMS] = {0};
    for (unsigned i = 0; i < oracle->ram_count; i++)
        read[i] = state_of(oracle->models[i], subject.state, index_at(subject, oracle->rams[i]));
    struct value value = {read[1], read[0] != read[1]};
    bool holds = !value.in_ram || value.bits < largest_offset;
    for (unsigned i = 0; i < oracle->ram_count; i++)
        holds &= read[i] == value_at(value, oracle->rams[i]);
    add_access(oracle, ACTION_EXPECT, subject, (struct annotation){value, is_routine});
    return holds;
}

/* The first and the last byte that the step stored. `first` is the greater if there is none. */
struct span {
    uint64_t first, last;
};

static void widen(struct span *span, bool store, uint64_t address, uint64_t size)
{
    if (store && address < span->first)
        span->first = address;
    if (store && address + size - 1 > span->last)
        span->last = address + size - 1;
}

static struct span stored_by(const struct pto_record *step, uint64_t ram)
{
    struct span span = {UINT64_MAX, 0};
    for (const struct pto_access *access = step->accesses;
         access < step->accesses + step->access_count; access++)
        widen(&span, access->store, access->address - ram, access->size);
    for (uint32_t i = 0; i < step->range_count; i++)
        widen(&span, step->ranges[i].store, step->ranges[i].address - ram, step->ranges[i].size);
    return span;
}

static bool expect_stores(struct oracle *oracle)
{
    struct span stored = stored_by(oracle->context.step, far_ram);
    if (stored.first > stored.last)
        return true;
    unsigned first = place_of_word(stored.first), last = place_of_word(stored.last);
    bool holds = true;
    for (unsigned place = first; place <= last; place++)
        holds &= expect(oracle, subject_of_place(place), false);
    for (unsigned place = first - 1; place <= last + 1 && place < PLACE_COUNT; place++)
        oracle->watched[place] = true;
    return holds;
}

/* After a trap TPC is the handler's, which an image moves. */
static bool expect_effects(struct oracle *oracle)
{
    const struct pto_record *step = oracle->context.step;
    enum state control = oracle->trapped ? STATE_TRAP_ARGUMENT : STATE_TPC;
    bool holds = expect(oracle, (struct subject){control, 0}, false);
    for (unsigned i = 0; i < step->write_count; i++)
        if (step->writes[i].selector < GPR_COUNT)
            holds &= expect(oracle, subject_of_place(step->writes[i].selector), false);
    return holds && expect_stores(oracle);
}

/* False unless every model ends the step in the same way, and stores to the same part of RAM. */
static bool step_models(struct oracle *oracle, struct instruction instruction)
{
    const struct pto_record *first = pto_last_record(oracle->models[0]), *step;
    for (unsigned i = 0; i < oracle->ram_count; i++) {
        if (pto_execute(oracle->models[i], instruction.word, instruction.length, &step))
            return false;
        struct span own = stored_by(step, oracle->rams[i]), wanted = stored_by(first, far_ram);
        if (step->trap.fault != first->trap.fault || own.first != wanted.first ||
            own.last != wanted.last)
            return false;
    }
    oracle->context.step = first;
    oracle->context.form = form_of(first);
    return true;
}

static uint64_t mixed(uint64_t hash, uint64_t value)
{
    return random_bits(&(struct rng){hash ^ value});
}

/* Adds all that a case can check of the machine's latest step. */
static uint64_t hash_effects(uint64_t hash, struct pto_machine *machine)
{
    const struct pto_record *step = pto_last_record(machine);
    hash = mixed(mixed(hash, step->trap.fault), step->block_events & PTO_BLOCK_UNDONE);
    hash = mixed(hash, step->trap.fault ? step->trap.argument : step->next_tpc);
    for (unsigned i = 0; i < step->write_count; i++)
        hash = mixed(mixed(hash, step->writes[i].selector), step->writes[i].value);
    struct span stored = stored_by(step, far_ram);
    for (uint64_t at = stored.first & -8; at <= stored.last && at < DATA_END; at += 8)
        hash = mixed(mixed(hash, at), state_of(machine, STATE_MEM64, far_ram + at));
    return mixed(hash, stored.last >= DATA_END);
}

/* Adds the errata that the program meets under these readings. */
static bool runs_alike(struct oracle *oracle, struct readings readings, uint64_t *errata)
{
    uint64_t effects = 0;
    const struct pto_record *step;
    machine_set_readings(oracle->rival, readings);
    reset(oracle->rival, &oracle->program, far_ram);
    for (unsigned i = 0; i < oracle->program.step_count; i++) {
        struct instruction instruction = oracle->program.steps[i];
        if (pto_execute(oracle->rival, instruction.word, instruction.length, &step) ||
            step->open & ~PTO_OPEN_FLAGS)
            return false;
        effects = hash_effects(effects, oracle->rival);
        *errata |= step->errata;
    }
    return effects == oracle->effects;
}

/* Tries every other allowed side of each erratum that is met, and then those that this meets. */
// NOLINTNEXTLINE(misc-no-recursion): it goes MOST_ERRATA deep
static bool holds_under_all(struct oracle *oracle, struct readings readings, uint64_t met,
                            uint64_t tried)
{
    for (uint64_t left; (left = met & oracle->undeclared & ~tried);) {
        struct erratum_info erratum = erratum_info(__builtin_ctzll(left));
        tried |= left & -left;
        if (__builtin_popcountll(tried) > MOST_ERRATA)
            return false;
        for (enum reading reading = erratum.first; reading < erratum.end; reading++) {
            if (readings_have(readings, reading) || !reading_info(reading).allowed)
                continue;
            struct readings other =
                readings_with(readings, readings_plus((struct readings){0}, reading));
            uint64_t other_met = 0;
            if (!runs_alike(oracle, other, &other_met) ||
                !holds_under_all(oracle, other, other_met, tried))
                return false;
        }
    }
    return true;
}

static bool depends_on_no_reading(struct oracle *oracle)
{
    return holds_under_all(oracle, oracle->readings, oracle->errata, 0);
}

static struct test_case case_so_far(const struct oracle *oracle)
{
    static const struct vector nameless = {.info = {.id = "", .path = ""}};
    return (struct test_case){.vector = &nameless,
                              .name = "",
                              .actions = oracle->actions.items,
                              .action_count = oracle->actions.count,
                              .exec_count = oracle->program.step_count};
}

static bool take_step(struct oracle *oracle, struct instruction instruction)
{
    struct step_context *now = &oracle->context;
    if (oracle->trapped || oracle->program.step_count == MOST_PROGRAM_STEPS ||
        !step_models(oracle, instruction) || is_excluded_step(now))
        return false;
    oracle->trapped = now->step->trap.fault;
    oracle->errata |= now->step->errata;
    oracle->effects = hash_effects(oracle->effects, now->model);
    if (!oracle->trapped)
        context_after(now);
    oracle->program.steps[oracle->program.step_count++] = instruction;
    add_action(oracle,
               (struct action){.kind = ACTION_EXEC,
                               .index = instruction.length,
                               .value = instruction.word,
                               .fault = now->step->trap.fault},
               (struct annotation){0});
    struct test_case test = case_so_far(oracle);
    return in_scope(oracle->profile, &test) && expect_effects(oracle);
}

bool oracle_step(struct oracle *oracle, struct instruction instruction)
{
    return take_step(oracle, instruction) && depends_on_no_reading(oracle);
}

static void begin(struct oracle *oracle)
{
    for (unsigned i = 0; i < oracle->ram_count; i++)
        reset(oracle->models[i], &oracle->program, oracle->rams[i]);
    oracle->context = (struct step_context){.model = oracle->models[0],
                                            .ram = far_ram,
                                            .target_ram = oracle->profile->ram_base,
                                            .of_tiles = oracle->program.of_tiles};
    oracle->trapped = false;
    oracle->errata = oracle->effects = 0;
    oracle->actions.count = oracle->annotations.count = oracle->program.step_count = 0;
    add_access(oracle, ACTION_SET, (struct subject){STATE_TPC, 0},
               (struct annotation){.value = {CODE_START, true}});
    for (unsigned place = 0; place < PLACE_COUNT; place++) {
        struct value value = oracle->program.state[place];
        oracle->watched[place] = place < GPR_COUNT || is_set(value);
        if (is_set(value))
            add_access(oracle, ACTION_SET, subject_of_place(place),
                       (struct annotation){.value = value});
    }
}

static bool take_steps(struct oracle *oracle, unsigned step_count)
{
    begin(oracle);
    for (unsigned i = 0; i < step_count && !oracle->trapped; i++)
        if (!take_step(oracle, oracle->program.steps[i]))
            return false;
    return true;
}

bool oracle_run(struct oracle *oracle, const struct fuzz_program *program)
{
    memmove(&oracle->program, program, sizeof *program);
    return take_steps(oracle, program->step_count) && depends_on_no_reading(oracle);
}

void oracle_rewind(struct oracle *oracle, unsigned step_count)
{
    take_steps(oracle, step_count);
}

struct fuzz_case *oracle_case(struct oracle *oracle, struct arena *arena)
{
    for (unsigned place = 0; place < PLACE_COUNT; place++)
        if (oracle->watched[place])
            expect(oracle, subject_of_place(place), true);
    size_t count = oracle->actions.count;
    struct fuzz_case made = {case_so_far(oracle), arena_copy(arena, oracle->annotations.items,
                                                             count * sizeof(struct annotation))};
    made.test.actions = arena_copy(arena, oracle->actions.items, count * sizeof(struct action));
    return arena_copy(arena, &made, sizeof made);
}
