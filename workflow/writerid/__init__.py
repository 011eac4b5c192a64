"""Tell who wrote a handwritten page."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from writerid.errors import InputError

if TYPE_CHECKING:
    from writerid.api import identify, search, search_like, verify
    from writerid.transformer import Encoder

__version__ = "0.5.0"
__all__ = ["Encoder", "InputError", "identify", "search", "search_like", "verify"]


def __getattr__(name: str) -> Any:
    """Import on first use: every job and Snakemake itself import this package, and need neither pandas nor sklearn."""
    if name not in __all__:
        raise AttributeError(f"module 'writerid' has no attribute {name!r}")
    return getattr(import_module("writerid.transformer" if name == "Encoder" else "writerid.api"), name)
