/* What lies just behind a taken branch or a trapping word. A pipeline has begun on it, and must
 * leave no trace. */
#include "program/random/patterns.h"

static bool can_show(struct writer *w, enum effect effect)
{
    const unsigned *weight = w->weights.of;
    switch (effect) {
    case EFFECT_STORE:
        return weight[PATTERN_MEMORY];
    case EFFECT_RESERVATION:
        return weight[PATTERN_ATOMIC] && reservation_text(w, true);
    case EFFECT_RETURN_ADDRESS:
        return weight[PATTERN_CALL];
    case EFFECT_SYSTEM_REGISTER:
        return weight[PATTERN_SYSTEM];
    case EFFECT_FRAME:
        return weight[PATTERN_FRAME];
    default:
        return true;
    }
}

enum effect prepare_shadow(struct writer *w)
{
    enum effect effect = below(w->rng, EFFECT_COUNT);
    if (!can_show(w, effect))
        return EFFECT_PLAIN;
    if (effect == EFFECT_SYSTEM_REGISTER) {
        start_system(w);
        set_system_register(w, "THREAD_PTR", "$c");
    }
    return effect;
}

static const char *any_trapping_word(struct writer *w)
{
    const char *misaligned = text_of(w, "ldi [%s, 0], ->$d", gpr_name(w->counter));
    return ANY_VARIANT(w, {FORM_LDI, misaligned}, {FORM_EBREAK, "ebreak 1"},
                       {FORM_ASSERT, "assert zero"}, {FORM_ACRE, "acre 0"});
}

static void write_effect(struct writer *w, enum effect effect)
{
    switch (effect) {
    case EFFECT_STORE:
        put(w, "swi $c, [%s, %d]", gpr_name(w->bases->selector), w->hot_offset);
        break;
    case EFFECT_RESERVATION:
        put(w, "%s", reservation_text(w, false));
        break;
    case EFFECT_RETURN_ADDRESS:
        put(w, "setret %u, ->ra", 2 * (unsigned)below(w->rng, 32));
        break;
    case EFFECT_SYSTEM_REGISTER:
        if (!declares(w, READING_SYSTEM_RUNS_IN_STD) && one_in(w->rng, 2))
            start_system(w);
        set_system_register(w, "THREAD_PTR", "$w");
        break;
    case EFFECT_FRAME:
        put(w, "%s [$w ~ $w], sp!, 256", one_in(w->rng, 2) ? "FENTRY" : "FEXIT");
        break;
    case EFFECT_TRAP:
        put(w, "%s", any_trapping_word(w));
        break;
    case EFFECT_CONTROL:
        put(w, "%s",
            ANY_VARIANT(w, {FORM_J, "j 12"}, {FORM_SETC_EQ, "setc.eq zero, zero"},
                        {FORM_SETC_TGT, "setc.tgt $s"}, {FORM_BSTART_DIRECT, "BSTART DIRECT, 12"},
                        {FORM_C_BSTOP, "C.BSTOP"}));
        break;
    default:
        write_instruction(w, draw_pattern(w, INSTRUCTION_PATTERNS));
    }
}

void write_shadow(struct writer *w, enum effect effect)
{
    struct flow flow = w->flow;
    if (one_in(w->rng, 3))
        put(w, "add $s, $c, ->$d");
    write_effect(w, effect);
    write_some(w, 1);
    w->flow = flow;
}

void check_shadow(struct writer *w, enum effect effect)
{
    if (effect == EFFECT_STORE) {
        put(w, "ldi [%s, %d], ->$w", gpr_name(w->bases->selector), w->hot_offset);
    } else if (effect == EFFECT_RESERVATION) {
        put(w, "%s", reservation_text(w, true));
    } else if (effect == EFFECT_SYSTEM_REGISTER) {
        start_system(w);
        get_system_register(w, "THREAD_PTR", "$w");
    }
    w->unfolded |= (effect == EFFECT_RETURN_ADDRESS) << REGISTER_RA;
    w->unfolded |= (effect == EFFECT_FRAME) << REGISTER_SP;
    write_some(w, 2);
    watch_queues(w);
}
