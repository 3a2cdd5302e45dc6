/* What lies just behind a taken branch or a trapping word. A pipeline has begun on it, and must
 * leave no trace. */
#include <inttypes.h>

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

static const char *any_undefined_word(struct writer *w)
{
    uint32_t word;
    do
        word = random_bits(w->rng);
    while (instruction_length(word) != 4 || decode((struct instruction){word, 4}));
    return text_of(w, "0x%08" PRIx32, word);
}

static const char *any_trapping_word(struct writer *w)
{
    if (one_in(w->rng, 3))
        return any_undefined_word(w);
    const char *misaligned = "ldi [$c, 0], ->$d";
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

void commit_taken(struct writer *w)
{
    const char *word = ANY_VARIANT(
        w, {FORM_BSTART_DIRECT, "BSTART DIRECT, 8"}, {FORM_C_BSTART_COND, "C.BSTART COND, 8"},
        {FORM_C_BSTART_STD, "C.BSTART.STD IND"}, {FORM_BSTART_SYS, "BSTART.SYS FALL"},
        {FORM_BSTART_ICALL, "BSTART.ICALL 8, ->ra"},
        {FORM_BSTART_CALL,
         declares(w, READING_CALL_FETCHED_WHOLE) ? "BSTART.CALL 12, 8, ->ra" : NULL},
        {FORM_FENTRY,
         declares(w, READING_FRAMES_COMMIT_BLOCK) ? "FENTRY [$w ~ $w], sp!, 256" : NULL});
    if (word && one_in(w->rng, 2)) {
        put(w, "%s", word);
        w->unfolded |= 1U << REGISTER_RA | 1U << REGISTER_SP;
    } else {
        end_block(w);
    }
    w->flow.in_block = false;
}

void jump_over(struct writer *w, const char *instruction)
{
    const char *over = new_label(w, "over");
    put(w, "j %s", over);
    put(w, "%s", instruction);
    put_label(w, over);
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
