"""A multi-cycle unit remembers its last operands, and takes a time that depends on them."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import COMPUTED, STD, memory
from generators.common import Case, Vector, ram

from .dependences import FAMILY
from .loop import TABLE, idle, repeated, vector

WIDE, NARROW = ("mul", "div", "divu", "rem", "remu"), ("mulw", "divw", "divuw", "remw", "remuw")
LEFT, RIGHT, SIGN = 0xF1E2D3C4B5A69788, 0x0000001356473FA5, 1 << 63
# Each is divided before and after LEFT and RIGHT: the same, nearly the same, and the short cuts.
OPERANDS = [(LEFT, RIGHT), (RIGHT, LEFT), (LEFT, RIGHT + 2), (LEFT + 0x80, RIGHT),
            (LEFT ^ 1 << 40, RIGHT), (LEFT, RIGHT ^ 1 << 40), (LEFT ^ SIGN, RIGHT), (LEFT, -RIGHT),
            (LEFT, 0), (0, RIGHT), (SIGN, -1), (LEFT, 1), (7, 2)]
FOLD = "add a4, a6, ->a4; sub a7, a4, ->a4; add a4, a4<<5, ->a4"


def summed(name: str, body: str, passes: int, **state: int) -> Case:
    return repeated(name, f"{STD}; {body}; {FOLD}", {"a0": LEFT, "a1": RIGHT, **state}, passes,
                    expected={"a4": COMPUTED}, watches_memory=False)


def pairs() -> Iterator[Case]:
    table = {memory(64, TABLE): [value for pair in OPERANDS for value in pair]}
    for first, second in (*product(WIDE, WIDE), *zip(WIDE, NARROW), *zip(NARROW, WIDE),
                          ("divw", "remw"), ("divuw", "remuw"), ("divw", "divuw")):
        yield repeated(f"{first.upper()} and {second.upper()} of related operands", f"""{STD}
            ldi [s2, 0], ->a2; ldi [s2, 8], ->a3; addi s2, 16, ->s2; {first} a2, a3, ->a6
            {second} a0, a1, ->a7; {first} a2, a3, ->t; {FOLD}; add a4, t#1, ->a4""",
                       {"a0": LEFT, "a1": RIGHT, "s2": ram(TABLE), **table}, len(OPERANDS),
                       expected={"a4": COMPUTED}, watches_memory=False)


def same_names() -> Iterator[Case]:
    """A core that fuses a quotient with its remainder must see that an operand has changed."""
    for (first, second), (name, text) in product(
            (("div", "rem"), ("divu", "remu"), ("remu", "divu"), ("divu", "divu"),
             ("mul", "mul")), {
                "over its left": "{} a6, a3, ->a6; {} a6, a3, ->a7",
                "over its right": "{} a0, a6, ->a6; {} a0, a6, ->a7",
                "to the T that it reads": "{} t#1, a3, ->t; {} t#1, a3, ->a7",
                "before a new left": "{} a6, a3, ->a7; addi a7, 9, ->a6; {} a6, a3, ->a7"}.items()):
        yield summed(f"{first.upper()} {name}, and {second.upper()} of the same registers",
                     f"add a1, s1, ->a6; add a0, s1, ->t; {text.format(first, second)}", 3,
                     a3=0x1235)


def latencies() -> Iterator[Case]:
    for operation, (name, operands), gap in product(
            WIDE[:3], {"left": "t#1, a3", "right": "a0, t#1"}.items(), (0, 4)):
        yield summed(f"{operation.upper()} with a {name} of each width, "
                     f"read at distance {gap + 1}",
                     f"""addi a5, 0, ->t; srli a5, 2, ->a5
                     {operation} {operands}, ->a6; {idle(gap)}; sub a6, s1, ->a7""",
                     32, a3=3, a5=LEFT)


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("DIVIDER PAIRS", "A product or quotient owes nothing to the one before it.", pairs),
            ("DIVIDER FUSION", "The same registers need not hold the same operands.", same_names),
            ("DIVIDER LATENCIES", "A result is awaited, however soon or late it comes.",
             latencies)):
        yield vector(FAMILY, name, summary, cases())
