/* The model under one set of readings, following the core for as long as it explains it. */
#ifndef MODEL_COMPARE_CANDIDATE_H
#define MODEL_COMPARE_CANDIDATE_H

#include "isa/errata.h"
#include "isa/tile_operation.h"
#include "model/compare/open_values.h"

enum { MOST_CANDIDATES = 16, RECENT_STEPS = 1024, DIFFERENCE_SIZE = 256 };

enum fate {
    FATE_AGREES,
    FATE_ENDED, /* it agreed up to the program's end */
    FATE_DIFFERED,
    FATE_GAVE_UP,
    FATE_REPLACED /* by one that takes the latest step again */
};

/* Counts of instructions, but where the name says otherwise. */
struct tally {
    uint64_t agreed;
    uint32_t compared; /* the fields */
    bool compared_value;
    uint64_t unchecked[PTO_FIELD_COUNT];
    uint64_t unplaced; /* with neither an address nor a word to compare */
    uint64_t unrecorded, adopted, unshown_effects;
    uint64_t tiles, whole_tiles, elements;
};

/* An instruction of the model, to show before a difference. */
struct recent_step {
    uint64_t stamp, tpc, word, value;
    uint8_t length;   /* 0 for a trap of the platform */
    uint8_t selector; /* of the first write; 0 if there is none */
    uint8_t trap_number;
    bool trapped, has_record;
};

/* What all the candidates of one check go by. */
struct rules {
    struct pto_lockstep_options options; /* without the text of its readings */
    struct readings required_readings;
    struct clocks {
        bool are_known; /* for the next instruction */
        uint64_t time, cycles;
    } clocks;
    bool trusts_load; /* the model got the data of this record's load from the record */
};

struct candidate {
    struct history history;
    const struct pto_record *step; /* the latest */
    const struct rules *rules;

    /* The sides that it took where the program met an erratum. */
    struct readings taken, taken_by_operation[TILE_OP_COUNT];
    uint64_t settled;  /* errata of `taken`, whose other sides have had their candidates */
    bool is_ruled_out; /* it is followed only to name the ruling against this reading: */
    enum reading ruled_reading;
    uint64_t unfollowed; /* errata with a side for which there was no room */

    enum fate fate;
    uint64_t stamp; /* of what it stopped at */
    char difference[DIFFERENCE_SIZE];
    const char *doubt; /* why the difference may be no fault */
    bool looks_loose;

    struct comparison comparison;
    bool awaits_parts;       /* the latest step may have more records than this one */
    struct pto_retired part; /* or the one that differed */

    struct open_values open;
    struct tally tally;
    uint64_t recent_count;
    struct recent_step recent[RECENT_STEPS]; /* step N is at N modulo the size */
};

/* Those that the core may be, the likeliest first. The spare room is for replacements. */
struct candidates {
    unsigned count;
    struct candidate *items[2 * MOST_CANDIDATES];
    bool await_parts; /* one of them may */
    bool is_closed;   /* the program has ended, so no other reading is tried */
};

/* A trap in place of the instruction at `pc`. */
struct platform_trap {
    uint64_t stamp, pc;
    bool is_interrupt;
    unsigned number; /* or the interrupt's ID */
    uint64_t argument;
};

/* Ends a step that awaits parts, unless the record, which may be NULL, is one of them. */
void end_parts(struct candidate *candidate, const struct pto_retired *record);

/* These may add candidates, which have yet to take the same record or trap. */
void take_record(struct candidates *all, struct candidate *candidate,
                 const struct pto_retired *record);
void take_platform_trap(struct candidates *all, struct candidate *candidate,
                        const struct platform_trap *trap);

__attribute__((format(printf, 4, 5))) void candidate_stops(struct candidate *candidate,
                                                           enum fate fate, uint64_t stamp,
                                                           const char *pattern, ...);

static inline const char *source_name(const struct rules *rules)
{
    return rules->options.from_trace ? "trace" : "core";
}

/* readings.c */

/* Takes the machine. NULL for want of memory. */
struct candidate *new_candidate(struct pto_machine *machine, const struct rules *rules);
void free_candidate(struct candidate *candidate);

/* Adds a candidate from before the latest step, under these readings. NULL for want of memory. */
struct candidate *retake_step(struct candidates *all, struct candidate *candidate,
                              struct readings readings);

/* Adds a candidate for each other side of the errata on which the latest step depended. */
void branch_on_errata(struct candidates *all, struct candidate *candidate);

/* One under which the latest step would not have differed in its fields, or -1. */
int reading_that_explains(struct candidate *candidate);

/* Those on which all the allowed candidates agree, where another one was allowed. */
struct readings readings_seen(const struct candidates *all);

#endif
