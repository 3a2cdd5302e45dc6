// The plain members of tiles and Shared tiles. One of a tile that does not exist reads as 0.
// Setting one releases the tile, until `allocated` is set again.

func AvsMember(tile: TileInfo, value: Word) => Word
begin
    return if tile.allocated then value else 0[63:0];
end;

func AvsGet_tile_allocated(at: integer) => Word
begin
    return AvsWord(_Tiles[[at]].allocated);
end;

func AvsGet_tile_type(at: integer) => Word
begin
    return AvsMember(_Tiles[[at]], AvsTypeCode(_Tiles[[at]]));
end;

func AvsSet_tile_type(at: integer, value: Word)
begin
    AvsSet_tile_allocated(at, AvsWord(FALSE));
    avs_tile_requests[[at]].format = value[4:0];
end;

func AvsGet_tile_layout(at: integer) => Word
begin
    return AvsMember(_Tiles[[at]], AvsLayoutCode(_Tiles[[at]]));
end;

func AvsSet_tile_layout(at: integer, value: Word)
begin
    AvsSet_tile_allocated(at, AvsWord(FALSE));
    avs_tile_requests[[at]].layout = UInt(value);
end;

func AvsGet_tile_capacity(at: integer) => Word
begin
    return AvsMember(_Tiles[[at]], _Tiles[[at]].capacity_bytes[63:0]);
end;

func AvsSet_tile_capacity(at: integer, value: Word)
begin
    AvsSet_tile_allocated(at, AvsWord(FALSE));
    avs_tile_requests[[at]].capacity = UInt(value);
end;

func AvsGet_tile_columns(at: integer) => Word
begin
    return AvsMember(_Tiles[[at]], _Tiles[[at]].columns[63:0]);
end;

func AvsSet_tile_columns(at: integer, value: Word)
begin
    AvsSet_tile_allocated(at, AvsWord(FALSE));
    avs_tile_requests[[at]].columns = UInt(value);
end;

func AvsGet_tile_valid_rows(at: integer) => Word
begin
    return AvsMember(_Tiles[[at]], _Tiles[[at]].valid_rows[63:0]);
end;

func AvsSet_tile_valid_rows(at: integer, value: Word)
begin
    AvsSet_tile_allocated(at, AvsWord(FALSE));
    avs_tile_requests[[at]].valid_rows = UInt(value);
end;

func AvsGet_tile_valid_columns(at: integer) => Word
begin
    return AvsMember(_Tiles[[at]], _Tiles[[at]].valid_columns[63:0]);
end;

func AvsSet_tile_valid_columns(at: integer, value: Word)
begin
    AvsSet_tile_allocated(at, AvsWord(FALSE));
    avs_tile_requests[[at]].valid_columns = UInt(value);
end;

func AvsGet_tile_pe_mask(at: integer) => Word
begin
    return AvsMember(_Tiles[[at]], ZeroExtend{64}(_TileAllocationMasks[[at]]));
end;

func AvsSet_tile_pe_mask(at: integer, value: Word)
begin
    AvsSet_tile_allocated(at, AvsWord(FALSE));
    avs_tile_requests[[at]].pe_mask = value[3:0];
end;

func AvsGet_shared_allocated(at: integer) => Word
begin
    return AvsWord(_SharedTiles[[at]].tile.allocated);
end;

func AvsGet_shared_type(at: integer) => Word
begin
    return AvsMember(_SharedTiles[[at]].tile, AvsTypeCode(_SharedTiles[[at]].tile));
end;

func AvsSet_shared_type(at: integer, value: Word)
begin
    AvsSet_shared_allocated(at, AvsWord(FALSE));
    avs_shared_requests[[at]].format = value[4:0];
end;

func AvsGet_shared_layout(at: integer) => Word
begin
    return AvsMember(_SharedTiles[[at]].tile, AvsLayoutCode(_SharedTiles[[at]].tile));
end;

func AvsSet_shared_layout(at: integer, value: Word)
begin
    AvsSet_shared_allocated(at, AvsWord(FALSE));
    avs_shared_requests[[at]].layout = UInt(value);
end;

func AvsGet_shared_capacity(at: integer) => Word
begin
    return AvsMember(_SharedTiles[[at]].tile, _SharedTiles[[at]].tile.capacity_bytes[63:0]);
end;

func AvsSet_shared_capacity(at: integer, value: Word)
begin
    AvsSet_shared_allocated(at, AvsWord(FALSE));
    avs_shared_requests[[at]].capacity = UInt(value);
end;

func AvsGet_shared_columns(at: integer) => Word
begin
    return AvsMember(_SharedTiles[[at]].tile, _SharedTiles[[at]].tile.columns[63:0]);
end;

func AvsSet_shared_columns(at: integer, value: Word)
begin
    AvsSet_shared_allocated(at, AvsWord(FALSE));
    avs_shared_requests[[at]].columns = UInt(value);
end;

func AvsGet_shared_valid_rows(at: integer) => Word
begin
    return AvsMember(_SharedTiles[[at]].tile, _SharedTiles[[at]].tile.valid_rows[63:0]);
end;

func AvsSet_shared_valid_rows(at: integer, value: Word)
begin
    AvsSet_shared_allocated(at, AvsWord(FALSE));
    avs_shared_requests[[at]].valid_rows = UInt(value);
end;

func AvsGet_shared_valid_columns(at: integer) => Word
begin
    return AvsMember(_SharedTiles[[at]].tile, _SharedTiles[[at]].tile.valid_columns[63:0]);
end;

func AvsSet_shared_valid_columns(at: integer, value: Word)
begin
    AvsSet_shared_allocated(at, AvsWord(FALSE));
    avs_shared_requests[[at]].valid_columns = UInt(value);
end;

func AvsGet_shared_pe_mask(at: integer) => Word
begin
    return AvsMember(_SharedTiles[[at]].tile, ZeroExtend{64}(_SharedTiles[[at]].allocation_mask));
end;

func AvsSet_shared_pe_mask(at: integer, value: Word)
begin
    AvsSet_shared_allocated(at, AvsWord(FALSE));
    avs_shared_requests[[at]].pe_mask = value[3:0];
end;
