"""The scans in a folder. Snakemake calls this while it plans, so it opens no file and imports nothing heavy."""

import os
import stat
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from writerid.files import PathLike

READABLE = "png jpg jpeg jpe jfif tif tiff bmp gif pbm pgm ppm pnm webp jp2 j2k jpf jpx heic heif avif pdf"
# These are or may hold scans too, so they are listed as skipped and not passed over in silence.
UNREADABLE = "djvu djv jxl psd jb2 pcx tga doc docx odt zip"
RAW = "dng cr2 cr3 nef nrw arw sr2 raf orf rw2 pef srw 3fr iiq erf dcr kdc mef mos"
RAW_SUFFIXES = frozenset(RAW.split())
SCAN_SUFFIXES = frozenset(f"{READABLE} {UNREADABLE}".split()) | RAW_SUFFIXES
SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})

WORK_FOLDER = ".writerid"  # marks an output folder
PICTURE_FOLDER = "report_files"  # of an output folder, like the demo's "figures"


@dataclass(frozen=True)
class ScanFile:
    name: str  # relative to the folder given, with "/"
    path: str
    stamp: tuple[int, ...]  # size and times, which change with the content; empty if the file cannot be reached
    named_as_scan: bool  # if not, as with "scan" or "scan.001", it is a scan only if it opens as one


def list_files(root: PathLike, suffixes: Collection[str] = SCAN_SUFFIXES) -> list[ScanFile]:
    """The files under `root` in the order of their names, or `root` itself if it is a file."""
    root = Path(root).absolute()
    if not root.is_dir():
        return [ScanFile(printable(root.name), str(root), stamp_of(root), True)]
    return sorted(walk(str(root), "", frozenset(), suffixes), key=lambda file: file.name)


def walk(folder: str, prefix: str, ancestors: frozenset[str], suffixes: Collection[str]) -> Iterator[ScanFile]:
    real = os.path.realpath(folder)
    if real in ancestors:  # a link that loops
        return
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry.path for entry in listing}
    except OSError:
        yield ScanFile(prefix or "./", folder, (), True)  # opening it will give the reason
        return
    passed_over = SYSTEM_FOLDERS | ({PICTURE_FOLDER, "figures"} if WORK_FOLDER in entries else set())
    for name, path in entries.items():
        if name.startswith(".") or name in passed_over:
            continue
        suffix = name.rpartition(".")[2].lower() if "." in name else ""
        if os.path.isdir(path):  # noqa: PTH112 (a Path for each of 14,000 files costs more than the walk)
            yield from walk(path, f"{prefix}{printable(name)}/", ancestors | {real}, suffixes)
        elif suffix not in suffixes and not (prefix and suffix) and not os.path.exists(path):  # noqa: PTH110
            yield ScanFile(f"{prefix}{printable(name)}/", path, (), True)  # a dangling link, maybe to a writer's folder
        elif suffix in suffixes or not suffix or suffix.isdigit():
            yield ScanFile(prefix + printable(name), path, stamp_of(path), suffix in SCAN_SUFFIXES)


def stamp_of(path: PathLike) -> tuple[int, ...]:
    """No copying tool keeps the time of change, so no edit goes unseen. Windows gives the time of creation for it."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return ()
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if stat.S_ISREG(status.st_mode) else ()


def printable(name: str) -> str:
    """Bytes that are not UTF-8, as in names from old disks, become escapes such as \\xfc."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
