/* One step, from its fetch to its record, and the calls of pto.h that take steps. */
#include <stdlib.h>

#include "model/fetch.h"
#include "model/port.h"
#include "model/trap.h"

/* A handler is entered in ring 1 or ring 0, so this many traps on the spot will never end. */
enum { TRAPS_ON_THE_SPOT = 3, INTERRUPT_IDS = 64 };

ALWAYS_INLINE void begin_record(struct machine *m, const struct decoded *d)
{
    struct pto_record *record = &m->record;
    memset(&record->form, 0,
           offsetof(struct pto_record, tile_operation) - offsetof(struct pto_record, form));
    record->tpc = d->tpc;
    record->next_tpc = d->tpc + d->length;
    record->ring = current_ring(m);
}

/* No routine looks at these, so a run fills them in for its last step only. */
static void end_record(struct machine *m, const struct decoded *d)
{
    m->record.word = d->word;
    m->record.form = d->id;
    m->record.length = d->length;
    m->record.errata |= d->is_ambiguous ? erratum_bit(ERRATUM_CALL_FETCH) : 0;
}

ALWAYS_INLINE bool perform(struct machine *m, const struct decoded *d)
{
    begin_record(m, d);
    m->steps++;
    m->block.in_body |= m->block.active & d->is_scalar; /* erratum 1 */
    bool is_doubtful = m->block.closing | (d->needs & ~m->queue_valid);
    return (!RARELY(is_doubtful) || admit(m, d)) && d->run(m, d);
}

static void note_finish(struct machine *m)
{
    struct pto_record *record = &m->record;
    if (stored_span(record).first != m->finisher)
        return;
    uint32_t finish = port_read(m, m->finisher, sizeof finish, PTO_BY_CALLER);
    for (unsigned i = 0; i < record->access_count; i++)
        if (record->accesses[i].device && record->accesses[i].address == m->finisher)
            finish = record->accesses[i].data;
    record->finished = (uint16_t)finish == PTO_FINISH_PASS || (uint16_t)finish == PTO_FINISH_FAIL;
    record->finish = record->finished ? finish : 0;
}

/* Moves on, traps, finishes or gives up. */
static enum pto_result end_step(struct machine *m, const struct decoded *d, bool completed)
{
    end_record(m, d);
    if (!completed && !m->ending.refusal)
        take_trap(m);
    else if (!m->ending.refusal)
        m->tpc = m->record.next_tpc;
    struct step_ending ending = m->ending;
    m->ending = (struct step_ending){0};
    m->record.next_tpc = m->tpc;
    if (ending.refusal)
        return refuse_call(m, PTO_EXHAUSTED, ending.refusal);
    if (ending.stored_to_finisher)
        note_finish(m);
    return PTO_SUCCESS;
}

static enum pto_result end_counted_step(struct machine *m, const struct decoded *d, bool completed)
{
    enum pto_result result = end_step(m, d, completed);
    m->steps -= result != PTO_SUCCESS;
    return result;
}

static enum pto_result step(struct machine *m, const struct decoded *d,
                            const struct pto_record **record)
{
    if (record)
        *record = &m->record;
    return end_counted_step(m, d, perform(m, d));
}

/* A machine that is only handed its words never pays for the cache. */
static enum pto_result prepare_to_fetch(struct pto_machine *machine)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    if (!m->decoded && !(m->decoded = calloc(DECODED_ROOM, sizeof *m->decoded)))
        return refuse_call(m, PTO_EXHAUSTED, "the host has no memory for decoded instructions");
    return PTO_SUCCESS;
}

enum pto_result pto_step(struct pto_machine *machine, const struct pto_record **record)
{
    enum pto_result result = prepare_to_fetch(machine);
    return result ? result : step(&machine->state, fetch(&machine->state), record);
}

enum pto_result pto_execute(struct pto_machine *machine, uint64_t word, unsigned length,
                            const struct pto_record **record)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    if (!is_instruction((struct instruction){word, length}))
        return refuse_call(m, PTO_BAD_ARGUMENT, "a word has 2, 4, 6 or 8 bytes, and must fit them");
    struct decoded d;
    decode_word(m->release, (struct instruction){word, length}, &d);
    d.tpc = m->tpc;
    return step(m, &d, record);
}

/* Takes one step or more, up to the first that is unusual or the last allowed. */
static enum pto_result run_plainly(struct machine *m, uint64_t limit)
{
    for (const struct decoded *d = fetch(m);; d = fetch_after(m, d)) {
        bool completed = perform(m, d);
        if (RARELY(!completed || m->ending.unusual || !--limit))
            return end_counted_step(m, d, completed);
        m->tpc = m->record.next_tpc;
    }
}

static enum pto_result run(struct machine *m, uint64_t limit, enum pto_ending *ending)
{
    *ending = PTO_ENDED_AT_LIMIT;
    for (unsigned traps_on_the_spot = 0; limit && *ending == PTO_ENDED_AT_LIMIT;) {
        uint64_t before = m->steps;
        enum pto_result result = run_plainly(m, limit);
        if (result != PTO_SUCCESS)
            return result;
        limit -= m->steps - before;
        if (m->steps - before > 1)
            traps_on_the_spot = 0;
        bool on_the_spot = m->record.trap.fault && m->tpc == m->record.tpc;
        traps_on_the_spot = on_the_spot ? traps_on_the_spot + 1 : 0;
        if (m->record.finished || traps_on_the_spot == TRAPS_ON_THE_SPOT)
            *ending = m->record.finished ? PTO_ENDED_FINISHED : PTO_ENDED_STUCK;
    }
    return PTO_SUCCESS;
}

enum pto_result pto_run(struct pto_machine *machine, uint64_t limit, enum pto_ending *ending)
{
    if (machine && !ending)
        return refuse_call(&machine->state, PTO_BAD_ARGUMENT, "there is no place for the ending");
    enum pto_result result = prepare_to_fetch(machine);
    return result ? result : run(&machine->state, limit, ending);
}

static enum pto_result raise_fault(struct machine *m, enum fault fault, uint64_t argument,
                                   const struct pto_record **record)
{
    struct decoded no_word = {.tpc = m->tpc, .id = PTO_NO_FORM};
    begin_record(m, &no_word);
    if (record)
        *record = &m->record;
    return end_step(m, &no_word, fail_at(m, fault, argument));
}

enum pto_result pto_interrupt(struct pto_machine *machine, unsigned id,
                              const struct pto_record **record)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    if (id >= INTERRUPT_IDS)
        return refuse_call(&machine->state, PTO_BAD_ARGUMENT, "an interrupt's ID is 0 to 63");
    return raise_fault(&machine->state, FAULT_INTERRUPT, id, record);
}

enum pto_result pto_raise(struct pto_machine *machine, unsigned number, uint64_t argument,
                          const struct pto_record **record)
{
    static const enum fault faults[] = {FAULT_INSTRUCTION_PAGE, FAULT_DATA_PAGE,
                                        FAULT_HARDWARE_BREAKPOINT, FAULT_HARDWARE_WATCHPOINT};
    if (!machine)
        return PTO_BAD_ARGUMENT;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (number == fault_trap_number(faults[i]))
            return raise_fault(&machine->state, faults[i], argument, record);
    return refuse_call(&machine->state, PTO_BAD_ARGUMENT,
                       "only traps 33, 35, 49 and 51 come from the platform");
}

/* Counts the later writes of the record to the same place. */
static unsigned writes_after(const struct pto_record *record, unsigned write)
{
    unsigned count = 0;
    for (unsigned later = write + 1; later < record->write_count; later++)
        count += record->writes[later].selector == record->writes[write].selector;
    return count;
}

enum pto_result pto_amend_write(struct pto_machine *machine, unsigned write, uint64_t value)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    if (write >= m->record.write_count)
        return refuse_call(m, PTO_BAD_ARGUMENT, "the latest step made no such write");
    unsigned selector = m->record.writes[write].selector, later = writes_after(&m->record, write);
    m->record.writes[write].value = value;
    if (selector >= GPR_COUNT)
        m->gpr[0][(selector == PUSH_TO_T ? NEWEST_OF_T : NEWEST_OF_U) + later] = value;
    else if (!later)
        m->gpr[0][selector] = value;
    if (selector == REGISTER_RA &&
        form_is(&m->release->forms[m->record.form], FORM_MOVES_FRAME | FORM_SETS_RETURN))
        m->return_address = value;
    return PTO_SUCCESS;
}
