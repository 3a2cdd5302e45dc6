/* A check as a checkpoint: the first candidate's machine, as pto_save writes it, and then the rest.
 */
#include <stdlib.h>

#include "model/checkpoint.h"
#include "model/compare/lockstep.h"
#include "model/readings.h"

/* What follows its pointers is plain data. */
static void transfer_candidate(struct checkpoint *file, struct candidate *candidate)
{
    transfer_bytes(file, &candidate->taken, sizeof *candidate - offsetof(struct candidate, taken));
    transfer_checksum(file);
    candidate->doubt = NULL;
}

static void transfer_progress(struct checkpoint *file, struct pto_lockstep *self)
{
    transfer_layout(file, sizeof(struct candidate) << 32 | sizeof self->progress);
    transfer_bytes(file, &self->progress, sizeof self->progress);
    transfer_bytes(file, &self->rules.required_readings, sizeof self->rules.required_readings);
    transfer_bytes(file, &self->rules.clocks, sizeof self->rules.clocks);
}

enum pto_result pto_lockstep_save(struct pto_lockstep *lockstep, const char *path, const char **why)
{
    if (!is_running(lockstep) || !path)
        return refuse_because(PTO_BAD_ARGUMENT, "only a check that is still running is saved", why);
    struct candidates *all = &lockstep->candidates;
    struct checkpoint file = checkpoint_create(path);
    for (uint32_t i = 0, count = all->count; i < count; i++) {
        transfer_machine(&file, &all->items[i]->history.now->state);
        if (!i) {
            transfer_bytes(&file, &count, sizeof count);
            transfer_progress(&file, lockstep);
        }
        transfer_candidate(&file, all->items[i]);
    }
    const char *problem = checkpoint_close(&file);
    return problem ? refuse_because(PTO_BAD_FILE, problem, why) : PTO_SUCCESS;
}

/* NULL once the file has failed. */
static struct pto_machine *read_machine(struct checkpoint *file, const char *release)
{
    struct pto_machine *machine = NULL;
    if (file->why || pto_create(release, NULL, &machine, &file->why))
        return NULL;
    transfer_machine(file, &machine->state);
    if (!file->why)
        return machine;
    pto_destroy(machine);
    return NULL;
}

/* Takes the machine. A candidate that has taken another side than the required one is left out. */
static void read_candidate(struct checkpoint *file, struct pto_lockstep *self,
                           struct pto_machine *machine, struct readings required)
{
    struct candidates *all = &self->candidates;
    if (machine)
        machine_set_readings(machine, readings_with(machine_readings(machine), required));
    struct candidate *candidate = new_candidate(machine, &self->rules);
    if (!candidate) {
        checkpoint_damaged(file);
        return;
    }
    transfer_candidate(file, candidate);
    if (readings_conflict(candidate->taken, required) || (!all->count && candidate->is_ruled_out))
        free_candidate(candidate);
    else
        all->items[all->count++] = candidate;
}

static void read_candidates(struct checkpoint *file, struct pto_lockstep *self, const char *release,
                            struct pto_machine *first, uint32_t count)
{
    struct readings required = self->rules.required_readings,
                    *saved = &self->rules.required_readings;
    transfer_progress(file, self);
    self->candidates.await_parts = true;
    read_candidate(file, self, first, required);
    for (uint32_t i = 1; i < count && i < 2 * MOST_CANDIDATES && !file->why; i++)
        read_candidate(file, self, read_machine(file, release), required);
    if (!file->why && (!self->candidates.count || readings_conflict(*saved, required)))
        file->why = "the checkpoint was made under other readings";
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(required, reading))
            *saved = readings_plus(*saved, reading);
}

enum pto_result pto_lockstep_restore(const char *release, const char *path,
                                     const struct pto_lockstep_options *options,
                                     struct pto_lockstep **lockstep, const char **why)
{
    struct pto_lockstep *made;
    if (!release || !path || !lockstep)
        return refuse_because(PTO_BAD_ARGUMENT, "an argument is NULL", why);
    enum pto_result result = new_lockstep(options, &made, why);
    if (result != PTO_SUCCESS)
        return result;
    struct checkpoint file = checkpoint_open(path);
    struct pto_machine *first = read_machine(&file, release);
    uint32_t count = 0;
    transfer_bytes(&file, &count, sizeof count);
    if (count)
        read_candidates(&file, made, release, first, count);
    else if (!start_lockstep(made, first))
        checkpoint_damaged(&file);
    const char *problem = checkpoint_close(&file);
    if (problem)
        pto_lockstep_destroy(made);
    else
        *lockstep = made;
    return problem ? refuse_because(PTO_BAD_FILE, problem, why) : PTO_SUCCESS;
}
