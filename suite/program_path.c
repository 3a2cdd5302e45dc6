/* The words that a case's program executes. The model supplies them and nothing else, and is
 * trusted only where its run meets all that the case expects. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "model/readings.h"
#include "suite/builder.h"
#include "suite/judge.h"
#include "suite/notation.h"
#include "suite/readings.h"

struct walk {
    struct builder *builder;
    struct case_program *program;
    struct pto_machine *model;
    int other;       /* the reading that is being tried beside the defaults, or -1 */
    size_t followed; /* how much of the path that has repeated */
    uint64_t errata; /* on which the model's steps depended */
    uint64_t length;
};

__attribute__((format(printf, 3, 4))) static bool reject(const struct walk *walk, uint32_t line,
                                                         const char *pattern, ...)
{
    char cause[600];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(cause, sizeof cause, pattern, arguments);
    va_end(arguments);
    struct node where = {.line = line, .column = 1};
    const char *name = walk->builder->test.name;
    if (walk->other < 0)
        return REJECT(walk->builder->error, &where, "in '%.80s', on the model, %s", name, cause);
    return REJECT(
        walk->builder->error, &where,
        "in '%.80s', under the allowed reading %s, %s; give the case 'outcomes' or 'needs'", name,
        reading_info(walk->other).name, cause);
}

static bool reject_check(const struct walk *walk, const struct action *check, struct reply reply)
{
    char *subject = action_subject(check), *expected = expectation_text(check);
    char *observed = value_text(check->state, check->type, checked_part(check, reply));
    reject(walk, check->line, "%s is %s and not %s", subject, observed, expected);
    free(subject);
    free(expected);
    free(observed);
    return false;
}

static bool perform(struct walk *walk, const struct action *action)
{
    const struct pto_record *record = NULL;
    struct reply reply = {0};
    enum pto_result result = action->kind == ACTION_SET
                                 ? pto_set(walk->model, action->state, action->index, action->value)
                             : action->kind == ACTION_EXEC
                                 ? pto_execute(walk->model, action->value, action->index, &record)
                                 : pto_get(walk->model, action->state, action->index, &reply.value);
    if (result != PTO_SUCCESS)
        return reject(walk, action->line, "this step fails: %s", pto_why(walk->model));
    if (record) {
        walk->errata |= record->errata;
        return record->trap.fault == action->fault ||
               reject(walk, action->line, "the fault is %s", fault_name(record->trap.fault));
    }
    return action->kind == ACTION_SET || action->needs_type || check_holds(action, reply) ||
           reject_check(walk, action, reply);
}

static bool perform_all(struct walk *walk, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (!perform(walk, &walk->builder->actions.items[i]))
            return false;
    return true;
}

static uint32_t line_at(const struct walk *walk, uint64_t address)
{
    return line_in_vector(walk->program, line_of_address(&walk->program->assembly, address));
}

/* The first walk lays the path, and the others must keep to it. */
static bool take(struct walk *walk, struct action action, uint64_t address)
{
    struct builder *builder = walk->builder;
    if (walk->other < 0) {
        action.line = line_at(walk, address);
        action.type = TYPE_NONE;
        action.in_program = action.starts_step = true;
        APPEND(builder->path) = action;
        return true;
    }
    const struct action *laid = builder->path.items + walk->followed;
    return (walk->followed++ < builder->path.count && laid->kind == action.kind &&
            laid->value == action.value && laid->fault == action.fault) ||
           reject(walk, line_at(walk, address), "the program takes another path from here");
}

static bool reaches(struct walk *walk, const struct pto_record *record, uint64_t address,
                    uint64_t size)
{
    uint64_t offset = address - walk->builder->suite->ram_base;
    if (size > LIMIT_RAM_BYTES || offset > LIMIT_RAM_BYTES - size)
        return reject(walk, line_at(walk, record->tpc),
                      "the program reaches 0x%" PRIx64 ", outside the first %d MiB of RAM", address,
                      LIMIT_RAM_BYTES >> 20);
    if (offset + size > walk->program->ram_needed)
        walk->program->ram_needed = offset + size;
    return true;
}

static bool stays_in_ram(struct walk *walk, const struct pto_record *record)
{
    bool inside = reaches(walk, record, record->tpc, record->length);
    for (size_t i = 0; inside && i < record->access_count; i++)
        inside = reaches(walk, record, record->accesses[i].address, record->accesses[i].size);
    for (size_t i = 0; inside && i < record->range_count; i++)
        inside = reaches(walk, record, record->ranges[i].address, record->ranges[i].size);
    return inside;
}

static bool may_branch(const struct pto_record *record)
{
    return record->trap.fault || record->next_tpc != record->tpc + record->length ||
           form_is(&forms[record->form], FORM_COMMITS_BLOCK | FORM_JUMPS | FORM_MOVES_FRAME);
}

static bool take_step(struct walk *walk)
{
    const struct pto_record *record;
    uint64_t address = pto_tpc(walk->model);
    if (pto_step(walk->model, &record) != PTO_SUCCESS)
        return reject(walk, line_at(walk, address), "this step fails: %s", pto_why(walk->model));
    enum fault fault = record->trap.fault;
    walk->errata |= record->errata;
    /* With EVBASE at 0, a trap goes to its own argument. */
    if (fault && (!record->length || record->next_tpc == record->trap.argument))
        return reject(walk, line_at(walk, address), "the program traps (%s) at 0x%" PRIx64 "%s",
                      fault_name(fault), address,
                      record->length ? " and has no handler" : ", where there is no word to step");
    struct action exec = {.kind = ACTION_EXEC,
                          .index = record->length,
                          .value = record->word,
                          .fault = fault,
                          .effects = fault};
    struct action check = {.kind = ACTION_EXPECT, .state = STATE_TPC, .value = record->next_tpc};
    return stays_in_ram(walk, record) && take(walk, exec, address) &&
           (!may_branch(record) || take(walk, check, address));
}

/* What follows a program in an image would commit its block. */
static bool ends_cleanly(struct walk *walk)
{
    uint64_t is_open = 0, transfer = 0, kind = 0;
    pto_get(walk->model, STATE_BLOCK_ACTIVE, 0, &is_open);
    pto_get(walk->model, STATE_BLOCK_TRANSFER, 0, &transfer);
    pto_get(walk->model, STATE_BLOCK_KIND, 0, &kind);
    return !is_open || (transfer == TRANSFER_FALL && kind <= BLOCK_SYSTEM) ||
           reject(walk, walk->program->line, "the program ends inside a block; end it with BSTOP");
}

static bool run_program(struct walk *walk)
{
    const struct case_program *program = walk->program;
    uint64_t most = program->stated_length ? program->stated_length : LIMIT_INSTRUCTIONS;
    for (walk->length = 0; pto_tpc(walk->model) != program->assembly.end; walk->length++) {
        if (walk->length == most)
            return reject(walk, program->line,
                          "the program has not ended after %s %" PRIu64 " instructions",
                          program->stated_length ? "its" : "the limit of", most);
        if (!take_step(walk))
            return false;
    }
    if (!walk->length || (program->stated_length && walk->length != most))
        return reject(walk, program->line, "the program ends after %" PRIu64 " instructions",
                      walk->length);
    return ends_cleanly(walk);
}

/* A mismatch in a case with a bound is held against no one, so it shows nothing of the path. */
static bool walk_under(struct walk *walk, struct readings readings)
{
    const struct builder *builder = walk->builder;
    size_t first = walk->program->first_action;
    machine_set_readings(walk->model, readings);
    pto_reset(walk->model);
    walk->followed = 0;
    return perform_all(walk, 0, first) && run_program(walk) &&
           (builder->test.provenance.bound || perform_all(walk, first, builder->actions.count));
}

/* So that the case cannot fail a correct core. Each reading is tried by itself. */
static bool holds_under_other_readings(struct walk *walk, struct readings named,
                                       struct readings usual)
{
    uint64_t errata = walk->errata;
    for (walk->other = 0; walk->other < READING_COUNT; walk->other++) {
        struct reading_info info = reading_info(walk->other);
        struct readings alone = readings_plus((struct readings){0}, walk->other);
        if (errata & erratum_bit(info.erratum) && info.allowed &&
            !readings_have(usual, walk->other) && !readings_conflict(alone, named) &&
            !walk_under(walk, readings_with(usual, alone)))
            return false;
    }
    return true;
}

/* Other programs may reach the unmapped page, and are then out of scope for want of RAM. */
static struct pto_machine *model_for(struct suite *suite, const struct test_case *test)
{
    struct pto_machine **model = test->needs_unmapped ? &suite->faulting_model : &suite->model;
    if (*model)
        return *model;
    if (pto_create(bundled_release.name, NULL, model, NULL) != PTO_SUCCESS)
        allocated(NULL);
    return on_platform(*model, &(struct platform){.unmapped = unmapped_address(&suite->platform),
                                                  .has_unmapped = test->needs_unmapped});
}

bool find_path(struct builder *builder)
{
    struct suite *suite = builder->suite;
    struct test_case *test = &builder->test;
    struct walk walk = {.builder = builder,
                        .program = arena_copy(&suite->arena, test->program, sizeof *test->program),
                        .model = model_for(suite, test),
                        .other = -1};
    test->program = walk.program; /* each outcome may reach another part of RAM */
    builder->path.count = 0;
    struct readings usual = readings_with(default_readings(), test->readings);
    if (!walk_under(&walk, usual))
        return false;
    test->exec_count += walk.length;
    return forbidden_reading(test->readings) >= 0 ||
           holds_under_other_readings(&walk, test->readings, usual);
}
