"""Little-endian memory that is zero until it is written."""

from generators.common import Value


class Memory:
    def __init__(self) -> None:
        self.doublewords: dict[int, int] = {}  # those that were ever written, by address
        # The size of each element that the specification leaves open, and the values that it may
        # have: None for any.
        self.open: dict[int, tuple[int, Value]] = {}

    def load(self, address: int, size: int) -> int:
        shift = 8 * (address & 7)
        if shift + 8 * size > 64:
            return int.from_bytes(self.read(address, size), "little")
        return self.doublewords.get(address & -8, 0) >> shift & (1 << 8 * size) - 1

    def store(self, address: int, size: int, value: int) -> None:
        shift, room = 8 * (address & 7), 8 - (address & 7)
        if size > room:
            self.store(address + room, size - room, value >> 8 * room)
            size = room
        mask = (1 << 8 * size) - 1 << shift
        old = self.doublewords.get(address & -8, 0)
        self.doublewords[address & -8] = old & ~mask | value << shift & mask
        if self.open:
            self.open.pop(address, None)

    def read(self, address: int, count: int) -> bytes:
        whole = b"".join(self.doublewords.get(start, 0).to_bytes(8, "little")
                         for start in range(address & -8, address + count, 8))
        return whole[address & 7:][:count]

    def write(self, address: int, data: bytes) -> None:
        for start in range(0, len(data), 8):
            part = data[start:start + 8]
            self.store(address + start, len(part), int.from_bytes(part, "little"))
