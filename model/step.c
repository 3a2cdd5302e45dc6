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
    memset(&record->write_count, 0,
           offsetof(struct pto_record, errata) - offsetof(struct pto_record, write_count));
    record->errata = d->errata;
    record->tpc = m->tpc;
    record->next_tpc = m->tpc + d->length;
    record->word = d->word;
    record->form = d->id;
    record->length = d->length;
    record->ring = current_ring(m);
}

/* True if the step is over; if not, end_step must follow. */
ALWAYS_INLINE bool begin_step(struct machine *m, const struct decoded *d, bool *completed)
{
    begin_record(m, d);
    m->steps++;
    m->block.in_body |= m->block.active & d->is_scalar; /* erratum 1 */
    bool is_doubtful = m->block.closing || d->needs & ~m->queue_valid;
    *completed = (!RARELY(is_doubtful) || admit(m, d)) && d->run(m, d);
    if (RARELY(!*completed || m->ending.unusual))
        return false;
    m->tpc = m->record.next_tpc;
    return true;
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

/* Traps, finishes or gives up. */
static enum pto_result end_step(struct machine *m, bool completed)
{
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

static enum pto_result end_counted_step(struct machine *m, bool completed)
{
    enum pto_result result = end_step(m, completed);
    m->steps -= result != PTO_SUCCESS;
    return result;
}

static enum pto_result step(struct machine *m, const struct decoded *d,
                            const struct pto_record **record)
{
    bool completed;
    if (record)
        *record = &m->record;
    return begin_step(m, d, &completed) ? PTO_SUCCESS : end_counted_step(m, completed);
}

/* A machine that is only handed its words never pays for the cache. */
static enum pto_result prepare_to_fetch(struct pto_machine *machine)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    if (!m->decoded && !(m->decoded = calloc(DECODED_ENTRIES, sizeof *m->decoded)))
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
    return step(m, &d, record);
}

static enum pto_result run(struct machine *m, uint64_t limit, enum pto_ending *ending)
{
    unsigned traps_on_the_spot = 0;
    for (uint64_t after_trap = limit; limit; limit--) {
        bool completed;
        if (begin_step(m, fetch(m), &completed))
            continue;
        enum pto_result result = end_counted_step(m, completed);
        if (result != PTO_SUCCESS)
            return result;
        if (limit != after_trap)
            traps_on_the_spot = 0;
        traps_on_the_spot = !completed && m->tpc == m->record.tpc ? traps_on_the_spot + 1 : 0;
        after_trap = limit - 1;
        if (m->record.finished || traps_on_the_spot == TRAPS_ON_THE_SPOT) {
            *ending = m->record.finished ? PTO_ENDED_FINISHED : PTO_ENDED_STUCK;
            return PTO_SUCCESS;
        }
    }
    *ending = PTO_ENDED_AT_LIMIT;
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
    begin_record(m, &(struct decoded){.id = PTO_NO_FORM});
    if (record)
        *record = &m->record;
    return end_step(m, fail_at(m, fault, argument));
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
