#include "runner/gate/diff.h"

#include <stdlib.h>

#include "runner/select/case_index.h"

enum change { NEWLY_FAILING, CHANGED, FIXED, ADDED, GONE, UNCHANGED };
static const char *const change_names[] = {"newly failing", "changed", "fixed", "added", "gone"};

struct pair {
    const struct case_result *old, *new; /* one may be NULL */
};

struct comparison {
    LIST(struct pair) pairs[UNCHANGED];
    size_t unchanged;
    bool got_worse;
    size_t unjudged; /* cases of the new report that may hide a failure */
};

static enum change change_between(const struct case_result *old, const struct case_result *new)
{
    if (!old)
        return ADDED;
    if (new->status == STATUS_PASS)
        return old->status == STATUS_PASS ? UNCHANGED : FIXED;
    if (needs_exemption(new->status) && !needs_exemption(old->status))
        return NEWLY_FAILING;
    return old->status == new->status &&same_failure(old->finding->message, new->finding->message)
               ? UNCHANGED
               : CHANGED;
}

static void weigh(struct comparison *comparison, struct pair pair)
{
    enum change change = change_between(pair.old, pair.new);
    if (change == UNCHANGED)
        comparison->unchanged++;
    else
        APPEND(comparison->pairs[change]) = pair;
    if (!needs_exemption(pair.new->status) || is_exempt(pair.new))
        return;
    if (pair.new->status == STATUS_ERROR || pair.new->status == STATUS_NOT_RUN)
        comparison->unjudged++;
    else
        comparison->got_worse |= change != UNCHANGED;
}

static struct comparison compare(const struct report *old, const struct report *new)
{
    struct comparison comparison = {0};
    case_index old_cases = index_report(old), new_cases = index_report(new);
    for (const struct case_result *at = new->cases; at < new->cases + new->case_count; at++)
        weigh(&comparison, (struct pair){index_find(&old_cases, at->vector->id, at->name), at});
    for (const struct case_result *at = old->cases; at < old->cases + old->case_count; at++)
        if (!index_find(&new_cases, at->vector->id, at->name))
            APPEND(comparison.pairs[GONE]) = (struct pair){at, NULL};
    free(old_cases.items);
    free(new_cases.items);
    return comparison;
}

static void print_column(const char *text)
{
    putchar('\t');
    print_line_safely(stdout, text);
}

static void print_status(const struct case_result *result)
{
    print_column(result ? status_names[result->status] : "-");
    if (result && result->exemption)
        printf(" (%s)", exemption_names[result->exemption]);
}

static void print_pair(enum change change, struct pair pair)
{
    const struct case_result *latest = pair.new ? pair.new : pair.old;
    fputs(change_names[change], stdout);
    print_column(latest->vector->id);
    print_column(latest->name);
    print_status(pair.old);
    print_status(pair.new);
    print_column(pair.new &&pair.new->finding ? pair.new->finding->message : "-");
    putchar('\n');
}

/* A fix counts for the cause that the case had. */
static const struct case_result *explained(enum change change, struct pair pair)
{
    return change == FIXED || !pair.new ? pair.old : pair.new;
}

/* Prints the changes of one kind, cause by cause. Each cause gets a line in `notes`. */
static void print_by_cause(const struct comparison *comparison, enum change change,
                           const struct report *report, FILE *notes)
{
    for (size_t place = 1; place <= report->causes.count + 1; place++) {
        size_t cause = place % (report->causes.count + 1), count = 0;
        for (size_t i = 0; i < comparison->pairs[change].count; i++)
            if (explained(change, comparison->pairs[change].items[i])->cause == cause) {
                print_pair(change, comparison->pairs[change].items[i]);
                count++;
            }
        if (!count || !cause)
            continue;
        fprintf(notes, "# %zu %s: ", count, change_names[change]);
        print_line_safely(notes, report->causes.items[cause - 1].title);
        fputc('\n', notes);
    }
}

enum exit_status show_changes(const struct report *old, const struct report *new, bool allows_gone)
{
    struct comparison comparison = compare(old, new);
    char *causes;
    size_t size;
    FILE *notes = allocated(open_memstream(&causes, &size));
    for (enum change change = 0; change < UNCHANGED; change++) {
        print_by_cause(&comparison, change, change == FIXED || change == GONE ? old : new, notes);
        free(comparison.pairs[change].items);
    }
    fclose(notes);
    printf("%s# ", causes);
    free(causes);
    for (enum change change = 0; change < UNCHANGED; change++)
        printf("%zu %s, ", comparison.pairs[change].count, change_names[change]);
    printf("%zu unchanged\n", comparison.unchanged);
    if (comparison.unjudged)
        printf("# %zu of the new report's cases have no verdict\n", comparison.unjudged);
    const char *obstacle = run_obstacle(new);
    if (obstacle) {
        fputs("# the new report has no verdict: ", stdout);
        print_line_safely(stdout, obstacle);
        putchar('\n');
    }
    if (comparison.got_worse || (comparison.pairs[GONE].count && !allows_gone))
        return EXIT_FAILED;
    return comparison.unjudged || obstacle ? EXIT_NO_VERDICT : EXIT_PASSED;
}
