#!/usr/bin/python3
"""What the generators share: the writer, its sweep tables, and the upkeep of files."""

import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import yaml

from harness import ROOT, avs, contains, equal, main

sys.path.insert(0, str(ROOT))

from generators.cases.claims import claimed  # noqa: E402
from generators.cases.outcomes import settled  # noqa: E402
from generators.cases.script import STD, Script  # noqa: E402
from generators.common import Case, Vector, execute, expect, ram, set_state  # noqa: E402
from generators.common.writer import render  # noqa: E402
from generators.isa.forms import A0, A1, op  # noqa: E402
from generators.program import dependences, every_form, operands, timing  # noqa: E402
from generators.scalar.program import Program, Ram  # noqa: E402
from generators.tile.call import Stage  # noqa: E402
from generators.machine.tile.data import Tile  # noqa: E402

AREA = """from generators.cases.claims import claimed  # noqa: E402
from generators.cases.outcomes import settled  # noqa: E402
from generators.cases.script import STD, Script  # noqa: E402
from generators.common import Case, Omitted, Vector, execute


def generate():
    yield Omitted("demo", "PTO-AVS-GONE-001", "A reason.")
    for name in {names}:
        yield Vector(name, "An example.", "scalar", name, "fault", [Case("a", [execute("0x0800")])])
"""


def vector_of(cases):
    return Vector("KIT-DEMO", "An example.", "scalar", "ADD", "execution", cases)


def random_case(draw, number):
    registers = draw.sample(["a0", "a1", "a2", "s8"], 2)
    text = draw.choice(["add {}, t#1, ->{}", "ldi [{}, -24], ->{}", "c.movr {}, ->{}"])
    memory = [draw.getrandbits(64) for _ in range(draw.choice([1, 2, 30]))]
    return Case(f"{number}: {draw.choice(['a, b', '[c]', 'd #e', 'null'])}", [
        set_state({registers[0]: draw.randint(-99, 99), f"mem64@{ram(8 * number)}": memory}),
        execute(text.format(*registers), draw.choice([None, "data-page", "assert"])),
        expect({registers[1]: draw.choice([ram(4), 7, {"value": number, "mask": 3}])})])


def outcome(path):
    """The requests and the verdict of each case, in the order of their names."""
    avs("run", "--json", "report.json", path, status=None)
    avs("export", "--out", "requests", path)
    lines = [line.split(" ", 1)[1] for line in Path("requests").read_text().splitlines()[1:-1]]
    requests = "\n".join([*lines, ""]).split("reset - 0 0\n")[1:]
    cases = json.loads(Path("report.json").read_text())["vectors"][0]["cases"]
    return sorted((case["name"], case["status"], sent)
                  for case, sent in zip(cases, requests, strict=True))


def test_folded_cases_mean_what_the_plain_ones_do():
    draw = random.Random(5)
    cases = [random_case(draw, number) for number in range(200)]
    Path("folded.yaml").write_text(render(vector_of(cases), "demo"))
    contains(Path("folded.yaml").read_text(), "sweep:")
    plain = {"format": 2, "isa": "0.58.3", "id": "KIT-DEMO", "summary": "An example.",
             "cases": [{"name": case.name, "steps": case.steps} for case in cases]}
    Path("plain.yaml").write_text(yaml.safe_dump(plain, sort_keys=False))
    equal(outcome("folded.yaml"), outcome("plain.yaml"))


def test_awkward_text_stays_text():
    for text in ("a: b", "a #b", "'a'", "- a", "null", "[a]", "a:", " a", "*a", "a\tb", "{", "é"):
        cases = [Case(text, [execute(text), expect({text: [text, None]})])]
        equal(yaml.safe_load(render(vector_of(cases), "demo"))["cases"],
              [{"name": text, "steps": [{"exec": text}, {"expect": {text: [text, None]}}]}])


def refusal(action):
    try:
        action()
    except ValueError as error:
        return str(error)
    raise AssertionError("it was accepted")


def test_a_repeated_case_name_is_refused():
    twice = [Case("same", [execute("0x0000")])] * 2
    contains(refusal(lambda: render(vector_of(twice), "demo")), "repeats the case name 'same'")


def test_a_scalar_case_must_hold_at_any_base_of_ram():
    def program(mnemonic):
        return Program({A0: Ram(8)}).do(op(mnemonic, left=A0, imm=1, dst=A1))

    equal(program("ADDI").case("moves").steps[-1]["expect"]["a1"], "ram+0x9")
    contains(refusal(lambda: program("SLLI").case("doubles")), "depends on the base of RAM")


def test_the_machine_refuses_a_wrong_expectation():
    script = Script(a0=5).do("addi a0, 1, ->a1")
    equal(settled(script.want(a1=6).case("right")).outcomes, ())
    contains(refusal(lambda: settled(script.want(a1=7).case("wrong"))), "a1 is ['0x6'], not 7")
    contains(refusal(lambda: settled(Script().do("BSTOP").case("wrong"))), "gives bundle-control")


def test_a_case_gets_an_outcome_for_each_reading_that_changes_it():
    case = settled(Script().do(STD, "ssrget 0, ->a0").want(a0=0).case("in STD"))
    equal(case.steps[1:], [execute(STD)])
    equal([(outcome.readings, outcome.steps) for outcome in case.outcomes], [
        (("system-runs-in-std",), [execute("ssrget 0, ->a0"),
                                   expect({"a0": 0, "tpc": ram(0x1008)})]),
        (("system-needs-sys",), [execute("ssrget 0, ->a0", "bundle-control"),
                                 expect({"trap.argument": ram(0x1004)})])])


def test_a_probe_that_one_reading_contradicts_is_dropped():
    script = Script().do(STD).trap("ebreak 0", "bundle-control")
    case = settled(script.peek({"block.active": 1, "acr": 0}).case("a trap in a block"))
    equal((case.outcomes, case.steps[-1]), ((), {"probe": {"acr": 0}}))


def test_a_point_is_claimed_only_with_a_mandatory_case():
    def identifiers(script):
        point = replace(vector_of([script.case("one")]), id="PTO-AVS-A")
        return [(type(item).__name__, item.id) for item in claimed("demo", [point])]

    equal(identifiers(Script().want(a0=0)), [("Vector", "PTO-AVS-A")])
    for script in (Script().want(acr=0), Script().bounded("Why.")):
        equal(identifiers(script), [("Vector", "KIT-A"), ("Omitted", "PTO-AVS-A")])


def test_each_consumer_shows_a_stale_operand():
    idle = replace(dependences.ADD, text="addi zero, 0, ->zero")
    for consumer in operands.MAIN_CONSUMERS + operands.OTHER_CONSUMERS + operands.FURTHER_CONSUMERS:
        fresh, stale = (next(dependences.linked(producer, consumer, "GPR", 2)).steps[-1]
                        for producer in (dependences.ADD, idle))
        assert fresh != stale, consumer.name


def sum_of(case):
    return case.steps[-1]["expect"]["a4"]


def test_each_form_shows_a_stale_operand():
    def sums(spacings):
        return {case.name: sum_of(case) for unit in ("BRU", "AGU", "AMO")
                for case in every_form.cases(unit, spacings)}

    first, second = every_form.QUOTIENTS
    fresh, stale = sums((first, second)), sums((first, (first[0], *second[1:])))
    equal([name for name in fresh if stale[name] == fresh[name]], [])


def test_each_action_shows_in_its_sum():
    for alphabet in timing.ALPHABETS:
        sums = {sum_of(alphabet.case(name, [timing.ACTIONS.get(name, "")], 2))
                for name in (*alphabet.actions, "none")}
        # A jump does nothing, unless it fails to skip.
        assert len(sums) >= len(alphabet.actions) - 1, (alphabet.name, sums)


def test_each_tile_is_loaded_once_even_if_its_caller_drops_it():
    stage, kept = Stage(), Tile("U8", [[9]])
    equal(stage.local(kept), stage.local(kept))
    equal(len({stage.local(Tile("U8", [[value]])) for value in range(3)}), 3)


def test_generate_checks_writes_and_prunes():
    def generate(*arguments, status):
        done = subprocess.run([sys.executable, "-B", "generators/generate", *arguments],
                              capture_output=True, text=True)
        equal(done.returncode, status)
        return done.stdout + done.stderr

    for name in ("cases", "common", "isa", "machine"):
        shutil.copytree(ROOT / "generators" / name, f"generators/{name}")
    for name in ("generate", "__init__.py"):
        shutil.copy(ROOT / "generators" / name, "generators")
    Path("generators/demo").mkdir()
    Path("generators/demo/suite.py").write_text(AREA.format(names=["A", "B"]))
    contains(generate("--check", status=1), "a.yaml: out of date")
    assert not Path("vectors").exists()
    generate(status=0)
    generate("--check", "demo", status=0)
    equal(Path("vectors/omitted/demo.tsv").read_text(), "id\treason\nPTO-AVS-GONE-001\tA reason.\n")

    Path("vectors/scalar/A/direct.yaml").write_text("format: 1\n")
    Path("generators/demo/suite.py").write_text(AREA.format(names=["A"]))
    contains(generate("--check", status=1), "b.yaml: no longer generated")
    generate(status=0)
    equal(sorted(path.name for path in Path("vectors/scalar").rglob("*")),
          ["A", "a.yaml", "direct.yaml"])
    contains(generate("other", status=2), "no area other; there are: demo")


main(globals())
