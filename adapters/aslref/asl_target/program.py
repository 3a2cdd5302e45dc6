"""Turns cases into one ASL program.

Operations travel packed in integer literals, which harness/driver.asl unpacks: ASLRef takes far
longer to parse and type a statement than a digit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from .protocol import Case, Request, error, unsupported
from .sources import Sources, accessor

STEP = "AvsStep"
COMMON_ACCESSORS = [f"Avs{verb}_{name}" for name in ("gpr", "tpc", "mem64", "mem8", "tile_element")
                    for verb in ("Get", "Set")]
OPERATIONS_IN_A_LITERAL = 32
CALLS_IN_A_FUNCTION = 256

Item = TypeVar("Item")


class Operation(NamedTuple):
    function: str
    at: int
    value: int  # for a get, how many consecutive indices to read


@dataclass
class Plan:
    """What ASLRef runs for a case, and how its answers become replies."""
    operations: list[Operation] = field(default_factory=list)
    # For each request: its reply if that is known already, or else the number of its answer.
    replies: list[str | int] = field(default_factory=list)


def refusal(request: Request, sources: Sources) -> str | None:
    """The reply to a request that cannot go to the ASL."""
    if request.verb == "step":
        if request.at not in (2, 4, 6, 8) or request.value >> 8 * request.at:
            return error("a step takes a word of 2, 4, 6 or 8 bytes")
        return None
    if request.verb not in ("get", "set"):
        return unsupported(f"unknown verb {request.verb}")
    name = sources.names.get(request.name)
    if not name or accessor(request.verb, request.name) not in sources.accessors:
        return unsupported(f"the ASL has no counterpart of {request.verb} {request.name}")
    if request.at > name.highest_index:
        return error(f"the highest index of {request.name} is {name.highest_index:#x}")
    if request.verb == "set" and request.value >> name.bits:
        return error(f"{request.name} holds {name.bits} bits")
    return None


def plan_case(case: Case, sources: Sources) -> Plan:
    plan = Plan()
    operations = plan.operations
    answers = 0
    for request in case:
        refused = refusal(request, sources)
        if refused and request.verb == "get":
            plan.replies.append(refused)
            continue
        if refused:
            # The state is no longer what the case meant, so nothing later is answered from it.
            plan.replies += [refused] * (len(case) - len(plan.replies))
            break
        plan.replies.append(answers)
        answers += 1
        function = STEP if request.verb == "step" else accessor(request.verb, request.name)
        last = operations[-1] if operations else None
        if request.verb != "get":
            operations.append(Operation(function, request.at, request.value))
        elif last and last.function == function and last.at + last.value == request.at:
            operations[-1] = Operation(function, last.at, last.value + 1)
        else:
            operations.append(Operation(function, request.at, 1))
    return plan


def pieces(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start:start + size] for start in range(0, len(items), size))


def literal(operations: Sequence[Operation], codes: dict[str, int]) -> str:
    """The first operation is in the lowest digits."""
    return "0x" + "".join(f"{value:016x}{at:016x}{codes[function]:04x}"
                          for function, at, value in reversed(operations))


def function_text(heading: str, statements: Sequence[str]) -> str:
    return "\n".join([f"func {heading}", "begin", *statements, "end;\n"])


def dispatcher(codes: dict[str, int]) -> str:
    arms = []
    for function, code in codes.items():
        if function == STEP:
            action = f"{STEP}(at, value);"
        elif function.startswith("AvsSet_"):
            action = f'{function}(at, value[63:0]); print "ok 0\\n";'
        else:
            action = ("for i = at to (at + value) - 1 do "
                      f'try print "ok ", UInt({function}(i)), "\\n"; '
                      "catch when refusal: AvsRefusal => AvsAnswerRefusedGet(refusal); end; end;")
        arms.append(f"when {code} => {action}")
    return function_text("AvsDispatch(code: integer, at: integer, value: integer)",
                         ["case code of", *arms, "otherwise => unreachable;", "end;"])


def program_text(plans: Sequence[Plan], sources: Sources) -> str:
    # The dispatcher tries the codes in turn, so the common operations come first.
    functions = dict.fromkeys([STEP, *COMMON_ACCESSORS, *sorted(sources.accessors)])
    codes = {function: code for code, function in enumerate(functions, 1)}
    calls = []
    for plan in plans:
        calls += [f"AvsRun({literal(piece, codes)});"
                  for piece in pieces(plan.operations, OPERATIONS_IN_A_LITERAL)]
        calls.append("AvsEndCase();")
    parts = [function_text(f"AvsPart{number}()", piece)
             for number, piece in enumerate(pieces(calls, CALLS_IN_A_FUNCTION))]

    # ASLRef's values are immutable, so a copy of even the tile file costs one pointer.
    copies = [f"let avs_reset_{name} = if avs_is_reset then {name} else {name};\n"
              for name in sources.variables]
    restore = function_text("AvsRestore()",
                            [f"{name} = avs_reset_{name};" for name in sources.variables])
    main = function_text("main() => integer",
                         ['println "ready";', *(f"AvsPart{n}();" for n in range(len(parts))),
                          "return 0;"])
    return "".join([sources.functions, *copies, restore, dispatcher(codes), *parts, main])
