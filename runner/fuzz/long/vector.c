/* A draft as the text of a vector, with what the model did as its expectations. */
#include <inttypes.h>
#include <stdlib.h>

#include "isa/release.h"
#include "program/model_state.h"
#include "runner/fuzz/long/draft.h"
#include "suite/readings.h"

enum { NEAR = 64 };

static bool is_address(const struct draft_run *run, uint64_t value)
{
    const word_list *memory = &run->draft->memory;
    for (size_t i = 0; i < memory->count; i++)
        if (run->is_touched[i] && value - memory->items[i].address + NEAR <= 2 * (uint64_t)NEAR)
            return true;
    for (size_t i = 0; i < run->assembly.segment_count; i++)
        if (value - run->assembly.segments[i].address <= run->assembly.segments[i].size)
            return true;
    return false;
}

static void print_value(FILE *stream, const struct draft_run *run, struct setting value)
{
    if (value.label)
        fprintf(stream, "%s\n", value.label);
    else if (is_address(run, value.bits))
        fprintf(stream, "ram+0x%" PRIx64 "\n", value.bits - run->assembly.ram_base);
    else
        fprintf(stream, "0x%" PRIx64 "\n", value.bits);
}

/* A step with nothing in it is left out. */
static void print_state(FILE *stream, const char *verb, const struct draft_run *run,
                        const struct setting *gprs, uint32_t shown, struct pto_machine *memory)
{
    const word_list *words = &run->draft->memory;
    const char *heading = verb;
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++) {
        if (!(shown >> gpr & 1))
            continue;
        fprintf(stream, "%s          %s: ", heading, gpr_name(gpr));
        print_value(stream, run, gprs[gpr]);
        heading = "";
    }
    for (size_t i = 0; memory && i < words->count; i++) {
        uint64_t address = words->items[i].address;
        if (!run->is_touched[i])
            continue;
        fprintf(stream, "%s          mem64@ram+0x%" PRIx64 ": ", heading,
                address - run->assembly.ram_base);
        print_value(stream, run, (struct setting){model_state(memory, STATE_MEM64, address), NULL});
        heading = "";
    }
}

static void print_needs(FILE *stream, const struct draft_run *run)
{
    struct readings declared = run->run.scope->declared, needed = {0};
    uint64_t deciding = deciding_errata(&run->run, run->before, errata_of(declared));
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(declared, reading) &&
            deciding & erratum_bit(reading_info(reading).erratum))
            needed = readings_plus(needed, reading);
    char *names = reading_names(needed);
    if (*names)
        fprintf(stream, "    needs: [%s]\n", names);
    free(names);
}

static void print_steps(FILE *stream, const struct draft_run *run, const struct vector_style *style)
{
    const struct draft *draft = run->draft;
    struct setting results[GPR_COUNT];
    uint32_t set = 0;
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++) {
        set |= (uint32_t)(draft->gprs[gpr].bits != 0) << gpr;
        results[gpr] = (struct setting){model_state(run->after, STATE_GPR, gpr), NULL};
    }
    fputs("    steps:\n", stream);
    print_state(stream, "      - set:\n", run, draft->gprs, set, run->before);
    fputs("      - run: |\n", stream);
    print_lines(stream, "          ", &draft->lines);
    fprintf(stream, "        instructions: %" PRIu64 "\n", run->run.steps);
    print_state(stream, "      - expect:\n", run, results, style->checked_gprs,
                style->checks_memory ? run->after : NULL);
}

char *draft_vector(const struct draft_run *run, const struct vector_style *style)
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    fprintf(stream,
            "# Made for RAM at 0x%" PRIx64 ".\n"
            "format: 2\nid: %s\nsummary: %s\nisa: %s\nkind: execution\nsource: model\n"
            "cases:\n  - name: found by fuzzing\n",
            run->assembly.ram_base, style->id, style->summary, bundled_release.name);
    print_needs(stream, run);
    print_steps(stream, run, style);
    fclose(stream);
    return text;
}
