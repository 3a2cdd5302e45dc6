#!/usr/bin/python3
"""Commands that misbehave never earn a pass, and cost no other case its verdict."""

import json
import os
from pathlib import Path

from harness import avs, contains, equal, main
from machines import CASES, core, message, only, results, sim, statuses

NAMES = "sum", "upper half", "store", "branch"


def unless_it_holds_the_sum(misbehaviour, *outputs):
    """Runs every image but those with the ADD of the case `sum`."""
    word = int(avs("asm", "add a0, a1, ->a2").stdout.split()[0], 16)
    return (f"if {sim()} --trace t >/dev/null; grep -q '\"insn\":{word},' t; "
            f"then {misbehaviour}; else {sim(*outputs or ['result'])}; fi")


def only_the_sum_is_lost(cases, cause, names=NAMES):
    equal(statuses(cases), {name: "error" if name == "sum" else "pass" for name in names})
    contains(message(cases["sum"]), cause)


def test_a_command_must_name_its_files():
    for command, cause in ("true {result}", "{elf}"), ("true {elf} ${result}", "{status}"):
        contains(avs("run", "--image", command, CASES, status=2).stderr, cause)
    avs("run", "--image", sim("result"), "--pipe", "true", CASES, status=2)
    avs("run", "--image", sim("status"), "--small-preamble", CASES, status=2)
    avs("run", "--small-preamble", CASES, status=2)


def test_commands_that_run_nothing():
    for command, cause in [
            ("true {elf} {result}", "{result} was not written"),
            ("no-such-simulator {elf} {result}", "status 127"),
            (": {elf}; mkfifo {result}", "{result} was not written"),
            (": {elf}; echo 1 > {result}", "has 2 bytes, not 8"),
            ("cp {elf} {result}", "has more than 8 bytes"),
            ("tail -c +$(({result_address} + 1)) {raw} | head -c {result_size} > {result}",
             "stale or untouched"),
            (": {hex}; echo 0x5555 > {status}", "{status} is stale or wrong"),
            (": {elf}; echo 0x3333 > {status}", "LUI, ADDI and SWI"),
            (": {elf}; echo 0x5555x > {status}", "neither 0x5555 nor 0x3333")]:
        cases = results(command, *only("sum"), status=3)
        equal(statuses(cases), {"sum": "not-run"})
        contains(message(cases["sum"]), cause)


def test_the_result_of_an_earlier_run_is_stale():
    results(unless_it_holds_the_sum(sim("result") + "; cp {result} old"), *only("sum"), status=0)
    cases = results(unless_it_holds_the_sum("cp old {result}"), *only("sum"), status=3)
    contains(message(cases["sum"]), "stale or untouched")


def test_the_status_of_an_earlier_program_is_stale():
    """The simulator writes its own file, which the command copies, and it dies on one case."""
    command = unless_it_holds_the_sum(":", "status").replace("{status}", "own")
    command += "; cp own {status}"
    only_the_sum_is_lost(results(command, *only(*NAMES), status=3), "{status} is stale")


def test_a_trace_that_cannot_be_read_gives_no_verdict():
    for output in "result", "status":
        for spoiling, cause in [("rm {trace}", "wrote nothing there"),
                                ("sed -i '1i VCS banner' {trace}", "take {trace} out"),
                                ("sed -i '$d' {trace}", "take {trace} out")]:
            spoilt = f"{sim(output, 'trace')}; {spoiling}"
            command = unless_it_holds_the_sum(spoilt, output, "trace")
            only_the_sum_is_lost(results(command, *only(*NAMES[:2]), status=3), cause, NAMES[:2])


def test_every_trace_is_compared_with_the_model():
    spoiling = """sed -i 's/"wb_data":12,/"wb_data":13,/' {trace}"""
    for output in "result", "status":
        command = f"{sim(output, 'trace')}; s=$?; {spoiling}; exit $s"
        cases = results(command, *only(*NAMES), status=1)
        equal(statuses(cases), {name: "fail" if name == "sum" else "pass" for name in NAMES})
        contains(message(cases["sum"]), "{trace} differs from the model")


def test_the_trace_of_an_earlier_program_is_stale():
    results(unless_it_holds_the_sum(sim("result", "trace") + "; cp {trace} old", "result", "trace"),
            *only("sum"), status=0)
    command = unless_it_holds_the_sum(sim("result") + "; cp old {trace}", "result", "trace")
    assert results(command, *only("sum"), status=None)["sum"]["status"] != "pass"


def test_a_command_that_always_ends_in_failure_passes_nothing():
    for output in "result", "status":
        cases = results(sim(output) + "; echo UVM_FATAL; exit 1", *only("sum"), status=3)
        contains(message(cases["sum"]), "exited with status 1")


def test_a_missing_result_loses_one_case():
    for output in "result", "status":
        cases = results(unless_it_holds_the_sum("echo oh no", output), *only(*NAMES), status=3)
        only_the_sum_is_lost(cases, "was not written")
        equal(cases["sum"]["finding"]["log"], "oh no")


def test_a_crash_after_a_good_result_is_no_pass():
    command = unless_it_holds_the_sum(sim("result") + "; kill -KILL $$")
    only_the_sum_is_lost(results(command, *only(*NAMES), status=3), "signal 9")


def test_a_hang_loses_one_case_and_leaves_nothing_behind():
    Path("scratch").mkdir()
    command = unless_it_holds_the_sum("sleep 600 & echo $! >> pids; wait")
    os.environ["TMPDIR"] = str(Path("scratch").resolve())
    try:
        cases = results(command, "--timeout", 2, *only(*NAMES[:2]), status=3)
    finally:
        del os.environ["TMPDIR"]
    only_the_sum_is_lost(cases, "timeout", NAMES[:2])
    equal(list(Path("scratch").iterdir()), [])
    for pid in Path("pids").read_text().split():
        state = Path(f"/proc/{pid}/stat")
        assert not state.exists() or state.read_text().split()[2] == "Z", f"{pid} lives"


def test_hangs_past_the_limit_stop_the_run():
    cases = results(unless_it_holds_the_sum("sleep 600"), "--timeout", 2, "--restarts", 0,
                    "--per-image", 1, *only("sum", "store"), status=3)
    equal(statuses(cases), {"sum": "error", "store": "not-run"})


def test_hangs_that_are_not_in_a_row_do_not():
    command = core(spin=["ADD", "BSTART.STD"])
    cases = results(command, "--timeout", 1, "--restarts", 1, *only(*NAMES), status=3)
    equal(statuses(cases),
          {"sum": "error", "upper half": "pass", "store": "pass", "branch": "error"})


def test_an_image_that_keeps_breaking_down_runs_in_pieces():
    Path("many.json").write_text(json.dumps({"format": 1, "id": "T", "summary": "Many.", "cases": [
        {"name": f"{number}", "steps": [{"exec": f"{'xor' if number % 7 else 'add'} a0, a1, ->a2"},
                                        {"expect": {"a2": 0}}]} for number in range(60)]}))
    command = unless_it_holds_the_sum("echo {instructions} >>lengths; exit 1")
    cases = results(command, status=3, cases="many.json")
    equal(statuses(cases), {f"{n}": "pass" if n % 7 else "error" for n in range(60)})
    lengths = list(map(int, Path("lengths").read_text().split()))
    equal(sum(length > max(lengths) / 2 for length in lengths), 2)


def test_the_deadline_grows_with_the_program():
    Path("long.json").write_text(json.dumps({"format": 1, "id": "T", "summary": "Long.", "cases": [
        {"name": f"{number}", "steps": [{"exec": "addi a0, 1, ->a0"}] * 1000}
        for number in range(80)]}))
    results(f"[ {{instructions}} -lt 50000 ] || sleep 1.5; {sim('result')}", "--timeout", 1,
            status=0, cases="long.json")


main(globals())
