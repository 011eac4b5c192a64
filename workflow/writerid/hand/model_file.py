"""A model on disk: one .npz of plain arrays, named by their paths through the model's dataclasses."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from pydantic import BaseModel

from writerid.arrays import Array

FORMAT = 1
HALF_PRECISION = ("nuisances", "negatives")  # nearly all of a file's size


def flatten(value: Any, path: str = "") -> dict[str, Array]:
    if is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in fields(value) if field.metadata.get("saved", True)}
    elif isinstance(value, list):
        parts = {str(index): item for index, item in enumerate(value)}
    else:
        array = np.asarray(value.model_dump_json() if isinstance(value, BaseModel) else value)
        return {path: array.astype(np.float16) if path.endswith(HALF_PRECISION) else array}
    return {key: array for name, part in parts.items() for key, array in flatten(part, f"{path}/{name}").items()}


def rebuild(kind: Any, arrays: Mapping[str, Array], path: str = "") -> Any:
    """The inverse of `flatten`. Types come from the code's annotations, never from the file."""
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        saved = [field.name for field in fields(kind) if field.metadata.get("saved", True)]
        return kind(**{name: rebuild(hints[name], arrays, f"{path}/{name}") for name in saved})
    if get_origin(kind) is list:
        count = len({name.removeprefix(path).split("/")[1] for name in arrays if name.startswith(f"{path}/")})
        return [rebuild(get_args(kind)[0], arrays, f"{path}/{index}") for index in range(count)]
    array = arrays[path].astype(np.float32) if arrays[path].dtype == np.float16 else arrays[path]
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"{path} is not finite")
    if get_origin(kind) is np.ndarray:
        return array
    return kind.model_validate_json(array.item()) if hasattr(kind, "model_validate_json") else kind(array.tolist())
