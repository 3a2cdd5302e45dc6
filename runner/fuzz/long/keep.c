#include "runner/fuzz/long/keep.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "reports/result.h"
#include "runner/fuzz/new_file.h"
#include "suite/case_program.h"

static bool is_taken(const struct finding_files *files, struct arena *arena)
{
    static const char *const extensions[] = {"yaml", "s", "elf"};
    bool taken = !access(files->path, F_OK);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        taken |=
            !access(arena_adopt(arena, format("%s.%s", files->long_stem, extensions[i])), F_OK);
    return taken;
}

struct finding_files name_finding(const struct long_campaign *campaign, uint64_t number,
                                  struct arena *arena)
{
    const struct generator *generator = campaign->generator;
    struct finding_files files = {
        .summary = arena_adopt(arena, format("A target went wrong on program %" PRIu64
                                             " of fuzz seed %" PRIu64 " at length %" PRIu64 ".",
                                             number, generator->seed, generator->length))};
    for (unsigned copy = 1; copy == 1 || is_taken(&files, arena); copy++) {
        char *id = format(copy > 1 ? "KIT-FUZZ-%" PRIu64 "-%" PRIu64 "-%u"
                                   : "KIT-FUZZ-%" PRIu64 "-%" PRIu64,
                          generator->seed, number, copy);
        files.id = arena_text(arena, id);
        for (char *letter = id; *letter; letter++)
            *letter = (char)tolower(*letter);
        files.path = arena_adopt(arena, format("%s/%s.yaml", campaign->folder, id));
        files.long_stem = arena_adopt(arena, format("%s/long/%s", campaign->folder, id));
        free(id);
    }
    return files;
}

char *long_vector(const struct generator *generator, const struct random_program *program,
                  const char *id, const char *summary)
{
    struct draft draft = draft_of_episodes(program, 0, program->episodes.count - 1, NULL);
    struct draft_run run;
    char *text = run_draft(&draft, &generator->scope, LIMIT_INSTRUCTIONS, &run)
                     ? draft_vector(&run, &(struct vector_style){id, summary, UINT32_MAX, true})
                     : NULL;
    draft_run_free(&run);
    draft_free(&draft);
    return text;
}

bool keep_long_program(const struct long_campaign *campaign, uint64_t number,
                       const struct random_program *program, const struct finding_files *files)
{
    char *id = format("%s-LONG", files->id), *folder = format("%s/long", campaign->folder);
    char *path = format("%s.yaml", files->long_stem);
    char *text = long_vector(campaign->generator, program, id, files->summary);
    bool written = write_new_file(folder, path, text) &&
                   write_standalone(campaign->generator, number, program, files->long_stem);
    free(text);
    free(path);
    free(folder);
    free(id);
    return written;
}

bool keep_shrunk(const struct long_campaign *campaign, const struct shrunk *shrunk,
                 const struct finding_files *files)
{
    printf("%s %s: shrunk to %zu instruction%s\n  ", status_names[shrunk->answer.status], files->id,
           shrunk->instructions, shrunk->instructions == 1 ? "" : "s");
    print_line_safely(stdout, shrunk->answer.message);
    if (!write_new_file(campaign->folder, files->path, shrunk->vector)) {
        printf("\n%s", shrunk->vector);
        return false;
    }
    char *path = shell_word(files->path);
    printf("\n  %s %s%s\n", campaign->rerun_prefix, files->path[0] == '-' ? "-- " : "", path);
    free(path);
    return true;
}
