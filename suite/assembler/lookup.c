/* Questions to an assembled program. */
#include <string.h>

#include "suite/assembler/source.h"

const struct source_symbol *symbol_named(const struct assembly *assembly, const char *name,
                                         size_t length)
{
    for (size_t low = 0, high = assembly->symbol_count; low < high;) {
        const struct source_symbol *middle = &assembly->symbols[(low + high) / 2];
        int order = strncmp(middle->name, name, length);
        if (!order && !middle->name[length])
            return middle;
        if (order < 0)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return NULL;
}

uint32_t line_of_address(const struct assembly *assembly, uint64_t address)
{
    for (size_t low = 0, high = assembly->line_count; low < high;) {
        const struct source_line *middle = &assembly->lines[(low + high) / 2];
        if (middle->address == address)
            return middle->line;
        if (middle->address < address)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return 0;
}

const struct source_symbol *label_before(const struct assembly *assembly, uint64_t address)
{
    const struct source_segment *segment = assembly->segments;
    const struct source_segment *end = segment + assembly->segment_count;
    while (segment < end && address - segment->address >= segment->size)
        segment++;
    const struct source_symbol *nearest = NULL;
    for (size_t i = 0; segment < end && i < assembly->symbol_count; i++) {
        const struct source_symbol *symbol = &assembly->symbols[i];
        if (symbol->is_address && symbol->value >= segment->address && symbol->value <= address &&
            (!nearest || symbol->value >= nearest->value))
            nearest = symbol;
    }
    return nearest;
}
