/* A journal is a line of JSON that names the run, then a line for each case: its place in the run,
 * a space and its transcript line. */
#include "runner/drive/journal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reports/json.h"
#include "runner/drive/transcript.h"
#include "support/interrupt.h"

#define HEAD_START "{\"journal\":"

enum { JOURNAL_FORMAT = 2 };

static bool put_line(struct journal *journal, char *line)
{
    /* The write alone outlives a kill; the sync is for a power cut, and too slow for every case. */
    bool due = seconds_now() - journal->last_synced > 1;
    journal->failed = fputs(line, journal->stream) < 0 || fflush(journal->stream) ||
                      (due && fdatasync(fileno(journal->stream)));
    if (journal->failed)
        complain("cannot write the journal %s: %m; make room, and run again to resume",
                 journal->path);
    if (due)
        journal->last_synced = seconds_now();
    free(line);
    return !journal->failed;
}

static bool write_head(struct journal *journal, const struct report *report)
{
    json_t *head =
        json_pack("{si si si so}", "journal", JOURNAL_FORMAT, "shard", report->shard, "shards",
                  report->shard_count, "run", identity_to_json(&report->identity));
    char *text = allocated(json_dumps(head, JSON_COMPACT));
    bool written = put_line(journal, format("%s\n", text));
    free(text);
    json_decref(head);
    return written;
}

static bool identifies_build(const struct run_identity *identity)
{
    return is_reference_model(identity) || identity->plugin_sha256 || identity->dut_files.count;
}

static bool read_head(struct journal *journal, const char *line, const struct report *report)
{
    json_t *head = json_loads(line, 0, NULL), *run;
    int version = 0, shard, shards;
    struct run_identity identity = {0}, ours = {0};
    bool readable = !json_unpack(head, "{si si si so}", "journal", &version, "shard", &shard,
                                 "shards", &shards, "run", &run) &&
                    identity_from_json(run, &identity, &journal->arena);
    if (readable && version == 1 && runs_a_command(&identity))
        name_command(&identity, identity.target_command, &journal->arena);
    journal->knows_build = identifies_build(&identity) && identifies_build(&report->identity);
    /* As the head would hold it: a command need not be UTF-8. */
    json_t *stored = identity_to_json(&report->identity);
    readable = readable && identity_from_json(stored, &ours, &journal->arena);
    const char *difference = readable ? identity_difference(&identity, &ours) : NULL;
    if (readable && ((uint32_t)shard != report->shard || (uint32_t)shards != report->shard_count))
        difference = "shard";
    free(identity.dut_files.items);
    free(ours.dut_files.items);
    json_decref(stored);
    json_decref(head);
    if (version > JOURNAL_FORMAT)
        return complain("%s has journal format %d, which is newer than this pto-avs", journal->path,
                        version);
    if (!readable)
        return complain("%s is not a journal", journal->path);
    return !difference || complain("the journal %s is of another %s; remove it to start afresh",
                                   journal->path, difference);
}

static bool read_record(struct journal *journal, const char *line, size_t number,
                        const struct report *report)
{
    if (!journal->knows_build)
        return complain(
            "the journal %s cannot show that the target is still the same build, and is "
            "left as it is; start a new one, and add --dut FILE for each file of the "
            "target",
            journal->path);
    char *rest;
    size_t at = strtoull(line, &rest, 10);
    if (rest == line || *rest != ' ' || at >= report->case_count || journal->recorded[at])
        return complain("%s:%zu: the journal is damaged", journal->path, number);
    journal->recorded[at] = arena_text(&journal->arena, rest + 1);
    return true;
}

/* `whole` gets the bytes in whole lines. What follows them was torn by a kill or a full disk. */
static bool read_lines(struct journal *journal, const struct report *report, off_t *whole)
{
    char *line = NULL;
    size_t capacity = 0, number = 0;
    ssize_t length;
    bool sound = true;
    while (sound && (length = getline(&line, &capacity, journal->stream)) > 0 &&
           line[length - 1] == '\n') {
        sound = ++number == 1 ? read_head(journal, line, report)
                              : read_record(journal, line, number, report);
        *whole += length;
    }
    if (!number && length > 0 && strncmp(line, HEAD_START, strnlen(HEAD_START, length)) != 0)
        sound = complain("%s is not a journal", journal->path);
    free(line);
    return sound;
}

bool journal_open(struct journal *journal, const char *path, const struct report *report)
{
    *journal = (struct journal){.path = path,
                                .recorded = allocate(report->case_count, sizeof(char *)),
                                .stream = fopen(path, "a+e")};
    struct stat status;
    off_t whole = 0;
    if (!journal->stream || fstat(fileno(journal->stream), &status))
        return complain("cannot open the journal %s: %m", path);
    if (!S_ISREG(status.st_mode))
        return complain("the journal %s must be a regular file", path);
    if (flock(fileno(journal->stream), LOCK_EX | LOCK_NB))
        return complain("cannot lock the journal %s, which another run may be using: %m", path);
    if (!read_lines(journal, report, &whole))
        return false;
    if (ferror(journal->stream) || ftruncate(fileno(journal->stream), whole) ||
        fseek(journal->stream, 0, SEEK_END))
        return complain("cannot read the journal %s: %m", path);
    journal->earlier_bytes = whole;
    if (!identifies_build(&report->identity))
        complain("without --dut FILE, the journal %s cannot be resumed", path);
    return whole || write_head(journal, report);
}

void journal_add(struct journal *journal, size_t at, const struct exchange *exchange)
{
    char *line = transcript_line(exchange);
    if (!journal->failed && !put_line(journal, format("%zu %s\n", at, line)))
        interrupt_run();
    free(line);
}

void journal_withdraw(struct journal *journal)
{
    fflush(journal->stream);
    if (ftruncate(fileno(journal->stream), journal->earlier_bytes) ||
        fsync(fileno(journal->stream)))
        complain("cannot take this run's results out of the journal %s: %m; remove it",
                 journal->path);
}

void journal_close(struct journal *journal)
{
    if (journal->stream)
        fclose(journal->stream);
    free(journal->recorded);
    arena_free(&journal->arena);
}
