/* `fuzz --length`: runs a series of long programs, and shrinks and keeps those that go wrong. */
#ifndef RUNNER_FUZZ_LONG_CAMPAIGN_H
#define RUNNER_FUZZ_LONG_CAMPAIGN_H

#include "adapters/target.h"
#include "program/random/generator.h"
#include "runner/fuzz/series.h"
#include "support/exit_status.h"

struct long_campaign {
    const struct generator *generator;
    struct series series;
    bool has_count; /* that the user gave, or the default; if not, only the time ends it */
    double seconds; /* after which no program starts; 0 for no limit */
    uint64_t most_findings;
    const char *folder, *rerun_prefix;

    struct target *(*open)(void *context);
    void *context;
    size_t jobs;
    struct process_limits limits;
    bool runs_images;
};

/* Prints each finding as it is made, and then a summary. */
enum exit_status run_long_campaign(const struct long_campaign *campaign);

#endif
