/* One vector file: its head and its cases. */
#include <stdlib.h>
#include <string.h>

#include "isa/release.h"
#include "suite/builder.h"
#include "suite/load.h"
#include "suite/sweep.h"
#include "support/digest.h"

enum {
    LIMIT_RUN_CASES = 1000000,
    LIMIT_RUN_ACTIONS = 20000000,
    LIMIT_RUN_NODES = 50000000,
    NEWEST_FORMAT = 2
};

#define PROVENANCE_KEYS "source", "disputed", "bound", "unless", "tolerance"
enum { SOURCE, DISPUTED, BOUND, UNLESS, TOLERANCE, PROVENANCE_KEY_COUNT };

const char *const source_names[] = {"contract", "aslref", "mpfr", "model", NULL};

struct vector_reader {
    struct builder builder;
    struct arena *nodes;
    LIST(struct test_case) cases;
    struct node unexplained_ulp; /* the first in a case with no tolerance of its own */
    struct node first_disputed;  /* key; `format` may come after the cases */
};

static bool keep_text(struct builder *builder, const struct node *node, const char *what,
                      const char **text)
{
    if (left_out(node))
        return true;
    if (!read_text(node, what, text, builder->error))
        return false;
    *text = arena_text(&builder->suite->arena, *text);
    return true;
}

static bool read_provenance(struct builder *builder, const struct node *const *field,
                            struct provenance *provenance)
{
    const struct node *sources = NULL;
    size_t count = left_out(field[SOURCE]) ? 0 : one_or_many(field[SOURCE], &sources);
    for (size_t i = 0; i < count; i++) {
        int source;
        if (!read_choice(&sources[i], "source", source_names, &source, builder->error))
            return false;
        provenance->sources |= 1U << source;
    }
    /* `disputed: false` must not hide a mismatch. */
    for (int key = DISPUTED; key <= BOUND; key++)
        for (const char *const *word =
                 (const char *const[]){"false", "no", "off", "none", "0", "true", "yes", NULL};
             *word; word++)
            if (field[key] && field[key]->kind == NODE_SCALAR &&
                !strcasecmp(field[key]->text, *word))
                return REJECT(builder->error, field[key],
                              "%s takes a reason, not '%s'; leave the key out if there is none",
                              field[key][-1].text, *word);
    if (!left_out(field[UNLESS]) && left_out(field[BOUND]))
        return REJECT(builder->error, field[UNLESS] - 1, "'unless' needs a 'bound' beside it");
    note_first_key(field[UNLESS], &builder->first_of_format_2);
    return (left_out(field[UNLESS]) ||
            read_platform_choices(field[UNLESS], &provenance->unless, builder->error)) &&
           keep_text(builder, field[DISPUTED], "disputed", &provenance->disputed) &&
           keep_text(builder, field[BOUND], "bound", &provenance->bound) &&
           keep_text(builder, field[TOLERANCE], "tolerance", &provenance->tolerance);
}

/* Whether the run has room for that many cases like this one. */
static bool has_room(struct builder *builder, const struct node *where, size_t cases, size_t nodes)
{
    const struct suite *suite = whole_suite(builder->suite);
    if (suite->case_count + cases > LIMIT_RUN_CASES)
        return REJECT(builder->error, where, "more than the limit of %d cases in a run",
                      LIMIT_RUN_CASES);
    if (suite->action_count + cases * builder->kept_actions > LIMIT_RUN_ACTIONS)
        return REJECT(builder->error, where,
                      "more than the limit of %d sets, steps and checks in a run",
                      LIMIT_RUN_ACTIONS);
    if (suite->node_count + cases * nodes > LIMIT_RUN_NODES)
        return REJECT(
            builder->error, where,
            "more than the limit of %d nodes in a run, with aliases and variables expanded",
            LIMIT_RUN_NODES);
    return true;
}

static const char *const case_keys[] = {"name",          "steps", "outcomes", "needs",
                                        PROVENANCE_KEYS, "sweep", NULL};
enum {
    NAME,
    STEPS,
    OUTCOMES,
    NEEDS,
    CASE_PROVENANCE,
    SWEEP = CASE_PROVENANCE + PROVENANCE_KEY_COUNT
};

static bool add_body(struct builder *builder, const struct node *node,
                     const struct node *const *field)
{
    if (!left_out(field[OUTCOMES]) && !left_out(field[NEEDS]))
        return REJECT(builder->error, field[NEEDS] - 1,
                      "a case takes either 'outcomes' or 'needs'");
    if (!left_out(field[OUTCOMES]))
        return (!field[STEPS] || field[STEPS]->kind == NODE_NULL ||
                add_steps(builder, field[STEPS])) &&
               add_outcomes(builder, field[OUTCOMES]);
    if (!field[STEPS])
        return REJECT(builder->error, node, "a case needs the key 'steps'");
    if (!left_out(field[NEEDS]))
        return add_needs(builder, field[NEEDS], field[STEPS]);
    return add_steps(builder, field[STEPS]) && finish_steps(builder, node);
}

/* `alike` is how many cases of about this size are sure to come, this one included. */
static bool add_case(struct vector_reader *reader, const struct node *node,
                     const struct node *const *field, size_t alike)
{
    struct builder *builder = &reader->builder;
    struct test_case *test = &builder->test;
    *test = (struct test_case){.line = node->line, .column = node->column};
    builder->actions.count = builder->parts.count = builder->kept_actions = 0;
    builder->first_ulp.line = 0;
    size_t nodes = 0;
    for (int key = 0; key < SWEEP; key++)
        nodes += field[key] ? field[key]->weight : 0;
    if (!read_text(field[NAME], "name", &test->name, builder->error) ||
        !keep_text(builder, field[NAME], "name", &test->name) ||
        !read_provenance(builder, field + CASE_PROVENANCE, &test->provenance) ||
        !add_body(builder, node, field) || !has_room(builder, node, alike, nodes))
        return false;
    if (builder->first_ulp.line && !test->provenance.tolerance && !reader->unexplained_ulp.line)
        reader->unexplained_ulp = builder->first_ulp;
    APPEND(reader->cases) = *test;
    struct suite *whole = whole_suite(builder->suite);
    whole->case_count++;
    whole->action_count += builder->kept_actions;
    whole->node_count += nodes;
    return true;
}

static bool add_swept_cases(struct vector_reader *reader, const struct node *node,
                            const struct node *const *field)
{
    struct sweep sweep;
    if (!sweep_open(&sweep, field[SWEEP], reader->nodes, reader->builder.error))
        return false;
    const struct arena mark = *reader->nodes;
    for (; sweep.current < sweep.combinations; sweep.current++) {
        struct node pairs[SWEEP][2];
        const struct node *expanded[SWEEP] = {0};
        for (int key = 0; key < SWEEP; key++) {
            if (!field[key])
                continue;
            pairs[key][0] = field[key][-1];
            expanded[key] = &pairs[key][1];
            if (!sweep_substitute(&sweep, field[key], &pairs[key][1]))
                return false;
        }
        if ((!sweep.current && !sweep_all_used(&sweep)) ||
            !add_case(reader, node, expanded, sweep.current ? 1 : sweep.combinations))
            return false;
        arena_rewind(reader->nodes, mark);
    }
    return true;
}

static void take_case(void *context, const struct node *node)
{
    struct vector_reader *reader = context;
    struct input_error *error = reader->builder.error;
    const struct node *field[COUNT_OF(case_keys)];
    if (error->message[0] || !read_fields(node, "a case", case_keys, 1, field, error))
        return;
    note_first_key(field[OUTCOMES], &reader->builder.first_of_format_2);
    note_first_key(field[NEEDS], &reader->builder.first_of_format_2);
    note_first_key(field[CASE_PROVENANCE + DISPUTED], &reader->first_disputed);
    reader->builder.swept = field[SWEEP];
    if (field[SWEEP])
        add_swept_cases(reader, node, field);
    else
        add_case(reader, node, field, 1);
}

static int compare_case_names(const void *a, const void *b)
{
    const struct test_case *one = *(const struct test_case *const *)a,
                           *other = *(const struct test_case *const *)b;
    int order = strcmp(one->name, other->name);
    return order ? order : one < other ? -1 : 1;
}

static bool reject_repeated_names(struct vector_reader *reader)
{
    LIST(const struct test_case *) sorted = {0};
    for (size_t i = 0; i < reader->cases.count; i++)
        APPEND(sorted) = &reader->cases.items[i];
    if (sorted.count > 1)
        qsort(sorted.items, sorted.count, sizeof(void *), compare_case_names);
    bool distinct = true;
    for (size_t i = 1; i < sorted.count && distinct; i++) {
        const struct test_case *first = sorted.items[i - 1], *second = sorted.items[i];
        struct node where = {.line = second->line, .column = second->column};
        if (strcmp(first->name, second->name) != 0)
            continue;
        if (first->line == second->line && first->column == second->column)
            distinct =
                REJECT(reader->builder.error, &where,
                       "repeated case name '%.80s'; put the sweep's variables in it", second->name);
        else
            distinct = REJECT(reader->builder.error, &where,
                              "repeated case name '%.80s'; it is also on line %u", second->name,
                              first->line);
    }
    free(sorted.items);
    return distinct;
}

/* Gives a list that ends with NULL. */
static bool keep_words(struct builder *builder, const struct node *node, const char *what,
                       const char ***words)
{
    const struct node *items = NULL;
    size_t count = node ? one_or_many(node, &items) : 0;
    *words = arena_take(&builder->suite->arena, (count + 1) * sizeof **words);
    (*words)[count] = NULL;
    for (size_t i = 0; i < count; i++)
        if (!keep_text(builder, &items[i], what, &(*words)[i]))
            return false;
    return true;
}

static bool read_id(struct builder *builder, const struct node *node, struct vector *vector)
{
    if (!keep_text(builder, node, "id", &vector->info.id))
        return false;
    char *safe = printable(node->text, node->count);
    bool is_plain = same_text(safe, node->text) && !strchr(safe, '\n');
    free(safe);
    if (!is_plain)
        return REJECT(builder->error, node, "an id is one line, with no tab or control character");
    vector->id_line = node->line;
    vector->id_column = node->column;
    return true;
}

/* A run may have written one among the vectors, and "unknown key" would not say so. */
static bool reject_report(const struct node *root, struct input_error *error)
{
    for (size_t i = 0; i < root->count; i += 2)
        if (root->children[i].kind == NODE_SCALAR && !strcmp(root->children[i].text, "verdict"))
            return REJECT(error, root, "this is a report; keep it out of the vectors' folder");
    return true;
}

static bool suits_format(struct vector_reader *reader, unsigned version, const struct node *root,
                         const struct node *isa)
{
    struct input_error *error = reader->builder.error;
    if (version == 1)
        return !reader->builder.first_of_format_2.line ||
               REJECT(error, &reader->builder.first_of_format_2, "this key needs 'format: 2'");
    if (reader->first_disputed.line)
        return REJECT(error, &reader->first_disputed,
                      "format 2 has no 'disputed'; give the case an outcome for each reading");
    return isa || REJECT(error, root, "a vector of format 2 needs 'isa: %s'", bundled_release.name);
}

static bool read_head(struct vector_reader *reader, const struct node *root, struct vector *vector,
                      struct provenance *provenance)
{
    static const char *const keys[] = {
        "format",   "id",   "summary", "cases",         "isa", "requirements",
        "mnemonic", "kind", "inner",   PROVENANCE_KEYS, NULL};
    enum { FORMAT, ID, SUMMARY, CASES, ISA, REQUIREMENTS, MNEMONIC, KIND, INNER, PROVENANCE };
    struct builder *builder = &reader->builder;
    const struct node *field[COUNT_OF(keys)];
    const char **requirements;
    unsigned version = read_format(root, "a vector", NEWEST_FORMAT, builder->error);
    if (!version || !reject_report(root, builder->error) ||
        !read_fields(root, "a vector", keys, CASES + 1, field, builder->error))
        return false;
    if (field[CASES]->kind != NODE_LIST || !reader->cases.count)
        return REJECT(builder->error, field[CASES],
                      "cases must be a list of at least one case; start each with '- '");
    note_first_key(field[PROVENANCE + DISPUTED], &reader->first_disputed);
    vector->format = version;
    return read_provenance(builder, field + PROVENANCE, provenance) &&
           suits_format(reader, version, root, field[ISA]) && read_id(builder, field[ID], vector) &&
           (!field[ISA] || read_release(field[ISA], builder->error)) &&
           keep_text(builder, field[SUMMARY], "summary", &vector->info.summary) &&
           keep_text(builder, field[KIND], "kind", &vector->info.kind) &&
           keep_text(builder, field[INNER], "inner", &vector->info.inner) &&
           keep_words(builder, field[REQUIREMENTS], "a requirement", &requirements) &&
           keep_words(builder, field[MNEMONIC], "a mnemonic", &vector->info.mnemonics);
}

static void inherit(struct provenance *own, const struct provenance *common)
{
    own->disputed = own->disputed ? own->disputed : common->disputed;
    own->unless = own->bound ? own->unless : common->unless;
    own->bound = own->bound ? own->bound : common->bound;
    own->tolerance = own->tolerance ? own->tolerance : common->tolerance;
    own->sources = own->sources ? own->sources : common->sources;
}

static void lift_bound(struct provenance *provenance, const struct platform *platform)
{
    if (provenance->unless && !(provenance->unless & ~platform->choices))
        provenance->bound = NULL;
}

static bool finish_vector(struct vector_reader *reader, const struct node *root,
                          struct vector *vector)
{
    struct builder *builder = &reader->builder;
    struct provenance common = {0};
    if (!read_head(reader, root, vector, &common) || builder->error->message[0] ||
        !reject_repeated_names(reader))
        return false;
    if (reader->unexplained_ulp.line && !common.tolerance)
        return REJECT(builder->error, &reader->unexplained_ulp,
                      "ulp needs 'tolerance:' on the case or the vector, to say whose bound it is");
    vector->case_count = reader->cases.count;
    vector->cases = arena_copy(&builder->suite->arena, reader->cases.items,
                               vector->case_count * sizeof *vector->cases);
    for (size_t i = 0; i < vector->case_count; i++) {
        vector->cases[i].vector = vector;
        inherit(&vector->cases[i].provenance, &common);
        lift_bound(&vector->cases[i].provenance, &builder->suite->platform);
        adopt_outcomes(&vector->cases[i]);
    }
    APPEND(builder->suite->vectors) = vector;
    return true;
}

/* Fails, and corrects `format`, if the file turns out to have another. */
static bool load_as(unsigned *format, struct suite *suite, const char *path, const char *bytes,
                    size_t size, struct input_error *error)
{
    struct vector *vector = arena_take(&suite->arena, sizeof *vector);
    *vector = (struct vector){.info = {.path = arena_text(&suite->arena, path),
                                       .sha256 = digest_of(&suite->arena, bytes, size)}};

    struct arena nodes = {0};
    struct vector_reader reader = {.builder = {.suite = suite, .error = error, .format = *format},
                                   .nodes = &nodes};
    struct node root;
    bool loaded = parse_document(bytes, size, &(struct streamed_list){"cases", take_case, &reader},
                                 &nodes, &root, error);
    unsigned stated =
        loaded ? read_format(&root, "a vector", NEWEST_FORMAT, &(struct input_error){0}) : 0;
    *format = stated ? stated : *format;
    loaded = loaded && *format == reader.builder.format && finish_vector(&reader, &root, vector);
    free(reader.builder.actions.items);
    free(reader.builder.path.items);
    free(reader.builder.parts.items);
    free(reader.builder.places.items);
    free(reader.cases.items);
    arena_free(&nodes);
    return loaded;
}

/* Cases are assembled as they stream by, and `format` may follow them. So it is guessed first. */
bool load_vector(struct suite *suite, const char *path, const char *bytes, size_t size,
                 struct input_error *error)
{
    unsigned guess = strstr(bytes, "format: 2") ? 2 : 1, format = guess;
    bool loaded = load_as(&format, suite, path, bytes, size, error);
    if (format == guess)
        return loaded;
    *error = (struct input_error){0};
    return load_as(&format, suite, path, bytes, size, error);
}
