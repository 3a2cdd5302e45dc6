"""The parts of a vector's ID."""

import re


def dashed(mnemonic: str) -> str:
    return re.sub("[._]", "-", mnemonic)


def numbered(identifier: str) -> str:
    """Upstream's IDs end in three digits, which are 001 unless others are given."""
    return identifier if re.search(r"-\d{3}$", identifier) else f"{identifier}-001"
