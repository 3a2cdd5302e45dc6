"""What the programs share: the case that runs one, and a loop that keeps each pass's result."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from generators.cases.listing import lay_out, statements
from generators.cases.replay import Relocated
from generators.cases.script import COMPUTED, computed, memory_runs
from generators.common import Case, Step, Value, Vector, expect, ram, set_state
from generators.isa.forms import form_of
from generators.isa.readings import DEFAULT

State = Mapping[str, Value]
# The loop has s0 and s1, and `idle` writes s4 to s7. A program leaves its result in a4.
RESULTS, SCRATCH, TABLE, STACK = 0x100, 0x400, 0x500, 0xF00
SPACE = 0x48000  # the first of the RAM that no image's harness takes
PASSES = 4
# Values of 60 bits that differ in each byte, and a step that changes each byte.
FIRST, SECOND, STALE = 0x0123456789ABCDEF, 0x0ECA8642FDB97531, 0x0777666655554444
STEP = 0x0091929394959697


def program(name: str, source: str, state: State, expected: State | None = None,
            watches_memory: bool = True) -> Case:
    """A value of `state` may be a label, in angle brackets. Each doubleword of data that the
    program changes is expected too."""
    text = "\n".join(statements(source))
    layout = lay_out(text)

    def resolved(value: Value) -> Value:
        if isinstance(value, list):
            return list(map(resolved, value))
        return ram(layout.labels[str(value)[1:-1]]) if str(value)[0] == "<" else value

    given = set_state({key: resolved(value) for key, value in state.items()})
    end = Relocated(DEFAULT, [given])
    before = dict(end.low.machine.memory.doublewords)
    before.update((at & -8, -1) for start, _, size in layout.words for at in (start,
                                                                              start + size - 1))
    count = end.run(text)
    wanted = {key: resolved(value) for key, value in (expected or {}).items()}
    if watches_memory:
        wanted |= memory_runs({at: COMPUTED for at,
                               value in end.low.machine.memory.doublewords.items()
                               if before.get(at) not in (value, -1)})
    run: Step = {"run": text, "instructions": count}
    case = Case(name, [given, run, expect(computed(end, wanted))])
    is_computed = all(value == COMPUTED for value in (expected or {}).values())
    return replace(case, is_settled=is_computed and not end.low.machine.consulted)


def repeated(name: str, body: str, state: State, passes: int = PASSES, before: str = "",
             after: str = "", expected: State | None = None, watches_memory: bool = True) -> Case:
    """The first pass warms caches and predictors, so that later ones run without bubbles.
    `body` begins with a start. `before` may hold routines, and then gives _start."""
    return program(name, f"""{before}
        again: {body}
        tally: BSTART.STD COND, <again>; subi s1, 1, ->s1; addi s0, 8, ->s0; sdi a4, [s0, -8]
        setc.ne s1, zero; BSTART.STD FALL; {after}""",
                   {"s0": ram(RESULTS), "s1": passes, **state}, expected, watches_memory)


def idle(count: int) -> str:
    """Instructions that wait for nothing, and that nothing waits for."""
    return ";".join(f"addi zero, {place}, ->s{4 + place % 4}" for place in range(count))


def vector(family: str, name: str, summary: str, cases: Iterable[Case],
           source: str = "contract") -> Vector:
    listed = list(cases)
    texts = {str(step["run"]) for case in listed for step in case.steps if "run" in step}
    used = [{form.mnemonic for _, word, length in lay_out(text).words
             if (form := form_of(word, length))} for text in texts]
    common = set.intersection(*used) or set.union(*used)
    return Vector(f"KIT-PROGRAM-{family}-{name}".upper().replace(" ", "-").replace(".", "-"),
                  summary, "program", sorted(common), "execution", listed, source, folder=family)
