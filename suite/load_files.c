#include "suite/load_files.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "suite/load.h"

enum { MOST_LOADERS = 8 };

/* One of the two, unless the file was never reached. */
struct loaded_file {
    struct vector *vector;
    struct input_error *error;
};

struct loading {
    const text_list *paths;
    struct loaded_file *files;
    atomic_size_t taken, failed;
};

struct loader {
    struct loading *loading;
    struct suite part;
    pthread_t thread;
};

static struct loaded_file load_file(struct suite *part, const char *path)
{
    struct input_error error = {0};
    size_t size;
    char *bytes = read_input(path, &size, &error);
    bool loaded = bytes && load_vector(part, path, bytes, size, &error);
    free(bytes);
    if (loaded)
        return (struct loaded_file){.vector = part->vectors.items[--part->vectors.count]};
    return (struct loaded_file){.error = arena_copy(&part->arena, &error, sizeof error)};
}

/* Files are taken in order, so the errors that are shown do not depend on the timing. */
static void *take_files(void *context)
{
    struct loader *loader = context;
    struct loading *loading = loader->loading;
    while (loading->failed < MOST_ERRORS_SHOWN) {
        size_t at = loading->taken++;
        if (at >= loading->paths->count)
            break;
        loading->files[at] = load_file(&loader->part, loading->paths->items[at]);
        if (loading->files[at].error)
            loading->failed++;
    }
    return NULL;
}

static size_t loaders_for(size_t file_count)
{
    cpu_set_t cores;
    size_t count = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    count = count < MOST_LOADERS ? count : MOST_LOADERS;
    return count < file_count ? count : file_count;
}

/* An empty suite that is set up as the whole is. */
static struct suite part_of_suite(struct suite *whole)
{
    struct suite part = {.whole = whole};
    memcpy(&part, whole, offsetof(struct suite, vectors));
    return part;
}

static void run_loaders(struct suite *suite, struct loading *loading)
{
    struct loader loaders[MOST_LOADERS];
    size_t wanted = loaders_for(loading->paths->count), count = 0;
    for (; count < wanted; count++) {
        loaders[count] = (struct loader){.loading = loading, .part = part_of_suite(suite)};
        if (count && pthread_create(&loaders[count].thread, NULL, take_files, &loaders[count]))
            break;
    }
    for (size_t i = 0; i < count; i++) {
        if (i)
            pthread_join(loaders[i].thread, NULL);
        else
            take_files(loaders);
        arena_join(&suite->arena, &loaders[i].part.arena);
        suite_free(&loaders[i].part);
    }
}

void load_files(struct suite *suite, const text_list *paths, unsigned *errors)
{
    struct loading loading = {.paths = paths,
                              .files = allocate(paths->count, sizeof *loading.files)};
    run_loaders(suite, &loading);
    for (size_t i = 0; i < paths->count && *errors < MOST_ERRORS_SHOWN; i++) {
        if (loading.files[i].vector) {
            APPEND(suite->vectors) = loading.files[i].vector;
        } else {
            print_input_error(paths->items[i], loading.files[i].error);
            ++*errors;
        }
    }
    free(loading.files);
}
