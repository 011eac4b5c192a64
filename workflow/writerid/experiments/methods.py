"""Each method of the config in full, with where its vectors come from. A mistake is found here, before any job."""

import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from writerid.config.experiments import OF_DESCRIPTORS, OF_STATISTICS, MethodSettings, Stages
from writerid.config.settings import Settings
from writerid.errors import InputError
from writerid.experiments.plugins import find_plugin

SOURCES = "model", "vectors", "scores"
BESIDE_A_SOURCE = {"title", "scorer", "negatives", "negative_count", "seed_offset", "across_alphabets"}


def require(kind: str, names: Iterable[str | None], known: Iterable[str]) -> None:
    for name in names:
        if name is not None and name not in known:
            raise InputError(f"The config names the {kind} {name}, but has only {', '.join(known)}.")


def methods_of(settings: Settings) -> dict[str, MethodSettings]:
    proposed = settings.model_dump(include=set(Stages.model_fields))
    methods = {}
    for name, changes in settings.methods.items():
        method = methods[name] = MethodSettings.checked(proposed | {"title": name} | changes, "methods", name)
        if name != "proposed" and set(changes) <= {"title"}:
            raise InputError(
                f"The method {name} would be the paper's under another title. Give it `vectors` or `scores`."
            )
        for source in filter(changes.get, SOURCES):
            if unused := set(changes) - {source} - ({"title"} if source == "scores" else BESIDE_A_SOURCE):
                raise InputError(f"The method {name} has `{source}`, so `{min(unused)}` would have no effect.")
        if method.across_alphabets and (method.model != "best" or method.needs_negatives):
            raise InputError(f"The method {name} has `across_alphabets`, which needs `model: best` and no negatives.")
        require("data set", [method.train, *method.negatives, *method.vectors, *method.scores], settings.datasets)
        require("sampling", [method.sampling] * (":" not in method.sampling), settings.samplings)
        require("encoding", [method.encoding] * (":" not in method.encoding), OF_STATISTICS + OF_DESCRIPTORS)
    return methods


def plugins_of(methods: Mapping[str, MethodSettings], caller: Path) -> dict[str, dict[str, Any]]:
    named = {name for method in methods.values() for name in (method.sampling, method.encoding) if ":" in name}
    return {name: find_plugin(name, caller) for name in sorted(named)}


def kind_of(method: MethodSettings, plugins: Mapping[str, Mapping[str, Any]]) -> str:
    """Its model's name, "vectors" or "scores" from a file, or an encoding of "descriptors" or of "statistics"."""
    asks = method.encoding in OF_DESCRIPTORS or "descriptors" in plugins.get(method.encoding, {}).get("parameters", ())
    given = "vectors" if method.vectors else "scores" if method.scores else None
    return method.model or given or ("descriptors" if asks else "statistics")


def given_file(name: str, method: MethodSettings, dataset: str, caller: Path) -> str:
    key, array = ("vectors", "encodings") if method.vectors else ("scores", "scores")
    if dataset not in (files := getattr(method, key)):
        why = " Its scorer needs the training set's too." * method.needs_negatives
        raise InputError(f"The method {name} has no file of {key} for {dataset}.{why}")
    path = (caller / Path(files[dataset]).expanduser()).resolve()
    if not path.is_file():
        raise InputError(f"The method {name} names {path}, which does not exist.")
    if any(
        path.is_relative_to(Path("results", each).resolve()) and path.stem == name for each in ("encodings", "scores")
    ):
        raise InputError(f"{path} is where the results of {name} go. Move it out of results/.")
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path} is not a file from numpy.savez.")
    with zipfile.ZipFile(path) as archive:
        found = [member.removesuffix(".npy") for member in archive.namelist()]
    if not {"pages", array} <= set(found):
        raise InputError(f"{path} must hold the arrays `pages` and `{array}`, and has: {', '.join(found)}.")
    return str(path)
