/* A wrong value that was worked out from one misstep leads back to that misstep. */
#include "runner/cause/missteps.h"

#include <stdlib.h>
#include <string.h>

#include "program/model_state.h"
#include "suite/load.h"
#include "t/lib/tap.h"

/* a0 is 0x100, a1 is 0x20 and a2 is 3. a4 holds 0x7000, and s0 an address that holds 0x55. */
static const struct {
    const char *program, *right, *wrong;
    const char *misstep; /* or NULL for none at all */
} programs[] = {
    {"add a0, a1, ->a2\\nsub a2, a1, ->a4", "0x100", "0xffffffffffffffe3",
     "SUB with its left operand from ADD at distance 1, through a GPR"},
    {"add a0, a1, ->a3\\nmul a2, a2, ->a4", "9", "0x360",
     "MUL that takes for an operand the unrelated result of ADD at distance 1"},
    {"mul a0, a1, ->a4", "0x2000", "0x7000", "MUL whose result is lost, if it writes a GPR"},
    {"addi a4, 1, ->a4\\naddi a4, 16, ->a4", "0x7011", "0x7010",
     "ADDI that is dropped, if it writes a GPR"},
    {"addi a4, 1, ->a4\\naddi a4, 16, ->a4", "0x7011", "0x7021", "ADDI that takes effect twice"},
    {"addi a0, 0, ->t\\nadd a1, a2, ->t\\nadd t#2, t#1, ->a4", "0x123", "0x46",
     "ADD that adds two entries to its queue"},
    {"j on\\nsub a4, a2, ->a4\\non:\\naddi a4, 1, ->a4", "0x7001", "0x6ffe",
     "SUB that must not run, behind J that branches at distance 1, if it writes a GPR"},
    {"sbi a1, [s0, 0]\\nsbi a2, [s0, 1]\\nldi [s0, 0], ->a4", "0x320", "0x355",
     "LDI that misses the bytes written by SBI at distance 2"},
    {"sdi a0, [s0, 64]\\nldi [s0, 0], ->a4", "0x55", "0x100",
     "LDI that takes outdated or unrelated bytes from SDI at distance 1"},
    {"ldi [s0, 0], ->a3\\nldi [s0, 8], ->a4", "0", "0x55",
     "LDI that takes outdated or unrelated bytes from LDI at distance 1"},
    {"again:\\nBSTART.STD COND, again\\nadd a4, a1, ->a4\\naddi a4, 1, ->a4\\nsubi a2, 1, ->a2\\n"
     "setc.ne a2, zero\\nBSTART.STD FALL",
     "0x7063", "0x7003", "ADD whose result is lost, if it writes a GPR"},
    {"mul a0, a1, ->a4", "0x2000", "0x2001", NULL},
    /* With a0 for its length, the fill would take for ever. */
    {"subi zero, 0x800, ->a0\\nj on\\nMSET [s0, a1, a0]\\non:\\naddi a4, 1, ->a4", "0x7001",
     "0x1234", NULL},
};

static bool is_among(const trait_list *found, const char *wanted)
{
    bool is_found = false;
    for (const struct trait *at = found->items; at && at < found->items + found->count; at++) {
        char *detail = detail_text(*at), *text = format("%s%s", subject_name(at->subject), detail);
        is_found |= same_text(text, wanted);
        free(detail);
        free(text);
    }
    return is_found;
}

int main(void)
{
    struct pto_machine *model = open_model();
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        char *text = format("format: 2\nisa: 0.58.3\nid: T-1\nsummary: T.\nmnemonic: ADD\n"
                            "kind: execution\nsource: contract\ncases:\n- name: c\n  steps:\n"
                            "  - set: {a0: 0x100, a1: 0x20, a2: 3, a4: 0x7000, s0: ram+0x200, "
                            "mem64@ram+0x200: 0x55}\n"
                            "  - run: \"%s\\n\"\n  - expect: {a4: %s}\n",
                            programs[i].program, programs[i].right);
        struct suite suite = {0};
        struct input_error error = {0};
        struct finding finding = {.message = "wrong", .observed = programs[i].wrong};
        trait_list found = {0};
        bool is_simulated = load_vector(&suite, "t.yaml", text, strlen(text), &error) &&
                            can_simulate(suite.vectors.items[0]->cases, &finding);
        if (is_simulated)
            find_missteps(model, suite.vectors.items[0]->cases, &finding, &found);
        const char *wanted = programs[i].misstep;
        tap_ok(is_simulated && (wanted ? is_among(&found, wanted) : !found.count), "%s",
               wanted ? wanted : "no misstep gives a value that is merely wrong");
        free(found.items);
        suite_free(&suite);
        free(text);
    }
    pto_destroy(model);
    return tap_done();
}
