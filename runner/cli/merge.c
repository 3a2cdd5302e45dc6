#include <stdlib.h>

#include "reports/console.h"
#include "reports/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/outputs.h"

struct merger {
    const text_list *paths;
    struct report *shards; /* one for each path */
    struct report whole;   /* its text belongs to the shards */
};

static bool belongs(const struct merger *merger, size_t at)
{
    const struct report *shard = &merger->shards[at];
    const char *path = merger->paths->items[at];
    if (!shard->shard_count)
        return complain("%s is not the report of a run with --shard", path);
    for (size_t i = 0; i < at; i++) {
        const struct report *other = &merger->shards[i];
        const char *difference = identity_difference(&shard->identity, &other->identity);
        if (!difference &&
            (shard->shard_count != other->shard_count || shard->selected != other->selected))
            difference = "number of shards";
        if (difference)
            return complain("%s is of another %s than %s", path, difference,
                            merger->paths->items[i]);
        if (shard->shard == other->shard)
            return complain("shard %u is repeated: %s and %s", shard->shard,
                            merger->paths->items[i], path);
    }
    return true;
}

static bool has_every_shard(const struct merger *merger)
{
    /* Shards past the number of cases are empty, and write no report. */
    const struct report *first = merger->shards;
    for (uint32_t wanted = 1; wanted <= first->shard_count && wanted <= first->selected; wanted++) {
        size_t i = 0;
        while (i < merger->paths->count && merger->shards[i].shard != wanted)
            i++;
        if (i == merger->paths->count)
            return complain("shard %u of %u is missing", wanted, first->shard_count);
    }
    return true;
}

static bool gather(struct merger *merger)
{
    struct report *whole = &merger->whole;
    size_t total = 0;
    for (size_t i = 0; i < merger->paths->count; i++)
        total += merger->shards[i].case_count;
    if (total != merger->shards->selected)
        return complain("the shards hold %zu cases, not the %zu that were selected", total,
                        merger->shards->selected);
    *whole = *merger->shards;
    whole->shard = whole->shard_count = 0;
    whole->seconds = 0;
    whole->cases = allocate(whole->case_count = total, sizeof *whole->cases);
    for (size_t i = 0; i < merger->paths->count; i++) {
        const struct report *shard = &merger->shards[i];
        whole->seconds += shard->seconds;
        whole->has_transcript &= shard->has_transcript;
        if (shard->gone.count > whole->gone.count)
            whole->gone = shard->gone;
        if (shard->identity.target_name)
            whole->identity.target_name = shard->identity.target_name;
        for (size_t k = 0; k < shard->case_count; k++) {
            struct case_result *place = &whole->cases[shard->cases[k].position];
            if (place->vector)
                return complain("%s repeats a case", merger->paths->items[i]);
            *place = shard->cases[k];
        }
    }
    for (size_t i = 1; i < total; i++)
        if (same_text(whole->cases[i].vector->id, whole->cases[i - 1].vector->id))
            whole->cases[i].vector = whole->cases[i - 1].vector;
    return true;
}

enum exit_status merge_command(struct command_line *line)
{
    struct outputs outputs = {0};
    add_output_flags(line, &outputs, USE_WRITE_MERGED);
    if (!parse_flags(line, 1, SIZE_MAX) || !begin_outputs())
        return EXIT_BAD_INPUT;
    struct merger merger = {.paths = &line->operands,
                            .shards = allocate(line->operands.count, sizeof *merger.shards)};
    bool sound = true;
    for (size_t i = 0; sound && i < line->operands.count; i++)
        sound = read_json_report(line->operands.items[i], &merger.shards[i]) && belongs(&merger, i);
    enum exit_status status = EXIT_BAD_INPUT;
    if (sound && has_every_shard(&merger) && gather(&merger)) {
        struct console console;
        status = closing_status(&merger.whole, write_outputs(&outputs, &merger.whole));
        console_begin(&console, &merger.whole);
        console_show(&console, 0, merger.whole.case_count);
        console_end(&console);
    }
    free(merger.whole.cases);
    for (size_t i = 0; i < line->operands.count; i++)
        report_free(&merger.shards[i]);
    free(merger.shards);
    return status;
}
