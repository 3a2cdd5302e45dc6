#include "program/board.h"

#include "support/text.h"

enum { DEFAULT_ENTRY = 0x10000 };

/* The first size is not 0. Either range may end at the last address. */
static bool overlap(uint64_t one, uint64_t one_size, uint64_t other, uint64_t other_size)
{
    return other - one < one_size || one - other < other_size;
}

bool lay_out_board(struct board *board, const struct profile *profile, struct image_style style)
{
    uint64_t ram = profile->ram_base, usual = ram + DEFAULT_ENTRY;
    uint64_t entry = profile->has_entry ? profile->entry : usual;
    uint64_t before_harness =
        overlap(entry, ENTRY_BYTES, usual, ENTRY_BYTES + HARNESS_BYTES) ? entry : usual;
    *board = (struct board){.ram_base = ram,
                            .entry = entry,
                            .finisher = profile->finisher,
                            .harness = (before_harness + ENTRY_BYTES + 7) / 8 * 8,
                            .has_entry = profile->has_entry,
                            .style = style};
    if (overlap(board->finisher, 4, ram, board->harness + HARNESS_BYTES - ram) ||
        overlap(board->finisher, 4, entry, ENTRY_BYTES))
        return complain("the profile's finisher lies in memory that images fill");
    if (!style.small_preamble)
        return true;
    board->style.most_legs = 1;
    if (style.self_check)
        return complain("--small-preamble makes no self-check, so it needs the result region");
    return (!profile->has_entry && ram + RAM_BYTES <= INT32_MAX && board->finisher <= INT32_MAX) ||
           complain("--small-preamble needs a profile with no entry, and with RAM and the finisher "
                    "below 2 GiB");
}

bool in_ram(const struct board *board, uint64_t address)
{
    return address - board->ram_base < RAM_BYTES;
}

bool is_free_for_cases(const struct board *board, uint64_t address, uint64_t size)
{
    return size <= RAM_BYTES && in_ram(board, address) && in_ram(board, address + size - 1) &&
           !overlap(address, size, board->harness - ENTRY_BYTES, ENTRY_BYTES + HARNESS_BYTES) &&
           !overlap(address, size, board->finisher / 8 * 8, 8);
}
