#include "runner/cli/selection_flags.h"

#include <stdlib.h>

void add_selection_flags(struct command_line *line, struct selection_options *options)
{
    ADD_FLAG(line, "--id", "GLOB", "only vectors with such an ID", .list = &options->ids);
    ADD_FLAG(line, "--mnemonic", "GLOB", "only vectors about such an instruction",
             .list = &options->mnemonics);
    ADD_FLAG(line, "--kind", "GLOB", "only vectors of such a kind", .list = &options->kinds);
    ADD_FLAG(line, "--case", "NAME", "only cases of this name, or else of this glob",
             .list = &options->names);
    ADD_FLAG(line, "--core", NULL, "only cases that need no inner state", .on = &options->core);
    ADD_FLAG(line, "--profile", "FILE", "only the target's scope, with RAM where it says",
             .text = &options->profile, .use = USE_READ);
    ADD_FLAG(line, "--mandatory", NULL, "only what a certificate needs", .on = &options->mandatory);
    ADD_FLAG(line, "--rerun-failed", "REPORT", "only what kept that report from passing",
             .text = &options->rerun_failed, .use = USE_READ);
    ADD_FLAG(line, "--shard", "I/N", "only the Ith of N equal parts", .text = &options->shard);
}

bool select_for_outputs(const struct selection_options *options, struct selection *selection)
{
    if (!select_cases(options, selection))
        return false;
    for (size_t i = 0; i < selection->suite.vectors.count; i++)
        declare_file(selection->suite.vectors.items[i]->info.path, USE_READ);
    return check_outputs();
}

bool parse_and_select(struct command_line *line, struct selection_options *options,
                      struct selection *selection)
{
    *selection = (struct selection){0};
    bool parsed = parse_flags(line, 0, SIZE_MAX);
    options->paths = line->operands;
    bool selected = parsed && select_for_outputs(options, selection);
    text_list *lists[] = {&options->ids, &options->mnemonics, &options->kinds, &options->names};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]->items);
        *lists[i] = (text_list){0};
    }
    return selected;
}
