"""Which CPU the kernels are compiled for.

Normally that is this very CPU. A packaged build instead ships kernels for whole families of CPUs,
and then Numba is aimed at the best family that this CPU belongs to.
"""

import platform
import sys
from pathlib import Path

from numba import config
from numba.core.codegen import get_host_cpu_features

SHIPPED = Path(__file__).parent / "compiled"  # holds a folder for each family

_V2 = "cmov cx8 cx16 fxsr mmx popcnt sahf sse sse2 sse3 sse4.1 sse4.2 ssse3"
_V3 = f"{_V2} avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
_V4 = f"{_V3} avx512bw avx512cd avx512dq avx512f avx512vl"
_FEATURES = {"x86-64-v4": _V4, "x86-64-v3": _V3}  # by LLVM's names, best first


def _flags(family: str) -> list[str]:
    return [f"+{feature}" for feature in _FEATURES.get(family, "").split()]


def families() -> list[str]:
    """Those whose code this CPU can run, best first."""
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return ["apple-m1"]  # the oldest of its kind
    present = set(get_host_cpu_features().split(","))
    return [family for family in _FEATURES if present.issuperset(_flags(family))]


def aim_at(family: str) -> None:
    """This must come before the first kernel is defined."""
    config.CPU_NAME, config.CPU_FEATURES = family, ",".join(_flags(family))


def aim_at_shipped() -> str | None:
    """Choose the best shipped family that this CPU can run, if there is one."""
    if SHIPPED.is_dir():
        for family in families():
            if (SHIPPED / family).is_dir():
                aim_at(family)
                return family
    return None


def has(feature: str) -> bool:
    """Whether the CPU that Numba is aimed at has this feature."""
    flags = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return f"+{feature}" in flags.split(",")
