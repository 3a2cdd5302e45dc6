/* System registers, traps with their handlers, and code that rewrites itself. */
#include <inttypes.h>
#include <stdlib.h>

#include "isa/system_register.h"
#include "program/random/patterns.h"

enum { USER_RING = 2, ROUNDING_MODES = 4, MOST_TRAPS_IN_A_LOOP = 200 };
enum { MOST_SITES = 12, WORDS_TO_A_SITE = 8 };

void get_system_register(struct writer *w, const char *name, const char *destination)
{
    put(w, "%s %s, ->%s", ANY_VARIANT(w, {FORM_SSRGET, "ssrget"}, {FORM_HL_SSRGET, "hl.ssrget"}),
        name, destination);
}

void set_system_register(struct writer *w, const char *name, const char *source)
{
    put(w, "%s %s, %s", ANY_VARIANT(w, {FORM_SSRSET, "ssrset"}, {FORM_HL_SSRSET, "hl.ssrset"}),
        source, name);
}

/* Sets the rounding mode and clears the flags, and reads those that a burst then raises. */
static void write_float_state(struct writer *w)
{
    uint64_t state = below(w->rng, ROUNDING_MODES) << CORE_STATE_ROUNDING;
    put_address(w, add_literal(w, state), w->scratch);
    put(w, "ldi [$x, 0], ->$x");
    set_system_register(w, "CORE_STATE", "$x");
    for (unsigned count = 1 + below(w->rng, 3); count--;)
        write_instruction(w, PATTERN_FLOAT);
    write_gap(w);
    get_system_register(w, "CORE_STATE", "$d");
}

void write_system(struct writer *w)
{
    static const char *const plain[] = {"THREAD_PTR", "GLOBAL_PTR", "ETEMP", "TRAPARG0"};
    const char *names[2];
    if (!declares(w, READING_SYSTEM_RUNS_IN_STD) || !one_in(w->rng, 3) || !start_fall(w))
        start_system(w);
    if (w->weights.of[PATTERN_FLOAT] && one_in(w->rng, 3)) {
        write_float_state(w);
        return;
    }
    write_some(w, 1);
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        names[i] = plain[below(w->rng, COUNT_OF(plain))];
        set_system_register(w, names[i], "$s");
        write_gap(w);
    }
    const char *other = ANY_VARIANT(w, {FORM_FENCE_D, "fence.d iorw, iorw"},
                                    {FORM_SSRSWAP, text_of(w, "ssrswap $s, %s, ->$d", names[1])});
    if (other && one_in(w->rng, 4)) {
        start_system(w);
        write_some(w, 2);
        put(w, "%s", other);
    }
    if (has(w, FORM_SSRSET) && one_in(w->rng, 4))
        jump_over(w, text_of(w, "ssrset $c, %s", names[1]));
    for (unsigned i = COUNT_OF(names); i--;) {
        get_system_register(w, names[i], "$d");
        write_some(w, 1);
    }
}

/* It folds the state that it finds, which shows whether the trap was precise. `repair` lets the
 * trapping word succeed after ACRE; with `resume` it jumps or returns there in place of that. */
static void write_handler(struct writer *w, const char *label, const char *repair,
                          const char *resume)
{
    line_list body = {0}, *code = w->code;
    struct flow flow = w->flow;
    w->code = &body;
    put_label(w, label);
    start_system(w);
    for (unsigned i = 0; i < WORK_REGISTERS; i++)
        w->unfolded |= 1U << w->work[i];
    get_system_register(w, "TRAPNO", "$q");
    get_system_register(w, "TRAPARG0", "$x");
    put(w, "add $q, $x<<7, ->$q");
    put(w, "ldi [%s, %d], ->$x", gpr_name(w->bases->selector), w->hot_offset);
    w->unfolded |= 1U << w->spare | 1U << w->scratch;
    watch_queues(w);
    fold_results(w);
    write_some(w, 2);
    if (resume && has(w, FORM_ACRE) && one_in(w->rng, 2)) {
        put_address(w, resume, w->spare);
        if (one_in(w->rng, 2))
            set_system_register(w, "ETEMP", "$q"); /* leaves ACRE no result to wait for */
        set_system_register(w, "EBARG_TPC", "$q");
        write_gap(w);
        put(w, "acre 0");
    } else if (resume) {
        stop_block(w);
        put(w, "j %s", resume);
    } else {
        if (repair)
            put(w, "%s", repair);
        write_gap(w);
        put(w, "acre 0");
    }
    write_shadow(w, EFFECT_PLAIN);
    add_lines(&w->aside, body.items, body.count);
    free(body.items);
    w->code = code;
    w->flow = flow;
}

static void set_handler(struct writer *w, const char *handler)
{
    start_system(w);
    put_address(w, handler, w->spare);
    set_system_register(w, "EVBASE", "$q");
}

/* EVBASE may be written just before the trap, or long before. */
static void approach_trap(struct writer *w, const char *handler)
{
    set_handler(w, handler);
    if (one_in(w->rng, 2))
        write_gap(w);
    else
        write_some(w, 3);
}

/* What lies behind a word that is tried again runs after the handler, and only then. */
static void write_after_retry(struct writer *w, const char *word)
{
    if (one_in(w->rng, 4))
        put(w, "%s", word);
    write_some(w, 3);
}

/* By 1 and 3 in turn, so that no trap has the argument of the one before. */
static void misalign_pointer(struct writer *w)
{
    put(w, "andi $n, 1, ->$p");
    put(w, "add %s, $p<<1, ->$p", gpr_name(w->bases->selector));
    put(w, "addi $p, 1, ->$p");
}

/* On some passes, or on all, the pointer is misaligned. */
static const char *misaligned_access(struct writer *w)
{
    if (one_in(w->rng, 3)) {
        put(w, "andi $s, 1, ->$p");
        put(w, "add $p, %s, ->$p", gpr_name(w->bases->selector));
    } else {
        misalign_pointer(w);
    }
    return ANY_VARIANT(w, {FORM_LDI, "ldi [$p, 0], ->$d"}, {FORM_LWI, "lwi [$p, 0], ->$d"},
                       {FORM_SWI, "swi $s, [$p, 0]"}, {FORM_SDI, "sdi $s, [$p, 0]"});
}

/* The block goes on after ACRE, with the condition and the queues that it had. */
static void trap_in_branch(struct writer *w, const char *handler)
{
    const char *skip = new_label(w, "skip");
    unsigned way = below(w->rng, 3);
    set_handler(w, handler);
    start_conditional(w, skip);
    if (way == 0)
        write_condition(w);
    const char *word = misaligned_access(w);
    write_gap(w);
    write_handler(w, handler, "andi $p, -8, ->$p", NULL);
    put(w, "%s", word);
    if (way == 1)
        write_choice(w, &w->repertoire->conditions);
    write_after_retry(w, word);
    if (way == 2)
        write_condition(w);
    end_block(w);
    struct flow branch = w->flow;
    put(w, "add $c, $c<<1, ->$c");
    join(w, skip, branch);
}

static void trap_and_retry(struct writer *w, const char *handler)
{
    bool asserts = has(w, FORM_ASSERT) && one_in(w->rng, 3);
    if (asserts)
        put(w, "andi $s, 1, ->$p");
    const char *word = asserts ? "assert $p" : misaligned_access(w);
    approach_trap(w, handler);
    if (!asserts && one_in(w->rng, 3))
        end_block(w);
    write_handler(w, handler, asserts ? "addi $p, 1, ->$p" : "andi $p, -8, ->$p", NULL);
    put(w, "%s", word);
    write_after_retry(w, word);
}

/* Any ring may write CORE_STATE, and so leave ring 0 and come back. */
static void request_service(struct writer *w, const char *handler)
{
    set_handler(w, handler);
    put(w, "addi zero, %d, ->$p", USER_RING);
    set_system_register(w, "CORE_STATE", "$p");
    for (unsigned count = below(w->rng, 3); count--;)
        write_instruction(w, PATTERN_ARITHMETIC);
    write_handler(w, handler, NULL, NULL);
    put(w, "acrc 0");
    start_system(w);
    set_system_register(w, "CORE_STATE", "zero");
}

static void trap_and_leave(struct writer *w, const char *handler)
{
    const char *resume = new_label(w, "resume");
    enum effect effect = prepare_shadow(w);
    unsigned code = below(w->rng, 16);
    misalign_pointer(w);
    const char *word = ANY_VARIANT(w, {FORM_EBREAK, text_of(w, "ebreak %u", code)},
                                   {FORM_C_EBREAK, text_of(w, "c.ebreak %u", code)},
                                   {FORM_ASSERT, "assert zero"}, {FORM_LDI, "ldi [$p, 0], ->$d"},
                                   {FORM_SWI, "swi $s, [$p, 0]"}, {FORM_LR_D, "lr.d [$p], ->$d"});
    if (effect == EFFECT_RESERVATION && has(w, FORM_LR_D) && one_in(w->rng, 2))
        word = "lr.d [$p], ->$d"; /* its own effect is checked too */
    approach_trap(w, handler);
    write_handler(w, handler, NULL, resume);
    struct flow branch = w->flow;
    put(w, "%s", word);
    write_shadow(w, effect);
    w->flow.in_block = false;
    join(w, resume, branch);
    check_shadow(w, effect);
}

/* Enough traps to make a counter wrap, with the shortest of handlers. */
static void trap_in_loop(struct writer *w, const char *handler)
{
    const char *again = new_label(w, "again");
    line_list *code = w->code;
    set_handler(w, handler);
    put(w, "addi zero, %u, ->$i", 1 + (unsigned)below(w->rng, MOST_TRAPS_IN_A_LOOP));
    stop_block(w);
    put_label(w, again);
    put(w, "addi %s, 1, ->$p", gpr_name(w->bases->selector));
    put(w, "ldi [$p, 0], ->$w");
    close_loop(w, again, w->inner_counter);
    struct flow flow = w->flow;
    w->code = &w->aside;
    put_label(w, handler);
    start_system(w);
    get_system_register(w, "TRAPNO", "$x");
    put(w, "add $c, $x, ->$c");
    put(w, "subi $p, 1, ->$p");
    put(w, "acre 0");
    w->code = code;
    w->flow = flow;
}

/* Afterwards any trap is a failure, and not a loop through a handler that does not suit it. */
void write_trap(struct writer *w)
{
    const char *handler = new_label(w, "handler");
    unsigned way = has(w, FORM_ACRE) ? below(w->rng, 10) : 0;
    if (way < 4)
        trap_and_leave(w, handler);
    else if (w->passes == 2 && one_in(w->rng, 4))
        trap_in_loop(w, handler);
    else if (way == 4 && has(w, FORM_ACRC))
        request_service(w, handler);
    else if (way < 7 && declares(w, READING_TRAP_SUSPENDS_BLOCK))
        trap_in_branch(w, handler);
    else
        trap_and_retry(w, handler);
    watch_queues(w);
    set_handler(w, "failed");
}

/* Copies a jump or a sum over the site, by turns, so that a predictor's entry goes stale too. */
static void replace_word(struct writer *w)
{
    const char *words = new_label(w, "words");
    line_list *code = w->code;
    struct flow flow = w->flow;
    w->code = &w->aside;
    put_label(w, words);
    put(w, "j 8");
    put(w, "addi $c, 1, ->$c");
    w->code = code;
    w->flow = flow;
    put_address(w, words, w->spare);
    put(w, "andi $n, 1, ->$x");
    put(w, "add $q, $x<<2, ->$q");
    for (unsigned half = 0; half < 4; half += 2) {
        put(w, "lhui [$q, %u], ->$x", half);
        put(w, "shi $x, [$p, %u]", half);
    }
}

/* The last byte of ADDI is the top of its immediate. Several sites lie in as many lines. */
void write_rewrite(struct writer *w)
{
    const char *site = new_label(w, "site");
    bool starts_early = one_in(w->rng, 2);
    unsigned sites = 1;
    if (starts_early)
        start_system(w);
    put_address(w, site, w->pointer);
    if (has(w, FORM_LHUI) && has(w, FORM_SHI) && one_in(w->rng, 3)) {
        replace_word(w);
    } else {
        write_some(w, 3);
        sites += one_in(w->rng, 2) ? below(w->rng, MOST_SITES) : 0;
        for (unsigned i = sites; i--;)
            put(w, "sbi $c, [$p, %u]", 4 * WORDS_TO_A_SITE * i + 3);
    }
    if (!starts_early)
        start_system(w);
    put(w, "fence.i");
    write_gap(w);
    if (one_in(w->rng, 2))
        end_block(w);
    put_label(w, site);
    for (unsigned word = 0; word < WORDS_TO_A_SITE * (sites - 1) + 2; word++)
        put(w, word % WORDS_TO_A_SITE ? "add $c, $c<<1, ->$c" : "addi $c, 0, ->$c");
}
