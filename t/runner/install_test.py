#!/usr/bin/python3
"""What `ninja install` puts in place works from any folder."""

import os
import shlex
import subprocess
from pathlib import Path

from harness import BUILD, ROOT, avs, contains, equal, main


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
    page = subprocess.run(["man", "--warnings", "-l", prefix / "share/man/man1/pto-avs.1"],
                          capture_output=True, text=True, check=True)
    contains(page.stdout, "EXIT STATUS")
    equal(page.stderr, "")


def test_destdir_stages_the_files_and_stays_out_of_them():
    install("/opt/pto", DESTDIR=str(Path("stage").resolve()))
    contains(Path("stage/opt/pto/lib/pkgconfig/pto-avs.pc").read_text(), "prefix=/opt/pto\n")
    assert os.access("stage/opt/pto/bin/pto-avs", os.X_OK)


main(globals())
