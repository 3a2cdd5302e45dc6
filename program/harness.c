#include "program/harness.h"

#include <stdlib.h>

#include "program/self_check.h"
#include "program/small_harness.h"

/* What comes before the result region, from the start of the harness. */
enum {
    SAVED_A0 = 0x00, /* and A1 to A3, which the self-check uses */
    SAVED_ARRIVAL = 0x20,
    CONTINUATION = 0x28, /* where an arrival goes on */
    FAILURES = 0x30,
    UNFINISHED = 0x38,
    DISPATCH = 0x40,
    FINISH = 0x60,
    ARRIVALS = 0x100,
    ARRIVAL_BYTES = 0x20
};

enum { LEG_BYTES = 1024, CELL_BYTES = 32, SLOT_BYTES = 20, UNTOUCHED_BYTE = 0xee };

struct builder {
    const struct board *board;
    struct code code;
    const footprint *used; /* memory that may not be zero */
    bool queues_filled;
};

uint64_t arrival_address(const struct board *board, enum arrival arrival)
{
    return board->harness + ARRIVALS + (uint64_t)arrival * ARRIVAL_BYTES;
}

size_t leg_bytes(const struct leg *leg)
{
    bool is_alone = leg->needs_reset && leg->ends_image;
    return LEG_BYTES + (is_alone ? 0 : CELL_BYTES * leg->memory.count) +
           (size_t)SLOT_BYTES * leg->slot_count + CONDITION_BYTES * leg->conditions.count;
}

void begin_program(struct program *program, const struct board *board, size_t slots)
{
    *program = (struct program){.entry = board->entry,
                                .finisher = board->finisher,
                                .result_address = result_address(board),
                                .result_size = 8 * slots};
    memset(program_add_segment(program, program->result_address, program->result_size),
           UNTOUCHED_BYTE, program->result_size);
}

void load_cells(struct program *program, const struct board *board, const footprint *cells)
{
    uint8_t *page = program_add_segment(program, board->ram_base, DATA_PAGE_BYTES);
    for (size_t first = 0, count; first < cells->count; first += count) {
        const struct cell *run = &cells->items[first];
        uint64_t offset = run->address - board->ram_base;
        for (count = 1; offset >= DATA_PAGE_BYTES && first + count < cells->count &&
                        run[count].address == run->address + 8 * count &&
                        run[count].address != board->ram_base;)
            count++;
        uint8_t *bytes = offset < DATA_PAGE_BYTES
                             ? page + offset
                             : program_add_segment(program, run->address, 8 * count);
        for (size_t i = 0; i < count; i++)
            put_64(bytes + 8 * i, run[i].value);
    }
}

void place_entry(footprint *cells, const struct board *board, uint64_t to)
{
    struct code code = {.origin = board->entry, .pool_end = board->entry / 8 * 8 + 32};
    if (in_ram(board, board->entry)) {
        emit_jump(&code, to);
    } else {
        emit_pooled(&code, A0, to);
        emit_jump_to_register(&code, A0);
    }
    move_into_cells(&code, cells);
}

static void emit_put(struct code *code, uint64_t address, uint64_t value)
{
    if (value)
        emit_constant(code, A0, value);
    emit_store(code, value ? A0 : ZERO, address);
}

static void emit_copy(struct code *code, uint64_t to, uint64_t from)
{
    emit_load(code, A0, from);
    emit_store(code, A0, to);
}

static void emit_verdict(struct code *code, const struct board *board)
{
    emit_constant(code, A1, FINISH_PASS);
    if (board->style.self_check) {
        emit_load(code, A0, board->harness + FAILURES);
        emit_load(code, A2, board->harness + UNFINISHED);
        emit_operation(code, FORM_OR, A0, A0, A2);
        emit_operation(code, FORM_CMP_LTU, A0, ZERO, A0);
        emit_operation(code, FORM_SUB, A0, ZERO, A0);
        emit_constant(code, A2, FINISH_PASS - FINISH_FAIL);
        emit_operation(code, FORM_AND, A0, A0, A2);
        emit_operation(code, FORM_SUB, A1, A1, A0);
    }
    emit_finish(code, A1, A0, board->finisher);
}

/* An arrival may find any block open, so it uses none. */
static void add_common_code(struct program *program, const struct board *board)
{
    uint64_t base = board->harness;
    struct code code = {.origin = base, .pool_end = base + RESULT_OFFSET};
    skip_to(&code, base + UNFINISHED);
    APPEND(code.bytes) = true;
    skip_to(&code, base + DISPATCH);
    emit_store(&code, A0, base + SAVED_ARRIVAL);
    emit_load(&code, A0, base + CONTINUATION);
    emit_jump_to_register(&code, A0);
    skip_to(&code, base + FINISH);
    emit_verdict(&code, board);
    for (enum arrival arrival = 0; arrival < ARRIVAL_COUNT; arrival++) {
        skip_to(&code, arrival_address(board, arrival) - 2);
        emit_plain(&code, FORM_C_BSTART_SYS); /* where the handler begins after ACRC */
        emit_store(&code, A0, base + SAVED_A0);
        emit_constant(&code, A0, arrival);
        emit_jump(&code, base + DISPATCH);
    }
    move_into_program(&code, program);
}

/* The first leg's memory is loaded with the image, but for what the entry point's jump covers. */
static void emit_memory(struct builder *self, const struct leg *leg, bool is_first)
{
    for (size_t i = 0; i < self->used->count; i++) {
        uint64_t address = self->used->items[i].address;
        if (is_free_for_cases(self->board, address, 8) && !find_cell(&leg->memory, address))
            emit_put(&self->code, address, 0);
    }
    for (size_t i = 0; i < leg->memory.count; i++) {
        const struct cell *cell = &leg->memory.items[i];
        if (!is_first || find_cell(self->used, cell->address))
            emit_put(&self->code, cell->address, cell->value);
    }
    self->used = &leg->memory;
}

static void emit_system_state(struct builder *self, const struct leg *leg, bool is_first)
{
    struct code *code = &self->code;
    uint64_t handler = leg->landing[ARRIVAL_HANDLER] - (leg->after_acrc && leg->traps ? 2 : 0);
    emit_plain(code, FORM_C_BSTART_SYS);
    emit_constant(code, A0, leg->has_handler ? handler : 0);
    for (unsigned ring = 0; ring < TRAP_RING_COUNT; ring++) {
        emit_set_system(code, A0, ring_register(ring, SYSREG_EVBASE));
        if (!is_first) {
            emit_set_system(code, ZERO, ring_register(ring, SYSREG_TRAPNO));
            emit_set_system(code, ZERO, ring_register(ring, SYSREG_TRAPARG0));
        }
    }
    emit_plain(code, FORM_FENCE_I); /* which also ends a reservation */
    emit_plain(code, FORM_C_BSTOP);

    /* A queue cannot be emptied, but it must not hold an earlier case's right answer. */
    for (unsigned i = 0; self->queues_filled && i < QUEUE_ENTRIES; i++) {
        emit_add(code, PUSH_TO_T, ZERO, QUEUE_FILLER);
        emit_add(code, PUSH_TO_U, ZERO, QUEUE_FILLER);
    }
    self->queues_filled |= leg->fills_queues;
}

/* Returns the address of its jump into the case. The epilogue must come next. */
static uint64_t emit_preamble(struct builder *self, const struct leg *leg, bool is_first)
{
    struct code *code = &self->code;
    emit_memory(self, leg, is_first);
    size_t epilogue = emit_pooled(code, A0, 0);
    emit_store(code, A0, self->board->harness + CONTINUATION);
    emit_system_state(self, leg, is_first);
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
        emit_constant(code, gpr, leg->gpr[gpr]);
    uint64_t departure = here(code);
    emit_jump(code, leg->start);
    /* Zeros trap, should the jump do nothing. */
    skip_to(code, here(code) + 2);
    code->constants.items[epilogue] = here(code);
    return departure;
}

/* Everything that needs no block. From here on, a second arrival finishes the image. */
static void emit_observations(struct builder *self, const struct leg *leg, uint64_t slots)
{
    struct code *code = &self->code;
    uint64_t base = self->board->harness;
    emit_put(code, base + CONTINUATION, base + FINISH);
    emit_copy(code, slots + UINT64_C(8) * SLOT_ARRIVAL, base + SAVED_ARRIVAL);
    emit_load(code, A0, base + SAVED_A0);
    for (unsigned gpr = A1; leg->in_tile_block && gpr <= A3; gpr++)
        emit_store(code, gpr, base + SAVED_A0 + UINT64_C(8) * (gpr - A0));
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++)
        if (leg->gpr_slot[gpr])
            emit_store(code, gpr, slots + UINT64_C(8) * leg->gpr_slot[gpr]);
    for (size_t i = 0; i < leg->memory.count; i++) {
        const struct cell *cell = &leg->memory.items[i];
        if (cell->watched)
            emit_copy(code, slots + UINT64_C(8) * cell->slot, cell->address);
    }
}

static void emit_trap_observations(struct code *code, uint64_t slots)
{
    emit_plain(code, FORM_C_BSTART_SYS);
    emit_get_system(code, A0, SYSREG_CORE_STATE);
    emit_store(code, A0, slots + UINT64_C(8) * SLOT_CORE_STATE);
    emit_set_system(code, ZERO, SYSREG_CORE_STATE); /* ring 0, and no floating-point flags */
    for (unsigned ring = 0; ring < TRAP_RING_COUNT; ring++) {
        emit_get_system(code, A0, ring_register(ring, SYSREG_TRAPNO));
        emit_store(code, A0, slots + UINT64_C(8) * (SLOT_TRAP_NUMBER + ring));
        emit_get_system(code, A0, ring_register(ring, SYSREG_TRAPARG0));
        emit_store(code, A0, slots + UINT64_C(8) * (SLOT_TRAP_ARGUMENT + ring));
    }
    emit_plain(code, FORM_C_BSTOP);
}

static void emit_epilogue(struct builder *self, const struct leg *leg, uint64_t slots,
                          uint64_t seal, bool is_last)
{
    struct code *code = &self->code;
    uint64_t base = self->board->harness;
    bool checks = self->board->style.self_check;
    bool needs_trap_slots = leg->traps && !leg->may_derail;
    emit_observations(self, leg, slots);
    emit_put(code, slots + UINT64_C(8) * SLOT_SEAL, seal);
    if (checks)
        emit_conditions(code, leg, false, slots, base + FAILURES);
    if (checks && is_last && !needs_trap_slots)
        emit_put(code, base + UNFINISHED, false);
    if (leg->stops_short)
        return;
    /* A tile block reads its GPRs when it commits. */
    for (unsigned gpr = A0; leg->in_tile_block && gpr <= A3; gpr++)
        emit_load(code, gpr, base + SAVED_A0 + UINT64_C(8) * (gpr - A0));
    emit_trap_observations(code, slots);
    emit_put(code, slots + UINT64_C(8) * SLOT_TRAP_SEAL, seal);
    if (checks && leg->traps)
        emit_conditions(code, leg, true, slots, base + FAILURES);
    if (checks && is_last && needs_trap_slots)
        emit_put(code, base + UNFINISHED, false);
}

static void load_first_leg(struct image *image, const struct board *board, const footprint *entry)
{
    footprint cells = {0};
    const footprint *sources[] = {&image->legs[0]->memory, entry};
    for (size_t source = 0; source < COUNT_OF(sources); source++)
        for (size_t i = 0; i < sources[source]->count; i++)
            *claim_cell(&cells, sources[source]->items[i].address) = sources[source]->items[i];
    load_cells(&image->program, board, &cells);
    free(cells.items);
}

void build_image(struct image *image, const struct board *board)
{
    size_t slot_count = 0, bytes = 0;
    for (size_t i = 0; i < image->leg_count; i++) {
        slot_count += image->legs[i]->slot_count;
        bytes += leg_bytes(image->legs[i]);
    }
    begin_program(&image->program, board, slot_count);
    image->departures = allocate(image->leg_count, sizeof *image->departures);
    if (board->style.small_preamble) {
        add_small_harness(&image->program, image->legs[0], board, image->seal);
        return;
    }
    uint64_t slots = result_address(board);
    footprint entry = {0};
    struct builder self = {
        .board = board,
        .code = {.origin = slots + 8 * slot_count, .pool_end = slots + (bytes + 7) / 8 * 8},
        .used = &entry};
    place_entry(&entry, board, self.code.origin);
    load_first_leg(image, board, &entry);
    add_common_code(&image->program, board);
    for (size_t i = 0; i < image->leg_count; i++) {
        image->departures[i] = emit_preamble(&self, image->legs[i], i == 0);
        emit_epilogue(&self, image->legs[i], slots, image->seal + i, i + 1 == image->leg_count);
        slots += UINT64_C(8) * image->legs[i]->slot_count;
    }
    emit_jump(&self.code, board->harness + FINISH);
    move_into_program(&self.code, &image->program);
    free(entry.items);
}

void image_free(struct image *image)
{
    program_free(&image->program);
    free(image->departures);
}
