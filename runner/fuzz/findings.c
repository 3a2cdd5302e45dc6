#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "runner/fuzz/campaign.h"
#include "runner/fuzz/new_file.h"
#include "runner/fuzz/shrink.h"
#include "runner/fuzz/vector_text.h"
#include "suite/load.h"
#include "support/interrupt.h"

struct finding_work {
    struct campaign *campaign;
    struct difference difference;
    struct fuzz_program program;
    struct suspects suspects;
    struct vector_heading heading;
    const char *path;
    const char *text, *message; /* of the vector, once it is seen to show the difference */
    struct arena arena;
};

/* In a tile program, loads and stores are mostly there to serve another operation. */
static const char *subject_of(const text_list *names)
{
    for (size_t i = names->count; i-- > 0;)
        if (!i || (!same_text(names->items[i], "TLOAD") && !same_text(names->items[i], "TSTORE")))
            return names->items[i];
    return "ILLEGAL";
}

/* The ID is the file's name, and takes a further number if that file exists. */
static void name_vector(struct finding_work *self)
{
    const struct campaign *campaign = self->campaign;
    struct vector_heading *heading = &self->heading;
    heading->mnemonics.count = 0;
    self->suspects = chief_suspects(&self->program, &heading->mnemonics);
    heading->summary = arena_adopt(
        &self->arena,
        format("A target %s program %" PRIu64 " of fuzz seed %" PRIu64 ".",
               self->difference.status == STATUS_FAIL ? "differed from the model on" : "broke on",
               self->difference.number, campaign->seed));
    for (unsigned copy = 1; copy == 1 || access(self->path, F_OK) == 0; copy++) {
        char *id =
            format(copy > 1 ? "KIT-FUZZ-%s-%" PRIu64 "-%" PRIu64 "-%u"
                            : "KIT-FUZZ-%s-%" PRIu64 "-%" PRIu64,
                   subject_of(&heading->mnemonics), campaign->seed, self->difference.number, copy);
        heading->id = arena_text(&self->arena, id);
        for (char *letter = id; *letter; letter++)
            *letter = tolower(*letter);
        self->path = arena_adopt(&self->arena, format("%s/%s.yaml", campaign->folder, id));
        free(id);
    }
}

static struct case_result examine_afresh(struct finding_work *self, const struct test_case *test)
{
    struct case_result result;
    examiner_restart(&self->campaign->examiner);
    examine(&self->campaign->examiner, &test, 1, &result, &self->arena);
    return result;
}

/* Takes the text. Loads it as `run` would, and keeps it if a new target shows the difference. */
static bool confirm(struct finding_work *self, char *text)
{
    const char *kept = arena_text(&self->arena, text);
    struct suite suite = {0};
    set_up_suite(&suite, self->campaign->oracle->profile);
    struct input_error error = {0};
    if (load_vector(&suite, self->path, text, strlen(text), &error)) {
        struct case_result result = examine_afresh(self, suite.vectors.items[0]->cases);
        if (result.status == self->difference.status) {
            self->text = kept;
            self->message = result.finding->message;
        }
    } else {
        complain("the vector made for %s does not load: %s", self->path, error.message);
    }
    suite_free(&suite);
    free(text);
    return self->text;
}

static const char *readings_met(const struct oracle *oracle, struct arena *arena)
{
    const char *names = "";
    for (enum reading reading = 0; reading < READING_COUNT; reading++) {
        struct reading_info info = reading_info(reading);
        if (readings_have(oracle->readings, reading) &&
            oracle->errata & ~oracle->undeclared & erratum_bit(info.erratum) &&
            (erratum_is_open(info.erratum) || !info.allowed))
            names = arena_adopt(arena, format("%s%s%s", names, *names ? "," : "", info.name));
    }
    return names;
}

/* Tries the vector with few checks, and then with all. */
static bool make_vector(struct finding_work *self)
{
    struct oracle *oracle = self->campaign->oracle;
    uint64_t ram = oracle->profile->ram_base;
    name_vector(self);
    oracle_run(oracle, &self->program);
    self->heading.readings = readings_met(oracle, &self->arena);
    const struct fuzz_case *made = oracle_case(oracle, &self->arena);
    struct case_result result = examine_afresh(self, &made->test);
    if (result.status != self->difference.status)
        return false;
    uint32_t line = result.finding->line;
    const struct action *deciding = &made->test.actions[line ? line - 1 : 0];
    return confirm(self, vector_text(&self->heading, made, deciding, ram)) ||
           confirm(self, vector_text(&self->heading, made, NULL, ram));
}

static void investigate(struct finding_work *self)
{
    struct campaign *campaign = self->campaign;
    generate_program(campaign, self->difference.number);
    const struct fuzz_program found = self->program = campaign->oracle->program;
    if (self->difference.step_count)
        self->program.step_count = self->difference.step_count;
    examiner_restart(&campaign->examiner);
    shrink(&self->program, self->difference.status, campaign->oracle, &campaign->examiner);
    if (make_vector(self))
        return;
    self->program = found;
    make_vector(self);
}

/* Returns how many there were, with this one. */
static size_t drop_explained(const struct finding_work *self)
{
    struct difference *differences = self->campaign->differences.items;
    size_t count = self->campaign->differences.count, kept = 0;
    for (size_t i = 1; i < count; i++)
        if (differences[i].status != self->difference.status ||
            !suspects_include(&differences[i].suspects, &self->suspects))
            differences[kept++] = differences[i];
    self->campaign->differences.count = kept;
    return count - kept;
}

static bool tell_finding(const struct finding_work *self, size_t programs)
{
    printf("%s %s: %u step%s, the likely cause in %zu program%s\n  ",
           status_names[self->difference.status], self->heading.id, self->program.step_count,
           self->program.step_count == 1 ? "" : "s", programs, programs == 1 ? "" : "s");
    if (!self->text) {
        puts("No vector: alone on a new target it does not recur. Does reset clear everything?");
        return true;
    }
    print_line_safely(stdout, self->message);
    if (!write_new_file(self->campaign->folder, self->path, self->text)) {
        printf("\n%s", self->text);
        return false;
    }
    char *path = shell_word(self->path);
    printf("\n  %s %s%s\n", self->campaign->rerun_prefix, self->path[0] == '-' ? "-- " : "", path);
    free(path);
    return true;
}

/* Failures come before errors, and short programs first, since they have the fewest suspects. */
static int compare_differences(const void *left, const void *right)
{
    const struct difference *one = left, *other = right;
    if (one->status != other->status)
        return one->status < other->status ? -1 : 1;
    if (one->step_count != other->step_count)
        return one->step_count < other->step_count ? -1 : 1;
    return one->number < other->number ? -1 : 1;
}

bool report_findings(struct campaign *campaign)
{
    bool written = true;
    if (campaign->differences.count)
        qsort(campaign->differences.items, campaign->differences.count, sizeof(struct difference),
              compare_differences);
    for (uint64_t made = 0; made < campaign->most_findings && campaign->differences.count; made++) {
        struct finding_work work = {.campaign = campaign,
                                    .difference = *campaign->differences.items};
        if (!interrupted())
            investigate(&work);
        if (!interrupted())
            written &= tell_finding(&work, drop_explained(&work));
        fflush(stdout);
        free(work.heading.mnemonics.items);
        arena_free(&work.arena);
    }
    examiner_stop(&campaign->examiner);
    return written;
}
