"""The errata that have more than one reading. A test compares this with isa/errata.def."""

from collections.abc import Iterable

# An erratum's number and its readings, the default first. "*" marks the ASL's, and "!" one that no
# certificate allows.
REGISTER = """
3 late-datr-accepted* late-datr-refused
4 dtype-none-accepted !dtype-none-refused*
5 start-takes-branch !start-drops-branch*
6 relative-tile-sources !absolute-tile-sources*
8 canonicalize-cube-source* canonicalize-nans
10 zero-ior-refused* zero-ior-accepted
11 trap-suspends-block trap-keeps-block*
12 call-fetched-whole* call-fetched-in-halves
13 frames-use-r1 !frames-use-r2*
14 moves-are-std-and-vec* moves-are-tlsu
15 empty-compare-reads-zero* empty-compare-traps
16 legality-by-asl* legality-by-contract
18 offsets-from-dimensions* offsets-from-gprs
19 predicate-needs-bytes* predicate-needs-bits
20 cube-layout-illegal* cube-layout-tile-fault
22 tmov-refuses-undefined* tmov-copies-undefined
26 tquant-indefinite* tquant-clamps
27 tile-flags-dropped* tile-flags-recorded
28 return-reads-copy* return-reads-ra
29 queue-result-discarded* queue-result-refused
30 placement-first* illegal-first
31 trap-suspends-frame trap-keeps-frame*
32 sixteen-bindings* four-bindings
33 zero-columns-omitted* zero-columns-refused
34 accumulator-hand-accepted accumulator-hand-refused*
35 columns-from-source* columns-from-lb0
36 full-hand-frees-oldest full-hand-traps*
37 tile-file-holds-all tile-file-is-bounded*
38 frames-commit-block frames-ignore-block*
39 indirect-starts-alone indirect-needs-block*
40 system-runs-in-std system-needs-sys*
41 atomic-is-ignored* atomic-rolls-back
43 matrix-controls-ignored* matrix-controls-refused
44 last-nibble-kept* last-nibble-cleared
45 s4-factors-signed* s4-factors-unsigned
46 predicate-read-as-u8* predicate-not-numeric
47 shared-shape-fixed* shared-reallocated
"""
ROWS = {int(number): names for number, *names in map(str.split, REGISTER.strip().splitlines())}
ERRATUM_OF = {name.strip("!*"): number for number, names in ROWS.items() for name in names}
ALLOWED = {number: [name.strip("*") for name in names if name[0] != "!"]
           for number, names in ROWS.items()}
BY_OPERATION = (10, 16)  # a core may take another side for each tile operation

Readings = frozenset[str]  # one reading of each erratum
DEFAULT: Readings = frozenset(names[0] for names in ALLOWED.values())
ASL: Readings = frozenset(name.strip("!*") for names in ROWS.values() for name in names
                          if name[-1] == "*")


def choosing(names: Iterable[str], otherwise: Readings = DEFAULT) -> Readings:
    chosen = {ERRATUM_OF[name]: name for name in (*otherwise, *names)}
    return frozenset(chosen.values())
