#!/usr/bin/python3
"""What `ninja install` puts in place, and each package, works away from the checkout."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from harness import BUILD, PROGRAM, ROOT, avs, contains, equal, main


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def install(prefix, **environment):
    output("packaging/install", BUILD, cwd=ROOT,
           env={**os.environ, "PREFIX": str(prefix), **environment})


def test_an_installed_kit_is_whole():
    prefix = Path("my prefix").resolve()
    stale = prefix / "share/pto-avs/vectors/stale.yaml"
    stale.parent.mkdir(parents=True)
    stale.touch()
    install(prefix)
    Path("link").symlink_to(prefix / "bin/pto-avs")
    listed = [line.split("\t") for line in output("./link", "list").splitlines()]
    equal([row[0] for row in listed],
          [line.split("\t")[0] for line in avs("list").stdout.splitlines()])
    assert Path(listed[0][4]).resolve().is_relative_to(prefix)
    equal(sorted(os.listdir(prefix / "share/pto-avs/schemas")),
          sorted(os.listdir(ROOT / "schemas")))

    flags = output("pkg-config", "--cflags", "pto-avs",
                   env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    output("cc", "-fsyntax-only", *shlex.split(flags), ROOT / "adapters/examples/minimal_plugin.c")


def commands_and_flags():
    commands = re.findall(r"^  (\w+) ", avs("--help").stdout, re.M)
    assert "run" in commands
    return {name: re.findall(r"^  (-\S+)", avs(name, "--help").stdout, re.M) for name in commands}


def describe(kind):
    Path(kind).write_text(output(ROOT / "packaging/describe", kind, PROGRAM))


def test_the_man_page_has_every_command_and_flag():
    describe("man")
    page = subprocess.run(["man", "--warnings", "-l", "man"], capture_output=True, text=True,
                          check=True, env={**os.environ, "LC_ALL": "C"})
    equal(page.stderr, "")
    contains(page.stdout, "EXIT STATUS")
    sections = dict(re.findall(r"^   (\w+)\n((?:    .*\n|\n)*)", page.stdout, re.M))
    for command, flags in commands_and_flags().items():
        equal(re.findall(r"^ {7}(-\S+)", sections[command], re.M)[-len(flags) or 99:], flags)


def test_bash_completes_commands_flags_and_readings():
    def completions(*words):
        return output("bash", "-c", '. ./bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pto_avs;'
                      ' echo "${COMPREPLY[@]}"', "-", "pto-avs", *words).split()

    describe("bash")
    equal(completions("ver"), ["verify"])
    for command, flags in commands_and_flags().items():
        equal(completions(command, "-"), ["--help", *flags])
    equal(completions("sim", "--readings", "asl,frames-use"),
          ["asl,frames-use-r1", "asl,frames-use-r2"])
    equal(completions("run", "--json", "-"), [])


def check_package(prefix):
    """It finds its suite, certifies the model through its own pipe, and verifies that."""
    program = prefix.resolve() / "bin/pto-avs"
    contains(output(program, "certify", "--pipe", shlex.join([str(program), "serve"]), "--out", "c",
                    env={}), "ok 1 ")
    contains(output(program, "verify", "--suite", prefix / "share/pto-avs/vectors", "c", env={}),
             "VERIFIED: the evidence is intact and is a pass")
    assert (prefix / "share/bash-completion/completions/pto-avs").stat().st_size


def package(kind):
    return output(f"packaging/{kind}", BUILD, os.getcwd(), cwd=ROOT).strip()


def test_the_debian_package():
    deb = package("deb")
    contains(output("dpkg-deb", "--field", deb, "Depends"), "libjansson4")
    contains(avs("--version").stdout, output("dpkg-deb", "--field", deb, "Version").strip())
    output("dpkg-deb", "--extract", deb, "root")
    check_package(Path("root/usr"))


def test_the_tarball_moves_and_needs_only_glibc():
    prefix = Path("moved here").resolve()
    prefix.mkdir()
    output("tar", "-C", prefix, "--strip-components=1", "-xf", package("tarball"))
    for binary in "bin/pto-avs", "lib/libpto.so":
        found = dict(re.findall(r"(\S+) => (.*) \(", output("ldd", prefix / binary)))
        assert "libelf.so.1" in found
        assert {name for name, path in found.items()
                if not path.startswith(str(prefix))} <= {"libc.so.6", "libm.so.6"}, found
    assert (prefix / "share/doc/pto-avs/licences/libelf.so.1/copyright").exists()
    include = output("pkg-config", "--variable=includedir", "libpto",
                     env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    assert Path(include.strip().replace("\\", ""), "pto.h").exists()
    check_package(prefix)


def test_destdir_stages_the_files_and_stays_out_of_them():
    install("/opt/pto", DESTDIR=str(Path("stage").resolve()))
    contains(Path("stage/opt/pto/lib/pkgconfig/pto-avs.pc").read_text(), "prefix=/opt/pto\n")
    assert os.access("stage/opt/pto/bin/pto-avs", os.X_OK)


if BUILD.name != "build":  # an instrumented program is no package
    del test_the_debian_package, test_the_tarball_moves_and_needs_only_glibc
main(globals())
