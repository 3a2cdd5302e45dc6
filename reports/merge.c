#include "reports/merge.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "reports/json.h"
#include "reports/readings.h"

struct merger {
    struct report *whole;
    const char *first_path;
    uint32_t shard_count;
    const char **path_of_shard; /* by its number */
    LIST(struct case_result) cases;
};

static bool is_within_limits(const text_list *paths)
{
    if (paths->count > LIMIT_REPORT_SHARDS)
        return complain("merge takes at most %d reports", LIMIT_REPORT_SHARDS);
    size_t bytes = 0;
    struct stat status;
    for (size_t i = 0; i < paths->count && bytes <= LIMIT_REPORT_BYTES; i++)
        bytes += stat(paths->items[i], &status) ? 0 : status.st_size;
    return bytes <= LIMIT_REPORT_BYTES ||
           complain("the reports are together over the limit of " LIMIT_REPORT_TEXT);
}

static void take_head(struct merger *self, const struct report *shard, const char *path)
{
    struct report *whole = self->whole;
    adopt_target(&whole->identity, &shard->identity);
    whole->identity.suite_sha256 = shard->identity.suite_sha256;
    whole->identity.selection_sha256 = shard->identity.selection_sha256;
    whole->identity.profile_sha256 = shard->identity.profile_sha256;
    whole->scope = shard->scope;
    whole->out_of_scope = shard->out_of_scope;
    whole->selected = shard->selected;
    whole->has_transcript = true;
    self->first_path = path;
    self->shard_count = shard->shard_count;
    self->path_of_shard = allocate(shard->shard_count + 1, sizeof(char *));
}

static bool belongs(struct merger *self, const struct report *shard, const char *path)
{
    if (!shard->shard_count)
        return complain("%s is not the report of a run with --shard", path);
    if (!self->first_path)
        take_head(self, shard, path);
    const char *difference = identity_difference(&shard->identity, &self->whole->identity);
    if (!difference &&
        (shard->shard_count != self->shard_count || shard->selected != self->whole->selected))
        difference = "number of shards";
    if (difference)
        return complain("%s is of another %s than %s", path, difference, self->first_path);
    const char *earlier = self->path_of_shard[shard->shard];
    self->path_of_shard[shard->shard] = path;
    return !earlier || complain("shard %u is repeated: %s and %s", shard->shard, earlier, path);
}

static void take_results(struct merger *self, const struct report *shard)
{
    struct report *whole = self->whole;
    if (shard->headline.date &&
        (!whole->headline.date || strcmp(shard->headline.date, whole->headline.date) > 0))
        whole->headline = shard->headline;
    whole->seconds += shard->seconds;
    whole->has_transcript &= shard->has_transcript;
    if (shard->gone.count > whole->gone.count) {
        whole->gone.count = 0;
        for (size_t i = 0; i < shard->gone.count; i++)
            APPEND(whole->gone) = shard->gone.items[i];
    }
    if (shard->identity.target_name)
        whole->identity.target_name = shard->identity.target_name;
    if (shard->identity.plugin_sha256)
        whole->identity.plugin_sha256 = shard->identity.plugin_sha256;
    if (shard->fault.message && !whole->fault.message)
        whole->fault =
            (struct run_fault){arena_adopt(&whole->arena, format("in shard %u, %s", shard->shard,
                                                                 shard->fault.message)),
                               shard->fault.log};
    for (size_t i = 0; i < shard->case_count; i++)
        APPEND(self->cases) = shard->cases[i];
}

static bool add_shard(struct merger *self, const char *path)
{
    struct report shard;
    bool fits = read_json_report(path, &shard) && belongs(self, &shard, path);
    if (fits)
        take_results(self, &shard);
    APPEND(self->whole->more_arenas) = shard.arena;
    shard.arena = (struct arena){0};
    report_free(&shard);
    return fits;
}

static bool is_complete(const struct merger *self)
{
    /* Shards past the number of cases are empty, and write no report. */
    size_t selected = self->whole->selected;
    for (uint32_t wanted = 1; wanted <= self->shard_count && wanted <= selected; wanted++)
        if (!self->path_of_shard[wanted])
            return complain("shard %u of %u is missing", wanted, self->shard_count);
    return self->cases.count == selected ||
           complain("the shards hold %zu cases, not the %zu that were selected", self->cases.count,
                    selected);
}

static bool put_in_order(const struct merger *self)
{
    struct report *whole = self->whole;
    whole->cases = allocate(whole->case_count = self->cases.count, sizeof *whole->cases);
    for (size_t i = 0; i < self->cases.count; i++) {
        const struct case_result *result = &self->cases.items[i];
        if (whole->cases[result->position].vector)
            return complain("a shard repeats a case, at '%s' of %s", result->name,
                            result->vector->id);
        whole->cases[result->position] = *result;
    }
    for (size_t i = 1; i < whole->case_count; i++)
        if (same_text(whole->cases[i].vector->id, whole->cases[i - 1].vector->id))
            whole->cases[i].vector = whole->cases[i - 1].vector;
    return true;
}

bool merge_reports(const text_list *paths, struct report *whole)
{
    *whole = (struct report){0};
    struct merger self = {.whole = whole};
    bool merged = is_within_limits(paths);
    for (size_t i = 0; merged && i < paths->count; i++)
        merged = add_shard(&self, paths->items[i]);
    merged = merged && is_complete(&self) && put_in_order(&self);
    if (merged)
        reconcile_report(whole);
    free(self.path_of_shard);
    free(self.cases.items);
    return merged;
}
