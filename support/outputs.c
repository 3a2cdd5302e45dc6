#include "support/outputs.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/content.h"
#include "support/file.h"
#include "support/text.h"

struct file {
    char *path;
    char *resolved; /* NULL for an input that exists, which its inode identifies */
    enum file_use use;
    bool exists, is_refused;
    struct stat status;
};

static LIST(struct file) inputs, outputs;

static void add_file(const char *path, enum file_use use)
{
    struct file file = {.path = copy_text(path), .use = use};
    file.exists = !stat(path, &file.status);
    if (use != USE_READ || !file.exists)
        file.resolved = resolve_path(path);
    if (use == USE_READ)
        APPEND(inputs) = file;
    else
        APPEND(outputs) = file;
}

static void add_if_present(const char *path)
{
    if (file_has_content(path))
        add_file(path, USE_READ);
}

/* Quoted text is tried both whole, as a name with spaces, and in pieces, as a nested command. */
static void add_words(const char *command)
{
    static const char *const separators[] = {" \t\n'\";&|<>()=,", "'\""};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        char *copy = copy_text(command);
        for (char *rest = copy; rest;)
            add_if_present(strsep(&rest, separators[i]));
        free(copy);
    }
}

void declare_file(const char *path, enum file_use use)
{
    if (path && use == USE_RUN)
        add_words(path);
    else if (path && use != USE_NONE)
        add_file(path, use);
}

static bool is_one_file(const struct file *one, const struct file *other)
{
    if (one->exists && other->exists)
        return one->status.st_dev == other->status.st_dev &&
               one->status.st_ino == other->status.st_ino;
    return same_text(one->resolved, other->resolved);
}

static bool is_replaced(const struct file *output)
{
    return output->use >= USE_WRITE && output->use <= USE_WRITE_MERGED;
}

static bool is_standard_output(const struct file *output)
{
    struct file stream = {.exists = true};
    return !fstat(STDOUT_FILENO, &stream.status) && is_one_file(output, &stream);
}

static bool spares_inputs(const struct file *output)
{
    for (size_t i = 0; i < inputs.count; i++)
        if (is_one_file(output, &inputs.items[i]))
            return complain("%s is also read or written as something else; name another file",
                            output->path);
    return true;
}

static bool lies_in(const struct file *file, const struct file *folder)
{
    size_t length = strlen(folder->resolved);
    return !strncmp(file->resolved, folder->resolved, length) && file->resolved[length] == '/';
}

static bool spares_outputs(const struct file *output)
{
    for (const struct file *other = outputs.items; other < outputs.items + outputs.count; other++) {
        if (other < output && is_one_file(output, other))
            return complain("%s is also read or written as something else; name another file",
                            output->path);
        if (other->use == USE_FILL && lies_in(output, other))
            return complain("%s is in %s, which this command fills; name a file outside it",
                            output->path, other->path);
    }
    return !is_replaced(output) || !is_standard_output(output) ||
           complain("%s is also standard output; name another file", output->path);
}

static bool folder_has(const char *folder, const char *name)
{
    char *path = format("%s/%s", folder, name);
    bool found = !access(path, F_OK);
    free(path);
    return found;
}

/* Even a new file would spoil one, since its manifest lists all that the folder holds. */
static bool spares_certificates(const struct file *output)
{
    char *copy = copy_text(output->resolved), *folder = copy;
    while (!folder_has(folder, ".") && strlen(folder) > 1)
        folder = dirname(folder);
    bool spared = !folder_has(folder, "certificate.json") || !folder_has(folder, "SHA256SUMS") ||
                  complain("%s is not empty: it holds a certificate, which %s would change; name "
                           "another place",
                           folder, output->path);
    free(copy);
    return spared;
}

static bool writes_the_like(enum file_use use, enum content content)
{
    switch (content) {
    case CONTENT_COUNTS:
        return use != USE_WRITE_SUM;
    case CONTENT_REPORT:
        return use == USE_WRITE_REPORT || use == USE_WRITE_MERGED;
    case CONTENT_SHARD:
        return use == USE_WRITE_REPORT;
    case CONTENT_PROGRAM:
        return use == USE_WRITE_PROGRAM;
    case CONTENT_CHECKPOINT:
        return use == USE_WRITE_CHECKPOINT;
    case CONTENT_TRACE:
        return use == USE_WRITE_TRACE || use == USE_APPEND; /* a target may log its trace */
    default:
        return content != CONTENT_INPUT;
    }
}

/* As when a flag's value is forgotten, and it takes the first file of a glob. */
static bool may_replace(const struct file *output, enum content content, const char *what)
{
    return writes_the_like(output->use, content) ||
           complain("%s holds %s, and is not written over; name another file or remove it",
                    output->path, what);
}

static bool check_output(const struct file *output)
{
    if (output->use < USE_ADD_TO && is_stream_path(output->path))
        return can_write_file(output->path);
    if (!spares_inputs(output) || !spares_outputs(output) || !spares_certificates(output))
        return false;
    if (output->use >= USE_UPDATE)
        return true;
    const char *what = NULL;
    enum content content = content_of(output->path, &what);
    if (output->use == USE_APPEND)
        return content == CONTENT_UNKNOWN || may_replace(output, content, what);
    return may_replace(output, content, what) &&
           (content == CONTENT_UNKNOWN || remove_old_output(output->path)) &&
           can_write_file(output->path);
}

bool check_outputs(void)
{
    bool safe = true;
    for (struct file *output = outputs.items; output && output < outputs.items + outputs.count;
         output++) {
        output->exists = !stat(output->path, &output->status);
        output->is_refused = output->is_refused || !check_output(output);
        safe &= !output->is_refused;
    }
    return safe;
}

bool begin_outputs(void)
{
    bool safe = check_outputs();
    for (size_t i = 0; safe && i < outputs.count; i++)
        safe = !is_replaced(&outputs.items[i]) || remove_old_output(outputs.items[i].path);
    return safe;
}

static void free_files(struct file *files, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(files[i].path);
        free(files[i].resolved);
    }
    free(files);
}

void forget_files(void)
{
    free_files(inputs.items, inputs.count);
    free_files(outputs.items, outputs.count);
    memset(&inputs, 0, sizeof inputs);
    memset(&outputs, 0, sizeof outputs);
}
