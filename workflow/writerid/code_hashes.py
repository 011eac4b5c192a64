"""Content hashes of code. Snakemake doesn't watch imported modules, so each rule takes one as a parameter."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent
# A wheel carries the workflow inside the library, and a checkout around it.
CHECKOUT = LIBRARY / "checkout" if (LIBRARY / "checkout").is_dir() else LIBRARY.parents[1]
# Also inside functions. Parsing every module properly would slow down each start of the workflow.
IMPORT = re.compile(r"^ *(?:from|import) writerid([\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)


def hash_of(paths: Iterable[Path]) -> str:
    """Of files, and of all the files in folders."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def library(function: str) -> dict[str, str]:
    """A rule's `call`: a function, as "module:name", with a hash of all the code that its module imports."""
    return {"function": f"writerid.{function}", "code": hash_of(dependencies(function.partition(":")[0]))}


def dependencies(module: str) -> set[Path]:
    """A module's file, those of the library that it imports at any remove, and their templates and networks."""
    found = pending = {LIBRARY.joinpath(*module.split(".")).with_suffix(".py")}
    while pending := {imported for path in pending for imported in _imports(path)} - found:
        found = found | pending
    networks = {path.with_name("networks") for path in found if path.name == "network.py"}
    return found | networks | {folder for path in found if (folder := path.with_name("templates")).is_dir()}


@cache
def _imports(path: Path) -> list[Path]:
    modules = []
    for dotted, names in IMPORT.findall(path.read_text(encoding="utf-8")):
        stem = LIBRARY.joinpath(*dotted.split("."))
        modules += [stem.with_suffix(".py"), *(stem / f"{name}.py" for name in re.findall(r"\w+", names))]
    return [module for module in modules if module.is_file()]
