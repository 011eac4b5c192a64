"""One command on one state of its inputs, and its files. Snakemake plans with this, so it imports nothing heavy."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from writerid.config.casework import Casework
from writerid.errors import InputError
from writerid.pages.folders import WORK_FOLDER, list_files, stamp_of
from writerid.provenance import code_hash

MODEL_FILE = "model.npz"
SUMMARY = "summary.txt"
LOG = "writerid.log"
INPUTS = {"search": ["pages"], "identify": ["questioned", "known"], "verify": ["a", "b"], "train": ["pages"]}
OUTPUTS = {
    "search": ["matches.csv", "groups.csv", "accuracy.csv", "mislabelled.csv"],
    "identify": ["writers.csv", "verdicts.csv"],
    "verify": ["verify.csv"],
    "train": [MODEL_FILE],
    "demo": ["tables", "figures"],
}
REPORT = ["report.html", "report_files"]
COMMON_OUTPUTS = ["pages.csv", SUMMARY, *REPORT]
PATH_SETTINGS = ["pages", "questioned", "known", "a", "b", "labels", "model"]


@dataclass(frozen=True)
class Request:
    command: str
    options: Casework
    seed: int = 0

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Request":
        return cls(fields["command"], Casework(**fields["options"]), fields["seed"])

    @property
    def out(self) -> Path:
        return Path(self.options.out or f"results/{self.command}")

    @property
    def work(self) -> Path:
        return self.out / WORK_FOLDER

    @property
    def inputs(self) -> dict[str, Path]:
        """By side: "" for `pages`, otherwise the setting's name."""
        names = INPUTS.get(self.command, [])
        for name in names:
            if not getattr(self.options, name):
                raise InputError(f"{self.command} needs a folder or file: --config 'casework={{{name}: PATH}}'")
        return {name.removeprefix("pages"): Path(getattr(self.options, name)) for name in names}

    @property
    def model(self) -> Path | None:
        return model_file(self.options.model)

    def check(self) -> None:
        """Refuse what is certain to fail or to harm a file, before anything is written."""
        labels = Path(self.options.labels) if self.options.labels else None
        for path in filter(None, [*self.inputs.values(), labels, self.model]):
            if not path.exists():
                raise InputError(f"{path} does not exist.")
            for name in [*OUTPUTS[self.command], *COMMON_OUTPUTS, WORK_FOLDER]:
                if path.resolve().is_relative_to((self.out / name).resolve()):
                    raise InputError(f"{path} is an input, and the results would replace it. Choose another --out.")
        for name in [*OUTPUTS[self.command], *COMMON_OUTPUTS]:
            if (self.out / name).exists() and name not in self.claimed():
                raise InputError(
                    f"{self.out / name} was not written by writerid, and the results would replace it. "
                    "Move it, or choose another --out."
                )

    def claimed(self) -> set[str]:
        if (self.out / LOG).exists() and not self.work.exists():  # someone deleted the work folder to make room
            return {name for name in chain(COMMON_OUTPUTS, *OUTPUTS.values()) if (self.out / name).exists()}
        return {path.name for path in (self.work / "written").glob("*")}

    def claim(self, name: str) -> None:
        """Note, before writing it, that a file in the output folder is ours to replace."""
        (self.work / "written").mkdir(parents=True, exist_ok=True)
        (self.work / "written" / name).touch()

    def signature(self) -> str:
        """Changes with the settings, the code, and the name, size or times of any input."""
        scans = [[(file.name, file.stamp) for file in list_files(path)] for path in self.inputs.values()]
        others = [stamp_of(path) for path in (self.options.labels, self.model) if path]
        state = [self.command, self.options.model_dump(exclude={"jobs"}), self.seed, code_hash("."), scans, others]
        return hashlib.sha256(json.dumps(state).encode()).hexdigest()[:16]

    def receipt(self, signature: str) -> Path:
        """The results' sizes. Written last, and the job's only declared output, since Snakemake deletes those."""
        return self.work / "receipts" / f"{self.command}-{signature}.json"

    def due_receipt(self) -> Path:
        """The receipt for the inputs as they are now. One whose results are gone or altered is withdrawn."""
        self.check()
        receipt = self.receipt(self.signature())
        try:
            sizes = json.loads(receipt.read_bytes())
            intact = all(size_of(self.out / name) == size for name, size in sizes.items())
        except (OSError, ValueError):
            intact = False
        if not intact:
            receipt.unlink(missing_ok=True)
        return receipt


def size_of(path: Path) -> int:
    """A file's bytes, or a folder's entries."""
    return sum(1 for _ in path.iterdir()) if path.is_dir() else path.stat().st_size


def located(options: Casework, caller: Path) -> Casework:
    """Relative paths are the caller's. `out` stays relative, to keep the user's names out of Snakemake's patterns."""
    paths = {name: str(caller / path) for name in PATH_SETTINGS if (path := getattr(options, name))}
    return options.model_copy(update={**paths, "out": options.out and os.path.relpath(caller / options.out)})


def model_file(model: str | Path | None) -> Path | None:
    """`--model` takes train's output folder, or the file in it."""
    if model is None:
        return None
    return Path(model) / MODEL_FILE if Path(model).is_dir() else Path(model)
