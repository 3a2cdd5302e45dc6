#!/usr/bin/python3
"""The mutation and planting tools credit a catch only where a certificate would."""

import json
import subprocess
import sys
from pathlib import Path

from harness import ROOT, contains, equal, main

sys.path.append(str(ROOT / "tools"))
from strength.build import Build, Edit, model_files, source  # noqa: E402
from strength.examination import OTHERS, PLAIN_HOST, examination  # noqa: E402
from strength.faults import plant  # noqa: E402
from strength.mutants import mutants_in, stand_ins  # noqa: E402
from strength.survivors import read_labels  # noqa: E402

LUI = {"exec": "hl.lui 1, ->a0"}
RIGHT = {"a0": "0x100000000"}
HANGING_PLUGIN = """#include "adapters/pto_adapter.h"
static void *open_core(void) { return open_core; }
static struct pto_reply reset(void *self) { for (;;); }
const struct pto_adapter pto_adapter_entry = {PTO_ADAPTER_ABI, "", "", open_core, 0, reset};
"""


def vector(*cases):
    Path("v.json").write_text(json.dumps({
        "format": 1, "id": "T", "summary": "A test.",
        "cases": [{"name": f"case {number}", **case} for number, case in enumerate(cases)]}))
    return Path("v.json").resolve()


def tool(name, *arguments, status):
    done = subprocess.run([ROOT / "tools" / name, *arguments], capture_output=True, text=True)
    assert done.returncode == status, done
    return done.stdout + done.stderr


def changed(text, constants={}):
    return {text[:edit.start] + edit.text + text[edit.end:]
            for _, edit in mutants_in("f.c", text, constants)}


def test_operators_and_constants_change_one_at_a_time():
    equal(changed('T *p = &q[-i * 0x1f]; /* a + 1 */ f("b - 2");\n'),
          {f'T *p = &q[{index}]; /* a + 1 */ f("b - 2");\n'
           for index in ("i * 0x1f", "-i + 0x1f", "-i * 0x20", "-i * 0x1e")})
    constants = stand_ins("enum e { A, B, E_COUNT }; enum f { F = 1 << 0 };")
    equal(changed("case A: x[B] = g(B, F);\n", constants),
          {"case A: x[B] = g(A, F);\n", "case A: x[B] = g(B, 0);\n"})


def test_conditions_and_their_operands_drop_out():
    equal(changed("if (f(a, b) && c || d) g();\n"),
          {f"if ({condition}) g();\n" for condition in (
              "true", "false", "true && c || d", "f(a, b) && true || d", "false || d",
              "f(a, b) && c || false", "f(a, b) || c || d", "f(a, b) && c && d")})
    equal(changed("x = a[i] ? b : c;\n"), {"x = true ? b : c;\n", "x = false ? b : c;\n"})


def test_a_key_outlives_a_move_of_its_function():
    function = "static int f(int a)\n{\n    return -a;\n}\n"
    keys = [[mutant.key for mutant in mutants_in(file, text, {})]
            for file, text in (("f.c", function), ("g.c", "void g(void);\n\n" + function))]
    equal(keys, [["f: return `- => `a;"]] * 2)
    read_labels()


def test_probes_inner_state_and_disputed_cases_catch_nothing():
    blind = [{"steps": [LUI, {"probe": RIGHT}]},
             {"steps": [{"set": {"t#1": "0"}}, LUI, {"expect": RIGHT}]},
             {"steps": [LUI, {"expect": RIGHT}], "disputed": "A reason."},
             {"steps": [LUI, {"expect": RIGHT}], "bound": "A reason."}]
    contains(tool("plant", "lui-low", "--vectors", vector(*blind), status=1), "lui-low: NOT CAUGHT")
    seeing = vector(*blind, {"steps": [LUI, {"expect": RIGHT}]})
    contains(tool("plant", "lui-low", "--vectors", seeing, status=0), "lui-low: fail in T: case 4")


def test_vectors_that_fail_the_unchanged_model_are_refused():
    wrong = vector({"steps": [LUI, {"expect": {"a0": "7"}}]})
    contains(tool("plant", "--vectors", wrong, status=2), "the unchanged model does not pass")


def test_a_crash_and_a_hang_are_catches():
    file = next(name for name in model_files() if name.endswith(".c"))
    with examination(Build(), [vector({"steps": [LUI]})]) as examine:
        for status, code in (("pass", ""), ("crash", "__builtin_trap();")):
            text = f"__attribute__((constructor)) static void planted(void) {{ {code} }}\n"
            equal(examine(Edit(file, 0, 0, text)).status, status)
        Path("hang.c").write_text(HANGING_PLUGIN)
        subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}", "-o", "hang.so", "hang.c"],
                       check=True)
        equal(examine(Path("hang.so").resolve()), ("hang", "T", "case 0"))


def test_an_unexplained_survivor_fails_the_run():
    text = tool("mutate", "--file", "tile/*", "--count", "5", "--seed", "0", "--at-least", "0",
                "--vectors", vector({"steps": [LUI]}), status=1)
    contains(text, "survived, at tile/")
    contains(text, " of 5 in all")


def test_code_of_another_reading_or_host_is_tried_under_it():
    def crash_before(file, text):
        start = source(file).index(text)
        return Edit(file, start, start, "__builtin_trap(), ")

    cases = [ROOT / "vectors/tile" / name for name in (
        "TQUANT/kit-tquant-rounding.yaml", "TFMA/kit-tile-tfma-corners.yaml")]
    with examination(Build(), cases) as examine:
        clamping = crash_before("tile/convert.c", "quantize_clamping(run, scale, zero_point);")
        equal([examine(clamping, under).status for under in ((), ("tquant-clamps",), (OTHERS,))],
              ["pass", "crash", "crash"])
        assert not examine(crash_before("numeric/array.c", "settle_deferred(job, batch);"),
                           (PLAIN_HOST,)).caught


def test_only_a_core_that_declares_a_reading_or_a_page_is_held_to_it():
    def changing(file, old, new):
        start = source(file).index(old)
        return Edit(file, start, start + len(old), new)

    cases = [ROOT / "vectors" / name for name in ("tile/TQUANT/kit-tquant-rounding.yaml",
                                                  "arch/UNMAPPED/kit-arch-unmapped-atomic.yaml")]
    with examination(Build(), cases) as examine:
        for edit in (changing("tile/convert.c", "TQUANT_CLAMPS", "TQUANT_INDEFINITE"),
                     changing("access.c", "meets_hole(m, address, size)", "false")):
            equal([examine(edit, under).status for under in (None, ())], ["pass", "fail"])


def test_disputed_cases_catch_only_on_request():
    plugin = plant("lui-low", Path("faulty.so"))
    cases = vector({"steps": [LUI]}, {"steps": [LUI, {"expect": RIGHT}], "disputed": "A reason."})
    for disputed in (False, True):
        with examination(Build(), [cases], disputed) as examine:
            equal(examine(plugin).caught, disputed)


main(globals())
