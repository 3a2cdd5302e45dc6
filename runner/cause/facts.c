#include "runner/cause/facts.h"

#include <stdlib.h>
#include <string.h>

#include "isa/bits.h"
#include "isa/float_format.h"
#include "isa/syntax.h"
#include "isa/system_register.h"
#include "runner/cause/analysis.h"
#include "runner/cause/replay.h"
#include "runner/select/walk.h"

enum { WIDEST_NAMED_FIELD = 7, SEEN_SLOTS = 1024, MOST_RESULTS_CLASSED = 64 };

enum { FLOAT_FLAGS = 5, ROUNDING_BITS = 3, RING_BITS = 4, EVERY_PE = 7 /* as a PEMode */ };

struct gatherer {
    struct facts *facts;
    struct case_facts *of_case;
    uint32_t stamp;            /* of this gathering */
    LIST(uint32_t) last_stamp; /* by fact */
    struct case_walk walk;
    const struct action *decider; /* NULL in a pass */
    unsigned maker;               /* the subject whose work a check is taken to see */
    const struct finding *finding;
    unsigned computer; /* the last subject that could raise a flag, or 0 */
    enum data_type result_type;
    unsigned results_classed;
    unsigned rounding;         /* as a step has set it in CORE_STATE */
    unsigned ring;             /* likewise */
    const struct focus *focus; /* NULL unless only its facts are wanted */
    int tested;                /* with it, the subject of the case's vector, or -1 */
    struct replayer *replayer;
    struct {
        uint64_t key;
        uint32_t stamp;
    } seen[SEEN_SLOTS]; /* so that a loop's facts are worked out once */
};

static bool wants(const struct gatherer *self, enum detail first, enum detail last)
{
    return self->of_case->details >> first & low_bits(last - first + 1);
}

static void record(struct gatherer *self, struct trait trait)
{
    struct facts *facts = self->facts;
    uint32_t fact = number_trait(&facts->numbering, trait);
    if (fact == self->last_stamp.count)
        APPEND(self->last_stamp) = 0;
    if (self->last_stamp.items[fact] != self->stamp)
        APPEND(facts->of_cases) = fact;
    self->last_stamp.items[fact] = self->stamp;
}

static bool is_passed_over(const struct gatherer *self)
{
    const struct case_walk *walk = &self->walk;
    if (!self->focus || walk->action == self->decider)
        return false;
    /* What the vector is about is a suspect wherever its effects come to light. */
    bool is_tested = walk->form && (int)part_at_hand(walk) == self->tested;
    return !is_tested && (walk->step < self->focus->first || walk->step > self->focus->last);
}

static inline void add(struct gatherer *self, struct trait trait)
{
    if (wants(self, trait.detail, trait.detail) && !is_passed_over(self))
        record(self, trait);
}

#define ADD(self, ...) add(self, (struct trait){.subject = __VA_ARGS__})

static bool is_new(struct gatherer *self, uint64_t key)
{
    size_t slot = key * UINT64_C(0x9e3779b97f4a7c15) >> 54;
    if (is_passed_over(self) ||
        (self->seen[slot].key == key && self->seen[slot].stamp == self->stamp))
        return false;
    self->seen[slot].key = key;
    self->seen[slot].stamp = self->stamp;
    return true;
}

/* A set of enum value_class. TYPE_NONE is a GPR's integer. */
static unsigned classes_of(uint64_t value, enum data_type type)
{
    unsigned bits = data_type_bits(type) ? data_type_bits(type) : 64;
    if (!data_type_is_float(type)) {
        value &= low_bits(bits);
        return !value << VALUE_ZERO | (unsigned)(value >> (bits - 1)) << VALUE_NEGATIVE |
               (value == UINT64_C(1) << (bits - 1)) << VALUE_MOST_NEGATIVE |
               (value == low_bits(bits)) << VALUE_MINUS_ONE |
               (bits > 32 && value >> 31 & 1) << VALUE_BIT_31 | (value >> 32 != 0) << VALUE_WIDE;
    }
    struct float_value number = float_decode(type, value);
    if (number.kind >= FLOAT_QUIET_NAN)
        return 1 << VALUE_NAN | (number.kind == FLOAT_SIGNALING_NAN) << VALUE_SIGNALING_NAN;
    if (number.kind == FLOAT_ZERO)
        return 1 << VALUE_ZERO | number.negative << VALUE_NEGATIVE_ZERO;
    return number.negative << VALUE_NEGATIVE | (number.kind == FLOAT_INFINITE) << VALUE_INFINITE |
           !(number.rank >> float_format(type)->fraction_bits) << VALUE_SUBNORMAL |
           (number.rank == float_format(type)->largest_rank) << VALUE_LARGEST;
}

static void add_classes(struct gatherer *self, struct trait trait, unsigned classes)
{
    for (; classes; classes &= classes - 1) {
        trait.value = __builtin_ctz(classes);
        add(self, trait);
    }
}

/* Of a scalar's operands, and unless it converts, of its result. */
static enum data_type scalar_type(const struct form *form, uint64_t word)
{
    if (form->family != FAMILY_FSU || form->id == FORM_SCVTF || form->id == FORM_UCVTF)
        return TYPE_NONE;
    uint64_t code = form_value(form, word, FIELD_SrcType);
    return code == 0 ? TYPE_FP64 : code == 1 ? TYPE_FP32 : TYPE_NONE;
}

static bool is_named_by_value(const struct field *field)
{
    bool selects_tile = field->name == FIELD_SrcTile0 || field->name == FIELD_SrcTile1;
    return field->role == FIELD_IS_OTHER &&
           (field_width(field) <= WIDEST_NAMED_FIELD || field->name == FIELD_SSR_ID) &&
           field->name != FIELD_Mode && field->name != FIELD_Function && !selects_tile;
}

/* `trait` is of a value, and the detail that follows it of any value but 0. */
static void add_fields(struct gatherer *self, struct trait trait, const struct form *form,
                       uint64_t word)
{
    for (unsigned i = 0; i < form->field_count && wants(self, trait.detail, trait.detail + 1);
         i++) {
        const struct field *field = form_field_at(form, i);
        bool is_by_the_way = trait.detail == DETAIL_HEADER && form_is(form, FORM_BINDS_TILES) &&
                             field->name != FIELD_PEMode;
        if (!is_named_by_value(field) || is_by_the_way)
            continue;
        trait.which = field->name;
        trait.value = field_bits(field, word);
        /* Nearly every tile is on all the PEs. */
        if (field->name == FIELD_PEMode && trait.value == EVERY_PE)
            continue;
        add(self, trait);
        if (trait.value && field_width(field) > 1 && field->name != FIELD_PEMode)
            ADD(self, trait.subject, trait.detail + 1, trait.which, trait.other);
    }
}

static void add_outcome(struct gatherer *self, unsigned subject)
{
    const struct action *exec = self->walk.action;
    ADD(self, subject);
    ADD(self, subject, exec->fault ? DETAIL_TRAPS : DETAIL_COMPLETES);
    if (exec->fault)
        ADD(self, subject, DETAIL_FAULT, exec->fault);
}

static void add_circumstance(struct gatherer *self, unsigned subject, enum circumstance which,
                             bool holds)
{
    if (holds)
        ADD(self, subject, DETAIL_CIRCUMSTANCE, which);
}

static void add_registers(struct gatherer *self, unsigned subject)
{
    const struct form *form = self->walk.form;
    uint64_t word = self->walk.action->value;
    uint8_t sources[FORM_MAX_SOURCES], destinations[2];
    unsigned source_count = form_sources(form, word, sources);
    for (unsigned i = 0; i < source_count; i++) {
        if (sources[i] < GPR_COUNT)
            continue;
        ADD(self, subject, DETAIL_CIRCUMSTANCE, WITH_QUEUE_SOURCE);
        ADD(self, subject, DETAIL_CIRCUMSTANCE,
            sources[i] < NEWEST_OF_U ? WITH_SOURCE_IN_T : WITH_SOURCE_IN_U);
        add_circumstance(self, subject, WITH_EMPTY_SOURCE,
                         self->walk.action->fault && !self->walk.registers[sources[i]].writer);
    }
    for (unsigned i = form_destinations(form, word, destinations); i--;) {
        unsigned to = destinations[i];
        add_circumstance(self, subject, WITH_QUEUE_DESTINATION, to >= PUSH_TO_U);
        add_circumstance(self, subject, WITH_NO_DESTINATION,
                         !to || (to >= GPR_COUNT && to < PUSH_TO_U));
        add_circumstance(self, subject, WITH_ZERO_AS_DESTINATION, !to);
        add_circumstance(self, subject, WITH_SOURCE_AS_DESTINATION,
                         to && to < GPR_COUNT && memchr(sources, (int)to, source_count));
    }
}

static void add_word(struct gatherer *self, unsigned subject)
{
    const struct form *form = self->walk.form;
    uint64_t word = self->walk.action->value;
    add_outcome(self, subject);
    if (form->id != subject || (form->id + 1 < FORM_COUNT && mnemonic_part(form + 1) == subject))
        ADD(self, subject, DETAIL_FORM, form->id >> 8, .value = form->id & 0xff);
    add_fields(self, (struct trait){.subject = subject, .detail = DETAIL_FIELD}, form, word);
    if (!wants(self, DETAIL_CIRCUMSTANCE, DETAIL_CIRCUMSTANCE))
        return;
    const struct field *immediate = form_immediate(form);
    add_circumstance(self, subject, WITH_NEGATIVE_IMMEDIATE,
                     immediate && (int64_t)field_value(immediate, word) < 0);
    if (form->family != FAMILY_CMD)
        add_registers(self, subject);
}

static void add_operands(struct gatherer *self, unsigned subject)
{
    const struct form *form = self->walk.form;
    uint64_t word = self->walk.action->value;
    const struct walked_register *earlier = NULL;
    for (unsigned i = 0; i < form->field_count; i++) {
        const struct field *field = form_field_at(form, i);
        if (field->role != FIELD_IS_SOURCE)
            continue;
        unsigned selector = field_bits(field, word) % WALK_REGISTERS;
        const struct walked_register *source = &self->walk.registers[selector];
        if (!source->is_known || form->family == FAMILY_CMD)
            continue;
        unsigned classes = classes_of(source->value, scalar_type(form, word));
        add_classes(self, (struct trait){subject, DETAIL_OPERAND, field->name, 0, 0}, classes);
        add_classes(self, (struct trait){subject, DETAIL_OPERAND, FIELD_NAME_COUNT, 0, 0}, classes);
        add_circumstance(self, subject, WITH_EQUAL_OPERANDS,
                         earlier && earlier->value == source->value);
        earlier = source;
    }
}

static void add_type(struct gatherer *self, unsigned subject, enum data_type type)
{
    if (!data_type_bits(type))
        return;
    ADD(self, subject, DETAIL_TYPE, type);
    ADD(self, subject, DETAIL_TYPE_CLASS, TYPES_OF_WIDTH, .value = data_type_bits(type));
    ADD(self, subject, DETAIL_TYPE_CLASS,
        data_type_is_float(type)            ? TYPES_FLOAT
        : data_type_is_signed_integer(type) ? TYPES_SIGNED
                                            : TYPES_UNSIGNED);
    if (!data_type_is_float(type))
        ADD(self, subject, DETAIL_TYPE_CLASS, TYPES_INTEGER);
}

static void add_block(struct gatherer *self)
{
    const struct walked_block *block = &self->walk.block;
    unsigned subject = FIRST_OPERATION + block->operation->id;
    add_outcome(self, subject);
    add_type(self, subject, block->type);
    add_circumstance(self, subject, WITH_SPARE_COLUMNS, block->columns < block->physical_columns);
    add_circumstance(self, subject, WITH_SEVERAL_ROWS, block->rows > 1);
    add_circumstance(self, subject, WITH_SEVERAL_COLUMNS, block->columns > 1);
    for (const struct walked_word *at = block->header + 1; at < block->header + block->header_count;
         at++) {
        if (form_is(at->form, FORM_SETS_DIMENSION))
            continue;
        unsigned command = mnemonic_part(at->form);
        ADD(self, subject, DETAIL_COMMAND, .other = command);
        add_fields(self, (struct trait){subject, DETAIL_HEADER, 0, command, 0}, at->form, at->word);
    }
    bool only_stores = block->operation->id == TILE_OP_TSTORE && self->maker >= FIRST_OPERATION &&
                       self->maker < NO_INSTRUCTION;
    if (!only_stores || self->walk.action == self->decider)
        self->maker = subject;
    self->result_type = block->type;
    if (block->operation->engine != TILE_ENGINE_TLSU)
        self->computer = subject;
}

/* The instruction that sets a rounding mode or a ring is a bystander to the one that uses it. */
static void add_core_state(struct gatherer *self, unsigned subject)
{
    const struct case_walk *walk = &self->walk;
    uint64_t word = walk->action->value;
    if (walk->form && walk->form->family == FAMILY_FSU && self->rounding)
        ADD(self, subject, DETAIL_ROUNDING, .value = self->rounding);
    add_circumstance(self, subject, OUTSIDE_RING_0, self->ring);
    add_circumstance(self, subject, TRAPS_OUTSIDE_RING_0, self->ring && walk->action->fault);
    if (!form_is(walk->form, FORM_WRITES_SSR) || walk->action->fault ||
        form_system_register(walk->form, word) != SSR_CORE_STATE)
        return;
    uint64_t state =
        walk->registers[form_value(walk->form, word, FIELD_SrcL) % WALK_REGISTERS].value;
    self->rounding = state >> CORE_STATE_ROUNDING & low_bits(ROUNDING_BITS);
    self->ring = state & low_bits(RING_BITS);
}

/* Whether the step at hand reads what an earlier one raised. */
static bool only_shows_flags(const struct gatherer *self)
{
    const struct case_walk *walk = &self->walk;
    return self->computer && walk->action != self->decider && form_is(walk->form, FORM_READS_SSR) &&
           !form_is(walk->form, FORM_WRITES_SSR) &&
           form_system_register(walk->form, walk->action->value) == SSR_CORE_STATE;
}

static void add_step(struct gatherer *self)
{
    const struct case_walk *walk = &self->walk;
    const struct action *exec = walk->action;
    unsigned subject = walk->form ? mnemonic_part(walk->form) : NO_INSTRUCTION;
    bool is_scalar = walk->form && walk->form->family != FAMILY_CMD;
    if (only_shows_flags(self))
        return;
    if (!walk->form || !wants(self, DETAIL_FORM, DETAIL_CIRCUMSTANCE))
        add_outcome(self, subject);
    else if (is_new(self, exec->value * FAULT_COUNT + exec->fault))
        add_word(self, subject);
    if (walk->form && wants(self, DETAIL_CIRCUMSTANCE, DETAIL_OPERAND))
        add_operands(self, subject);
    add_core_state(self, subject);
    if (walk_commits(walk)) {
        add_block(self);
    } else if (exec->fault ||
               (is_scalar && (self->maker < FIRST_OPERATION || self->maker >= NO_INSTRUCTION))) {
        self->maker = subject;
        bool converts = form_is(walk->form, FORM_CONVERTS_TO_FLOAT | FORM_CONVERTS_TO_INTEGER);
        self->result_type =
            is_scalar && !converts ? scalar_type(walk->form, exec->value) : TYPE_NONE;
    }
    if (is_scalar && walk->form->family == FAMILY_FSU)
        self->computer = subject;
}

/* If the check is of the flags in CORE_STATE: each of them, or for a failure the wrong ones. */
static void add_flags(struct gatherer *self)
{
    const struct action *check = self->walk.action;
    uint64_t shown = check->allowance ? check->allowance->mask : 0;
    if (check->state != STATE_GPR || (uint32_t)shown || !self->computer ||
        !form_is(self->walk.registers[check->index].writer, FORM_ACCESSES_SSR))
        return;
    if (self->decider && self->finding->observed)
        shown &= check->value ^ strtoull(self->finding->observed, NULL, 16);
    for (unsigned flag = 0; flag < FLOAT_FLAGS; flag++)
        if (shown >> (CORE_STATE_FLAGS + flag) & 1)
            ADD(self, self->computer, DETAIL_FLAG, flag,
                .value = check->value >> (CORE_STATE_FLAGS + flag) & 1);
}

static void add_check(struct gatherer *self)
{
    const struct action *check = self->walk.action;
    add_flags(self);
    if (check->state != STATE_GPR && !is_memory(check->state))
        ADD(self, self->maker, DETAIL_CHECK, .other = check->state);
    else if (wants(self, DETAIL_RESULT, DETAIL_RESULT) &&
             self->results_classed++ < MOST_RESULTS_CLASSED)
        add_classes(
            self, (struct trait){.subject = self->maker, .detail = DETAIL_RESULT},
            classes_of(check->value, check->type != TYPE_NONE ? check->type : self->result_type));
}

static void add_actions(struct gatherer *self, const struct test_case *test)
{
    self->maker = ANY_SUBJECT;
    self->computer = self->rounding = self->ring = 0;
    self->result_type = TYPE_NONE;
    self->results_classed = 0;
    for (begin_walk(&self->walk, test); walk_on(&self->walk);) {
        const struct action *action = self->walk.action;
        /* So far into a program, only its tile blocks count. */
        if (self->walk.step >= MOST_STEPS && action != self->decider && !walk_commits(&self->walk))
            continue;
        if (action->kind == ACTION_EXEC)
            add_step(self);
        else if (action->kind != ACTION_SET && (!self->decider || action == self->decider))
            add_check(self);
        if (action == self->decider)
            break;
    }
}

static void record_all(struct gatherer *self, const trait_list *traits)
{
    for (size_t i = 0; i < traits->count; i++)
        record(self, traits->items[i]);
}

/* All that a stored report says of a case whose vector is not at hand. */
static void add_labels(struct gatherer *self, const struct vector_info *vector)
{
    int part = subject_of_vector(&self->facts->names, vector);
    if (part >= 0)
        record(self, (struct trait){.subject = part});
}

void begin_facts(struct facts *facts, const struct report *report,
                 const struct test_case *const *tests)
{
    *facts = (struct facts){report, tests, allocate(report->case_count, sizeof *facts->cases),
                            .gatherer = allocate(1, sizeof *facts->gatherer)};
    facts->gatherer->facts = facts;
    facts->gatherer->replayer = open_replayer();
    for (size_t i = 1; i < report->case_count; i++)
        facts->cases[i].vector =
            report->cases[i].vector == report->cases[i - 1].vector ? facts->cases[i - 1].vector : i;
}

static struct span gather(struct facts *facts, uint32_t number, const struct focus *focus)
{
    const struct case_result *result = &facts->report->cases[number];
    const struct test_case *test = facts->tests[number];
    struct gatherer *self = facts->gatherer;
    struct case_facts *own = self->of_case = &facts->cases[number];
    uint32_t first = facts->of_cases.count;
    self->stamp++;
    self->focus = focus;
    self->tested = focus ? subject_of_vector(&facts->names, result->vector) : -1;
    if (wants(self, DETAIL_VECTOR, DETAIL_VECTOR))
        record(self, (struct trait){ANY_SUBJECT, DETAIL_VECTOR, 0, own->vector >> 16,
                                    own->vector & 0xffff});
    record_all(self, name_traits(&facts->names, result, own->details));
    self->finding = result->finding;
    self->decider = test && result->finding ? deciding_action(test, result->finding) : NULL;
    if (test)
        add_actions(self, test);
    else
        add_labels(self, result->vector);
    if (test && !focus && wants(self, DETAIL_HAZARD, DETAIL_HAZARD))
        record_all(self, replay_hazards(self->replayer, test, self->decider));
    return (struct span){first, facts->of_cases.count};
}

void gather_facts(struct facts *facts, uint32_t number, unsigned details)
{
    struct case_facts *own = &facts->cases[number];
    details |= own->details | 1 << DETAIL_NONE;
    if (details == own->details)
        return;
    own->details = details;
    own->all = gather(facts, number, NULL);
}

void gather_focus(struct facts *facts, uint32_t number)
{
    struct case_facts *own = &facts->cases[number];
    struct focus focus = {0};
    if (facts->tests[number])
        focus = focus_of(facts->tests[number], facts->report->cases[number].finding);
    own->focus = focus;
    own->in_focus = gather(facts, number, &focus);
}

void facts_free(struct facts *facts)
{
    numbering_free(&facts->numbering);
    names_free(&facts->names);
    free(facts->of_cases.items);
    free(facts->cases);
    free(facts->gatherer->last_stamp.items);
    close_replayer(facts->gatherer->replayer);
    free(facts->gatherer);
}
