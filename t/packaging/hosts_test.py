#!/usr/bin/python3
"""Other hosts: their compilers, their prove, their Slurm and the programs that they lack."""

import os
import shutil
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, avs, contains, equal, main

VECTOR = """format: 1
id: {0}
summary: One step.
cases:
  - name: it runs
    steps: [{{exec: '{1}'}}, {{expect: {{tpc: 4}}}}]
"""
PROFILE = "format: 1\nname: x\nrevision: r1\nisa: 0.58.3\n"


def run(*command, status=0, **variables):
    done = subprocess.run(command, env={**os.environ, **variables}, text=True, timeout=300,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == status, f"exit {done.returncode}, not {status}\n{done.stdout}"
    return done.stdout


def script(name, text):
    Path("bin").mkdir(exist_ok=True)
    Path("bin", name).write_text(f"#!/bin/sh\n{text}\n")
    Path("bin", name).chmod(0o755)
    return str(Path("bin", name).resolve())


def write_suite():
    Path("suite").mkdir()
    Path("suite/add.yaml").write_text(VECTOR.format("ADD", "addi a0, 1, ->a0"))
    Path("suite/start.yaml").write_text(VECTOR.format("START", "BSTART.STD FALL"))


def test_the_build_takes_its_compiler_and_flags_from_the_environment():
    def command_for(target):
        line = run("ninja", "-C", ROOT, "-t", "commands", "-s", target).splitlines()[-1]
        return run("sh", "-c", line, CC=script("compiler", 'echo "compiler $*"'), CFLAGS="-Oown",
                   CPPFLAGS="-Down", LDFLAGS="-Lown",
                   PKG_CONFIG=script("finder", 'echo "found$1"')).split()

    compiling, linking = command_for("build/isa/form.o"), command_for("build/pto-avs")
    assert {"compiler", "-Oown", "-Down", "found--cflags"} <= set(compiling), compiling
    assert "-Werror" not in compiling and "-O2" not in compiling
    assert {"compiler", "-Oown", "-Lown", "found--libs"} <= set(linking), linking


def test_prove_skips_a_vector_outside_the_profile_and_nothing_else_does():
    write_suite()
    Path("core.yaml").write_text(PROFILE + "features: [commands]\n")
    said = run("prove", "--norc", "--exec", f"{PROGRAM} run --profile core.yaml",
               "suite/add.yaml", "suite/start.yaml")
    contains(said, "skipped: no case is in scope")
    contains(said, "Files=2, Tests=1")
    contains(said, "Result: PASS")
    avs("run", "--profile", "core.yaml", "suite/add.yaml", status=2)
    Path("suite/start.yaml").unlink()
    run(PROGRAM, "run", "--profile", "core.yaml", "suite", status=2, HARNESS_ACTIVE="1")


def test_prove_fails_a_profile_that_covers_no_file_of_the_suite():
    Path("core.yaml").write_text(PROFILE + "mnemonics: [TADD]\n")
    said = run("prove", "--norc", "--ext", ".yaml", "--exec", f"{PROGRAM} run --profile core.yaml",
               ROOT / "vectors/block/B.CATR", status=1)
    contains(said, "TADD, whose nearest case also needs")


def test_a_bundled_suite_that_lacks_files_gives_no_verdict():
    write_suite()
    Path("suite").rename("vectors")
    Path("bin").mkdir()
    program = shutil.copy(PROGRAM, "bin")
    for command in ["run"], ["run", "--shard", "1/2"], ["certify", "--out", "a"], [
            "image", "--out", "b"]:
        contains(run(program, *command, status=2), "bundled suite is missing")
    run(program, "run", "vectors")
    run(program, "run", "--id", "ADD")


def test_a_missing_or_old_ssh_keygen_is_named_and_accuses_no_certificate():
    write_suite()
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key")
    avs("certify", "--suite", "suite", "--sign", "key", "--out", "c")
    verify = [PROGRAM, "verify", "--suite", "suite", "c"]
    folder = str(Path("bin").resolve())
    for stand_in in None, "exit 127", "echo 'unknown option -- Y' >&2; exit 1":
        if stand_in:
            script("ssh-keygen", stand_in)
        said = run(*verify, status=3, PATH=folder)
        contains(said, "ssh-keygen")
        contains(said, "NO VERDICT")
        assert "VERIFIED" not in said and "does not fit" not in said, said
    signature = next(Path("c").glob("*.sig"))
    lines = signature.read_text().splitlines()
    signature.write_text("\n".join([*lines[:-2], lines[-2].swapcase(), lines[-1], ""]))
    contains(run(*verify, status=1), "does not fit")
    Path("c/report.tap").write_text("ok\n")
    contains(run(*verify, status=1, PATH=folder), "NOT VERIFIED")


def test_the_slurm_recipe_runs_more_shards_than_an_array_has_tasks():
    write_suite()
    Path("core.yaml").write_text(PROFILE)
    recipe = ROOT / "examples/farm/with-slurm"
    variables = dict(CORE="pto-avs serve", DUT="core.yaml", PROFILE="core.yaml", SUITE="suite",
                     WORK="work", PATH=f"{Path('bin').resolve()}:{PROGRAM.parent}:{os.defpath}")
    if not shutil.which("sbatch", path=os.defpath):
        contains(run(recipe, status=2, SHARDS="2", **variables), "sbatch is missing")
    script("sbatch", 'echo "$*" >arguments')
    run(recipe, status=2, SHARDS="1001", **variables)
    contains(Path("arguments").read_text(), "--array=1-1000 ")
    script("sbatch", 'for last; do :; done; SLURM_ARRAY_TASK_ID=1 "$last"')
    contains(run(recipe, SHARDS="2", TASKS="1", **variables), "VERIFIED: the evidence is intact")
    equal(len(list(Path("work").glob("shard-*.json"))), 2)


main(globals())
