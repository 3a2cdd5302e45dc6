/* The files of a finding. One thread at a time may call these. */
#ifndef RUNNER_FUZZ_LONG_KEEP_H
#define RUNNER_FUZZ_LONG_KEEP_H

#include "runner/fuzz/long/campaign.h"
#include "runner/fuzz/long/shrinker.h"

struct finding_files {
    const char *id, *summary, *path; /* of the shrunken vector */
    const char *long_stem;
};

/* Chooses names that no file has. */
struct finding_files name_finding(const struct long_campaign *campaign, uint64_t number,
                                  struct arena *arena);

/* The whole program as a vector. NULL if the model does not run it as it did. */
char *long_vector(const struct generator *generator, const struct random_program *program,
                  const char *id, const char *summary);

/* These complain and return false if a file cannot be written. */
bool keep_long_program(const struct long_campaign *campaign, uint64_t number,
                       const struct random_program *program, const struct finding_files *files);

/* Prints the finding too. */
bool keep_shrunk(const struct long_campaign *campaign, const struct shrunk *shrunk,
                 const struct finding_files *files);

#endif
