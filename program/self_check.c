#include "program/self_check.h"

#include <stdlib.h>

#include "isa/float_format.h"
#include "program/slots.h"
#include "suite/fields.h"
#include "suite/judge.h"

/* Upper bounds, with the constants. */
enum { SELF_CHECK_BYTES = 256, CONDITION_BYTES = 14, OPERAND_BYTES = 18 };

/* Bits of a slot. */
struct place {
    uint32_t slot;
    unsigned shift, bits;
};

static void add(struct leg *leg, struct place place, uint64_t mask, uint64_t low, uint64_t span)
{
    mask &= low_bits(place.bits);
    APPEND(leg->results.conditions) = (struct condition){.slot = place.slot,
                                                         .mask = mask << place.shift,
                                                         .low = (low & mask) << place.shift,
                                                         .span = span << place.shift};
}

/* Joins the elements of one word into one condition. */
static void add_exact(struct leg *leg, struct place place, uint64_t value)
{
    add(leg, place, UINT64_MAX, value, 0);
    if (leg->results.conditions.count < 2)
        return;
    struct condition *added = &leg->results.conditions.items[leg->results.conditions.count - 1],
                     *last = added - 1;
    bool is_alternative = leg->results.conditions.count > 2 && last[-1].or_next;
    if (last->slot != added->slot || last->span || is_alternative || last->mask & added->mask)
        return;
    last->mask |= added->mask;
    last->low |= added->low;
    leg->results.conditions.count--;
}

static bool judge_accepts(const struct action *check, uint64_t value)
{
    return check_holds(check, (struct reply){.value = value << 8 * check->lane_offset});
}

/* The farthest code towards `limit` that the check accepts, given that it accepts `from`. The codes
 * lack the format's padding. */
static uint64_t reach(const struct action *check, uint64_t from, uint64_t limit)
{
    while (from != limit) {
        uint64_t middle = from < limit ? limit - (limit - from) / 2 : limit + (from - limit) / 2;
        if (judge_accepts(check, middle << float_format(check->type)->padding_bits))
            from = middle;
        else
            limit = from < limit ? middle - 1 : middle + 1;
    }
    return from;
}

static void add_alternative(struct leg *leg, struct place place, uint64_t mask, uint64_t low,
                            uint64_t span)
{
    add(leg, place, mask, low, span);
    leg->results.conditions.items[leg->results.conditions.count - 1].or_next = true;
}

/* The floats near a value are a run of codes, and perhaps another from the other zero on. */
static void add_near(struct leg *leg, struct place place, const struct action *check,
                     uint64_t value)
{
    struct allowance allowance = {.mask = UINT64_MAX, .ulp = check->allowance->ulp};
    struct action alone = *check;
    alone.value = value;
    alone.allowance = &allowance;
    const struct float_format *format = float_format(check->type);
    unsigned padding = format->padding_bits;
    uint64_t sign = UINT64_C(1) << (format->sign_bit - padding), code = value >> padding;
    const uint64_t starts[] = {code, ~code & sign};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (!judge_accepts(&alone, starts[i] << padding))
            continue;
        uint64_t low = reach(&alone, starts[i], starts[i] & sign);
        uint64_t high = reach(&alone, starts[i], starts[i] | (sign - 1));
        add_alternative(leg, place, UINT64_MAX, low << padding, (high - low) << padding);
    }
}

/* Small formats need not be in order, so each code is tried. */
static void add_small_floats(struct leg *leg, struct place place, const struct action *check)
{
    for (uint64_t code = 0, count = UINT64_C(1) << data_type_bits(check->type); code < count;
         code++) {
        uint64_t low = code;
        while (code < count && judge_accepts(check, code))
            code++;
        if (code > low)
            add_alternative(leg, place, UINT64_MAX, low, code - 1 - low);
    }
}

static void add_check(struct leg *leg, struct place place, const struct action *check)
{
    const struct allowance *allowance = check->allowance;
    if (!allowance) {
        add_exact(leg, place, check->value);
        return;
    }
    bool is_small = allowance->ulp && data_type_bits(check->type) <= 8;
    if (is_small)
        add_small_floats(leg, place, check);
    else if (allowance->ulp && float_format(check->type)->padding_bits)
        add(leg, place, low_bits(float_format(check->type)->padding_bits), check->value, 0);
    for (size_t i = 0; i <= allowance->other_count; i++) {
        uint64_t value = i ? allowance->others[i - 1] : check->value;
        add_alternative(leg, place, allowance->mask, value, 0);
        if (allowance->ulp && !is_small)
            add_near(leg, place, check, value);
    }
    leg->results.conditions.items[leg->results.conditions.count - 1].or_next = false;
}

/* False for an inexact check of an unaligned word, which gets no condition. */
static bool add_memory_check(struct leg *leg, const struct observation *observation,
                             const struct action *check)
{
    uint64_t address = observation->index + check->lane_offset;
    unsigned bits =
        check->lane_bytes ? 8 * check->lane_bytes : state_table[observation->state].bits;
    struct place place = {find_cell(&leg->start.memory, address)->slot, address % 8 * 8, bits};
    if (place.shift + bits <= 64) {
        add_check(leg, place, check);
        return true;
    }
    if (check->allowance)
        return false;
    place.bits = 64 - place.shift;
    add_exact(leg, place, check->value);
    add_exact(leg, (struct place){place.slot + 1, 0, bits - place.bits},
              check->value >> place.bits);
    return true;
}

static struct place whole(uint32_t slot)
{
    return (struct place){slot, 0, 64};
}

static bool add_observation(struct leg *leg, const struct observation *observation,
                            const struct action *check, unsigned ring)
{
    if (is_memory(observation->state))
        return add_memory_check(leg, observation, check);
    if (observation->state == STATE_GPR)
        add_check(leg, whole(leg->results.gpr_slot[observation->index]), check);
    else if (observation->state == STATE_TRAP_ARGUMENT && leg->trap.is_seen)
        add_check(leg, whole(SLOT_TRAP_ARGUMENT + ring), check);
    else if (observation->state == STATE_TPC &&
             !judge_accepts(check, leg->end.landing[leg->end.arrival]))
        add(leg, whole(SLOT_ARRIVAL), UINT64_MAX, ARRIVAL_COUNT, 0); /* never */
    return true;
}

/* The readings may differ in what the steps before the trap computed. */
static bool add_unchanged(struct leg *leg, const struct observation *observation, unsigned ring,
                          const slots_list *right)
{
    LIST(uint64_t) others = {0};
    for (size_t i = 0; i < right->count; i++) {
        uint64_t value = state_in(leg, right->items[i], observation->state, observation->index);
        if (value != observation->on_model)
            APPEND(others) = value;
    }
    const struct allowance any = {
        .mask = UINT64_MAX, .other_count = others.count, .others = others.items};
    const struct action check = {.value = observation->on_model,
                                 .allowance = others.count ? &any : NULL};
    bool is_complete = add_observation(leg, observation, &check, ring);
    free(others.items);
    return is_complete;
}

bool list_conditions(struct leg *leg, struct observations observations, unsigned ring,
                     const slots_list *right)
{
    bool is_complete = true;
    add_exact(leg, whole(SLOT_ARRIVAL), leg->end.arrival);
    if (leg->trap.is_seen) {
        add(leg, whole(SLOT_EXIT_ARRIVAL), UINT64_MAX, ARRIVAL_NEXT, ARRIVAL_COUNT - ARRIVAL_NEXT);
        add(leg, whole(SLOT_TRAP_NUMBER + ring), TRAP_NUMBER_MASK,
            fault_trap_number(leg->trap.fault), 0);
    }
    for (size_t i = 0; i < observations.count; i++) {
        const struct observation *at = &observations.items[i];
        if (!at->is_baseline)
            is_complete &= at->check ? add_observation(leg, at, at->check, ring)
                                     : add_unchanged(leg, at, ring, right);
    }
    return is_complete;
}

/* Leaves A0 zero if it holds. If it does not, A0 is 1 for a flag, and otherwise any other value. */
static void emit_mismatch(struct code *code, const struct condition *condition, uint64_t slots,
                          bool as_flag)
{
    emit_load(code, A0, slots + UINT64_C(8) * condition->slot);
    if (~condition->mask) {
        emit_constant(code, A1, condition->mask);
        emit_operation(code, FORM_AND, A0, A0, A1);
    }
    if (condition->low) {
        emit_constant(code, A1, condition->low);
        emit_operation(code, FORM_SUB, A0, A0, A1);
    }
    if (as_flag || condition->span) {
        emit_constant(code, A1, condition->span);
        emit_operation(code, FORM_CMP_LTU, A0, A1, A0);
    }
}

size_t conditions_bytes(const struct leg *leg)
{
    size_t bytes = SELF_CHECK_BYTES;
    for (size_t i = 0; i < leg->results.conditions.count; i++) {
        const struct condition *condition = &leg->results.conditions.items[i];
        bool compares = condition->span || condition->or_next || (i && condition[-1].or_next);
        bytes += CONDITION_BYTES +
                 (size_t)OPERAND_BYTES * (!!~condition->mask + !!condition->low + compares);
    }
    return bytes;
}

void emit_is_zero(struct code *code, unsigned gpr, unsigned source, unsigned scratch)
{
    emit_constant(code, scratch, 1);
    emit_operation(code, FORM_CMP_LTU, gpr, source, scratch);
}

void emit_conditions(struct code *code, const struct leg *leg, uint64_t slots)
{
    bool in_group = false;
    emit_constant(code, A2, 0);
    for (size_t i = 0; i < leg->results.conditions.count; i++) {
        const struct condition *condition = &leg->results.conditions.items[i];
        emit_mismatch(code, condition, slots, in_group || condition->or_next);
        if (in_group)
            emit_operation(code, FORM_AND, A0, A0, A3);
        in_group = condition->or_next;
        if (in_group)
            emit_add(code, A3, A0, 0);
        else
            emit_operation(code, FORM_OR, A2, A2, A0);
    }
}
