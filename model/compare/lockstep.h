/* A check of a core against the model: pto.h has its interface. */
#ifndef MODEL_COMPARE_LOCKSTEP_H
#define MODEL_COMPARE_LOCKSTEP_H

#include "model/compare/candidate.h"
#include "model/compare/devices.h"
#include "model/compare/drain.h"

/* What a checkpoint keeps of a check, beside its candidates. */
struct progress {
    uint32_t present; /* the fields of any record */
    bool has_order;   /* each record so far had one, and it went up by 0 or 1 */
    uint64_t order, records;
    uint64_t interrupts, platform_traps;
    struct devices devices;
};

struct pto_lockstep {
    struct rules rules;
    struct candidates candidates; /* with a verdict, the first is the one that it is about */
    struct progress progress;

    enum pto_verdict verdict;
    struct readings seen; /* these are set with any verdict but PTO_VERDICT_RUNNING */
    struct tally tally;
    char problem[DIFFERENCE_SIZE]; /* if it is not the first candidate's difference */
    bool lacks_values;
    int other_reading; /* under which the core would have agreed; -1 if none is known */

    /* From the program's end on. */
    bool finished;
    uint32_t finish;
    uint64_t end_pc;
    struct drain drain;

    struct pto_retired known_record; /* dpi.c fills it in, and so need not clear `unknown` */
    struct pto_outcome outcome;
    char *text; /* of the outcome */
};

/* With no candidate yet. */
enum pto_result new_lockstep(const struct pto_lockstep_options *options,
                             struct pto_lockstep **lockstep, const char **why);

/* Takes the machine for the first candidate. False if it is NULL, or for want of memory. */
bool start_lockstep(struct pto_lockstep *lockstep, struct pto_machine *machine);

/* `why` may be NULL. */
enum pto_result refuse_because(enum pto_result result, const char *reason, const char **why);

static inline bool is_open(const struct pto_lockstep *self)
{
    return self && self->verdict >= PTO_VERDICT_RUNNING;
}

static inline bool is_running(const struct pto_lockstep *self)
{
    return self && self->verdict == PTO_VERDICT_RUNNING;
}

static inline enum pto_verdict verdict_of(const struct pto_lockstep *self)
{
    return self ? self->verdict : PTO_VERDICT_BAD_INPUT;
}

static inline const char *stamp_name(const struct pto_lockstep *self)
{
    return self->rules.options.from_trace ? "line" : "cycle";
}

/* verdict.c */

__attribute__((format(printf, 3, 4))) enum pto_verdict
decide_because(struct pto_lockstep *self, enum pto_verdict verdict, const char *pattern, ...);

/* Drops the candidates that no longer explain the core, unless none does. */
enum pto_verdict settle(struct pto_lockstep *self);

/* As end_parts does. False unless the check is still running. */
bool end_all_parts(struct pto_lockstep *self, const struct pto_retired *record);

#endif
