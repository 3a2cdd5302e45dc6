/* Which cases a command is about. */
#ifndef RUNNER_SELECT_SELECTION_H
#define RUNNER_SELECT_SELECTION_H

#include "reports/result.h"
#include "suite/profile.h"

struct selection_options {
    text_list paths;
    text_list ids, mnemonics, kinds, names;
    bool core, mandatory;
    bool may_skip;     /* all the cases may be out of scope */
    bool any_platform; /* without a profile, cases that need an unmapped page stay too */
    const char *profile;
    const char *shard;
    const char *rerun_failed; /* a report */
};

struct selection {
    struct suite suite;
    const char *bundled_path; /* NULL if paths were named */
    struct profile profile;
    LIST(const struct test_case *) cases;
    size_t out_of_scope;
    bool is_narrowed;            /* by a pattern, or to what failed */
    const char *sha256;          /* of the cases in all shards */
    size_t selected;             /* likewise */
    uint32_t shard, shard_count; /* 0 without --shard */
    uint32_t *positions;         /* of the shard's cases among those of all shards */
    struct arena arena;
};

/* Loads the profile and the vectors, and picks cases. False, after a complaint, if that gives
 * none. Free the selection either way. */
bool select_cases(const struct selection_options *options, struct selection *selection);

/* The second half of that, for a suite and a profile that are in place. */
bool pick_cases(const struct selection_options *options, struct selection *selection);

/* False, after a complaint, if the selection stands for all of the bundled suite and that is not as
 * it was released. */
bool suite_is_intact(const struct selection *selection, const char *digest);

/* A report with room for the cases, and all that the selection knows. */
void start_report(const struct selection *selection, struct report *report);

void selection_free(struct selection *selection);

/* shard.c */
bool parse_shard(const char *text, struct selection *selection);

/* Drops the cases of the other shards. */
void keep_shard(struct selection *selection);

#endif
