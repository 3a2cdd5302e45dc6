"""The gathers, the scatters and MGATHER.CAS."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from generators.cases.reasons import MISALIGNED, PAGE
from generators.cases.script import memory
from generators.common import Case, ram
from generators.common.identifiers import dashed
from generators.isa.tile_operations import TILE, TileOperation
from generators.machine.tile.block import NO_ATTRIBUTES, Block, Local, bind, dimensions_of
from generators.machine.tile.data import BITS, Tile, is_signed, wrap
from generators.tile.values import sample

from .points import Cases, Points
from .script import Script

point = Points("BSTART.MGATHER")
OPERATIONS = ("MGATHER", "MSCATTER", "MGATHER.MASK", "MSCATTER.MASK", "MGATHER.CAS")
TABLE, TABLE_BYTES = 0x800, 64
BASE = TABLE + 32


@dataclass(frozen=True)
class Access:
    """Lanes at byte offsets from BASE. An `enabled` CAS lane expects what memory holds."""

    operation: str
    offsets: Sequence[int] = (6, 0, 10, 2)
    enabled: Sequence[int] = (1, 0, 1, 1)
    type: str = "U16"
    index_type: str = "S32"
    height: int = 1
    pad: str | None = None
    predicate: bool = True

    def shaped(self, data_type: str, values: Sequence[int]) -> Tile:
        width = len(values) // self.height
        return Tile(data_type, [[wrap(data_type, value) for value in values[start:start + width]]
                                for start in range(0, len(values), width)])

    @property
    def row(self) -> TileOperation:
        return TILE[self.operation]

    @property
    def table(self) -> list[int]:
        return [(5 * place + 3) % 127 for place in range(TABLE_BYTES)]

    @property
    def new(self) -> list[int]:
        return list(sample(self.type, 1, len(self.offsets)).rows[0])

    @property
    def old(self) -> list[int]:
        size = max(1, BITS[self.type] // 8)
        return [int.from_bytes(bytes(self.table[BASE - TABLE + offset:][:size]), "little")
                if abs(offset) < 32 else 0 for offset in self.offsets]

    @property
    def active(self) -> Sequence[int]:
        return self.enabled if self.row.masked or self.row.swaps else [1] * len(self.offsets)

    def mask(self, script: Script) -> str:
        flags = self.shaped("U8", self.enabled)
        source = script.load(flags)
        if not self.predicate:
            return source
        return script.result(Block("TCMPS", "U8", dimensions_of(flags), (), [script.register(1)]),
                             [source], 128)

    def block(self, script: Script) -> Block:
        """Loads the operands. Memory is expected not to change."""
        script.given({memory(8, TABLE): self.table}).want({memory(8, TABLE): self.table})
        index = self.shaped(self.index_type, self.offsets)
        sources = [script.load(index)]
        if self.row.swaps:
            expected = [old ^ (not equal) for old, equal in zip(self.old, self.enabled)]
            sources += [
                script.load(self.shaped(self.type, values)) for values in (expected, self.new)]
        elif self.row.scatters:
            sources.insert(0, script.load(self.shaped(self.type, self.new)))
        if self.row.masked:
            sources.append(self.mask(script))
        destinations = [(script.hand(), 128)] if self.row.gathers else []
        return Block(self.operation, self.type, dimensions_of(index), bind(sources, destinations),
                     [script.register(ram(BASE))],
                     replace(NO_ATTRIBUTES, pad=self.pad) if self.pad else None)

    def run(self) -> Script:
        script = Script()
        block = self.block(script)
        script.commit(block)
        if self.row.scatters or self.row.swaps:
            table, size = self.table, BITS[self.type] // 8
            for offset, value, active in zip(self.offsets, self.new, self.active):
                if active:
                    start = BASE - TABLE + offset
                    table[start:start + size] = value.to_bytes(size, "little")
            script.want({memory(8, TABLE): table})
        if self.row.gathers:
            self.check_gathered(script, block)
        return script

    def check_gathered(self, script: Script, block: Block) -> None:
        """A disabled lane holds the padding, which is open unless B.DATR gives one."""
        skipped = [self.row.masked and not active for active in self.active]
        padding = {"Max": wrap(self.type, -1), "Zero": 0, None: None}[self.pad]
        script.holds(
            script.destinations(block)[0], self.shaped(self.type, self.old),
            accept=lambda values: [padding if skip else value
                                   for skip, value in zip(skipped, values)])

    def refused(self, name: str, **changes: object) -> Case:
        script = Script()
        return script.refuse(replace(self.block(script), **changes)).case(name)


def results(operation: str) -> Cases:
    access = Access(operation)
    yield access.run().case("one row")
    yield replace(access, height=2, index_type="S64", offsets=(-6, 4, -30, 0)).run().case(
        "two rows")
    yield replace(access, type="U8", index_type="U32", offsets=(0, 3, 9, 8)).run().case("bytes")
    yield replace(access, type="U64", offsets=(16, -8, 0, -24)).run().case("64-bit elements")
    if access.row.masked:
        yield replace(access, offsets=(6, 0x7FFFFFF1, -4, 2)).run().case(
            "a disabled address is bad")
    if access.row.gathers:
        hand = {"MGATHER": 16}.get(operation, 48)
        for pad, value in (("Max", 0xFFFF), ("Zero", 0)):
            yield replace(access, pad=pad).run().peek(
                {f"tile.element@{hand << 32 | 1 << 16:#x}": value}).case(f"{pad} padding")
    else:
        script = access.run()
        yield script.holds("T#1", access.shaped("S32", access.offsets)).holds(
            "U#1", access.shaped("U16", access.new)).case("the sources persist")


def preflight(operation: str) -> Cases:
    """The first lane is good, the second is disabled if it can be, and the third is bad."""
    masked = TILE[operation].masked
    for name, bad, fault in (("is misaligned", 5, MISALIGNED), ("page-faults", 0x400, PAGE)):
        script = Script().ending_at(BASE + 0x400) if fault == PAGE else Script()
        block = Access(operation, (2, bad + 2 if masked else 8, bad, 0)).block(script)
        yield script.refuse(block, fault, BASE + bad).case(f"the third lane {name}")


def schema(operation: str) -> Cases:
    access = Access(operation)
    yield access.refused("no B.IOR", registers=[])
    yield access.refused("a second scalar", registers=["a0", "a0"])
    for dimensions in ((None, None, None), (2, None, 4), (4, 2, None), (4, 0, None), (4, None, 2)):
        yield access.refused(f"dimensions {dimensions}", dimensions=dimensions)
    yield replace(access, index_type="FP32").refused("a floating-point index")
    if operation not in ("MGATHER", "MGATHER.MASK"):
        yield access.refused("data of another type", type="S16")
    script = Script()
    block = access.block(script)
    *stream, last = block.bindings
    yield script.refuse(replace(block, bindings=[*stream, replace(last, last=False)])).case(
        "the stream does not end")


def packed(operation: str) -> Cases:
    for data_type in ("U4X2", "S4X2", "E2M1X2"):
        yield Access(operation, type=data_type).refused(data_type)


def idle(operation: str) -> Cases:
    stream = bind(["N#7", "N#8", "N#9"][:2 + TILE[operation].masked], [("T", 128)], "0000")
    yield Script().commit(Block(operation, "U8", bindings=stream)).copies().case(
        "no sources, dimensions or base")


def duplicates(operation: str) -> Cases:
    """Either lane may win."""
    access = Access(operation, (4, 4), (1, 1))
    for name, also in (("plain", "B.CATR {}"), ("atomic", "B.CATR {atomic}")):
        script = Script()
        script.commit(access.block(script), [also])
        table = [None if 36 <= place < 38 else byte for place, byte in enumerate(access.table)]
        script.want({memory(8, TABLE): table, memory(16, BASE + 4): {"any": access.new}})
        if access.row.swaps:
            # One lane reads the old value, and the other what that lane wrote.
            (first, second), old, address = access.new, access.old[0], script.reserve(4)
            script.commit(Block("TSTORE", "U16", bindings=[Local(["N#1"])],
                                registers=[script.register(ram(address))]))
            script.do(f"lwui [{script.register(ram(address))}, 0], ->x2",
                      f"lhui [{script.register(ram(BASE))}, 4], ->x3",
                      "slli x3, 32, ->x3", "or x2, x3, ->x2")
            script.want(
                x2={"any": [first << 32 | first << 16 | old, second << 32 | old << 16 | second]})
        yield script.case(name)


def widths(operation: str) -> Cases:
    for index_type in ("U64", "S64", "U32", "U16", "S16", "U8", "S8"):
        low = -20 if is_signed(index_type) else 0
        yield Access(operation, (low, 30), index_type=index_type).run().case(
            f"{index_type} offsets")
    script = Script()
    block = Access(operation, (0, 1 << 63 | 1), index_type="U64").block(script)
    script.refuse(block, MISALIGNED).want({"trap.argument": f"{ram(BASE + 1)}+{1 << 63:#x}"})
    yield script.case("an offset keeps its top bit")
    yield Access(operation, (4, -8), type="TF32").run().case("TF32 moves as raw bits")


for name in OPERATIONS:
    mnemonic, row = f"BSTART.{name}", TILE[name]
    result = "EXEC" if row.swaps else "GATHER" if row.gathers else "SCATTER"
    is_plain = not row.masked and not row.swaps
    point.add(f"{dashed(name)}-{result}-001", "atomicity" if row.swaps else "execution",
              f"{name} moves each lane at the base plus that lane's offset in bytes.",
              results(name), mnemonic)
    point.add(f"{dashed(name)}-FAULT-001", "fault",
              f"{name} checks the address of every active lane before it moves any.",
              preflight(name), mnemonic)
    point.add(f"{dashed(name)}-SCHEMA-001", "fault" if row.gathers and not is_plain else "boundary",
              f"{name} needs a base, its sources' shape and types, and an ended stream.",
              chain(schema(name), packed(name) if name == "MGATHER" else ()), mnemonic)
    point.add(f"{dashed(name)}-ZERO-001",
              "boundary", f"An {name} that selects no PE checks nothing and does nothing.",
              idle(name), mnemonic)
    if name != "MGATHER":
        point.add(f"{dashed(name)}-PACKED-001", "boundary", f"{name} moves no four-bit type.",
                  packed(name), mnemonic)
    if row.scatters or row.swaps:
        point.add(f"{dashed(name)}-DUP-001", "ordering",
                  f"Two lanes of {name} with one address take effect whole, in either order.",
                  duplicates(name), mnemonic)
    if row.masked:
        point.add(f"{dashed(name)}-PRED-001", "boundary" if row.scatters else "fault",
                  f"The mask of {name} is a predicate tile, not numbers that are 0 and 1.",
                  [Access(name, predicate=False).refused("a U8 tile"),
                   Access(name).run().case("the same as a predicate")], mnemonic)
    if is_plain:
        point.add(f"{name}-STAGE2-WIDTH-001", "execution",
                  f"{name} takes offsets of every integer width whole, and data as raw bits.",
                  widths(name), mnemonic)

point.add("MGATHER-SIGNED-001", "boundary", "A signed offset reaches below the base, unscaled.",
          (Access("MGATHER", offsets, type=data_type).run().case(data_type)
           for data_type, offsets in (("U8", (-3, -1)), ("U32", (-4, -28)))))
for name, index_type, offsets in (("S4-INDEX-002", "S4X2", (-3, -8, 7)),
                                  ("U4-INDEX-003", "U4X2", (15, 8, 1))):
    point.add(f"MGATHER-{name}", "execution", f"An offset may be one {index_type} lane.",
              (Access("MGATHER", [offset], type="U8", index_type=index_type).run().case(f"{offset}")
               for offset in offsets))
