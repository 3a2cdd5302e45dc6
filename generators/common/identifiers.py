"""The parts of a vector's ID."""

import re


def dashed(mnemonic: str) -> str:
    return re.sub("[._]", "-", mnemonic)


def numbered(identifier: str) -> str:
    """Upstream's IDs end in a serial number, which is 001 unless another is given."""
    return identifier if re.search(r"-0\d\d$", identifier) else f"{identifier}-001"
