"""The page files in a data set's folder."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

SUFFIXES = {".tif", ".tiff", ".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".jp2", ".heic", ".pgm", ".npy"}


def page_files(folder: Path) -> list[str]:
    """Sorted paths relative to `folder`."""
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    return sorted(n.as_posix() for n in names if not any(p.startswith((".", "__MACOSX")) for p in n.parts))


def stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}@{status.st_mtime_ns}"


def fingerprint(folder: Path, names: Iterable[str]) -> str:
    """Changes when one of the files is added, removed, renamed or written."""
    return hashlib.sha256(repr([(name, stamp(folder / name)) for name in names]).encode()).hexdigest()[:16]
