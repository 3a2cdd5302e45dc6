"""GMOV, the copy between PEs."""

from collections.abc import Sequence
from dataclasses import replace

from generators.common import Value
from generators.machine.tile.block import ALL_PES, Block, Local, bind
from generators.machine.tile.data import Tile
from generators.tile.values import sample

from .points import Cases, Points
from .script import Script
from .shared import PAIR, WHOLE, for_each_pe

point = Points("BSTART.GMOV")


def global_move(script: Script, tile: Tile = WHOLE, mask: str = ALL_PES,
                held: str = ALL_PES) -> Block:
    source = script.load(tile, mask=held)
    return Block("GMOV", tile.type, bindings=bind([source], [(script.hand(), tile.capacity)], mask))


@point("GMOV-COLLECTIVE-001", "execution", "GMOV copies a tile that all four PEs hold.")
def collective() -> Cases:
    for tile in (sample("U32", 4, 8), sample("U8", 3, 5), replace(PAIR, size=256)):
        script = Script()
        yield script.commit(global_move(script, tile)).holds("U#1", tile).holds("T#1", tile).case(
            tile.type)


@point("GMOV-PEER-001", "boundary", "Each PE names a peer from 0 to 3.")
def peers() -> Cases:
    def naming(name: str, values: Sequence[Value], legal: bool) -> Cases:
        script = Script().given(for_each_pe(23, values))
        block = replace(global_move(script, PAIR), registers=["x3"])
        yield (script.commit(block).holds("U#1", PAIR) if legal else script.refuse(block)).case(
            name)

    for peer in (0, 1, 2, 3, 4, 1 << 32, -1):
        yield from naming(f"PE0 names {peer}", [peer], 0 <= peer < 4)
    yield from naming("all name 2", [2] * 4, True)
    for pe in (1, 2, 3):
        yield from naming(f"PE{pe} names 4", [0] * pe + [4], False)


@point("GMOV-READINESS-001", "fault", "GMOV needs its source on all four PEs, whoever receives.")
def readiness() -> Cases:
    for held in ("1000", "1100", "1110"):
        script = Script()
        yield script.refuse(global_move(script, PAIR, "1000", held)).case(f"held by {held}")
    script = Script()
    yield script.commit(global_move(script, PAIR, "1000")).holds("U#1", PAIR, "1000").case(
        "held by all")


@point("GMOV-ZERO-001", "boundary", "A GMOV that selects no PE checks nothing and does nothing.")
def idle_global_move() -> Cases:
    block = Block("GMOV", "U8", bindings=[Local(["N#9"], "T", mask="0000")], registers=["x3"])
    yield Script(x3=9).commit(block).copies().case("no source, and no such peer")
