"""The numba decorator for every kernel, with a cache on disk that jobs and cluster nodes can share."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import platformdirs
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from writerid.code_hashes import hash_of
from writerid.files import locked

PROCESSOR_FEATURES: str = numba.config.CPU_FEATURES or llvmlite.binding.get_host_cpu_features().flatten()

# Kernels inline this folder's modules, which numba doesn't watch. Each kind of processor gets a folder of its own.
_INLINED = hash_of([Path(__file__).parent])
_BUILD = hashlib.sha256(f"{numba.__version__} {PROCESSOR_FEATURES} {_INLINED}".encode()).hexdigest()[:16]
_CACHE = platformdirs.user_cache_path("writerid") / "kernels" / _BUILD


class SharedCache(FunctionCache):
    """A cache that can only save time: a damaged entry is compiled again, and a full disk stops nothing.

    This rests on numba's private classes, which is why pyproject.toml bounds its version.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, numba.config.CACHE_DIR or str(_CACHE)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = previous

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own method first imports all that its compiler knows, which is a third of a job's start.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Two jobs that save at once could give two signatures one file.
        with suppress(OSError), locked(Path(self.cache_path) / "lock", announce=False):
            super().save_overload(signature, compiled)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, release the interpreter's lock, and divide as numpy does."""
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder can be written, as in some containers
        dispatcher._cache = SharedCache(function)
    return dispatcher


def inlined(function: Callable[..., Any]) -> Any:
    """A kernel's helper, which is compiled into its callers."""
    return numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, _nrt=False)(function)
