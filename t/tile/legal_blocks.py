"""Seeded blocks for every tile operation, which are meant to be legal."""

import random
import struct

from blocks import (BF16, BITS, DN, E1M2, E2M1, E4M3, E5M2, E8M0, FP16, FP32, FP64, HF32, HIF8, M16,
                    M32, MEMORY, N8, ND, NONE, NZ, OPERATIONS, S4, S8, S16, S32, S64,
                    SHARED_FORMS, TF32, TRAITS, U4, U8, U16, U32, U64, ZN, Block, Tile)

TYPES = [code for code in BITS if code != NONE]
INTEGERS = [S64, S32, S16, S8, U64, U32, U16, U8]
FLOATS = [FP64, FP32, TF32, HF32, FP16, BF16, E4M3, E5M2]
LAYOUT_CODES = {(ND, ND): 0, (ND, DN): 1, (ND, ZN): 3, (ND, NZ): 4, (DN, ND): 6, (DN, ZN): 8,
                (DN, NZ): 9, (ZN, ND): 17, (ZN, DN): 18, (ZN, NZ): 20, (ND, M32): 21, (ND, M16): 22,
                (ND, N8): 23, (M32, ND): 24, (M16, ND): 25, (N8, ND): 26, (NZ, ND): 27,
                (NZ, DN): 28, (NZ, ZN): 30}
# PreQuantMode: the parameter (none, scalar or tile) and the width of its offset, or "shift".
S32_MODES = {2: ("t", 9), 3: ("s", 9), 4: ("t", 0), 5: ("s", 0), 12: ("t", "shift"),
             13: ("s", "shift"), 17: ("s", 5), 18: ("t", 5), 19: ("s", 17), 20: ("t", 17),
             35: ("s", 0), 39: ("t", 0)}
FP32_MODES = {1: ("", 0), 16: ("", 0), 23: ("t", 9), 24: ("s", 9),
              **{mode: ("s", 0) for mode in (25, 26, 27, 32, 34)},
              **{mode: ("t", 0) for mode in (28, 33, 36, 37, 38)}}


def power_of_two(at_least):
    return 1 << (at_least - 1).bit_length()


def fp32(value):
    return struct.unpack("I", struct.pack("f", value))[0]


class LegalMaker(random.Random):
    def rng(self, odds):
        return self.random() < odds

    def value(self, kind):
        bits = BITS[kind]
        top = 1 << bits - 1
        value = self.choice([0, 1, top, top - 1, -1, self.randrange(-9, 9),
                             *(self.getrandbits(bits) for _ in range(5))]) % (2 * top)
        if kind == FP32 and self.rng(0.6):
            return fp32(self.randrange(-999, 999) * 2.0**self.randrange(-12, 8))
        reserved = {TF32: 0x1fff, HF32: 0xfff, 9: 0xc0, 10: 0xc0}.get(kind, 0)
        return value if self.rng(0.02) else value & ~reserved

    def tile(self, kind, rows, columns, physical=None, layout=ND, capacity=None, value=None):
        data = [[value() if value else self.value(kind) for _ in range(columns)]
                for _ in range(rows)]
        physical = physical or power_of_two(columns)
        if layout in (ZN, NZ):
            physical, rows = max(physical, 256 // BITS[kind]), 16
        needed = 2048 if layout >= M16 else power_of_two(rows) * physical * BITS[kind] // 8
        return Tile(kind, data, physical, capacity or max(128, needed), layout)

    def predicate(self, like):
        """A preset predicate has as many physical rows as valid ones."""
        rows = like.capacity * 8 // (like.columns * BITS[like.type])
        like.data = self.tile(like.type, rows, like.valid_columns).data
        return self.tile(NONE, rows, like.valid_columns, like.columns, capacity=like.capacity)

    def size(self):
        return self.randint(1, 4), self.randint(1, 6)

    def plain(self, name, kind, count, layout=ND):
        first = self.tile(kind, *self.size(), self.choice([None, 8]), layout)
        sources = [first] + [self.tile(kind, first.valid_rows, first.valid_columns, first.columns,
                                       layout) for _ in range(count - 1)]
        block = Block(name, kind, [first.valid_columns, first.valid_rows, first.columns],
                      sources[:count], [[1, first.capacity]])
        if layout != ND:
            block.attributes = {"layout": LAYOUT_CODES[ND, layout]}
        return block

    def elementwise(self, name):
        kind = self.choice(FLOATS if name in "TEXP TLOG TRECIP TSQRT TRSQRT".split()
                           else INTEGERS * 3 + FLOATS + [FP64])
        with_scalar = TRAITS[name].takes_scalar
        unary = "TABS TNOT TNEG TRELU TEXP TLOG TRECIP TSQRT TRSQRT".split()
        count = 1 if name in unary else {"TFMA": 3, "TEXPANDS": 1}.get(name, 2) - with_scalar
        block = self.plain(name, kind, count)
        if with_scalar:
            block.scalars = [self.value(kind) | self.getrandbits(1) << 63]
        if name in ("TSEL", "TSELS"):
            block.sources.insert(0, [self.predicate(tile) for tile in block.sources][0])
            block.dimensions[1] = block.sources[0].valid_rows
        if kind == FP64 or name in ("TCMP", "TCMPS"):
            block.attributes = {"pad": self.randrange(4)}
        if name in ("TCMP", "TCMPS"):
            block.attributes["compare"] = self.randrange(6)
        return block

    def along_lines(self, name):
        traits = TRAITS[name]
        may_widen = traits.kernel == "EXPDIF"
        kind = self.choice([FP16, BF16, FP32] if may_widen else INTEGERS * 2 + FLOATS)
        block = self.plain(name, kind, 1)
        columns, rows, physical = block.dimensions
        if traits.expands:
            vector = (self.tile(kind, rows, 1) if traits.by_row
                      else self.tile(kind, 1, columns, physical))
            block.sources = block.sources + [vector] if traits.kernel else [vector]
        if may_widen:
            block.attributes = {"type": self.choice([NONE, kind, FP32]), "pad": self.randrange(4)}
            block.results[0][1] *= self.choice([1, 2])
        elif not traits.expands or kind == FP64:
            block.attributes = {"pad": self.randrange(4)}
        return block

    def conversion(self, name):
        if name != "TCVT":
            integer = self.choice([S8, U8])
            kind, into = (FP32, integer) if name == "TQUANT" else (integer, FP32)
            block = self.plain(name, kind, 1)
            block.attributes = {"type": into, "rounding": self.randrange(8),
                                "saturate": name == "TQUANT" and self.rng(0.5)}
            block.scalars = [self.value(FP32) & ~(self.rng(0.9) << 31),
                             self.randrange(-130, 260)]
            return block
        kind, into = self.choice([self.choices(INTEGERS + [S4, U4], k=2), self.choices(TYPES, k=2),
                                  [self.choice([FP16, BF16, FP32]), E8M0],
                                  [self.choice(TYPES)] * 2])
        layouts = self.choice([pair for pair in LAYOUT_CODES if max(pair) < M16])
        physical = 64 if max(layouts) >= ZN else 16
        source = self.tile(kind, *self.size(), physical, layouts[0], 2 * physical * BITS[kind])
        return Block(name, kind, [source.valid_columns, source.valid_rows, physical], [source],
                     [[1, 2 * physical * BITS[into]]],
                     attributes={"type": into, "layout": LAYOUT_CODES[layouts],
                                 "pad": self.randrange(4), "rounding": self.randrange(8),
                                 "saturate": self.rng(0.5)})

    def rearrangement(self, name):
        layout = self.choice([ND, ND, DN, ZN, NZ])
        kind = self.choice(TYPES) if layout == ND else FP64
        block = self.plain(name, kind, 1, layout)
        source, (rows, columns) = block.sources[0], self.size()
        if name == "TCONCAT":
            block.sources.append(self.tile(kind, source.valid_rows, columns))
            block.dimensions = [source.valid_columns + columns, None, 16]
            block.results[0][1] = 2048
        elif name == "TEXTRACT":
            block.sources = [self.tile(kind, 6, 7)]
            block.dimensions[:2] = self.randrange(4), self.randrange(4)
        elif name == "TINSERT":
            old = self.tile(kind, 2, 2, 4, layout)
            block.sources = [old, self.tile(kind, self.randint(1, 2), self.randint(1, 2))]
            block.dimensions, block.results = [None] * 3, [[1, old.capacity]]
        elif name == "TTRANS":
            block.dimensions = [source.valid_rows, source.valid_columns, 4]
            block.results[0][1] = 1024
        elif name == "TFILLPAD":
            block.dimensions[1] += self.randrange(2)
            block.results[0][1] *= self.choice([1, 2, 2])
            block.dimensions[2] *= self.choice([1, 1, 2])
            block.scalars = [self.value(U64)]
        elif name in ("TGATHER", "TSCATTER"):
            index = self.choice(INTEGERS)
            block.sources.append(self.tile(index, source.valid_rows, source.valid_columns))
            orders = [self.sample(range(source.valid_rows), source.valid_rows)
                      for _ in range(source.valid_columns)]
            block.sources[1].data = [list(row) for row in zip(*orders)]
            block.dimensions[1] += name == "TSCATTER" and self.rng(0.3)
        elif name == "GMOV":
            block.dimensions, block.scalars = [None] * 3, [self.randrange(4)]
        elif name in ("TPARTADD", "TPARTMUL", "TPARTMAX", "TPARTMIN"):
            block = self.plain(name, self.choice(INTEGERS + [FP16, FP32]), 1)
            columns, rows, _ = block.dimensions
            block.sources.insert(self.randrange(2), self.tile(block.type, self.randint(1, rows),
                                                              self.randint(1, columns)))
        elif name == "TMOV" and self.rng(0.3):
            block.type = NONE
        return block

    def irregular(self, name):
        if name in ("TCI", "TTRI"):
            block = self.plain(name, self.choice([S32, S16, U32, U16, FP32, FP16]), 0)
            block.scalars = [self.choice([self.randrange(-3, 4)] * 4 + [65535, -65535, -65536]),
                             self.randrange(2)]
            block.dimensions[1] = 1 if name == "TCI" else block.dimensions[1]
            return block
        if name == "THISTOGRAM":
            kind = self.choice([U16, U32])
            source = self.tile(kind, *self.size(), value=lambda: self.getrandbits(BITS[kind])
                               & 0x01010183 & (1 << BITS[kind]) - 1)
            prefix = self.tile(U8, self.randint(1, 4), 1, value=lambda: self.randrange(2))
            return Block(name, kind, sources=[source, prefix], results=[[1, 4096]],
                         attributes={"type": U32, "pad": self.randrange(BITS[kind] // 8)})
        kind, descending = self.choice([FP32, FP16]), self.randrange(2)
        block = Block(name, kind, scalars=[descending])
        if name == "TSORT":
            block.sources = [self.tile(kind, self.randint(1, 2), self.randint(1, 5))]
            block.dimensions[0] = self.choice([None, 0, 1, 2, 3, 64, 65])
            block.results = [[1, 128], [self.randint(1, 2), 128 * 32 // BITS[kind]]]
            return block
        block.sources = [self.tile(kind, 1, self.randint(1, 4)) for _ in range(2)]
        block.results = [[1, 128]]
        top = 1 << BITS[kind] - 1
        for tile in block.sources:
            tile.data[0].sort(key=lambda bits: top - bits if bits & top else bits,
                              reverse=descending)
        return block

    def addresses(self, block):
        block.memory = [self.getrandbits(64) for _ in MEMORY]
        block.scalars = [self.choice([0x100] * 8 + [0x101, 0xfe0]), self.choice([0, 64, 64, 68])]
        block.registers = {(pe, 2): 0x100 + 0x40 * pe for pe in (1, 2, 3)}
        return block

    def strided(self, name):
        kind, layout = self.choice(TYPES), self.choice([ND, ND, DN, ZN, NZ, M16, M32, N8])
        if layout >= M16 and name != "TPREFETCH":
            source = self.tile(self.choice([code for code in TYPES if BITS[code] < 64]),
                               *self.size(), layout=layout)
            block = Block(name, source.type, [source.valid_columns, source.valid_rows, None],
                          [source], [[1, self.choice([128, 1024])]])
            pair = (ND, layout) if name == "TLOAD" else (layout, ND)
            block.attributes = {"type": self.choice([NONE] * 9 + [source.type]),
                                "layout": LAYOUT_CODES[pair], "pad": self.randrange(4)}
        else:
            block = self.plain(name, kind, 1, layout % M16)
        block.sources = block.sources if name == "TSTORE" else []
        block.results = block.results if name == "TLOAD" else []
        return self.addresses(block)

    def indexed(self, name):
        block = self.addresses(self.plain(name, self.choice(TYPES), 2))
        columns, rows, _ = block.dimensions
        index = self.choice(INTEGERS)
        places = iter(self.sample(range(-8, 16) if index <= S8 else range(24), 24))
        offsets = self.tile(index, rows, columns, value=lambda: 8 * next(places) % 2**BITS[index])
        block.scalars = [block.scalars[0] + 0x80]
        if name == "MGATHER_CAS":
            block.memory = [block.sources[0].data[0][0]] * len(MEMORY)
            block.sources.insert(0, offsets)
        elif TRAITS[name].scatters:
            block.sources[1], block.results = offsets, []
        else:
            block.sources = [offsets]
        if TRAITS[name].masked:
            block.sources.append(self.tile(NONE, rows, columns))
        if TRAITS[name].gathers:
            block.attributes = {"pad": self.randrange(4)}
        return block

    def shared(self, name):
        layout = self.choice([ND, DN, ZN, NZ])
        kind = self.choice(TYPES if layout < ZN else [FP64, U64, S32])
        physical = 256 // BITS[kind] * (self.randint(1, 2) if layout >= ZN else 1)
        rows = 16 if layout >= ZN else 4
        old, new = (self.tile(kind, rows - 1, min(physical, 8), physical, layout) for _ in range(2))
        block = Block(name, kind, [old.valid_columns, old.valid_rows, old.columns])
        if layout != ND:
            block.attributes = {"layout": LAYOUT_CODES[ND, layout]}
        block.mode = self.choice([7, 7, *range(1, 8)])
        if name in ("TLOAD", "TMOV.INSERT", "TMOV.PUBLISH"):
            old.pe_mask = self.choice([15, 15, 12])
            block.shared = [(self.choice([old, None]), old.capacity.bit_length() - 7)]
            block.sources = [] if name == "TLOAD" else [new]
        else:
            block.shared = [(old, 0)]
            block.results = [[1, old.capacity]] * (name in ("TMOV.BROADCAST", "TMOV.EXTRACT"))
            if self.rng(0.5):
                block.dimensions = self.choice([[None] * 3, [2, 2, None]])
        if name in ("TLOAD", "TSTORE", "TSTORE.SPART"):
            self.addresses(block).scalars[1] = 8
        return block

    def fp19(self):
        return self.randrange(115, 130) << 10 | self.choice([0, self.getrandbits(10)])

    def parameter(self, offset):
        if offset == "shift":
            return self.randrange(16) << 32
        return self.fp19() << 13 | self.getrandbits(offset) << 37

    def add_post_process(self, block, kind, rows, columns):
        modes = {S32: S32_MODES, FP32: FP32_MODES}.get(kind, {})
        mode = self.choice([0, 0, 0, *modes])
        where, offset = modes.get(mode, ("", 0))
        fields = block.post_process
        fields.update(mode=mode, relu=self.choice([0, 0, 1, 2, 3]), row_max=self.rng(0.3),
                      group_max=self.rng(0.3))
        fields.update(row_init=fields["row_max"] and self.rng(0.5),
                      group=fields["group_max"] * self.choice([1, 1, 2, 9]),
                      max_abs=(fields["row_max"] or fields["group_max"]) and self.rng(0.5))
        block.results += [[2, 256]] * fields["row_max"] + [[3, 256]] * fields["group_max"]
        if fields["row_init"]:
            block.sources.append(self.tile(kind, rows, 1))
        block.scalars = []
        for place, make in ((where, lambda: self.parameter(offset)),
                            ({2: "s", 3: "t"}.get(fields["relu"]), self.fp19)):
            if place == "t":
                block.sources.append(self.tile(U64, 1, columns, value=make))
            elif place == "s":
                block.scalars.append(make())

    def matrix(self, name):
        traits = TRAITS[name]
        mx = traits.scaled
        family = ([FP16, BF16, E4M3, E5M2, E2M1, E1M2] if mx else
                  self.choice([[S8, S16], [S8, S16], [U8, U16, U4], [FP32, FP16, HIF8, E4M3]]))
        left, right = self.choices(family, k=2)
        kind = {S8: S32, U8: U32}.get(family[0], FP32)
        shared = 0 if traits.one_row else self.choice([0, 0, 1, 2])
        m, n, k = (self.choice(sizes if shared else range(1, sizes[-1] + 1))
                   for sizes in ([1, 2, 4], [1, 4, 16], [1, 2, 4]))
        if self.rng(0.1):
            m, n, k = self.choice([(16, 2, 2), (32, 2, 1), (64, 1, 1), (1, 2, 64)])
        m = 1 if traits.one_row else m
        layout, blocks = self.choice([M16, M32]), (k + 31) // 32
        block = Block(name, left, [m, n, k], results=[[1, 2048]], post_process={},
                      attributes={"type": right, "rounding": self.randrange(8),
                                  "saturate": self.rng(0.5)})
        if traits.accumulates:
            block.sources.append(self.tile(kind, m, n, layout=layout))
        for side, factor, size, cube, is_shared in (("a", left, (m, k), layout, shared == 2),
                                                    ("b", right, (k, n), N8, shared)):
            if is_shared and self.rng(0.5):
                block.post_process["transpose_" + side], size = 1, size[::-1]
            # The ASL can follow a floating product only if it is zero.
            fixed = (lambda: int(side == "a")) if kind == FP32 and not mx else None
            tiles = [self.tile(factor, *size, layout=ND if is_shared else cube, value=fixed)]
            if mx and BITS[factor] < 16:
                tiles.append(self.tile(E8M0, *((m, blocks) if side == "a" else (blocks, n))))
            if is_shared:
                block.shared += [(tile, 0) for tile in tiles]
            else:
                block.sources += tiles
        if traits.biased:
            block.sources.append(self.tile(kind, 1, n))
        self.add_post_process(block, kind, m, n)
        return block

    def legal(self, name):
        if name in SHARED_FORMS or (name in ("TLOAD", "TSTORE") and self.rng(0.3)):
            return self.shared(name)
        family, selector = OPERATIONS[name]
        if family == "CUBE":
            return self.matrix(name)
        if TRAITS[name].gathers or TRAITS[name].scatters:
            return self.indexed(name)
        if name in ("TLOAD", "TSTORE", "TPREFETCH"):
            return self.strided(name)
        if name in ("TCVT", "TQUANT", "TDEQUANT"):
            return self.conversion(name)
        if name in ("TCI", "TTRI", "THISTOGRAM", "TSORT", "TMRGSORT"):
            return self.irregular(name)
        if family == "TLSU" or selector >= 0x60:
            return self.rearrangement(name)
        return self.along_lines(name) if selector >= 0x40 else self.elementwise(name)
