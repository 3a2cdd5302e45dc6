#include "runner/fuzz/suspects.h"

enum role { ROLE_STOP, ROLE_START, ROLE_WORK };

struct suspect {
    unsigned number;
    const char *name; /* NULL for a word of no form */
    enum role role;
};

static struct suspect suspect_of(const struct fuzz_program *program, unsigned step)
{
    const struct form *form = decode(program->steps[step]);
    if (!form)
        return (struct suspect){UNKNOWN_WORD, NULL, ROLE_WORK};
    const struct tile_operation *operation =
        tile_operation_started(form, program->steps[step].word);
    if (program->of_tiles && operation)
        return (struct suspect){FORM_COUNT + operation->id, operation->name, ROLE_WORK};
    enum role role = program->of_tiles || form_is(form, FORM_STOPS_BLOCK) ? ROLE_STOP
                     : form_is(form, FORM_STARTS_BLOCK)                   ? ROLE_START
                                                                          : ROLE_WORK;
    return (struct suspect){form->id, form->mnemonic, role};
}

static void add_suspect(struct suspects *suspects, unsigned number)
{
    suspects->bits[number / 8] |= 1 << number % 8;
}

struct suspects all_suspects(const struct fuzz_program *program, unsigned step_count)
{
    struct suspects suspects = {0};
    for (unsigned i = 0; i < step_count; i++)
        add_suspect(&suspects, suspect_of(program, i).number);
    return suspects;
}

static void add_name(text_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (same_text(names->items[i], name))
            return;
    APPEND(*names) = name;
}

struct suspects chief_suspects(const struct fuzz_program *program, text_list *names)
{
    struct suspects suspects = {0};
    enum role chief = ROLE_STOP;
    for (unsigned i = 0; i < program->step_count; i++)
        if (suspect_of(program, i).role > chief)
            chief = suspect_of(program, i).role;
    for (unsigned i = 0; i < program->step_count; i++) {
        struct suspect suspect = suspect_of(program, i);
        if (suspect.role != chief)
            continue;
        add_suspect(&suspects, suspect.number);
        if (suspect.name)
            add_name(names, suspect.name);
    }
    return suspects;
}

bool suspects_include(const struct suspects *whole, const struct suspects *part)
{
    for (size_t i = 0; i < sizeof part->bits; i++)
        if (part->bits[i] & ~whole->bits[i])
            return false;
    return true;
}
