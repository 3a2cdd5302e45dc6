#!/usr/bin/python3
"""The ASLRef adapter, with a stand-in for ASLRef and for the specification."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

HERE = Path(__file__).resolve().parent
ADAPTER = HERE.parents[1] / "adapters/aslref"
sys.path[:0] = [str(HERE.parent / "lib"), str(ADAPTER)]

from asl_target import program, sources, tables  # noqa: E402
from asl_target.protocol import Request  # noqa: E402
from harness import BUILD, avs, cases_of, contains, equal, main, run_report  # noqa: E402
from stand_in import ASSERT, BOUND, CRASH, GARBLE, HANG, REFUSE, TRAP  # noqa: E402

STAND_IN = HERE / "stand_in.py"
OPTIONS = ["--aslref", str(STAND_IN), "--spec", "spec.asl"]
COMMAND = [str(ADAPTER / "pto-avs-aslref"), *OPTIONS]
RESET = "reset - 0 0"


def write_specification(extra=""):
    harness = sources.without_comments("".join(path.read_text() for path in sources.HARNESS))
    Path("spec.asl").write_text(extra + "var _PC : Word;\n" + "".join(
        f"func {name}()\nbegin\n    pass;\nend;\n"
        for name in sorted(set(re.findall(r"Upstream_(\w+)", harness)))))


def adapter(text, *options, status=0):
    if not Path("spec.asl").exists():
        write_specification()
    done = subprocess.run([*COMMAND, *options], input=text, capture_output=True, encoding="latin-1",
                          timeout=300)
    assert done.returncode == status, f"exit {done.returncode}: {done.stderr}"
    return done


def ask(requests, *options):
    """The replies without their SEQ, which must be those of the requests."""
    sequences = [f"{0xffffffff - 7 * n:x}" for n in range(len(requests))]
    output = adapter("".join(f"{s} {r}\n" for s, r in zip(sequences, requests)), *options).stdout
    replies = [line.split(" ", 2) for line in output.splitlines()]
    equal([reply[:2] for reply in replies], [["@pto", sequence] for sequence in sequences])
    return [reply[2] for reply in replies]


def statuses(replies):
    return " ".join(reply.split()[0] for reply in replies)


def runs():
    """How many cases each ASL program held."""
    return [int(line) for line in Path("runs.log").read_text().split()]


def case(word):
    return [RESET, "set gpr 2 2a", f"step - 4 {word}", "get gpr 2 0"]


def test_a_file_is_one_program():
    equal(ask(["hello pto-avs 0 1", *case(TRAP), RESET, "get gpr 2 0", "get tile.element 0 0",
               "quit - 0 0"], "--batch", "9"),
          ["ok 1 name=aslref isa=0.58.3 batch=9", "ok 0", "ok 0", "trap 23", "ok 2a",
           "ok 0", "ok 0", "ok xxxxxxxxxxxxxxxx", "ok 0"])
    equal(runs(), [2])


def test_wide_values_and_long_cases_survive_packing():
    pairs = [(2**64 - 1 - n // 2 * 5 - (1 - n % 2), 2**64 - 1 - n) for n in range(9000)]
    replies = ask([RESET, *(f"set mem64 {at:x} {value:X}" for at, value in pairs),
                   *(f"get mem64 {at:x} 0" for at, _ in pairs)])
    equal(replies[-len(pairs):], [f"ok {value:x}" for _, value in pairs])


def test_consecutive_gets_are_one_operation():
    write_specification()
    known = sources.Sources(STAND_IN, Path("spec.asl"))
    gets = [Request("get", "gpr", n, 0) for n in range(24)]
    plan = program.plan_case((*gets, Request("step", "-", 2, 1), gets[1], gets[0]), known)
    equal(plan.operations, [("AvsGet_gpr", 0, 24), ("AvsStep", 2, 1), ("AvsGet_gpr", 1, 1),
                            ("AvsGet_gpr", 0, 1)])


def test_every_global_of_the_specification_is_restored():
    write_specification("// var _Comment : Word;\nvar _A, _B : Word;\nvar _Split :\n    Word;\n"
                        "func F()\nbegin\nvar local : Word;\nend;\nvar _Late = 1;\n")
    text = program.program_text([], sources.Sources(STAND_IN, Path("spec.asl")))
    restored = re.findall(r"(?m)^(\w+) = avs_reset_\1;", text)
    equal(restored[:5], ["_A", "_B", "_Split", "_Late", "_PC"])
    contains(restored, "avs_memory_limit")


def test_a_hook_calls_the_implementation_and_not_the_default():
    text = ("readonly impdef func F(x: T)\nbegin\n  old;\nend;\n"
            "readonly implementation func F(y: T)\nbegin\n  if y then\n  end;\nend;\nfunc G()")
    equal(sources.upstream_copy(text, "F"),
          "readonly func Upstream_F(y: T)\nbegin\n  if y then\n  end;\nend;\n")


def run_table(asl, form, field):
    """The rows that act, by running the ASL's ifs as Python."""
    lines, depth, acted = [], 0, []
    for token in re.findall(r"if .*? then|else|end;|Act\(\d+\)", asl.rpartition("end;")[0]):
        depth -= token in ("else", "end;")
        opens = token.endswith(("then", "else"))
        if token != "end;":
            code = token.replace("&&", "and").removesuffix("then")
            lines.append(" " * depth + code + ":" * opens)
        depth += opens
    exec("\n".join(lines), {"form": form, "field": field, "Act": acted.append})
    return acted


def test_an_indexed_table_acts_as_the_plain_one():
    shapes = ["    if form == {0} then Act({1}); end;\n",
              "    if form == {0} && field == 1 then Act({1}); end;\n",
              "    if form == {0} && (field == 0) then\n        Act({1});\n    end;\n"]
    rows = [shapes[n % 3].format(n * 7 % 23 * 2, n) for n in range(200)]
    rows[100] = "    if field == 1 then Act(100); end;\n"
    heading = "pure func F(word: bits(8),\n    form: integer, field: integer)\nbegin\n"
    plain = heading + "".join(rows) + "end;\n"
    indexed = tables.indexed_functions(plain)
    equal(indexed.count("if form < "), 2 * 22)
    for form in range(-1, 47):
        for field in (0, 1):
            equal(run_table(indexed, form, field), run_table(plain, form, field))
    equal(run_table(indexed, 0, 1), [0, 46, 69, 100, 115, 138, 184])
    for other in (plain.replace("form: integer", "x: integer"), plain.replace("(7);", "(7); else")):
        equal(tables.indexed_functions(other), "")


def test_accessors_and_state_names_match():
    write_specification()
    known = sources.Sources(STAND_IN, Path("spec.asl"))
    wanted = {sources.accessor(verb, name) for name in known.names for verb in ("get", "set")}
    equal(known.accessors - wanted, set())
    unread = [name for name in known.names if sources.accessor("get", name) not in known.accessors]
    equal([name for name in unread if not name.startswith("step.")], [])


def test_a_refused_get_leaves_its_case_running():
    replies = ask([RESET, "get nothing 0 0", "get gpr 18 0", "get gpr 17 0"])
    equal(statuses(replies), "ok unsupported error ok")


def test_nothing_is_answered_after_a_change_that_was_not_made():
    for request, status in [("set nothing 0 0", "unsupported"),
                            ("set trap.class 0 1", "unsupported"),
                            ("poke gpr 0 0", "unsupported"), (f"step - 4 {REFUSE}", "unsupported"),
                            ("step - 3 0", "error"), ("step - 2 10000", "error"),
                            ("set mem8 0 100", "error")]:
        replies = ask([RESET, "get tpc 0 0", request, "get tpc 0 0", RESET, "get tpc 0 0"])
        equal(statuses(replies), f"ok ok {status} {status} ok ok")


def test_a_failure_costs_only_its_own_case():
    replies = ask([*case(0), *case(ASSERT), *case(BOUND), *case(CRASH), *case(0)])
    equal(statuses(replies), "ok ok ok ok  ok ok error error  ok ok unsupported unsupported  "
          "ok ok error error  ok ok ok ok".replace("  ", " "))
    contains(replies[6], "line 7")
    contains(replies[14], "signal 9")
    equal(runs(), [5, 3, 2, 1])


def test_a_case_that_never_ends_is_an_error():
    replies = ask([*case(HANG), *case(0)], "--timeout", "3")
    contains(replies[3], "error 0 ASLRef gave no answer in 3 s")
    equal(replies[7], "ok 2a")


def test_output_that_is_no_answer_is_never_a_reply():
    done = adapter(f"1 {RESET}\n2 step - 4 {GARBLE}\n", status=2)
    equal(done.stdout, "")
    contains(done.stderr, "'ok TRUE'")


def test_hello_and_flush_are_answered_while_the_input_is_open():
    write_specification()
    with subprocess.Popen(COMMAND, stdin=PIPE, stdout=PIPE, text=True) as child:
        def exchange(*requests):
            child.stdin.write("".join(f"1 {request}\n" for request in requests))
            child.stdin.flush()
            return [child.stdout.readline().split()[3] for _ in requests]

        equal(exchange("hello pto-avs 0 1"), ["1"])
        equal(exchange(RESET, "set tpc 0 40", "flush - 0 0"), ["0", "0", "0"])
        equal(exchange("get tpc 0 0", "flush - 0 0"), ["40", "0"])
        equal(exchange(RESET, "get tpc 0 0", "quit - 0 0"), ["0", "0", "0"])
        equal(child.wait(), 0)


def test_a_long_file_is_cut_into_batches():
    equal(ask(case(0) * 5, "--batch", "2")[3::4], ["ok 2a"] * 5)
    equal((max(runs()), sum(runs())), (2, 5))


def test_the_cache_runs_only_new_cases():
    first = ask([*case(0), *case(ASSERT), RESET], "--cache", "cache")
    equal(ask([*case(0), *case(ASSERT), RESET], "--cache", "cache"), first)
    equal(runs(), [3, 1])
    equal(ask([*case(0), *case(TRAP), *case(0)], "--cache", "cache")[2::4],
          ["ok 0", "trap 23", "ok 0"])
    equal(runs(), [3, 1, 1])


def test_the_cache_keeps_no_crash():
    for _ in range(2):
        ask(case(CRASH), "--cache", "cache")
    equal(runs(), [1, 1])


def test_the_cache_follows_the_specification_and_the_program():
    ask(case(0), "--cache", "cache")
    write_specification("// changed\n")
    ask(case(0), "--cache", "cache")
    Path("other").write_text(STAND_IN.read_text() + "# changed\n")
    Path("other").chmod(0o755)
    ask(case(0), "--cache", "cache", "--aslref", "./other")
    equal(runs(), [1, 1, 1])


def test_bad_input_names_its_cause():
    Path("empty.asl").touch()
    Path("cache").mkdir()
    Path("cache/replies.sqlite").write_text("not a database" * 99)
    good = f"1 {RESET}\n"
    for text, options, cause in [
            (good + "2 get gpr 0x1 0\n", [], "line 2"), (good + "2 get gpr 1\n", [], "line 2"),
            ("1 set gpr 1 10000000000000000\n", [], "line 1"), ("\xff\n", [], "line 1"),
            (good, ["--aslref", "absent"], "absent is not a program"),
            (good, ["--spec", "absent.asl"], "absent.asl"),
            (good, ["--spec", "empty.asl"], "is it the assembled pto-spec.asl"),
            (good, ["--cache", "cache"], "the cache in cache"),
            (good, ["--batch", "0"], "--batch")]:
        contains(adapter(text, *options, status=2).stderr, cause)
    write_specification("// BROKEN\n")
    contains(adapter(good, status=2).stderr, "did not start: ASL Grammar error")


def write_vector(*cases):
    write_specification()
    Path("v.yaml").write_text("format: 1\nid: V\nsummary: A test.\ncases:\n" + "".join(
        f"  - {{name: case {number}, {extra} steps: [{{set: {{r2: 42}}}},"
        f" {{exec: 0x{word:08x}}}, {{expect: {{r2: {value}}}}}]}}\n"
        for number, (word, value, extra) in enumerate(cases)))


def confirm(*arguments, status):
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("PTO_AVS_ASLREF", "PTO_AVS_SPEC")}
    done = subprocess.run([ADAPTER / "confirm", *arguments], capture_output=True, text=True,
                          env={**environment, "PTO_AVS_BUILD": BUILD}, timeout=300)
    assert done.returncode == status, f"exit {done.returncode}: {done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def test_the_runner_sends_batches():
    write_vector((0, 42, ""), (ASSERT, 42, ""), (REFUSE, 42, ""), (0, 41, ""), (0, 42, ""))
    report = run_report("-j", "1", "--pipe", shlex.join([*COMMAND, "--batch", "3"]), "v.yaml",
                        status=1)
    equal([result["status"] for result in cases_of(report)],
          ["pass", "error", "unsupported", "fail", "pass"])
    equal(runs(), [3, 1, 2])


def test_replay_judges_the_answers_to_an_export():
    write_vector((0, 42, ""), (ASSERT, 42, ""), (REFUSE, 42, ""), (0, 41, ""), (0, 42, ""))
    avs("export", "--out", "requests", "v.yaml")
    Path("replies").write_text(adapter(Path("requests").read_text()).stdout)
    avs("replay", "--requests", "requests", "--replies", "replies", "--json", "r.json", "v.yaml",
        status=1)
    equal([result["status"] for result in cases_of(json.loads(Path("r.json").read_text()))],
          ["pass", "error", "unsupported", "fail", "pass"])


def test_confirm_resumes_from_the_cache():
    write_vector((0, 42, ""), (8, 42, ""), (9, 42, ""))
    contains(confirm(*OPTIONS, "--cache", "kept", "--", "--case", "case 1", "v.yaml", status=0),
             "confirms 1,")
    contains(confirm(*OPTIONS, "--cache", "kept", "v.yaml", status=0), "confirms 3,")
    equal(runs(), [1, 1, 2])  # the first shows that ASLRef starts


def test_confirm_counts_each_kind():
    write_vector((0, 42, ""), (REFUSE, 42, ""), (BOUND, 42, ""), (0, 41, "disputed: why,"))
    equal(confirm(*OPTIONS, "--corrections", "none", "v.yaml", status=0),
          "corrections: none\n"
          "unsupported: 1 need floating point that the ASL lacks\n"
          "unsupported: 1 go past a bound of the ASL model\n"
          "ASLRef confirms 1, disputes 1 (1 marked disputed), "
          "cannot judge 2 (0 through an error)\n")
    write_vector((0, 42, ""), (0, 41, ""))
    contains(confirm(*OPTIONS, "v.yaml", status=1),
             "fail: V: case 1\nASLRef confirms 1, disputes 1")


def test_confirm_names_its_corrections_and_keeps_their_answers_apart():
    write_vector((0, 42, ""))
    flags = [*OPTIONS, "--cache", "kept", "v.yaml", "--corrections"]
    contains(confirm(*flags, "ruled", status=0), "corrections: dtype-none-accepted, "
             "start-takes-branch, relative-tile-sources, frames-use-r1\n")
    contains(confirm(*flags, "frames-use-r1", status=0), "corrections: frames-use-r1\n")
    equal(runs(), [1, 1, 1, 1])
    contains(confirm(*flags, "frames-use-r3", status=2), "trap-suspends-block")


def test_confirm_never_passes_without_a_verdict():
    contains(confirm(status=3), "not run")
    write_vector((REFUSE, 42, ""))
    contains(confirm(*OPTIONS, "v.yaml", status=3), "confirms 0")
    write_vector((0, 42, ""), (ASSERT, 42, ""))
    contains(confirm(*OPTIONS, "v.yaml", status=3), "(1 through an error)")
    contains(confirm(*OPTIONS, "absent.yaml", status=2), "absent.yaml")
    contains(confirm(*OPTIONS, "--aslref", "absent", "v.yaml", status=2), "not a program")


main(globals())
