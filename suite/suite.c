/* Finding vector files, and what holds across them. */
#include <errno.h>
#include <fts.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model/pto.h"
#include "suite/load.h"
#include "suite/load_files.h"
#include "support/digest.h"
#include "support/file.h"
#include "support/text.h"

static bool has_vector_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot &&
           (!strcasecmp(dot, ".yaml") || !strcasecmp(dot, ".yml") || !strcasecmp(dot, ".json"));
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void find_files(const char *path, text_list *files, struct arena *arena, unsigned *errors)
{
    FTS *walk =
        fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!walk) {
        *errors += !complain("'%s': %m", path);
        return;
    }
    bool found = false;
    for (FTSENT *entry; *errors < MOST_ERRORS_SHOWN && (entry = fts_read(walk));) {
        int info = entry->fts_info;
        bool named = entry->fts_level == FTS_ROOTLEVEL;
        if (!named && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (info == FTS_DNR || info == FTS_ERR || info == FTS_NS) {
            *errors += !complain("%s: %s", entry->fts_path, strerror(entry->fts_errno));
            found = true;
        } else if (info == FTS_SLNONE) { /* it may have led to a folder of vectors */
            *errors +=
                !complain("%s is a link that leads nowhere; mend or remove it", entry->fts_path);
            found = true;
        } else if (info == FTS_DEFAULT && !named && has_vector_name(entry->fts_name)) {
            *errors += !complain("%s is not a plain file", entry->fts_path); /* it might block */
            found = true;
        } else if (info != FTS_D && info != FTS_DP && info != FTS_DC &&
                   (named || has_vector_name(entry->fts_name))) {
            APPEND(*files) = arena_text(arena, entry->fts_path);
            found = true;
        }
    }
    if (*errors < MOST_ERRORS_SHOWN && errno) /* fts_read clears it at a walk's true end */
        *errors += !complain("cannot read all of %s: %m", path);
    fts_close(walk);
    if (!found && *errors < MOST_ERRORS_SHOWN)
        *errors += !complain("%s holds no .yaml, .yml or .json file", path);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp((*(const struct vector *const *)a)->info.id,
                  (*(const struct vector *const *)b)->info.id);
}

static const struct vector **sorted_by_id(const struct suite *suite)
{
    const struct vector **sorted = allocate(suite->vectors.count, sizeof(void *));
    for (size_t i = 0; i < suite->vectors.count; i++)
        sorted[i] = suite->vectors.items[i];
    qsort(sorted, suite->vectors.count, sizeof(void *), compare_ids);
    return sorted;
}

static void reject_repeated_ids(const struct suite *suite, unsigned *errors)
{
    const struct vector **sorted = sorted_by_id(suite);
    for (size_t i = 1; i < suite->vectors.count && *errors < MOST_ERRORS_SHOWN; i++) {
        const struct vector *first = sorted[i - 1], *second = sorted[i];
        if (strcmp(first->info.id, second->info.id) != 0)
            continue;
        struct input_error error = {0};
        note_error(&error, &(struct node){.line = second->id_line, .column = second->id_column},
                   "repeated id '%.100s'; %s %s", second->info.id,
                   same_file(first->info.path, second->info.path) ? "this file is also named as"
                                                                  : "it is also in",
                   first->info.path);
        print_input_error(second->info.path, &error);
        ++*errors;
    }
    free(sorted);
}

bool load_suite(struct suite *suite, const char *const *paths, size_t path_count)
{
    unsigned errors = 0;
    text_list files = {0};
    struct arena names = {0};
    for (size_t i = 0; i < path_count; i++)
        find_files(paths[i], &files, &names, &errors);
    load_files(suite, &files, &errors);
    free(files.items);
    arena_free(&names);
    reject_repeated_ids(suite, &errors);
    return !errors;
}

char *bundled_suite_path(void)
{
    static const char *const places[] = {"share/pto-avs/vectors", "vectors"};
    char *program = realpath("/proc/self/exe", NULL);
    const char *prefix = program ? dirname(dirname(program)) : ".";
    char *path = NULL;
    for (size_t i = 0; i < COUNT_OF(places) && !path; i++) {
        char *candidate = format("%s/%s", prefix, places[i]);
        path = realpath(candidate, NULL);
        free(candidate);
    }
    if (!path)
        complain("the bundled suite is not at %s/%s; name a PATH", prefix, places[0]);
    free(program);
    return path;
}

const char *suite_digest(const struct suite *suite, struct arena *arena)
{
    const struct vector **sorted = sorted_by_id(suite);
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (size_t i = 0; i < suite->vectors.count; i++) {
        digest_field(&hash, sorted[i]->info.id);
        digest_field(&hash, sorted[i]->info.sha256);
    }
    free(sorted);
    return digest_finish(&hash, arena);
}

void suite_free(struct suite *suite)
{
    pto_destroy(suite->model);
    pto_destroy(suite->faulting_model);
    free(suite->recent_lines);
    free(suite->vectors.items);
    arena_free(&suite->arena);
    *suite = (struct suite){0};
}
