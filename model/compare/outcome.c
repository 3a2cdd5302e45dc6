/* A check in words: the difference in its context, what went unchecked, and the verdict. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "isa/assembler.h"
#include "model/compare/lockstep.h"
#include "model/compare/shown_state.h"

enum { ASSEMBLY_WIDTH = 40 };

static void print_step(FILE *stream, const struct recent_step *step, bool marked)
{
    char text[DISASSEMBLY_SIZE] = "(from the platform)", stamp[24] = "-";
    if (step->length)
        disassemble((struct instruction){step->word, step->length}, text);
    if (step->has_record)
        snprintf(stamp, sizeof stamp, "%" PRIu64, step->stamp);
    fprintf(stream, "%c %7s  0x%08" PRIx64 "  %-*s", marked ? '>' : ' ', stamp, step->tpc,
            step->selector || step->trapped ? ASSEMBLY_WIDTH : 0, text);
    if (step->selector)
        fprintf(stream, " %s = 0x%" PRIx64, destination_name(step->selector), step->value);
    if (step->trapped)
        fprintf(stream, " trap %u", step->trap_number);
    putc('\n', stream);
}

static void print_context(FILE *stream, const struct pto_lockstep *self)
{
    const struct candidate *candidate = self->candidates.items[0];
    uint64_t count = candidate->recent_count, context = self->rules.options.context;
    fprintf(stream, "%9s  pc          the model\n", stamp_name(self));
    for (uint64_t i = count > context ? count - 1 - context : 0; i < count; i++)
        print_step(stream, &candidate->recent[i % RECENT_STEPS], i + 1 == count);
    fprintf(stream, "%s\n", candidate->difference);
}

static void print_other_reading(FILE *stream, const struct pto_lockstep *self)
{
    struct reading_info info = reading_info(self->other_reading);
    struct erratum_info erratum = erratum_info(info.erratum);
    fprintf(stream, "the core takes the reading %s, ", info.name);
    if (!info.allowed)
        fprintf(stream, "which is not allowed (erratum %u: %s)\n", erratum.number,
                erratum.evidence);
    else if (errata_of(self->rules.required_readings) & erratum_bit(info.erratum))
        fprintf(stream, "but another side of erratum %u was demanded\n", erratum.number);
    else
        fprintf(stream, "but took another side of erratum %u before\n", erratum.number);
}

static void print_fields(FILE *stream, const char *label, uint32_t fields)
{
    if (!fields)
        return;
    fputs(label, stream);
    for (; fields; fields &= fields - 1)
        fprintf(stream, " %s", pto_field_name(__builtin_ctz(fields)));
    putc('\n', stream);
}

static void print_count(FILE *stream, const char *label, uint64_t count)
{
    if (count)
        fprintf(stream, "%s: %" PRIu64 "\n", label, count);
}

static void print_unchecked(FILE *stream, const struct pto_lockstep *self)
{
    const struct tally *tally = &self->tally;
    bool from_trace = self->rules.options.from_trace;
    uint32_t ignored = self->rules.options.ignored;
    uint32_t lacking = EVERY_FIELD & ~self->progress.present & ~ignored;
    print_fields(stream,
                 from_trace ? "unchecked, not in the trace:" : "unchecked, not given:", lacking);
    print_fields(stream, from_trace ? "unchecked, by --ignore:" : "unchecked, ignored:", ignored);
    for (unsigned field = 0; field < PTO_FIELD_COUNT; field++)
        if (tally->unchecked[field] && !((lacking | ignored) >> field & 1))
            fprintf(stream, "unchecked, instructions that do not give %s: %" PRIu64 "\n",
                    pto_field_name(field), tally->unchecked[field]);
    print_count(stream, "unchecked, writes and accesses with no record", tally->unshown_effects);
    print_count(stream, "unchecked, markers with no record", tally->unrecorded);
    print_count(stream, "unchecked, tiles not given whole", tally->tiles - tally->whole_tiles);
    print_count(stream,
                from_trace ? "unchecked, open values taken from the trace"
                           : "unchecked, open values taken from the core",
                tally->adopted);
    print_count(stream, "unchecked, loads from devices", self->progress.devices.taken_on_trust);
    print_count(stream, "unchecked, records after the program's end", self->drain.records);
}

static void print_readings(FILE *stream, struct readings readings)
{
    const char *separator = "";
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(readings, reading)) {
            fprintf(stream, "%s%s", separator, reading_info(reading).name);
            separator = ",";
        }
}

static bool shows_difference(const struct pto_lockstep *self)
{
    return !is_open(self) && self->verdict != PTO_VERDICT_PASS && !*self->problem &&
           self->candidates.items[0]->fate == FATE_DIFFERED;
}

static void print_details(FILE *stream, const struct pto_lockstep *self)
{
    if (shows_difference(self)) {
        print_context(stream, self);
        if (self->other_reading >= 0)
            print_other_reading(stream, self);
    }
    if (!self->progress.records || self->verdict == PTO_VERDICT_BAD_INPUT)
        return;
    print_fields(stream, "checked:", self->tally.compared);
    print_count(stream, "checked, tile elements", self->tally.elements);
    print_unchecked(stream, self);
    print_count(stream, "given, interrupts", self->progress.interrupts);
    print_count(stream, "given, platform traps", self->progress.platform_traps);
    print_count(stream, "given, values of devices", self->progress.devices.given);
    if (errata_of(self->seen)) {
        fputs("readings seen: ", stream);
        print_readings(stream, self->seen);
        putc('\n', stream);
    }
}

static void print_agreement(FILE *stream, const struct pto_lockstep *self)
{
    fprintf(stream, "%" PRIu64 " instructions agree in the fields checked", self->tally.agreed);
    if (self->finished)
        fprintf(stream, ", up to the store of 0x%" PRIx32 " to the finisher", self->finish);
    else if (!is_running(self))
        fprintf(stream, ", up to 0x%" PRIx64, self->end_pc);
}

static void print_summary(FILE *stream, const struct pto_lockstep *self)
{
    static const char *const names[] = {"pass",       "fail",   "bad input",
                                        "no verdict", "so far", "so far"};
    const struct candidate *candidate = self->candidates.items[0];
    fprintf(stream, "%s: ", names[self->verdict]);
    if (shows_difference(self))
        fprintf(stream, "%s %" PRIu64 " differs, after %" PRIu64 " instructions that agree%s%s",
                stamp_name(self), candidate->stamp, self->tally.agreed,
                candidate->doubt ? ", but " : "", candidate->doubt ? candidate->doubt : "");
    else if (is_open(self) || self->verdict == PTO_VERDICT_PASS)
        print_agreement(stream, self);
    else
        fputs(*self->problem ? self->problem : candidate->difference, stream);
}

/* The three texts follow one another, each with its NUL. */
static bool write_text(struct pto_lockstep *self)
{
    size_t size;
    free(self->text);
    self->text = NULL;
    FILE *stream = open_memstream(&self->text, &size);
    if (!stream)
        return false;
    print_details(stream, self);
    putc('\0', stream);
    print_summary(stream, self);
    putc('\0', stream);
    print_readings(stream, self->seen);
    return !(ferror(stream) | fclose(stream));
}

const struct pto_outcome *pto_lockstep_outcome(struct pto_lockstep *lockstep)
{
    if (!lockstep)
        return NULL;
    if (is_running(lockstep)) {
        lockstep->seen = readings_seen(&lockstep->candidates);
        lockstep->tally = lockstep->candidates.items[0]->tally;
    }
    struct pto_outcome *outcome = &lockstep->outcome;
    *outcome = (struct pto_outcome){.verdict = lockstep->verdict,
                                    .agreed = lockstep->tally.agreed,
                                    .details = "",
                                    .summary = "out of memory",
                                    .readings = "",
                                    .differs = shows_difference(lockstep),
                                    .looks_loose = shows_difference(lockstep) &&
                                                   lockstep->candidates.items[0]->looks_loose,
                                    .lacks_values = lockstep->lacks_values};
    if (write_text(lockstep)) {
        outcome->details = lockstep->text;
        outcome->summary = strchr(outcome->details, '\0') + 1;
        outcome->readings = strchr(outcome->summary, '\0') + 1;
    }
    return outcome;
}
