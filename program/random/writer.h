/* Writes one episode of a random program: its lines, operands, blocks and checksum. */
#ifndef PROGRAM_RANDOM_WRITER_H
#define PROGRAM_RANDOM_WRITER_H

#include "program/random/lines.h"
#include "program/random/repertoire.h"
#include "program/random/rng.h"

enum { REGISTER_SP = 1, REGISTER_RA = 10, REGISTER_CHECKSUM = 23 };
enum { WORK_REGISTERS = 4, RECENT_RESULTS = 3, QUEUE_COUNT = 2, QUEUE_SIZE = 4 };

/* A window of data has this many bytes on each side of its middle. Its last word points to the
 * middle, and the one before is for other pointers. */
enum { WINDOW_REACH = 64, OWN_POINTER = 56, SPARE_POINTER = 48 };

/* A GPR; or NEWEST_OF_T or NEWEST_OF_U, as it was when that queue had had so many pushes. */
struct operand {
    unsigned selector, pushes;
};

/* What holds on every path to the line in hand. */
struct flow {
    bool in_block; /* a FALL block may be open */
    unsigned pushes[QUEUE_COUNT];
};

struct base {
    unsigned selector;
    uint32_t window;  /* its middle, in RAM */
    int displacement; /* from there */
};

struct writer {
    struct rng *rng;
    const struct core_scope *scope;
    const struct repertoire *repertoire;
    struct weights weights;
    struct arena *arena;

    unsigned episode, labels, passes;
    line_list *code;                  /* where lines go: one of the next, or a function */
    line_list near, aside, data, far; /* they are joined in this order */
    const char *cell;                 /* a word of `data` for PC-relative accesses, or NULL */
    unsigned nesting;                 /* of patterns */
    bool in_inner_loop, is_far;

    /* Each episode deals the registers anew. Single instructions write only the first two. */
    unsigned work[WORK_REGISTERS], scratch;
    unsigned pointer, spare, counter, inner_counter;
    struct base bases[2];
    int hot_offset; /* of the word that most accesses go to */

    struct flow flow;
    struct operand recent[RECENT_RESULTS];
    uint32_t unfolded; /* a bit for each GPR that the checksum lacks */
    unsigned unfolded_pushes[QUEUE_COUNT];
};

static inline bool has(const struct writer *w, enum form_id form)
{
    return w->scope->profile->has_form[form];
}

static inline bool declares(const struct writer *w, enum reading reading)
{
    return readings_have(w->scope->declared, reading);
}

/* Adds an instruction. After printf's conversions, these are filled in from left to right, which
 * keeps the order of the draws the same under any compiler:
 *   $s  any source, mostly a recent result     $c  the checksum     $p  the pointer
 *   $d  any destination                        $x  the scratch      $q  the spare
 *   $w  a work register                        $n  the counter      $i  the inner counter */
__attribute__((format(printf, 2, 3))) void put(struct writer *w, const char *pattern, ...);

__attribute__((format(printf, 2, 3))) const char *text_of(struct writer *w, const char *pattern,
                                                          ...);

const char *new_label(struct writer *w, const char *purpose);
void put_label(struct writer *w, const char *label);

/* Returns the label of a new word of `data`. */
const char *add_literal(struct writer *w, uint64_t value);

unsigned any_source(struct writer *w);
unsigned any_destination(struct writer *w);
unsigned any_work_register(struct writer *w);

/* That GPR, or a queue. */
unsigned register_or_queue(struct writer *w, unsigned gpr);

/* What was last written to that destination. It can be named until four more pushes. */
struct operand held_in(const struct writer *w, unsigned destination);
unsigned selector_of(const struct writer *w, struct operand operand);
const char *source_name(unsigned selector);
const char *destination_name(unsigned selector);

static inline const char *name_of(const struct writer *w, struct operand operand)
{
    return source_name(selector_of(w, operand));
}

struct operand put_address(struct writer *w, const char *address, unsigned destination);

/* A line that needs a form. */
struct variant {
    enum form_id form;
    const char *text;
};

/* The text of one that the profile has, or NULL. */
#define ANY_VARIANT(w, ...)                                                                        \
    any_variant(w, (const struct variant[]){__VA_ARGS__},                                          \
                COUNT_OF(((const struct variant[]){__VA_ARGS__})))
const char *any_variant(struct writer *w, const struct variant *variants, size_t count);

void start_conditional(struct writer *w, const char *target);
void start_system(struct writer *w);

/* False if the profile has no such start. */
bool start_fall(struct writer *w);

void stop_block(struct writer *w);

/* Commits the block in hand, by a stop or by the start of a FALL block. */
void end_block(struct writer *w);

/* Leaves no block open. */
void leave_block(struct writer *w);

/* A label that a branch reaches with no block open, and with the queues of `branch`. */
void join(struct writer *w, const char *label, struct flow branch);

/* Folds every result since the last time into the checksum, and gives some registers new values. */
void fold_results(struct writer *w);

/* The next fold takes the newest entries of both queues, whoever wrote them. */
void watch_queues(struct writer *w);

#endif
