/* What an implementation declares of itself. schemas/profile.schema.json describes the file. */
#ifndef SUITE_PROFILE_H
#define SUITE_PROFILE_H

#include "isa/tile_operation.h"
#include "suite/suite.h"

enum feature {
    FEATURE_COMMANDS, /* these follow enum form_family */
    FEATURE_ALU,
    FEATURE_AGU,
    FEATURE_BRU,
    FEATURE_AMO,
    FEATURE_FSU,
    FEATURE_SYS,
    FEATURE_VEC, /* these follow enum tile_engine */
    FEATURE_SFU,
    FEATURE_TLSU,
    FEATURE_CUBE,
    FEATURE_SHARED,
    FEATURE_ILLEGAL,
    FEATURE_COUNT
};
extern const char *const feature_names[FEATURE_COUNT + 1];

struct profile {
    const char *name, *revision; /* NULL in the default profile */
    const char *sha256;          /* of the file; NULL likewise */
    const char *scope;           /* in words; NULL if it is everything */
    uint64_t ram_base, ram_size;
    uint64_t entry, finisher; /* for images; entry is 0 unless has_entry */
    bool has_entry;
    bool has_form[FORM_COUNT];
    bool has_operation[TILE_OP_COUNT];
    bool has_type[TYPE_CODES];
    bool traps_illegal_words;
    struct readings readings; /* those that it declares */
    struct platform platform;
};

/* Every instruction, with RAM at 0 and nothing else known of the platform. */
void default_profile(struct profile *profile);

void declare_feature(struct profile *profile, enum feature feature);

/* Prints what is wrong with the file. The text goes into the arena. */
bool load_profile(const char *path, struct profile *profile, struct arena *arena);

/* Readies an empty suite to be loaded for this profile. */
void set_up_suite(struct suite *suite, const struct profile *profile);

/* scope.c */

/* Every command but the header's own, B.DATR and its kin, ends the block that is open. */
bool ends_block(const struct form *form);

bool fits_ram(const struct profile *profile, const struct test_case *test);

/* Whether the case steps only what the profile declares, and can run where its RAM is. */
bool in_scope(const struct profile *profile, const struct test_case *test);

/* In scope, undisputed and in need of core state only. */
bool is_mandatory(const struct profile *profile, const struct test_case *test);

#endif
