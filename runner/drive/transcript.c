#include "runner/drive/transcript.h"

#include <stdlib.h>
#include <string.h>

#include "adapters/pipe/protocol.h"
#include "suite/case_verdict.h"
#include "suite/readings.h"

enum { LONGEST_TOKEN = 20 };

/* Before a reply in ROLE_VALID. Transcripts of 0.1.0 have no such replies. */
enum { VALIDITY_MARK = 'v' };

/* +COUNT /PERIOD is so many replies, each like the one a period before it. The period is left out
 * if it is 1. */
enum { REPEAT_MARK = '+', PERIOD_MARK = '/' };

/* Loops are looked for only where they take up room. */
enum { LONG_PROGRAM_REPLIES = 1000, LONGEST_PERIOD = 255, SHORTEST_LOOP_REPEAT = 4 };

/* Outside a program a short run stays as it is, so that its replies are easy to count. */
enum { SHORTEST_PLAIN_REPEAT = 8 };

struct repeat {
    size_t count, period;
};

static const char *const outcome_names[] = {"not-run", "declined", "broken", "answered"};

/* By enum pto_status. An `ok` has no mark. */
static const char status_marks[] = " !?#";

/* By enum basis. Each stands in place of a value. */
static const char basis_marks[] = " ~=*";

static const char *const basis_notes[] = {"", " (unobserved)", " (self-checked)",
                                          " (self-check failed)"};

static bool same_reply(const struct reply *one, const struct reply *other)
{
    return one->status == other->status && one->basis == other->basis &&
           (one->basis != BASIS_OBSERVED ||
            (one->value == other->value && one->unknown == other->unknown));
}

/* The longest that begins at `first`. */
static struct repeat repeat_at(const struct exchange *exchange, size_t first)
{
    const struct reply *replies = exchange->replies.items;
    size_t longest = exchange->replies.count > LONG_PROGRAM_REPLIES ? LONGEST_PERIOD : 1;
    struct repeat best = {0};
    for (size_t period = 1; period <= longest && period <= first; period++) {
        size_t end = first;
        while (end < exchange->replies.count && same_reply(&replies[end], &replies[end - period]) &&
               exchange->requests.items[end].role != ROLE_VALID)
            end++;
        if (end - first > best.count && (period == 1 || end - first >= SHORTEST_LOOP_REPEAT))
            best = (struct repeat){end - first, period};
        if (best.count > LONG_PROGRAM_REPLIES) /* each multiple of the period would match too */
            break;
    }
    return best;
}

static char *put_repeat(char *end, struct repeat repeat)
{
    *end++ = REPEAT_MARK;
    end = put_hex(end, repeat.count, 0);
    if (repeat.period == 1)
        return end;
    *end++ = ' ';
    *end++ = PERIOD_MARK;
    return put_hex(end, repeat.period, 0);
}

static char *reply_tokens(const struct exchange *exchange)
{
    char *text = allocate(exchange->replies.count + 1, LONGEST_TOKEN), *end = text;
    for (size_t i = 0; i < exchange->replies.count; i++) {
        const struct reply *reply = &exchange->replies.items[i];
        if (i)
            *end++ = ' ';
        struct repeat repeat = repeat_at(exchange, i);
        if (repeat.count >= (exchange->test->program ? 2 : SHORTEST_PLAIN_REPEAT)) {
            end = put_repeat(end, repeat);
            i += repeat.count - 1;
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

static bool take_marked_hex(const char **cursor, uint64_t *value)
{
    *cursor = skip_field_gap(*cursor) + 1;
    return take_hex(cursor, value, NULL);
}

static bool restore_repeats(const char **cursor, const char *remark, struct exchange *exchange)
{
    uint64_t count, period = 1;
    size_t taken = exchange->replies.count;
    if (!take_marked_hex(cursor, &count) ||
        (*skip_field_gap(*cursor) == PERIOD_MARK && !take_marked_hex(cursor, &period)) || !period ||
        period > taken || count > exchange->requests.count - taken)
        return false;
    for (size_t i = taken; i < taken + count; i++)
        exchange_reply(exchange, exchange->replies.items[i - period], remark);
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
