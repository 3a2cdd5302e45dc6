"""The system registers, in the order of the specification's catalog."""

from dataclasses import dataclass

THREAD_PTR, GLOBAL_PTR, TIME, CORE_STATE, CYCLE = 0x0, 0x1, 0x10, 0x20, 0xC00
ECSTATE, EVBASE, TRAPNO, TRAPARG0 = range(0xF00, 0xF04)
ETEMP, ETEMP0, ECONFIG, IPENDING, TOPEI, EOIEI = range(0xF05, 0xF0B)
TIMER_TIME, TIMER_TIMECMP = 0xF20, 0xF21
EBARG0, EBARG_BPC, EBARG_TARGET, EBARG_TPC, EBARG_LRA, EBARG_T = range(0xF40, 0xF46)
EBARG_U, EBARG_LB, EBARG_LC = 0xF49, 0xF4D, 0xF4E
CLOCKS = (TIME, CYCLE, TIMER_TIME)
TRAPNO_BITS = 0xC000FFFFFF00003F
ARGUMENT_VALID = 1 << 62  # in TRAPNO
FLAGS_SHIFT, ROUNDING_SHIFT = 32, 37  # in CORE_STATE
RINGS = range(16)
# What the ASL's own profile gives. A core may have others.
IDENTITY_VALUES = {"CORE_ID": 0, "VENDOR": 0, "VERSION": 1, "CORE_FEATURE": 0, "THREAD_ID": 0,
                   "TILE_CAPACITY": 0x40000, "BLOCKNUM": 0, "BLOCKID": 0, "DBGID": 0}

# NAME=ADDRESS; "<" marks read-only and ">" write-only. From 0xf00 on, each ring has its own copy,
# unless the address already names a ring.
CATALOG = """
THREAD_PTR=0 GLOBAL_PTR=1 TIME<10 CORE_STATE=20 CORE_ID<21 VENDOR<22 VERSION<23 CORE_FEATURE<24
CORE_FEATURE_ENABLE=25 THREAD_ID<26 TILE_CAPACITY<27 BLOCKNUM<50 BLOCKID<51 CYCLE<c00
ECSTATE=f00 EVBASE=f01 TRAPNO=f02 TRAPARG0=f03 ETEMP=f05 ETEMP0=f06 ECONFIG=f07 IPENDING<f08
TOPEI<f09 EOIEI>f0a TTBR0=1f10 TTBR1=1f11 TCR=1f12 MAIR=1f13 IOTTBR=1f14 IOTCR=1f15 IOMAIR=1f16
TIMER_TIME<f20 TIMER_TIMECMP=f21 XBINFO=f30 ACR_PARAM=f31 EBARG0=f40 EBARG_BPC_CUR=f41
EBARG_BPC_TGT=f42 EBARG_TPC=f43 EBARG_LRA=f44 EBARG_TQ0=f45 EBARG_TQ1=f46 EBARG_TQ2=f47
EBARG_TQ3=f48 EBARG_UQ0=f49 EBARG_UQ1=f4a EBARG_UQ2=f4b EBARG_UQ3=f4c EBARG_LB=f4d EBARG_LC=f4e
EBARG_EXTCTX_PTR=f4f EBARG_EXTCTX_META=f50 EBARG_TPLFLAGS=f51 DBGID<f80 DBCR0=f90 DBCR1=f92
DBCR2=f94 DBCR3=f96 DBVR0=f91 DBVR1=f93 DBVR2=f95 DBVR3=f97 DCCR0=fa0 DCVR0=fa1 DWCR0=fb0
DWCR1=fb2 DWCR2=fb4 DWCR3=fb6 DWVR0=fb1 DWVR1=fb3 DWVR2=fb5 DWVR3=fb7
"""


@dataclass(frozen=True)
class SystemRegister:
    catalog_name: str
    name: str  # with its ring, if each has a copy
    address: int
    readable: bool
    writable: bool

    @property
    def index(self) -> int:
        """The address without its ring."""
        return self.address & 0xFFF

    @property
    def at_reset(self) -> int:
        return IDENTITY_VALUES.get(self.catalog_name, 3 * (self.index == ECONFIG))


def copies(entry: str) -> list[SystemRegister]:
    mark = next(character for character in entry if character in "=<>")
    name, digits = entry.split(mark)
    address = int(digits, 16)
    if not 0xF00 <= address <= 0xFFF:
        return [SystemRegister(name, name, address, mark != ">", mark != "<")]
    return [SystemRegister(name, f"{name}_ACR{ring}", ring << 12 | address, mark != ">",
                           mark != "<") for ring in RINGS]


REGISTERS = {copy.address: copy for entry in CATALOG.split() for copy in copies(entry)}
