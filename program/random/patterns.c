#include "program/random/patterns.h"

enum { DEEPEST_NESTING = 2 };

static bool has_system_registers(const bool *has)
{
    return (has[FORM_SSRGET] || has[FORM_HL_SSRGET]) && (has[FORM_SSRSET] || has[FORM_HL_SSRSET]);
}

bool can_write(enum pattern pattern, const struct core_scope *scope,
               const struct repertoire *repertoire)
{
    const bool *has = scope->profile->has_form;
    bool has_system_block = has[FORM_BSTART_SYS] || has[FORM_C_BSTART_SYS];
    switch (pattern) {
    case PATTERN_MULTIPLY:
        return repertoire->multiplies.count;
    case PATTERN_ATOMIC:
        return repertoire->atomics.count || (has[FORM_LR_D] && has[FORM_SC_D]) ||
               (has[FORM_LR_W] && has[FORM_SC_W]);
    case PATTERN_FLOAT:
        return repertoire->floats.count;
    case PATTERN_CALL:
        return has[FORM_SETRET] && (has[FORM_BSTART_STD_RET] || has[FORM_C_BSTART_STD]) &&
               (has[FORM_BSTART_DIRECT] || has[FORM_BSTART_STD_DIRECT] ||
                has[FORM_C_BSTART_DIRECT]);
    case PATTERN_FRAME:
        return has[FORM_FENTRY] && has[FORM_FEXIT];
    case PATTERN_SYSTEM:
    case PATTERN_TRAP:
        return has_system_block && has_system_registers(has);
    case PATTERN_REWRITE:
        return has_system_block && has[FORM_FENCE_I] && has[FORM_SBI];
    case PATTERN_TILE:
        return has_tile_chains(scope->profile);
    default:
        return true;
    }
}

enum pattern draw_pattern(struct writer *w, enum pattern end)
{
    uint64_t total = 0;
    for (enum pattern pattern = 0; pattern < end; pattern++)
        total += w->weights.of[pattern];
    if (!total)
        return PATTERN_ARITHMETIC;
    enum pattern pattern = 0;
    for (uint64_t draw = below(w->rng, total); draw >= w->weights.of[pattern]; pattern++)
        draw -= w->weights.of[pattern];
    return pattern;
}

void write_pattern(struct writer *w)
{
    static void (*const writers[PATTERN_COUNT])(struct writer *) = {
        [PATTERN_MEMORY] = write_memory_run, [PATTERN_BRANCH] = write_branch,
        [PATTERN_LOOP] = write_loop,         [PATTERN_FAR] = write_far_piece,
        [PATTERN_JUMP] = write_jump,         [PATTERN_CALL] = write_call,
        [PATTERN_FRAME] = write_frame,       [PATTERN_SYSTEM] = write_system,
        [PATTERN_TRAP] = write_trap,         [PATTERN_REWRITE] = write_rewrite,
        [PATTERN_TILE] = write_tile_chain};
    enum pattern pattern = draw_pattern(w, w->nesting >= DEEPEST_NESTING   ? INSTRUCTION_PATTERNS
                                           : w->is_far || w->in_inner_loop ? LOCAL_PATTERNS
                                                                           : PATTERN_COUNT);
    w->nesting++;
    if (writers[pattern])
        writers[pattern](w);
    else
        write_burst(w, pattern);
    w->nesting--;
    fold_results(w);
}
