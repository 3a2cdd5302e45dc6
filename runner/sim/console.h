/* A device that prints the low byte of each store to its address. */
#ifndef RUNNER_SIM_CONSOLE_H
#define RUNNER_SIM_CONSOLE_H

#include "model/pto.h"

struct console {
    uint64_t address;
    uint8_t latest; /* a load gets it, so the program runs as it does with RAM there */
    bool is_within_line;
};

/* The symbol pto_console, or else that of QEMU's UART. 0 if the program has its own data there. */
uint64_t console_address(const struct pto_program *program);

/* False after a complaint. The console must outlast the machine's run. */
bool attach_console(struct console *console, struct pto_machine *machine);

/* So that what is printed next begins a line. */
void end_console_line(const struct console *console);

#endif
