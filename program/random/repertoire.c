#include "program/random/repertoire.h"

#include <stdlib.h>
#include <string.h>

#include "program/model_state.h"
#include "program/random/patterns.h"
#include "suite/readings.h"

enum { PROBE_BASE = 2, PROBE_OTHER = 3, PROBE_ADDRESS = 0x1000, PROBE_OFFSET = 8 };

enum field_name base_field(const struct form *form)
{
    bool stores_at_offset = form->family == FAMILY_AGU && form_is(form, FORM_STORES) &&
                            form_field(form, FIELD_SrcR) && !form_field(form, FIELD_SrcRType);
    return stores_at_offset || form_is(form, FORM_NEEDS_RESERVATION) ? FIELD_SrcR : FIELD_SrcL;
}

/* Runs the word with an address in its base, and `other` in its other sources. */
static const struct pto_record *probe(struct pto_machine *model, struct choice choice,
                                      uint64_t other)
{
    const struct form *form = choice.form;
    for (unsigned i = 0; i < form->field_count; i++) {
        const struct field *field = form_field_at(form, i);
        bool is_base = form->family != FAMILY_FSU && field->name == base_field(form);
        if (field->role == FIELD_IS_SOURCE)
            choice.word = field_insert(field, choice.word, is_base ? PROBE_BASE : PROBE_OTHER);
        else if (field->role == FIELD_IS_SIGNED_IMMEDIATE)
            choice.word = field_insert(field, choice.word, PROBE_OFFSET);
    }
    pto_set(model, STATE_TPC, 0, 0);
    pto_set(model, STATE_GPR, PROBE_BASE, PROBE_ADDRESS);
    pto_set(model, STATE_GPR, PROBE_OTHER, other);
    pto_set(model, STATE_QUEUE_T, 0, 0);
    pto_execute(model, choice.word, form->length, NULL);
    return pto_last_record(model);
}

static struct choice measured_access(struct pto_machine *model, struct choice choice)
{
    const struct pto_record *step = probe(model, choice, PROBE_OFFSET);
    choice.size = step->access_count ? step->accesses->size : 1;
    choice.scale =
        step->access_count ? (step->accesses->address - PROBE_ADDRESS) / PROBE_OFFSET : 1;
    return choice;
}

/* Keeps the types for which an inexact result is fixed. */
static void add_float(choice_list *list, struct pto_machine *model, struct choice choice)
{
    const uint64_t inexact_in_both_widths = 0x4008000340400003;
    const struct field *from = form_field(choice.form, FIELD_SrcType);
    const struct field *to = form_field(choice.form, FIELD_DstType);
    for (unsigned types = 0; types < (to ? 32 : 2); types++) {
        choice.word = field_insert(from, choice.word, types % 2);
        choice.word = to ? field_insert(to, choice.word, types / 2) : choice.word;
        const struct pto_record *step = probe(model, choice, inexact_in_both_widths);
        if (step->trap.fault || step->open & ~PTO_OPEN_FLAGS)
            continue;
        for (unsigned copies = to ? 1 : 4; copies--;)
            APPEND(*list) = choice;
    }
}

/* Few forms have a third source, and it has bypasses of its own. */
static void add_integer(choice_list *list, struct choice choice)
{
    uint8_t selectors[FORM_MAX_SOURCES];
    for (unsigned copies = form_sources(choice.form, choice.word, selectors) > 2 ? 4 : 1; copies--;)
        APPEND(*list) = choice;
}

static void add_form(struct repertoire *self, struct pto_machine *model, const struct form *form)
{
    struct choice choice = {.form = form, .word = form->match};
    bool is_integer = form->family == FAMILY_ALU || form->family == FAMILY_BRU;
    if (form->family == FAMILY_FSU)
        add_float(&self->floats, model, choice);
    else if (form->family == FAMILY_AGU && form_is(form, FORM_STORES))
        APPEND(self->stores) = measured_access(model, choice);
    else if (form->family == FAMILY_AGU)
        APPEND(self->loads) = measured_access(model, choice);
    else if (form->family == FAMILY_AMO &&
             !form_is(form, FORM_MOVES_BYTES | FORM_RESERVES | FORM_NEEDS_RESERVATION))
        APPEND(self->atomics) = measured_access(model, choice);
    else if (form_is(form, FORM_SETS_CONDITION))
        APPEND(self->conditions) = choice;
    else if (is_integer && form_is(form, FORM_MULTIPLIES_OR_DIVIDES))
        add_integer(&self->multiplies, choice);
    else if (is_integer && !(form->properties & ~(FORM_READS_T1 | FORM_ON_WORDS | FORM_COMPARES)))
        add_integer(&self->arithmetic, choice);
}

static void note_lack(char *lacking, bool has, const char *name)
{
    if (!has)
        sprintf(lacking + strlen(lacking), "%s%s", *lacking ? ", " : "", name);
}

/* What loops, the checksum and the verdict are made of. */
static bool has_essentials(const struct core_scope *scope)
{
    static const enum form_id essentials[] = {
        FORM_ADD, FORM_SUB, FORM_AND,     FORM_XOR,     FORM_ADDI,    FORM_SUBI, FORM_ANDI,
        FORM_LDI, FORM_SWI, FORM_CMP_LTU, FORM_SETC_EQ, FORM_SETC_NE, FORM_J};
    const bool *has = scope->profile->has_form;
    char lacking[256] = "";
    for (size_t i = 0; i < COUNT_OF(essentials); i++)
        note_lack(lacking, has[essentials[i]], forms[essentials[i]].mnemonic);
    note_lack(lacking, has[FORM_ADDTPC] || (has[FORM_LUI] && has_low_ram(&scope->board)), "ADDTPC");
    note_lack(lacking,
              has[FORM_BSTART_COND] || has[FORM_BSTART_STD_COND] || has[FORM_C_BSTART_COND],
              "BSTART.STD");
    note_lack(lacking, has[FORM_BSTOP] || has[FORM_C_BSTOP] || has[FORM_L_BSTOP], "BSTOP");
    return !*lacking ||
           complain("the profile is too small for any random program: it lacks %s", lacking);
}

static bool has_allowed_readings(const struct core_scope *scope)
{
    int forbidden = forbidden_reading(scope->whole);
    return forbidden < 0 || complain("no random program is made for %s, which is ruled out",
                                     reading_info(forbidden).name);
}

bool make_repertoire(struct repertoire *repertoire, const struct core_scope *scope,
                     const struct weights *weights)
{
    *repertoire = (struct repertoire){0};
    if (!has_essentials(scope) || !has_allowed_readings(scope))
        return false;
    struct pto_machine *model = open_model();
    for (enum form_id id = 0; id < FORM_COUNT; id++)
        if (scope->profile->has_form[id])
            add_form(repertoire, model, &forms[id]);
    pto_destroy(model);
    bool has_any = false;
    for (enum pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        bool is_used = weights->of[pattern] && can_write(pattern, scope, repertoire);
        repertoire->weights.of[pattern] = is_used ? weights->of[pattern] : 0;
        has_any |= is_used;
    }
    return has_any || complain("the profile has no instructions for any pattern with a weight");
}

void repertoire_free(struct repertoire *repertoire)
{
    choice_list *lists[] = {&repertoire->arithmetic, &repertoire->multiplies, &repertoire->floats,
                            &repertoire->conditions, &repertoire->loads,      &repertoire->stores,
                            &repertoire->atomics};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->items);
}
