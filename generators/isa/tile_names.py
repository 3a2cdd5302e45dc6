"""The codes of the data types, the layouts and the tile operations."""

from .tile_operations import codes_on


def _numbered(text: str) -> dict[str, int]:
    """Names in the order of their codes. A number restarts the count."""
    codes, code = {}, 0
    for word in text.split():
        if word.isdigit():
            code = int(word)
        else:
            codes[word], code = code, code + 1
    return codes


DATA_TYPES = _numbered("""FP64 FP32 TF32 HF32 FP16 BF16 HiF8 E4M3 E5M2 E3M2 E2M3 E2M1X2 E1M2X2 E8M0
    HiF4X2 16 S64 S32 S16 S8 S4X2 24 U64 U32 U16 U8 U4X2""")
NO_TYPE = 31
LAYOUTS = _numbered("""NORM ND2DN 3 ND2ZN ND2NZ 6 DN2ND 8 DN2ZN DN2NZ 17 ZN2ND ZN2DN 20 ZN2NZ
    ND2M32 ND2M16 ND2N8 M322ND M162ND N82ND NZ2ND NZ2DN 30 NZ2ZN""")

# The selectors of BSTART.TEPL, and the functions of the TLSU and of the CUBE.
OPERATIONS, TRANSFERS, PRODUCTS = codes_on("VEC", "SFU"), codes_on("TLSU"), codes_on("CUBE")
VEC = list(codes_on("VEC"))
