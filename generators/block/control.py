"""Points on starting and stopping scalar blocks."""

from dataclasses import replace
from itertools import chain

from generators.cases.reasons import CONTROL, ILLEGAL, ODD_TARGET
from generators.cases.script import NOTHING, STD, STOP, SYS
from generators.common import ram
from generators.common.identifiers import dashed
from generators.isa.syntax import raw

from .points import Cases, Points
from .script import Script
from .starts import (BRANCH_TYPES, EVERY_START, FAMILIES, FAR, OLD_RA, Start, after_failed_commit,
                     conditions, odd_targets, refused_words, retires_a_block, starts,
                     without_candidate)

point = Points("BSTART")
STOPS = ("BSTOP", "C.BSTOP", "L.BSTOP")
CALL, ICALL = Start("BSTART.CALL", "CALL"), Start("BSTART.ICALL", "ICALL")
BARE_CALLS = {"STD": {"CALL": "0x00004001", "CALL with a target": "0x00204001",
                      "ICALL": "0x00006001"},
              "FP": {"CALL": "0x00004101", "CALL with a target": "0x00204101",
                     "ICALL": "0x00006101"}}
COMPRESSED_ICALLS = {f"{name} ICALL": raw(name, 6) for name in ("C.BSTART.STD", "C.BSTART.FP")}


def transfers(mnemonic: str, encoded: bool = False) -> Cases:
    for start in starts(mnemonic, encoded):
        yield start.runs()
        if start.transfer == "COND":
            yield from conditions(start)


def extremes(start: Start) -> Cases:
    """The body reads the target, and the case ends before a commit would jump there."""
    if start.is_relative:
        yield from (replace(start, distance=distance).opened() for distance in start.distances)
    if start.is_call:
        yield from (replace(start, link=link).opened() for link in (2, 4, 0x2C, 0x40))


def faults(mnemonic: str) -> Cases:
    for start in starts(mnemonic):
        yield from chain(after_failed_commit(start), retires_a_block(start))
        if start.transfer in ("IND", "ICALL"):
            yield from without_candidate(start)
        if start.transfer in ("IND", "ICALL", "RET"):
            yield from odd_targets(start)


def fixups(kind: str) -> Cases:
    return refused_words({f"{kind} FALL with offset {offset}": raw(f"BSTART.{kind}/FALL", offset)
                          for offset in (-0x10000, -1, 0xFFFF, *(1 << bit for bit in range(16)))})


def stopping(stop: str) -> Cases:
    for start in (Start("BSTART.STD", "FALL"), Start("BSTART", "DIRECT"), Start("BSTART", "COND"),
                  Start("BSTART.SYS", "FALL")):
        yield start.committed(stop).case(f"after {start}")
    yield Script().do(STD, stop).trap(STOP, CONTROL).case("the block is over")


def stop_faults(stop: str) -> Cases:
    yield Script().trap(stop, CONTROL).case("after reset")
    yield Script().do(STD, STOP).trap(stop, CONTROL).case("after a commit")
    yield Script().do(STD, "B.CATR {dr}").trap(stop, CONTROL).case("the block cannot commit")
    script = Script(a0=ram(FAR + 1)).do("BSTART DIRECT, 0x80", "B.CATR {dr}", "setc.tgt a0")
    yield script.trap(stop, ODD_TARGET, FAR + 1).case("an odd target comes before other faults")
    script = Script().do(STD, "B.CATR {trap}")
    following = Script().do(STD, "B.CATR {trap}", stop).tpc
    yield script.trap(stop, "bundle-post-commit", following).case("a trap after the commit")


for name in FAMILIES:
    point.add(f"{dashed(name)}-DECODE-001", "decode-positive",
              f"Each word of {name} opens a block of its kind, with its transfer and target.",
              chain(transfers(name, True), *map(extremes, starts(name, True))), name)
    point.add(
        f"KIT-{dashed(name)}-FAULTS", "fault",
        f"{name} first commits the open block, and has no effect if that or its target fails.",
        faults(name), name)

for name in STOPS:
    point.add(f"{dashed(name)}-DECODE-001", "decode-positive",
              f"The word of {name} ends a block, and steps over its own length.",
              stopping(raw(name)), name)

for name in STOPS[1:]:
    point.add(f"{dashed(name)}-EXEC-001", "state-transition",
              f"{name} commits a block as BSTOP does, with the same faults.",
              chain(stopping(name), stop_faults(name)), name)

point.add("BSTOP-INACTIVE-001", "fault",
          "BSTOP traps without a block, or if the block cannot commit.", stop_faults(STOP), STOP)

for kind in ("STD", "FP"):
    name = f"BSTART.{kind}"
    point.add(f"{dashed(name)}-STATE-001", "state-transition",
              f"The body reads the kind, transfer and target of each {name}; the commit uses them.",
              transfers(name), name)
    point.add(f"{dashed(name)}-DELETED-001", "fault", f"{name} has no CALL or ICALL form.",
              refused_words(BARE_CALLS[kind]), name)
    name = f"C.BSTART.{kind}"
    point.add(f"{dashed(name)}-BRTYPE-001", "execution",
              f"BrType 1, 5 and 7 of {name} are FALL, IND and RET.", transfers(name), name)
    point.add(f"{dashed(name)}-IND-SOURCE-001", "fault",
              f"{name} IND needs a retiring STD or FP block.",
              without_candidate(Start(name, "IND")), name)
    point.add(f"{dashed(name)}-RSVD-001", "fault", f"The other BrType codes of {name} are illegal.",
              refused_words({f"BrType {code}": raw(name, code) for code in range(kind == "STD", 8)
                             if code not in BRANCH_TYPES.values()}), name)

for name in ("BSTART.SYS", "C.BSTART.SYS"):
    point.add(
        f"{dashed(name)}-STATE-001", "state-transition",
        f"{name} opens a block that has no target, takes system instructions and falls through.", [
            *transfers(name),
            Script(a0=7).do(f"{name} FALL", "ssrset a0, 0", "ssrget 0, ->a1",
                            STOP).want(a1=7).case("a system register is reachable"),
            Script(a0=ram(FAR)).do(f"{name} FALL").trap(
                "setc.tgt a0", CONTROL).case("no target can be set")], name)

point.add("BSTART-SYS-RESERVED-001", "fault", "BSTART.SYS with a nonzero offset is illegal.",
          fixups("SYS"), "BSTART.SYS")
point.add("C-BSTART-TARGET-001", "execution",
          "C.BSTART aims at its own address plus twice its signed field.",
          chain(transfers("C.BSTART"), *map(extremes, starts("C.BSTART"))), "C.BSTART")
point.add("BSTART-COND-SETC-001", "state-transition",
          "A conditional block starts untaken, and a SETC in its body decides the commit.",
          chain(*([start.runs(), *conditions(start)] for start in EVERY_START
                  if start.transfer == "COND")))
point.add("BSTART-CALL-ATOMIC-001", "state-transition",
          "BSTART.CALL writes ra at once from one field, and jumps at the commit by the other.",
          [replace(CALL, distance=-0x40, link=6).runs(), *extremes(CALL)], CALL.mnemonic)


@point("BSTART-CALL-FUSED-FORMS-001", "boundary", "Only the fused call forms are instructions.",
       CALL.mnemonic)
def call_fused_forms() -> Cases:
    for call in (CALL, ICALL):
        yield replace(call, encoded=True).runs()
    for kind, words in BARE_CALLS.items():
        yield from refused_words({f"{kind} {name}": word for name, word in words.items()})
    yield from refused_words(COMPRESSED_ICALLS)


point.add("BSTART-ICALL-STANDALONE-REJECT-001", "boundary",
          "The compressed ICALL halfwords are illegal, while the fused word is a call.",
          [*refused_words(COMPRESSED_ICALLS), replace(ICALL, encoded=True).runs()], ICALL.mnemonic)
point.add("BSTART-ICALL-SYS-SOURCE-001", "fault",
          "BSTART.ICALL traps, and leaves ra, unless an STD or FP block is retiring.",
          without_candidate(ICALL), ICALL.mnemonic)
for call in (CALL, ICALL):
    point.add(f"{dashed(call.mnemonic)}-ROLLBACK-001", "fault",
              f"{call.mnemonic} leaves ra and the old block if that block cannot commit.",
              after_failed_commit(call), call.mnemonic)
point.add("CMD-CTRLSTART-001", "execution", "Every start of a scalar block runs to its commit.",
          (start.runs() for start in EVERY_START))


@point("BSTART-BARG-001", "state-transition",
       "BSTART records its address and target and goes on to the header. Only the commit jumps.")
def deferred() -> Cases:
    yield Script().do("BSTART DIRECT, 0x80").case("the next instruction follows the start")
    for distance in (0x80, -0x80):
        start = Start("BSTART", "DIRECT", distance)
        yield from (start.opened(), start.runs())


@point("BSTART-BPCN-ALIGN-001", "fault", "The commit traps on an odd target, if it selects it.")
def odd_commit() -> Cases:
    def aimed(start: str) -> Script:
        return Script(a0=ram(FAR + 1)).do(start, "setc.tgt a0")

    yield aimed("BSTART DIRECT, 0x80").trap(STOP, ODD_TARGET, FAR + 1).peek(
        {"block.active": 1, "block.target": ram(FAR + 1)}).case("direct")
    yield aimed("BSTART COND, 0x80").do("setc.eq zero, zero").trap(STOP, ODD_TARGET, FAR + 1).case(
        "taken")
    yield aimed("BSTART COND, 0x80").do(STOP).case("not taken")
    yield aimed(STD).do(STOP).case("falling through")
    yield aimed("BSTART DIRECT, 0x80").trap(STD, ODD_TARGET, FAR + 1).case("committed by BSTART")


@point("BSTART-ICALL-BARG-001", "state-transition",
       "BSTART.ICALL keeps the retiring block's target, and jumps there at its own commit.",
       ICALL.mnemonic)
def indirect_call() -> Cases:
    yield ICALL.runs()
    for kind in ("STD", "FP"):
        script = Script(ra=OLD_RA).do(f"BSTART.{kind} COND, {FAR - 0x1000:#x}")
        yield script.jump(STOP, ICALL.open(script)).case(f"the target of an untaken {kind} block")


@point("KIT-BSTART-RETURN", "execution", "A RET block goes where the latest call said.",
       CALL.mnemonic)
def returns() -> Cases:
    for call in (CALL, ICALL):
        script = call.prepared()
        back = script.tpc + call.link
        script.do(str(call)).jump(STOP, FAR if call is ICALL else 0x1080).want(ra=ram(back))
        yield script.do("BSTART.STD RET").jump(STOP, back).case(f"back from {call.mnemonic}")


@point("TESTDECODEDBUNDLESTARTANDSTOP-EXECUTION-001", "execution",
       "Raw direct, conditional and call starts defer their transfer to a raw stop.")
def decoded() -> Cases:
    for start in (*starts("BSTART", True), replace(CALL, encoded=True)):
        yield start.committed(raw(STOP)).case(start.assembly)


@point("TESTBUNDLESTATELIFECYCLE-STATE-TRANSITION-001", "state-transition",
       "A block goes from its header to its body, and then is over.")
def phases() -> Cases:
    start, hint = "BSTART DIRECT, 0x100", "B.HINT {TEMP.none, 0}"
    yield Script().do(start, hint).peek({"block.active": 1, "block.body": 0}).case("the header")
    yield Script().do(start, NOTHING).trap(hint, CONTROL).peek({"block.body": 1}).case("the body")
    yield Script().do(start, NOTHING).jump(STOP, 0x1100).trap(STOP, CONTROL).case("the end")
    yield Script().do(STD, NOTHING, STD, hint, STOP).case("the next block has a header again")


@point("TESTBUNDLEFAULTS-FAULT-001", "fault",
       "A stop needs a block, and a start with an odd target opens none.")
def block_faults() -> Cases:
    yield Script().trap(STOP, CONTROL).case("a stop without a block")
    for case in odd_targets(Start("BSTART.STD", "RET")):
        yield replace(case, steps=[*case.steps, {"probe": {"block.active": 0}}])


def served() -> Script:
    """Ring 2 is back from a service request, and may only end its block."""
    script = Script(a0=2).handled().do(SYS, "ssrset a0, 0x20", STOP, SYS)
    following = script.tpc + 4
    script.trap("acrc 0", "service-request").do(SYS).jump("acre 0", following)
    script.handler = None
    return script


@point("KIT-BSTOP-AFTER-REQUEST", "fault",
       "After a service request, a block takes only a command that commits it.", STOP)
def after_request() -> Cases:
    for ending in (*STOPS, STD):
        yield served().do(ending, STD, "B.CATR {}", STOP).case(ending)
    for command in ("B.CATR {}", "B.HINT TRACE.begin", "B.IOS S1, mask=0000",
                    "MSET [a0, a0, zero]"):
        yield served().trap(command, CONTROL).case(command)
    # No frame command: neither a contract nor a reading says whether one may end such a block.


@point("KIT-C-BSTART-SYS-ALONE", "execution",
       "A compressed SYS block runs the system instructions of an image's preamble.",
       "C.BSTART.SYS")
def system_block_alone() -> Cases:
    for address in (0x0, 0xF01):
        yield Script(a0=ram(0x2000)).do(
            "C.BSTART.SYS FALL", f"hl.ssrset a0, {address:#x}", "fence.i",
            f"hl.ssrget {address:#x}, ->a1", "C.BSTOP").want(a1=ram(0x2000)).case(
            f"system register {address:#x}")


def unsupported(mnemonic: str, *fields: int) -> Cases:
    """Forms that have an encoding and no behaviour in PTO."""
    word = raw(mnemonic, *fields)
    for count, place in enumerate(("no block", "a header", "a body")):
        script = Script(a0=ram(0x100), a1=16, a2=1)
        script.filled(16)
        yield script.do(*[SYS, NOTHING][:count]).trap(word, ILLEGAL).case(f"{word} in {place}")


for name, least, usual, most in (("ESAVE", (0, 0, 0), (2, 3, 4), (31, 31, 31)),
                                 ("ERCOV", (0, 0, 0), (2, 3, 4), (31, 31, 31)),
                                 ("XB", (0, 0), (1, 2), (0x3FF, 0x7F))):
    point.add(f"{name}-RSVD-001", "fault", f"{name} is illegal at both ends of its fields.",
              chain(unsupported(name, *least), unsupported(name, *most)), name)
    point.add(f"{name}-DECODE-001", "decode-positive",
              f"{name} is a command: after a service request it is misplaced before it is illegal.",
              [*unsupported(name, *usual),
               served().trap(raw(name, *usual), CONTROL)
               .case("after a request"),
               served().trap("0x00004031", ILLEGAL).case("a word that is no command")], name)
