"""The output folder: which of its files are ours to replace, and replacing them without losing the last results."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from writerid.errors import InputError
from writerid.pages.folders import PICTURE_FOLDER, WORK_FOLDER

SUMMARY, LOG, REPORT = "summary.txt", "writerid.log", "report.html"


class OutputFolder:
    def __init__(self, path: Path, results: Sequence[str]) -> None:
        self.path, self.work, self.results = path, path / WORK_FOLDER, results
        self.lock = self.work / "job.lock"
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
        for name in self.names:
            if (self.path / name).exists() and not self.is_ours(name):
                raise InputError(
                    f"{self.path / name} was not written by writerid, and the results would replace it. "
                    "Move it, or choose another --out."
                )
        self.work.mkdir(parents=True, exist_ok=True)

    def is_ours(self, name: str) -> bool:
        return (self.work / "written" / name).exists()

    def claim(self, names: Iterable[str]) -> None:
        """Note, before writing them, that these files are ours to replace."""
        (self.work / "written").mkdir(parents=True, exist_ok=True)
        for name in names:
            (self.work / "written" / name).touch()

    def sizes(self) -> list[int]:
        """Each file's bytes and each folder's entries, which tell whether a result was removed or cut short."""
        paths = [path for name in self.names if (path := self.path / name).exists()]
        return [sum(1 for _ in path.iterdir()) if path.is_dir() else path.stat().st_size for path in paths]

    @contextmanager
    def replacing(self, files: Mapping[str, Callable[[Path], None]]) -> Iterator[None]:
        """The last results stay in place until `files` are on the disk, and the block has written the report."""
        staging = self.work / "staging"
        shutil.rmtree(staging, ignore_errors=True)
        for leftover in [*self.path.glob(".partial-*"), *self.path.glob(f"{PICTURE_FOLDER}/.partial-*")]:
            leftover.unlink()  # of a killed run
        for name, write in files.items():
            write(staging / name)
        self.claim({*files, REPORT, PICTURE_FOLDER} & set(self.names))
        yield
        for name in files:
            (staging / name).replace(self.path / name)
        for name in set(self.results) - set(files):
            (self.path / name).unlink(missing_ok=True)
