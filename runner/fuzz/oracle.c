#include "runner/fuzz/oracle.h"

#include <stdlib.h>

#include "adapters/reference/reference.h"
#include "runner/fuzz/exclusions.h"

/* An offset from `ram` must leave room for any base. */
static const uint64_t far_ram = 0x5a5a12340000, largest_offset = UINT64_C(1) << 60;

struct oracle *oracle_open(const struct profile *profile)
{
    struct oracle *oracle = allocate(1, sizeof *oracle);
    oracle->profile = profile;
    oracle->rams[0] = far_ram;
    oracle->rams[2] = profile->ram_base;
    oracle->ram_count = profile->ram_base ? 3 : 2;
    for (unsigned i = 0; i < oracle->ram_count; i++)
        simulator_open(&oracle->models[i], &reference_adapter);
    return oracle;
}

void oracle_close(struct oracle *oracle)
{
    for (unsigned i = 0; i < oracle->ram_count; i++)
        simulator_close(&oracle->models[i]);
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

static void set(struct oracle *oracle, struct subject subject, struct value value)
{
    for (unsigned i = 0; i < oracle->ram_count; i++)
        simulator_set(&oracle->models[i], subject.state, index_at(subject, oracle->rams[i]),
                      value_at(value, oracle->rams[i]));
    add_access(oracle, ACTION_SET, subject, (struct annotation){.value = value});
}

/* False if the value is neither a constant nor an address, so that no vector could state it. */
static bool expect(struct oracle *oracle, struct subject subject, bool is_routine)
{
    uint64_t read[MOST_RAMS] = {0};
    for (unsigned i = 0; i < oracle->ram_count; i++)
        read[i] =
            simulator_get(&oracle->models[i], subject.state, index_at(subject, oracle->rams[i]));
    struct value value = {read[1], read[0] != read[1]};
    bool holds = !value.in_ram || value.bits < largest_offset;
    for (unsigned i = 0; i < oracle->ram_count; i++)
        holds &= read[i] == value_at(value, oracle->rams[i]);
    add_access(oracle, ACTION_EXPECT, subject, (struct annotation){value, is_routine});
    return holds;
}

/* A frame command moves R1 or R2, and which one is disputed. */
static bool is_checked(const struct oracle *oracle, uint64_t place)
{
    return !oracle->situation.has_moved_frame || (place != 1 && place != 2);
}

static bool expect_stores(struct oracle *oracle)
{
    const struct situation *now = &oracle->situation;
    if (!model_state(now, STATE_STEP_WRITTEN_BYTES, 0))
        return true;
    unsigned first = place_of_word(model_state(now, STATE_STEP_WRITTEN_FIRST, 0) - now->ram);
    unsigned last = place_of_word(model_state(now, STATE_STEP_WRITTEN_LAST, 0) - now->ram);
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
    const struct situation *now = &oracle->situation;
    enum state control = oracle->trapped ? STATE_TRAP_ARGUMENT : STATE_TPC;
    bool holds = expect(oracle, (struct subject){control, 0}, false);
    for (uint64_t i = 0, count = model_state(now, STATE_STEP_WRITES, 0); i < count; i++) {
        uint64_t written = model_state(now, STATE_STEP_WRITE_REGISTER, i);
        if (written < GPR_COUNT && is_checked(oracle, written))
            holds &= expect(oracle, subject_of_place(written), false);
    }
    return holds && expect_stores(oracle);
}

/* False unless every model ends the step in the same way, and stores to the same part of RAM. */
static bool step_models(struct oracle *oracle, struct instruction instruction)
{
    uint64_t endings[MOST_RAMS][3] = {{0}};
    for (unsigned i = 0; i < oracle->ram_count; i++) {
        const struct simulator *model = &oracle->models[i];
        enum pto_status status =
            model->adapter->step(model->instance, instruction.length, instruction.word).status;
        if (status == PTO_TRAP)
            endings[i][0] = simulator_get(model, STATE_TRAP_CLASS, 0);
        endings[i][1] = simulator_get(model, STATE_STEP_WRITTEN_BYTES, 0);
        if (endings[i][1])
            endings[i][2] = simulator_get(model, STATE_STEP_WRITTEN_FIRST, 0) - oracle->rams[i];
        if (status > PTO_TRAP || memcmp(endings[i], endings[0], sizeof *endings) != 0)
            return false;
    }
    oracle->situation.fault = endings[0][0];
    return true;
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

bool oracle_step(struct oracle *oracle, struct instruction instruction)
{
    struct situation *now = &oracle->situation;
    if (oracle->trapped || oracle->program.step_count == MOST_PROGRAM_STEPS)
        return false;
    situation_before(now, instruction);
    if (!step_models(oracle, instruction) || is_excluded_step(now) ||
        (now->header.operation && is_block_boundary(now->form) && is_excluded_commit(now)))
        return false;
    oracle->trapped = now->fault;
    if (!oracle->trapped)
        situation_after(now);
    oracle->program.steps[oracle->program.step_count++] = instruction;
    add_action(oracle,
               (struct action){.kind = ACTION_EXEC,
                               .index = instruction.length,
                               .value = instruction.word,
                               .fault = now->fault},
               (struct annotation){0});
    struct test_case test = case_so_far(oracle);
    return in_scope(oracle->profile, &test) && expect_effects(oracle);
}

static void begin(struct oracle *oracle)
{
    for (unsigned i = 0; i < oracle->ram_count; i++) {
        struct simulator *model = &oracle->models[i];
        model->adapter->reset(model->instance);
        simulator_set(model, STATE_MEMORY_LIMIT, 0, oracle->rams[i] + DATA_END);
    }
    oracle->situation = (struct situation){.model = oracle->models,
                                           .ram = far_ram,
                                           .target_ram = oracle->profile->ram_base,
                                           .of_tiles = oracle->program.of_tiles};
    oracle->trapped = false;
    oracle->actions.count = oracle->annotations.count = oracle->program.step_count = 0;
    set(oracle, (struct subject){STATE_TPC, 0}, (struct value){CODE_START, true});
    for (unsigned place = 0; place < PLACE_COUNT; place++) {
        struct value value = oracle->program.state[place];
        oracle->watched[place] = place < GPR_COUNT || is_set(value);
        if (is_set(value))
            set(oracle, subject_of_place(place), value);
    }
}

bool oracle_run(struct oracle *oracle, const struct fuzz_program *program)
{
    unsigned step_count = program->step_count;
    memmove(&oracle->program, program, sizeof *program);
    begin(oracle);
    for (unsigned i = 0; i < step_count && !oracle->trapped; i++)
        if (!oracle_step(oracle, oracle->program.steps[i]))
            return false;
    return true;
}

void oracle_rewind(struct oracle *oracle, unsigned step_count)
{
    oracle->program.step_count = step_count;
    oracle_run(oracle, &oracle->program);
}

struct fuzz_case *oracle_case(struct oracle *oracle, struct arena *arena)
{
    for (unsigned place = 0; place < PLACE_COUNT; place++)
        if (oracle->watched[place] && is_checked(oracle, place))
            expect(oracle, subject_of_place(place), true);
    size_t count = oracle->actions.count;
    struct fuzz_case made = {case_so_far(oracle), arena_copy(arena, oracle->annotations.items,
                                                             count * sizeof(struct annotation))};
    made.test.actions = arena_copy(arena, oracle->actions.items, count * sizeof(struct action));
    return arena_copy(arena, &made, sizeof made);
}
