// The sizes of the ASL model are not the architecture's. A step that a size decides stops its case.
// Each function with a name from the specification takes its place; Upstream_NAME is the original.

var avs_memory_limit: Word;

readonly func AvsIsPastLimit(address: Word, size: integer) => boolean
begin
    return !IsZero(avs_memory_limit) && UInt(address) + size > UInt(avs_memory_limit);
end;

// The specification leaves this to the implementation, and takes the page fault itself.
readonly func DataAccessPermitted(address: Word, size: integer {1..262144},
                                  write: boolean) => boolean
begin
    return !AvsIsPastLimit(address, size) && Upstream_DataAccessPermitted(address, size, write);
end;

noreturn func AvsRefuseBound(what: string)
begin
    throw AvsRefusal { reason = "a bound of the ASL model: " ++ what };
end;

func ProbeDataAccess(address: Word, size: integer {1..262144}, alignment: integer {1,2,4,8},
                     write: boolean) => DataAccessProbe
begin
    let probe = Upstream_ProbeDataAccess(address, size, alignment, write);
    if probe.fault == Fault_DataPage && !AvsIsPastLimit(address, size) then
        AvsRefuseBound("memory");
    end;
    return probe;
end;

func FindFreeGQMQueue() => GQMQueueLookup
begin
    let slot = Upstream_FindFreeGQMQueue();
    if slot == PTO_MODEL_GQM_QUEUE_SLOTS then
        AvsRefuseBound("general queues");
    end;
    return slot;
end;

// A readonly function may not throw. The adapter takes a failed assertion that names a size of the
// model for a bound, at the price of starting ASLRef again.

// A CUBE tile that fits the largest allocation may have more elements than the ASL can count.
readonly func TileCubeStorageElements(layout: TileLayout, rows: integer {0..65535},
                                      columns: integer {0..65535},
                                      format: TileDataType) => integer {0..16384}
begin
    let bytes = TileCubeRequiredBytes(layout, rows, columns, format);
    if bytes <= PTO_TILE_MAX_ALLOCATION_BYTES then
        assert (bytes * 8) DIVRM TileElementBits(format) <= PTO_MODEL_TILE_ELEMENTS DIV 2;
    end;
    return Upstream_TileCubeStorageElements(layout, rows, columns, format);
end;

// The specification rejects a gather, a scatter or a prefetch that has too many elements for it.
readonly func AvsCheckRequestedElements()
begin
    var sizes: array [[3]] of integer;
    for i = 0 to 2 do
        sizes[[i]] = if _BundleDimensionPresent[[i]] then UInt(_BundleDimensions[[i]]) else 1;
        if sizes[[i]] == 0 || sizes[[i]] > 65535 then
            return;
        end;
    end;
    assert sizes[[0]] * sizes[[1]] <= PTO_MODEL_TILE_ELEMENTS;
end;

readonly func BundleMGATHERDimensionsLegal() => boolean
begin
    AvsCheckRequestedElements();
    return Upstream_BundleMGATHERDimensionsLegal();
end;

readonly func BundleTPREFETCHDimensionsLegal() => boolean
begin
    AvsCheckRequestedElements();
    return Upstream_BundleTPREFETCHDimensionsLegal();
end;

// Not a bound, but most of the cost of a reset: ASLRef builds this constant one bit at a time.
let avs_no_packed_elements: PackedTileDefinedElements = Upstream_ZeroPackedTileDefinedElements();

readonly func ZeroPackedTileDefinedElements() => PackedTileDefinedElements
begin
    return avs_no_packed_elements;
end;
