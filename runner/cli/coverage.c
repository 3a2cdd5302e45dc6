#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "reports/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/machine_flags.h"
#include "runner/cli/readings_flag.h"
#include "runner/cli/selection_flags.h"
#include "runner/coverage/runs.h"
#include "runner/select/case_index.h"
#include "support/file.h"

/* A pass of an earlier version of a vector says nothing about this one. */
static bool count_passes(struct coverage *coverage, const struct selection *selection,
                         const char *path)
{
    struct report report;
    bool valid = read_json_report(path, &report), related = false;
    case_index results = index_report(&report);
    for (size_t i = 0; valid && i < selection->cases.count; i++) {
        const struct test_case *test = selection->cases.items[i];
        const struct vector_info *vector = &test->vector->info;
        const struct case_result *result = index_find(&results, vector->id, test->name);
        if (!result)
            continue;
        related = true;
        if (!same_text(result->vector->sha256, vector->sha256))
            valid = complain("%s is of another version of %s", path, vector->path);
        else if (result->status == STATUS_PASS)
            count_case(coverage, test);
    }
    free(results.items);
    report_free(&report);
    return valid && (related || complain("%s has none of the selected cases; give coverage the "
                                         "paths that the run had",
                                         path));
}

static bool write_json(const char *path, const struct coverage *coverage)
{
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    write_coverage_json(file.stream, coverage);
    return atomic_commit(&file);
}

struct coverage_options {
    struct selection_options selection;
    const char *report, *json, *readings, *dialect_name;
    bool in_full, merges;
    uint64_t step_limit;
    struct dialect dialect;
    bool all_ended; /* every program did */
};

enum input { INPUT_VECTORS, INPUT_PROGRAM, INPUT_TRACE, INPUT_COUNTS };

static bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) &&
           !strcasecmp(text + strlen(text) - strlen(ending), ending);
}

static bool is_elf(const char *path)
{
    char magic[SELFMAG];
    FILE *stream = file_has_content(path) ? fopen(path, "re") : NULL;
    bool matches = stream && fread(magic, SELFMAG, 1, stream) && !memcmp(magic, ELFMAG, SELFMAG);
    if (stream)
        fclose(stream);
    return matches;
}

static enum input kind_of(const char *path, const struct coverage_options *options)
{
    if (same_text(path, "-") || ends_with(path, ".jsonl"))
        return INPUT_TRACE;
    if (is_elf(path) || ends_with(path, ".elf"))
        return INPUT_PROGRAM;
    return options->merges && ends_with(path, ".json") ? INPUT_COUNTS : INPUT_VECTORS;
}

static bool count_elf(struct coverage *coverage, const char *path, struct coverage_options *options)
{
    struct machine_options machine = {.readings = options->readings,
                                      .profile = options->selection.profile};
    struct loaded_program loaded;
    bool valid = load_program(path, &machine, &loaded);
    struct simulation simulation = {
        .machine = loaded.machine, .program = loaded.program, .step_limit = options->step_limit};
    if (valid)
        count_program(coverage, &simulation);
    if (valid && !has_finished(&simulation)) {
        options->all_ended = false;
        printf("%s: ", path);
        tell_ending(&simulation, "the run was stopped");
    }
    unload_program(&loaded);
    return valid;
}

static bool count_input(struct coverage *coverage, const char *path,
                        struct coverage_options *options)
{
    switch (kind_of(path, options)) {
    case INPUT_PROGRAM:
        return count_elf(coverage, path, options);
    case INPUT_TRACE:
        return count_trace(coverage, path, &options->dialect);
    case INPUT_COUNTS:
        return merge_coverage(coverage, path);
    default:
        return true;
    }
}

static bool count_cases(struct coverage *coverage, const struct coverage_options *options)
{
    struct selection selection = {0};
    bool valid = select_for_outputs(&options->selection, &selection);
    coverage->selected += selection.cases.count;
    if (options->report)
        valid = valid && count_passes(coverage, &selection, options->report);
    else
        for (size_t i = 0; valid && i < selection.cases.count; i++)
            count_case(coverage, selection.cases.items[i]);
    selection_free(&selection);
    return valid;
}

static bool selects_cases(const struct coverage_options *options)
{
    const struct selection_options *chosen = &options->selection;
    return chosen->paths.count || chosen->ids.count || chosen->mnemonics.count ||
           chosen->kinds.count || chosen->names.count || chosen->core || chosen->mandatory ||
           chosen->rerun_failed || chosen->shard || options->report;
}

/* The bundled suite is counted unless there are other inputs and nothing selects cases. */
static bool count_all(struct coverage *coverage, const text_list *inputs,
                      struct coverage_options *options)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (kind_of(inputs->items[i], options) == INPUT_VECTORS)
            APPEND(options->selection.paths) = inputs->items[i];
    bool valid = (inputs->count && !selects_cases(options)) || count_cases(coverage, options);
    for (size_t i = 0; valid && i < inputs->count; i++)
        valid = count_input(coverage, inputs->items[i], options);
    return valid;
}

static void add_flags(struct command_line *line, struct coverage_options *options)
{
    add_selection_flags(line, &options->selection);
    add_readings_flag(line, &options->readings);
    ADD_FLAG(line, "--report", "REPORT", "count only the cases that passed in it",
             .text = &options->report, .use = USE_READ);
    ADD_FLAG(line, "--steps", "N", "stop a program after this many steps (10000000)",
             .number = &options->step_limit, .lowest = 1, .highest = UINT64_MAX);
    ADD_FLAG(line, "--dialect", "NAME|FILE", "that of the traces", .text = &options->dialect_name,
             .use = USE_READ);
    ADD_FLAG(line, "--merge", NULL, "the .json files are counts that --json wrote",
             .on = &options->merges);
    ADD_FLAG(line, "--full", NULL, "list the values, data types and hazards left out",
             .on = &options->in_full);
    ADD_FLAG(line, "--json", "FILE", "write all the counts as JSON", .text = &options->json,
             .use = USE_WRITE, .sums = &options->merges);
}

enum exit_status coverage_command(struct command_line *line)
{
    struct coverage_options options = {.step_limit = DEFAULT_STEP_LIMIT, .all_ended = true};
    struct coverage *coverage = new_coverage();
    struct arena arena = {0};
    struct readings readings;
    add_flags(line, &options);
    bool done =
        parse_flags(line, 0, SIZE_MAX) && choose_readings(options.readings, NULL, &readings) &&
        (!options.dialect_name || choose_dialect(options.dialect_name, &options.dialect, &arena)) &&
        count_all(coverage, &line->operands, &options) &&
        (!options.json || write_json(options.json, coverage));
    if (done)
        print_coverage(stdout, coverage, options.in_full);
    struct selection_options *chosen = &options.selection;
    text_list *lists[] = {&chosen->paths, &chosen->ids, &chosen->mnemonics, &chosen->kinds,
                          &chosen->names};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->items);
    free(coverage);
    arena_free(&arena);
    return !done ? EXIT_BAD_INPUT : options.all_ended ? EXIT_PASSED : EXIT_NO_VERDICT;
}
