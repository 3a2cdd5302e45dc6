/* A plain mask-and-match scan of the form table, to hold the decoder to. */
#ifndef T_ISA_SCAN_H
#define T_ISA_SCAN_H

#include "isa/form.h"

#include <stddef.h>

struct scan {
    unsigned count;
    struct pattern {
        uint64_t mask, match;
        const struct form *form;
    } patterns[FORM_COUNT + VARIANT_COUNT];
};

/* Lists the encodings of a length that a word can match, given some of its bits. */
static inline void scan_prepare(struct scan *scan, unsigned length, uint64_t known, uint64_t word)
{
    scan->count = 0;
    for (unsigned index = 0; index < FORM_COUNT + VARIANT_COUNT; index++) {
        bool is_variant = index >= FORM_COUNT;
        const struct form *form = &forms[is_variant ? form_variants[index - FORM_COUNT].id : index];
        uint64_t match = is_variant ? form_variants[index - FORM_COUNT].match : form->match;
        if (form->length == length && !((word ^ match) & form->mask & known))
            scan->patterns[scan->count++] = (struct pattern){form->mask, match, form};
    }
}

/* Whether the decoder gives the narrowest match, and no other form takes the word as legal. */
static inline bool scan_agrees(const struct scan *scan, uint64_t word, const struct form *decoded)
{
    bool matched = false;
    for (unsigned index = 0; index < scan->count; index++) {
        const struct pattern *pattern = &scan->patterns[index];
        if ((word & pattern->mask) != pattern->match)
            continue;
        if (pattern->form == decoded)
            matched = true;
        else if (!decoded || pattern->mask & ~decoded->mask ||
                 form_fields_assigned(pattern->form, word))
            return false;
    }
    return matched || !decoded;
}

static inline uint64_t length_mask(unsigned length)
{
    return UINT64_MAX >> (64 - 8 * length);
}

/* A word that matches the form, with the free bits taken from the noise. */
static inline struct instruction word_of(const struct form *form, uint64_t noise)
{
    return (struct instruction){form->match | (noise & ~form->mask & length_mask(form->length)),
                                form->length};
}

#endif
