#include "adapters/image/folder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "program/harness/harness.h"
#include "program/made_case.h"
#include "program/model_state.h"
#include "program/packing.h"
#include "support/file.h"
#include "support/interrupt.h"
#include "support/text.h"

#define INDEX_FILE "images.json"
#define CONTROL_NAME "must-fail"

enum { INDEX_FORMAT = 1, FIRST_SEAL = 0x5ea10000 };

/* Legs that rely on the same readings, beyond those that the core is known to take. */
struct group {
    struct readings readings;
    const struct vector *vector; /* if a core may take one of them for this operation alone */
    struct board board;
    leg_list legs;
};

struct writer {
    const struct image_folder *folder;
    struct pto_machine *model;
    LIST(struct group) groups;
    json_t *images, *alternatives, *declined, *control;
    size_t case_count, conditional_count;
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

static json_t *names_of(struct readings readings)
{
    json_t *names = json_array();
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(readings, reading))
            json_array_append_new(names, json_string(reading_info(reading).name));
    return names;
}

static bool write_forms(const struct image_folder *folder, const char *name,
                        struct program *program)
{
    bool written = true;
    for (enum program_form form = 0; written && form < PROGRAM_FORM_COUNT; form++) {
        char *path = format("%s/%s.%s", folder->path, name, program_form_names[form]);
        written = !folder->writes[form] || write_program(path, form, program, &folder->board);
        free(path);
    }
    return written;
}

/* Its entry for the index, or NULL after a complaint. */
static json_t *write_image(struct writer *self, const char *name, const struct load *load,
                           const struct board *board)
{
    struct image image = {
        .legs = load->legs.items, .leg_count = load->legs.count, .seal = FIRST_SEAL};
    build_image(&image, board);
    json_t *entry = !write_forms(self->folder, name, &image.program)
                        ? NULL
                        : json_pack("{ss so sI sI}", "name", name, "entry",
                                    address_to_json(image.program.entry), "result_size",
                                    (json_int_t)image.program.result_size, "instructions",
                                    (json_int_t)image_instructions(&image, board));
    image_free(&image);
    return entry;
}

static json_t *legs_to_json(const struct load *load)
{
    json_t *legs = json_array();
    for (size_t i = 0; i < load->legs.count; i++) {
        json_t *leg = name_of_case(load->legs.items[i]->test);
        json_object_set_new(leg, "steps",
                            json_integer((json_int_t)load->legs.items[i]->step_count));
        json_array_append_new(legs, leg);
    }
    return legs;
}

/* Empty, or such as "if-one+other/". */
static const char *subfolder_of(struct writer *self, struct readings readings)
{
    const char *name = "";
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(readings, reading))
            name = arena_adopt(&self->arena, format("%s%s%s", name, *name ? "+" : "if-",
                                                    reading_info(reading).name));
    return *name ? arena_adopt(&self->arena, format("%s/", name)) : name;
}

static bool write_load(struct writer *self, const struct group *group, const struct load *load)
{
    const char *subfolder = subfolder_of(self, group->readings);
    size_t number = json_array_size(self->images) + json_array_size(self->alternatives);
    const char *name = arena_adopt(&self->arena, format("%s%05zu", subfolder, number));
    if (*subfolder && !make_folders(path_in(&self->arena, self->folder->path, subfolder)))
        return false;
    json_t *entry = write_image(self, name, load, &group->board);
    if (!entry)
        return false;
    if (*subfolder)
        json_object_set_new(entry, "readings", names_of(group->readings));
    self->conditional_count += *subfolder != '\0';
    json_object_set_new(entry, "legs", legs_to_json(load));
    bool is_unlikely = readings_conflict(group->readings, self->folder->board.likely);
    json_array_append_new(is_unlikely ? self->alternatives : self->images, entry);
    return true;
}

/* Empties the groups. */
static bool write_groups(struct writer *self)
{
    bool written = true;
    for (size_t i = 0; i < self->groups.count; i++) {
        struct group *group = &self->groups.items[i];
        load_list loads = pack_legs(&group->legs, &group->board);
        for (size_t at = 0; written && at < loads.count; at++)
            written = write_load(self, group, &loads.items[at]);
        loads_free(&loads);
        drop_legs(&group->legs, 0);
        free(group->legs.items);
    }
    self->groups.count = 0;
    return written;
}

static struct group *group_for(struct writer *self, struct readings readings,
                               const struct test_case *test)
{
    const struct board *board = &self->folder->board;
    struct group wanted = {.board = *board};
    for (enum reading reading = 0; reading < READING_COUNT; reading++) {
        if (!readings_have(readings, reading) || is_known_to_take(board, reading))
            continue;
        wanted.readings = readings_plus(wanted.readings, reading);
        if (erratum_info(reading_info(reading).erratum).by_operation)
            wanted.vector = test->vector;
    }
    for (size_t i = 0; i < self->groups.count; i++) {
        struct group *group = &self->groups.items[i];
        if (group->vector == wanted.vector &&
            !memcmp(&group->readings, &wanted.readings, sizeof wanted.readings))
            return group;
    }
    learn_readings(&wanted.board, wanted.readings);
    APPEND(self->groups) = wanted;
    return &self->groups.items[self->groups.count - 1];
}

static const char trap_unseen[] =
    "no handler can read its trap on a core that takes trap-keeps-block (erratum 11); use run "
    "--image with {trace}";

static const char *plan_in_group(struct writer *self, const struct test_case *test,
                                 struct readings readings)
{
    struct group *group = group_for(self, readings, test);
    size_t first = group->legs.count;
    const char *reason = plan_legs(test, &group->board, self->model, &group->legs);
    for (size_t i = first; i < group->legs.count; i++)
        if (ends_in_trap(&group->legs.items[i]) && !group->legs.items[i].trap.is_seen)
            reason = trap_unseen;
    if (reason)
        drop_legs(&group->legs, first);
    return reason;
}

static const char *plan_run(struct writer *self, const struct test_case *test)
{
    const char *reason = plan_in_group(self, test, test->readings);
    struct readings readable = readings_plus(test->readings, READING_TRAP_SUSPENDS_BLOCK);
    if (reason == trap_unseen && !readings_conflict(readable, self->folder->board.known) &&
        !readings_have(test->readings, READING_TRAP_KEEPS_BLOCK))
        return plan_in_group(self, test, readable);
    return reason;
}

static void decline(struct writer *self, const struct test_case *test, const char *reason)
{
    json_t *entry = name_of_case(test);
    json_object_set_new(entry, "reason", json_sprintf("no image: %s", reason));
    if (test->parent)
        json_object_set_new(entry, "readings", names_of(test->readings));
    json_array_append_new(self->declined, entry);
    printf("%s: ", test->vector->info.id);
    print_line_safely(stdout, test->name);
    printf(": no image: %s\n", reason);
}

static void plan_outcomes(struct writer *self, const struct test_case *test)
{
    bool has_image = false;
    for (size_t i = 0; i < case_run_count(test); i++) {
        const struct test_case *run = case_run(test, i);
        if (readings_conflict(run->readings, self->folder->board.known))
            continue;
        const char *reason = plan_run(self, run);
        if (reason)
            decline(self, run, reason);
        has_image |= !reason;
    }
    self->case_count += has_image;
}

static bool write_control(struct writer *self)
{
    const struct board *board = &self->folder->board;
    struct made_case wrong = {0};
    leg_list legs = {0};
    make_sum(&wrong, board, 1, UINT64_C(1) << 63);
    plan_legs(&wrong.test, board, self->model, &legs);
    load_list loads = pack_legs(&legs, board);
    self->control = write_image(self, CONTROL_NAME, loads.items, board);
    loads_free(&loads);
    drop_legs(&legs, 0);
    free(legs.items);
    made_case_free(&wrong);
    return self->control;
}

/* It goes last, so a folder that was cut short has none. */
static bool write_index(struct writer *self)
{
    const struct board *board = &self->folder->board;
    struct atomic_file file;
    if (!atomic_open(&file, path_in(&self->arena, self->folder->path, INDEX_FILE)))
        return false;
    json_t *index = allocated(json_pack(
        "{si sO so so so sb sO* so sO sO sO}", "format", INDEX_FORMAT, "isa", self->folder->isa,
        "ram_base", address_to_json(board->ram_base), "finisher", address_to_json(board->finisher),
        "result_address", address_to_json(result_address(board)), "self_check",
        board->style.self_check, "must_fail", self->control, "readings", names_of(board->known),
        "images", self->images, "alternatives", self->alternatives, "declined", self->declined));
    json_dumpf(index, file.stream, JSON_INDENT(1));
    fputc('\n', file.stream);
    json_decref(index);
    return atomic_commit(&file);
}

static void summarize(const struct writer *self, size_t count)
{
    if (self->control)
        printf(CONTROL_NAME ".elf must finish with 0x3333; if it does not, no pass counts\n");
    if (self->conditional_count)
        printf("%zu images, in folders named if-READING, are only for a core that takes those "
               "readings; a profile can declare them\n",
               self->conditional_count);
    printf("%zu cases in %zu images; %zu cannot become images\n", self->case_count,
           json_array_size(self->images) + json_array_size(self->alternatives),
           count - self->case_count);
}

static bool write_all(struct writer *self, const struct test_case *const *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (interrupted())
            return complain("stopped before all images were written");
        plan_outcomes(self, cases[i]);
        if (((i + 1) % CASES_IN_A_BATCH == 0 || i + 1 == count) && !write_groups(self))
            return false;
    }
    if (!self->case_count)
        return complain("no case became an image, so nothing was written; choose cases that need "
                        "only core state, as --mandatory does");
    if ((self->folder->board.style.self_check && !write_control(self)) || !write_index(self))
        return false;
    summarize(self, count);
    return true;
}

bool write_image_folder(const struct image_folder *folder, const struct test_case *const *cases,
                        size_t count)
{
    struct writer self = {.folder = folder,
                          .model = on_platform(open_model(), &folder->board.platform),
                          .images = json_array(),
                          .alternatives = json_array(),
                          .declined = json_array()};
    bool written = write_all(&self, cases, count);
    for (size_t i = 0; i < self.groups.count; i++) {
        drop_legs(&self.groups.items[i].legs, 0);
        free(self.groups.items[i].legs.items);
    }
    free(self.groups.items);
    json_decref(self.images);
    json_decref(self.alternatives);
    json_decref(self.declined);
    json_decref(self.control);
    arena_free(&self.arena);
    pto_destroy(self.model);
    return written;
}
