#include "adapters/image/folder.h"
#include "reports/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/readings_flag.h"
#include "runner/cli/selection_flags.h"
#include "runner/cli/target_flags.h"
#include "suite/load.h"
#include "support/file.h"

static bool choose_forms(struct image_folder *folder)
{
    folder->writes[PROGRAM_ELF] = true;
    for (enum program_form form = 0; form < PROGRAM_FORM_COUNT; form++)
        if (folder->writes[form] && !form_suits_board(form, &folder->board))
            return false;
    return true;
}

static bool choose_board(struct board *board, const struct profile *profile,
                         const char *reading_names, struct image_style style)
{
    struct readings readings;
    if (!choose_readings(reading_names, profile, &readings) ||
        !lay_out_board(board, profile, readings, style))
        return false;
    if (reading_names)
        learn_readings(board, readings);
    if (!readings_have(readings, READING_RELATIVE_TILE_SOURCES))
        board->filler_type = TYPE_NONE;
    return true;
}

enum exit_status image_command(struct command_line *line)
{
    struct image_folder folder = {.isa = release_to_json()};
    struct selection_options options = {0};
    struct selection selection;
    struct image_style style;
    const char *reading_names = NULL;
    bool omits_self_check = false;
    ADD_FLAG(line, "--out", "DIR", "the folder to write, which must be new or empty",
             .text = &folder.path, .use = USE_FILL);
    ADD_FLAG(line, "--raw", NULL, "also write each image as the bytes of RAM",
             .on = &folder.writes[PROGRAM_RAW]);
    ADD_FLAG(line, "--hex", NULL, "also write it for $readmemh", .on = &folder.writes[PROGRAM_HEX]);
    ADD_FLAG(line, "--no-self-check", NULL, "always finish with 0x5555", .on = &omits_self_check);
    add_image_flags(line, &style);
    add_readings_flag(line, &reading_names);
    add_selection_flags(line, &options);
    bool ready = parse_and_select(line, &options, &selection) &&
                 (folder.path || complain("image needs --out DIR")) &&
                 suite_is_intact(&selection, suite_digest(&selection.suite, &selection.arena));
    style.self_check = !omits_self_check && !style.small_preamble;
    ready = ready && choose_board(&folder.board, &selection.profile, reading_names, style) &&
            choose_forms(&folder) && make_empty_folder(folder.path);
    enum exit_status status =
        !ready ? EXIT_BAD_INPUT
        : write_image_folder(&folder, selection.cases.items, selection.cases.count)
            ? EXIT_PASSED
            : EXIT_NO_VERDICT;
    json_decref(folder.isa);
    selection_free(&selection);
    return status;
}
