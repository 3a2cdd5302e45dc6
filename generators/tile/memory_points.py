"""Upstream points about transfers between Local tiles and memory."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import ALLOCATION, MEMORY_END, MISALIGNED
from generators.cases.script import CODE, STOP, SYS, memory
from generators.common import Case, Vector, ram
from generators.machine.tile.block import Attributes, Block
from generators.machine.tile.data import BITS, Tile
from generators.machine.tile.type_sets import ALL

from .builder import Program
from .call import Call, Pointer, Predicate, Stage, refused, succeeds
from .conversion import conversion
from .indexed_points import INDEXED, lanes_at, misaligned_lanes
from .operations import example
from .points import own, point
from .rearrange import sequence
from .transfer import load, memory_table, store, strided
from .values import Shape, operand, tile


def misaligned_rows(name: str) -> Iterator[Case]:
    for data_type in ("U16", "FP32", "S64")[:2 if name == "TPREFETCH" else 3]:
        call, half = example(name, data_type), BITS[data_type] // 16
        yield refused(f"{name} {data_type}, the base", replace(call, scalars=[Pointer(half), 32]),
                      MISALIGNED, half)
        if name != "TPREFETCH":
            yield refused(f"{name} {data_type}, the second row",
                          replace(call, scalars=[Pointer(), 32 + half]), MISALIGNED, 32 + half)


def accepted_prefetches() -> Iterator[Case]:
    """One that completes needs RAM at address 0, so a mandatory case shows that a header is legal
    by the fault that comes after its checks."""
    call = example("TPREFETCH")
    calls = {name: example("TPREFETCH", name) for name in ALL if BITS[name] > 8} | {
        "no dimensions": replace(call, dimensions=(None, None, None)),
        "a corner": example("TPREFETCH", shape=Shape(3, 5, 16)),
        "the largest region": replace(call, dimensions=(128, 256, 32768)),
        "a layout": replace(call, attributes=Attributes("ND2ZN")),
        "DTYPE_NONE": replace(call, attributes=Attributes(type="DTYPE_NONE"))}
    for name, legal in calls.items():
        yield refused(name, replace(legal, scalars=[Pointer(1), 1]), MISALIGNED, 1)


def unmapped(name: str, call: Call, at: int) -> Case:
    """The memory ends `at` bytes into the call's table, and that address faults."""
    program = Program()
    stage = Stage(program)
    sources = stage.sources(call)
    program.state["memory.limit"] = ram(CODE)
    assert call.table
    units = at * 8 // call.table.memory_bits
    program.state[memory(call.table.memory_bits, CODE - at)] = call.table.in_memory()[:units]
    stage.table = CODE - at
    program.refuse(stage.block(replace(call, table=None), sources, "N"), "data-page", CODE)
    return replace(program.case(name), bound=MEMORY_END)


def restarted(name: str, call: Call) -> Case:
    """The handler mends the base, and returns to commit the block again. It does so before its
    own start, which may commit the block too (erratum 11)."""
    program, (pointer, *rest) = Program().handled(), call.scalars
    assert isinstance(pointer, Pointer)
    stage = Stage(program)
    block = stage.staged(replace(call, scalars=[Pointer(pointer.offset - 1), *rest]))
    base = block.registers[0]
    address = program.do(*block.header()).tpc
    program.trap(STOP, MISALIGNED, 0).do(f"addi {base}, 1, ->{base}", SYS)
    program.jump("acre 0", address).do(STOP)
    del program.expected["trap.argument"]
    stage.expect_table(call)
    stage.show(call, program.destinations(block))
    repeatable = call.operation != "MGATHER_CAS"
    return replace(program.case(name), needs=() if repeatable else ("trap-suspends-block",))


def _regular() -> Iterator[Vector]:
    square = tile("U64", "1 2; 3 4")
    yield point("TLOAD-DIRECT", "e", "TLOAD finds each row a number of bytes after the last.",
                succeeds("two by two", load(square)))
    yield point("TSTORE-DIRECT", "e",
                "TSTORE puts each row a number of bytes after the last, and keeps its source.",
                succeeds("two by two", store(square), keeps_sources=True))
    yield point("TLSU-BYTE-ROW-STRIDE-EXECUTION-005", "e",
                "A row stride counts bytes, not elements.",
                *(succeeds(f"{name} {data_type}", example(name, data_type, Shape(3, 2)))
                  for name in ("TLOAD", "TSTORE") for data_type in ("FP16", "FP32")),
                of="TLOAD TSTORE")
    yield point("TSTORE-PRECISE", "f", "TSTORE writes nothing if any of its addresses faults.",
                unmapped("the second element is unmapped", store(tile("U64", "1 2")), 8),
                refused("the second row is misaligned",
                        replace(store(square), scalars=[Pointer(), 20]), MISALIGNED, 20))
    rows = tile("U16", "1 2; 3 4; 5 6")
    same, backward = tile("U16", "1 2; 1 2; 1 2"), replace(rows, rows=rows.rows[::-1])
    yield own(
        "TLOAD-STRIDES", "b",
        "A row stride may be zero or negative, and LB0 and LB1 default to one.",
        succeeds("zero", replace(load(rows), results=[same], scalars=[Pointer()])),
        succeeds("negative", replace(load(rows), results=[backward], scalars=[Pointer(12), -6])),
        succeeds("negative, to store",
                 replace(store(rows), sources=[backward], scalars=[Pointer(12), -6])),
        succeeds("no dimensions", replace(load(tile("U16", "7")), dimensions=(None, None, None))),
        succeeds("dimensions of zero",
                 replace(load(tile("U16", "7")), dimensions=(0, 0, 0))),
        of="TLOAD TSTORE")
    yield own("TSTORE-HEADER-SHAPE", "b", "TSTORE takes its shape and type from its source.",
              succeeds("the same dimensions", replace(store(rows), dimensions=(2, 3, 2))),
              *(succeeds(name, call) for name, call in (
                  ("fewer rows", replace(store(rows), dimensions=(2, 2, 2))),
                  ("other dimensions", replace(store(rows), dimensions=(4, 9, 4))),
                  ("another type", replace(store(rows), type="U8")))),
              succeeds("a column-major source", replace(store(square), sources=[
                  replace(square, type="FP64", layout="ColumnMajor")], type="FP64")))
    yield own("TLOAD-LAYOUTS", "e",
              "TLOAD reads rows from memory, whatever layout it gives the tile.",
              *(succeeds(name,
                         replace(load(operand("FP64", Shape(3, 5, 8, 1024))),
                                 attributes=Attributes(name)))
                for name in ("ND2DN", "ND2ZN", "ND2NZ", "DN2ND")),
              refused("ZN of too few rows",
                      replace(load(operand("FP64", Shape())), attributes=Attributes("ND2ZN"))))
    for name in ("TLOAD", "TSTORE", "TPREFETCH"):
        call = example(name)
        misaligned = replace(call, scalars=[Pointer(1), 16])
        yield own(f"{name}-ALIGNMENT", "f",
                  f"{name} needs each element aligned, and checks its header first.",
                  *misaligned_rows(name),
                  refused("a stray field comes first",
                          replace(misaligned, attributes=Attributes(saturate=1))),
                  *([refused("a shape that does not fit comes first",
                             misaligned.with_dimension(1, 99),
                             ALLOCATION)] if call.results else []))
    yield own("TPREFETCH-ACCEPTED", "b", "A legal TPREFETCH gets as far as its addresses.",
              *accepted_prefetches())
    yield own("TPREFETCH-STRIDE", "b", "The row stride of TPREFETCH counts elements.",
              succeeds("a stride of one", replace(example("TPREFETCH"), scalars=[Pointer(), 1])),
              succeeds("no dimensions",
                       replace(example("TPREFETCH"), dimensions=(None, None, None))))
    yield point("TPREFETCH-REQUESTS", "e",
                "TPREFETCH looks at the addresses of all four PEs, and makes no tile.",
                *map(_prefetch_of, range(4)), *misaligned_rows("TPREFETCH"),
                unmapped("the last element is unmapped",
                         replace(example("TPREFETCH", "U8"), scalars=[Pointer(), 4]), 6))


def _prefetch_of(pe: int) -> Case:
    program = Program()
    address = program.reserve(8)
    base = program.register(ram(address + (pe == 0)))
    program.state |= {f"pe{other}.r2": ram(address + (pe == other)) for other in (1, 2, 3)}
    program.refuse(Block("TPREFETCH", "U16", (2, None, None), registers=[base]), MISALIGNED,
                   address + 1)
    program.expected["tile.allocated@0"] = 0
    return program.case(f"the address of PE{pe} is misaligned")


def _peer_copy(peer: int) -> Case:
    """TCI gives each PE the same tile, whatever its GPRs hold."""
    stage = Stage()
    made = sequence(tile("U16", "0 0 0"))
    source, = stage.perform(made)
    block = Block("GMOV", "U16", registers=[stage.program.register(peer)])
    for register in (stage.program.result(block, [source], 128), source):
        stage.program.holds(register, made.results[0])
    return stage.program.case(f"from PE{peer}")


def _peers() -> Iterator[Vector]:
    call = example("GMOV")
    yield point("GMOV-COPY", "e", "GMOV copies the tile of a peer, and keeps its source.",
                *map(_peer_copy, range(4)),
                succeeds("no B.IOR", replace(call, scalars=[]), keeps_sources=True))
    program = Program()
    source = program.load(call.first, mask="1110")
    program.refuse(Stage(program).block(replace(call, mask="1110"), [source], "U"), "tile-legality")
    yield own("GMOV-PEERS", "f", "GMOV needs a peer below four, and a source in every PE.",
              *(refused(f"peer {peer:#x}", replace(call, scalars=[peer])) for peer in (4, 1 << 32)),
              program.case("PE3 lacks the source"),
              refused("a predicate with fewer rows than a U8 tile of its size", replace(
                  example("GMOV", "U8"), sources=[Predicate(Tile("U32", [[1, 0]]))],
                  results=[Tile("U8", [[1, 0]])])))


def _snapshot() -> Iterator[Case]:
    for data_type, text in (("S8", "0x80 0x7f"), ("U8", "0x80 0x7f"), ("S16", "0x8001 2"),
                            ("S4X2", "0xa 5 0xf"), ("U4X2", "0xa 5 0xf")):
        yield succeeds(data_type, conversion(tile(data_type, text), Attributes(type="S32")))


def generate() -> Iterator[Vector]:
    for part in (_regular, _peers):
        yield from part()
    yield point("MEM-SNAPSHOT", "e",
                "A loaded element keeps its width, its sign and its half of a byte.", *_snapshot(),
                of="TLOAD")
    yield point("TLSU-FAULTS-BOUND-003", "b",
                "A memory fault gives the address of its lane, and writes nothing.",
                *misaligned_rows("TSTORE"), *misaligned_lanes("MGATHER"),
                *misaligned_lanes("MSCATTER"), of="TSTORE MGATHER MSCATTER")
    packed = tile("U4X2", "1 2 3 4; 5 6 7 8")
    yield point("TLSU-INDEXED-BOUND-002", "b",
                "Packed and indexed transfers check every address before the first access.",
                *(unmapped(f"{name} of U4X2", call, 4)
                  for name, call in (("TLOAD", load(packed)), ("TSTORE", store(packed)))),
                *(unmapped(name, lanes_at(name, "-8 4 0"), 12) for name in INDEXED),
                *(succeeds(f"{name} by U64", lanes_at(name, "0 4 8", "U64"))
                  for name in INDEXED[::3]),
                of="TLOAD TSTORE " + " ".join(INDEXED))
    yield point("TESTTILEMEMORYCOMPLETIONANDRESTART-EXECUTION", "e",
                "A transfer that faults on any lane has no " "effect, and can be committed again.",
                *misaligned_lanes("MGATHER"), *misaligned_lanes("MSCATTER"),
                *(restarted(f"{name} again after a fault", example(name))
                  for name in ("MGATHER", "MSCATTER", "TLOAD", "MGATHER_CAS")),
                of="MGATHER MSCATTER TLOAD MGATHER_CAS")
    odd = tile("U4X2", "1 2 3")
    yield point(
        "TLSU-DIRECT-BOUND", "b",
        "Each 4-bit type is loaded, copied and stored with its even lanes in the low halves.",
        *(succeeds(f"{name} {data_type}", example(name, data_type, Shape(2, 5)))
          for data_type in ALL if BITS[data_type] == 4
          for name in ("TLOAD", "TSTORE", "TMOV", "GMOV")),
        succeeds("TLOAD ignores the unused half",
                 replace(load(odd), table=memory_table(8, [0x21, 0xf3]))),
        succeeds("TSTORE and the unused half",
                 replace(store(odd), table=strided(tile("U4X2", "0 0 0 9"), 2),
                         table_after=[0x21, 0x93, 0xa5])),
        of="TLOAD TSTORE TMOV GMOV")
