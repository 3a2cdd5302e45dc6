"""Random programs of the RTL example's mnemonics, and their comparison between two targets."""

import random
import re
import subprocess
from collections import namedtuple

import yaml
from harness import ROOT

RTL = ROOT / "adapters/examples/rtl"
Form = namedtuple("Form", "mnemonic operation properties length mask match")

AFTER_EACH_STEP = ["tpc 0", "trap.argument 0", "trap.class 0", "block.active 0"]
AT_THE_END = (
    [f"gpr {number:x}" for number in range(24)]
    + [f"catr.{name} 0" for name in "present trap atomic acquire release far dr".split()]
    + [f"datr.{name} 0" for name in "present layout type pad cmode rmode sat canonicalize".split()]
    + [f"{name} {index}" for name in ("ior.source", "dim.present", "dim.value")
       for index in range(3)]
    + ["ior.present 0", "ior.destination 0"])


def form_drawn(columns, diagram):
    bits = re.sub(r"\w+\[(\d+):(\d+)\]\S*", lambda m: "-" * (int(m[1]) - int(m[2]) + 1),
                  diagram.replace('"', ""))
    bits = "".join(re.sub(r"\w+:(\d+)\S*", lambda m: "-" * int(m[1]), bits).split())
    return Form(*columns, len(bits) // 8, int(bits.replace("0", "1").replace("-", "0"), 2),
                int(bits.replace("-", "0"), 2))


def declared_forms():
    mnemonics = yaml.safe_load((RTL / "profile.yaml").read_text())["mnemonics"]
    table = (ROOT / "isa/forms.def").read_text()
    own = {name: columns for name, *columns in re.findall(
        r'^FORM\((\w+), "(.*?)", \w+, (\w+),\s+([^,]+),', table, re.M)}
    rows = re.findall(r'^(?:FORM|VARIANT)\((\w+), ".*?",.*?\(?((?:"[^"]*"\s*)+)\)+$', table,
                      re.M | re.S)
    return [form_drawn(own[name], diagram) for name, diagram in rows if own[name][0] in mnemonics]


FORMS = declared_forms()
HEADER_FORMS = [form for form in FORMS if form.operation not in ("BSTART", "BSTOP")]
TILE_STARTS = [form for form in FORMS if "STARTS_TILE_BLOCK" in form.properties]
PLAIN_BOUNDARIES = [form for form in FORMS if form not in HEADER_FORMS + TILE_STARTS]


def form_of(length, word):
    matches = [form for form in FORMS if form.length == length and word & form.mask == form.match]
    return max(matches, key=lambda form: form.mask.bit_count(), default=None)


def random_steps(rng, form):
    """A word of the form or one bit away, or a run of similar words to fill the header."""
    bits = 8 * form.length
    noise = rng.getrandbits(bits)
    for _ in range(rng.choice([0, 0, 1, 2, 4])):
        noise &= rng.getrandbits(bits)
    word = form.match | noise & ~form.mask
    if rng.random() < 0.1:
        word ^= 1 << rng.randrange(bits)
    if form.mnemonic in ("B.IOT", "B.IOS") and rng.random() < 0.2:
        return [(4, word ^ rng.randrange(16) << 20)
                for _ in range(18 if form.mnemonic == "B.IOT" else 6)]
    return [(form.length, word)]


def random_program(rng):
    """A list of requests."""
    program = ["reset - 0 0", f"set tpc 0 {rng.choice([0x1000] * 7 + [0x1001, 2**64 - 8]):x}"]
    program += [f"set gpr {rng.randrange(24):x} {rng.getrandbits(64):x}" for _ in range(4)]
    groups = rng.choices([HEADER_FORMS, PLAIN_BOUNDARIES], [3, 2], k=rng.randrange(8))
    groups += [rng.choice([TILE_STARTS, PLAIN_BOUNDARIES])]
    groups += [HEADER_FORMS] * rng.randrange(7) + [PLAIN_BOUNDARIES] * (rng.random() < 0.2)
    for group in groups:
        if rng.random() < 0.02:
            program.append(f"set tpc 0 {rng.getrandbits(16):x}")
        for length, word in random_steps(rng, rng.choice(group)):
            program.append(f"step - {length} {word:x}")
            program += [f"get {place} 0" for place in AFTER_EACH_STEP]
    return program + [f"get {place} 0" for place in AT_THE_END]


def replies(command, requests):
    lines = "".join(f"{number:x} {request}\n" for number, request in enumerate(requests, 1))
    output = subprocess.run(command, input=lines, capture_output=True, text=True, check=True,
                            timeout=600).stdout
    found = re.findall(r"^@pto \w+ (\w+) (\w+)", output, re.M)
    assert len(found) == len(requests), output[-1000:]
    return [(status, value.lstrip("0") or "0") for status, value in found]


def compare(rtl, model, count, seed):
    """Returns the forms that ran and the fault classes that were raised, on both alike."""
    rng = random.Random(seed)
    requests = [request for _ in range(count) for request in random_program(rng)]
    ran, classes = set(), set()
    for request, ours, theirs in zip(requests, replies(rtl, requests), replies(model, requests)):
        verb, name, index, value = request.split()
        if verb == "reset":
            history, stopped, in_tile_block = [], False, False
        history.append(request)
        if stopped:
            continue
        form = form_of(int(index), int(value, 16)) if verb == "step" else None
        if verb == "step" and ours[0] == "unsupported":
            ends_block = form not in HEADER_FORMS or form.match == 0x1033  # B.HINT TRACE
            assert not form or in_tile_block and ends_block, f"unsupported in scope: {history}"
            stopped = True
            continue
        assert ours == theirs, f"RTL {ours}, model {theirs}: {history}"
        if form and ours[0] == "ok":
            ran.add(form)
            in_tile_block |= form in TILE_STARTS  # which lasts, since nothing here commits one
        if name == "trap.class":
            classes.add(int(ours[1], 16))
    return ran, classes
