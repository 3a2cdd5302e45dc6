/* Branches, loops and jumps. */
#include <inttypes.h>

#include "program/random/patterns.h"

enum { FARTHEST_JUMP = 0x300000, FIRST_FAR_OFFSET = 0x50000, LONGEST_LOOP = 300 };
enum { LONGEST_FOLDED_RUN = 24 };

/* LSRGET 0 to 2 are the block's start, its target and its control word. */
static void maybe_read_block(struct writer *w)
{
    if (!has(w, FORM_LSRGET) || !one_in(w->rng, 5))
        return;
    put(w, "lsrget %u, ->$d", (unsigned)below(w->rng, 3));
    write_gap(w);
}

/* A predictor learns those that seldom change, and then misses. */
void write_condition(struct writer *w)
{
    const char *test = one_in(w->rng, 2) ? "setc.eq" : "setc.ne";
    unsigned way = below(w->rng, 8), destination = register_or_queue(w, w->scratch);
    if (way < 3) {
        write_choice(w, &w->repertoire->conditions);
        return;
    }
    if (way == 3)
        put(w, "subi $n, %u, ->%s", 1 + (unsigned)below(w->rng, 2), destination_name(destination));
    else
        put(w, "andi %s, %u, ->%s", way == 4 ? "$n" : "$s", (unsigned)ONE_OF(w->rng, 1, 1, 2, 3, 7),
            destination_name(destination));
    struct operand value = held_in(w, destination);
    write_gap(w);
    put(w, one_in(w->rng, 2) ? "%s %s, zero" : "%s zero, %s", test, name_of(w, value));
}

static void write_branching_block(struct writer *w, const char *target)
{
    start_conditional(w, target);
    maybe_read_block(w);
    write_some(w, 2);
    if (!one_in(w->rng, 6))
        write_condition(w);
    write_gap(w);
    if (one_in(w->rng, 6))
        jump_over(w, one_in(w->rng, 2) ? "setc.eq zero, zero" : "setc.ne zero, zero");
    maybe_read_block(w);
}

/* A block that ends at the next start whether it branches or not. It must leave that block none of
 * its state. */
static void write_block_before(struct writer *w, const char *setter)
{
    const char *next = new_label(w, "block");
    const char *direct = one_in(w->rng, 3) ? direct_start(w) : NULL;
    if (direct)
        put(w, "%s DIRECT, %s", direct, next);
    else
        write_branching_block(w, next);
    if (setter)
        put(w, "%s %s", setter, name_of(w, put_address(w, next, w->pointer)));
    put_label(w, next);
}

/* About as many instructions as make a counter wrap. */
static void write_long_block(struct writer *w, const char *target)
{
    size_t end = w->code->count + ONE_OF(w->rng, 32, 64, 128, 256, 256, 512) - 2;
    bool decides_first = one_in(w->rng, 2);
    end += below(w->rng, 5);
    start_conditional(w, target);
    if (decides_first)
        put(w, "setc.ne $c, zero");
    while (w->code->count + LONGEST_FOLDED_RUN < end) {
        write_some(w, 4);
        fold_results(w);
    }
    while (w->code->count < end)
        put(w, "add $c, $s, ->$c");
    put(w, decides_first ? "add $c, $s, ->$c" : "setc.ne $c, zero");
}

/* The next start commits a block too, so one branch may follow straight on another. */
void write_branch(struct writer *w)
{
    const char *skip = new_label(w, "skip");
    const char *setter = ANY_VARIANT(w, {FORM_SETC_TGT, "setc.tgt"},
                                     {FORM_C_SETC_TGT, "c.setc.tgt"}, {FORM_J, NULL});
    for (unsigned count = ONE_OF(w->rng, 0, 0, 0, 0, 1, 2, 2, 3); count--;)
        write_block_before(w, setter);
    if (w->passes < 4 && !w->in_inner_loop && one_in(w->rng, 5))
        write_long_block(w, skip);
    else
        write_branching_block(w, skip);
    struct flow branch = w->flow;
    if (one_in(w->rng, 4))
        write_branching_block(w, skip);
    end_block(w);
    if (one_in(w->rng, 3))
        write_pattern(w);
    else
        write_some(w, 3);
    join(w, skip, branch);
    write_some(w, 2);
    watch_queues(w);
}

void close_loop(struct writer *w, const char *label, unsigned counter)
{
    const char *name = gpr_name(counter);
    start_conditional(w, label);
    put(w, "subi %s, 1, ->%s", name, name);
    put(w, "setc.ne %s, zero", name);
    end_block(w);
}

/* A loop of one block, which carries its results from one turn into the next. */
static void write_tight_loop(struct writer *w, const char *again)
{
    put_label(w, again);
    start_conditional(w, again);
    write_some(w, 3);
    put(w, "subi $i, 1, ->$i");
    put(w, "add $c, $s, ->$c");
    put(w, "setc.ne $i, zero");
    write_gap(w);
    end_block(w);
}

void write_loop(struct writer *w)
{
    if (w->in_inner_loop) {
        write_branch(w);
        return;
    }
    const char *again = new_label(w, "again");
    bool is_long = w->passes < 3 && one_in(w->rng, 8);
    put(w, "andi $s, %u, ->$i", (unsigned)ONE_OF(w->rng, 1, 3, 7));
    put(w, "addi $i, %u, ->$i", 1 + (unsigned)below(w->rng, is_long ? LONGEST_LOOP : 2));
    w->in_inner_loop = true;
    if (is_long || one_in(w->rng, 2)) {
        write_tight_loop(w, again);
    } else {
        join(w, again, w->flow);
        write_pattern(w);
        close_loop(w, again, w->inner_counter);
    }
    w->in_inner_loop = false;
    write_some(w, 2);
}

const char *direct_start(struct writer *w)
{
    return ANY_VARIANT(w, {FORM_BSTART_DIRECT, "BSTART"}, {FORM_BSTART_STD_DIRECT, "BSTART.STD"},
                       {FORM_C_BSTART_DIRECT, "C.BSTART"}, {FORM_BSTART_FP_DIRECT, "BSTART.FP"});
}

/* Data chooses between the two labels, if the core has CSEL. */
static struct operand choose_target(struct writer *w, const char *const labels[2])
{
    unsigned destination = register_or_queue(w, w->pointer);
    if (!has(w, FORM_CSEL) || one_in(w->rng, 4))
        return put_address(w, labels[0], destination);
    put_address(w, labels[0], w->pointer);
    put_address(w, labels[1], w->spare);
    put(w, "andi $s, %u, ->$x", (unsigned)ONE_OF(w->rng, 1, 3));
    if (has(w, FORM_SDI) && one_in(w->rng, 3)) {
        const char *base = gpr_name(w->bases->selector);
        int slot = SPARE_POINTER - w->bases->displacement;
        put(w, "csel $x, $p, $q, ->$p");
        put(w, "sdi $p, [%s, %d]", base, slot);
        put(w, "ldi [%s, %d], ->%s", base, slot, destination_name(destination));
    } else {
        put(w, "csel $x, $p, $q, ->%s", destination_name(destination));
    }
    return held_in(w, destination);
}

static bool jump_by_register(struct writer *w, const char *const labels[2])
{
    if (!has(w, FORM_JR))
        return false;
    leave_block(w);
    struct operand target = choose_target(w, labels);
    write_gap(w);
    put(w, "jr %s, 0", name_of(w, target));
    return true;
}

static bool start_indirect(struct writer *w)
{
    const char *start =
        ANY_VARIANT(w, {FORM_BSTART_STD_IND, "BSTART.STD"}, {FORM_C_BSTART_STD, "C.BSTART.STD"});
    bool is_alone = declares(w, READING_INDIRECT_STARTS_ALONE) && one_in(w->rng, 2);
    if (!start || !(is_alone || start_fall(w)))
        return false;
    put(w, "%s IND", start);
    return true;
}

/* SETC.TGT also overrides the target that a DIRECT block was given. */
static bool jump_by_set_target(struct writer *w, const char *const labels[2])
{
    const char *setter =
        ANY_VARIANT(w, {FORM_SETC_TGT, "setc.tgt"}, {FORM_C_SETC_TGT, "c.setc.tgt"});
    const char *direct = one_in(w->rng, 4) ? direct_start(w) : NULL;
    if (!setter || (!direct && !start_indirect(w)))
        return false;
    if (direct)
        put(w, "%s DIRECT, %s", direct, labels[1]);
    struct operand target = choose_target(w, labels);
    write_gap(w);
    put(w, "%s %s", setter, name_of(w, target));
    write_gap(w);
    if (has(w, FORM_SETC_TGT) && one_in(w->rng, 4))
        jump_over(w, "setc.tgt $c");
    maybe_read_block(w);
    commit_taken(w);
    return true;
}

static bool jump_by_block(struct writer *w, const char *label)
{
    const char *direct = one_in(w->rng, 2) ? direct_start(w) : NULL;
    if (direct)
        put(w, "%s DIRECT, %s", direct, label);
    else
        start_conditional(w, label);
    write_some(w, 2);
    if (!direct)
        put(w, "setc.eq zero, zero");
    write_gap(w);
    maybe_read_block(w);
    commit_taken(w);
    return true;
}

void write_jump(struct writer *w)
{
    const char *labels[2];
    labels[0] = new_label(w, "land");
    labels[1] = new_label(w, "land");
    enum effect effect = prepare_shadow(w);
    unsigned way = below(w->rng, 8);
    if (!(way < 2   ? jump_by_set_target(w, labels)
          : way < 3 ? jump_by_register(w, labels)
                    : way < 7 && jump_by_block(w, labels[0]))) {
        leave_block(w);
        write_some(w, 2);
        put(w, "j %s", labels[0]);
    }
    w->flow.in_block = false;
    struct flow branch = w->flow;
    write_shadow(w, effect);
    put_label(w, labels[1]);
    put(w, "add $c, $c<<1, ->$c");
    join(w, labels[0], branch);
    check_shadow(w, effect);
}

/* Either the low address bits are those of the label, so that caches and predictors may confuse
 * the two, or the code runs across the end of a page or of 64 KiB. */
static struct line far_origin(struct writer *w, const char *label)
{
    uint64_t ram_size = w->scope->profile->ram_size;
    uint64_t end = ram_size < FARTHEST_JUMP ? ram_size : FARTHEST_JUMP;
    uint64_t offset = FIRST_FAR_OFFSET + below(w->rng, end - FIRST_FAR_OFFSET - 0x10000);
    if (one_in(w->rng, 2)) {
        offset =
            one_in(w->rng, 2) ? offset >> 16 << 16 : UINT64_C(1) << (63 - __builtin_clzll(offset));
        return (struct line){.kind = LINE_DIRECTIVE,
                             .text = text_of(w, ".org %s+0x%" PRIx64, label, offset)};
    }
    offset &= one_in(w->rng, 2) ? ~0xffffU : ~0xfffU;
    return (struct line){.kind = LINE_ORIGIN, .offset = offset - 2 * (1 + below(w->rng, 24))};
}

static void jump_far(struct writer *w, const char *label)
{
    if (has(w, FORM_BSTART_DIRECT) && one_in(w->rng, 2)) {
        put(w, "BSTART DIRECT, %s", label);
        write_gap(w);
        end_block(w);
    } else {
        leave_block(w);
        put(w, "j %s", label);
    }
    w->flow.in_block = false;
}

void write_far_piece(struct writer *w)
{
    const char *from = new_label(w, "leave"), *labels[2];
    labels[0] = new_label(w, "far");
    labels[1] = new_label(w, "back");
    line_list *code = w->code;
    put_label(w, from);
    w->is_far = true;
    if (one_in(w->rng, 3))
        write_pattern(w);
    /* One that jumps by a register has two targets, which may differ only in their high bits. */
    unsigned way = below(w->rng, 4);
    bool chooses =
        way == 0 ? jump_by_register(w, labels) : way == 1 && jump_by_set_target(w, labels);
    if (!chooses)
        jump_far(w, labels[0]);
    struct flow branch = w->flow;
    w->code = &w->far;
    struct line origin = far_origin(w, chooses ? labels[1] : from);
    APPEND(w->far) = origin;
    put_label(w, labels[0]);
    write_pattern(w);
    jump_far(w, labels[1]);
    put(w, "add $c, $c<<1, ->$c");
    w->is_far = false;
    w->code = code;
    put_label(w, labels[1]);
    w->flow = branch;
}
