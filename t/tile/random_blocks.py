"""Seeded blocks for every tile operation: a legal one, which is then often damaged in one way."""

from blocks import (DN, M16, M32, N8, ND, NONE, OPERATIONS, PE_MASKS, SHARED_FORMS, U8, U16, Block,
                    Tile)
from legal_blocks import INTEGERS, LAYOUT_CODES, TYPES, LegalMaker


class Maker(LegalMaker):
    def damage_tile(self, tile):
        rows, columns = tile.valid_rows, tile.valid_columns
        how = self.randrange(9)
        if how == 0:
            tile.data[self.randrange(rows)][self.randrange(columns)] = self.choice(
                [None, None, 0, 1, self.value(tile.type)])
        elif how == 1:
            tile.capacity *= 2
        elif how == 2:
            tile.pe_mask = self.choice(PE_MASKS[1:])
        else:
            kind = self.choice([NONE, self.choice(TYPES)]) if how < 5 else tile.type
            other = self.tile(kind, max(1, rows + (how == 5) * self.choice([-1, 1])),
                              max(1, columns + (how == 6) * self.choice([-1, 1])))
            other.columns = max(other.columns, tile.columns) * (2 if how == 7 else 1)
            other.capacity = max(other.capacity, tile.capacity) * (2 if how == 7 else 1)
            other.layout = self.choice([ND, DN, M16, M32, N8]) if how == 8 else tile.layout
            vars(tile).update(vars(other))

    def damage(self, block):
        tiles = [tile for tile in block.sources + [tile for tile, _ in block.shared] if tile]
        how = self.randrange(22)
        if how < 5 and tiles:
            self.damage_tile(self.choice(tiles))
        elif how < 8:
            place = self.randrange(3)
            size = block.dimensions[place] or 1
            block.dimensions[place] = self.choice([None, None, 0, 1, size + 1, size - 1, 2 * size])
        elif how < 11:
            key, values = self.choice([
                ("type", TYPES), ("type", [0, NONE]), ("layout", [*LAYOUT_CODES.values()]),
                ("pad", range(4)), ("compare", range(6)), ("rounding", range(8)),
                ("saturate", [1]), ("canonicalize", [1]), ("pad", [0])])
            block.attributes = {**(block.attributes or {}), key: self.choice(values)}
        elif how == 11:
            block.type = self.choice(TYPES)
        elif how == 12:
            flipped = [value ^ self.rng(0.5) << self.randrange(64)
                       for value in block.scalars or []]
            block.scalars = self.choice([None, [], flipped, flipped, (flipped + [1])[:3]])
        elif how == 13 and block.results:
            self.choice(block.results)[1] = 128 << self.randrange(6)
        elif how == 14:
            block.sources = self.choice([block.sources[:-1], block.sources + tiles[:1],
                                         block.sources[:-1] + [None], block.sources[::-1]])
        elif how == 15:
            block.results = self.choice([block.results[:-1], block.results + [[2, 128]],
                                         [[0, size] for _, size in block.results]])
        elif how == 16:
            setattr(block, *self.choice([("grouping", (1,)), ("grouping", (1, 1, 1)),
                                         ("results_first", True), ("terminated", False)]))
        elif how == 17:
            block.mode, block.shared_mode = self.randrange(8), self.choice([None, None, 7])
        elif how == 18:
            block.shared = self.choice([block.shared[1:], (block.shared + [(None, 0)])[:4],
                                        [(tile, int(not size)) for tile, size in block.shared]])
        elif how == 19:
            block.attributes = None
        elif how == 20 and block.post_process is not None:
            block.post_process = self.choice([None, {}, {**block.post_process, "transpose_a": 1},
                                              {**block.post_process, "transpose_b": 1}])
        else:
            self.crowd(block)

    def crowd(self, block):
        """Leaves no room, which shows whether a check comes before allocation or after it."""
        if self.rng(0.5):
            block.others.update({number: Tile(U8, [[None]], 1) for number in range(16, 32)})
        else:
            tiles = [*block.sources, *block.others.values(), *(tile for tile, _ in block.shared)]
            used = sum(tile.capacity * tile.pe_mask.bit_count() for tile in tiles if tile)
            spare = 128 * self.choice([0, 1, 4, 8])
            block.others[60] = Tile(U16, [[None]], 1, 65536, pe_mask=14)
            block.others[61] = Tile(U16, [[None]], 1, max(128, 65536 - used - spare), pe_mask=1)

    def chain(self, block):
        """Has an earlier block make what cannot be set: a real predicate or an unpublished tile."""
        tile = block.shared[0][0] if block.shared else block.sources and block.sources[0]
        if not tile or tile.layout != ND:
            return
        if block.shared:
            block.others[40], block.shared[0] = tile, (None, block.shared[0][1])
            block.before = [
                Block(form, tile.type, numbers=[40],
                      shared=[(None, tile.capacity.bit_length() - 7)])
                for form in self.choice([["TMOV.INSERT"], ["TMOV.INSERT", "TMOV.PUBLISH"]])]
            return
        kind = block.type if block.type in INTEGERS else U8
        size = tile.valid_rows, tile.valid_columns, tile.columns
        block.others.update({40: self.tile(kind, *size), 41: self.tile(kind, *size)})
        block.before = [Block("TCMP", kind, [size[1], size[0], size[2]], numbers=[40, 41],
                              results=[[0, block.others[40].capacity]],
                              attributes={"compare": 2, "pad": self.randrange(4)})]
        block.sources[0] = None

    def block(self, name):
        block = self.legal(name)
        selects = name in ("TSEL", "TSELS")
        if self.rng(0.4 if block.shared or block.type == U8 or selects else 0.02):
            self.chain(block)
        for _ in range(self.choice([0, 0, 1, 1, 1, 2])):
            self.damage(block)
        if self.rng(0.08):
            self.crowd(block)
        return block


def random_blocks(seed, rounds, names=None):
    maker = Maker(seed)
    return [maker.block(name) for _ in range(rounds)
            for name in names or [*OPERATIONS, *SHARED_FORMS]]
