#include "runner/cli/commands.h"
#include "runner/cli/selection_flags.h"

/* A tab in the text is escaped, so that it cannot pass for the next column. */
static void put_column(const char *text, char after)
{
    print_line_safely(stdout, text);
    putchar(after);
}

static void list_case(const struct test_case *test)
{
    printf("%s\t", test->vector->info.id);
    put_column(test->name, '\t');
    printf("%u\t%s\t%s\t", test->exec_count, test->needs_inner_state ? "inner" : "core",
           test->provenance.disputed ? "disputed"
           : test->provenance.bound  ? "bound"
           : test->outcomes          ? "outcomes"
                                     : "-");
    for (enum source source = 0; source < SOURCE_COUNT; source++)
        if (test->provenance.sources >> source & 1)
            printf("%s%s", source_names[source], test->provenance.sources >> source > 1 ? "," : "");
    puts(test->provenance.sources ? "" : "-");
}

static void list_vector(const struct vector_info *vector, size_t case_count)
{
    printf("%s\t%zu\t", vector->id, case_count);
    for (const char **mnemonic = vector->mnemonics; *mnemonic; mnemonic++)
        put_column(*mnemonic, mnemonic[1] ? ',' : '\t');
    fputs(vector->mnemonics[0] ? "" : "-\t", stdout);
    put_column(vector->kind ? vector->kind : "-", '\t');
    put_column(vector->path, '\t');
    put_column(vector->summary, '\n');
}

static void list_readings(void)
{
    for (int reading = 0; reading < READING_COUNT; reading++) {
        struct reading_info info = reading_info(reading);
        printf("%s\t%u\t%s%s%s\t%s\n", info.name, erratum_info(info.erratum).number,
               info.allowed ? "allowed" : "forbidden", info.is_default ? ",default" : "",
               info.in_asl_set ? ",asl" : "", info.meaning);
    }
}

static bool asks_for_readings(const struct command_line *line)
{
    return same_text(line->arguments[0], "--readings") && !line->arguments[1];
}

enum exit_status list_command(struct command_line *line)
{
    if (asks_for_readings(line)) {
        list_readings();
        return EXIT_PASSED;
    }
    struct selection_options options = {.any_platform = true};
    struct selection selection;
    bool by_case = false, readings = false;
    add_selection_flags(line, &options);
    ADD_FLAG(line, "--cases", NULL, "a line for each case, not for each vector", .on = &by_case);
    ADD_FLAG(line, "--readings", NULL, "alone: a line for each reading of an erratum",
             .on = &readings);
    bool selected = parse_and_select(line, &options, &selection) &&
                    (!readings || complain("list --readings takes no other argument"));
    const struct test_case **cases = selection.cases.items;
    for (size_t i = 0, first = 0; selected && i < selection.cases.count; i++) {
        if (by_case) {
            list_case(cases[i]);
        } else if (i + 1 == selection.cases.count || cases[i + 1]->vector != cases[i]->vector) {
            list_vector(&cases[i]->vector->info, i + 1 - first);
            first = i + 1;
        }
    }
    selection_free(&selection);
    return selected ? EXIT_PASSED : EXIT_BAD_INPUT;
}
