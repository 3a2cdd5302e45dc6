/* The tests of the STEP rows of exclusions.def. */
#include "isa/float_format.h"
#include "runner/fuzz/exclusions.h"
#include "runner/trace/step.h"

enum { GENERAL_QUEUES = 4, TILE_BINDINGS = 4, STACK_POINTER = 2 };
enum { THREAD_PTR = 0, GLOBAL_PTR = 1, ETEMP = 0xf05, ROUNDING_DOWN = 1, ROUNDING_UP = 2 };
static const uint64_t flags_and_rounding = UINT64_C(0xff) << 32;

static bool is_outside(const struct situation *now, uint64_t address)
{
    return address - now->ram >= DATA_END;
}

/* memory.limit catches what lies above the data. The model records no read of DMA or MCOPY. */
static bool leaves_the_data(const struct situation *now)
{
    bool outside = now->fault == FAULT_DATA_PAGE;
    if (now->fault == FAULT_DATA_ALIGNMENT)
        outside = is_outside(now, model_state(now, STATE_TRAP_ARGUMENT, 0));
    if (!now->fault && (step_is(now, FORM_DMA) || step_is(now, FORM_MCOPY)))
        outside = is_outside(now, now->left);
    if (model_state(now, STATE_STEP_WRITTEN_BYTES, 0))
        outside |= is_outside(now, model_state(now, STATE_STEP_WRITTEN_FIRST, 0));
    for (uint64_t i = model_state(now, STATE_STEP_ACCESSES, 0); i-- > 0;)
        outside |= is_outside(now, model_state(now, STATE_STEP_ACCESS_ADDRESS, i));
    return outside;
}

static bool leaves_the_code(const struct situation *now)
{
    unsigned length = now->instruction.length;
    return now->tpc % 2 || now->tpc < CODE_START || now->tpc > CODE_END - length ||
           memchr(&now->stepped[(now->tpc - CODE_START) / 2], true, length / 2);
}

static bool is_fetched_otherwise(const struct situation *now)
{
    struct instruction word = now->instruction, previous = now->previous;
    return instruction_length(word.word) != word.length ||
           (previous.length == 2 && instruction_length(previous.word | word.word << 16) != 2);
}

static bool traps_part_way(const struct situation *now)
{
    return now->fault && now->fault != FAULT_BUNDLE_POST_COMMIT &&
           (model_state(now, STATE_STEP_WRITES, 0) ||
            model_state(now, STATE_STEP_WRITTEN_BYTES, 0));
}

static bool starts_after_branch(const struct situation *now)
{
    return now->block_would_branch && is_block_boundary(now->form) &&
           !mnemonic_has(now->form, "BSTOP");
}

static bool sets_attributes_late(const struct situation *now)
{
    return step_is(now, FORM_B_DATR) && now->header.has_binding;
}

static bool asks_kind_of_tile_block(const struct situation *now)
{
    return now->header.operation && (step_is(now, FORM_LSRGET) || mnemonic_has(now->form, ".TGT"));
}

static bool compares_empty_queue(const struct situation *now)
{
    return mnemonic_starts(now->form, "C.CMP") && now->queue_t_was_empty;
}

/* A range that wraps holds R2. */
static bool shows_stack_pointer(const struct situation *now)
{
    if (!is_frame_command(now->form))
        return now->has_moved_frame;
    uint64_t first = step_field(now, FIELD_SrcBegin) | step_field(now, FIELD_DstBegin);
    uint64_t last = step_field(now, FIELD_SrcEnd) | step_field(now, FIELD_DstEnd);
    return now->has_moved_frame || !now->stack_pointers_agreed || first == STACK_POINTER ||
           last < first;
}

static bool returns_to_hidden_address(const struct situation *now)
{
    return !now->return_addresses_agreed && reads_return_address(now->form, now->instruction.word);
}

static bool discards_queue_result(const struct situation *now)
{
    bool discards = false;
    for (enum field_name name = FIELD_RegDst; name <= FIELD_RegDst1; name++)
        discards |= step_field(now, name) && discards_result(step_field(now, name));
    return discards && mnemonic_starts(now->form, "HL.Q");
}

static bool binds_fifth_time(const struct situation *now)
{
    return mnemonic_starts(now->form, "B.IOT") && now->header.tile_bindings == TILE_BINDINGS;
}

static bool makes_fifth_queue(const struct situation *now)
{
    return step_is(now, FORM_HL_QMT) && step_field(now, FIELD_i) &&
           now->queues_made == GENERAL_QUEUES;
}

static bool may_lose_reservation(const struct situation *now)
{
    if (!mnemonic_starts(now->form, "SC.") || !now->has_reserved)
        return false;
    const struct form *previous = decode(now->previous);
    return !mnemonic_starts(previous, "LR.") || now->previous_left != now->right ||
           strcmp(strchr(previous->mnemonic, '.'), strchr(now->form->mnemonic, '.')) != 0;
}

static uint64_t system_register(const struct situation *now)
{
    return step_field(now, FIELD_SSR_ID) | step_field(now, FIELD_SSRID);
}

/* With no other write to CORE_STATE, a program stays in ring 0. */
static bool uses_open_register(const struct situation *now)
{
    if (now->fault || !mnemonic_has(now->form, "SSR"))
        return false;
    uint64_t address = system_register(now);
    if (address == CORE_STATE_ADDRESS)
        return now->left & ~flags_and_rounding;
    return address != THREAD_PTR && address != GLOBAL_PTR && address != ETEMP;
}

static bool reads_open_flags(const struct situation *now)
{
    return now->has_open_flags && mnemonic_has(now->form, "SSR") &&
           system_register(now) == CORE_STATE_ADDRESS;
}

static bool approximates_scalar(const struct situation *now)
{
    return step_is(now, FORM_FEXP) &&
           float_decode(source_float_type(now), now->left).kind == FLOAT_FINITE;
}

/* A discarded result reads as zero, which also keeps its flags out of sight. */
static bool shows_order_of_negation(const struct situation *now)
{
    if (now->fault || !mnemonic_starts(now->form, "FNM"))
        return false;
    uint64_t rounding = model_state(now, STATE_SYSREG, CORE_STATE_ADDRESS) >> ROUNDING_SHIFT & 7;
    enum float_class result =
        float_decode(source_float_type(now), model_state(now, STATE_STEP_WRITE_VALUE, 0)).kind;
    return rounding == ROUNDING_DOWN || rounding == ROUNDING_UP ||
           (result != FLOAT_FINITE && result != FLOAT_INFINITE);
}

static bool converts_to_unknown_format(const struct situation *now)
{
    return !now->fault && has_unknown_format(now->form, now->instruction.word);
}

bool is_excluded_step(const struct situation *now)
{
#define STEP(test, what, why) test(now) || /* NOLINT(bugprone-macro-parentheses) */
#define COMMIT(test, what, why)
    return
#include "runner/fuzz/exclusions.def"
        false;
}
