#include "reports/readings.h"

#include <stdlib.h>
#include <string.h>

#define CONTRADICTION "readings"

enum { LINE_WIDTH = 96, MOST_WITNESSES = 3 };

/* One of the sides holds. Cases that demand the same share one. */
struct demand {
    const struct readings *sides;
    size_t side_count;
    size_t operation;
    const struct case_result *first;
};

/* Readings that are chosen so far. */
struct choice {
    struct readings everywhere;
    struct readings *by_operation;
};

static struct readings joined(struct readings one, struct readings other)
{
    for (size_t i = 0; i < COUNT_OF(one.bits); i++)
        one.bits[i] |= other.bits[i];
    return one;
}

static bool includes(struct readings whole, struct readings part)
{
    struct readings both = joined(whole, part);
    return !memcmp(&both, &whole, sizeof both);
}

static bool is_by_operation(enum reading reading)
{
    return erratum_info(reading_info(reading).erratum).by_operation;
}

static struct readings part_of(struct readings set, bool by_operation)
{
    struct readings part = {0};
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(set, reading) && is_by_operation(reading) == by_operation)
            part = readings_plus(part, reading);
    return part;
}

static struct readings chosen_for(const struct choice *choice, const struct demand *demand)
{
    return joined(choice->everywhere, choice->by_operation[demand->operation]);
}

/* The sides that the choice leaves open; all of them if it includes one. */
static size_t open_sides(const struct choice *choice, const struct demand *demand)
{
    struct readings chosen = chosen_for(choice, demand);
    size_t open = 0;
    for (size_t i = 0; i < demand->side_count; i++) {
        if (includes(chosen, demand->sides[i]))
            return demand->side_count;
        open += !readings_conflict(demand->sides[i], chosen);
    }
    return open;
}

/* The demands can all be met, so only those that a choice has narrowed need a second look. */
static const struct demand *most_narrowed(const struct demands *demands,
                                          const struct choice *choice)
{
    const struct demand *found = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; fewest && i < demands->list.count; i++) {
        const struct demand *demand = &demands->list.items[i];
        size_t open = open_sides(choice, demand);
        if (open < demand->side_count && open < fewest) {
            fewest = open;
            found = demand;
        }
    }
    return found;
}

static bool can_meet_from(const struct demands *demands, const struct demand *demand,
                          struct choice choice)
{
    if (!demand)
        return true;
    struct readings *own = &choice.by_operation[demand->operation], before = *own;
    bool met = false;
    for (size_t i = 0; !met && i < demand->side_count; i++) {
        struct readings side = demand->sides[i];
        if (readings_conflict(side, chosen_for(&choice, demand)))
            continue;
        struct choice next = {joined(choice.everywhere, part_of(side, false)), choice.by_operation};
        *own = joined(before, part_of(side, true));
        met = can_meet_from(demands, most_narrowed(demands, &next), next);
        *own = before;
    }
    return met;
}

static bool can_meet(const struct demands *demands, const struct demand *further)
{
    struct choice choice = {.by_operation =
                                allocate(demands->operations.count, sizeof(struct readings))};
    bool met = can_meet_from(demands, further, choice);
    free(choice.by_operation);
    return met;
}

static struct readings all_sides(const struct readings *sides, size_t count)
{
    struct readings all = {0};
    for (size_t i = 0; i < count; i++)
        all = joined(all, sides[i]);
    return all;
}

static bool is_empty(struct readings set)
{
    return includes((struct readings){0}, set);
}

/* Operation 0 stands for none. */
static size_t number_operation(struct demands *demands, const struct case_result *result)
{
    if (!demands->operations.count)
        APPEND(demands->operations) = "";
    if (is_empty(part_of(all_sides(result->sides, result->side_count), true)))
        return 0;
    const char *name =
        result->vector->mnemonics[0] ? result->vector->mnemonics[0] : result->vector->id;
    for (size_t i = 1; i < demands->operations.count; i++)
        if (!strcasecmp(demands->operations.items[i], name))
            return i;
    APPEND(demands->operations) = name;
    return demands->operations.count - 1;
}

static bool is_demanded(const struct demands *demands, const struct demand *demand)
{
    for (size_t i = demands->list.count; i--;) {
        const struct demand *other = &demands->list.items[i];
        if (other->operation == demand->operation && other->side_count == demand->side_count &&
            !memcmp(other->sides, demand->sides, demand->side_count * sizeof *demand->sides))
            return true;
    }
    return false;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

text_list sorted_readings(struct readings set)
{
    text_list names = {0};
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(set, reading))
            APPEND(names) = reading_info(reading).name;
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

/* As in "a and b, or c". */
static const char *sides_text(const struct demand *demand, struct arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < demand->side_count; i++) {
        text_list names = sorted_readings(demand->sides[i]);
        for (size_t k = 0; k < names.count; k++)
            text = arena_adopt(arena, format("%s%s%s", text,
                                             k   ? " and "
                                             : i ? ", or "
                                                 : "",
                                             names.items[k]));
        free(names.items);
    }
    return text;
}

static bool may_contradict(const struct demand *one, const struct demand *other)
{
    struct readings all = all_sides(one->sides, one->side_count);
    return readings_conflict(one->operation == other->operation ? all : part_of(all, false),
                             all_sides(other->sides, other->side_count));
}

static void fail_case(const struct demands *demands, const struct demand *demand,
                      struct case_result *result, struct arena *arena)
{
    struct finding finding = {.line = result->line,
                              .subject = CONTRADICTION,
                              .observed = sides_text(demand, arena),
                              .steps = arena_take(arena, MOST_WITNESSES * sizeof(char *))};
    finding.message =
        arena_adopt(arena, format("the core takes %s here, and another side in an earlier case",
                                  finding.observed));
    for (size_t i = 0; i < demands->list.count && finding.step_count < MOST_WITNESSES; i++) {
        const struct demand *other = &demands->list.items[i];
        if (may_contradict(demand, other))
            finding.steps[finding.step_count++] =
                arena_adopt(arena, format("%s: %s takes %s", other->first->vector->id,
                                          other->first->name, sides_text(other, arena)));
    }
    result->status = STATUS_FAIL;
    result->finding = arena_copy(arena, &finding, sizeof finding);
}

/* False if the case has a demand that cannot be met, which `demand` then is. */
static bool add_demand(struct demands *demands, const struct case_result *result,
                       struct demand *demand)
{
    if (!result->side_count || needs_exemption(result->status))
        return true;
    *demand = (struct demand){result->sides, result->side_count, number_operation(demands, result),
                              result};
    if (is_demanded(demands, demand))
        return true;
    if (!can_meet(demands, demand))
        return false;
    APPEND(demands->list) = *demand;
    return true;
}

void reconcile_case(struct demands *demands, struct case_result *result, struct arena *arena)
{
    struct demand demand;
    if (!add_demand(demands, result, &demand))
        fail_case(demands, &demand, result, arena);
}

void demands_free(struct demands *demands)
{
    free(demands->list.items);
    free(demands->operations.items);
}

bool contradicts_others(const struct case_result *result)
{
    return result->side_count && result->finding &&
           same_text(result->finding->subject, CONTRADICTION);
}

void reconcile_report(struct report *report)
{
    struct demands demands = {0};
    for (size_t i = 0; i < report->case_count; i++) {
        struct case_result *result = &report->cases[i];
        enum status before = result->status;
        if (contradicts_others(result) && !result->dispute) {
            result->status = STATUS_PASS;
            result->finding = NULL;
        }
        reconcile_case(&demands, result, &report->arena);
        if (result->status != before) {
            result->exemption = EXEMPTION_NONE;
            result->exemption_reason = NULL;
        }
    }
    demands_free(&demands);
}

uint64_t errata_shown(const struct case_result *result)
{
    return result->side_count ? errata_of(all_sides(result->sides, result->side_count)) : 0;
}

static struct readings named_for(const struct demands *demands, size_t operation)
{
    struct readings named = {0};
    for (size_t i = 0; i < demands->list.count; i++) {
        const struct demand *demand = &demands->list.items[i];
        if (!operation || demand->operation == operation)
            named = joined(named, all_sides(demand->sides, demand->side_count));
    }
    return part_of(named, operation);
}

static bool is_taken(const struct demands *demands, enum reading reading, size_t operation)
{
    struct erratum_info erratum = erratum_info(reading_info(reading).erratum);
    for (enum reading other = erratum.first; other < erratum.end; other++) {
        struct readings side = readings_plus((struct readings){0}, other);
        if (other != reading && reading_info(other).allowed &&
            can_meet(demands, &(struct demand){&side, 1, operation, NULL}))
            return false;
    }
    return true;
}

static void join_agreeing_operations(struct taken_readings *taken, struct erratum_info erratum)
{
    size_t sides = 0;
    enum reading side = erratum.first;
    for (enum reading reading = erratum.first; reading < erratum.end; reading++)
        if (taken->operations[reading].count) {
            sides++;
            side = reading;
        }
    if (sides != 1)
        return;
    taken->everywhere = readings_plus(taken->everywhere, side);
    taken->operations[side].count = 0;
}

struct taken_readings find_readings(const struct report *report)
{
    struct demands demands = {0};
    struct taken_readings taken = {0};
    for (size_t i = 0; i < report->case_count; i++)
        add_demand(&demands, &report->cases[i], &(struct demand){0});
    for (size_t operation = 0; operation < demands.operations.count; operation++) {
        struct readings named = named_for(&demands, operation);
        for (enum reading reading = 0; reading < READING_COUNT; reading++)
            if (readings_have(named, reading) && is_taken(&demands, reading, operation))
                APPEND(taken.operations[reading]) = demands.operations.items[operation];
    }
    for (enum erratum erratum = 0; erratum < ERRATUM_COUNT; erratum++)
        join_agreeing_operations(&taken, erratum_info(erratum));
    demands_free(&demands);
    return taken;
}

void taken_readings_free(struct taken_readings *taken)
{
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        free(taken->operations[reading].items);
}

/* `indent` starts each further line. */
static void put_wrapped(FILE *stream, int column, const text_list *words, const char *indent)
{
    for (size_t i = 0; i < words->count; i++) {
        if (i && column + strlen(words->items[i]) > LINE_WIDTH)
            column = fprintf(stream, ",\n%s", indent);
        else if (i)
            column += fprintf(stream, ", ");
        print_line_safely(stream, words->items[i]);
        column += (int)strlen(words->items[i]);
    }
}

char *profile_lines(const struct report *report)
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    struct taken_readings taken = find_readings(report);
    text_list names = sorted_readings(taken.everywhere);
    if (names.count) {
        put_wrapped(stream, fprintf(stream, "readings: ["), &names, "  ");
        fputs("]\n", stream);
    }
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (taken.operations[reading].count) {
            put_wrapped(stream, fprintf(stream, "# %s, only for ", reading_info(reading).name),
                        &taken.operations[reading], "#   ");
            fputc('\n', stream);
        }
    fclose(stream);
    taken_readings_free(&taken);
    free(names.items);
    return text;
}
