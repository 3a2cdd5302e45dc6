"""The builder of cases.

    Script(a0=5).do("addi a0, 1, ->a1").want(a1=6, a0=COMPUTED).case("plus one")

A case sets its state before the first instruction and checks it at the end. An expectation is
stated, and then the machine must agree, or it is COMPUTED by the machine."""

from collections.abc import Mapping, Sequence
from typing import Self

from generators.common import Case, Step, Value, execute, expect, probe, ram, set_state
from generators.isa.forms import Instruction, form_of
from generators.isa.readings import DEFAULT, choosing
from generators.isa.syntax import assemble, assembly
from generators.isa.system_registers import CORE_STATE, EVBASE

from .reasons import MEMORY_END, MISALIGNED
from .replay import Relocated

STD, SYS, STOP = "BSTART.STD FALL", "BSTART.SYS FALL", "BSTOP"
NOTHING = "addi zero, 0, ->zero"  # ends a header, and does no more
COMPUTED = "computed"
# Data lies below CODE. Ring 0's traps go to HANDLER, and those of the other rings to MANAGER.
CODE, HANDLER, MANAGER = 0x1000, 0x2000, 0x3000
SLOT = 0x100
# Where the unmapped page of a profile lies on the machine. Vectors name it `unmapped`.
UNMAPPED, UNMAPPED_BYTES = 1 << 36, 0x1000
FILLER = 0xA5
OLD, NEW = 0x1111111111111111, 0x2222222222222222
SPARE_REGISTERS = "a0 a1 a2 a3 a4 a5 a6 a7 s0 s1 s2 s3 s4 s5 s6 s7 s8 x0 x1 x2 x3".split()
Action = Instruction | str


def memory(bits: int, address: int) -> str:
    return f"mem{bits}@{ram(address)}"


def memory_runs(doublewords: Mapping[int, Value]) -> dict[str, Value]:
    """Doublewords by offset in RAM, as a list for each run of neighbours."""
    state: dict[str, Value] = {}
    run: list[Value] = []
    for offset in sorted(doublewords):
        if offset - 8 not in doublewords:
            run = state[memory(64, offset)] = []
        run.append(doublewords[offset])
    return state


def text_of(action: Action) -> str:
    return action if isinstance(action, str) else assembly(action)


def length_of(action: Action) -> int:
    return assemble(action)[1] if isinstance(action, str) else action.length


def is_start(action: Action) -> bool:
    form = form_of(*assemble(action)) if isinstance(action, str) else action.form
    return form is not None and form.family in ("START", "TILE")


def read(address: int, register: str) -> str:
    return f"{'hl.' * (address > 0xFFF)}ssrget {address:#x}, ->{register}"


def write(register: str, address: int) -> str:
    return f"{'hl.' * (address > 0xFFF)}ssrset {register}, {address:#x}"


class Script:
    """Each method that returns the script can be chained. x0 to x2 serve the trap handlers."""

    checks_tpc = True

    def __init__(self, **state: Value) -> None:
        self.state: dict[str, Value] = {"tpc": ram(CODE)}
        self.steps: list[Step] = []
        self.expected: dict[str, Value] = {}
        self.probed: dict[str, Value] = {}
        self.bound: str | None = None
        self.readings = DEFAULT  # what COMPUTED values rest on
        self.is_settled = False
        self.ruled_out: tuple[str, ...] = ()
        self.address, self.knows_tpc, self.is_ending = CODE, True, False
        self.handler: int | None = None
        self.free_address = SLOT
        self.free_registers = list(SPARE_REGISTERS)
        self.register_of: dict[int | str, str] = {}
        self.given(state)

    @property
    def tpc(self) -> int:
        """The offset of the next instruction. To know it, a block that is ending gets a BSTOP."""
        self.close(STOP)
        return self.address

    @tpc.setter
    def tpc(self, address: int) -> None:
        self.address = address

    def given(self, state: Mapping[str, Value]) -> Self:
        self.state.update(state)
        self.free_registers = [name for name in self.free_registers if name not in state]
        return self

    def register(self, value: int | str) -> str:
        """A GPR that holds `value` from the start."""
        if value not in self.register_of:
            self.register_of[value] = self.free_registers.pop(0)
            self.state[self.register_of[value]] = value
        return self.register_of[value]

    def reserve(self, size: int) -> int:
        address = self.free_address
        self.free_address += -(-size // SLOT) * SLOT
        if self.free_address > CODE:
            raise ValueError("the data of a case must stay below its code")
        return address

    def place(self, bits: int, values: Sequence[int]) -> int:
        """Puts values in memory, and gives their offset in RAM."""
        address = self.reserve(len(values) * bits // 8)
        self.state[memory(bits, address)] = list(values)
        return address

    def filled(self, size: int) -> int:
        """Memory that holds FILLER, and must still hold it at the end unless `want` says more."""
        address = self.place(8, [FILLER] * size)
        self.expected[memory(8, address)] = [FILLER] * size
        return address

    def ending_at(self, limit: int) -> Self:
        """Makes every access from an offset on a page fault."""
        return self.given({"memory.limit": ram(limit)}).bounded(MEMORY_END)

    def with_unmapped_page(self) -> Self:
        return self.given({"memory.limit": ram(UNMAPPED)})

    def want(self, state: Mapping[str, Value] | None = None, **registers: Value) -> Self:
        self.expected.update(state or {})
        self.expected.update(registers)
        return self

    def peek(self, state: Mapping[str, Value]) -> Self:
        self.probed.update(state)
        return self

    def assuming(self, *readings: str) -> Self:
        self.readings = choosing(readings)
        return self

    def ruling_out(self, *readings: str) -> Self:
        self.ruled_out = readings
        return self

    def bounded(self, reason: str | None) -> Self:
        self.bound = reason or self.bound
        return self

    def step(self, action: Action, fault: str | None = None, argument: int | None = None) -> None:
        """A trap's argument is the instruction's own address, unless one is given."""
        if self.is_ending and not fault and is_start(action):
            self.is_ending = False
        self.close(STOP)
        self.steps.append(execute(text_of(action), fault))
        if fault:
            self.expected["trap.argument"] = ram(self.tpc if argument is None else argument)
        self.tpc = self.handler if fault and self.handler else self.tpc + length_of(action)
        self.knows_tpc = not fault or bool(self.handler)

    def do(self, *actions: Action) -> Self:
        for action in actions:
            self.step(action)
        return self

    def end_block(self) -> Self:
        """Ends a block that falls through as a compiler does: by the next start, if one follows."""
        self.is_ending = True
        return self

    def close(self, ending: str) -> None:
        if self.is_ending:
            self.is_ending = False
            self.step(ending)

    def jump(self, action: Action, target: int) -> Self:
        self.step(action)
        self.tpc = target
        return self

    def trap(self, action: Action, fault: str | None, argument: int | None = None,
             effects: bool = False) -> Self:
        self.step(action, fault, argument)
        if effects:
            self.steps[-1] = execute(text_of(action), fault, effects)
        return self

    def returning_to(self, target: int) -> Self:
        """Sets the return address."""
        return self.do(f"setret {target - self.tpc:#x}, ->ra")

    def handled(self, ring: int = 0) -> Self:
        """Gives the rings their handlers, and goes on in `ring`."""
        self.handler = MANAGER if ring else HANDLER
        self.given({"x0": ram(HANDLER)}).do(SYS, write("x0", EVBASE))
        if ring:
            self.given({"x1": ram(MANAGER), "x2": ring})
            self.do(write("x1", 1 << 12 | EVBASE), f"ssrset x2, {CORE_STATE}")
        return self.end_block()

    def retry(self, instruction: str, fault: str, argument: int, repair: Sequence[str],
              effects: bool = False) -> Self:
        """Traps, runs `repair` in the handler's block, and returns to run the instruction again."""
        address = self.tpc
        self.trap(instruction, fault, argument, effects).do(SYS, *repair)
        return self.jump("acre 0", address).do(instruction)

    def interrupted(self, *handler: str) -> Self:
        """A misaligned load in the body, which the handler repairs after running `handler`."""
        return self.given({"x1": ram(1)}).retry("ldi [x1, 0], ->zero", MISALIGNED, 1,
                                                [*handler, "subi x1, 1, ->x1"])

    def starting_state(self) -> dict[str, Value]:
        return self.state

    def replayed(self) -> Relocated:
        return Relocated(self.readings, [set_state(self.starting_state()), *self.steps])

    def expectations(self) -> dict[str, Value]:
        expected = dict(self.expected)
        if self.checks_tpc and self.knows_tpc or not expected:
            expected["tpc"] = ram(self.tpc)
        if any(value is COMPUTED or isinstance(value, list) and COMPUTED in value
               for value in expected.values()):
            return computed(self.replayed(), expected)
        return expected

    def case(self, name: str, tolerance: str | None = None) -> Case:
        self.close(STD)
        steps = [set_state(self.starting_state()), *self.steps, expect(self.expectations())]
        return Case(name, steps + [probe(self.probed)] * bool(self.probed),
                    bound=self.bound, tolerance=tolerance, is_settled=self.is_settled,
                    ruled_out=self.ruled_out)


def computed(end: Relocated, expected: Mapping[str, Value]) -> dict[str, Value]:
    def filled_in(name: str, value: Value, element: int = 0) -> Value:
        if isinstance(value, list):
            return [filled_in(name, item, place) for place, item in enumerate(value)]
        return end.get(name, element) if value is COMPUTED else value

    return {name: filled_in(name, value) for name, value in expected.items()}


def listed(name: str, before: Mapping[str, Value], program: Sequence[str | Step],
           after: Mapping[str, Value]) -> Case:
    """A case that checks only what `after` names."""
    script = Script().given(before)
    script.checks_tpc = False
    script.steps += [execute(item) if isinstance(item, str) else item for item in program]
    return script.want(after).case(name)
