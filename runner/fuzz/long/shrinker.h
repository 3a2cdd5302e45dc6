/* Cuts a failing random program down to a few instructions. */
#ifndef RUNNER_FUZZ_LONG_SHRINKER_H
#define RUNNER_FUZZ_LONG_SHRINKER_H

#include "runner/fuzz/long/draft.h"
#include "runner/fuzz/long/tester.h"

struct shrink_request {
    const struct random_program *program;
    enum status status; /* a failure may take the place of an error */
    const char *id, *summary;
    double timeout;
    uint64_t most_hangs; /* candidates that may take that long */
};

struct shrunk {
    char *vector; /* NULL if the program did not go wrong again */
    struct answer answer;
    size_t instructions;
    bool has_form[FORM_COUNT], traps; /* on its path */
};

/* When interrupted, it gives the smallest so far. */
struct shrunk shrink_program(const struct shrink_request *request, struct tester *tester);
void shrunk_free(struct shrunk *shrunk);

#endif
