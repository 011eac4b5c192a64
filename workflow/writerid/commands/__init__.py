"""A module for each command of `writerid`, with a `COMMAND` and its help as the docstring. Nothing else lists them."""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

MODULES = {path.stem: path for path in sorted(Path(__file__).parent.glob("[!_]*.py"))}


def help_of(name: str) -> str:
    """Read without importing, so that `writerid --help` is instant."""
    return ast.get_docstring(ast.parse(MODULES[name].read_bytes())) or ""


def command_named(name: str) -> Any:
    return import_module(f"{__name__}.{name}").COMMAND
