"""A data set's folder: its page files, and making one so that it is either complete or absent."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from writerid.files import PathLike
from writerid.pages.folders import list_files, stamp_of

Stamps = dict[str, tuple[int, ...]]
MEBIBYTE = 1 << 20


def page_files(folder: Path, descriptors: bool, under_mib: int | None = None) -> Stamps:
    """Each file's stamp, which changes with its content, by its path relative to `folder`."""
    if descriptors:
        return {path.relative_to(folder).as_posix(): stamp_of(path) for path in sorted(folder.rglob("[!.]*.npy"))}
    stamps = {file.name: file.stamp for file in list_files(folder) if file.named_as_scan}
    return {name: stamp for name, stamp in stamps.items() if not (under_mib and stamp[:1] >= (under_mib * MEBIBYTE,))}


def layout_file(page: Path, layouts: str) -> Path:
    """Where a page's ALTO file would be. A ".." goes back along the path as written, also out of a linked folder."""
    return Path(os.path.normpath(page.parent / layouts.replace("{folder}", page.parent.name) / f"{page.stem}.xml"))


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
