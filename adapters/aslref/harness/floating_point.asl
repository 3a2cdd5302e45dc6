// Erratum 2: these profile hooks of the specification are placeholders, not floating point.
// Each function here takes the place of the one with its name, and Upstream_NAME is the original.
// A step that would use a placeholder's result stops its case.

noreturn func AvsRefusePlaceholder(what: string)
begin
    throw AvsRefusal { reason = "the ASL has only a placeholder for floating-point " ++ what };
end;

func ScalarFPBinaryProfile(operation: FloatingBinaryOperation, mode: NumericRoundingMode,
                           format: bits(5), a: Word, b: Word) => (Word, bits(5))
begin
    AvsRefusePlaceholder("arithmetic");
end;

func ScalarFPUnaryProfile(operation: FloatingUnaryOperation, mode: NumericRoundingMode,
                          format: bits(5), a: Word) => (Word, bits(5))
begin
    AvsRefusePlaceholder("functions");
end;

func ScalarFPFusedProfile(operation: FloatingFusedOperation, mode: NumericRoundingMode,
                          format: bits(5), a: Word, b: Word, c: Word) => (Word, bits(5))
begin
    AvsRefusePlaceholder("multiply-add");
end;

func ScalarFPToIntegerProfile(mode: NumericRoundingMode, into: bits(5), from: bits(5),
                              a: Word) => (Word, bits(5))
begin
    AvsRefusePlaceholder("conversion");
end;

func ScalarFPConvertProfile(mode: NumericRoundingMode, into: bits(5), from: bits(5),
                            a: Word) => (Word, bits(5))
begin
    AvsRefusePlaceholder("conversion");
end;

func ScalarIntegerToFPProfile(mode: NumericRoundingMode, from: bits(5), into: bits(5),
                              a: Word) => (Word, bits(5))
begin
    AvsRefusePlaceholder("conversion");
end;

func TileProfileFloatingModulo(format: TileDataType, a: Word, b: Word) => Word
begin
    AvsRefusePlaceholder("remainder");
end;

// TEXP, TLOG, TRECIP, TSQRT and TRSQRT come here for all but their special values.
func TileUnaryValue(operation: TileUnaryOperation, a: Word) => Word
begin
    AvsRefusePlaceholder("functions");
end;

func AvsIsFinite(format: TileDataType, a: Word) => boolean
begin
    let class = TileNumericValueClass(format, a);
    return class != NumericValue_InvalidEncoding && !NumericValueClassIsNaN(class) &&
           !NumericValueClassIsInfinity(class);
end;

func AvsIsPlusZero(format: TileDataType, a: Word) => boolean
begin
    return IsZero(a) && TileNumericValueClass(format, a) == NumericValue_PositiveZero;
end;

// Adding +0 to anything but a NaN or -0 gives it back, in every rounding mode.
func AvsSurvivesPlusZero(format: TileDataType, a: Word) => boolean
begin
    let class = TileNumericValueClass(format, a);
    return class != NumericValue_InvalidEncoding && !NumericValueClassIsNaN(class) &&
           class != NumericValue_NegativeZero;
end;

// To E8M0 is real, and so is a copy of a finite value, which is how TCVT changes a layout.
func TileProfileConvert(a: Word, from: TileDataType, into: TileDataType,
                        control: NumericExecutionControl) => (Word, bits(5))
begin
    if into != TileDataType_E8M0 && !(from == into && AvsIsFinite(from, a)) then
        AvsRefusePlaceholder("conversion");
    end;
    return Upstream_TileProfileConvert(a, from, into, control);
end;

// Integer sums are real. A float sum is exact if the product is zero, and that lets a case bring
// any float accumulator to the B.FPATR post-processing, which is real too.
func TileProfileMatrixAccumulate(sum: Word, a: Word, b: Word, sum_format: TileDataType,
                                 a_format: TileDataType, b_format: TileDataType,
                                 control: NumericExecutionControl) => Word
begin
    if TileDataTypeIsFloating(sum_format) || TileDataTypeIsFloating(a_format) ||
       TileDataTypeIsFloating(b_format) then
        let zero_factor = AvsIsPlusZero(a_format, a) || AvsIsPlusZero(b_format, b);
        if !(zero_factor && AvsIsFinite(a_format, a) && AvsIsFinite(b_format, b) &&
             AvsSurvivesPlusZero(sum_format, sum)) then
            AvsRefusePlaceholder("matrix products");
        end;
        // The product may be -0, and +0 plus -0 depends on the rounding mode.
        if IsZero(sum) && control.rounding_mode == NumericRound_RTM then
            AvsRefusePlaceholder("matrix products");
        end;
    end;
    return Upstream_TileProfileMatrixAccumulate(sum, a, b, sum_format, a_format, b_format, control);
end;

func TileProfileMatrixBias(sum: Word, bias: Word, sum_format: TileDataType,
                           bias_format: TileDataType) => Word
begin
    if TileDataTypeIsFloating(sum_format) || TileDataTypeIsFloating(bias_format) then
        let exact = (AvsIsPlusZero(sum_format, sum) && AvsSurvivesPlusZero(bias_format, bias)) ||
                    (AvsIsPlusZero(bias_format, bias) && AvsSurvivesPlusZero(sum_format, sum));
        if sum_format != bias_format || !exact then
            AvsRefusePlaceholder("bias");
        end;
    end;
    return Upstream_TileProfileMatrixBias(sum, bias, sum_format, bias_format);
end;

func TileProfileMatrixScaledAccumulate(
    sum: Word, a: Word, b: Word, a_scale: Word, b_scale: Word, a_scaled: boolean, b_scaled: boolean,
    sum_format: TileDataType, a_format: TileDataType, b_format: TileDataType,
    a_scale_format: TileDataType, b_scale_format: TileDataType) => Word
begin
    AvsRefusePlaceholder("scaled matrix products");
end;
