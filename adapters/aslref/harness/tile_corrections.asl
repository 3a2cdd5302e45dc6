// Readings about tiles that the ASL does not take. See block_corrections.asl.

pure func TileOperationDATRFieldsLegal(operation: integer {0..PTO_TILE_OPERATION_COUNT-1},
                                       compare: bits(3), pad: bits(2), saturate: boolean,
                                       canonicalize: boolean, format: bits(5), rounding: bits(3),
                                       layout: bits(5)) => boolean
begin
    let is_none = AVS_TAKES_DTYPE_NONE_ACCEPTED && format == DTYPE_NONE;
    return Upstream_TileOperationDATRFieldsLegal(operation, compare, pad, saturate, canonicalize,
                                                 if is_none then '00000' else format, rounding,
                                                 layout);
end;

// For each source code, the register that it names, plus one. 0 is an empty position.
var avs_named_tiles: array [[PTO_TILE_REGISTER_COUNT]] of integer;

// A hand with an empty position has a free register, which the ASL refuses as a source.
func AvsResolveSource(code: TileIndex) => TileIndex
begin
    if avs_named_tiles[[code]] != 0 then
        return (avs_named_tiles[[code]] - 1) as TileIndex;
    end;
    for index = PTO_TILE_REGISTER_COUNT - 1 downto 0 do
        if !_Tiles[[index]].allocated then
            return index;
        end;
    end;
    unreachable;
end;

func AvsPushTile(index: TileIndex)
begin
    let newest = index - (index MOD 16);
    for code = newest + 15 downto newest + 1 do
        avs_named_tiles[[code]] = avs_named_tiles[[code - 1]];
    end;
    avs_named_tiles[[newest]] = index + 1;
end;

func AvsRequireUnread(index: TileIndex)
begin
    for at = 0 to BundleTileBindingCount() - 1 do
        let binding = _BundleTileBindings[[at]];
        if (binding.source0_valid && binding.source0 == index) ||
           (binding.source1_valid && binding.source1 == index) then
            AvsRefuseBound("a block that reads the tile which it frees");
        end;
    end;
end;

// Frees each tile that the block's results will push out of its hand.
func AvsFreeOldestTiles()
begin
    var pushes: array [[4]] of integer;
    for at = 0 to BundleTileBindingCount() - 1 do
        if _BundleTileBindings[[at]].destination_valid then
            let hand = UInt(_BundleTileBindings[[at]].destination_hand);
            let oldest = avs_named_tiles[[(hand * 16 + 15) - pushes[[hand]]]];
            pushes[[hand]] = pushes[[hand]] + 1;
            if oldest != 0 then
                AvsRequireUnread((oldest - 1) as TileIndex);
                ReleaseTile((oldest - 1) as TileIndex);
            end;
        end;
    end;
end;

// Erratum 34 is about the code as it was written, not the register that it names.
var avs_first_source_code: TileIndex;

func ExecuteBundleTileOperationWithAcceptedApplicabilityRules(
    rules: NumericApplicabilityRuleSet) => boolean
begin
    avs_first_source_code = _BundleTileBindings[[0]].source0;
    if !AVS_TAKES_RELATIVE_TILE_SOURCES then
        return Upstream_ExecuteBundleTileOperationWithAcceptedApplicabilityRules(rules);
    end;
    let written = _BundleTileBindings;
    let tiles = _Tiles;
    let masks = _TileAllocationMasks;
    for at = 0 to BundleTileBindingCount() - 1 do
        if written[[at]].source0_valid then
            _BundleTileBindings[[at]].source0 = AvsResolveSource(written[[at]].source0);
        end;
        if written[[at]].source1_valid then
            _BundleTileBindings[[at]].source1 = AvsResolveSource(written[[at]].source1);
        end;
    end;
    if AVS_TAKES_FULL_HAND_FREES_OLDEST then
        AvsFreeOldestTiles();
    end;
    if !Upstream_ExecuteBundleTileOperationWithAcceptedApplicabilityRules(rules) then
        _BundleTileBindings = written;
        _TrapContexts[[CurrentACR()]].bundle_tile_bindings = written;
        _Tiles = tiles;
        _TileAllocationMasks = masks;
        return FALSE;
    end;
    for at = 0 to BundleTileBindingCount() - 1 do
        if _BundleTileBindings[[at]].destination_allocated_by_bundle then
            AvsPushTile(_BundleTileBindings[[at]].destination);
        end;
    end;
    return TRUE;
end;

readonly func BundleMatrixAccumulatorDestinationIndicesDistinct(function: integer {0..31}) => boolean
begin
    if !TileMatrixFunctionUsesAccumulator(function) then
        return TRUE;
    end;
    let (has_result, hand) = BundleMatrixPrimaryDestinationHand();
    return has_result && (AVS_TAKES_ACCUMULATOR_HAND_ACCEPTED || avs_first_source_code != hand);
end;

readonly func TileCapacityInUse() => integer
begin
    return if AVS_TAKES_TILE_FILE_HOLDS_ALL then 0 else Upstream_TileCapacityInUse();
end;

readonly func TileCapacityInUseExcept(excluded: TileIndex) => integer
begin
    return if AVS_TAKES_TILE_FILE_HOLDS_ALL then 0 else Upstream_TileCapacityInUseExcept(excluded);
end;
