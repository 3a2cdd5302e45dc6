#include "runner/coverage/runs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "isa/bits.h"
#include "model/compare/fields.h"
#include "program/trace/reader.h"
#include "support/text.h"

struct run {
    struct coverage *coverage;
    struct open_block block;
    struct run_history history;
};

static struct run *start_run(struct coverage *coverage)
{
    struct run *run = allocate(1, sizeof *run);
    run->coverage = coverage;
    return run;
}

static void end_run(struct run *run)
{
    end_hazards(&run->coverage->hazards, &run->history);
    free(run);
}

/* A handler's blocks are its own, and a start that is branched over opens none. */
static void count_run_step(void *context, const struct pto_record *step)
{
    struct run *run = context;
    if (step->trap.fault < FAULT_COUNT)
        count_step(run->coverage, &run->block, (struct instruction){step->word, step->length},
                   step->trap.fault);
    if (step->trap.fault ||
        (form_is(form_of(step), FORM_STARTS_BLOCK) && step->next_tpc != step->tpc + step->length))
        run->block = (struct open_block){0};
    run->coverage->instructions++;
    count_hazards(&run->coverage->hazards, &run->history, step);
}

void count_program(struct coverage *coverage, struct simulation *simulation)
{
    simulation->observe = count_run_step;
    simulation->context = start_run(coverage);
    simulate(simulation);
    end_run(simulation->context);
    coverage->programs++;
}

/* FAULT_COUNT if several classes share the number, or none has it. */
static enum fault fault_shown(const struct pto_retired *record)
{
    unsigned matches = 0;
    enum fault found = FAULT_COUNT;
    for (enum fault fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++)
        if (gives(record, PTO_FIELD_TRAP_NUMBER) &&
            fault_trap_number(fault) == record->value[PTO_FIELD_TRAP_NUMBER])
            found = matches++ ? FAULT_COUNT : fault;
    return found;
}

static bool shows(const struct pto_retired *record, enum pto_field flag, enum pto_field place)
{
    return gives(record, place) && record->value[gives(record, flag) ? flag : place];
}

static void add_effects(struct pto_record *step, const struct pto_retired *record)
{
    const uint64_t *value = record->value;
    if (raises(record, PTO_FIELD_TRAP_VALID))
        step->trap.fault = fault_shown(record);
    if (shows(record, PTO_FIELD_WRITE_VALID, PTO_FIELD_WRITE_REGISTER) &&
        value[PTO_FIELD_WRITE_REGISTER] - 1 < PTO_PUSH_T && step->write_count < PTO_MAX_WRITES)
        step->writes[step->write_count++].selector = value[PTO_FIELD_WRITE_REGISTER];
    if (!shows(record, PTO_FIELD_ACCESS_VALID, PTO_FIELD_ACCESS_ADDRESS) ||
        step->access_count == PTO_MAX_ACCESSES)
        return;
    struct pto_access access = {.address = value[PTO_FIELD_ACCESS_ADDRESS],
                                .size = value[PTO_FIELD_ACCESS_SIZE],
                                .store = value[PTO_FIELD_ACCESS_STORE]};
    step->accesses[step->access_count++] = access;
    step->finished = access.store && access.address == PTO_DEFAULT_FINISHER;
}

static void begin_step(struct pto_record *step, const struct pto_retired *record)
{
    uint64_t word = record->value[PTO_FIELD_WORD], length = record->value[PTO_FIELD_LENGTH];
    if (!length || length > sizeof word || length % 2)
        length = instruction_length(word);
    word &= low_bits(8 * length);
    const struct form *form = decode((struct instruction){word, length});
    step->tpc = record->value[PTO_FIELD_PC];
    step->next_tpc = step->tpc + length;
    step->word = word;
    step->length = length;
    step->form = form ? form->id : PTO_NO_FORM;
    step->trap.fault = step->write_count = step->access_count = step->finished = 0;
}

/* A command may have several records. The next record's pc says where a step went. */
static bool count_records(struct run *run, struct trace_reader *reader, const char *path)
{
    struct pto_record step = {0};
    for (const struct pto_retired *record; (record = trace_next_instruction(reader));) {
        if (!gives(record, PTO_FIELD_PC) || !gives(record, PTO_FIELD_WORD))
            return complain("%s:%" PRIu64 ": a record needs pc and insn; --dialect can name them",
                            path, reader->line);
        const struct form *form = step.length ? form_of(&step) : NULL;
        if (!form || form->family != FAMILY_CMD || step.trap.fault || !is_at(record, step.tpc)) {
            step.next_tpc = record->value[PTO_FIELD_PC];
            if (step.length)
                count_run_step(run, &step);
            begin_step(&step, record);
        }
        add_effects(&step, record);
    }
    if (reader->state == TRACE_MALFORMED)
        return complain("%s:%" PRIu64 ": %s", path, reader->line, reader->parser.problem);
    if (!step.length)
        return complain("%s has no instruction; --dialect can name its members", path);
    count_run_step(run, &step);
    return true;
}

bool count_trace(struct coverage *coverage, const char *path, const struct dialect *dialect)
{
    FILE *stream = same_text(path, "-") ? stdin : fopen(path, "re");
    if (!stream)
        return complain("%s: %m", path);
    struct trace_reader *reader = trace_open(stream, dialect);
    struct run *run = start_run(coverage);
    bool valid = count_records(run, reader, path);
    end_run(run);
    trace_close(reader);
    coverage->traces++;
    return valid;
}
