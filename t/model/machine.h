/* A machine of libpto, driven in assembly. */
#ifndef T_MODEL_MACHINE_H
#define T_MODEL_MACHINE_H

#include <stdlib.h>
#include <string.h>

#include "isa/assembler.h"
#include "isa/fault.h"
#include "isa/state.h"
#include "model/pto.h"
#include "t/lib/tap.h"

enum { ZERO, SP, A0, A1, A2, A3, A4, RA = 10, S0, S1 };
enum { CODE = 0x1000, HANDLER = 0x3000, DATA = 0x8000 };

static inline void require(bool holds, const char *what)
{
    if (!holds) {
        printf("Bail out! %s\n", what);
        exit(1);
    }
}

static inline void set(struct pto_machine *m, enum state state, uint64_t index, uint64_t value)
{
    require(pto_set(m, state, index, value) == PTO_SUCCESS, state_table[state].name);
}

static inline uint64_t get(struct pto_machine *m, enum state state, uint64_t index)
{
    uint64_t value;
    require(pto_get(m, state, index, &value) == PTO_SUCCESS, state_table[state].name);
    return value;
}

/* With TPC at CODE. */
static inline struct pto_machine *create(const char *readings)
{
    struct pto_machine *m;
    require(pto_create("0.58.3", &(struct pto_options){readings}, &m, NULL) == PTO_SUCCESS,
            "pto_create");
    set(m, STATE_TPC, 0, CODE);
    return m;
}

/* Assembles the first of the instructions that semicolons part, and moves past it. */
static inline struct instruction next_instruction(const char **source)
{
    char line[128];
    int length = (int)strcspn(*source, ";");
    snprintf(line, sizeof line, "%.*s", length, *source);
    *source += length + strspn(*source + length, "; ");
    struct instruction instruction;
    struct assembly_error error;
    require(assemble(line, &instruction, &error), line);
    return instruction;
}

/* Hands the machine each word, and returns the last record. */
static inline const struct pto_record *execute(struct pto_machine *m, const char *source)
{
    while (*source) {
        struct instruction next = next_instruction(&source);
        require(pto_execute(m, next.word, next.length, NULL) == PTO_SUCCESS, pto_why(m));
    }
    return pto_last_record(m);
}

/* Puts the words in memory, and returns the address after them. */
static inline uint64_t place(struct pto_machine *m, uint64_t address, const char *source)
{
    while (*source) {
        struct instruction next = next_instruction(&source);
        for (unsigned i = 0; i < next.length; i++)
            set(m, STATE_MEM8, address++, next.word >> 8 * i & 0xff);
    }
    return address;
}

static inline const struct pto_record *steps(struct pto_machine *m, unsigned count)
{
    while (count--)
        require(pto_step(m, NULL) == PTO_SUCCESS, pto_why(m));
    return pto_last_record(m);
}

#endif
