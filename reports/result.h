/* What a run found. The text in these types belongs to the report's arenas or to its suite. */
#ifndef REPORTS_RESULT_H
#define REPORTS_RESULT_H

#include <stdbool.h>
#include <stdint.h>

#include "isa/errata.h"
#include "suite/status.h"
#include "suite/vector_info.h"
#include "support/exit_status.h"
#include "support/text.h"

#define PROGRAM_VERSION "0.2.0"
#define RUNNER_NAME "pto-avs " PROGRAM_VERSION

extern const char *const status_names[STATUS_COUNT + 1];

enum exemption {
    EXEMPTION_NONE,
    EXEMPTION_WAIVED,
    EXEMPTION_KNOWN,
    EXEMPTION_STALE, /* listed as a known failure, but it passed or failed in another way */
    EXEMPTION_COUNT
};
extern const char *const exemption_names[EXEMPTION_COUNT + 1];

/* A row of the tile or memory in which a check failed. */
struct grid_row {
    const char *label;
    size_t count;
    const char **expected;
    const char **observed; /* NULL where the check held */
};

/* A tile that a case loaded, or its first rows and columns. */
struct source_tile {
    const char *label, *type;
    size_t rows, columns;
    const char **cells;
};

/* Begins the tail of a message that says which reading would explain a failure. */
#define DIAGNOSIS_MARK "; this would follow from the reading "

/* Whether two messages are the same but for such tails, which follow the model of the day. */
bool same_failure(const char *one, const char *other);

/* Why a case did not pass. Only the message is always there. */
struct finding {
    const char *message; /* one line, free of paths and line numbers */
    uint32_t line;       /* of the step that decided */
    uint32_t action;     /* the number of the write, step or check that decided, from 1; or 0 */
    const char *subject; /* the state that was checked, or "trap" */
    const char *expected, *observed;
    const char *instruction; /* the last one stepped, disassembled */
    const char **steps;      /* up to the one that decided */
    size_t step_count;
    const char **listing; /* of a program, round the line that starts with '>' */
    size_t listing_lines;
    struct grid_row *grid;
    size_t grid_rows;
    const char *grid_type; /* of its elements; may be NULL */
    struct source_tile *sources;
    size_t source_count;
    const char *log;
    const char *rerun; /* a shell command */
};

struct case_result {
    const struct vector_info *vector;
    const char *name;
    uint32_t line;
    uint32_t unobserved; /* probes that got no answer */
    const char *unseen;  /* what an image that passed could not observe, or NULL */
    bool self_checked;   /* it passed on the word of its image's finisher */
    enum status status;
    bool was_cut_off; /* not run, though another run might have; nothing exempts that */
    enum exemption exemption;
    const char *exemption_reason; /* without an exemption, why its waiver does not hold */
    const char *dispute;          /* whatever the status */
    struct finding *finding;      /* NULL for a pass */
    const char *transcript;       /* one line of a transcript, if the run keeps them */
    /* For a case with outcomes: the readings of each one that explains what the target did. */
    const struct readings *sides;
    uint32_t side_count;
    uint32_t position;           /* among the cases of all shards */
    uint32_t cause;              /* its place among the report's, from 1; or 0 */
    const char *blamed;          /* the instruction that its cause is about; may be NULL */
    const char *const *executed; /* by its vector's passing cases; ends with NULL, or is NULL */
};

struct dut_file {
    const char *path, *sha256;
};

/* What two runs must share to be parts of one. */
struct run_identity {
    const char *suite_sha256;
    const char *selection_sha256; /* of the cases in all shards */
    const char *profile_sha256;   /* NULL without a profile */
    const char *target_kind;
    const char *target_command;     /* without its values; NULL for the model as it is by default */
    const char *values_fingerprint; /* NULL if the command has none */
    const char *plugin_sha256;
    const char *target_name; /* NULL if it never said */
    LIST(struct dut_file) dut_files;
};

/* Why a run can give no pass, whatever its cases say: as when the target ends in failure. */
struct run_fault {
    const char *message; /* one line; NULL if nothing is wrong */
    const char *log;     /* the target's last words; may be NULL */
};

/* Whose run it was, and of what. A report of format 1 has none, and so no date. */
struct headline {
    const char *core, *revision; /* by its profile; may be NULL */
    const char *date;
    bool is_bundled;       /* the suite is one that a release bundled */
    const char *selection; /* in words, if patterns narrowed the run */
    const char *subset;    /* likewise, for --core or --mandatory */
};

struct likely_cause {
    const char *title;
    const char *symptom; /* may be NULL */
    size_t failures;
    size_t smallest_failure; /* these two are places among the report's cases */
    int64_t nearest_pass;    /* or -1 */
};

struct missing_instruction {
    const char *name;
    size_t unlocks; /* cases, once those before it are built */
    bool in_part;   /* a passing case executed it */
};

struct report {
    struct headline headline;
    struct run_fault fault;
    struct run_identity identity;
    const char *scope; /* NULL if it is everything */
    size_t out_of_scope;
    uint32_t shard, shard_count; /* 0 unless this is a shard */
    size_t selected;             /* in all shards */
    bool has_transcript;
    double seconds;
    struct case_result *cases; /* those of a vector stand together */
    size_t case_count;
    text_list gone;                   /* known failures that name no case */
    LIST(struct likely_cause) causes; /* best first */
    LIST(struct missing_instruction) missing;
    const char *offered_profile; /* lines for a scope in which every case passed; may be NULL */
    struct arena arena;
    LIST(struct arena) more_arenas;
};

struct tally {
    size_t count[STATUS_COUNT];
    size_t not_exempt[STATUS_COUNT];
    size_t exemptions[EXEMPTION_COUNT];
    size_t unobserved, unseen, self_checked;
};

struct tally tally_report(const struct report *report);

/* Whether a case of this status needs an exemption for its run to pass. */
static inline bool needs_exemption(enum status status)
{
    return status != STATUS_PASS && status != STATUS_DISPUTED;
}

/* The line of the vector that a report points to. */
static inline uint32_t reported_line(const struct case_result *result)
{
    return result->finding ? result->finding->line : result->line;
}

static inline bool is_exempt(const struct case_result *result)
{
    return result->exemption == EXEMPTION_WAIVED || result->exemption == EXEMPTION_KNOWN;
}

/* Whether the case keeps a run from passing. */
bool blocks_pass(const struct case_result *result);

/* Whether no case passed, though none blocks a pass. */
bool passes_nothing(const struct report *report);

/* What keeps the run from passing and is no case's fault, or NULL. */
const char *run_obstacle(const struct report *report);

enum exit_status report_exit_status(const struct report *report);

/* "pass", "fail" or "incomplete". */
const char *verdict_name(enum exit_status status);

/* As in "12 pass, 1 fail". The caller frees it. */
char *summary_text(const struct report *report);

/* The first way in which the runs differ, such as "suite", or NULL. */
const char *identity_difference(const struct run_identity *one, const struct run_identity *other);

static inline bool is_reference_model(const struct run_identity *identity)
{
    return same_text(identity->target_kind, "reference");
}

static inline bool runs_a_command(const struct run_identity *identity)
{
    return same_text(identity->target_kind, "pipe") || same_text(identity->target_kind, "image");
}

/* Takes on the other's target, and its DUT files if it has none. The text stays the other's. */
void adopt_target(struct run_identity *identity, const struct run_identity *other);

/* secrets.c */

/* Puts a shell command in the identity, without the value of any NAME=value. */
void name_command(struct run_identity *identity, const char *command, struct arena *arena);

/* Takes those values out of a report of format 1, which held them. */
void hide_stored_values(struct report *report);

/* Gives the new text of a member that quotes the target, such as "log", or NULL to drop it. */
typedef char *text_editor(const char *key, const char *text, const void *context);
const char *edit_transcript(const char *line, text_editor *edit, const void *context,
                            struct arena *arena);

void report_free(struct report *report);

#endif
