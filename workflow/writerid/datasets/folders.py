"""The page files in a data set's folder."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from writerid.files import PathLike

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


@contextmanager
def atomic_folder(folder: PathLike) -> Iterator[Path]:
    """Yield an empty hidden sibling of `folder`, and rename it to `folder` once the block succeeds."""
    folder = Path(folder)
    partial = folder.with_name(f".partial-{folder.name}")
    shutil.rmtree(partial, ignore_errors=True)  # what a killed run left
    partial.mkdir(parents=True)
    try:
        yield partial
        partial.replace(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
