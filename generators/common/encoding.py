"""Putting the value of a field into an instruction word."""


def scatter(value: int, pieces: list[tuple[int, int]]) -> int:
    """Each piece is (lowest bit, width). The first takes the value's lowest bits."""
    word = 0
    for low, width in pieces:
        word |= value % (1 << width) << low
        value >>= width
    return word
