/* The model as a core that runs images, with faults to order.
 *
 * usage: faulty_core ELF [NAME=VALUE...]
 *   result=FILE, status=FILE  as for sim
 *   readings=NAMES
 *   skip=MNEMONICS            these, with commas around each, do nothing
 *   lack=MNEMONICS            these are illegal
 *   spin=MNEMONICS            the core stops at these, and the process waits for ever
 *   after=N                   those three, and results, begin once N instructions have run
 *   late=MNEMONICS            the instruction after one of these reads a0 as it was before
 *   at=ADDRESS                the instruction there does nothing
 *   cache=1                   what was fetched at an address is never fetched again
 *   evbase=0                  a trap does not go to the handler
 *   number=N                  TRAPNO of ring 0 is N after a trap in a block
 *   results=0                 a tile block that makes a tile of two does nothing
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "isa/form.h"
#include "isa/release.h"
#include "isa/state.h"
#include "model/pto.h"

enum { MOST_STEPS = 100000, CACHED_BYTES = 0x8000, ILLEGAL_WORD = 0xfff0, TRAPNO = 0xf02 };
enum { A0 = 2 };

struct core {
    char **options;
    struct pto_machine *machine;
    struct instruction cache[CACHED_BYTES / 2];
};

static const char *option(const struct core *core, const char *name)
{
    size_t length = strlen(name);
    for (char **at = core->options; *at; at++)
        if (!strncmp(*at, name, length) && (*at)[length] == '=')
            return *at + length + 1;
    return NULL;
}

static bool has_begun(const struct core *core)
{
    const char *after = option(core, "after");
    return pto_step_count(core->machine) >= (after ? strtoull(after, NULL, 0) : 0);
}

static bool is_listed(const struct core *core, const char *name, const struct form *form)
{
    const char *list = option(core, name);
    char wanted[MNEMONIC_SIZE + 2];
    snprintf(wanted, sizeof wanted, ",%s,", form ? form->mnemonic : "");
    return list && strstr(list, wanted) && has_begun(core);
}

static struct instruction fetch(struct core *core)
{
    uint64_t tpc = pto_tpc(core->machine);
    struct instruction fetched;
    pto_fetch(core->machine, tpc, &fetched.word, &fetched.length);
    if (!option(core, "cache") || tpc >= CACHED_BYTES)
        return fetched;
    if (!core->cache[tpc / 2].length)
        core->cache[tpc / 2] = fetched;
    return core->cache[tpc / 2];
}

static struct instruction spoil(const struct core *core, struct instruction instruction)
{
    const struct form *form = decode(instruction);
    while (is_listed(core, "spin", form))
        pause();
    if (is_listed(core, "lack", form))
        return (struct instruction){ILLEGAL_WORD, 2};
    if (option(core, "results") && has_begun(core) && form && form->id == FORM_B_IOT_SRC_SRC_DST)
        return with_field(instruction, form->id, FIELD_PEMode, 0);
    return instruction;
}

static const struct pto_record *step(struct core *core)
{
    struct pto_machine *machine = core->machine;
    struct instruction instruction = spoil(core, fetch(core));
    const struct pto_record *record = pto_last_record(machine);
    if (is_listed(core, "skip", decode(instruction)) ||
        (option(core, "at") && pto_tpc(machine) == strtoull(option(core, "at"), NULL, 0))) {
        pto_set(machine, STATE_TPC, 0, pto_tpc(machine) + instruction.length);
        return record;
    }
    pto_execute(machine, instruction.word, instruction.length, &record);
    if (record->trap.fault && option(core, "evbase"))
        pto_set(machine, STATE_TPC, 0, record->trap.argument);
    if (record->block_events & PTO_BLOCK_TRAPPED && option(core, "number"))
        pto_set(machine, STATE_SYSREG, TRAPNO, strtoull(option(core, "number"), NULL, 0));
    return record;
}

static uint64_t a0_of(struct pto_machine *machine)
{
    uint64_t value = 0;
    pto_get(machine, STATE_GPR, A0, &value);
    return value;
}

/* The second instruction's own write is taken to be one that changes a0. */
static const struct pto_record *step_without_bypass(struct core *core)
{
    bool is_late = is_listed(core, "late", decode(fetch(core)));
    uint64_t before = a0_of(core->machine);
    const struct pto_record *record = step(core);
    uint64_t after = a0_of(core->machine);
    if (!is_late || before == after)
        return record;
    pto_set(core->machine, STATE_GPR, A0, before);
    record = step(core);
    if (a0_of(core->machine) == before)
        pto_set(core->machine, STATE_GPR, A0, after);
    return record;
}

static void write_outputs(const struct core *core, const struct pto_program *program,
                          const struct pto_record *last)
{
    const char *result = option(core, "result"), *status = option(core, "status");
    FILE *file = fopen(result ? result : status, "w");
    if (!file)
        exit(2);
    for (uint64_t i = 0; result && i < program->result_size; i++) {
        uint8_t byte;
        pto_read_memory(core->machine, program->result_address + i, &byte, 1);
        fputc(byte, file);
    }
    if (!result && last->finished)
        fprintf(file, "%#x\n", last->finish);
    fclose(file);
}

int main(int count, char **arguments)
{
    static struct core core;
    struct pto_program *program;
    core.options = arguments + 1;
    const struct pto_options options = {.readings = option(&core, "readings")};
    if (count < 3 || pto_read_elf(bundled_release.name, arguments[1], &program, NULL) ||
        pto_create(bundled_release.name, &options, &core.machine, NULL) ||
        pto_load(core.machine, program))
        return 2;
    const struct pto_record *last = step(&core);
    for (int steps = 1; !last->finished && steps < MOST_STEPS; steps++)
        last = step_without_bypass(&core);
    write_outputs(&core, program, last);
    int status = last->finished ? 0 : 3;
    pto_free_program(program);
    pto_destroy(core.machine);
    return status;
}
