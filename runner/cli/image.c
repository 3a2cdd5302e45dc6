#include <inttypes.h>
#include <stdlib.h>

#include "program/harness.h"
#include "program/packing.h"
#include "program/program_file.h"
#include "reports/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/selection_flags.h"
#include "runner/cli/target_flags.h"
#include "support/file.h"

#define INDEX_FILE "images.json"

enum { INDEX_FORMAT = 1, FIRST_SEAL = 0x5ea10000 };

struct imager {
    const char *folder;
    bool writes[PROGRAM_FORM_COUNT];
    struct board board;
    json_t *images, *declined;
    struct arena arena;
};

static json_t *address_to_json(uint64_t address)
{
    return json_sprintf("0x%" PRIx64, address);
}

static json_t *name_of_case(const struct test_case *test)
{
    return allocated(json_pack("{ss ss}", "id", test->vector->info.id, "case", test->name));
}

static bool write_image(struct imager *self, const struct load *load)
{
    const char *name = arena_adopt(&self->arena, format("%05zu", json_array_size(self->images)));
    struct image image = {
        .legs = load->legs.items, .leg_count = load->legs.count, .seal = FIRST_SEAL};
    build_image(&image, &self->board);
    bool written = true;
    for (enum program_form form = 0; written && form < PROGRAM_FORM_COUNT; form++) {
        char *path = format("%s/%s.%s", self->folder, name, program_form_names[form]);
        written = !self->writes[form] || write_program(path, form, &image.program, &self->board) ||
                  complain("cannot write %s: %m", path);
        free(path);
    }
    json_t *legs = json_array();
    for (size_t i = 0; i < image.leg_count; i++) {
        json_t *leg = name_of_case(image.legs[i]->exchange->test);
        json_object_set_new(leg, "steps", json_integer((json_int_t)image.legs[i]->step_count));
        json_array_append_new(legs, leg);
    }
    json_array_append_new(self->images,
                          json_pack("{ss so sI so}", "name", name, "entry",
                                    address_to_json(image.program.entry), "result_size",
                                    (json_int_t)image.program.result_size, "legs", legs));
    image_free(&image);
    return written;
}

static void decline(struct imager *self, const struct exchange *exchange)
{
    json_t *entry = name_of_case(exchange->test);
    json_object_set_new(entry, "reason", json_string(exchange->problem));
    json_array_append_new(self->declined, entry);
    printf("%s: ", exchange->test->vector->info.id);
    print_line_safely(stdout, exchange->test->name);
    printf(": %s\n", exchange->problem);
}

static bool write_batch(struct imager *self, const struct test_case *const *cases, size_t count)
{
    struct exchange *exchanges = allocate(count, sizeof *exchanges);
    for (size_t i = 0; i < count; i++)
        plan_case(cases[i], &exchanges[i]);
    struct packing packing;
    pack_cases(&packing, exchanges, count, &self->board);
    bool written = true;
    for (size_t i = 0; written && i < packing.loads.count; i++)
        written = write_image(self, &packing.loads.items[i]);
    packing_free(&packing);
    for (size_t i = 0; i < count; i++) {
        if (exchanges[i].outcome == OUTCOME_DECLINED)
            decline(self, &exchanges[i]);
        exchange_free(&exchanges[i]);
    }
    free(exchanges);
    return written;
}

/* It goes last, so a folder that was cut short has none. */
static bool write_index(struct imager *self)
{
    const struct board *board = &self->board;
    struct atomic_file file;
    if (!atomic_open(&file, path_in(&self->arena, self->folder, INDEX_FILE)))
        return false;
    json_t *index = allocated(json_pack(
        "{si so so so so sb sO sO}", "format", INDEX_FORMAT, "isa", release_to_json(), "ram_base",
        address_to_json(board->ram_base), "finisher", address_to_json(board->finisher),
        "result_address", address_to_json(result_address(board)), "self_check",
        board->style.self_check, "images", self->images, "declined", self->declined));
    json_dumpf(index, file.stream, JSON_INDENT(1));
    fputc('\n', file.stream);
    json_decref(index);
    return atomic_commit(&file);
}

static bool write_folder(struct imager *self, const struct selection *selection)
{
    size_t total = selection->cases.count;
    for (size_t first = 0; first < total; first += CASES_IN_A_BATCH)
        if (!write_batch(self, selection->cases.items + first,
                         total - first < CASES_IN_A_BATCH ? total - first : CASES_IN_A_BATCH))
            return false;
    if (!write_index(self))
        return false;
    size_t declined = json_array_size(self->declined);
    printf("%zu cases in %zu images; %zu cannot become images\n", total - declined,
           json_array_size(self->images), declined);
    return true;
}

static bool choose_forms(struct imager *self)
{
    self->writes[PROGRAM_ELF] = true;
    for (enum program_form form = 0; form < PROGRAM_FORM_COUNT; form++)
        if (self->writes[form] && !form_suits_board(form, &self->board))
            return false;
    return true;
}

enum exit_status image_command(struct command_line *line)
{
    struct imager self = {.images = json_array(), .declined = json_array()};
    struct selection_options options = {0};
    struct selection selection;
    struct image_style style;
    bool omits_self_check = false;
    ADD_FLAG(line, "--out", "DIR", "the folder to write, which must be new or empty",
             .text = &self.folder, .use = USE_FILL);
    ADD_FLAG(line, "--raw", NULL, "also write each image as the bytes of RAM",
             .on = &self.writes[PROGRAM_RAW]);
    ADD_FLAG(line, "--hex", NULL, "also write it for $readmemh", .on = &self.writes[PROGRAM_HEX]);
    ADD_FLAG(line, "--no-self-check", NULL, "always finish with 0x5555", .on = &omits_self_check);
    add_image_flags(line, &style);
    add_selection_flags(line, &options);
    bool ready = parse_and_select(line, &options, &selection) &&
                 (self.folder || complain("image needs --out DIR"));
    style.self_check = !omits_self_check && !style.small_preamble;
    ready = ready && lay_out_board(&self.board, &selection.profile, style) && choose_forms(&self) &&
            make_empty_folder(self.folder);
    enum exit_status status = !ready                            ? EXIT_BAD_INPUT
                              : write_folder(&self, &selection) ? EXIT_PASSED
                                                                : EXIT_NO_VERDICT;
    json_decref(self.images);
    json_decref(self.declined);
    arena_free(&self.arena);
    selection_free(&selection);
    return status;
}
