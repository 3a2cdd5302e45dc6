/* What stores the results of a leg, leaves its block, and checks it. */
#include "program/harness/builder.h"
#include "program/model_state.h"
#include "program/self_check.h"

static void emit_gpr_observation(struct harness_builder *self, unsigned gpr, uint64_t address)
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
static void emit_observations(struct harness_builder *self, const struct leg *leg, uint64_t slots)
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
static void emit_restored_gprs(struct harness_builder *self)
{
    for (size_t i = 0; i < harness_gpr_count(self->board); i++)
        emit_load(&self->code, harness_gprs[i], self->board->harness + SAVED_GPRS + 8 * i);
}

/* The first try may fall through, branch to a landing or trap. Any of them leads to the second,
 * which opens a SYS block unless the old one can never commit. Returns the label for that end. */
static size_t emit_block_exit(struct harness_builder *self, enum block_exit exit)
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

static void emit_system_observations(struct harness_builder *self, const struct leg *leg,
                                     uint64_t slots)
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

static void emit_self_check(struct harness_builder *self, const struct image *image, size_t index,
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
void emit_epilogue(struct harness_builder *self, const struct image *image, size_t index,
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
