/* The baselines for loading. `parse FILE...` only takes libyaml's events. `parse --sweeps FILE...`
 * prints the seconds that go to expanding the files' sweeps, and to nothing else. */
#include <stdio.h>
#include <string.h>
#include <yaml.h>

#include "suite/sweep.h"
#include "support/interrupt.h"

struct expansion {
    struct arena nodes;
    struct input_error error;
    double seconds;
};

static bool take_events(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, file);
    bool ended = false;
    for (yaml_event_t event; !ended && yaml_parser_parse(&parser, &event);
         yaml_event_delete(&event))
        ended = event.type == YAML_STREAM_END_EVENT;
    yaml_parser_delete(&parser);
    fclose(file);
    return ended;
}

static void expand(struct expansion *self, const struct node *test, const struct node *table)
{
    struct sweep sweep;
    struct node result;
    if (!sweep_open(&sweep, table, &self->nodes, &self->error))
        return;
    for (; sweep.current < sweep.combinations; sweep.current++) {
        struct arena mark = self->nodes;
        for (uint32_t i = 1; i < test->count; i += 2)
            if (&test->children[i] != table)
                sweep_substitute(&sweep, &test->children[i], &result);
        arena_rewind(&self->nodes, mark);
    }
}

static void take_case(void *context, const struct node *test)
{
    struct expansion *self = context;
    double began = seconds_now();
    for (uint32_t i = 0; i < test->count; i += 2)
        if (!strcmp(test->children[i].text, "sweep"))
            expand(self, test, &test->children[i + 1]);
    self->seconds += seconds_now() - began;
}

static bool expand_sweeps(struct expansion *self, const char *path)
{
    struct node root;
    bool read = read_document(path, &(struct streamed_list){"cases", take_case, self}, &self->nodes,
                              &root, &self->error);
    arena_free(&self->nodes);
    return read && !self->error.message[0];
}

int main(int count, char **arguments)
{
    struct expansion expansion = {0};
    bool sweeps = count > 1 && !strcmp(arguments[1], "--sweeps");
    for (int i = 1 + sweeps; i < count; i++) {
        if (sweeps ? expand_sweeps(&expansion, arguments[i]) : take_events(arguments[i]))
            continue;
        fprintf(stderr, "cannot parse %s\n", arguments[i]);
        return 1;
    }
    if (sweeps)
        printf("%f\n", expansion.seconds);
    return 0;
}
