"""Faults of the kinds that have been reported in public PTO implementations and drafts."""

import re
from pathlib import Path

from strength.build import Build

SOURCE = Path(__file__).with_name("faulty_core.c")
FAULTS = dict(re.findall(r'(?m)^    \{"([\w-]+)", "(.+)", \w+\},$', SOURCE.read_text("utf-8")))


def plant(name: str, plugin: Path, build: Build | None = None) -> Path:
    """Writes a plug-in that is the model with this fault."""
    flags = ["-shared", "-fPIC", "-I.", "-Wl,-Bsymbolic,--strip-debug", f'-DFAULT="{name}"']
    (build or Build()).link(None, plugin, [*flags, str(SOURCE)])
    return plugin.resolve()
