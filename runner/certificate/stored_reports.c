/* Checks a certificate's reports: the JSON one against the judged transcript, and the others
 * against that one. Only times, and the wording of another release's findings, are taken on trust.
 */
#include <stdlib.h>
#include <string.h>

#include "reports/json.h"
#include "runner/certificate/certificate.h"
#include "support/digest.h"
#include "support/file.h"

#define DATA_START "<script id=\"data\" type=\"application/json\">"

/* The digests of earlier releases' HTML pages without their headline and data, by verdict. Add a
 * release's when reports/html/ first changes after it. */
static const struct {
    enum exit_status verdict;
    const char *sha256;
} earlier_pages[] = {
    {EXIT_PASSED, "e5d54a87972f55a8966c7af7f55accb6056a1e00fc14c9f374fe14aca86cb62d"},
    {EXIT_FAILED, "27bc559f32d586f7369a7dd4dad833c0206f338e6049ce24e4f3f17ee032fe8a"},
    {EXIT_NO_VERDICT, "63d7d9ce5e1a8a3422659145db856d11b27bf36c6fd92e9c4658140df58d5acd"},
    /* Those of the samples in t/formats/1. */
    {EXIT_PASSED, "77cb73e498f9ddaa8101244ab4c3db55190ab53cad5af8358bf0d1776bf0b936"},
    {EXIT_PASSED, "977e96d7e10efb5a7c8d6e033c9e1c151f2cdbf0bba98b22e1c15e0b25ee2cad"},
};

/* Takes both. */
static bool same_json(json_t *one, json_t *other)
{
    bool same = json_equal(one, other);
    json_decref(one);
    json_decref(other);
    return same;
}

static json_t *without(json_t *object, const char *key)
{
    json_object_del(object, key);
    return object;
}

/* Removes what differs between two writings of one report. */
static json_t *lasting_head(json_t *head)
{
    return without(without(without(head, "format"), "runner"), "seconds");
}

static json_t *comparable_case(const struct case_result *result, bool with_wording)
{
    json_t *json = case_to_json(result);
    if (!with_wording && result->finding)
        json_object_set_new(json, "finding", json_integer(result->finding->line));
    return with_wording ? json : without(without(json, "cause"), "blamed");
}

static json_t *comparable_head(const struct report *report, struct issue issue)
{
    json_t *head = lasting_head(head_to_json(report));
    const char *date = report->headline.date;
    if (date && !date[strspn(date, "0123456789-")])
        without(json_object_get(head, "headline"), "date");
    return is_our_wording(issue)
               ? head
               : without(without(without(head, "causes"), "missing"), "offered_profile");
}

static json_t *comparable_vector(const struct case_result *first, struct issue issue)
{
    return issue.format == 1 ? without(vector_to_json(first), "path") : vector_to_json(first);
}

static bool cases_follow(const struct report *stated, const struct report *judged,
                         struct issue issue)
{
    bool same = stated->case_count == judged->case_count;
    for (size_t i = 0; same && i < stated->case_count; i++) {
        const struct case_result *one = &stated->cases[i], *other = &judged->cases[i];
        bool opens = !i || one->vector != one[-1].vector || other->vector != other[-1].vector;
        same =
            same_json(comparable_case(one, is_our_wording(issue)),
                      comparable_case(other, is_our_wording(issue))) &&
            (!opens || same_json(comparable_vector(one, issue), comparable_vector(other, issue)));
    }
    return same;
}

static char *rendered(enum report_kind kind, const struct report *report)
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    report_formats[kind].write(stream, report);
    fclose(stream);
    return text;
}

/* Moves the text between two marks out of `text`. Returns it, or NULL if they are not there. */
static char *cut_out(char *text, const char *opening, const char *closing)
{
    char *start = strstr(text, opening),
         *end = start ? strstr(start += strlen(opening), closing) : NULL;
    if (!end)
        return NULL;
    char *piece = allocated(strndup(start, end - start));
    memmove(start, end, strlen(end) + 1);
    return piece;
}

static bool same_data(const char *stated, const char *made)
{
    json_t *both[] = {json_loads(stated, JSON_REJECT_DUPLICATES, NULL), json_loads(made, 0, NULL)};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        lasting_head(json_object_get(both[i], "head"));
    return same_json(both[0], both[1]);
}

/* The whole text, since the reader passes over members that it has no use for. */
static bool json_follows(const char *stated, const char *made)
{
    return same_json(lasting_head(json_loads(stated, JSON_REJECT_DUPLICATES, NULL)),
                     lasting_head(json_loads(made, 0, NULL)));
}

static bool junit_follows(char *stated, char *made)
{
    char *both[] = {stated, made};
    bool are_times = true;
    for (size_t i = 0; i < 2 * COUNT_OF(both); i++) {
        char *time = cut_out(both[i / 2], i % 2 ? " time=\"" : " timestamp=\"", "\"");
        are_times &= time && !time[strspn(time, "0123456789-T:.")];
        free(time);
    }
    return are_times && !strcmp(stated, made);
}

static bool is_earlier_page(const char *page, enum exit_status verdict)
{
    struct arena arena = {0};
    const char *digest = digest_of(&arena, page, strlen(page));
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(earlier_pages); i++)
        found |= earlier_pages[i].verdict == verdict && !strcmp(earlier_pages[i].sha256, digest);
    arena_free(&arena);
    return found;
}

/* A page of format 1 had no headline. */
static bool same_slot(char *stated, char *made, const char *opening, bool may_be_empty)
{
    char *one = cut_out(stated, opening, "<"), *other = cut_out(made, opening, "<");
    bool same = same_text(one, other) || (may_be_empty && (!one || !*one));
    free(one);
    free(other);
    return same;
}

static bool html_follows(char *stated, char *made, const struct report *report)
{
    char *data[] = {cut_out(stated, DATA_START, "<"), cut_out(made, DATA_START, "<")};
    bool same = data[0] && same_slot(stated, made, "<p id=\"summary\">", false) &&
                same_slot(stated, made, "<small id=\"qualifiers\">", !report->headline.date) &&
                same_slot(stated, made, "<p id=\"tested\">", !report->headline.date) &&
                (!strcmp(stated, made) || is_earlier_page(stated, report_exit_status(report))) &&
                same_data(data[0], data[1]);
    free(data[0]);
    free(data[1]);
    return same;
}

static bool file_follows(const char *path, enum report_kind kind, const struct report *report)
{
    size_t size;
    char *stated = read_file(path, LIMIT_REPORT_BYTES, &size);
    if (!stated)
        return complain("%s: %m", path);
    char *made = rendered(kind, report);
    bool same =
        strlen(stated) == size && (kind == REPORT_JSON    ? json_follows(stated, made)
                                   : kind == REPORT_JUNIT ? junit_follows(stated, made)
                                   : kind == REPORT_HTML  ? html_follows(stated, made, report)
                                                          : !strcmp(stated, made));
    free(stated);
    free(made);
    return same || complain("%s does not follow from the evidence", report_formats[kind].file_name);
}

bool reports_follow(const char *folder, const struct report *judged, struct issue issue)
{
    struct arena arena = {0};
    struct report stated;
    const char *name = report_formats[REPORT_JSON].file_name;
    bool same = (read_json_report_verbatim(path_in(&arena, folder, name), &stated) &&
                 !stated.has_transcript && cases_follow(&stated, judged, issue) &&
                 same_json(comparable_head(&stated, issue), comparable_head(judged, issue))) ||
                complain("%s does not follow from the evidence", name);
    for (enum report_kind kind = 0; same && kind < REPORT_KIND_COUNT; kind++)
        same = file_follows(path_in(&arena, folder, report_formats[kind].file_name), kind, &stated);
    report_free(&stated);
    arena_free(&arena);
    return same;
}
