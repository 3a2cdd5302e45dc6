#include "program/random/writer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { LONGEST_LINE = 160 };

const char *source_name(unsigned selector)
{
    static const char *const entries[] = {"t#1", "t#2", "t#3", "t#4", "u#1", "u#2", "u#3", "u#4"};
    return selector < GPR_COUNT ? gpr_name(selector) : entries[selector - NEWEST_OF_T];
}

const char *destination_name(unsigned selector)
{
    return selector < GPR_COUNT ? gpr_name(selector) : selector == PUSH_TO_T ? "t" : "u";
}

static unsigned entries_in(const struct writer *w, unsigned queue)
{
    return w->flow.pushes[queue] < QUEUE_SIZE ? w->flow.pushes[queue] : QUEUE_SIZE;
}

struct operand held_in(const struct writer *w, unsigned destination)
{
    unsigned queue = destination == PUSH_TO_U;
    return destination < GPR_COUNT
               ? (struct operand){destination, 0}
               : (struct operand){NEWEST_OF_T + queue * QUEUE_SIZE, w->flow.pushes[queue]};
}

unsigned selector_of(const struct writer *w, struct operand operand)
{
    if (operand.selector < GPR_COUNT)
        return operand.selector;
    unsigned queue = operand.selector == NEWEST_OF_U, age = w->flow.pushes[queue] - operand.pushes;
    return age < entries_in(w, queue) ? operand.selector + age : w->work[0];
}

unsigned any_work_register(struct writer *w)
{
    return w->work[below(w->rng, WORK_REGISTERS)];
}

unsigned any_source(struct writer *w)
{
    unsigned draw = below(w->rng, 20), queue = draw % QUEUE_COUNT;
    if (draw < 11)
        return selector_of(w, w->recent[ONE_OF(w->rng, 0, 0, 0, 1, 1, 2, 2)]);
    if (draw < 15 && entries_in(w, queue))
        return NEWEST_OF_T + queue * QUEUE_SIZE + below(w->rng, entries_in(w, queue));
    return draw == 19 ? 0 : any_work_register(w);
}

unsigned register_or_queue(struct writer *w, unsigned gpr)
{
    return ONE_OF(w->rng, gpr, gpr, gpr, PUSH_TO_T, PUSH_TO_U);
}

unsigned any_destination(struct writer *w)
{
    return one_in(w->rng, 24) ? 0 : register_or_queue(w, any_work_register(w));
}

static bool is_work(const struct writer *w, unsigned selector)
{
    for (unsigned i = 0; i < WORK_REGISTERS; i++)
        if (w->work[i] == selector)
            return true;
    return false;
}

static void note_result(struct writer *w, unsigned destination)
{
    if (destination >= GPR_COUNT) {
        w->flow.pushes[destination == PUSH_TO_U]++;
        w->unfolded_pushes[destination == PUSH_TO_U]++;
    } else if (is_work(w, destination)) {
        w->unfolded |= 1U << destination;
    } else if (destination) {
        return;
    }
    memmove(w->recent + 1, w->recent, sizeof w->recent - sizeof *w->recent);
    w->recent[0] = held_in(w, destination);
}

static void note_results(struct writer *w, const char *line)
{
    for (const char *at = strstr(line, "->"); at && *at;) {
        char name[8] = "";
        at += strspn(at, "->, ");
        size_t length = strcspn(at, ",");
        memcpy(name, at, length < sizeof name ? length : 0);
        at += length;
        int destination = !strcmp(name, "t")   ? PUSH_TO_T
                          : !strcmp(name, "u") ? PUSH_TO_U
                                               : gpr_by_name(name);
        if (destination >= 0)
            note_result(w, destination);
    }
}

static const char *fill_in(struct writer *w, char letter)
{
    static const char letters[] = "cxpqni";
    const unsigned roles[] = {REGISTER_CHECKSUM, w->scratch, w->pointer,
                              w->spare,          w->counter, w->inner_counter};
    return letter == 's'   ? source_name(any_source(w))
           : letter == 'd' ? destination_name(any_destination(w))
           : letter == 'w' ? gpr_name(any_work_register(w))
                           : gpr_name(roles[strchr(letters, letter) - letters]);
}

void put(struct writer *w, const char *pattern, ...)
{
    char text[LONGEST_LINE], line[2 * LONGEST_LINE], *end = line;
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    for (const char *at = text; *at; at++)
        if (*at == '$')
            end = stpcpy(end, fill_in(w, *++at));
        else
            *end++ = *at;
    *end = '\0';
    note_results(w, line);
    APPEND(*w->code) = (struct line){.kind = LINE_INSTRUCTION, .text = arena_text(w->arena, line)};
}

const char *text_of(struct writer *w, const char *pattern, ...)
{
    char text[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    return arena_text(w->arena, text);
}

const char *new_label(struct writer *w, const char *purpose)
{
    return text_of(w, "%s_%u_%u", purpose, w->episode, w->labels++);
}

void put_label(struct writer *w, const char *label)
{
    APPEND(*w->code) = (struct line){.kind = LINE_LABEL, .text = label};
}

const char *add_literal(struct writer *w, uint64_t value)
{
    const char *label = new_label(w, "word"), *word = text_of(w, ".dword 0x%" PRIx64, value);
    APPEND(w->data) = (struct line){.kind = LINE_LABEL, .text = label};
    APPEND(w->data) = (struct line){.kind = LINE_DIRECTIVE, .text = word};
    return label;
}

struct operand put_address(struct writer *w, const char *address, unsigned destination)
{
    const char *kind = has(w, FORM_ADDTPC) ? "tpcrel_" : "";
    const char *upper =
        gpr_name(is_work(w, destination) || destination >= GPR_COUNT || destination == REGISTER_RA
                     ? w->scratch
                     : destination);
    put(w, "%s %%%shi(%s), ->%s", *kind ? "addtpc" : "lui", kind, address, upper);
    put(w, "addi %s, %%%slo(%s), ->%s", upper, kind, address, destination_name(destination));
    return held_in(w, destination);
}

const char *any_variant(struct writer *w, const struct variant *variants, size_t count)
{
    const char *chosen = NULL;
    for (size_t i = 0, seen = 0; i < count; i++)
        if (has(w, variants[i].form) && one_in(w->rng, ++seen))
            chosen = variants[i].text;
    return chosen;
}

void start_conditional(struct writer *w, const char *target)
{
    const char *start =
        ANY_VARIANT(w, {FORM_BSTART_COND, "BSTART"}, {FORM_BSTART_STD_COND, "BSTART.STD"},
                    {FORM_C_BSTART_COND, "C.BSTART"}, {FORM_BSTART_FP_COND, "BSTART.FP"});
    put(w, "%s COND, %s", start, target);
}

void start_system(struct writer *w)
{
    put(w, "%s FALL",
        ANY_VARIANT(w, {FORM_BSTART_SYS, "BSTART.SYS"}, {FORM_C_BSTART_SYS, "C.BSTART.SYS"}));
    w->flow.in_block = true;
}

bool start_fall(struct writer *w)
{
    const char *start =
        ANY_VARIANT(w, {FORM_BSTART_STD_FALL, "BSTART.STD"}, {FORM_C_BSTART_STD, "C.BSTART.STD"});
    if (start) {
        put(w, "%s FALL", start);
        w->flow.in_block = true;
    }
    return start;
}

void stop_block(struct writer *w)
{
    put(w, "%s",
        ANY_VARIANT(w, {FORM_BSTOP, "BSTOP"}, {FORM_C_BSTOP, "C.BSTOP"},
                    {FORM_L_BSTOP, "L.BSTOP"}));
    w->flow.in_block = false;
}

void end_block(struct writer *w)
{
    if (one_in(w->rng, 2) || !start_fall(w))
        stop_block(w);
}

void leave_block(struct writer *w)
{
    if (w->flow.in_block)
        stop_block(w);
}

void join(struct writer *w, const char *label, struct flow branch)
{
    bool can_start = has(w, FORM_BSTART_STD_FALL) || has(w, FORM_C_BSTART_STD);
    bool starts = can_start && one_in(w->rng, 2);
    if (!starts)
        leave_block(w);
    put_label(w, label);
    w->flow = branch;
    w->flow.in_block = starts && start_fall(w);
}

static void fold(struct writer *w, unsigned selector)
{
    put(w, "%s $c, %s, ->$c", one_in(w->rng, 4) ? "xor" : "add", source_name(selector));
}

/* Both steps can be undone, so no error in the checksum is ever lost. */
static void stir(struct writer *w)
{
    unsigned shift = 1 + below(w->rng, 31);
    if (has(w, FORM_SRLI) && one_in(w->rng, 3)) {
        put(w, "srli $c, %u, ->$x", shift + 8);
        put(w, "xor $c, $x, ->$c");
    } else {
        put(w, "add $c, $c<<%u, ->$c", shift);
    }
}

void fold_results(struct writer *w)
{
    uint32_t folded = w->unfolded;
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
        if (folded >> gpr & 1)
            fold(w, gpr);
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
        for (unsigned age = 0; age < w->unfolded_pushes[queue] && age < entries_in(w, queue); age++)
            fold(w, NEWEST_OF_T + queue * QUEUE_SIZE + age);
        w->unfolded_pushes[queue] = 0;
    }
    stir(w);
    /* Comparisons and quotients would soon leave nothing but zeros and ones. */
    for (unsigned i = 0; i < WORK_REGISTERS; i++)
        if (folded >> w->work[i] & 1 && one_in(w->rng, 2))
            put(w, "add %s, $c<<%u, ->%s", gpr_name(w->work[i]), i, gpr_name(w->work[i]));
    w->unfolded = 0;
}

void watch_queues(struct writer *w)
{
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
        w->unfolded_pushes[queue]++;
}
