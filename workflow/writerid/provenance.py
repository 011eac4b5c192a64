"""Content hashes of the library's code. Snakemake doesn't watch imported modules, so rules take these as parameters."""

import hashlib
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).parent


@cache
def code_hash(*names: str) -> str:
    """Hash of files and folders of the library, named like "ink/otsu.py" or "features"."""
    digest = hashlib.sha256()
    for name in names:
        path = LIBRARY / name
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if not file.is_dir() and "__pycache__" not in file.parts:
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
