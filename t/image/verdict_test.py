#!/usr/bin/python3
"""Images give the verdicts of stepping: on the model, on faulty cores and on other right ones."""

import json
from pathlib import Path

from harness import BUILD, ROOT, avs, cases_of, contains, equal, main, run_report
from machines import (CASES, OUTCOMES, PROGRAMS, STRICT, core, counted, meant, message, only,
                      profile, results, sim, starts, statuses)
from schemas import validate, validate_file

# No program can read these traps on a core that takes trap-keeps-block.
STUCK = "block that cannot commit", "needs an empty hand", "block whose commit would trap too"


def test_by_the_result_region():
    stepped = {case["name"]: case
               for case in cases_of(run_report("--readings", "default", CASES, status=1))}
    cases = results(sim("result"), "-j", 2, status=1)
    validate_file("report.json", "report")
    equal(statuses(cases), meant(stepped))
    for name, case in cases.items():
        assert "unseen" not in case
        if case["status"] == "fail":
            equal(message(case), message(stepped[name]))


def test_by_the_finisher_alone():
    cases = results(sim("status"), status=1)
    equal(statuses(cases), meant(cases))
    contains(message(cases["wrong float"]), "self-check failed")
    assert cases["sum"]["self_checked"]


def test_the_self_check_allows_what_the_judge_allows():
    floats = [("TF32", 0x3f800000, 1 << 12), ("HF32", 0x80001000, 1 << 11), ("HiF8", 0x7e, 1),
              ("E8M0", 0x80, 1), ("FP64", 1 << 62, 1)]
    cases = [{"name": f"{kind} {steps}", "steps": [
        {"set": {"a0": hex(value + steps * stride)}},
        {"expect": {"a0": {"value": hex(value), "type": kind, "ulp": 2}}}]}
        for kind, value, stride in floats for steps in (-6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6)]
    Path("floats.json").write_text(json.dumps(
        {"format": 1, "id": "T", "summary": "Floats.", "tolerance": "A test.", "cases": cases}))
    stepped, imaged = ([case["status"] for case in cases_of(run_report(*flags, "floats.json",
                                                                       status=1))]
                       for flags in ([], ["--image", sim("status"), "--per-image", 1]))
    equal(imaged, stepped)
    assert stepped.count("pass") > 3 * len(floats)


def test_a_trap_that_no_handler_can_read_has_no_verdict_without_a_trace():
    for output in "result", "status":
        cases = results(sim(output, readings=STRICT), status=1)
        equal(statuses(cases), meant(cases) | {name: "error" for name in STUCK})
        contains(message(cases[STUCK[0]]), "have the command write {trace}")
        cases = results(sim(output, "trace", readings=STRICT), status=1)
        equal(statuses(cases), meant(cases))


def test_a_trace_shows_a_wrong_trap_that_no_handler_can_read():
    Path("wrong.yaml").write_text(CASES.read_text().replace("tile-legality", "assert"))
    cases = results(sim("result", "trace", readings=STRICT), *only(STUCK[1]), status=1,
                    cases="wrong.yaml")
    contains(message(cases[STUCK[1]]), "observed trap 5")


def test_a_wrong_trap_number_is_seen_whatever_block_is_open():
    names = "header with no binding", "open branch to its own start", "leaves a branch open"
    for readings, chosen in ("default", names + STUCK), (STRICT, names):
        cases = results(core(readings=readings, number=9), *only(*chosen), status=1)
        for name in chosen:
            contains(message(cases[name]), "observed trap 9")


def test_each_outcome_runs_and_costs_no_start_of_its_own():
    for readings in "default", "late-datr-refused,return-reads-ra":
        for output in "status", "result":
            command = counted(core(output, readings=readings))
            cases = results(command, status=0, cases=OUTCOMES)
            equal(len(cases), 5)
        assert starts() < 24, starts()
    results(core(skip=["BSTOP"]), *only("return"), status=1, cases=OUTCOMES)


def test_an_outcome_that_runs_away_on_the_other_side_is_only_a_mismatch():
    shared = [{"set": {"tpc": "ram+0x1000", "a0": "ram+0x2000"}}, {"exec": "BSTART.SYS FALL"},
              {"exec": "ssrset a0, 0xf01"}, {"exec": "c.ebreak 0", "fault": "software-breakpoint"}]
    outcomes = [{"readings": ["trap-keeps-block"], "steps": [{"exec": "BSTOP"}]},
                {"readings": ["trap-suspends-block"],
                 "steps": [{"exec": "BSTART.SYS FALL"}, {"exec": "ssrget 0xf43, ->a1"}]}]
    Path("handler.json").write_text(json.dumps(
        {"format": 2, "isa": "0.58.3", "id": "T", "summary": "A handler.",
         "cases": [{"name": "stop", "steps": shared, "outcomes": outcomes}]}))
    for output in "result", "status":
        results(sim(output), status=0, cases="handler.json")


def test_outcomes_that_differ_only_in_their_path_fail_no_image():
    program = """BSTART.STD DIRECT, on
                 FENTRY [ra ~ ra], sp!, 16
                 addi zero, 1, ->a1
             on: BSTART.STD FALL
                 addi zero, 2, ->a1"""
    outcomes = [{"readings": [name], "steps": [{"expect": {"a1": 2}}]}
                for name in ("frames-commit-block", "frames-ignore-block")]
    Path("paths.json").write_text(json.dumps(
        {"format": 2, "isa": "0.58.3", "id": "T", "summary": "Two paths.", "cases": [
            {"name": "frame", "steps": [{"set": {"sp": "ram+0x800"}}, {"run": program}],
             "outcomes": outcomes}]}))
    for output in "result", "status":
        results(sim(output), status=0, cases="paths.json")


def test_a_core_that_rolls_an_atomic_block_back_passes():
    for output in "result", "status":
        results(sim(output, readings="atomic-rolls-back"), *only("atomic*"), status=0)


def test_wherever_the_profile_puts_things():
    names = ("sum", "store", "finds none of that", "own handler", "ends on the*", "handler that*",
             "wrong tpc")
    for members in ({"ram_base": 0x80000000, "entry": "ram", "finisher": 0x4000000000},
                    {"ram_base": "0x7edcba9876500000", "entry": 0x1002}, {"entry": 0x1000},
                    {"entry": 0x20006}):
        for faults in {}, {"lack": ["LDI", "SLLI"]}:
            cases = results(core(**faults), *profile(**members), *only(*names), status=1)
            uses_ldi = {"finds none of that": "fail"} if faults else {}
            equal(statuses(cases), meant(cases) | uses_ldi)


def test_a_fault_is_caught_by_bundled_vectors():
    flags = "--mandatory", "--id", "*-DECODE-*"
    vectors = ROOT / "vectors/scalar/ADDTPC"
    results(sim("result"), *flags, status=0, cases=vectors)
    verdicts = [statuses(results(core(output, skip=["ADDTPC"]), *flags, status=1, cases=vectors))
                for output in ("result", "status")]
    equal(verdicts[0], verdicts[1])


def test_a_trap_too_early_or_not_at_all_fails():
    """Each looks like the right trap to a handler that cannot read its number."""
    for fault, observed in ("lack", "a trap"), ("skip", "no trap"):
        for output in "status", "result":
            command = core(output, readings=STRICT, **{fault: ["B.IOT"]})
            cases = results(command, *only(STUCK[0]), status=1)
        contains(message(cases[STUCK[0]]), f"observed {observed}")


def test_a_dropped_tile_is_not_taken_from_an_earlier_case():
    for readings in "default", "full-hand-traps":
        cases = results(core(results=0, after=400, readings=readings), *only("tile sum*"),
                        status=None)
        contains(statuses(cases).values(), "error")


def own_cases(*cases):
    Path("v.json").write_text(json.dumps(
        {"format": 2, "isa": "0.58.3", "id": "V", "summary": "s",
         "cases": [{"name": str(n), "steps": steps} for n, steps in enumerate(cases)]}))
    return "v.json"


def test_a_block_left_open_does_not_branch_into_the_harness_of_later_cases():
    path = own_cases(*([{"set": {"tpc": "ram+0x1000"}}, {"exec": f"BSTART.STD DIRECT, {distance}"},
                        {"expect": {"tpc": "ram+0x1004"}}]
                       for distance in range(0x11000, 0x11400, 0x20)))
    for flags, readings in ((), STRICT), (("--readings", "default"), "default"):
        avs("image", "--out", len(flags), *flags, path)
        programs = list(Path(str(len(flags))).glob("0*.elf"))
        assert programs
        for program in programs:
            avs("sim", "--readings", readings, "--steps", 100000, program)


def test_shared_tiles_of_earlier_cases_leave_room_for_the_largest():
    path = own_cases(*([{"set": {"tpc": "ram+0x1000", "a0": "ram"}}, {"exec": "BSTART.TLOAD U64"},
                        {"exec": "B.DIM zero, 1, ->lb0"}, {"exec": "B.DIM zero, 1, ->lb1"},
                        {"exec": f"B.DIM zero, {columns}, ->lb2"},
                        {"exec": f"B.IOS mask=1000, ->S{number}<{size}>"}, {"exec": "B.IOR a0"},
                        {"exec": "BSTOP"}, {"expect": {"a0": "ram"}}]
                       for number, size, columns in ((0, "128B", 16), (1, "256KB", 32768))))
    avs("image", "--out", "out", "--readings", "default", path)
    for name in "00000", "00001":
        avs("sim", f"out/{name}.elf")


def test_a_core_may_fetch_a_call_in_halves_and_may_say_so():
    path = own_cases([{"set": {"tpc": "ram+0x1000", "x1": "ram+1"}},
                      {"exec": "BSTART.CALL 0x80, 0x22, ->ra"}, {"exec": "lsrget 2, ->a3"},
                      {"exec": "ldi [x1, 0], ->a3", "fault": "data-alignment"}])
    for readings in "call-fetched-whole", "call-fetched-in-halves":
        results(core("status", readings=readings), status=0, cases=path)
        for output in "result", "status":
            avs("run", "--image", core(output, readings=readings), *profile(readings=[readings]),
                path)


def test_a_load_that_traps_finds_room_after_other_cases():
    def load(size, address, **ending):
        return [{"set": {"tpc": "ram+0x1000", "a0": address}}, {"exec": "BSTART.TLOAD U32"},
                {"exec": f"B.IOT mask=1111, last, ->T<{size}>"}, {"exec": "B.IOR a0"},
                {"exec": "BSTOP", **ending}, {"expect": {"a0": address}}]
    small, trapping = load("128B", "ram"), load("128B", "ram+1", fault="data-alignment")
    # With a filler before each later case, these take up the whole hand or the whole tile file.
    for readings, earlier in (("full-hand-traps", [small + small[1:], *[small] * 7]),
                              ("tile-file-is-bounded", [load("64KB", "ram")])):
        results(core(readings=readings), status=0, cases=own_cases(*earlier, trapping))


def test_a_core_with_only_the_pc_relative_preamble_takes_its_cases():
    for output in "result", "status":
        cases = results(core(output, lack=["SDI", "SLLI", "BSTART.TLOAD", "SETC.TGT"]),
                        *only("sum", "store", "own handler", "ends on*", "wrong trap"), status=1)
        equal(statuses(cases), meant(cases))


def test_a_core_without_the_pc_relative_forms_takes_its_cases():
    cases = results(core(lack=["HL.LD.PCR", "HL.SD.PCR"]), status=1)
    equal(statuses(cases), meant(cases))


def test_a_broken_preamble_is_named_and_the_small_one_still_finds_faults():
    broken = core(skip=["J", "ADD"])
    equal({message(case) for case in results(broken, status=3).values()},
          {"the preamble is broken: the test of J failed: the value is wrong"})
    cases = results(broken, "--small-preamble", status=1)
    equal({name for name, case in cases.items() if case["status"] != "not-run"},
          {"sum", "wrong byte", "wrong unaligned word", "wrong float past zero",
           "wrong between steps", "steps what it has stored"})
    contains(message(cases["upper half"]), "too little for a pass")


def test_a_core_with_a_hazard_in_the_harness_takes_its_cases_and_never_passes():
    def load_then(*between):
        return [{"set": {"a1": "ram+0x100", "mem64@ram+0x100": 7}}, {"exec": "ldi [a1, 0], ->a0"},
                *between, {"exec": "addi a0, 1, ->a2"}, {"expect": {"a2": 8}}]
    path = own_cases(load_then(), load_then({"exec": "addi a1, 0, ->a3"}))
    for output in "result", "status":
        command = core(output, late=["LDI", "HL.LD.PCR"])
        equal(statuses(results(command, status=1, cases=path)), {"0": "fail", "1": "pass"})
        report = run_report("--image", command, *only("1"), path, status=3)
        contains(report["fault"]["message"], "only with gaps between its instructions; in the "
                 "usual form, the test of setting and reading state failed")
    Path("suite.yaml").write_text(Path(own_cases(load_then({"exec": "j 4"}))).read_text())
    avs("certify", "--image", command, "--suite", "suite.yaml", "--out", "denied", status=3)
    assert not Path("denied/certificate.json").exists()


def test_every_form_of_the_harness_gives_the_same_verdicts():
    """The first programs get no answer, so the forms that they belong to fail their tests."""
    for lost, output, lack, gaps in ((1, "status", [], "with gaps"), (2, "result", [], "long gaps"),
                                     (1, "result", ["SDI"], "with gaps")):
        command = counted(f"[ $(wc -l <starts) -le {lost} ] || {core(output, lack=lack)}")
        cases = results(command, status=1)
        equal(statuses(cases), meant(cases))
        contains(json.loads(Path("report.json").read_text())["fault"]["message"], gaps)


def test_a_core_that_stores_nothing_passes_nothing():
    for output in "result", "status":
        equal(set(statuses(results(core(output, skip=["SWI"]), status=3)).values()), {"not-run"})


def test_a_core_without_a_handler_runs_the_other_cases():
    cases = results(core(evbase=0), *only("sum", "wrong trap"), status=3)
    equal(statuses(cases), {"sum": "pass", "wrong trap": "not-run"})
    contains(message(cases["wrong trap"]), "the trap handler")


def test_a_broken_fence_is_a_failure():
    for output in "result", "status":
        for legs in 1, 100:
            cases = results(core(output, cache=1), "--per-image", legs, *only("sum"), status=1)
            contains(message(cases["sum"]), "FENCE.I")


def test_a_case_that_goes_wrong_only_after_others_is_not_cleared():
    names = "sum", "upper half", "store"
    for output, fault, legs in [("result", "skip", 2), ("result", "lack", 100),
                                ("result", "spin", 100), ("status", "skip", 100),
                                ("status", "spin", 2)]:
        command = core(output, after=100, **{fault: ["HL.LUI"]})
        cases = results(command, "--per-image", legs, "--timeout", 1, "--keep-images", fault,
                        *only(*names), status=3)
        equal(statuses(cases), {"sum": "pass", "upper half": "error", "store": "pass"})
        kept = message(cases["upper half"]).split("kept as ")[1]
        avs("sim", kept)
        equal(Path(kept).parent.name, fault)


def test_nor_does_a_resumed_run_clear_it():
    for _ in range(2):
        cases = results(core(skip=["HL.LUI"], after=100), "--journal", "journal", "--dut",
                        BUILD / "t/image/faulty_core", *only("sum", "upper half"), status=3)
        equal(statuses(cases), {"sum": "pass", "upper half": "error"})


def test_a_resumed_run_takes_what_the_small_preamble_could_not_pass():
    flags = "--journal", "journal", "--dut", BUILD / "pto-avs", *only("sum")
    results(sim("result"), "--small-preamble", *flags, status=3)
    results(sim("result"), *flags, status=0)


def test_a_program_runs_whole():
    large = profile(ram_size=32 << 20)
    for output in "status", "result":
        for readings in "default", STRICT:
            command = counted(core(output, readings=readings))
            equal(len(results(command, *large, status=0, cases=PROGRAMS)), 4)
    assert starts() < 24, starts()
    cases = results(core(skip=["SETC.NE"]), *only("loop", "traps"), status=1, cases=PROGRAMS)
    equal(statuses(cases), {"loop": "fail", "traps": "fail"})
    cases = results(core(skip=["SUBI"]), *only("loop", "data after the end"), status=3,
                    cases=PROGRAMS)
    equal(statuses(cases), {"loop": "error", "data after the end": "pass"})


def test_a_program_that_goes_astray_says_only_what_is_known_of_where():
    path = own_cases([{"run": """first: addi zero, 3, ->a0
                                 loop:  BSTART.STD COND, loop
                                        subi a0, 1, ->a0
                                        setc.ne a0, zero
                                 leave: BSTART.STD FALL
                                 after: xori a0, 1, ->a1
                                 last:  andi a1, 1, ->a2"""}, {"expect": {"a2": 1}}])

    def said(command, status, *flags):
        finding = results(command, *flags, status=status, cases=path)["0"]["finding"]
        assert "instruction" not in finding and not finding["message"].startswith("instruction")
        return finding["message"]

    for output in "result", "status":
        contains(said(core(output, skip=["SUBI"]), 3), "(leave), and not to instruction 14 of the "
                 "program, at 0x1014 (after)")
    trapped = said(core(lack=["XORI"]), 1)
    contains(trapped, "somewhere in the program: expected no trap, observed trap 4; cut short")
    contains(trapped, "(after), and not to instruction 15 of the program, at 0x1018 (last)")
    equal(said(core("status", skip=["XORI"]), 1),
          "the program's self-check failed; a result region would show how")
    equal(said(core(spin=["XORI"]), 3, "--timeout", 0.5),
          "timeout: the command did not end by its deadline")
    for edit, ending in ("/$word/Q", "shows no more"), ("/$word/d", "differs"):
        word = int(avs("asm", "xori a0, 1, ->a1").stdout.split()[0], 16)
        command = (f"""word='"insn":{word},'; {sim('result', 'trace')}; """
                   f"""if grep -q $word {{trace}}; then sed -i "{edit}" {{trace}}; exit 1; fi""")
        contains(said(command, 3), f"with the model up to 0x100c (loop+8), and then {ending}")


def test_a_program_that_misses_its_last_jump_fails():
    path = own_cases([{"set": {"a0": "_end"}}, {"run": """_start: addi zero, 1, ->a1
                                                                  jr a0, 0
                                                          .org ram+0x2000
                                                          _end:"""}, {"expect": {"a1": 1}}])
    results(core(), status=0, cases=path)
    case = results(core(at=0x1004), status=1, cases=path)["0"]
    contains(message(case), "where the program ends: tpc: expected 0x2000, observed 0x1008")


def test_a_limit_excuses_its_trap_and_nothing_else():
    vector = ROOT / "vectors/tile/TCI/kit-tile-hands-capacity.yaml"
    for output in "result", "status":
        for faults, status in (({"readings": "tile-file-is-bounded"}, "disputed"),
                               ({"readings": "tile-file-is-bounded,trap-keeps-block"}, "disputed"),
                               ({"skip": ["B.IOR"]}, "fail"),
                               ({"lack": ["B.DIM"]}, "fail"), ({"spin": ["B.DIM"]}, "error")):
            cases = results(core(output, **faults), "--timeout", 1, status=None, cases=vector)
            equal(list(statuses(cases).values()), [status])


def test_a_core_whose_hands_fill_up_needs_no_filler_between_unlike_tiles():
    def copy(kind, value):
        return [{"set": {"tpc": "ram+0x1000", "a0": "ram", "a1": "ram+8", "mem64@ram": value}},
                {"exec": f"BSTART.TLOAD {kind}"}, {"exec": "B.IOT mask=1111, last, ->T<128B>"},
                {"exec": "B.IOR a0"}, {"exec": "BSTART.TSTORE " + kind},
                {"exec": "B.IOT T#1, mask=1111, last"}, {"exec": "B.IOR a1"}, {"exec": "BSTOP"},
                {"expect": {"mem8@ram+8": value}}]
    for other, images in (copy("U8", 2), 2), (copy("U8", 1), 4), (copy("U16", 2), 4):
        path = own_cases(*[copy("U16", 1)] * 16, *[other] * 16)
        out = avs("image", "--out", f"{images}{other[1]['exec']}", "--readings", "full-hand-traps",
                  path).stdout
        contains(out, f"32 cases in {images} images")
        results(core(readings="full-hand-traps"), status=0, cases=path)


def test_a_trace_pins_a_trap_that_no_handler_can_read_to_its_step():
    late = [{"set": {"tpc": "ram+0x1000"}}, {"exec": "BSTART.TLOAD U32"},
            {"exec": "B.IOT mask=1111, last, ->T<128B>"}, {"exec": "B.IOR a0"},
            {"exec": "B.DATR NORM, Null"}, {"exec": "BSTOP", "fault": "tile-legality"}]
    counts = []
    for count in 1, 9:
        results(counted(sim("result", "trace", readings="trap-keeps-block")), status=0,
                cases=own_cases(*[late] * count))
        counts.append(starts())
    equal(counts[1] - counts[0], 8)
    for output in "result", "status":
        command = sim(output, "trace", readings="trap-keeps-block,late-datr-refused")
        case = results(command, status=1, cases=own_cases(late))["0"]
        contains(message(case), "not at the step that must trap")


def test_a_case_that_starts_past_the_ram_is_out_of_scope():
    Path("far.json").write_text(json.dumps(
        {"format": 2, "isa": "0.58.3", "id": "T", "summary": "Far.", "cases": [
            {"name": place, "steps": [{"set": {"tpc": place}}, {"exec": "j 8"}]}
            for place in ("ram+0x1000", "ram+0x441000")]}))
    for size, count in (1 << 20, 1), (8 << 20, 2):
        flags = "--mandatory", *profile(ram_size=size)
        equal(len(results(sim("result"), *flags, status=0, cases="far.json")), count)


def test_legs_that_need_an_empty_queue_share_an_image():
    steps = [{"exec": "addi zero, 1, ->t"},
             {"exec": "addi t#2, 1, ->a0", "fault": "illegal-instruction"}]
    Path("empty.json").write_text(json.dumps(
        {"format": 1, "id": "T", "summary": "Empty.",
         "cases": [{"name": f"{number}", "steps": steps} for number in range(30)]}))
    results(counted(core()), status=0, cases="empty.json")
    shared = starts()
    results(counted(core(lack=["ACRE"])), status=0, cases="empty.json")
    assert shared + 25 < starts(), (shared, starts())


def test_a_failure_before_it_does_not_excuse_it():
    command = core(skip=["HL.LUI"], after=100)
    Path("both.yaml").write_text(CASES.read_text().replace("a2: 12", "a2: 13"))
    cases = results(command, *only("sum", "upper half"), status=1, cases="both.yaml")
    equal(statuses(cases), {"sum": "fail", "upper half": "error"})


def certify(command, folder, status):
    avs("certify", "--image", command, "--readings", "default", "--suite", "suite.yaml", "--out",
        folder, status=status)
    statement = json.loads(Path(folder, "certificate.json").read_text())
    validate(statement, "certificate")
    return statement


def test_a_certificate_needs_every_trap_seen():
    text = CASES.read_text()
    Path("suite.yaml").write_text(text[:text.index("  - name: wrong")])
    certify(sim("status"), "whole", status=0)
    contains(avs("verify", "--suite", "suite.yaml", "whole").stdout, "Self-checked")
    equal(certify(sim("result", readings=STRICT), "cut", status=3)["verdict"], "incomplete")


main(globals())
