#include "model/fetch.h"

#include "model/port.h"

enum { LENGTH_BYTES = 4 /* that decide an instruction's length */, LONGEST = 8 };

static struct instruction read_instruction(struct machine *m, uint64_t address,
                                           enum pto_requester by, bool *is_ambiguous)
{
    uint64_t bytes = port_read(m, address, LENGTH_BYTES, by);
    unsigned length = instruction_length(bytes), by_halfword = length_by_first_halfword(bytes);
    *is_ambiguous = length != by_halfword;
    if (readings_have(m->readings, READING_CALL_FETCHED_IN_HALVES))
        length = by_halfword;
    if (length > LENGTH_BYTES)
        bytes |= port_read(m, address + LENGTH_BYTES, length - LENGTH_BYTES, by)
                 << 8 * LENGTH_BYTES;
    return (struct instruction){zero_extended(bytes, 8 * length), length};
}

/* False unless a write to any of the bytes will now come to drop_decoded. */
static bool watch_code(struct machine *m, uint64_t address, unsigned size)
{
    struct memory_page *first = memory_page(&m->memory, address);
    struct memory_page *last = memory_page(&m->memory, address + size - 1);
    if (!first || !last || meets_device(m, address, size))
        return false;
    first->marks |= PAGE_HOLDS_CODE;
    last->marks |= PAGE_HOLDS_CODE;
    return true;
}

static bool fail_fetch(struct machine *m, const struct decoded *d)
{
    (void)d;
    return fail(m, FAULT_INSTRUCTION_PAGE);
}

void fetch_into(struct machine *m, struct decoded *entry)
{
    bool is_ambiguous;
    struct instruction instruction = read_instruction(m, m->tpc, PTO_BY_FETCH, &is_ambiguous);
    if (meets_hole(m, m->tpc, instruction.length)) {
        *entry = (struct decoded){.tpc = m->tpc, .run = fail_fetch, .id = PTO_NO_FORM};
        return;
    }
    decode_word(m->release, instruction, entry);
    entry->is_ambiguous = is_ambiguous;
    entry->tpc = m->tpc;
    if (watch_code(m, m->tpc,
                   instruction.length > LENGTH_BYTES ? instruction.length : LENGTH_BYTES))
        entry->epoch = m->decoded_epoch;
}

void drop_decoded(struct machine *m, uint64_t address, size_t size)
{
    uint64_t first = address - (LONGEST - 1), span = size + LONGEST - 1;
    for (uint64_t offset = 0; m->decoded && offset <= span; offset += 2) {
        struct decoded *entry = decoded_entry(m, first + offset);
        if (entry->tpc - first < span)
            entry->epoch = 0;
    }
}

/* Epoch 0 is that of an empty entry. */
void drop_all_decoded(struct machine *m)
{
    if (++m->decoded_epoch)
        return;
    m->decoded_epoch = 1;
    if (m->decoded)
        memset(m->decoded, 0, DECODED_ROOM * sizeof *m->decoded);
}

enum pto_result pto_fetch(struct pto_machine *machine, uint64_t address, uint64_t *word,
                          unsigned *length)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    if (!word || !length)
        return refuse_call(&machine->state, PTO_BAD_ARGUMENT, "there is no place for the result");
    bool is_ambiguous;
    struct instruction instruction =
        read_instruction(&machine->state, address, PTO_BY_CALLER, &is_ambiguous);
    *word = instruction.word;
    *length = instruction.length;
    return PTO_SUCCESS;
}
