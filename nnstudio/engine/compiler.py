"""How kernels are compiled, and where the machine code is kept between launches.

No compiled function allocates memory, so none needs reference counts, and all run without the GIL.
"""

import hashlib
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from nnstudio.engine.targets import SHIPPED, aim_at_shipped

Function = TypeVar("Function", bound=Callable[..., Any])

FAMILY = aim_at_shipped()  # of CPUs, whose shipped kernels are in use
MOST_CACHED = 200  # files; several versions' worth
not_shipped: list[str] = []  # the kernels used so far that the build, if this is one, lacks

_ENGINE = Path(__file__).parent
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _DiskCache(function)
    return compiled


def inline(function: Function) -> Function:
    """Compile a function that only kernels call, and copy it into each caller."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


def view(function: Function) -> Function:
    """Like `inline`, for a function that returns a view of an array."""
    options = _OPTIONS | {"_nrt": True}  # Numba insists, though there is nothing to count
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **options)(function)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call, and that is too long to copy."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def cache_folder() -> Path:
    return Path(os.environ.get("NNSTUDIO_CACHE") or user_cache_path("nnstudio", appauthor=False))


@cache
def _fingerprint(module: str) -> str:
    """A hash of an engine module's source and of every engine module that it imports."""
    source = (_ENGINE / f"{module}.py").read_text(encoding="utf-8")
    imports = re.findall(r"^from nnstudio\.engine\.(\w+) import", source, re.MULTILINE)
    return hashlib.sha256("".join([source, *map(_fingerprint, imports)]).encode()).hexdigest()


class _DiskCache(NullCache):
    """One file for each compiled kernel, named after everything that the code depends on.

    Numba's own cache overlooks a changed callee in another file, and two processes can mix up
    its index. Here code from other sources, versions or CPUs has another name and is never read.
    A file is looked for among the shipped kernels, and then in the user's cache.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module = function.__module__.rpartition(".")[2]
        self._name = f"{self._module}.{function.__name__}"

    def _file_name(self, signature: Any, codegen: Any) -> str:
        versions = (numba.__version__, sys.version_info[:2])
        key = (_fingerprint(self._module), versions, codegen.magic_tuple(), str(signature))
        return f"{self._name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        name = self._file_name(signature, context.codegen())
        code = _read(SHIPPED / FAMILY / name) if FAMILY else None
        if not code:
            not_shipped.append(self._name)
            code = _read(cache_folder() / name)
        if not code:
            return None
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        code = dumps(result._reduce())
        path = cache_folder() / self._file_name(signature, result.codegen)
        with suppress(OSError):  # without a cache we only compile again next time
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(hashlib.sha256(code).digest() + code)
            for old in sorted(path.parent.glob("*.kernel"), key=os.path.getmtime)[:-MOST_CACHED]:
                old.unlink()


def _read(path: Path) -> bytes | None:
    """The code in a file, unless that is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:32], stored[32:]
    return code if hashlib.sha256(code).digest() == checksum else None
