"""Runs a case under every reading that bears on it, and gives it an outcome for each.

A case is written for one set of readings, usually the defaults, and must hold there. Under another
set it is cut short at the first step that traps differently or goes elsewhere. If there is none,
its expectations are read again from the machine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from generators.common import Case, Omitted, Outcome, Step, Value, Vector, execute, expect, probe
from generators.isa.forms import FORMS
from generators.isa.readings import ALLOWED, BY_OPERATION, ERRATUM_OF, Readings, choosing
from generators.machine import Unmodelled, Unspecified

from .replay import Members, Relocated, Replay, elements, is_tile

Result = list[Step] | str  # the steps that hold, or why the readings fix none


@dataclass
class Run:
    readings: Readings
    errata: list[int] = field(default_factory=list)  # those that the machine asked about
    path: list[int] = field(default_factory=list)  # TPC after each instruction
    objection: str | None = None
    wrong_probes: set[tuple[int, str]] = field(default_factory=set)  # by step and name


def run(steps: Sequence[Step], readings: Readings) -> Run:
    replay, result = Replay(readings), Run(readings)
    try:
        for place, step in enumerate(steps):
            if "probe" in step:
                result.wrong_probes |= {(place, name) for name, value in cast(
                    Members, step["probe"]).items() if not replay.holds(name, value)}
                continue
            objection = replay.objection(step)
            result.objection = result.objection or objection
            if "exec" in step:
                if objection:
                    break
                result.path.append(replay.machine.tpc)
    except Unspecified as reason:
        result.objection = str(reason)
    result.errata = list(replay.machine.consulted)
    return result


def choices(case: Case, erratum: int) -> list[str]:
    return ALLOWED[erratum] + [name for name in case.ruled_out if ERRATUM_OF[name] == erratum]


def runs(case: Case, chosen: Sequence[str] = ()) -> Iterator[Run]:
    """One run for each way to answer what the machine asks."""
    first = run(case.steps, choosing(chosen))
    yield first
    decided = {ERRATUM_OF[name] for name in chosen}
    for erratum in first.errata:
        if erratum not in decided:
            default, *others = choices(case, erratum)
            for other in others:
                yield from runs(case, [*chosen, other])
            chosen = [*chosen, default]


def read_again(both: Relocated, name: str, stated: Value) -> Value:
    def element(place: int, old: Value) -> Value:
        if old is None:
            return None
        if isinstance(old, Mapping) and "mask" in old:
            return {**old, "value": both.low.get(name, place) & both.low.number(old["mask"])}
        return both.get(name, place)

    if both.low.holds(name, stated):
        return stated
    if is_tile(name):
        actual = both.low.machine.tiles.get(name)
        return {key: cast(Members, actual)[key] for key in stated} if (
            isinstance(stated, Mapping)) else actual
    values = [element(place, old) for place, old in enumerate(elements(stated))]
    return values if len(values) > 1 else values[0]


def derived_steps(steps: Sequence[Step], readings: Readings, path: Sequence[int]) -> Iterator[Step]:
    both, addresses = Relocated(readings), iter(path)
    for step in steps:
        if "exec" in step:
            both.high.execute(step)
            fault, has_effects = both.low.execute(step)
            yield execute(cast(str, step["exec"]), fault,
                          bool(fault) and (has_effects or "effects" in step))
            if fault != step.get("fault") or both.low.machine.tpc != next(addresses):
                name = "trap.argument" if fault else "tpc"
                yield expect({name: both.get(name)})
                return
        elif "run" in step:
            yield {**step, "instructions": both.run(cast(str, step["run"]))}
        elif "expect" in step:
            yield expect({name: read_again(both, name, value)
                          for name, value in cast(Members, step["expect"]).items()})
        elif "set" in step:
            both.low.objection(step)
            both.high.objection(step)
            yield step


def derived(steps: Sequence[Step], readings: Readings, path: Sequence[int]) -> Result:
    try:
        return list(derived_steps(steps, readings, path))
    except Unspecified as reason:
        return str(reason)


def without_probes(steps: Sequence[Step], wrong: set[tuple[int, str]]) -> Iterator[Step]:
    for place, step in enumerate(steps):
        if "probe" not in step:
            yield step
        elif kept := {name: value for name, value in cast(Members, step["probe"]).items()
                      if (place, name) not in wrong}:
            yield probe(kept)


def branches(case: Case, results: Sequence[tuple[Run, Result]],
             chosen: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Result]]:
    """Splits the results by one erratum after another, but by none that makes no difference."""
    if all(result == results[0][1] for _, result in results):
        yield chosen, results[0][1]
        return
    decided = {ERRATUM_OF[name] for name in chosen}
    erratum = next(erratum for one, _ in results for erratum in one.errata
                   if erratum not in decided)
    sides = [list(branches(case, [(one, result) for one, result in results
                                  if name in one.readings or erratum not in one.errata],
                           (*chosen, name))) for name in choices(case, erratum)]
    unnamed = [[(names[:len(chosen)] + names[len(chosen) + 1:], result) for names, result in side]
               for side in sides]
    if all(side == unnamed[0] for side in unnamed):
        yield from unnamed[0]
    else:
        yield from (branch for side in sides for branch in side)


def with_outcomes(case: Case, found: Sequence[tuple[tuple[str, ...], Result]]) -> Case:
    if len(found) == 1:
        return replace(case, steps=cast(list[Step], found[0][1]))
    lists = [result for _, result in found if isinstance(result, list)]
    shared = next(place for place, steps in enumerate(zip(*([*one, None] for one in lists)))
                  if None in steps or any(step != steps[0] for step in steps))
    shared = min(shared, 1) if len(lists) < len(found) else shared
    return replace(case, steps=lists[0][:shared], outcomes=[
        Outcome(names, None, result) if isinstance(result, str) else Outcome(names, result[shared:])
        for names, result in found])


def settled(case: Case) -> Case:
    if case.outcomes or case.is_settled:
        for outcome in case.outcomes:
            steps = [*case.steps, *(outcome.steps or ())]
            if objection := run(steps, choosing(outcome.readings)).objection:
                raise ValueError(f"under {', '.join(outcome.readings)}, {objection}")
        return case
    found = list(runs(case, case.needs))
    holding = [one for one in found if not one.objection]
    if not holding:
        raise ValueError(found[0].objection)
    holding = [one for one in holding if one.path == holding[0].path]
    if always_wrong := set.intersection(*(one.wrong_probes for one in holding)):
        raise ValueError(f"the machine disagrees with the probe of {min(always_wrong)[1]}")
    steps = list(without_probes(case.steps, set.union(*(one.wrong_probes for one in holding))))
    return with_outcomes(case, list(branches(case, [
        (one, steps if one in holding else derived(case.steps, one.readings, holding[0].path))
        for one in found])))


def check_operation(vector: Vector, case: Case) -> None:
    """The runner takes a vector's first mnemonic for the operation whose side a case shows."""
    first = vector.mnemonic if isinstance(vector.mnemonic, str) else vector.mnemonic[0]
    for outcome in case.outcomes:
        if any(ERRATUM_OF[name] in BY_OPERATION for name in outcome.readings):
            replay = Replay(choosing(outcome.readings))
            replay.first_objection([*case.steps, *(outcome.steps or ())])
            if replay.machine.tiles.disputed != {FORMS[first].operation if first in FORMS
                                                 else first}:
                raise ValueError(f"its outcomes rest on {replay.machine.tiles.disputed}")


def settled_vector(item: Vector | Omitted) -> Vector | Omitted:
    if isinstance(item, Omitted):
        return item
    cases = []
    for case in item.cases:
        try:
            cases.append(settled(case))
            check_operation(item, cases[-1])
        except Unmodelled:
            cases.append(case)
        except ValueError as error:
            raise ValueError(f"{item.id}, {case.name}: {error}") from None
    return replace(item, cases=cases)
