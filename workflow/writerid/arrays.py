"""Array types, and named arrays on disk without pickles."""

import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from writerid.errors import InputError
from writerid.files import PathLike, atomic

Array = np.ndarray[Any, Any]


def save_arrays(path: PathLike, /, **arrays: Any) -> None:
    with atomic(path) as partial:
        np.savez(partial, allow_pickle=False, **arrays)


def load_arrays(path: PathLike, prefix: str = "") -> dict[str, Array]:
    """The arrays whose names start with `prefix`, less that prefix. The archive's checksums catch damage."""
    try:
        with np.load(path, allow_pickle=False) as archive:
            return {name.removeprefix(prefix): archive[name] for name in archive if name.startswith(prefix)}
    except (zipfile.BadZipFile, ValueError, EOFError, NotImplementedError) as error:
        raise InputError(
            f"{path} is damaged, or is not a file that writerid wrote. Replace it, and run again."
        ) from error


def prefixed(prefix: str, arrays: Mapping[str, Any]) -> dict[str, Array]:
    return {prefix + name: np.asarray(array) for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The inverse of `prefixed`."""
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def unit_rows(vectors: Array) -> Array:
    """l2 normalisation along the last axis. A zero vector stays zero."""
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None], 1e-30)
