#include "adapters/image/launcher.h"

#include <ctype.h>
#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "program/plain_program.h"
#include "support/file.h"
#include "support/interrupt.h"
#include "support/text.h"

enum { LONGEST_STATUS = 64, MOST_LAST_READS = 64, OPEN_FOLDERS = 8 };

static const struct {
    const char *placeholder, *name;
} files[IMAGE_FILE_COUNT] = {{"{elf}", "image.elf"},     {"{raw}", "image.raw"},
                             {"{hex}", "image.hex"},     {"{result}", "result.bin"},
                             {"{status}", "status.txt"}, {"{trace}", "trace.jsonl"}};

/* ${elf} is the shell's. */
static bool is_at(const char *command, const char *at, const char *placeholder)
{
    return !strncmp(at, placeholder, strlen(placeholder)) && (at == command || at[-1] != '$');
}

bool command_names(const char *command, enum image_file file)
{
    for (const char *at = command; (at = strchr(at, '{')); at++)
        if (is_at(command, at, files[file].placeholder))
            return true;
    return false;
}

bool check_command(const char *command, const struct board *board)
{
    bool names_program = false;
    for (enum program_form form = 0; form < PROGRAM_FORM_COUNT; form++) {
        if (!command_names(command, (enum image_file)form))
            continue;
        if (!form_suits_board(form, board))
            return false;
        names_program = true;
    }
    if (!names_program)
        return complain("the command of --image must name its program: {elf}, {raw} or {hex}");
    return command_names(command, FILE_RESULT) || command_names(command, FILE_STATUS) ||
           complain("the command of --image must write {result}, or at least {status}");
}

static char *fill_in(const struct launcher *launcher, const struct program *program,
                     uint64_t instructions)
{
    const struct {
        const char *placeholder;
        uint64_t value;
        bool in_hex;
    } numbers[] = {{"{entry}", program->entry, true},
                   {"{result_address}", program->result_address, true},
                   {"{result_size}", program->result_size, false},
                   {"{instructions}", instructions, false}};
    const char *command = launcher->command;
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    for (const char *at = command; *at; at++) {
        size_t file = 0, number = 0;
        while (file < IMAGE_FILE_COUNT && !is_at(command, at, files[file].placeholder))
            file++;
        while (number < COUNT_OF(numbers) && !is_at(command, at, numbers[number].placeholder))
            number++;
        if (file < IMAGE_FILE_COUNT) {
            char *word = shell_word(launcher->paths[file]);
            fputs(word, stream);
            free(word);
        } else if (number < COUNT_OF(numbers)) {
            fprintf(stream, numbers[number].in_hex ? "0x%" PRIx64 : "%" PRIu64,
                    numbers[number].value);
        } else {
            fputc(*at, stream);
            continue;
        }
        at = strchr(at, '}');
    }
    fclose(stream);
    return text;
}

static bool make_folder(struct launcher *launcher)
{
    const char *parent = getenv("TMPDIR");
    char *folder = format("%s/pto-avs-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder)) {
        free(folder);
        return false;
    }
    launcher->folder = folder;
    for (enum image_file file = 0; file < IMAGE_FILE_COUNT; file++)
        if (command_names(launcher->command, file))
            launcher->paths[file] = format("%s/%s", folder, files[file].name);
    return true;
}

/* No output of an earlier program may be left to be read as this one's. */
static bool lay_out_files(struct launcher *launcher, struct program *program)
{
    if (!launcher->folder && !make_folder(launcher))
        return false;
    for (unsigned file = 0; file < IMAGE_FILE_COUNT; file++) {
        const char *path = launcher->paths[file];
        if (path &&
            ((unlink(path) && errno != ENOENT) ||
             (file < PROGRAM_FORM_COUNT && !write_program(path, file, program, launcher->board))))
            return false;
    }
    return true;
}

/* A shell would be a quarter of what a quick simulator costs, so a command that is only the path of
 * a program and plain words goes without one. Takes the command. */
static bool start_command(struct child *child, char *command)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./- ";
    char *words = copy_text(command), *rest = NULL;
    text_list arguments = {0};
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        APPEND(arguments) = word;
    APPEND(arguments) = NULL;
    const char *program = arguments.items[0], *by_shell[] = {"/bin/sh", "-c", command, NULL};
    bool is_plain = !command[strspn(command, plain)] && program && strchr(program, '/') &&
                    !access(program, X_OK);
    bool started = child_start(child, is_plain ? arguments.items : by_shell);
    free(arguments.items);
    free(words);
    free(command);
    return started;
}

/* False if the deadline or an interrupt came first. */
static bool await_exit(struct launcher *launcher, struct child *child, double seconds)
{
    double deadline = seconds_now() + seconds;
    int *streams[] = {&child->output, &child->errors};
    while (!interrupted() && seconds_now() < deadline) {
        struct pollfd events[] = {{child->output, POLLIN, 0},
                                  {child->errors, POLLIN, 0},
                                  {child->exited, POLLIN, 0},
                                  {interrupt_descriptor(), POLLIN, 0}};
        poll(events, COUNT_OF(events), milliseconds_until(deadline));
        bool exited = events[2].revents;
        for (size_t i = 0; i < COUNT_OF(streams); i++)
            for (int reads = exited ? MOST_LAST_READS : events[i].revents != 0;
                 reads && *streams[i] >= 0 && log_from_stream(&launcher->log, streams[i]);)
                reads--;
        if (exited)
            return true;
    }
    return false;
}

/* These return what is wrong with the file, or NULL. */

static char *read_output(const char *path, size_t limit, char **bytes, size_t *size)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return format("was not written");
    *bytes = read_file(path, limit, size);
    return *bytes           ? NULL
           : errno == EFBIG ? format("has more than %zu bytes", limit)
                            : format("cannot be read: %m");
}

static char *read_result(const char *path, size_t wanted, struct launch *launch)
{
    size_t size = 0;
    char *flaw = read_output(path, wanted, (char **)&launch->result, &size);
    return flaw || size == wanted ? flaw : format("has %zu bytes, not %zu", size, wanted);
}

static char *read_status(const char *path, struct launch *launch)
{
    size_t size = 0;
    char *text = NULL, *end, *flaw = read_output(path, LONGEST_STATUS, &text, &size);
    if (!text)
        return flaw;
    unsigned long long value = strtoull(text, &end, 16);
    while (isspace((unsigned char)*end))
        end++;
    if (end != text + size || (value != PTO_FINISH_PASS && value != PTO_FINISH_FAIL))
        flaw = format("holds neither 0x5555 nor 0x3333");
    launch->finish = value;
    free(text);
    return flaw;
}

static void collect(const struct launcher *launcher, const struct program *program,
                    struct launch *launch)
{
    enum image_file file = launcher->paths[FILE_RESULT] ? FILE_RESULT : FILE_STATUS;
    char *flaw = file == FILE_RESULT
                     ? read_result(launcher->paths[file], program->result_size, launch)
                     : read_status(launcher->paths[file], launch);
    if (flaw)
        launch->problem = format("the command %s, and %s %s",
                                 launch->bad_exit ? launch->bad_exit : CHILD_SUCCEEDED,
                                 files[file].placeholder, flaw);
    free(flaw);
}

static double seconds_for(const struct launcher *launcher, uint64_t instructions)
{
    double timeouts = (double)instructions / INSTRUCTIONS_IN_A_TIMEOUT;
    return launcher->startup_seconds + launcher->seconds * (timeouts > 1 ? timeouts : 1);
}

static struct launch run_command(struct launcher *launcher, struct program *program,
                                 uint64_t instructions)
{
    launcher->log.length = 0;
    launcher->last_finish = 0;
    if (!lay_out_files(launcher, program))
        return (struct launch){.problem = format("cannot write the image in TMPDIR")};
    struct child child;
    if (!start_command(&child, fill_in(launcher, program, instructions)))
        return (struct launch){.problem = format("cannot start the command: %m")};
    child_close_stream(&child.input);
    struct launch launch = {.timed_out =
                                !await_exit(launcher, &child, seconds_for(launcher, instructions))};
    char *ending = child_stop(&child);
    launch.bad_exit = same_text(ending, CHILD_SUCCEEDED) ? NULL : copy_text(ending);
    free(ending);
    if (launch.timed_out)
        launch.problem = format("timeout: the command did not end by its deadline");
    else
        collect(launcher, program, &launch);
    launcher->last_finish = launch.problem ? 0 : launch.finish;
    return launch;
}

static struct launch run_control(struct launcher *launcher, uint32_t finish)
{
    struct program control;
    struct code code = begin_plain_program(&control, launcher->board);
    emit_constant(&code, A1, finish);
    end_plain_program(&control, &code, launcher->board);
    struct launch ran =
        run_command(launcher, &control, plain_program_instructions(launcher->board));
    program_free(&control);
    if (!ran.problem && ran.finish != finish)
        ran.problem = format("{status} is stale or wrong: it holds %#x after a program that only "
                             "stores %#x to the finisher",
                             ran.finish, finish);
    return ran;
}

struct launch launch(struct launcher *launcher, struct program *program, uint64_t instructions,
                     uint32_t stale)
{
    if (launcher->board->style.self_check && launcher->last_finish != stale) {
        struct launch control = run_control(launcher, stale);
        control.is_control = true;
        if (control.problem)
            return control;
        launch_free(&control);
    }
    return run_command(launcher, program, instructions);
}

bool ended_well(const struct launch *launch)
{
    return !launch->problem && (!launch->bad_exit || launch->finish == PTO_FINISH_FAIL);
}

void launch_free(struct launch *launch)
{
    free(launch->result);
    free(launch->problem);
    free(launch->bad_exit);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void launcher_close(struct launcher *launcher)
{
    if (launcher->folder)
        nftw(launcher->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    free(launcher->folder);
    for (enum image_file file = 0; file < IMAGE_FILE_COUNT; file++)
        free(launcher->paths[file]);
}
