#include "suite/profile.h"

#include <stdlib.h>
#include <string.h>

#include "suite/case_program.h"
#include "suite/fields.h"
#include "suite/readings.h"
#include "support/digest.h"

enum { DEFAULT_RAM_SIZE = 1 << 20, RAM_ALIGNMENT = 0x10000, DEFAULT_FINISHER = 0x10009000 };

const char *const feature_names[] = {"commands", "alu", "agu",  "bru",  "amo",    "fsu",     "sys",
                                     "vec",      "sfu", "tlsu", "cube", "shared", "illegal", NULL};

static const char *const keys[] = {"format",    "name",       "revision", "isa",      "features",
                                   "mnemonics", "data_types", "ram_base", "entry",    "finisher",
                                   "readings",  "ram_size",   "unmapped", "platform", NULL};
enum {
    FORMAT,
    NAME,
    REVISION,
    ISA,
    FEATURES,
    MNEMONICS,
    DATA_TYPES,
    RAM_BASE,
    ENTRY,
    FINISHER,
    READINGS,
    RAM_SIZE,
    UNMAPPED,
    PLATFORM
};

typedef bool declarer(struct profile *profile, const struct node *item, struct input_error *error);

void declare_feature(struct profile *profile, enum feature feature)
{
    for (size_t i = 0; i < FORM_COUNT; i++)
        profile->has_form[i] |=
            feature == (form_is(&forms[i], FORM_BINDS_SHARED) ? FEATURE_SHARED
                                                              : (enum feature)forms[i].family);
    for (size_t i = 0; i < TILE_OP_COUNT; i++)
        profile->has_operation[i] |= feature == FEATURE_VEC + tile_operations[i].engine;
    profile->traps_illegal_words |= feature == FEATURE_ILLEGAL;
}

void default_profile(struct profile *profile)
{
    *profile = (struct profile){
        .finisher = DEFAULT_FINISHER, .ram_size = LIMIT_RAM_BYTES, .traps_illegal_words = true};
    memset(profile->has_form, true, sizeof profile->has_form);
    memset(profile->has_operation, true, sizeof profile->has_operation);
    memset(profile->has_type, true, sizeof profile->has_type);
}

static bool read_feature(struct profile *profile, const struct node *item,
                         struct input_error *error)
{
    int feature;
    if (!read_choice(item, "feature", feature_names, &feature, error))
        return false;
    declare_feature(profile, feature);
    return true;
}

static bool read_mnemonic(struct profile *profile, const struct node *item,
                          struct input_error *error)
{
    const char *name;
    if (!read_text(item, "a mnemonic", &name, error))
        return false;
    const struct tile_operation *operation = tile_operation_by_name(name);
    bool known = operation;
    if (operation)
        profile->has_operation[operation->id] = true;
    for (size_t i = 0; i < FORM_COUNT; i++)
        if (!strcasecmp(forms[i].mnemonic, name))
            known = profile->has_form[i] = true;
    return known ||
           REJECT(error, item, "'%.80s' is neither an instruction nor a tile operation", name);
}

static bool read_type(struct profile *profile, const struct node *item, struct input_error *error)
{
    enum data_type type;
    if (!read_data_type(item, "a data type", &type, error))
        return false;
    profile->has_type[type] = true;
    return true;
}

/* Declares each item of a list, and adds the list to the words of the scope. */
static bool read_list(struct profile *profile, const struct node *list, declarer *declare,
                      FILE *words, struct input_error *error)
{
    if (!list)
        return true;
    const struct node *items;
    size_t count = one_or_many(list, &items);
    fprintf(words, "%s%s: %s", ftell(words) ? "; " : "", list[-1].text, count ? "" : "none");
    for (size_t i = 0; i < count; i++) {
        if (!declare(profile, &items[i], error))
            return false;
        fprintf(words, "%s%s", i ? ", " : "", items[i].text);
    }
    return true;
}

static bool declares_everything(const struct profile *profile)
{
    return profile->traps_illegal_words &&
           !memchr(profile->has_form, false, sizeof profile->has_form) &&
           !memchr(profile->has_operation, false, sizeof profile->has_operation) &&
           !memchr(profile->has_type, false, sizeof profile->has_type);
}

static bool read_scope(struct profile *profile, const struct node *const *field,
                       struct arena *arena, struct input_error *error)
{
    if (field[FEATURES] || field[MNEMONICS]) {
        memset(profile->has_form, false, sizeof profile->has_form);
        memset(profile->has_operation, false, sizeof profile->has_operation);
        profile->traps_illegal_words = false;
    }
    for (unsigned code = 0; field[DATA_TYPES] && code < TYPE_CODES; code++)
        profile->has_type[code] = !data_type_bits(code);
    char *text;
    size_t size;
    FILE *words = allocated(open_memstream(&text, &size));
    bool read = read_list(profile, field[FEATURES], read_feature, words, error) &&
                read_list(profile, field[MNEMONICS], read_mnemonic, words, error) &&
                read_list(profile, field[DATA_TYPES], read_type, words, error);
    fclose(words);
    profile->scope = declares_everything(profile) ? NULL : arena_text(arena, text);
    free(text);
    return read;
}

static bool read_address(const struct node *node, uint64_t ram_base, uint64_t alignment,
                         uint64_t *address, struct input_error *error)
{
    struct number number;
    if (!node)
        return true;
    if (!parse_number(node, node->text, 64, ram_base, &number, error))
        return false;
    if (number.value % alignment || number.value > INT64_MAX)
        return REJECT(error, node, "%s must be a multiple of 0x%x below 2^63", node[-1].text,
                      (unsigned)alignment);
    *address = number.value;
    return true;
}

static bool read_declared_readings(const struct node *node, struct profile *profile,
                                   struct input_error *error)
{
    if (!node || node->kind == NODE_NULL)
        return true;
    if (!read_readings(node, &profile->readings, error))
        return false;
    int forbidden = forbidden_reading(profile->readings);
    if (forbidden < 0)
        return true;
    char *ruling = ruling_text(forbidden);
    note_error(error, node, "a profile cannot declare %s", ruling);
    free(ruling);
    return false;
}

static bool is_unmapped(const struct platform *platform, uint64_t address)
{
    return address - platform->unmapped < UNMAPPED_BYTES;
}

static bool read_platform(const struct node *const *field, struct profile *profile,
                          struct input_error *error)
{
    struct platform *platform = &profile->platform;
    platform->has_unmapped = field[UNMAPPED];
    if (!read_address(field[UNMAPPED], profile->ram_base, UNMAPPED_BYTES, &platform->unmapped,
                      error) ||
        !read_platform_choices(field[PLATFORM], &platform->choices, error))
        return false;
    if (platform->choices >> CHOICE_ZERO_IS_RAM & 1 && profile->ram_base)
        return REJECT(error, field[PLATFORM], "zero-is-ram needs a ram_base of 0");
    bool is_in_use = platform->unmapped - profile->ram_base < profile->ram_size ||
                     is_unmapped(platform, profile->finisher) ||
                     (profile->has_entry && is_unmapped(platform, profile->entry));
    return !platform->has_unmapped || !is_in_use ||
           REJECT(error, field[UNMAPPED], "the unmapped page holds RAM, the entry or the finisher");
}

static bool read_profile(const struct node *root, struct profile *profile, struct arena *arena,
                         struct input_error *error)
{
    const struct node *field[COUNT_OF(keys)];
    if (!read_format(root, "a profile", 1, error) ||
        !read_fields(root, "a profile", keys, ISA + 1, field, error))
        return false;
    profile->has_entry = field[ENTRY];
    profile->ram_size = DEFAULT_RAM_SIZE;
    return read_text(field[NAME], "name", &profile->name, error) &&
           read_text(field[REVISION], "revision", &profile->revision, error) &&
           read_release(field[ISA], error) && read_scope(profile, field, arena, error) &&
           read_declared_readings(field[READINGS], profile, error) &&
           read_address(field[RAM_BASE], 0, RAM_ALIGNMENT, &profile->ram_base, error) &&
           (!field[RAM_SIZE] ||
            read_count(field[RAM_SIZE], DEFAULT_RAM_SIZE, INT64_MAX, &profile->ram_size, error)) &&
           read_address(field[ENTRY], profile->ram_base, 2, &profile->entry, error) &&
           read_address(field[FINISHER], profile->ram_base, 4, &profile->finisher, error) &&
           read_platform(field, profile, error);
}

bool load_profile(const char *path, struct profile *profile, struct arena *arena)
{
    struct input_error error = {0};
    struct node root;
    size_t size;
    default_profile(profile);
    char *bytes = read_input(path, &size, &error);
    if (bytes)
        profile->sha256 = digest_of(arena, bytes, size);
    bool loaded = bytes && parse_document(bytes, size, NULL, arena, &root, &error) &&
                  read_profile(&root, profile, arena, &error);
    if (!loaded)
        print_input_error(path, &error);
    free(bytes);
    return loaded;
}

void set_up_suite(struct suite *suite, const struct profile *profile)
{
    suite->ram_base = profile->ram_base;
    suite->declared = profile->readings;
    suite->platform = profile->platform;
}
