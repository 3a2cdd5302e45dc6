/* libFuzzer: any text is refused with a place and a cause, or survives a round trip. So does any
 * word. */
#include "isa/assembler.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(struct instruction instruction)
{
    char text[DISASSEMBLY_SIZE];
    struct instruction again;
    struct assembly_error error;
    disassemble(instruction, text);
    if (!assemble(text, &again, &error) || again.word != instruction.word ||
        again.length != instruction.length)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct instruction instruction;
    struct assembly_error error = {0};
    if (assemble(text, &instruction, &error))
        check_round_trip(instruction);
    else if (error.column > strlen(text) || !error.message[0])
        abort();
    free(text);

    uint64_t word = 0;
    for (unsigned length = 1; length <= sizeof word && length <= size; length++) {
        word |= (uint64_t)data[length - 1] << 8 * (length - 1);
        if (length % 2 == 0)
            check_round_trip((struct instruction){word, length});
    }
    return 0;
}
