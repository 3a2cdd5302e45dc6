#!/usr/bin/python3
"""tools/layers finds each way in which folders can come to depend on each other."""

import subprocess
from pathlib import Path

from harness import ROOT, contains, equal, main


def layers(files, status):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    done = subprocess.run([ROOT / "tools/layers", "."], capture_output=True, text=True)
    equal(done.returncode, status)
    return done.stdout


def test_a_folder_may_use_only_those_below_it():
    layers({"model/a.c": '#include "isa/b.h"\n#include "model/tile/c.h"\n'}, 0)
    contains(layers({"isa/b.h": '#include "model/a.h"\n'}, 1), "isa/b.h includes model/a.h")


def test_two_folders_of_the_runner_may_not_use_each_other():
    layers({"runner/a/a.c": '#include "runner/b/b.h"\n'}, 0)
    contains(layers({"runner/b/b.c": '#include "runner/a/a.h"\n'}, 1), "use each other")


def test_a_generator_may_not_run_the_model():
    contains(layers({"generators/a.py": "import subprocess\n"}, 1), "generators/a.py")


main(globals())
