"""A model on disk: one .npz of plain arrays, with each method's under its name. docs/formats.md lists the keys."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from writerid.arrays import Array, load_arrays, prefixed, save_arrays, under
from writerid.errors import InputError
from writerid.files import PathLike
from writerid.methods.calibration import NO_CAUTION
from writerid.methods.default.method import DefaultMethod
from writerid.methods.method import Method, Origin, fingerprint_of
from writerid.methods.paper import PaperMethod
from writerid.methods.sample import CHANGES
from writerid.methods.versions import ENCODER_VERSION

MODEL_FORMAT = 3
MODEL_FILE = "model.npz"  # in the folder that `train` writes
SHIPPED = Path(__file__).resolve().parents[1] / "models" / "default.npz"
METHODS: dict[str, type[Method]] = {kind.name: kind for kind in (DefaultMethod, PaperMethod)}


def model_path(model: PathLike | None) -> Path:
    """From train's output folder or the file in it. Without either, the shipped model."""
    return SHIPPED if model is None else Path(model) / MODEL_FILE if Path(model).is_dir() else Path(model)


def load_method(model: PathLike | None = None, name: str = "default") -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name}. Choose from {', '.join(METHODS)}.")
    return load_as(METHODS[name], model)


def load_as[Kind: Method](kind: type[Kind], model: PathLike | None = None) -> Kind:
    path = model_path(model)
    try:
        arrays = load_arrays(path)
        arrays = _from_format_1(arrays) if arrays["format"] == 1 else arrays
        arrays = _from_format_2(arrays) if arrays["format"] == 2 else arrays
        if arrays["format"] != MODEL_FORMAT or arrays["encoder"] > ENCODER_VERSION:
            raise InputError(f"{path} is a model of format {arrays['format']} from a later writerid. Upgrade writerid.")
        if not all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind == "f"):
            raise ValueError("not finite")
        own = under(f"{kind.name}/", arrays)
        return kind.of(
            own, Origin(arrays["population"].item(), int(arrays["encoder"]), str(own.get("fingerprint", "")))
        )
    except OSError as error:
        raise InputError(f"The model {path} cannot be read ({error.strerror}).") from error
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a writerid model. Give the file that `writerid train` wrote.") from error


def save_model(path: PathLike, methods: Iterable[Method]) -> None:
    arrays: dict[str, object] = {"format": MODEL_FORMAT}
    for method in methods:
        arrays |= {"encoder": method.origin.encoder, "population": method.origin.population}
        arrays |= prefixed(f"{method.name}/", method.arrays())
    save_arrays(path, **arrays)


def _from_format_1(old: Mapping[str, Array]) -> dict[str, Array]:
    """Its keys were paths through the code's classes, which fixed the streams' blur and most of the paper's recipe."""
    arrays = {re.sub("^/|(?<=/)(?:stream|background|embedding)/", "", name): array for name, array in old.items()}
    arrays = {name: a for name, a in arrays.items() if not re.fullmatch("format|streams/.*/(blur|window)", name)}
    arrays = {name if re.match("paper|population", name) else f"default/{name}": a for name, a in arrays.items()}
    components, dimensions = arrays["paper/ubm/means"].shape
    size, blur, window, relevance = (arrays[f"paper/{n}"].item() for n in ("bin_size", "blur", "window", "relevance"))
    recipe = {
        **{"sampling": "contour", "points": {"kind": "contour", "bins": [size], "blur": blur, "window": window}},
        **{"root": True, "projection": "whiten", "dimensions": dimensions, "descriptors": 150_000, "iterations": 25},
        **{"dictionary": "gmm", "components": components, "variance_floor": 0.01},
        **{"encoding": "sv-m", "normalisation": "kl", "relevance": relevance},
        **{"scorer": "esvm", "complexities": [1, 10, 100, 1000, 10_000], "complexity": 1000},
    }
    return arrays | prefixed("", {"format": 2, "encoder": 1, "paper/recipe": json.dumps(recipe)})


def _from_format_2(old: Mapping[str, Array]) -> dict[str, Array]:
    """It had one population, no placing and no caution. Its coefficients are those of today's first conditions."""
    rank = len(old["default/whitening/nuisances"])
    shapes = {"conditions": (rank + 1, 2), "changes": (rank, CHANGES), "populations": (rank + 1, 1)}
    added = {f"placing/{name}": np.zeros(shape, np.float32) for name, shape in shapes.items()}
    recipe = json.loads(old["default/recipe"].item()) | {"caution": NO_CAUTION.model_dump()}
    rest = {"usual": np.zeros(2, np.float32), "populations": [old["population"].item()], "calibration/alphabets": [[0]]}
    texts = {"recipe": json.dumps(recipe), "fingerprint": fingerprint_of("default", under("default/", old))}
    return {**old, "format": np.array(3)} | prefixed("default/", added | rest | texts)
