/* Programs of scalar instructions and commands. They may open a tile block, and never commit it. */
#include "isa/system_register.h"
#include "runner/fuzz/generate.h"

enum { MOST_DRAWS = 16, TRIES_AS_IT_STANDS = 6, TRIES_IN_ITS_PLACE = 24, TRIES_TO_TRAP = 40 };
enum { WINDOW_BYTES = 0x100, WINDOW_START = 2 * DATA_START };

/* What the GPRs start with. Results mostly go to the last group, so the others last. */
enum { FIRST_POINTER = 2, FIRST_SMALL = 5, CODE_POINTER = 8, FLOAT_CONTROL = 9, FIRST_DATUM = 10 };

struct writer {
    struct oracle *oracle;
    struct rng *rng;
    enum form_family theme;
    enum data_type float_type;
    unsigned last_result; /* as a source */
};

static struct value random_datum(const struct writer *self)
{
    if (self->theme == FAMILY_FSU && !one_in(self->rng, 5))
        return (struct value){random_element(self->rng, self->float_type, FLAVOUR_MIXED), false};
    return (struct value){random_integer(self->rng, one_in(self->rng, 4) ? 32 : 64), false};
}

static void draw_state(const struct writer *self, struct value *state)
{
    struct rng *rng = self->rng;
    for (unsigned gpr = FIRST_POINTER; gpr < FIRST_SMALL; gpr++) {
        uint64_t offset = WINDOW_START + below(rng, WINDOW_BYTES);
        state[gpr] = (struct value){offset & -ONE_OF(rng, 8, 8, 8, 8, 4, 2, 1), true};
    }
    state[1] = state[FIRST_POINTER];
    for (unsigned gpr = FIRST_SMALL; gpr < CODE_POINTER; gpr++) {
        uint64_t small = below(rng, 12) - 3;
        state[gpr].bits = small * ONE_OF(rng, 1, 8);
        if (one_in(rng, 8))
            state[gpr].bits += random_bits(rng) << 32;
    }
    state[CODE_POINTER] = (struct value){CODE_START + 0x400 + 2 * below(rng, 0x200), true};
    state[FLOAT_CONTROL].bits = below(rng, 5) << CORE_STATE_ROUNDING;
    for (unsigned gpr = FIRST_DATUM; gpr < GPR_COUNT; gpr++)
        state[gpr] = random_datum(self);
    for (unsigned offset = 0; offset < WINDOW_BYTES; offset += 8)
        state[place_of_word(WINDOW_START + offset)] = random_datum(self);
}

static unsigned random_datum_register(const struct writer *self)
{
    return FIRST_DATUM + below(self->rng, GPR_COUNT - FIRST_DATUM);
}

static unsigned random_source(const struct writer *self, const struct form *form)
{
    struct rng *rng = self->rng;
    bool takes_addresses = form->family == FAMILY_AGU || form->family == FAMILY_AMO ||
                           form->family == FAMILY_CMD || form->family == FAMILY_SYS;
    if (form->id == FORM_JR || form_is(form, FORM_SETS_TARGET))
        return one_in(rng, 4) ? below(rng, 32) : CODE_POINTER;
    if (takes_addresses && !one_in(rng, 4))
        return FIRST_POINTER + below(rng, CODE_POINTER - FIRST_POINTER);
    switch (below(rng, 10)) {
    case 0:
        return below(rng, 32);
    case 1:
        return 0;
    case 2:
    case 3:
        return self->last_result;
    default:
        return random_datum_register(self);
    }
}

static uint64_t random_immediate(const struct writer *self, const struct form *form,
                                 const struct field *field)
{
    struct rng *rng = self->rng;
    if (form_is(form, FORM_PC_RELATIVE)) {
        const struct step_context *now = &self->oracle->context;
        int64_t tpc = model_state(now, STATE_TPC, 0) - now->ram;
        return (WINDOW_START - tpc) / 4 + below(rng, WINDOW_BYTES / 4);
    }
    if (form_is(form, FORM_MOVES_FRAME))
        return 8 * below(rng, 24);
    bool moves_tpc = form->id == FORM_J || form_is(form, FORM_COMMITS_BLOCK);
    if (moves_tpc && !one_in(rng, 8))
        return 0x20 + below(rng, 0x40);
    if (form->family == FAMILY_AGU && !one_in(rng, 4))
        return below(rng, 33) - 16;
    return random_integer(rng, field_width(field));
}

static uint64_t random_field(const struct writer *self, const struct form *form,
                             const struct field *field)
{
    struct rng *rng = self->rng;
    if (field == form_immediate(form))
        return random_immediate(self, form, field);
    switch (field->name) {
    case FIELD_SrcP:
        return one_in(rng, 2) ? 0 : random_source(self, form);
    case FIELD_SrcL:
        if (form_is(form, FORM_USES_GENERAL_QUEUE) && !one_in(rng, 8))
            return FIRST_POINTER;
        /* fall through */
    case FIELD_SrcA:
    case FIELD_SrcD:
    case FIELD_SrcD1:
    case FIELD_SrcR:
    case FIELD_RegSrc0:
    case FIELD_RegSrc1:
    case FIELD_RegSrc2:
        return random_source(self, form);
    case FIELD_RegDst:
    case FIELD_RegDst0:
    case FIELD_RegDst1:
        if (one_in(rng, 4))
            return one_in(rng, 4) ? below(rng, 32) : ONE_OF(rng, PUSH_TO_T, PUSH_TO_U);
        return random_datum_register(self);
    case FIELD_SrcType:
        return self->float_type == TYPE_FP32 ? !one_in(rng, 8) : one_in(rng, 8);
    case FIELD_SSR_ID:
    case FIELD_SSRID:
        return ONE_OF(rng, SSR_THREAD_PTR, SSR_GLOBAL_PTR, SSR_CORE_STATE, SSR_ETEMP);
    case FIELD_LSR_ID:
        return below(rng, 3);
    case FIELD_shamt:
        return below(rng, form->family == FAMILY_AGU ? 4 : 64);
    default: {
        uint64_t value = random_bits(rng);
        while (!field_assigns(field, value))
            value = below(rng, 64);
        return value;
    }
    }
}

static struct instruction random_instruction(const struct writer *self, enum form_id id)
{
    const struct form *form = &forms[id];
    const struct form_variant *variant = &form_variants[below(self->rng, VARIANT_COUNT)];
    uint64_t word = variant->id == id ? variant->match : form->match;
    for (unsigned i = 0; i < form->field_count; i++) {
        const struct field *field = form_field_at(form, i);
        word = field_insert(field, word, random_field(self, form, field));
    }
    return (struct instruction){word, form->length};
}

/* Takes the step if it ends as wanted, and otherwise leaves the program as it was. */
static bool try_step(struct writer *self, struct instruction instruction, bool to_trap)
{
    struct oracle *oracle = self->oracle;
    unsigned before = oracle->program.step_count;
    if (!oracle_step(oracle, instruction) || oracle->trapped != to_trap) {
        oracle_rewind(oracle, before);
        return false;
    }
    const struct pto_record *step = oracle->context.step;
    unsigned result = step->write_count ? step->writes[0].selector : 0;
    if (result)
        self->last_result = result == PUSH_TO_T   ? NEWEST_OF_T
                            : result == PUSH_TO_U ? NEWEST_OF_U
                                                  : result;
    return true;
}

static bool try_form(struct writer *self, enum form_id id, unsigned tries)
{
    bool taken = false;
    while (!taken && tries-- > 0 && self->oracle->profile->has_form[id])
        taken = try_step(self, random_instruction(self, id), false);
    return taken;
}

/* Compilers end most blocks with the next start. */
static void open_block(struct writer *self, enum form_id start)
{
    if (model_state(&self->oracle->context, STATE_BLOCK_ACTIVE, 0) && one_in(self->rng, 3))
        try_form(self, ONE_OF(self->rng, FORM_BSTOP, FORM_C_BSTOP), 1);
    if (try_form(self, start, TRIES_AS_IT_STANDS) &&
        !(self->oracle->context.step->block_events & PTO_BLOCK_STARTED))
        try_form(self, start, TRIES_AS_IT_STANDS);
}

/* Steps that make it likely that the form can complete. */
static void make_place_for(struct writer *self, const struct form *form)
{
    struct rng *rng = self->rng;
    if (form_reads_return_address(form, form->match))
        try_form(self, FORM_C_SETRET, TRIES_AS_IT_STANDS);
    else if (form_is(form, FORM_SETS_CONDITION | FORM_SETS_TARGET) || form->id == FORM_LSRGET)
        open_block(self, ONE_OF(rng, FORM_BSTART_COND, FORM_C_BSTART_COND, FORM_BSTART_FP_COND));
    else if (form->family == FAMILY_SYS)
        open_block(self, ONE_OF(rng, FORM_BSTART_SYS, FORM_C_BSTART_SYS));
    else if (form->id == FORM_B_FPATR)
        open_block(self, FORM_BSTART_TMATMUL);
    else if (form->family == FAMILY_CMD && !form_is(form, FORM_MOVES_FRAME))
        open_block(self, ONE_OF(rng, FORM_BSTART_STD_FALL, FORM_BSTART_FP_FALL));
    else if (form->length == 2)
        try_form(self, FORM_C_ADDI, TRIES_AS_IT_STANDS);
}

/* Some forms can complete anywhere, and do little unless another comes first. */
static void lead_up_to(struct writer *self, enum form_id id)
{
    if ((id == FORM_HL_QPUSH || id == FORM_HL_QPOP) && !self->oracle->context.has_made_queue)
        try_step(self, with_field(random_instruction(self, FORM_HL_QMT), FORM_HL_QMT, FIELD_i, 1),
                 false);
    for (unsigned i = 0; id == FORM_HL_QPOP && i < 2; i++)
        try_form(self, FORM_HL_QPUSH, 1);
    if (form_is(&forms[id], FORM_NEEDS_RESERVATION))
        try_form(self, id - FORM_SC_B + FORM_LR_B, TRIES_AS_IT_STANDS);
}

static void add_form(struct writer *self, enum form_id id)
{
    unsigned before = self->oracle->program.step_count;
    if (!one_in(self->rng, 4))
        lead_up_to(self, id);
    if (try_form(self, id, TRIES_AS_IT_STANDS))
        return;
    make_place_for(self, &forms[id]);
    if (!try_form(self, id, TRIES_IN_ITS_PLACE))
        oracle_rewind(self->oracle, before);
}

/* Little may follow a tile block's start, so it comes late. */
static enum form_id random_form(const struct writer *self, bool is_late)
{
    const struct tile_operation *open = self->oracle->context.operation;
    bool on_theme = !one_in(self->rng, 3);
    bool in_header = model_state(&self->oracle->context, STATE_BLOCK_ACTIVE, 0) &&
                     !model_state(&self->oracle->context, STATE_BLOCK_BODY, 0);
    bool for_header = open || (in_header && self->theme == FAMILY_CMD && one_in(self->rng, 2));
    for (unsigned tries = 0;; tries++) {
        const struct form *form = &forms[below(self->rng, FORM_COUNT)];
        bool fits =
            for_header ? !ends_block(form) && (form->family == FAMILY_CMD || one_in(self->rng, 128))
                       : !on_theme || form->family == self->theme;
        bool is_early = !is_late && form_is(form, FORM_STARTS_TILE_BLOCK);
        if ((self->oracle->profile->has_form[form->id] && fits && !is_early) || tries == FORM_COUNT)
            return form->id;
    }
}

static void move_float_control(struct writer *self, enum form_id id, enum field_name name,
                               unsigned gpr)
{
    struct instruction move = plain_instruction(id);
    unsigned before = self->oracle->program.step_count;
    make_place_for(self, &forms[id]);
    move = with_field(move, id, FIELD_SSR_ID, SSR_CORE_STATE);
    if (!try_step(self, with_field(move, id, name, gpr), false))
        oracle_rewind(self->oracle, before);
}

/* A push shows in core state only when something reads it. */
static void show_push(struct writer *self)
{
    struct instruction copy = plain_instruction(FORM_ADDI);
    copy = with_field(copy, FORM_ADDI, FIELD_SrcL, self->last_result);
    try_step(self, with_field(copy, FORM_ADDI, FIELD_RegDst, random_datum_register(self)), false);
}

/* Much of what a block may hold it may hold once, and some of it traps only at the commit. */
static bool add_trapping_pair(struct writer *self, bool commits)
{
    unsigned before = self->oracle->program.step_count;
    enum form_id id =
        commits ? ONE_OF(self->rng, FORM_B_CATR, FORM_SETC_TGT) : random_form(self, true);
    add_form(self, id);
    if (self->oracle->program.step_count > before &&
        try_step(self, random_instruction(self, commits ? FORM_BSTOP : id), true))
        return true;
    oracle_rewind(self->oracle, before);
    return false;
}

/* A pair, a form as it comes, one with random bits in its fields, or one with any bit changed. */
static void add_trap(struct writer *self)
{
    unsigned way = below(self->rng, 8);
    for (unsigned tries = 0; way < 3 && tries < TRIES_TO_TRAP; tries++)
        if (add_trapping_pair(self, way == 0))
            return;
    for (unsigned tries = 0; tries < TRIES_TO_TRAP; tries++) {
        const struct form *form = &forms[random_form(self, true)];
        unsigned before = self->oracle->program.step_count, damage = below(self->rng, 3);
        if (one_in(self->rng, 2))
            make_place_for(self, form);
        struct instruction instruction = random_instruction(self, form->id);
        if (damage == 1)
            instruction.word ^= random_bits(self->rng) >> (64 - 8 * form->length) & ~form->mask;
        if (damage == 2)
            instruction.word ^= UINT64_C(1) << below(self->rng, 8 * form->length);
        if (try_step(self, instruction, true))
            return;
        oracle_rewind(self->oracle, before);
    }
}

static bool can_go_on(const struct writer *self)
{
    const struct step_context *now = &self->oracle->context;
    return model_state(now, STATE_TPC, 0) - now->ram - CODE_START < CODE_END - CODE_START;
}

bool generate_scalar_program(struct oracle *oracle, struct rng *rng, bool to_trap)
{
    struct writer self = {.oracle = oracle, .rng = rng, .last_result = FIRST_DATUM};
    self.theme = below(rng, FAMILY_SYS + 1);
    self.float_type = ONE_OF(rng, TYPE_FP32, TYPE_FP64);
    struct fuzz_program start = {0};
    draw_state(&self, start.state);
    oracle_run(oracle, &start);

    if (self.theme == FAMILY_FSU && one_in(rng, 2))
        move_float_control(&self, FORM_SSRSET, FIELD_SrcL, FLOAT_CONTROL);
    for (unsigned left = 1 + below(rng, MOST_DRAWS); left > 0 && can_go_on(&self); left--) {
        add_form(&self, random_form(&self, left <= 4));
        if (self.last_result >= GPR_COUNT && (left == 1 || one_in(rng, 2)))
            show_push(&self);
    }
    if (self.theme == FAMILY_FSU)
        move_float_control(&self, FORM_SSRGET, FIELD_RegDst, FLOAT_CONTROL);
    if (to_trap)
        add_trap(&self);
    else
        try_form(&self, FORM_BSTOP, 1);
    return oracle->program.step_count;
}
