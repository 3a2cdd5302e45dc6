#include "runner/drive/transcript.h"

#include <stdlib.h>
#include <string.h>

#include "adapters/pipe/protocol.h"
#include "suite/case_verdict.h"
#include "suite/readings.h"

enum { LONGEST_TOKEN = 20 };

/* Before a reply in ROLE_VALID. Transcripts of 0.1.0 have no such replies. */
enum { VALIDITY_MARK = 'v' };

/* Before a count of further replies like the last. Only a program's transcript has it. */
enum { REPEAT_MARK = '+' };

static const char *const outcome_names[] = {"not-run", "declined", "broken", "answered"};

/* By enum pto_status. An `ok` has no mark. */
static const char status_marks[] = " !?#";

/* By enum basis. Each stands in place of a value. */
static const char basis_marks[] = " ~=*";

static const char *const basis_notes[] = {"", " (unobserved)", " (self-checked)",
                                          " (self-check failed)"};

/* How many replies from `first` on are the same as the one before it. */
static size_t repeats_at(const struct exchange *exchange, size_t first)
{
    const struct reply *replies = exchange->replies.items, *last = &replies[first - 1];
    size_t end = first;
    while (end < exchange->replies.count && exchange->requests.items[end].role != ROLE_VALID &&
           replies[end].status == last->status && replies[end].basis == last->basis &&
           (last->basis != BASIS_OBSERVED ||
            (replies[end].value == last->value && replies[end].unknown == last->unknown)))
        end++;
    return end - first;
}

static char *reply_tokens(const struct exchange *exchange)
{
    char *text = allocate(exchange->replies.count + 1, LONGEST_TOKEN), *end = text;
    for (size_t i = 0; i < exchange->replies.count; i++) {
        const struct reply *reply = &exchange->replies.items[i];
        if (i)
            *end++ = ' ';
        size_t repeats = i && exchange->test->program ? repeats_at(exchange, i) : 0;
        if (repeats > 1) {
            *end++ = REPEAT_MARK;
            end = put_hex(end, repeats, 0);
            i += repeats - 1;
            continue;
        }
        if (exchange->requests.items[i].role == ROLE_VALID)
            *end++ = VALIDITY_MARK;
        if (reply->status != PTO_OK)
            *end++ = status_marks[reply->status];
        if (reply->basis != BASIS_OBSERVED)
            *end++ = basis_marks[reply->basis];
        else if (reply->status <= PTO_TRAP)
            end = put_hex(end, reply->value, reply->unknown);
    }
    return text;
}

static json_t *run_record(const struct exchange *exchange)
{
    char *tokens = reply_tokens(exchange);
    json_t *record = allocated(json_pack(
        "{ss ss ss* ss* ss*}", "outcome", outcome_names[exchange->outcome], "replies", tokens,
        "remark", exchange->remark, "problem", exchange->problem, "log", exchange->log));
    free(tokens);
    return record;
}

static json_t *outcome_records(const struct exchange *exchanges)
{
    json_t *records = allocated(json_array());
    for (size_t i = 0; i < case_of(exchanges)->outcome_count; i++)
        json_array_append_new(records, run_record(&exchanges[i]));
    return allocated(json_pack("{so}", "outcomes", records));
}

char *transcript_line(const struct exchange *exchanges)
{
    const struct test_case *test = case_of(exchanges);
    json_t *record =
        allocated(json_pack("{ss ss}", "id", test->vector->info.id, "case", test->name));
    json_object_update_new(record,
                           test->outcomes ? outcome_records(exchanges) : run_record(exchanges));
    char *line = allocated(json_dumps(record, JSON_COMPACT));
    json_decref(record);
    return line;
}

static bool awaits_validity(const struct exchange *exchange)
{
    return !exchange_complete(exchange) &&
           exchange->requests.items[exchange->replies.count].role == ROLE_VALID;
}

static bool restore_repeats(const char **cursor, const char *remark, struct exchange *exchange)
{
    uint64_t count;
    size_t taken = exchange->replies.count;
    ++*cursor;
    if (!taken || !take_hex(cursor, &count, NULL) || count > exchange->requests.count - taken)
        return false;
    while (count--)
        exchange_reply(exchange, exchange->replies.items[taken - 1], remark);
    return true;
}

static bool restore_replies(const char *at, const char *remark, struct exchange *exchange)
{
    for (; *at; at = skip_field_gap(at)) {
        if (*at == REPEAT_MARK) {
            if (!restore_repeats(&at, remark, exchange))
                return false;
            continue;
        }
        if (awaits_validity(exchange) && *at == VALIDITY_MARK && at[1])
            at++;
        else if (awaits_validity(exchange))
            exchange_reply(exchange, (struct reply){.value = 1}, NULL);
        const char *mark = strchr(status_marks + 1, *at);
        struct reply reply = {.status = mark ? mark - status_marks : PTO_OK};
        at += mark != NULL;
        const char *basis = *at && reply.status <= PTO_TRAP ? strchr(basis_marks + 1, *at) : NULL;
        reply.basis = basis ? basis - basis_marks : BASIS_OBSERVED;
        at += basis != NULL;
        if (exchange_complete(exchange) ||
            (reply.status <= PTO_TRAP && !basis && !take_hex(&at, &reply.value, &reply.unknown)))
            return false;
        exchange_reply(exchange, reply, remark);
    }
    return true;
}

static bool restore_run(json_t *record, struct exchange *exchange)
{
    const char *outcome_name, *tokens, *remark = NULL, *problem = NULL, *log = NULL;
    if (json_unpack(record, "{ss ss s?s s?s s?s}", "outcome", &outcome_name, "replies", &tokens,
                    "remark", &remark, "problem", &problem, "log", &log) ||
        !restore_replies(tokens, remark, exchange))
        return false;
    int outcome = take_name(&outcome_name, outcome_names, COUNT_OF(outcome_names));
    if (outcome < 0 || (outcome == OUTCOME_ANSWERED && !exchange_complete(exchange)))
        return false;
    exchange_abandon(exchange, outcome, copy_text(problem));
    exchange->log = copy_text(log);
    return true;
}

bool transcript_restore(const char *line, struct exchange *exchanges)
{
    const struct test_case *test = case_of(exchanges);
    json_t *record = json_loads(line, JSON_REJECT_DUPLICATES, NULL), *outcomes = NULL;
    const char *id, *name;
    bool restored =
        !json_unpack(record, "{ss ss s?o}", "id", &id, "case", &name, "outcomes", &outcomes) &&
        !strcmp(id, test->vector->info.id) && !strcmp(name, test->name) &&
        json_array_size(outcomes) == test->outcome_count;
    for (size_t i = 0; restored && i < case_run_count(test); i++)
        restored =
            restore_run(test->outcomes ? json_array_get(outcomes, i) : record, &exchanges[i]);
    json_decref(record);
    return restored;
}

void print_traffic(FILE *stream, const struct exchange *exchange)
{
    fprintf(stream, "--- %s: ", exchange->test->vector->info.id);
    print_line_safely(stream, exchange->test->name);
    if (exchange->test->parent) {
        char *names = reading_names(exchange->test->readings);
        fprintf(stream, " (the outcome of %s)", names);
        free(names);
    }
    fputc('\n', stream);
    for (size_t i = 0; i < exchange->requests.count; i++) {
        char request[LONGEST_REQUEST], reply[LONGEST_REPLY_HEAD] = "(no reply)";
        put_request(request, i + 1, &exchange->requests.items[i])[-1] = '\0';
        if (i < exchange->replies.count)
            *put_reply_head(reply, i + 1, exchange->replies.items[i]) = '\0';
        enum basis basis = i < exchange->replies.count ? exchange->replies.items[i].basis : 0;
        fprintf(stream, "%-44s %s%s\n", request, reply, basis_notes[basis]);
    }
}
