"""The output folder: which of its files are ours to replace, and replacing them without losing the last results."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from writerid.errors import InputError
from writerid.files import write_text
from writerid.pages.folders import PICTURE_FOLDER, WORK_FOLDER

SUMMARY, LOG, REPORT = "summary.txt", "writerid.log", "report.html"
CHECKSUM = re.compile("[0-9a-f]{64}")


class OutputFolder:
    def __init__(self, path: Path, results: Sequence[str]) -> None:
        self.path, self.work, self.results = path, path / WORK_FOLDER, results
        self.lock, self.written = self.work / "job.lock", self.work / "written"
        self.names = [*results, "pages.csv", SUMMARY, REPORT, PICTURE_FOLDER]

    def prepare(self, inputs: Iterable[Path]) -> None:
        """Refuse what is certain to fail or to harm a file, before anything is written."""
        for path in inputs:
            if not path.exists():
                raise InputError(f"{path} does not exist.")
            if any(path.resolve().is_relative_to((self.path / name).resolve()) for name in [*self.names, WORK_FOLDER]):
                raise InputError(f"{path} is an input, and the results would replace it. Choose another --out.")
        if (self.path / LOG).exists() and not self.work.exists():  # someone deleted the work folder to make room
            self.claim(path.name for path in self.path.iterdir())
        self.refuse_users_files()
        self.work.mkdir(parents=True, exist_ok=True)

    def refuse_users_files(self) -> None:
        for name in self.names:
            if (self.path / name).exists() and (not self.is_ours(name) or self.is_edited(name)):
                how = (
                    "has been changed since writerid wrote it" if self.is_ours(name) else "was not written by writerid"
                )
                raise InputError(
                    f"{self.path / name} {how}, and the results would replace it. Move it, or choose another --out."
                )

    def is_ours(self, name: str) -> bool:
        return (self.written / name).exists()

    def is_edited(self, name: str) -> bool:
        """A claim holds the checksums that the file may have. With none, or a damaged one, it may have any."""
        path = self.path / name
        if not path.is_file() or not path.stat().st_size:
            return False
        allowed = (self.written / name).read_text("latin-1").split()
        return bool(allowed) and all(map(CHECKSUM.fullmatch, allowed)) and checksum(path) not in allowed

    def claim(self, names: Iterable[str], *contents: Path) -> None:
        """Note, before writing them, that these files are ours to replace while they equal one of `contents`."""
        for name in names:
            write_text(self.written / name, " ".join(checksum(path) for path in contents if path.exists()))

    def sizes(self) -> list[int]:
        """Each file's bytes and each folder's entries, which tell whether a result was removed or cut short."""
        paths = [path for name in self.names if (path := self.path / name).exists()]
        return [sum(1 for _ in path.iterdir()) if path.is_dir() else path.stat().st_size for path in paths]

    @contextmanager
    def replacing(self, files: Mapping[str, Callable[[Path], None]], kept: Sequence[str]) -> Iterator[None]:
        """The last results stay until `files` are on the disk and the block has written the report. `kept` stay on."""
        staging = self.work / "staging"
        shutil.rmtree(staging, ignore_errors=True)
        for leftover in [*self.path.glob(".partial-*"), *self.path.glob(f"{PICTURE_FOLDER}/.partial-*")]:
            leftover.unlink()  # of a killed run
        for name, write in files.items():
            write(staging / name)
        self.refuse_users_files()  # they may have been edited during the run
        for name in set(files) & set(self.names):
            self.claim([name], self.path / name, staging / name)  # a kill may leave either
        self.claim([REPORT, PICTURE_FOLDER])
        yield
        for name in files:
            (staging / name).replace(self.path / name)
        for name in set(files) & set(self.names):
            self.claim([name], self.path / name)
        for name in set(self.results) - {*files, *kept}:
            (self.path / name).unlink(missing_ok=True)
        self.claim([REPORT], self.path / REPORT)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
