#include "runner/cause/names.h"

#include <ctype.h>
#include <stdlib.h>

enum { SHORTEST_WORD = 4 /* in letters */, SHORTEST_PHRASE = 3 /* in words */ };

int subject_of_vector(struct names *self, const struct vector_info *vector)
{
    if (!vector->mnemonics[0] || vector->mnemonics[1])
        return -1;
    if (!same_text(self->mnemonic, vector->mnemonics[0])) {
        self->mnemonic = vector->mnemonics[0];
        self->subject = part_by_name(self->mnemonic);
    }
    return self->subject;
}

/* Names that differ only in their digits are one. */
static void add(struct names *self, unsigned subject, enum detail detail, struct word words)
{
    uint64_t hash = 0;
    for (int i = 0; i < words.length; i++)
        if (!isdigit((unsigned char)words.text[i]))
            hash = hash * 131 + (unsigned char)words.text[i];
    uint32_t number = number_of(&self->numbering, hash);
    if (number == self->words.count)
        APPEND(self->words) = words;
    APPEND(self->found) = (struct trait){subject, detail, 0, number >> 16, number & 0xffff};
}

/* The steps say more than any word but a plain one. */
static void add_plain_words(struct names *self, const char *name)
{
    while (*name) {
        int length = 0, lower = 0;
        for (; isalnum((unsigned char)name[length]) || name[length] == '.'; length++)
            lower += islower((unsigned char)name[length]) != 0;
        bool has_number = name[length] == ' ' && isdigit((unsigned char)name[length + 1]);
        if (lower == length && length >= SHORTEST_WORD && !has_number)
            add(self, ANY_SUBJECT, DETAIL_NAMED, (struct word){name, length});
        name += length ? length : 1;
    }
}

/* The vectors of many instructions may share a case, whose name then says what it tries. */
static void add_phrase(struct names *self, const struct case_result *result)
{
    const char *name = result->name;
    int length = 0, words = 1;
    for (; name[length]; length++)
        words += name[length] == ' ' && islower((unsigned char)name[length + 1]);
    int subject = words >= SHORTEST_PHRASE ? subject_of_vector(self, result->vector) : -1;
    if (subject >= 0)
        add(self, subject, DETAIL_PHRASE, (struct word){name, length});
}

const trait_list *name_traits(struct names *self, const struct case_result *result,
                              unsigned details)
{
    self->found.count = 0;
    if (details & 1 << DETAIL_NAMED)
        add_plain_words(self, result->name);
    if (details & 1 << DETAIL_PHRASE)
        add_phrase(self, result);
    return &self->found;
}

struct word words_of(const struct names *self, struct trait trait)
{
    return self->words.items[(uint32_t)trait.other << 16 | trait.value];
}

void names_free(struct names *self)
{
    numbering_free(&self->numbering);
    free(self->words.items);
    free(self->found.items);
}
