#include "program/random/episode.h"

#include <inttypes.h>
#include <stdlib.h>

#include "program/random/patterns.h"

enum { SHORT_PROGRAM = 400, FIRST_FOLDED = -8, LAST_FOLDED = 24 };

static void deal_registers(struct writer *w)
{
    unsigned pile[GPR_COUNT], count = 0;
    for (unsigned gpr = REGISTER_SP + 1; gpr < GPR_COUNT; gpr++)
        if (gpr != REGISTER_RA && gpr != REGISTER_CHECKSUM)
            pile[count++] = gpr;
    unsigned *roles[] = {
        &w->work[0],          &w->work[1], &w->work[2], &w->work[3],       &w->scratch,
        &w->pointer,          &w->spare,   &w->counter, &w->inner_counter, &w->bases[0].selector,
        &w->bases[1].selector};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        unsigned *drawn = &pile[below(w->rng, count)];
        *roles[i] = *drawn;
        *drawn = pile[--count];
    }
    for (unsigned i = 0; i < RECENT_RESULTS; i++)
        w->recent[i] = held_in(w, w->work[i]);
}

/* So that no program depends on what a reset leaves. */
static void load_registers(struct writer *w)
{
    const char *first = add_literal(w, random_bits(w->rng));
    put_address(w, first, REGISTER_SP);
    for (unsigned gpr = REGISTER_SP + 1; gpr < GPR_COUNT; gpr++) {
        add_literal(w, random_bits(w->rng));
        put(w, "ldi [sp, %u], ->%s", 8 * (gpr - 2), gpr_name(gpr));
    }
    put_address(w, text_of(w, "ram+0x%x", STACK_TOP), REGISTER_SP);
}

/* The second base lies in the first one's window, or in one with the same low address bits. */
static void point_bases(struct writer *w, const struct episode_plan *plan)
{
    uint32_t window = 0;
    for (unsigned i = 0; i < COUNT_OF(w->bases); i++) {
        struct base *base = &w->bases[i];
        if (!i || !one_in(w->rng, 4))
            window = plan->windows[one_in(w->rng, 3) ? 0 : below(w->rng, plan->window_count)];
        base->window = window;
        base->displacement =
            i && !one_in(w->rng, 4) ? w->bases->displacement : 8 * (int)below(w->rng, 3) - 8;
        put_address(w, text_of(w, "ram+0x%" PRIx32, window + base->displacement), base->selector);
    }
}

static void write_passes(struct writer *w, const struct episode_plan *plan)
{
    bool is_short = plan->length < SHORT_PROGRAM;
    const char *again = new_label(w, "pass");
    w->passes = is_short ? 2 : ONE_OF(w->rng, 2, 2, 3, 3, 4, 5, 6, 9);
    put(w, "addi zero, %u, ->$n", w->passes * (is_short ? 1 : plan->pass_factor));
    join(w, again, w->flow);
    for (unsigned count = is_short ? 1 : 1 + below(w->rng, 4); count--;) {
        w->hot_offset = 8 * (int)below(w->rng, 3) - 8;
        write_pattern(w);
    }
    close_loop(w, again, w->counter);
}

static void fold_word(struct writer *w, unsigned base, int offset)
{
    put(w, "ldi [%s, %d], ->$x", gpr_name(base), offset);
    put(w, "add $c, $x, ->$c");
}

static void fold_memory(struct writer *w)
{
    for (unsigned i = 0; i < COUNT_OF(w->bases); i++) {
        for (int offset = FIRST_FOLDED; offset <= LAST_FOLDED; offset += 8)
            fold_word(w, w->bases[i].selector, offset);
        fold_results(w);
    }
    if (w->cell)
        fold_word(w, put_address(w, w->cell, w->pointer).selector, 0);
}

static void write_checkpoint(struct writer *w, struct episode *episode)
{
    episode->check_line = w->near.count;
    put_label(w, episode->check = new_label(w, "check"));
    start_conditional(w, episode->end = new_label(w, "next"));
    put_address(w, episode->expected = add_literal(w, 0), w->pointer);
    put(w, "ldi [$p, 0], ->$p");
    put(w, "setc.eq $p, $c");
    stop_block(w);
    episode->failing_line = w->near.count;
    put(w, "j failed");
}

static void gather(struct writer *w, struct episode *episode)
{
    line_list *lines = &episode->lines;
    *lines = w->near;
    add_lines(lines, w->aside.items, w->aside.count);
    APPEND(*lines) = (struct line){.kind = LINE_DIRECTIVE, .text = ".balign 8"};
    add_lines(lines, w->data.items, w->data.count);
    episode->expected_line = lines->count - 1;

    APPEND(*lines) = (struct line){.kind = LINE_LABEL, .text = episode->end};
    add_lines(lines, w->far.items, w->far.count);
    free(w->aside.items);
    free(w->data.items);
    free(w->far.items);
}

struct episode write_episode(struct writer *w, const struct episode_plan *plan)
{
    struct episode episode = {0};
    w->episode = plan->number;
    w->code = &w->near;
    deal_registers(w);
    APPEND(w->near) = (struct line){.kind = LINE_ORIGIN, .offset = plan->start};
    if (plan->place != plan->start) {
        const char *moved = new_label(w, "moved");
        put(w, "j %s", moved);
        APPEND(w->near) = (struct line){.kind = LINE_ORIGIN, .offset = plan->place};
        put_label(w, moved);
    }
    if (!plan->number)
        load_registers(w);
    point_bases(w, plan);
    write_passes(w, plan);
    fold_memory(w);
    write_checkpoint(w, &episode);
    gather(w, &episode);
    return episode;
}
