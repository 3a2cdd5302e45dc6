"""Where the profile fixes no single result. docs/numerics.md gives the reasons."""

from math import ceil, floor
from typing import NamedTuple

from .formats import FLOATS, INTEGERS, decode
from .operations import convert
from .rounding import NV, NX, OF, UF, encoding_at, last_position, position

ULP = 1
TOLERANCE = ("Ours. The profile states no accuracy for exp, log and rsqrt, so one step from the "
             "correctly rounded result passes.")


class Allowed(NamedTuple):
    """Each member lists what a correct core may give. None allows anything."""

    bits: tuple[int, ...] | None
    flags: tuple[int, ...] | None


def allowed_conversion(to: str, source: str, bits: int, mode: str, saturate: bool) -> Allowed:
    value = decode(source, bits)
    result, flags = convert(to, source, bits, mode, saturate)
    if to in INTEGERS or to == "E8M0":
        clamped = to in INTEGERS and flags == OF | NX
        return Allowed((result,), (flags, NV) if clamped else (flags,))
    form = FLOATS[to]
    if value.is_nan:
        if form.nan is None:
            return Allowed((result,) if saturate else None, None)
        return Allowed((result, form.nan), None) if saturate else Allowed((result,), (flags,))
    if value.kind == "infinity":
        return Allowed((result,), (flags, NV, 0) if flags else (0,))

    place = position(to, value.magnitude)
    if to in ("E4M3", "HiF8") and place > last_position(to):
        # Their standards define overflow for rounding to nearest only.
        if mode in ("RTZ", "RTO", "RTP" if value.negative else "RTM"):
            outward = convert(to, source, bits, "RTM" if value.negative else "RTP", saturate)
            return Allowed(tuple(dict.fromkeys((result, outward.bits))), (NX, OF | NX))
    tiny = flags & NX and value.magnitude < form.smallest_normal
    if tiny and to == "HiF8":
        # A denormal has no fraction, so nothing says which of two neighbours is even.
        if place > 1 and (mode == "RTO" or mode == "RNE" and place.denominator == 2):
            neighbours = (encoding_at(to, side(place), value.negative) for side in (floor, ceil))
            return Allowed(tuple(neighbours), (NX, UF | NX))
        return Allowed((result,), (flags,) if place <= 7 else (NX, UF | NX))
    # The 4-bit formats are said to have no subnormals, and so no rule of tininess.
    return Allowed((result,), (NX, UF | NX) if tiny and form.width == 4 else (flags,))
