"""The operations of tile_operations.txt."""

from dataclasses import dataclass, replace

from .table import paragraphs, traits


@dataclass(frozen=True)
class TileOperation:
    name: str
    engine: str
    code: int
    kernel: str
    spelling: str = ""  # in assembly, where that is not the name
    variant_of: str = ""
    takes_scalar: bool = False  # in place of its last source
    by_row: bool = False  # a reduction or a broadcast that is not by column
    expands: bool = False
    gives_index: bool = False  # of the element that wins
    gathers: bool = False  # from memory
    scatters: bool = False
    masked: bool = False
    swaps: bool = False
    moves: bool = False
    to_shared: bool = False
    from_shared: bool = False
    one_row: bool = False
    scaled: bool = False
    biased: bool = False
    accumulates: bool = False

    @property
    def has_selector(self) -> bool:
        """BSTART.TEPL starts it. Each of the others has a form of its own."""
        return self.engine in ("VEC", "SFU")

    @property
    def divides(self) -> bool:
        return self.kernel in ("DIV", "REM")

    @property
    def has_addend(self) -> bool:
        return self.biased or self.accumulates


def _read(line: str) -> TileOperation:
    name, engine, code, kernel, *words = line.split()
    row = TileOperation(name, engine, int(code), kernel.strip("-"), **traits(words))
    return replace(row, spelling=row.spelling or name)


_ROWS = [_read(line) for lines in paragraphs("tile_operations.txt") for line in lines]
# By name and by spelling.
TILE = {name: row for row in _ROWS for name in (row.name, row.spelling)}


def codes_on(*engines: str) -> dict[str, int]:
    return {row.name: row.code for row in _ROWS if row.engine in engines and not row.variant_of}
