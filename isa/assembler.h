/* Text to words and back, as docs/assembly.md describes. Both directions are thread-safe. */
#ifndef ISA_ASSEMBLER_H
#define ISA_ASSEMBLER_H

#include "isa/form.h"

enum { DISASSEMBLY_SIZE = 128 };

struct assembly_error {
    unsigned column; /* in bytes, from 0 */
    char message[128];
};

/* Takes one instruction, or a raw word. On failure it fills in the error alone. */
bool assemble(const char *text, struct instruction *instruction, struct assembly_error *error);

/* The same in the units of vector format 1, which docs/assembly.md lists. */
bool assemble_format_1(const char *text, struct instruction *instruction,
                       struct assembly_error *error);

/* A word that is no form gives its raw digits. */
void disassemble(struct instruction instruction, char text[DISASSEMBLY_SIZE]);

#endif
