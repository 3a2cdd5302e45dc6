/* export and replay, for targets that have no pipe. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "adapters/batch/replay.h"
#include "adapters/pipe/protocol.h"
#include "runner/certificate/certificate.h"
#include "runner/cli/commands.h"
#include "runner/cli/run_flags.h"
#include "support/file.h"

/* Leaves room for 2^30 requests below 2^31, which a testbench's integer holds. */
enum { SEQUENCE_STARTS = 1 << 30 };

struct request_file {
    FILE *stream;
    uint64_t sequence; /* of the next request */
    bool (*take)(FILE *stream, const char *line);
};

static bool put_line(FILE *stream, const char *line)
{
    return fputs(line, stream) >= 0;
}

static bool match_line(FILE *stream, const char *line)
{
    char found[LONGEST_REQUEST];
    size_t length = strlen(line) - 1;
    return fgets(found, sizeof found, stream) && strcspn(found, "\r\n") == length &&
           !strncmp(found, line, length);
}

static bool take_request(struct request_file *file, const struct request *request)
{
    char line[LONGEST_REQUEST];
    *put_request(line, file->sequence++, request) = '\0';
    return file->take(file->stream, line);
}

static bool take_requests(struct request_file *file, const struct selection *selection)
{
    struct exchange exchange = {0};
    bool taken = take_request(file, &(struct request){.verb = VERB_HELLO});
    for (size_t i = 0; taken && i < selection->cases.count; i++) {
        const struct test_case *test = selection->cases.items[i];
        for (size_t run = 0; run < case_run_count(test); run++) {
            plan_case(case_run(test, run), &exchange);
            for (size_t k = 0; taken && k < exchange.requests.count; k++)
                taken = take_request(file, &exchange.requests.items[k]);
        }
    }
    exchange_free(&exchange);
    return taken && take_request(file, &(struct request){.verb = VERB_QUIT});
}

/* It need only differ from that of any other export. */
static uint64_t fresh_sequence_start(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t seed = (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec + ((uint64_t)getpid() << 40);
    return (seed * UINT64_C(0x9e3779b97f4a7c15) >> 32) % SEQUENCE_STARTS;
}

static bool write_requests(const char *path, const struct selection *selection)
{
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    /* A random start tells this export's replies from those of any other, even of the same cases.
     */
    take_requests(&(struct request_file){file.stream, 1 + fresh_sequence_start(), put_line},
                  selection);
    return atomic_commit(&file);
}

enum exit_status export_command(struct command_line *line)
{
    struct run run = {0};
    const char *path = NULL;
    ADD_FLAG(line, "--out", "FILE", "where the requests go", .text = &path, .use = USE_WRITE);
    add_selection_flags(line, &run.selection_options);
    bool written = parse_and_select(line, &run.selection_options, &run.selection) &&
                   (path || complain("export needs --out FILE")) &&
                   write_requests(path, &run.selection);
    run_free(&run);
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}

static bool match_requests(const char *path, const struct selection *selection,
                           struct export_span *span)
{
    struct request_file file = {.stream = fopen(path, "re"), .take = match_line};
    if (!file.stream)
        return complain("%s: %m", path);
    char first[LONGEST_REQUEST] = "";
    size_t mark = skip_byte_order_mark(first, fread(first, 1, sizeof first - 1, file.stream));
    span->hello = file.sequence = strtoull(first + mark, NULL, 16);
    fseek(file.stream, (long)mark, SEEK_SET);
    bool matches = take_requests(&file, selection);
    fclose(file.stream);
    span->quit = file.sequence - 1;
    return matches || complain("%s:%zu: this is not the export of these cases; give replay the "
                               "paths and flags that export had",
                               path, (size_t)(file.sequence - span->hello));
}

enum exit_status replay_command(struct command_line *line)
{
    struct run run = {0};
    const char *requests = NULL, *replies = NULL;
    struct export_span span = {0};
    ADD_FLAG(line, "--requests", "FILE", "what export wrote", .text = &requests, .use = USE_READ);
    ADD_FLAG(line, "--replies", "FILE", "what the target answered", .text = &replies,
             .use = USE_READ);
    add_run_flags(line, &run);
    ADD_FLAG(line, "--dut", "FILE", "record the hash of this file of the target",
             .list = &run.dut_paths, .use = USE_READ);
    bool ready =
        parse_and_select(line, &run.selection_options, &run.selection) &&
        ((requests && replies) || complain("replay needs --requests FILE and --replies FILE"));
    ready = ready && prepare_run(&run) && match_requests(requests, &run.selection, &span);
    run.report.identity.target_kind = "replay";
    bool is_testable = !ready || run_can_test_its_scope(&run);
    bool ran = ready && is_testable &&
               execute_run(&run, (struct target *[]){replay_target(replies, span)}, 1);
    enum exit_status status = ran           ? conclude_run(&run)
                              : is_testable ? EXIT_BAD_INPUT
                                            : EXIT_NO_VERDICT;
    run_free(&run);
    return status;
}
