"""Instructions that may follow each other in any order, and what folds their results into a4.

They all meet in a7, the top of T and the doubleword at s2, so most orders hold a dependence."""

from collections.abc import Iterable
from dataclasses import dataclass

from generators.cases.script import COMPUTED, STD, SYS, memory
from generators.common import Case, ram

from .loop import FIRST, SCRATCH, SECOND, STEP, State, repeated
from .traps import SKIPPING

SPOIL = "addi a7, 1, ->a7"
ACTIONS = {
    "SUB": "sub t#1, a7, ->a7", "ADDI": "addi a0, 1, ->a7", "a push": "add a7, t#1, ->t",
    "MUL": "mul a7, a1, ->a7", "DIVU": "divu a0, a3, ->a7", "DIVU to T": "divu a7, a3, ->t",
    "FDIV": "fdiv.fd a0, a1, ->a7", "LDI": "ldi [s2, 0], ->a7", "LHI": "lhi [s2, 2], ->t",
    "LWI": "lwi [s2, 4], ->t", "another LDI": "ldi [s2, 8], ->t", "SDI": "sdi a7, [s2, 0]",
    "SHI": "shi t#1, [s2, 2]", "SBI": "sbi a4, [s2, 3]", "SWI": "swi a4, [s2, 4]",
    "another SDI": "sdi a4, [s2, 8]", "another SBI": "sbi a7, [s2, 11]", "J": f"j 8; {SPOIL}",
    "a branch": f"BSTART.STD COND, 16; setc.ltu t#1, a7; BSTOP; {SPOIL}; {STD}",
    "LR.D": "lr.d [s2], ->t", "SC.D": "sc.d a4, [s2], ->a7",
    "FENTRY": "FENTRY [a6 ~ a7], sp!, 16", "FEXIT": "FEXIT [a6 ~ a7], sp!, 16",
    "a load that traps": "ldi [x0, 0], ->t", "a store that traps": "sdi a7, [x0, 0]",
    "EBREAK": "ebreak 1", "SSRSET": "ssrset a7, 0", "SSRGET": "ssrget 0, ->a7",
    # The last of them waits for room in a buffer, and so holds up what follows.
    "eight stores": "".join(f"sdi a4, [s2, {8 * place}];" for place in range(9, 16))
                    + "sdi a7, [s2, 0]"}
STATE: State = {"a0": SECOND, "a1": STEP, "a3": 3, "a4": FIRST, "a6": STEP, "a7": FIRST,
                "s2": ram(SCRATCH), "x0": ram(SCRATCH + 1),
                memory(64, SCRATCH): [SECOND * place % 2**64 for place in range(1, 9)]}
TRAPPING = ("a load that traps", "a store that traps", "EBREAK")
FILL = "addi a1, 0, ->t; addi a0, 0, ->t"


@dataclass(frozen=True)
class Alphabet:
    """A case takes its actions from one of these, so that it needs few kinds of instruction."""

    name: str
    actions: tuple[str, ...]
    readers: tuple[str, ...] = ()  # of the state that its actions have beside the common one
    reset: str = ""
    start: str = STD

    @property
    def fold(self) -> str:
        """Ends with a new value in a7, into which every earlier result has gone."""
        others = ";".join(f"{reader}, ->u; add a4, u#1, ->a4" for reader in self.readers)
        return f"""add a4, a7, ->a4; sub t#1, t#2, ->u; ldi [s2, 0], ->u; add a4, u#2, ->a4
            add a4, u#1, ->a4; {others}; {self.reset}; add a4, a1, ->a7"""

    @property
    def traps(self) -> bool:
        return any(name in TRAPPING for name in self.actions)

    @property
    def before(self) -> str:
        return f"{SKIPPING * self.traps}; {self.start}; {FILL}; {self.reset}"

    @property
    def state(self) -> State:
        return {**STATE, **({"x2": "<there>"} if self.traps else {})}

    def case(self, name: str, sequences: Iterable[str], passes: int, *checked: str) -> Case:
        body = ";".join(f"{sequence}; {self.fold}" for sequence in sequences)
        return repeated(name, f"{self.start}; {body}", self.state, passes, self.before,
                        expected=dict.fromkeys(("a4", *checked), COMPUTED), watches_memory=False)


RESERVED, DEPTH, NEW_STACK = "sc.d a4, [s2]", "sub sp, s2", "addi s2, 16, ->sp"
PLAIN = Alphabet("PLAIN", ("SUB", "ADDI", "a push", "MUL", "DIVU", "DIVU to T", "LDI", "LHI", "SDI",
                           "SHI", "J", "a branch"))
BYTES = Alphabet("BYTES", ("LDI", "LHI", "LWI", "another LDI", "SDI", "SHI", "SBI", "SWI",
                           "another SDI", "another SBI"), ("ldi [s2, 8]",))
RESERVATIONS = Alphabet("RESERVATIONS", ("SUB", "DIVU", "LDI", "SDI", "J", "LR.D", "SC.D"),
                        (RESERVED,))
FRAMES = Alphabet("FRAMES", ("SUB", "ADDI", "DIVU", "LDI", "SDI", "a branch", "FENTRY", "FEXIT"),
                  (DEPTH, "addi a6, 0"), NEW_STACK)
TRAPS = Alphabet("TRAPS", ("a push", "DIVU", "DIVU to T", "LHI", "SDI", "J", "a load that traps",
                           "a store that traps"))
SYSTEM = Alphabet("SYSTEM", ("SUB", "DIVU", "LDI", "J", "SSRSET", "SSRGET", "EBREAK"),
                  ("ssrget 0",), "ssrset a4, 0", SYS)
RARE = Alphabet("RARE", ("LR.D", "SC.D", "FENTRY", "FEXIT", "a load that traps", "a branch"),
                (RESERVED, DEPTH), NEW_STACK)
