#include "runner/sim/console.h"

#include <stdio.h>

#include "isa/release.h"
#include "support/text.h"

enum { UART = 0x10000000 };

uint64_t console_address(const struct pto_program *program)
{
    for (size_t i = 0; i < program->symbol_count; i++)
        if (same_text(program->symbols[i].name, PTO_ELF_CONSOLE_SYMBOL))
            return program->symbols[i].address;
    for (size_t i = 0; i < program->segment_count; i++)
        if (UART - program->segments[i].address < program->segments[i].size)
            return 0;
    return UART;
}

static uint64_t read_console(void *context, uint64_t address, unsigned size, enum pto_requester by)
{
    (void)address, (void)size, (void)by;
    return ((const struct console *)context)->latest;
}

static void write_console(void *context, uint64_t address, unsigned size, uint64_t value,
                          enum pto_requester by)
{
    (void)address, (void)size;
    struct console *console = context;
    console->latest = value;
    if (by != PTO_BY_INSTRUCTION)
        return;
    putchar(console->latest);
    console->is_within_line = console->latest != '\n';
    if (!console->is_within_line)
        fflush(stdout);
}

bool attach_console(struct console *console, struct pto_machine *machine)
{
    struct pto_device device = {console->address, console->address, console, read_console,
                                write_console};
    pto_read_memory(machine, console->address, &console->latest, 1);
    return !pto_attach(machine, &device) || complain("--console: %s", pto_why(machine));
}

void end_console_line(const struct console *console)
{
    if (console->is_within_line)
        putchar('\n');
}
