// The names of isa/tile_state_names.def. See state.asl for how a name finds its functions.

// The members that a case has set so far. Setting `allocated` makes a tile of them.
type AvsTileRequest of record {
    format: bits(5),
    layout: integer,
    capacity: integer,
    columns: integer,
    valid_rows: integer,
    valid_columns: integer,
    pe_mask: bits(4)
};

var avs_tile_requests: array [[PTO_TILE_REGISTER_COUNT]] of AvsTileRequest;
var avs_shared_requests: array [[PTO_SHARED_TILE_COUNT]] of AvsTileRequest;

constant AVS_PREDICATE_TYPE = 31;

func AvsRequireTile(possible: boolean)
begin
    if !possible then
        throw AvsRefusal { reason = "the ASL cannot hold such a tile" };
    end;
end;

func AvsLayout(code: integer) => TileLayout
begin
    case code of
        when 0 => return TileLayout_RowMajor;
        when 1 => return TileLayout_ColumnMajor;
        when 2 => return TileLayout_ZN;
        when 3 => return TileLayout_NZ;
        when 4 => return TileLayout_CUBE_M16;
        when 5 => return TileLayout_CUBE_M32;
        when 6 => return TileLayout_CUBE_N8;
        otherwise => return TileLayout_ImplementationDefined;
    end;
end;

func AvsLayoutCode(tile: TileInfo) => Word
begin
    for code = 0 to 6 do
        if AvsLayout(code) == tile.layout then
            return code[63:0];
        end;
    end;
    throw AvsRefusal { reason = "the layout is implementation-defined" };
end;

func AvsTypeCode(tile: TileInfo) => Word
begin
    if tile.storage_kind == TileStorage_Predicate then
        return AVS_PREDICATE_TYPE[63:0];
    end;
    return ZeroExtend{64}(TileDataTypeToEncoding(tile.data_type));
end;

// The specification asserts what is checked here, and a failed assertion would end the run.
func AvsRequireRoom(request: AvsTileRequest)
begin
    AvsRequireTile(request.pe_mask != '0000' && request.layout <= 6 &&
                   CoreTileCapacityInUse() + TileCoreAllocationBytes(request.pe_mask, request.capacity)
                       <= TileCapacityLimitBytes());
end;

func AvsSet_tile_allocated(at: integer, value: Word)
begin
    let index = at as TileIndex;
    if _Tiles[[index]].allocated then
        ReleaseTile(index);
    end;
    avs_named_tiles[[at]] = if IsZero(value) then 0 else at + 1;
    if IsZero(value) then
        return;
    end;
    let request = avs_tile_requests[[at]];
    AvsRequireRoom(request);
    let capacity = request.capacity as integer {0..262144};
    let columns = request.columns as integer {0..65535};
    let valid_rows = request.valid_rows as integer {0..65535};
    let valid_columns = request.valid_columns as integer {0..65535};
    let layout = AvsLayout(request.layout);
    AvsRequireTile(TileCapacityIsLegal(capacity));
    if UInt(request.format) == AVS_PREDICATE_TYPE then
        let rows = valid_rows;
        AvsRequireTile(layout == TileLayout_RowMajor && rows > 0 && columns > 0 &&
                       valid_columns <= columns && rows * columns <= Min(capacity * 8, 16384));
        ConfigurePredicateTileForMask(index, capacity, rows, columns, valid_rows, valid_columns,
                                      request.pe_mask);
        return;
    end;
    AvsRequireTile(TileDataTypeEncodingValid(request.format));
    let format = TileDataTypeFromEncoding(request.format);
    if TileLayoutIsCube(layout) then
        AvsRequireTile(ConfigureCubeTileForMask(index, capacity, valid_rows, valid_columns, format,
                                                layout, TileLocation_Matrix, request.pe_mask));
    else
        AvsRequireTile(TileDescriptorShapeLegal(capacity, columns, valid_rows, valid_columns, format));
        ConfigureTileForMask(index, capacity, DerivedTileRows(capacity, columns, format), columns,
                             valid_rows, valid_columns, format, layout, TileLocation_Any,
                             request.pe_mask);
    end;
end;

func AvsSet_shared_allocated(at: integer, value: Word)
begin
    _SharedTiles[[at]] = avs_reset__SharedTiles[[at]];
    if IsZero(value) then
        return;
    end;
    let request = avs_shared_requests[[at]];
    AvsRequireRoom(request);
    AvsRequireTile(TileDataTypeEncodingValid(request.format));
    var tile = _SharedTiles[[at]].tile;
    tile.allocated = TRUE;
    tile.data_type = TileDataTypeFromEncoding(request.format);
    tile.layout = AvsLayout(request.layout);
    tile.location = TileLocation_Any;
    tile.capacity_bytes = request.capacity as integer {0..262144};
    tile.columns = request.columns as integer {0..65535};
    tile.valid_rows = request.valid_rows as integer {0..65535};
    tile.valid_columns = request.valid_columns as integer {0..65535};
    tile.rows = DerivedTileRows(tile.capacity_bytes, tile.columns, tile.data_type);
    AvsRequireTile(SharedTileCapacityIsLegal(tile.capacity_bytes) && !TileLayoutIsCube(tile.layout) &&
                   TileDescriptorShapeLegal(tile.capacity_bytes, tile.columns, tile.valid_rows,
                                            tile.valid_columns, tile.data_type));
    AvsRequireTile(AtomicUpdateSharedTile(at[7:0], tile, request.pe_mask));
end;

// The index of an element is the tile's number, then 16 bits of row, then 16 bits of column.
func AvsHasElement(tile: TileInfo, at: integer) => boolean
begin
    return tile.allocated && UInt(at[31:16]) < tile.rows && UInt(at[15:0]) < tile.columns &&
           (TileLayoutIsCube(tile.layout) || TileGenericIndexingPermitted(tile));
end;

func AvsElement(tile: TileInfo, at: integer) => Word
begin
    let row = UInt(at[31:16]);
    let column = UInt(at[15:0]);
    if AvsHasElement(tile, at) then
        if tile.storage_kind == TileStorage_Predicate then
            if tile.defined_elements[TilePredicateLogicalIndex(tile, row, column)] == '1' then
                return AvsWord(TilePredicateBitFromInfo(tile, row, column));
            end;
        else
            let element = TileLogicalLinearIndex(tile, row, column);
            if TileLogicalElementDefined(tile, element) then
                return TileRawElementValue(TileReadLogicalElement(tile, element), tile.data_type);
            end;
        end;
    end;
    throw AvsRefusal { reason = "" };
end;

// An element is held as a load would leave it, which extends the sign of a signed one.
func AvsAsLoaded(tile: TileInfo, value: Word) => Word
begin
    return DecodeTileMemoryElementRaw(TileRawElementValue(value, tile.data_type), tile.data_type, FALSE);
end;

func AvsGet_tile_element(at: integer) => Word
begin
    return AvsElement(_Tiles[[UInt(at[37:32])]], at);
end;

func AvsSet_tile_element(at: integer, value: Word)
begin
    let index = UInt(at[37:32]);
    let tile = _Tiles[[index]];
    let row = UInt(at[31:16]);
    let column = UInt(at[15:0]);
    AvsRequireTile(AvsHasElement(tile, at));
    if tile.storage_kind == TileStorage_Predicate then
        AvsRequireTile(row < tile.valid_rows && column < tile.valid_columns);
        WriteTilePredicateBit(index, row, column, value[0] == '1');
    else
        WriteTileElement(index, row, column, AvsAsLoaded(tile, value));
    end;
end;

func AvsGet_shared_element(at: integer) => Word
begin
    let shared = _SharedTiles[[UInt(at[39:32])]];
    let value = AvsElement(shared.tile, at);
    let element = TileLogicalLinearIndex(shared.tile, UInt(at[31:16]), UInt(at[15:0]));
    let owner = SharedTileElementRegion(shared.tile, element);
    if shared.initialized_mask[PTOPEMaskBitOfPEIdentity(owner)] == '0' then
        throw AvsRefusal { reason = "" };
    end;
    return value;
end;

func AvsSet_shared_element(at: integer, value: Word)
begin
    let index = UInt(at[39:32]);
    let tile = _SharedTiles[[index]].tile;
    AvsRequireTile(AvsHasElement(tile, at));
    let element = TileLogicalLinearIndex(tile, UInt(at[31:16]), UInt(at[15:0]));
    _SharedTiles[[index]].tile = TileInfoWithLogicalElement(tile, element, AvsAsLoaded(tile, value));
end;
