#include "runner/drive/finding.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runner/drive/listing.h"
#include "runner/drive/stored_tile.h"
#include "suite/mismatch.h"
#include "suite/notation.h"

enum {
    MOST_STEPS = 40,
    MOST_VALUES_IN_A_STEP = 6,
    GRID_WIDTH = 16,
    TILE_WIDTH = 128,
    MOST_GRID_CELLS = 512
};

struct explainer {
    const struct exchange *exchange;
    struct verdict verdict;
    const struct action *action; /* that decided */
    struct arena *arena;
    struct finding *finding;
};

static const char *keep(const struct explainer *self, char *text)
{
    return arena_adopt(self->arena, text);
}

static const char *expectation(const struct explainer *self, const struct action *check,
                               enum data_type type)
{
    struct action sized = sized_check(check, &self->verdict);
    sized.type = type;
    return keep(self, expectation_text(&sized));
}

static char *step_text(const struct action *first, const struct action *end)
{
    static const char *const verbs[] = {"set", "exec", "expect", "probe"};
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    fprintf(stream, "line %u: %s ", first->line, verbs[first->kind]);
    if (first->kind == ACTION_EXEC) {
        char *instruction = instruction_text(first);
        fprintf(stream, "%s  [0x%0*" PRIx64 "]", instruction, (int)(2 * first->index),
                first->value);
        if (first->fault != FAULT_NONE)
            fprintf(stream, ", fault %s", fault_name(first->fault));
        free(instruction);
    }
    for (const struct action *at = first; first->kind != ACTION_EXEC && at < end; at++) {
        if (at - first == MOST_VALUES_IN_A_STEP) {
            fprintf(stream, " and %td more", end - at);
            break;
        }
        char *subject = action_subject(at);
        fprintf(stream, "%s%s = 0x%" PRIx64, at > first ? ", " : "", subject, at->value);
        free(subject);
    }
    fclose(stream);
    return text;
}

static const struct action *end_of_step(const struct test_case *test, const struct action *at)
{
    for (at++; at < test->actions + test->action_count && !at->starts_step;)
        at++;
    return at;
}

static void list_steps(const struct explainer *self)
{
    const struct test_case *test = self->exchange->test;
    const struct action *first = self->action + 1;
    size_t count = 0;
    while (first > test->actions && count < MOST_STEPS)
        count += (--first)->starts_step && !first->in_program;
    const char **steps = self->finding->steps =
        arena_take(self->arena, (count + 1) * sizeof *steps);
    if (first > test->actions)
        *steps++ = "(earlier steps left out)";
    for (; first <= self->action; first = end_of_step(test, first))
        if (!first->in_program)
            *steps++ = keep(self, step_text(first, end_of_step(test, first)));
    if (test->program)
        list_program(test, self->action, self->finding, self->arena);
    self->finding->step_count = steps - self->finding->steps;
}

static bool same_grid(const struct action *one, const struct action *next)
{
    return !next->starts_step && one->state == next->state &&
           (is_memory(one->state) || one->index >> 32 == next->index >> 32);
}

/* The checks of one step are consecutive requests, so each one's reply lies as far off as it does.
 */
static const char *cell_mismatch(const struct explainer *self, const struct action *check,
                                 enum data_type type)
{
    size_t at = self->verdict.request + (check - self->action);
    if (at >= self->exchange->replies.count)
        return "?";
    struct reply reply = self->exchange->replies.items[at];
    if (reply.status != REPLY_OK)
        return "?";
    struct action sized = sized_check(check, &self->verdict);
    return check_holds(&sized, reply)
               ? NULL
               : keep(self, value_text(check->state, type, checked_part(check, reply)));
}

static uint64_t address_of(const struct action *check)
{
    return check->index + check->lane_offset;
}

/* The check's own, or that of the tile if the check reads one element of it. */
static enum data_type type_shown(const struct action *check, struct stored_tile tile)
{
    unsigned bits = check->lane_bytes ? 8 * check->lane_bytes : state_table[check->state].bits;
    return check->type == TYPE_NONE && data_type_bits(tile.type) == bits ? tile.type : check->type;
}

/* Ends at `end`, or where a list, a tile's row or the row of a tile in memory does. */
static struct grid_row grid_row(const struct explainer *self, const struct action *first,
                                const struct action *end)
{
    const struct action *list = first;
    while (!list->starts_row && !list->starts_step)
        list--;
    struct stored_tile tile = {.type = TYPE_NONE};
    if (is_memory(first->state))
        tile = find_stored_tile(self->exchange->test, list, address_of(list));
    enum data_type type = type_shown(first, tile);
    if (first <= self->action)
        self->finding->grid_type = type == TYPE_NONE ? NULL : data_type_name(type);
    uint64_t base = tile.address, stride = tile.stride;
    uint64_t tile_row = stride ? (address_of(first) - base) / stride : 0;
    size_t count = 1, width = stride || !is_memory(first->state) ? TILE_WIDTH : GRID_WIDTH;
    while (first + count < end && !first[count].starts_row && count < width &&
           (!stride || (address_of(first + count) - base) / stride == tile_row))
        count++;
    const char *label = keep(self, action_subject(first));
    if (stride)
        label = keep(self, format("%s (tile row %" PRIu64 ")", label, tile_row));
    struct grid_row row = {label, count, arena_take(self->arena, count * sizeof(char *)),
                           arena_take(self->arena, count * sizeof(char *))};
    for (size_t i = 0; i < count; i++) {
        row.expected[i] = expectation(self, &first[i], type);
        row.observed[i] = cell_mismatch(self, &first[i], type);
    }
    return row;
}

static void draw_grid(const struct explainer *self)
{
    const struct action *first = self->action, *end = first + 1;
    const struct action *step_end = end_of_step(self->exchange->test, first);
    if (!is_memory(first->state) && first->state != STATE_TILE_ELEMENT &&
        first->state != STATE_SHARED_ELEMENT)
        return;
    while (!first->starts_step && same_grid(first - 1, first) &&
           !(first->starts_row && end - first > MOST_GRID_CELLS / 4) &&
           end - first < MOST_GRID_CELLS / 2)
        first--;
    while (end < step_end && same_grid(end - 1, end) && end - first < MOST_GRID_CELLS)
        end++;
    if (end - first < 2 &&
        find_stored_tile(self->exchange->test, first, address_of(first)).type == TYPE_NONE)
        return;
    LIST(struct grid_row) rows = {0};
    for (; first < end; first += rows.items[rows.count - 1].count)
        APPEND(rows) = grid_row(self, first, end);
    self->finding->grid = arena_copy(self->arena, rows.items, rows.count * sizeof *rows.items);
    self->finding->grid_rows = rows.count;
    free(rows.items);
}

const char *rerun_command(const struct test_case *test, const char *prefix, struct arena *arena)
{
    if (!prefix)
        return NULL;
    const char *path = test->vector->info.path;
    char *name = shell_word(test->name), *file = shell_word(path);
    char *command = format("%s --case %s %s%s", prefix, name, path[0] == '-' ? "-- " : "", file);
    free(name);
    free(file);
    return arena_adopt(arena, command);
}

struct finding *make_finding(const struct exchange *exchange, struct verdict verdict,
                             const char *rerun_prefix, struct arena *arena)
{
    const struct test_case *test = exchange->test;
    const struct request *request = &exchange->requests.items[verdict.request];
    struct mismatch mismatch = describe_mismatch(exchange, verdict, arena);
    struct finding *finding = arena_take(arena, sizeof *finding);
    *finding = (struct finding){.message = mismatch.message,
                                .line = test->line,
                                .subject = mismatch.subject,
                                .expected = mismatch.expected,
                                .observed = mismatch.observed,
                                .instruction = mismatch.instruction};
    struct explainer self = {exchange, verdict, &test->actions[request->action], arena, finding};
    if (is_at_a_step(exchange, verdict)) {
        finding->line = self.action->line;
        finding->action = request->action + 1;
        list_steps(&self);
    }
    if (verdict.cause == CAUSE_VALUE)
        draw_grid(&self);
    finding->log = keep(&self, copy_text(exchange->log));
    if (verdict.status != STATUS_NOT_RUN)
        finding->rerun = rerun_command(test, rerun_prefix, arena);
    return finding;
}
