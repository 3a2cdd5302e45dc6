#include "adapters/image/readout.h"

#include <stdlib.h>

#include "model/compare/fields.h"
#include "program/rehearsal.h"
#include "program/trace/reader.h"
#include "suite/judge.h"
#include "support/text.h"

static const struct reply unobserved = {.basis = BASIS_UNOBSERVED};

bool take_slots(struct evidence *evidence, const struct leg *leg, const uint8_t *bytes,
                uint64_t seal, const struct board *board)
{
    bool is_small = board->style.small_preamble;
    uint64_t found = take_64(bytes + sizeof found * SLOT_SEAL);
    uint64_t arrival = is_small ? ARRIVAL_END : take_64(bytes + sizeof found * SLOT_ARRIVAL);
    if ((is_small ? (uint32_t)(found ^ seal) : found ^ seal) || arrival >= ARRIVAL_COUNT)
        return false;
    evidence->kind = EVIDENCE_SLOTS;
    evidence->slots = allocate(leg->slot_count, sizeof found);
    for (size_t i = 0; i < leg->slot_count; i++)
        evidence->slots[i] = take_64(bytes + sizeof found * i);
    evidence->slots[SLOT_ARRIVAL] = arrival;
    evidence->has_trap_slots = evidence->slots[SLOT_TRAP_SEAL] == seal;
    return true;
}

static struct reply traced(const struct pto_retired *record, enum pto_field field)
{
    return (struct reply){.value = record->value[field], .unknown = record->unknown[field]};
}

void take_trace(struct evidence *evidence, const struct leg *leg, FILE *trace, uint64_t departure)
{
    struct trace_reader *reader = trace_open(trace, NULL);
    bool departed = false;
    for (const struct pto_retired *record; (record = trace_next_instruction(reader));) {
        departed |= record->value[PTO_FIELD_PC] == departure;
        if (!departed || record->value[PTO_FIELD_PC] != leg->last_tpc ||
            !raises(record, PTO_FIELD_TRAP_VALID))
            continue;
        evidence->has_traced_number = gives(record, PTO_FIELD_TRAP_NUMBER);
        evidence->traced_number = traced(record, PTO_FIELD_TRAP_NUMBER);
        evidence->has_traced_argument = gives(record, PTO_FIELD_TRAP_ARGUMENT);
        evidence->traced_argument = traced(record, PTO_FIELD_TRAP_ARGUMENT);
    }
    trace_close(reader);
}

void evidence_clear(struct evidence *evidence)
{
    free(evidence->slots);
    free(evidence->problem);
    free(evidence->log);
    *evidence = (struct evidence){0};
}

static struct reply trap_register(const struct evidence *evidence, enum slot slot)
{
    bool is_number = slot == SLOT_TRAP_NUMBER;
    if (evidence->has_trap_slots) {
        bool in_ring_1 = evidence->slots[SLOT_CORE_STATE] & RING_MASK;
        uint64_t value = evidence->slots[slot + in_ring_1];
        return (struct reply){.value = is_number ? value & TRAP_NUMBER_MASK : value};
    }
    if (is_number)
        return evidence->has_traced_number ? evidence->traced_number : unobserved;
    return evidence->has_traced_argument ? evidence->traced_argument : unobserved;
}

/* A finish of 0x5555 vouches for all that the self-check was sure to reach. */
static struct reply vouched(const struct leg *leg, const struct evidence *evidence,
                            enum slot trap_slot)
{
    return trap_slot && leg->may_derail ? trap_register(evidence, trap_slot)
                                        : (struct reply){.basis = BASIS_SELF_CHECK};
}

static bool has_trapped(const struct leg *leg, const struct evidence *evidence)
{
    if (evidence->kind != EVIDENCE_SLOTS)
        return leg->traps;
    enum arrival arrival = evidence->slots[SLOT_ARRIVAL];
    return arrival == ARRIVAL_HANDLER || (arrival == ARRIVAL_END && leg->traps);
}

static struct reply last_step_reply(const struct leg *leg, const struct evidence *evidence)
{
    if (evidence->kind == EVIDENCE_FAILED)
        return (struct reply){.basis = BASIS_FAILED_SELF_CHECK};
    if (!has_trapped(leg, evidence))
        return (struct reply){.status = PTO_OK};
    struct reply reply = evidence->kind == EVIDENCE_SLOTS
                             ? trap_register(evidence, SLOT_TRAP_NUMBER)
                             : vouched(leg, evidence, SLOT_TRAP_NUMBER);
    reply.status = PTO_TRAP;
    return reply;
}

static struct reply slot_reply(const struct leg *leg, const struct evidence *evidence,
                               const struct request *get)
{
    if (get->state == STATE_TRAP_ARGUMENT)
        return trap_register(evidence, SLOT_TRAP_ARGUMENT);
    if (get->state == STATE_TPC)
        return (struct reply){.value = leg->landing[evidence->slots[SLOT_ARRIVAL]]};
    if (get->state == STATE_GPR)
        return (struct reply){.value = evidence->slots[leg->gpr_slot[get->index]]};
    const uint64_t *word = &evidence->slots[find_cell(&leg->memory, get->index)->slot];
    unsigned shift = get->index % 8 * 8;
    if (get->state == STATE_MEM8)
        return (struct reply){.value = (uint8_t)(*word >> shift)};
    return (struct reply){.value = shift ? *word >> shift | word[1] << (64 - shift) : *word};
}

/* The small preamble sees memory, and enough of a register to know that it is wrong. */
static struct reply small_reply(const struct leg *leg, const struct evidence *evidence,
                                const struct readback *reading)
{
    const struct request *get = request_of(leg, reading);
    const struct action *check = action_of(leg, reading->request);
    if (reading->distorted || get->state == STATE_TPC)
        return unobserved;
    struct reply reply = slot_reply(leg, evidence, get);
    if (get->state != STATE_GPR)
        return reply;
    if (check->allowance || (uint32_t)reply.value == (uint32_t)check->value)
        return unobserved;
    return (struct reply){.value = (uint32_t)reply.value, .unknown = ~(uint64_t)UINT32_MAX};
}

static void fill_in_replies(const struct leg *leg, const struct evidence *evidence,
                            const struct board *board, struct reply *replies)
{
    replies[leg->last_request] = last_step_reply(leg, evidence);
    for (size_t i = 0; i < leg->readings.count; i++) {
        const struct readback *reading = &leg->readings.items[i];
        const struct request *get = request_of(leg, reading);
        enum slot trap_slot = get->state == STATE_TRAP_ARGUMENT ? SLOT_TRAP_ARGUMENT : 0;
        replies[reading->request] =
            evidence->kind != EVIDENCE_SLOTS ? vouched(leg, evidence, trap_slot)
            : board->style.small_preamble    ? small_reply(leg, evidence, reading)
                                             : slot_reply(leg, evidence, get);
    }
}

/* Only a block that the case left open, or its ring, excuses a handler that reads nothing. */
static bool lacks_trap_number(const struct leg *leg, const struct evidence *evidence)
{
    return evidence->kind == EVIDENCE_SLOTS && leg->traps && !leg->may_derail &&
           has_trapped(leg, evidence) && !evidence->has_trap_slots;
}

void answer_case(const struct leg *legs, const struct evidence *evidence, size_t count,
                 const struct board *board)
{
    struct exchange *exchange = legs->exchange;
    size_t total = exchange->requests.count, seen = 0;
    struct reply *replies = allocate(total, sizeof *replies);
    for (size_t at = 0; at < total; at++)
        if (exchange->requests.items[at].verb == VERB_GET)
            replies[at].status = PTO_UNSUPPORTED;
    for (; seen < count && evidence[seen].kind && !lacks_trap_number(&legs[seen], &evidence[seen]);
         seen++)
        fill_in_replies(&legs[seen], &evidence[seen], board, replies);
    exchange_restart(exchange);
    for (size_t at = 0; at < (seen < count ? legs[seen].last_request : total); at++)
        exchange_reply(exchange, replies[at], NULL);
    free(replies);

    if (seen < count && (evidence[seen].kind || evidence[seen].problem)) {
        exchange_abandon(exchange, OUTCOME_BROKEN,
                         copy_text(evidence[seen].kind
                                       ? "the handler was entered, but did not get to read TRAPNO"
                                       : evidence[seen].problem));
        exchange->log = copy_text(evidence[seen].log);
    } else if (board->style.small_preamble && judge(exchange).status == STATUS_PASS) {
        exchange_abandon(exchange, OUTCOME_DECLINED,
                         format("the small preamble saw no fault, but sees too little for a pass"));
    }
}
