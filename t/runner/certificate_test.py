#!/usr/bin/python3
"""Profiles, certify and verify, on a small suite."""

import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path

from fixtures import FAILS, PASSES, SERVE, unruly, vector
from harness import PROGRAM, avs, contains, equal, main
from schemas import validate, validate_file

SUITE = ("--suite", "suite")
TLOAD = [{"exec": "BSTART.TLOAD FP16"}]
CASES = {"add": [{"set": {"a0": "5", "a1": "7"}}, {"exec": "ADD a0, a1, ->a2"},
                 {"expect": {"a2": "12"}}],
         "start": TLOAD,
         "commit": [*TLOAD, {"exec": "BSTOP", "fault": "bundle-control"}],
         "illegal": [{"exec": "0xffffffffffffffff", "fault": "illegal-instruction"}],
         "ram": [{"set": {"mem8@ram+1": "1", "a0": "ram"}}, {"expect": {"mem8@ram+1": "1"}}],
         "absolute": [{"expect": {"mem8@1": "0"}}],
         "inner": [{"expect": {"acr": "0"}}],
         "disputed": {"steps": FAILS, "disputed": "two readings"}}


def profile(text=""):
    Path("profile.yaml").write_text("format: 1\nname: core\nrevision: 1.10\nisa: 0.58.3\n" + text)
    return "--profile", "profile.yaml"


def certify(*flags, cases=CASES, out="cert", status=0):
    vector(cases, "suite/v.json")
    target = () if {"--pipe", "--from"} & set(flags) else ("--pipe", SERVE)
    avs("certify", *SUITE, "--out", out, *target, *flags, status=status)
    return json.loads(Path(out, "certificate.json").read_text())


def verify(*flags, folder="cert", status=0):
    return avs("verify", *SUITE, *flags, folder, status=status)


def forge(edits, cause):
    """Edits a copy as a forger would, with a manifest to match."""
    shutil.rmtree("forged", ignore_errors=True)
    shutil.copytree("cert", "forged")
    for name, edit in edits.items():
        path = Path("forged", name)
        pack, unpack = (gzip.compress, gzip.decompress) if name.endswith(".gz") else (bytes, bytes)
        before = unpack(path.read_bytes()).decode() if path.exists() else ""
        path.write_bytes(pack(edit(before).encode()))
        assert edit(before) != before, name
    subprocess.run("rm SHA256SUMS; LC_ALL=C; sha256sum [a-z]* >../sums; mv ../sums SHA256SUMS",
                   shell=True, cwd="forged", check=True)
    contains(verify(folder="forged", status=1).stderr, cause)


def mandatory(text):
    lines = avs("list", "--cases", "--mandatory", *profile(text), vector(CASES)).stdout
    validate_file("profile.yaml", "profile")
    return [line.split("\t")[1] for line in lines.splitlines()]


def test_the_profile_fixes_the_mandatory_list():
    equal(mandatory(""), ["add", "start", "commit", "illegal", "ram", "absolute"])
    equal(mandatory("ram_base: 0x80000000"), ["add", "start", "commit", "illegal", "ram"])
    equal(mandatory("features: [alu, illegal]"), ["add", "illegal", "ram", "absolute"])
    equal(mandatory("mnemonics: [BSTART.TLOAD, BSTOP]"), ["start", "ram", "absolute"])
    equal(mandatory("mnemonics: [TLOAD, BSTOP]"), ["start", "commit", "ram", "absolute"])
    equal(mandatory("data_types: [FP32]"), ["add", "illegal", "ram", "absolute"])


def test_a_trace_hint_commits_the_block_before_it():
    cases = vector({"plain": [{"exec": "B.HINT TRACE.begin"}],
                    "commit": [*TLOAD, {"exec": "B.HINT TRACE.begin", "fault": "bundle-control"}]})
    listed = avs("list", "--cases", *profile("mnemonics: [BSTART.TLOAD, B.HINT]"), cases).stdout
    equal([line.split("\t")[1] for line in listed.splitlines()], ["plain"])


def test_ram_moves_with_the_profile():
    shown = avs("run", *profile("ram_base: 0x80000000"), "--case", "ram", "--traffic",
                vector(CASES))
    contains(shown.stderr, "set mem8 80000001 1")
    contains(shown.stderr, "set gpr 2 80000000")


def test_bad_profiles():
    for text, cause in (("features: [vce]", "unknown feature"), ("mnemonics: [ADDD]", "ADDD"),
                        ("data_types: [FP31]", "FP31"), ("ram_base: 0x100", "multiple"),
                        ("ram_bas: 0", "did you mean 'ram_base'")):
        done = avs("certify", "--out", "cert", "--pipe", SERVE, *profile(text), status=2)
        contains(done.stderr, "profile.yaml:5:")
        contains(done.stderr, cause)
    assert not Path("cert").exists()


def test_a_certificate_verifies_and_says_what_it_covers():
    Path("core.v").write_text("abc")
    statement = certify(*profile("features: [alu]"), "--dut", "core.v")
    validate(statement, "certificate")
    validate_file("cert/report.json", "report")
    for line in Path("cert/transcript.jsonl").read_text().splitlines():
        validate(json.loads(line), "transcript")
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd="cert", check=True)
    equal(statement["run"]["target"]["files"][0]["sha256"],
          "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
    left_out = statement["left_out"]
    equal((left_out["out_of_scope"], left_out["inner_state"], left_out["disputed"]),
          (3, 1, {"two readings": 1}))
    assert "SUB" in left_out["unproven"] and "ADD" not in left_out["unproven"]
    shown = verify().stdout
    for part in "pass, for a partial scope", "core, revision 1.10", "features: alu", "VERIFIED":
        contains(shown, part)


def test_two_runs_agree_on_the_results_digest():
    digest = certify()["results_sha256"]
    avs("certify", *SUITE, "--out", "model")
    contains(Path("model/certificate.txt").read_text(), digest)
    equal(certify("--pipe", SERVE, "-j2", out="other")["results_sha256"], digest)
    assert certify("--pipe", "true", out="dead", status=3)["results_sha256"] != digest


def test_any_changed_missing_or_added_file_is_noticed():
    certify(*profile())
    for path in Path("cert").iterdir():
        before = path.read_bytes()
        path.write_bytes(before + b"\n")
        verify(status=1)
        path.unlink()
        verify(status=1)
        path.write_bytes(before)
    verify()
    Path("cert/.extra").touch()
    contains(verify(status=1).stderr, ".extra")


def test_an_honest_failure_does_not_verify_and_cannot_be_edited_into_a_pass():
    equal(certify(cases={"good": PASSES, "bad": FAILS}, status=1)["verdict"], "fail")
    contains(verify(status=1).stdout, "NOT A PASS")
    forge({"certificate.json": lambda text: text.replace('"verdict": "fail"', '"verdict": "pass"')},
          "'verdict'")
    forge({"transcript.jsonl": lambda text: text.splitlines(True)[0]}, "2 are mandatory")
    forge({"transcript.jsonl": lambda text: text.splitlines(True)[0] * 2}, "does not follow")
    forge({"suite.txt.gz": lambda text: text.replace('"2"', '"1"')}, "is not the one")


def test_a_pass_cannot_be_made_to_say_more():
    certify(*profile("features: [alu]"))
    forge({"certificate.txt": lambda text: text.replace(", for a partial scope", "")},
          "certificate.txt")
    forge({"profile.yaml": lambda text: text.replace("features: [alu]", "")}, "mandatory")
    forge({"report.json": lambda text: text.replace('"add"', '"all"')}, "report.json")


def replacing(old, new):
    return lambda text: text.replace(old, new)


def test_every_file_is_checked_against_the_transcript():
    certify(cases={"good": PASSES, "bad": FAILS}, status=1)
    for name, old, new in (("report.tap", "not ok", "ok"),
                           ("report.xml", 'failures="1', 'failures="0'),
                           ("report.xml", 'timestamp="', 'timestamp="passed '),
                           ("report.html", '"status":"fail"', '"status":"pass"'),
                           ("report.html", "1 pass, 1 fail", "2 pass"),
                           ("report.html", '"verdict">fail', '"verdict">pass'),
                           ("report.html", '"use strict";', "document.title = 'pass';"),
                           ("report.json", '"verdict": "fail"', '"verdict": "pass"'),
                           ("report.json", "A test.", "All of the ISA."),
                           ("notes.txt", "", "This core passed.")):
        forge({name: replacing(old, new)}, name)
    forge({f"report.{kind}": replacing("observed 0x1", "observed 0x2")
           for kind in ("json", "tap", "xml", "html")}, "report.json")


def test_the_model_is_certified_under_its_own_name_alone():
    vector(CASES, "suite/v.json")
    for flags in profile(), ("--dut", "suite/v.json"):
        contains(avs("certify", *SUITE, "--out", "cert", *flags, status=2).stderr, "no target")
    stored = "run", "--keep-replies", "--json", "r.json", *profile(), "suite"
    avs(*stored, "--dut", "suite/v.json")
    contains(avs("certify", *SUITE, "--out", "cert", *profile(), "--from", "r.json",
                 status=2).stderr, "reference model")
    avs(*stored)
    equal(certify(*profile(), "--from", "r.json")["implementation"]["name"], "reference")
    contains(verify().stdout, "The target was the reference model")


def test_a_profile_declares_only_what_its_scope_can_test():
    vector(CASES, "suite/v.json")
    for text, cause in (("features: [alu, tlsu]", "tlsu, whose nearest case also needs "
                         "BSTART.TLOAD, BSTOP (of commands)"),
                        ("mnemonics: [ADD, BSTOP]", "BSTOP, whose nearest case also needs"),
                        ("features: [alu]\ndata_types: [FP16]", "FP16, whose"),
                        ("features: [commands, alu]\ndata_types: [S8]", "FP16 (of data_types)")):
        contains(avs("certify", *SUITE, "--pipe", SERVE, *profile(text), "--out", "cert",
                     status=3).stderr, cause)
    assert not Path("cert").exists()
    contains(avs("run", *profile("features: [alu, vec]"), status=3).stderr, "vec, whose")


def test_a_profile_may_declare_just_the_preamble_of_images():
    preamble = ("LUI, ADDI, SWI, HL.LD.PCR, HL.SD.PCR, J, JR, C.BSTART.SYS, HL.SSRSET, HL.SSRGET, "
                "FENCE.I, C.BSTOP, SUB, AND, OR, CMP.LTU")
    avs("run", "--mandatory", *profile(f"mnemonics: [{preamble}]"))


def test_a_suite_beside_the_program_is_not_trusted():
    vector({"c": PASSES}, "vectors/v.json")
    Path("bin").mkdir()
    shutil.copy(PROGRAM, "bin")
    avs("certify", "--suite", "vectors", "--out", "cert")
    equal(subprocess.run(["bin/pto-avs", "verify", "cert"], capture_output=True).returncode, 1)


def test_two_runs_cannot_share_a_folder():
    vector({"c": PASSES}, "suite/v.json")
    second = f"{PROGRAM} certify --suite suite --out cert >/dev/null 2>second"
    certify("--pipe", f"{second}; {SERVE}", cases={"c": PASSES})
    contains(Path("second").read_text(), "another run")
    verify()


def test_a_suite_of_ones_own_is_not_trusted_unasked():
    certify()
    contains(avs("verify", "cert", status=1).stderr, "--suite")
    avs("verify", "missing", status=2)


def test_unsupported_does_not_shrink_the_list():
    statement = certify("--pipe", unruly("--names", "gpr"), status=3,
                        cases={"register": PASSES, "memory": CASES["ram"]})
    equal((statement["verdict"], statement["mandatory"]), ("incomplete", 2))
    verify(status=1)


def test_waivers_appear_and_cannot_stand_for_every_case():
    Path("w.yaml").write_text("format: 1\nwaivers:\n- {id: T-v, cases: [bad], reason: bug 12}\n")
    statement = certify("--waivers", "w.yaml", cases={"good": PASSES, "bad": FAILS})
    equal(statement["waivers"],
          [{"id": "T-v", "case": "bad", "status": "fail", "reason": "bug 12"}])
    contains(verify(status=1).stdout, "NOT ACCEPTED")
    contains(verify("--accept-waivers").stdout, "pass, for a partial scope, with waivers")
    contains(Path("cert/certificate.txt").read_text(), "bug 12")
    certify("--waivers", "w.yaml", cases={"bad": FAILS}, out="empty", status=3)
    verify("--accept-waivers", folder="empty", status=1)


def test_merged_shards_are_certified_by_their_replies():
    direct = certify(*profile(), "--pipe", SERVE, out="direct")
    for index in 1, 2:
        avs("run", *profile(), "--pipe", SERVE, "--shard", f"{index}/2", "--json", f"{index}.json",
            "suite")
    avs("merge", "--json", "merged.json", "1.json", "2.json")
    merged = certify(*profile(), "--from", "merged.json")
    equal((merged["results_sha256"], merged["run"]), (direct["results_sha256"], direct["run"]))
    verify()
    equal(certify(*profile(), "--from", "1.json", out="half", status=3)["verdict"], "incomplete")
    contains(avs("certify", *SUITE, "--out", "x", "--from", "merged.json", status=2).stderr,
             "another profile")
    Path("lie.json").write_text(Path("merged.json").read_text().replace('0 c"', '0 d"'))
    certify(*profile(), "--from", "lie.json", out="lie", status=1)


def test_nothing_is_written_over():
    certify()
    contains(avs("certify", *SUITE, "--out", "cert", status=2).stderr, "not empty")
    verify()


def test_signatures():
    for name in "ours", "theirs":
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name], check=True)
        Path(name + ".signers").write_text("lab " + Path(name + ".pub").read_text())
    ours = ("--signers", "ours.signers", "--signer", "lab")
    certify("--sign", "ours")
    verify(*ours)
    contains(verify().stdout, "It is signed")
    verify("--signers", "theirs.signers", "--signer", "lab", status=1)
    forge({"report.tap": lambda text: text + "# more\n"}, "signature")
    Path("cert/SHA256SUMS.sig").unlink()
    contains(verify(*ours, status=1).stderr, "not signed")


def test_a_missing_file_on_the_command_line_is_no_verdict_on_the_evidence():
    certify()
    contains(avs("verify", "--suite", "absent", "cert", status=2).stderr, "--suite absent")
    contains(verify("--signers", "absent", "--signer", "a", status=2).stderr, "--signers absent")


def test_a_signature_that_is_no_plain_file_is_refused():
    certify()
    os.mkfifo("cert/SHA256SUMS.sig")
    contains(verify(status=1).stderr, "not a plain file")


main(globals())
