#include "suite/fields.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "isa/release.h"

enum { LONGEST_NAME = 40 };

static unsigned edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    if (width > LONGEST_NAME || strlen(a) > LONGEST_NAME)
        return LONGEST_NAME;
    unsigned row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *a; a++) {
        unsigned diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            unsigned replace =
                diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            unsigned gap = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replace < gap ? replace : gap;
        }
    }
    return row[width];
}

const char *closest_name(const char *word, const char *const *names)
{
    const char *closest = NULL;
    unsigned least = strlen(word) > 3 ? 3 : 2;
    for (; *names; names++) {
        unsigned distance = edit_distance(word, *names);
        if (distance < least) {
            least = distance;
            closest = *names;
        }
    }
    return closest;
}

static bool reject_unknown(const struct node *node, const char *what, const char *const *names,
                           struct input_error *error)
{
    const char *closest = closest_name(node->text, names);
    if (closest)
        return REJECT(error, node, "unknown %s '%.80s'; did you mean '%s'?", what, node->text,
                      closest);
    char choices[300] = "";
    for (size_t length = 0; *names && length < sizeof choices; names++)
        length +=
            snprintf(choices + length, sizeof choices - length, "%s%s", length ? ", " : "", *names);
    return REJECT(error, node, "unknown %s '%.80s'; the choices are %s", what, node->text, choices);
}

bool read_fields(const struct node *mapping, const char *what, const char *const *names,
                 size_t required, const struct node **values, struct input_error *error)
{
    for (size_t slot = 0; names[slot]; slot++)
        values[slot] = NULL;
    if (mapping->kind != NODE_MAPPING)
        return REJECT(error, mapping, "%s must be a mapping, as in '%s: ...'", what, names[0]);
    for (size_t i = 0; i < mapping->count; i += 2) {
        const struct node *key = &mapping->children[i];
        if (key->kind > NODE_SCALAR)
            return REJECT(error, key, "a key must be a name");
        size_t slot = 0;
        while (names[slot] &&
               (names[slot][0] != key->text[0] || strcmp(names[slot], key->text) != 0))
            slot++;
        if (!names[slot])
            return reject_unknown(key, "key", names, error);
        if (values[slot])
            return REJECT(error, key, "repeated key '%s'; it is also on line %u", key->text,
                          values[slot][-1].line);
        values[slot] = key + 1;
    }
    for (size_t slot = 0; slot < required; slot++)
        if (!values[slot])
            return REJECT(error, mapping, "%s needs the key '%s'", what, names[slot]);
    return true;
}

unsigned read_format(const struct node *root, const char *what, unsigned newest,
                     struct input_error *error)
{
    if (root->kind != NODE_MAPPING)
        return REJECT(error, root, "%s must be a mapping that starts with 'format: %u'", what,
                      newest);
    uint64_t version = 1; /* read_fields tells of a missing key */
    for (size_t i = 0; i < root->count; i += 2) {
        const struct node *key = &root->children[i];
        if (key->kind != NODE_SCALAR || strcmp(key->text, "format") != 0)
            continue;
        if (!read_count(key + 1, 1, UINT64_MAX, &version, error))
            return 0;
        if (version > newest) {
            error->message[0] = '\0';
            return REJECT(error, key + 1,
                          "format %.20s is newer than this pto-avs, which reads format %u",
                          key[1].text, newest);
        }
    }
    return version;
}

bool read_readings(const struct node *node, struct readings *set, struct input_error *error)
{
    const struct node *items;
    size_t count = one_or_many(node, &items);
    char problem[READINGS_PROBLEM_SIZE];
    for (size_t i = 0; i < count; i++) {
        const char *name;
        if (!read_text(&items[i], "a reading", &name, error))
            return false;
        if (!readings_add_name(set, name, items[i].count, problem))
            return REJECT(error, &items[i], "%s", problem);
    }
    return true;
}

bool read_release(const struct node *node, struct input_error *error)
{
    const char *release;
    return read_text(node, "isa", &release, error) &&
           (!strcmp(release, bundled_release.name) ||
            REJECT(error, node, "this is for PTO %.40s, and this pto-avs is for %s", release,
                   bundled_release.name));
}

bool read_text(const struct node *node, const char *what, const char **text,
               struct input_error *error)
{
    if (node->kind > NODE_SCALAR)
        return REJECT(error, node, "%s must be text; quote it if it starts with a bracket", what);
    if (node->kind == NODE_NULL || !node->text[strspn(node->text, " \t\n")])
        return REJECT(error, node, "%s is empty", what);
    *text = node->text;
    return true;
}

bool read_flag(const struct node *node, bool *flag, struct input_error *error)
{
    int choice;
    if (!read_choice(node, "truth value", (const char *const[]){"false", "true", NULL}, &choice,
                     error))
        return false;
    *flag = choice;
    return true;
}

bool read_data_type(const struct node *node, const char *what, enum data_type *type,
                    struct input_error *error)
{
    const char *name;
    if (!read_text(node, what, &name, error))
        return false;
    int code = data_type_by_name(name);
    if (code < 0 || code == TYPE_NONE)
        return REJECT(error, node, "unknown data type '%.80s'", name);
    *type = code;
    return true;
}

bool read_choice(const struct node *node, const char *what, const char *const *names, int *choice,
                 struct input_error *error)
{
    const char *text;
    if (!read_text(node, what, &text, error))
        return false;
    for (*choice = 0; names[*choice]; ++*choice)
        if (!strcasecmp(names[*choice], text))
            return true;
    return reject_unknown(node, what, names, error);
}

size_t one_or_many(const struct node *node, const struct node **items)
{
    *items = node->kind == NODE_LIST ? node->children : node;
    return node->kind == NODE_LIST ? node->count : 1;
}
