#include "runner/fuzz/vector_text.h"

#include <inttypes.h>

#include "isa/assembler.h"
#include "isa/release.h"

static void put_heading(FILE *stream, const struct vector_heading *heading, bool traps)
{
    fprintf(stream, "format: 2\nid: %s\nsummary: %s\nisa: %s\n", heading->id, heading->summary,
            bundled_release.name);
    if (*heading->readings)
        fprintf(stream, "# It rests on --readings %s\n", heading->readings);
    for (size_t i = 0; i < heading->mnemonics.count; i++)
        fprintf(stream, "%s%s%s", i ? "" : "mnemonic: [", heading->mnemonics.items[i],
                i + 1 < heading->mnemonics.count ? ", " : "]\n");
    fprintf(stream, "kind: %s\nsource: model\ncases:\n  - name: found by fuzzing\n    steps:\n",
            traps ? "fault" : "execution");
}

static void put_exec(FILE *stream, const struct action *exec)
{
    char text[DISASSEMBLY_SIZE];
    disassemble((struct instruction){exec->value, exec->index}, text);
    fprintf(stream, text[0] == '0' ? "      - exec: '%s'\n" : "      - exec: %s\n", text);
    if (exec->fault)
        fprintf(stream, "        fault: %s\n", fault_name(exec->fault));
}

static void put_access(FILE *stream, const struct action *action, struct value value, uint64_t ram)
{
    const char *name =
        action->state == STATE_GPR ? gpr_name(action->index) : state_table[action->state].name;
    fprintf(stream, "          %s", name);
    if (is_memory(action->state))
        fprintf(stream, "@ram+0x%" PRIx64, action->index - ram);
    fprintf(stream, value.in_ram || value.bits > 9 ? ": %s0x%" PRIx64 "\n" : ": %s%" PRIu64 "\n",
            value.in_ram ? "ram+" : "", value.bits);
}

/* One mapping may not hold a key twice. */
static bool is_repeated(const struct action *first, const struct action *action)
{
    for (; first < action; first++)
        if (first->state == action->state && first->index == action->index)
            return true;
    return false;
}

char *vector_text(const struct vector_heading *heading, const struct fuzz_case *made,
                  const struct action *deciding, uint64_t ram)
{
    const struct action *actions = made->test.actions, *last_exec = actions, *step = NULL;
    for (uint32_t i = 0; i < made->test.action_count; i++)
        if (actions[i].kind == ACTION_EXEC)
            last_exec = &actions[i];
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    put_heading(stream, heading, last_exec->fault);
    for (uint32_t i = 0; i < made->test.action_count; i++) {
        const struct action *action = &actions[i];
        bool is_shown = !deciding || action == deciding || action->kind != ACTION_EXPECT ||
                        (action > last_exec && !made->annotations[i].is_routine);
        if (action->kind == ACTION_EXEC) {
            put_exec(stream, action);
            step = NULL;
        } else if (is_shown && !(step && is_repeated(step, action))) {
            if (!step)
                fputs(action->kind == ACTION_SET ? "      - set:\n" : "      - expect:\n", stream);
            step = step ? step : action;
            put_access(stream, action, made->annotations[i].value, ram);
        }
    }
    fclose(stream);
    return text;
}
