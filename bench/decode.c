/* The decoder against a linear scan, on random words of every form in random order. */
#include "isa/assembler.h"
#include "t/isa/scan.h"
#include "t/lib/tap.h"

#include <stdlib.h>
#include <time.h>

enum { WORD_COUNT = 1 << 15, ROUNDS = 15 };

static struct instruction words[WORD_COUNT];
static char texts[WORD_COUNT][DISASSEMBLY_SIZE];

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Stops at the first match, which flatters it: a narrower form may follow. */
static bool by_scan(unsigned index)
{
    for (const struct form *form = forms; form < forms + FORM_COUNT; form++)
        if ((words[index].word & form->mask) == form->match && words[index].length == form->length)
            return true;
    return false;
}

static bool by_decoder(unsigned index)
{
    return decode(words[index]);
}

static bool by_disassembler(unsigned index)
{
    disassemble(words[index], texts[index]);
    return true;
}

static bool by_assembler(unsigned index)
{
    struct instruction instruction;
    struct assembly_error error;
    return assemble(texts[index], &instruction, &error);
}

/* The best round, in nanoseconds a word. Inlined, so that no call through a pointer is timed. */
__attribute__((always_inline)) static inline double time_of(bool (*work)(unsigned index))
{
    double best = 1e18;
    for (unsigned round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        for (unsigned index = 0; index < WORD_COUNT; index++)
            if (!work(index))
                abort();
        double taken = nanoseconds() - start;
        best = taken < best ? taken : best;
    }
    return best / WORD_COUNT;
}

int main(void)
{
    uint64_t seed = 1;
    for (unsigned index = 0; index < WORD_COUNT; index++) {
        const struct form *form = &forms[next_random(&seed) % FORM_COUNT];
        words[index] = word_of(form, next_random(&seed));
    }
    double scan = time_of(by_scan), decoder = time_of(by_decoder);
    double disassembler = time_of(by_disassembler), assembler = time_of(by_assembler);
    printf("linear scan / decoder: %.1f (goal at least 20)\n", scan / decoder);
    printf("# ns a word: scan %.0f, decoder %.1f, assembler %.0f, disassembler %.0f\n", scan,
           decoder, assembler, disassembler);
    return 0;
}
