/* Calls, returns and frames. */
#include <stdlib.h>

#include "program/random/patterns.h"

enum { FIRST_IN_FRAME = 2, FRAME_REGISTERS = 22, LARGEST_FRAME = 32760, DEEPEST_CALL = 10 };

struct frame {
    unsigned first, count, bytes;
};

/* A range wraps from the last register to the first. */
static unsigned frame_register(struct frame frame, unsigned slot)
{
    return FIRST_IN_FRAME + (frame.first - FIRST_IN_FRAME + slot) % FRAME_REGISTERS;
}

static struct frame draw_frame(struct writer *w, unsigned first, unsigned most)
{
    unsigned count = 1 + below(w->rng, one_in(w->rng, 2) || most < 4 ? most : 4);
    return (struct frame){first, count, 8 * (count + (unsigned)below(w->rng, 3))};
}

static void put_frame(struct writer *w, const char *command, struct frame frame)
{
    put(w, "%s [%s ~ %s], sp!, %u", command, gpr_name(frame.first),
        gpr_name(frame_register(frame, frame.count - 1)), frame.bytes);
}

/* A frame command commits the block before it only by one reading. */
static void write_frame_command(struct writer *w, const char *command, struct frame frame)
{
    if (!declares(w, READING_FRAMES_COMMIT_BLOCK) || one_in(w->rng, 3))
        leave_block(w);
    put_frame(w, command, frame);
    w->flow.in_block = false;
}

static bool is_reserved(const struct writer *w, unsigned gpr)
{
    return gpr == w->bases[0].selector || gpr == w->bases[1].selector || gpr == w->counter ||
           gpr == w->inner_counter || gpr == REGISTER_RA || gpr == REGISTER_CHECKSUM;
}

/* Spoils some saved registers or their slots. Returns a bit for each that the exit then changes.
 * The checksum may be in the range, so nothing is folded until then. */
static uint32_t use_frame(struct writer *w, struct frame frame)
{
    uint32_t changed = 0;
    write_some(w, 2);
    for (unsigned turn = 0; turn < 3; turn++) {
        unsigned slot = turn == 0 ? below(w->rng, frame.count) : turn == 1 ? 0 : frame.count - 1;
        unsigned gpr = frame_register(frame, slot), offset = frame.bytes - 8 * (slot + 1);
        unsigned way = below(w->rng, 5);
        if (is_reserved(w, gpr) || !way)
            continue;
        if (way == 1 && offset < 4096)
            put(w, "swi $s, [sp, %u]", offset);
        else if (way == 2 && offset < 4096)
            put(w, "ldi [sp, %u], ->$d", offset);
        else
            put(w, "xor %s, $c, ->%s", gpr_name(gpr), gpr_name(gpr));
        changed |= 1U << gpr;
    }
    return changed;
}

static void write_entry_and_exit(struct writer *w, bool is_behind_branch)
{
    unsigned first =
        one_in(w->rng, 2) ? any_work_register(w) : FIRST_IN_FRAME + below(w->rng, FRAME_REGISTERS);
    struct frame frame = draw_frame(w, first, FRAME_REGISTERS);
    if (one_in(w->rng, 6))
        frame.bytes += 8 * below(w->rng, (LARGEST_FRAME - frame.bytes) / 8 + 1);
    if (is_behind_branch)
        put_frame(w, "FENTRY", frame);
    else
        write_frame_command(w, "FENTRY", frame);
    if (one_in(w->rng, 3))
        put(w, "add sp, $s, ->$d");
    uint32_t changed = use_frame(w, frame);
    write_frame_command(w, "FEXIT", frame);
    write_gap(w);
    unsigned slot = one_in(w->rng, 2) ? frame.count - 1 : below(w->rng, frame.count);
    put(w, "add %s, $s, ->$d", one_in(w->rng, 4) ? "sp" : gpr_name(frame_register(frame, slot)));
    put(w, "ldi [sp, %d], ->$d", -8 * (1 + (int)below(w->rng, frame.count)));
    w->unfolded |= changed;
}

static void write_frame_behind_branch(struct writer *w)
{
    const char *skip = new_label(w, "skip");
    start_conditional(w, skip);
    write_condition(w);
    write_gap(w);
    struct flow branch = w->flow;
    if (!declares(w, READING_FRAMES_COMMIT_BLOCK))
        stop_block(w);
    w->flow.in_block = false;
    write_entry_and_exit(w, true);
    join(w, skip, branch);
}

void write_frame(struct writer *w)
{
    unsigned way = below(w->rng, 4);
    write_some(w, 2);
    if (way == 0) {
        write_frame_behind_branch(w);
    } else if (way == 1) {
        put(w, "subi sp, 16, ->sp");
        write_gap(w);
        write_entry_and_exit(w, false);
        put(w, "addi sp, 16, ->sp");
    } else {
        write_entry_and_exit(w, false);
    }
    w->unfolded |= 1U << REGISTER_SP;
}

static bool call_fused(struct writer *w, const char *function, const char *back)
{
    if (!has(w, FORM_BSTART_CALL) || !declares(w, READING_CALL_FETCHED_WHOLE))
        return false;
    put(w, "BSTART.CALL %s, %s, ->ra", function, back);
    return true;
}

static bool call_indirect(struct writer *w, const char *function, const char *back)
{
    if (!has(w, FORM_BSTART_ICALL) || !has(w, FORM_SETC_TGT) || !start_fall(w))
        return false;
    put_address(w, function, w->pointer);
    bool inherits = one_in(w->rng, 2);
    if (inherits)
        put(w, "setc.tgt $p");
    put(w, "BSTART.ICALL %s, ->ra", back);
    if (!inherits)
        put(w, "setc.tgt $p");
    return true;
}

static void call_direct(struct writer *w, const char *function, const char *back)
{
    put(w, "%s DIRECT, %s", direct_start(w), function);
    write_some(w, 1);
    if (declares(w, READING_RETURN_READS_RA) && one_in(w->rng, 3))
        put_address(w, back, REGISTER_RA);
    else
        put(w, "%s %s, ->ra",
            ANY_VARIANT(w, {FORM_SETRET, "setret"}, {FORM_HL_SETRET, "hl.setret"}), back);
}

/* Returns the label after the call, which the caller places once the function is written. */
static const char *write_call_site(struct writer *w, const char *function)
{
    const char *back = new_label(w, "back");
    unsigned way = below(w->rng, 4);
    if (!(way == 0 ? call_indirect(w, function, back) : way == 1 && call_fused(w, function, back)))
        call_direct(w, function, back);
    if (one_in(w->rng, 4))
        put(w, "add ra, $s, ->$d");
    write_gap(w);
    commit_taken(w);
    return back;
}

static void write_return_block(struct writer *w)
{
    put(w, "%s RET",
        ANY_VARIANT(w, {FORM_BSTART_STD_RET, "BSTART.STD"}, {FORM_C_BSTART_STD, "C.BSTART.STD"}));
    write_some(w, 2);
    commit_taken(w);
}

/* Some return past the call's next instruction, which a stack of return addresses gets wrong. */
static void write_leaf(struct writer *w, const char *elsewhere)
{
    write_some(w, 3);
    if (elsewhere) {
        put_address(w, elsewhere, REGISTER_RA);
        write_gap(w);
    }
    write_return_block(w);
}

static void call_function(struct writer *w, unsigned depth, bool is_outermost);

static void write_framed_function(struct writer *w, unsigned depth)
{
    struct frame frame = draw_frame(w, REGISTER_RA, depth ? 3 : FRAME_REGISTERS);
    write_frame_command(w, "FENTRY", frame);
    uint32_t changed = use_frame(w, frame);
    if (depth)
        call_function(w, depth - 1, false);
    unsigned way = below(w->rng, 3);
    if (way == 0 && has(w, FORM_FRET_STK)) {
        write_frame_command(w, "FRET.STK", frame);
    } else if (way == 1 && has(w, FORM_FRET_RA) && !depth) {
        write_frame_command(w, "FRET.RA", frame);
    } else {
        write_frame_command(w, "FEXIT", frame);
        write_gap(w);
        write_return_block(w);
    }
    w->unfolded |= changed;
}

static void write_function(struct writer *w, const char *name, unsigned depth,
                           const char *elsewhere)
{
    line_list body = {0}, *caller = w->code;
    w->code = &body;
    put_label(w, name);
    if (w->weights.of[PATTERN_FRAME] && !elsewhere && (depth || one_in(w->rng, 2)))
        write_framed_function(w, depth);
    else
        write_leaf(w, elsewhere);
    w->flow.in_block = false;
    write_shadow(w, EFFECT_PLAIN);
    add_lines(&w->aside, body.items, body.count);
    free(body.items);
    w->code = caller;
}

static void call_function(struct writer *w, unsigned depth, bool is_outermost)
{
    const char *function = new_label(w, "function");
    bool is_diverted = !depth && declares(w, READING_RETURN_READS_RA) && one_in(w->rng, 5);
    const char *elsewhere = is_diverted ? new_label(w, "past") : NULL;
    const char *back = write_call_site(w, function);
    write_function(w, function, depth, elsewhere);
    put_label(w, back);
    if (elsewhere) {
        write_shadow(w, EFFECT_PLAIN);
        put_label(w, elsewhere);
    }
    write_some(w, 1);
    if (is_outermost && !elsewhere && one_in(w->rng, 2)) {
        fold_results(w);
        put_label(w, write_call_site(w, function));
        for (unsigned i = 0; i < WORK_REGISTERS; i++)
            w->unfolded |= 1U << w->work[i];
    }
}

void write_call(struct writer *w)
{
    bool is_deep = w->passes < 4 && one_in(w->rng, 12);
    call_function(w, is_deep ? below(w->rng, DEEPEST_CALL + 1) : one_in(w->rng, 4), true);
    w->unfolded |= 1U << ONE_OF(w->rng, REGISTER_RA, REGISTER_SP);
    watch_queues(w);
}
