"""A researcher's own functions, named as `module:function`. They are found and checked without being imported."""

import ast
import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from writerid.code_hashes import hash_of
from writerid.errors import InputError
from writerid.experiments.paths import Params


def find_plugin(name: str, caller: Path) -> dict[str, Any]:
    """As a rule's parameter, which changes when the module's file does."""
    module, _, function = name.partition(":")
    folders, spec = [str(caller), *sys.path], None
    for part in module.split("."):
        spec = PathFinder.find_spec(part, folders)
        folders = list(spec and spec.submodule_search_locations or [])
    if not spec or not spec.origin or not spec.origin.endswith(".py"):
        raise InputError(f"The config names {name}, but {caller} has no module {module}, and none is installed.")
    try:
        body = ast.parse(Path(spec.origin).read_bytes(), spec.origin).body
    except SyntaxError as error:
        raise InputError(f"{spec.origin}, line {error.lineno}: {error.msg}") from error
    found = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    if function not in found:
        raise InputError(f"The config names {name}, but {spec.origin} defines only: {', '.join(found) or 'nothing'}.")
    parameters = [each.arg for each in found[function].args.posonlyargs + found[function].args.args]
    return {"function": name, "parameters": parameters, "folder": str(caller), "code": hash_of([Path(spec.origin)])}


def load_plugin(plugin: Params) -> Callable[..., Any]:
    if plugin["folder"] not in sys.path:
        sys.path.insert(0, plugin["folder"])
    return resolve_name(plugin["function"])
