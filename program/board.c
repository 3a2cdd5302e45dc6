#include "program/board.h"

#include "support/text.h"

enum { DEFAULT_ENTRY = 0x10000 };

/* The first size is not 0. Either range may end at the last address. */
static bool overlap(uint64_t one, uint64_t one_size, uint64_t other, uint64_t other_size)
{
    return other - one < one_size || one - other < other_size;
}

static enum data_type choose_filler_type(const struct profile *profile)
{
    static const enum data_type types[] = {TYPE_U32, TYPE_S32,  TYPE_U16,  TYPE_S16, TYPE_U8,
                                           TYPE_S8,  TYPE_FP32, TYPE_FP16, TYPE_BF16};
    for (size_t i = 0; profile->has_operation[TILE_OP_TLOAD] && i < COUNT_OF(types); i++)
        if (profile->has_type[types[i]])
            return types[i];
    return TYPE_NONE;
}

static void describe_core(struct board *board, const struct profile *profile)
{
    const bool *has = profile->has_form;
    board->known = profile->readings;
    board->pc_relative =
        !has[FORM_LDI] || !has[FORM_SDI] || !(has_low_ram(board) || has[FORM_SLLI]);
    board->can_retarget = has[FORM_SETC_TGT];
    board->can_renew = has[FORM_ACRE];
    board->has_tiles = has[FORM_B_IOT_SRC];
    board->filler_type = choose_filler_type(profile);
}

bool lay_out_board(struct board *board, const struct profile *profile, struct readings likely,
                   struct image_style style)
{
    uint64_t ram = profile->ram_base, usual = ram + DEFAULT_ENTRY;
    uint64_t entry = profile->has_entry ? profile->entry : usual;
    uint64_t before_harness =
        overlap(entry, ENTRY_BYTES, usual, ENTRY_BYTES + HARNESS_BYTES) ? entry : usual;
    *board = (struct board){.ram_base = ram,
                            .ram_size = profile->ram_size,
                            .entry = entry,
                            .finisher = profile->finisher,
                            .harness = (before_harness + ENTRY_BYTES + 7) / 8 * 8,
                            .has_entry = profile->has_entry,
                            .platform = profile->platform,
                            .style = style,
                            .likely = likely};
    describe_core(board, profile);
    if (overlap(board->finisher, 4, ram, board->harness + HARNESS_BYTES - ram) ||
        overlap(board->finisher, 4, entry, ENTRY_BYTES))
        return complain("the profile's finisher lies in memory that images fill");
    if (!style.small_preamble)
        return true;
    board->style.most_legs = 1;
    if (style.self_check)
        return complain("--small-preamble makes no self-check, so it needs the result region");
    return (!profile->has_entry && has_low_ram(board) && board->finisher <= INT32_MAX) ||
           complain("--small-preamble needs a profile with no entry, and with RAM and the finisher "
                    "below 2 GiB");
}

void learn_readings(struct board *board, struct readings readings)
{
    struct readings known = readings;
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (is_known_to_take(board, reading) &&
            !readings_conflict(readings, readings_plus((struct readings){0}, reading)))
            known = readings_plus(known, reading);
    board->known = known;
    board->likely = readings_with(board->likely, readings);
}

void forget_reading(struct board *board, enum erratum erratum)
{
    struct readings known = {0};
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (is_known_to_take(board, reading) && reading_info(reading).erratum != erratum)
            known = readings_plus(known, reading);
    board->known = known;
}

bool in_ram(const struct board *board, uint64_t address)
{
    return address - board->ram_base < board->ram_size;
}

bool is_free_for_cases(const struct board *board, uint64_t address, uint64_t size)
{
    return size <= board->ram_size && in_ram(board, address) && in_ram(board, address + size - 1) &&
           !overlap(address, size, board->harness - ENTRY_BYTES, ENTRY_BYTES + HARNESS_BYTES) &&
           !overlap(address, size, board->finisher / 8 * 8, 8);
}
