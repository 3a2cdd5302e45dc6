/* Typed reads of nodes. Each returns false with the error set when the node is something else. */
#ifndef SUITE_FIELDS_H
#define SUITE_FIELDS_H

#include "isa/bits.h"
#include "isa/data_type.h"
#include "isa/errata.h"
#include "isa/form.h"
#include "suite/document.h"

/* Gives each key of `names`, which ends with NULL, its value in `values`, or NULL if it is absent.
 * The first `required` keys must be there. `what` is "a case" or the like. */
bool read_fields(const struct node *mapping, const char *what, const char *const *names,
                 size_t required, const struct node **values, struct input_error *error);

/* The root's `format`, or 0 unless it is a mapping of a format up to `newest`. A file of a newer
 * format may hold anything, so that error replaces any other. */
unsigned read_format(const struct node *root, const char *what, unsigned newest,
                     struct input_error *error);

/* Checks an `isa` value against the release. */
bool read_release(const struct node *node, struct input_error *error);

/* Adds a name, or a list of names, to the set. */
bool read_readings(const struct node *node, struct readings *set, struct input_error *error);

bool read_text(const struct node *node, const char *what, const char **text,
               struct input_error *error);
bool read_flag(const struct node *node, bool *flag, struct input_error *error);
bool read_data_type(const struct node *node, const char *what, enum data_type *type,
                    struct input_error *error);

/* One of `names`, which ends with NULL. Ignores letter case. */
bool read_choice(const struct node *node, const char *what, const char *const *names, int *choice,
                 struct input_error *error);

/* The items of a list; any other node stands for a list of itself. */
size_t one_or_many(const struct node *node, const struct node **items);

/* The name that `word` is most likely a slip for, or NULL. */
const char *closest_name(const char *word, const char *const *names);

struct number {
    uint64_t value;
    bool in_ram; /* it was written with `ram` */
};

/* Reads `text`, which is all or the end of the node's text, as a value of that many bits. */
bool parse_number(const struct node *node, const char *text, unsigned bits, uint64_t ram_base,
                  struct number *number, struct input_error *error);

/* The quick way for most values: one term that fits. Otherwise false, with no error. */
bool is_lone_integer(const struct node *node, unsigned bits, uint64_t *value);

/* Whether parse_number knows the form of the text, if not its range. */
bool is_number(const char *text);

/* A value from `lowest` to `highest`, without `ram`. */
bool read_count(const struct node *node, uint64_t lowest, uint64_t highest, uint64_t *count,
                struct input_error *error);

/* decimal.c. Whether it is written as a float: with a point or an exponent, or as inf or nan. */
bool is_decimal_float(const struct node *node);

/* The bits of the nearest value of the type. */
bool read_decimal_float(const struct node *node, enum data_type type, uint64_t *bits,
                        struct input_error *error);

#define RAW_WORD_RULE "a raw word is 0x and 4, 8, 12 or 16 hex digits, which give its length"
bool parse_raw_word(const char *text, struct instruction *instruction);

#endif
