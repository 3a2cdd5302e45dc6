#include "runner/cli/flags.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "suite/fields.h"
#include "support/file.h"

static const double longest_wait = 1e9;

static _Noreturn void print_help(const struct command_line *line)
{
    const struct command *command = line->command;
    printf("Usage: pto-avs %s %s\n%s\n%s", command->name, command->synopsis, command->summary,
           line->flags.count ? "\n" : "");
    for (size_t i = 0; i < line->flags.count; i++) {
        const struct flag *flag = &line->flags.items[i];
        printf("  %s %-*s %s\n", flag->name, 27 - (int)strlen(flag->name),
               flag->value_name ? flag->value_name : "", flag->help);
    }
    exit(EXIT_PASSED);
}

static bool take_seconds(const struct flag *flag, const char *value)
{
    char *end;
    *flag->seconds = strtod(value, &end);
    return (!*end && *flag->seconds > 0 && *flag->seconds <= longest_wait) ||
           complain("%s takes a positive number of seconds, not '%s'", flag->name, value);
}

static bool take_number(const struct flag *flag, const char *value)
{
    struct input_error error = {0};
    return read_count(&(struct node){.kind = NODE_SCALAR, .text = value}, flag->lowest,
                      flag->highest, flag->number, &error) ||
           complain("%s: %s", flag->name, error.message);
}

static bool take_value(struct flag *flag, const char *value)
{
    if (!value || !*value)
        return complain("%s needs a value: %s", flag->name, flag->value_name);
    if (flag->seen && !flag->list) {
        declare_file(value, flag->use);
        return complain("%s is given twice", flag->name);
    }
    flag->seen = true;
    if (flag->seconds)
        return take_seconds(flag, value);
    if (flag->number)
        return take_number(flag, value);
    if (flag->list)
        APPEND(*flag->list) = value;
    else
        *flag->text = value;
    return true;
}

static bool reject_flag(const struct command_line *line, const char *argument)
{
    const char **names = allocate(line->flags.count + 1, sizeof *names);
    for (size_t i = 0; i < line->flags.count; i++)
        names[i] = line->flags.items[i].name;
    const char *closest = closest_name(argument, names);
    free(names);
    if (closest)
        return complain("%s has no flag %s; did you mean %s?", line->command->name, argument,
                        closest);
    return complain("%s has no flag %s; see 'pto-avs %s --help'", line->command->name, argument,
                    line->command->name);
}

/* Moves the cursor past a value that stands in the next argument. */
static bool take_flag(struct command_line *line, char ***cursor)
{
    const char *argument = **cursor;
    for (size_t i = 0; i < line->flags.count; i++) {
        struct flag *flag = &line->flags.items[i];
        size_t length = strlen(flag->name);
        if (strncmp(argument, flag->name, length) != 0)
            continue;
        const char *rest = argument + length;
        if (!*rest && flag->on)
            return *flag->on = true;
        if (!*rest)
            return take_value(flag, (*cursor)[1] ? *++*cursor : NULL);
        if (!flag->on && (*rest == '=' || length == 2)) /* --json=FILE, -j2 */
            return take_value(flag, rest + (*rest == '='));
    }
    return reject_flag(line, argument);
}

static bool is_rewritten(const struct command_line *line, const struct flag *flag)
{
    for (size_t i = 0; flag->rewritten_by && i < line->flags.count; i++) {
        const struct flag *writer = &line->flags.items[i];
        if (!strcmp(writer->name, flag->rewritten_by))
            return writer->text && *writer->text && same_file(*writer->text, *flag->text);
    }
    return false;
}

static void declare_files(const struct command_line *line)
{
    for (size_t i = 0; i < line->operands.count; i++)
        declare_file(same_text(line->operands.items[i], "-") ? "/dev/stdin"
                                                             : line->operands.items[i],
                     USE_READ);
    for (size_t i = 0; i < line->flags.count; i++) {
        const struct flag *flag = &line->flags.items[i];
        bool is_spared = !line->operands.count && same_text(flag->name, line->mistaken_for_input);
        enum file_use use = flag->sums && *flag->sums ? USE_WRITE_SUM : flag->use;
        for (size_t k = 0; flag->list && k < flag->list->count; k++)
            declare_file(flag->list->items[k], flag->use);
        if (flag->text && *flag->text && !is_rewritten(line, flag))
            declare_file(*flag->text, is_spared ? USE_READ : use);
    }
}

bool parse_flags(struct command_line *line, size_t fewest_operands, size_t most_operands)
{
    bool flags_ended = false, sound = true;
    for (char **cursor = line->arguments; *cursor; cursor++) {
        if (flags_ended || **cursor != '-' || !(*cursor)[1])
            APPEND(line->operands) = *cursor;
        else if (!strcmp(*cursor, "--"))
            flags_ended = true;
        else if (strcmp(*cursor, "--help") != 0 && strcmp(*cursor, "-h") != 0)
            sound &= take_flag(line, &cursor);
        else if (sound)
            print_help(line);
    }
    declare_files(line);
    if (!check_outputs() || !sound)
        return false;
    if (line->operands.count < fewest_operands || line->operands.count > most_operands)
        return complain("usage: pto-avs %s %s", line->command->name, line->command->synopsis);
    return true;
}

void command_line_free(struct command_line *line)
{
    forget_files();
    free(line->flags.items);
    free(line->operands.items);
}
