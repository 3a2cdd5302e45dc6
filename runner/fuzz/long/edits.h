/* Changes to a draft. Each returns a new draft, which may not even assemble. */
#ifndef RUNNER_FUZZ_LONG_EDITS_H
#define RUNNER_FUZZ_LONG_EDITS_H

#include "runner/fuzz/long/draft.h"

/* What the registers that dropped lines wrote are set to. */
enum hoist { HOIST_NOTHING, HOIST_FIRST_VALUES, HOIST_LAST_VALUES };

/* The lines are in order. */
struct draft without_lines(const struct draft_run *run, const size_t *lines, size_t count,
                           enum hoist hoist);

/* Starts at that line, which the run reached after so many steps, and with its state there. */
struct draft starting_at(const struct draft_run *run, size_t line, uint64_t steps);

/* Drops the labels, data and origins that nothing needs. */
struct draft pruned(const struct draft_run *run);

struct draft without_unnamed_registers(const struct draft *draft);

/* The line reads an unused GPR, set to the same value, in place of its Nth queue entry. False if
 * it has no such entry. */
bool without_queue_source(const struct draft_run *run, size_t line, unsigned nth,
                          struct arena *arena, struct draft *changed);

/* Moves the first piece of code by so many bytes. */
void move_code(struct draft *draft, int64_t bytes);

#endif
