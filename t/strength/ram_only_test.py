#!/usr/bin/python3
"""A correct core with no memory but the RAM of its profile passes the mandatory transfers, whose
addresses may be left out or come from another PE."""

import json
import sys
from pathlib import Path

from harness import ROOT, avs, main

sys.path.append(str(ROOT / "tools"))
from strength.build import Build  # noqa: E402

BASE, SIZE = 0x80000000, 64 << 20
CORE = f"""#include "adapters/reference/reference.h"
#include "model/pto.h"

struct pto_adapter with_holes;

static void *open_with_holes(void)
{{
    void *core = reference_adapter.open();
    pto_attach(core, &(struct pto_device){{.first = 0, .last = {BASE - 1}}});
    pto_attach(core, &(struct pto_device){{.first = {BASE + SIZE}, .last = UINT64_MAX}});
    return core;
}}

__attribute__((constructor)) static void describe(void)
{{
    with_holes = reference_adapter;
    with_holes.open = open_with_holes;
}}
"""


def test_only_bound_cases_reach_outside_ram():
    Path("core.c").write_text(CORE)
    Build().link(None, Path("core.so"), ["-shared", "-fPIC", "-I.", "-Wl,-Bsymbolic,--strip-debug",
                                         "-Wl,--defsym=pto_adapter_entry=with_holes",
                                         str(Path("core.c").resolve())])
    Path("profile.json").write_text(json.dumps({
        "format": 1, "name": "holes", "revision": "1", "isa": "0.58.3", "ram_base": hex(BASE),
        "ram_size": SIZE}))
    run = ("run", "--plugin", "./core.so", "--profile", "profile.json")
    avs(*run, "--mandatory", ROOT / "vectors/block", *(
        ROOT / "vectors/tile" / name for name in ("TPREFETCH", "TLOAD", "TSTORE", "MGATHER")))
    bound = avs(*run, ROOT / "vectors/tile/TPREFETCH/tile-tprefetch-static-001.yaml", status=None)
    assert "not ok" in bound.stdout, "the holes are not there"


main(globals())
