#include "program/harness.h"

#include <stdlib.h>

#include "program/model_state.h"
#include "program/self_check.h"
#include "program/small_harness.h"

/* What comes before the result region, from the start of the harness. */
enum {
    SAVED_GPRS = 0x00, /* those of `harness_gprs` */
    ARRIVAL = 0x18,
    CONTINUATION = 0x20, /* where an arrival goes on */
    ONWARD = 0x28,       /* where a self-check does */
    FAILURES = 0x30,
    UNFINISHED = 0x38,
    FILLER = 0x40,
    DOORS = 0x100, /* jumps at fixed addresses, since a leg is placed before its image is known */
    DOOR_BYTES = 8
};

/* There is a door to each arrival, and two more to the handler that begin otherwise. */
enum { DOOR_AFTER_START = ARRIVAL_COUNT, DOOR_AFTER_BINDING };

enum { QUEUE_FILLER = 0xbad, UNTOUCHED_BYTE = 0xee };

/* Upper bounds. Those that count addresses are of bases that must be set again. */
enum { LEG_BYTES = 720, LEG_ADDRESSES = 28, CELL_BYTES = 24, PAGE_ADDRESSES = 4, SLOT_BYTES = 20 };
enum {
    FILLER_CODE_BYTES = 32,
    RENEWAL_BYTES = 160,
    RESTORATION_BYTES = 24,
    HARNESS_INSTRUCTIONS = 64
};

static const unsigned harness_gprs[] = {A0, FIRST_BASE, FIRST_BASE + 1};

struct builder {
    const struct board *board;
    struct code code;
    uint64_t finish;
    const footprint *used; /* memory that may not be zero */
    struct sharing earlier;
};

struct code code_at(const struct board *board, uint64_t origin, uint64_t pool_end)
{
    return (struct code){.origin = origin, .pool_end = pool_end, .pc_relative = board->pc_relative};
}

static uint64_t door_address(const struct board *board, unsigned door)
{
    return board->harness + DOORS + (uint64_t)door * DOOR_BYTES;
}

uint64_t arrival_address(const struct board *board, const struct leg_end *end, enum arrival arrival)
{
    unsigned handler = end->exit == EXIT_BY_FIRST_START     ? DOOR_AFTER_START
                       : end->exit == EXIT_BY_EMPTY_BINDING ? DOOR_AFTER_BINDING
                                                            : ARRIVAL_HANDLER;
    return door_address(board, arrival == ARRIVAL_HANDLER ? handler : arrival);
}

struct instruction first_instruction(enum block_exit exit)
{
    return exit == EXIT_BY_FIRST_START     ? plain_instruction(FORM_C_BSTART_SYS)
           : exit == EXIT_BY_EMPTY_BINDING ? empty_binding()
                                           : (struct instruction){0};
}

static size_t count_pages(const footprint *cells)
{
    size_t pages = 0;
    for (size_t i = 0; i < cells->count; i++)
        pages += !i || (cells->items[i].address ^ cells->items[i - 1].address) >> 12;
    return pages;
}

size_t leg_bytes(const struct leg *leg, const struct board *board)
{
    const footprint *memory = &leg->start.memory;
    bool is_alone = leg->sharing.needs & LASTING_ANYTHING && leg->sharing.ends_image;
    size_t addresses = LEG_ADDRESSES + PAGE_ADDRESSES * count_pages(memory);
    size_t bytes = LEG_BYTES + (is_alone ? 0 : CELL_BYTES * memory->count) +
                   (size_t)SLOT_BYTES * leg->results.slot_count +
                   (size_t)RESTORATION_BYTES * leg->end.restorations.count +
                   (leg->sharing.needs & LASTING_RENEWABLE ? RENEWAL_BYTES : 0) +
                   (leg->sharing.tile_bytes ? HAND_COUNT * FILLER_CODE_BYTES : 0) +
                   addresses * address_bytes(board->ram_base + board->ram_size - 1) +
                   (board->style.self_check ? conditions_bytes(leg) : 0);
    return bytes + bytes / 64; /* for the bases that follow the slots and the pool */
}

uint64_t image_instructions(const struct image *image)
{
    uint64_t count = HARNESS_INSTRUCTIONS;
    for (size_t i = 0; i < image->leg_count; i++)
        count += image->legs[i]->instructions;
    return count;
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
    struct code code = code_at(board, board->entry, board->entry / 8 * 8 + ENTRY_BYTES);
    emit_plain(&code, FORM_C_BSTART_SYS); /* some loaders refuse an entry that starts no block */
    if (to - here(&code) + JUMP_REACH <= UINT64_C(2) * JUMP_REACH) {
        emit_jump(&code, to);
    } else {
        emit_address(&code, A0, to);
        emit_with_source(&code, FORM_JR, A0);
    }
    move_into_cells(&code, cells);
}

static void emit_put(struct code *code, uint64_t address, uint64_t value)
{
    if (value)
        emit_constant(code, A0, value);
    emit_store(code, value ? A0 : ZERO, address);
}

/* Returns the constant that must later be given the value. */
static size_t emit_put_label(struct code *code, uint64_t address)
{
    size_t constant = emit_pooled(code, A0, 0);
    emit_store(code, A0, address);
    return constant;
}

static void place_label(struct code *code, size_t constant)
{
    code->constants.items[constant] = label(code);
}

static void emit_copy(struct code *code, uint64_t to, uint64_t from)
{
    emit_load(code, A0, from);
    emit_store(code, A0, to);
}

static void emit_jump_through(struct code *code, uint64_t address)
{
    emit_load(code, A0, address);
    emit_with_source(code, FORM_JR, A0);
}

static uint64_t slot_address(uint64_t slots, uint32_t slot)
{
    return slots + UINT64_C(8) * slot;
}

static size_t harness_gpr_count(const struct board *board)
{
    return board->pc_relative ? 1 : COUNT_OF(harness_gprs);
}

/* The pass is computed from a comparison that holds, so a dead CMP.LTU gives none. */
static void emit_verdict(struct code *code, const struct board *board)
{
    emit_constant(code, A1, board->style.self_check ? PTO_FINISH_FAIL : PTO_FINISH_PASS);
    if (board->style.self_check) {
        emit_load(code, A0, board->harness + FAILURES);
        emit_load(code, A2, board->harness + UNFINISHED);
        emit_operation(code, FORM_OR, A0, A0, A2);
        emit_is_zero(code, A0, A0, A2);
        emit_operation(code, FORM_SUB, A0, ZERO, A0);
        emit_constant(code, A2, PTO_FINISH_FAIL - PTO_FINISH_PASS);
        emit_operation(code, FORM_AND, A0, A0, A2);
        emit_operation(code, FORM_SUB, A1, A1, A0);
    }
    emit_finish(code, A1, A0, board->finisher);
}

/* An arrival may find any block open, so it uses none. Returns its address. */
static uint64_t emit_arrival(struct builder *self, enum arrival arrival, uint64_t dispatch)
{
    struct code *code = &self->code;
    uint64_t start = here(code);
    address_through(code, PUSH_TO_T);
    for (size_t i = 0; i < harness_gpr_count(self->board); i++)
        emit_store(code, harness_gprs[i], self->board->harness + SAVED_GPRS + 8 * i);
    address_through(code, 0);
    emit_constant(code, A0, arrival);
    emit_jump(code, dispatch);
    return start;
}

static void emit_door(struct code *doors, uint64_t address, enum block_exit exit, uint64_t to)
{
    skip_to(doors, address);
    emit(doors, first_instruction(exit));
    emit_jump(doors, to);
}

static void add_common_code(struct builder *self, struct program *program)
{
    const struct board *board = self->board;
    struct code *code = &self->code, doors = code_at(board, board->harness, 0);
    skip_to(&doors, board->harness + UNFINISHED);
    APPEND(doors.bytes) = true;
    skip_to(&doors, board->harness + FILLER);
    emit(&doors, (struct instruction){UINT64_C(0x0bad0bad0bad0bad), 8});
    self->finish = label(code);
    emit_verdict(code, board);
    uint64_t dispatch = label(code);
    emit_store(code, A0, board->harness + ARRIVAL);
    emit_jump_through(code, board->harness + CONTINUATION);
    for (enum arrival arrival = 0; arrival < ARRIVAL_COUNT; arrival++)
        emit_door(&doors, door_address(board, arrival), EXIT_BY_COMMIT,
                  emit_arrival(self, arrival, dispatch));
    uint64_t handler = door_address(board, ARRIVAL_HANDLER);
    emit_door(&doors, door_address(board, DOOR_AFTER_START), EXIT_BY_FIRST_START, handler);
    emit_door(&doors, door_address(board, DOOR_AFTER_BINDING), EXIT_BY_EMPTY_BINDING, handler);
    move_into_program(&doors, program);
}

/* The first leg's memory is loaded with the image, but for what the entry point covers. */
static void emit_memory(struct builder *self, const footprint *memory, bool is_first)
{
    for (size_t i = 0; i < self->used->count; i++) {
        uint64_t address = self->used->items[i].address;
        if (is_free_for_cases(self->board, address, 8) && !find_cell(memory, address))
            emit_put(&self->code, address, 0);
    }
    for (size_t i = 0; i < memory->count; i++) {
        const struct cell *cell = &memory->items[i];
        if (!is_first || find_cell(self->used, cell->address))
            emit_put(&self->code, cell->address, cell->value);
    }
    self->used = memory;
}

/* Saves the queues and the return address in the context of ring 1, by a JR that traps. To get them
 * back, ACRE goes to that JR, which then has a proper target; and they are saved again. */
static void emit_renewal(struct code *code, bool is_saved)
{
    emit_plain(code, FORM_C_BSTART_SYS);
    size_t handler = emit_pooled(code, A0, 0);
    for (unsigned ring = 0; ring < TRAP_RING_COUNT; ring++)
        emit_set_system(code, A0, ring_register(ring, SSR_EVBASE));
    emit_constant(code, A1, 1);
    emit_set_system(code, A1, SSR_CORE_STATE);
    if (is_saved) {
        size_t restored = emit_pooled(code, A0, 0);
        emit_plain(code, FORM_ACRE);
        place_label(code, restored);
    }
    emit_constant(code, A0, 1);
    emit_with_source(code, FORM_JR, A0);
    place_label(code, handler);
    emit_plain(code, FORM_C_BSTART_SYS);
    emit_set_system(code, ZERO, SSR_CORE_STATE);
    emit_plain(code, FORM_C_BSTOP);
}

static bool any_needs_renewal(const struct image *image)
{
    struct sharing earlier = {0};
    for (size_t i = 0; i < image->leg_count; i++)
        follow(&earlier, &image->legs[i]->sharing);
    return earlier.renews;
}

static void emit_system_state(struct builder *self, const struct leg *leg)
{
    struct code *code = &self->code;
    emit_plain(code, FORM_C_BSTART_SYS);
    emit_constant(code, A0, leg->start.has_handler ? leg->end.landing[ARRIVAL_HANDLER] : 0);
    for (unsigned ring = 0; ring < TRAP_RING_COUNT; ring++) {
        emit_set_system(code, A0, ring_register(ring, SSR_EVBASE));
        if (self->earlier.spoils) {
            emit_set_system(code, ZERO, ring_register(ring, SSR_TRAPNO));
            emit_set_system(code, ZERO, ring_register(ring, SSR_TRAPARG0));
        }
    }
    emit_plain(code, FORM_FENCE_I); /* which also ends a reservation */
    emit_plain(code, FORM_C_BSTOP);
}

/* Neither a hand nor a queue can be emptied, but it must not hold an earlier case's answer. */
static void emit_fillers(struct builder *self, const struct leg *leg)
{
    struct code *code = &self->code;
    for (unsigned hand = 0; hand < HAND_COUNT; hand++) {
        if (!needs_filler(&self->earlier, &leg->sharing, hand))
            continue;
        struct tile_transfer load = tile_load(self->board->filler_type, A0, hand, SMALLEST_TILE);
        emit_constant(code, A0, self->board->harness + FILLER);
        for (size_t i = 0; i < TILE_TRANSFER_LENGTH; i++)
            emit(code, load.steps[i]);
    }
    unsigned stale = self->earlier.spoils & ~leg->sharing.needs;
    for (unsigned i = 0; i < QUEUE_ENTRIES; i++) {
        if (stale & LASTING_QUEUE_T)
            emit_add(code, PUSH_TO_T, ZERO, QUEUE_FILLER);
        if (stale & LASTING_QUEUE_U)
            emit_add(code, PUSH_TO_U, ZERO, QUEUE_FILLER);
    }
    follow(&self->earlier, &leg->sharing);
}

/* Returns the address of its jump into the case. The epilogue must come next. */
static uint64_t emit_preamble(struct builder *self, const struct leg *leg, bool is_first)
{
    struct code *code = &self->code;
    emit_memory(self, &leg->start.memory, is_first);
    if (needs_renewal(&self->earlier, &leg->sharing))
        emit_renewal(code, true);
    emit_system_state(self, leg);
    emit_fillers(self, leg);
    size_t epilogue = emit_put_label(code, self->board->harness + CONTINUATION);
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
        emit_constant(code, gpr, leg->start.gpr[gpr]);
    uint64_t departure = here(code);
    emit_jump(code, leg->start.entry);
    skip_to(code, here(code) + 2); /* zeros trap, should the jump do nothing */
    place_label(code, epilogue);
    return departure;
}

static void emit_gpr_observation(struct builder *self, unsigned gpr, uint64_t address)
{
    for (size_t i = 0; i < harness_gpr_count(self->board); i++) {
        if (gpr == harness_gprs[i]) {
            emit_copy(&self->code, address, self->board->harness + SAVED_GPRS + 8 * i);
            return;
        }
    }
    emit_store(&self->code, gpr, address);
}

/* Everything that needs no block. A trap in here finishes the image. */
static void emit_observations(struct builder *self, const struct leg *leg, uint64_t slots)
{
    struct code *code = &self->code;
    emit_put(code, self->board->harness + CONTINUATION, self->finish);
    emit_copy(code, slot_address(slots, SLOT_ARRIVAL), self->board->harness + ARRIVAL);
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++)
        if (leg->results.gpr_slot[gpr])
            emit_gpr_observation(self, gpr, slot_address(slots, leg->results.gpr_slot[gpr]));
    for (size_t i = 0; i < leg->start.memory.count; i++) {
        const struct cell *cell = &leg->start.memory.items[i];
        if (cell->watched)
            emit_copy(code, slot_address(slots, cell->slot), cell->address);
    }
}

/* A tile block reads its GPRs when it commits. */
static void emit_restored_gprs(struct builder *self)
{
    for (size_t i = 0; i < harness_gpr_count(self->board); i++)
        emit_load(&self->code, harness_gprs[i], self->board->harness + SAVED_GPRS + 8 * i);
}

/* The first try may fall through, branch to a landing or trap. Any of them leads to the second,
 * which opens a SYS block unless the old one can never commit. Returns the label for that end. */
static size_t emit_block_exit(struct builder *self, enum block_exit exit)
{
    struct code *code = &self->code;
    uint64_t base = self->board->harness;
    emit_put(code, base + ARRIVAL, ARRIVAL_COUNT);
    size_t second_try = emit_put_label(code, base + CONTINUATION);
    if (exit == EXIT_BY_TRAP) {
        emit_constant(code, A0, 1);
        emit_with_source(code, FORM_JR, A0);
    } else {
        if (exit == EXIT_BY_NEW_TARGET)
            emit_with_source(code, FORM_SETC_TGT, A0);
        emit_restored_gprs(self);
        emit_plain(code, FORM_C_BSTART_SYS);
    }
    place_label(code, second_try);
    size_t stuck = emit_put_label(code, base + CONTINUATION);
    emit_plain(code, FORM_C_BSTART_SYS);
    return stuck;
}

static void emit_system_observations(struct builder *self, const struct leg *leg, uint64_t slots)
{
    struct code *code = &self->code;
    const struct restorations *restorations = &leg->end.restorations;
    emit_copy(code, slot_address(slots, SLOT_EXIT_ARRIVAL), self->board->harness + ARRIVAL);
    emit_get_system(code, A0, SSR_CORE_STATE);
    emit_store(code, A0, slot_address(slots, SLOT_CORE_STATE));
    emit_set_system(code, ZERO, SSR_CORE_STATE); /* ring 0, and no floating-point flags */
    for (unsigned ring = 0; ring < TRAP_RING_COUNT; ring++) {
        emit_get_system(code, A0, ring_register(ring, SSR_TRAPNO));
        emit_store(code, A0, slot_address(slots, SLOT_TRAP_NUMBER + ring));
        emit_get_system(code, A0, ring_register(ring, SSR_TRAPARG0));
        emit_store(code, A0, slot_address(slots, SLOT_TRAP_ARGUMENT + ring));
    }
    for (unsigned i = 0; i < restorations->count; i++) {
        emit_constant(code, A0, restorations->values[i]);
        emit_set_system(code, A0, restorations->addresses[i]);
    }
    emit_plain(code, FORM_C_BSTOP);
}

static void emit_self_check(struct builder *self, const struct image *image, size_t index,
                            uint64_t slots)
{
    struct code *code = &self->code;
    const struct leg *leg = image->legs[index];
    uint64_t base = self->board->harness;
    emit_put(code, base + CONTINUATION, self->finish);
    emit_conditions(code, leg, slots);
    if (image->expects_likely && leg->results.likely_mismatch)
        emit_is_zero(code, A2, A2, A0);
    emit_load(code, A0, base + FAILURES);
    emit_operation(code, FORM_OR, A0, A0, A2);
    emit_store(code, A0, base + FAILURES);
    if (index + 1 == image->leg_count)
        emit_put(code, base + UNFINISHED, false);
    emit_jump_through(code, base + ONWARD);
}

/* No leg can follow one whose block stays open. */
static void emit_epilogue(struct builder *self, const struct image *image, size_t index,
                          uint64_t slots)
{
    struct code *code = &self->code;
    const struct leg *leg = image->legs[index];
    bool checks = self->board->style.self_check;
    uint64_t onward = self->board->harness + ONWARD;
    emit_observations(self, leg, slots);
    emit_put(code, slot_address(slots, SLOT_SEAL), image->seal + index);
    if (checks)
        emit_put(code, onward, self->finish);
    if (leg->end.exit == EXIT_NEVER) {
        if (checks)
            emit_self_check(self, image, index, slots);
        emit_jump(code, self->finish);
        return;
    }
    size_t stuck = emit_block_exit(self, leg->end.exit);
    emit_system_observations(self, leg, slots);
    emit_put(code, slot_address(slots, SLOT_SYSTEM_SEAL), image->seal + index);
    code->constants.items[stuck] = self->finish;
    if (!checks)
        return;
    size_t next_leg = emit_put_label(code, onward);
    place_label(code, stuck);
    emit_self_check(self, image, index, slots);
    place_label(code, next_leg);
}

static void load_first_leg(struct image *image, const struct board *board, const footprint *entry)
{
    footprint cells = {0};
    const footprint *sources[] = {&image->legs[0]->start.memory, entry};
    for (size_t source = 0; source < COUNT_OF(sources); source++)
        for (size_t i = 0; i < sources[source]->count; i++)
            *claim_cell(&cells, sources[source]->items[i].address) = sources[source]->items[i];
    load_cells(&image->program, board, &cells);
    free(cells.items);
}

void build_image(struct image *image, const struct board *board)
{
    size_t slot_count = 0, bytes = HARNESS_BYTES - RESULT_OFFSET - ROOM_FOR_LEGS;
    for (size_t i = 0; i < image->leg_count; i++) {
        slot_count += image->legs[i]->results.slot_count;
        bytes += leg_bytes(image->legs[i], board);
    }
    begin_program(&image->program, board, slot_count);
    image->departures = allocate(image->leg_count, sizeof *image->departures);
    if (board->style.small_preamble) {
        add_small_harness(&image->program, image->legs[0], board, image->seal);
        image->departures[0] = image->program.entry;
        return;
    }
    uint64_t slots = result_address(board);
    footprint entry = {0};
    struct builder self = {.board = board,
                           .code = code_at(board, slots + 8 * slot_count, slots + bytes / 8 * 8),
                           .used = &entry};
    add_common_code(&self, &image->program);
    place_entry(&entry, board, label(&self.code));
    load_first_leg(image, board, &entry);
    if (any_needs_renewal(image)) {
        emit_renewal(&self.code, false);
        self.earlier.spoils = LASTING_RING_1_CONTEXT;
    }
    for (size_t i = 0; i < image->leg_count; i++) {
        image->departures[i] = emit_preamble(&self, image->legs[i], i == 0);
        emit_epilogue(&self, image, i, slots);
        slots = slot_address(slots, image->legs[i]->results.slot_count);
    }
    emit_jump(&self.code, self.finish);
    move_into_program(&self.code, &image->program);
    free(entry.items);
}

void image_free(struct image *image)
{
    program_free(&image->program);
    free(image->departures);
}
