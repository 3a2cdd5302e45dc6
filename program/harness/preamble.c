/* What sets up a leg, and clears away what earlier ones left. */
#include "program/harness/builder.h"
#include "program/model_state.h"

enum { QUEUE_FILLER = 0xbad };

/* The first leg's memory is loaded with the image, but for what the entry point covers. */
static void emit_memory(struct harness_builder *self, const footprint *memory, bool is_first)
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

/* A JR that traps saves the state. To get it back, ACRE goes to that JR, which then has a proper
 * target; and it is saved again. */
void emit_renewal(struct code *code, bool is_saved)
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

static void emit_system_state(struct harness_builder *self, const struct leg *leg)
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
static void emit_fillers(struct harness_builder *self, const struct leg *leg)
{
    struct code *code = &self->code;
    for (unsigned hand = 0; hand < HAND_COUNT; hand++) {
        if (!needs_filler(&self->earlier, &leg->sharing, hand))
            continue;
        struct tile_transfer load = tile_load(self->board->filler_type, A0, hand, SMALLEST_TILE);
        emit_constant(code, A0, self->board->harness + FILLER);
        for (size_t i = 0; i < TILE_TRANSFER_LENGTH; i++)
            emit(code, load.steps[i]);
        emit_gap(code);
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

uint64_t emit_preamble(struct harness_builder *self, const struct leg *leg, bool is_first)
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
    /* Zeros trap, should the jump do nothing. */
    skip_to(code, here(code) + (code->spacing ? code->spacing : 2));
    place_label(code, epilogue);
    return departure;
}
