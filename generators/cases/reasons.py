"""The faults by name, and why a case rests on a bound or needs inner state."""

ILLEGAL, CONTROL, ODD_TARGET = "illegal-instruction", "bundle-control", "instruction-pc"
LEGALITY, ALLOCATION = "tile-legality", "tile-allocation"
MISALIGNED, PAGE = "data-alignment", "data-page"

SELF_TRAP = "Under one reading the handler's first word traps, so no program would leave it."
NO_FETCH = "Only a step can give this word its length: fetched, it is other instructions."
MEMORY_END = "Where memory ends is the platform's choice."
WRAPS = "Whether an access may wrap past 2^64 is the platform's choice."
ADDRESS_ZERO = "An address that no core GPR supplies is 0, which need not be RAM."
CONTEXT_LAYOUT = "The layout of the trap-context registers is the profile's."
IDENTITY = "The values of the ID and capacity registers are the profile's."
CLOCK = "How fast time passes is the platform's choice."
SLOW_CLOCK = "A target's timer need not have reached 1 yet."
TILE_FILE = "The capacity of the tile file is the profile's."
ACCURACY = "The profile states no accuracy for exp, log and rsqrt."
UNNAMED_CARRIER = ("The specification gives this DstType a width and no format. We take the tile "
                   "DataType of the same code, and for integer code 7 an unsigned bit.")
ELEMENTS = "The tile has more than the 32,768 elements that the ASL is sure to hold."

# A profile that declares the choice is held to the cases that rest on the bound.
LIFTED_BY = {ADDRESS_ZERO: "zero-is-ram", WRAPS: "no-wrap", CONTEXT_LAYOUT: "v0-trap-context",
             TILE_FILE: "tile-file-256k", SLOW_CLOCK: "running-timer", ACCURACY: "correct-rounding",
             UNNAMED_CARRIER: "tile-type-codes"}

PAGE_FAULT = "Only a page fault stops this part-way, and core state cannot arrange one."
