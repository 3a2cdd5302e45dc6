/* The program of a case's `run` step. */
#ifndef SUITE_CASE_PROGRAM_H
#define SUITE_CASE_PROGRAM_H

#include "suite/assembler/source.h"
#include "suite/suite.h"

enum { PROGRAM_ORIGIN = 0x1000, LIMIT_RAM_BYTES = 64 << 20, LIMIT_INSTRUCTIONS = 1000000 };

/* Among the case's actions, its bytes and TPC are sets. Then comes its path: each word that the
 * model executes, and TPC after each one that may branch or trap. Those are `in_program`. */
struct case_program {
    struct assembly assembly;
    uint32_t first_action;  /* of the path */
    uint32_t line, column;  /* of the text */
    bool has_own_lines;     /* each of its lines is one of the file, after `line` */
    uint64_t stated_length; /* `instructions`, or 0 */
    uint64_t ram_needed;    /* bytes from the start of RAM */
};

/* The line of the vector for a line of the program, which may be 0 for none. */
static inline uint32_t line_in_vector(const struct case_program *program, uint32_t line)
{
    return program->line + (program->has_own_lines ? line : 0);
}

/* As in "loop+8", or NULL if no label comes before the address. The caller frees it. */
char *address_by_label(const struct case_program *program, uint64_t address);

/* Which part of a case an action belongs to, in words, or NULL. The caller frees it. */
char *part_of_case(const struct test_case *test, const struct action *action);

#endif
