"""What every command on people's own pages does, from its settings to the files in its output folder."""

import json
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from writerid.casework.launcher import run_target
from writerid.casework.output import LOG, REPORT, SUMMARY, OutputFolder
from writerid.casework.result import Result
from writerid.casework.tables import pages_table
from writerid.code_hashes import LIBRARY, hash_of
from writerid.collection.case_pages import CasePage, NoUsablePage
from writerid.collection.intake import Intake
from writerid.collection.store import Store, short_hash
from writerid.config.casework import Casework
from writerid.errors import InputError
from writerid.files import locked, write_csv, write_text
from writerid.methods.method import Method
from writerid.methods.model_file import load_method, model_path
from writerid.methods.versions import versions
from writerid.pages.folders import list_files
from writerid.pages.labels import with_confirmed, with_labels, with_writers
from writerid.pages.layout_files import WITH_LAYOUTS, layout_hint, with_layouts
from writerid.pages.scans import Checksums, Scan, scans_in
from writerid.pages.sheets import read_sheet
from writerid.parallel import keep_freed_memory, usable_cores


@dataclass(frozen=True)
class Case:
    """All that a command has to go on."""

    options: Casework
    method: Method
    scans: Sequence[Scan]
    pages: Sequence[CasePage]  # one for each scan
    out: Path
    seed: int
    threads: int


@dataclass(frozen=True)
class PageCommand:
    name: str
    inputs: Sequence[str]  # the settings that name its pages
    results: Sequence[str]  # its own files
    add_flags: Callable[[ArgumentParser], None]
    answer: Callable[[Case], Result]
    closing: str = ""  # a last line for the terminal, with {} for the output folder
    further_inputs: Sequence[str] = ()  # those that may be left out

    def folder(self, options: Casework) -> OutputFolder:
        return OutputFolder(options.out_of(self.name), self.results)

    def run(self, options: Casework, cores: int | None, profile: str | None) -> list[str]:
        folder = self.folder(options)
        if profile:
            run_target(self.name, options, folder, self.files(options), cores, profile)
        # After a cluster's job this only reads the answer, unless another run has replaced it since.
        summary = self.write_results(options, threads=usable_cores(cores))
        if not profile:
            write_text(folder.path / LOG, json.dumps(versions() | {self.name: options.model_dump()}, indent=2))
        return (summary + self.closing.format(folder.path)).rstrip().split("\n")

    def sides(self, options: Casework) -> dict[str, Path]:
        for name in self.inputs:
            if not getattr(options, name):
                raise InputError(f"{self.name} needs a folder or file: --config 'casework={{{name}: PATH}}'")
        given = [name for name in (*self.inputs, *self.further_inputs) if getattr(options, name)]
        return {name.removeprefix("pages"): Path(getattr(options, name)) for name in given}

    def files(self, options: Casework) -> list[Path]:
        optional = map(Path, filter(None, [options.labels, options.layout, options.confirmed]))
        return [*self.sides(options).values(), model_path(options.model), *optional]

    def take_in(self, options: Casework, threads: int) -> tuple[Intake, list[Scan]]:
        cv2.setNumThreads(1)  # the threads are spread over pages
        keep_freed_memory()
        method, labels = load_method(options.model, options.method), options.labels and read_sheet(options.labels)
        store = Store.open(self.folder(options).work / "store", method)
        sides, checksums = self.sides(options), Checksums(store.checksums)
        scans = [scan for side, path in sides.items() for scan in scans_in(path, side, checksums, threads)]
        if labels and scans:
            scans = with_labels(scans, labels, Path(str(options.labels)).absolute().parent)
        if options.confirmed and scans:
            scans = with_confirmed(
                scans, read_sheet(options.confirmed, may_be_empty=True), Path(options.confirmed).absolute().parent
            )
        scans = with_layouts(with_writers(scans, options.writers_from_folders), options.layout, options.zones)
        return Intake(method, threads, store), scans

    def write_results(self, options: Casework, seed: int = 0, threads: int = 1) -> str:
        """The summary. Nothing is redone if code, settings, inputs and results are as the last run left them."""
        folder, files = self.folder(options), self.files(options)
        folder.prepare(files)
        with locked(folder.lock), threadpool_limits(threads):
            stamps = [(file.path, file.stamp) for path in files for file in list_files(path, WITH_LAYOUTS)]
            code, settings = [hash_of([LIBRARY]), versions() | {"Date": ""}], options.located(Path.cwd()) | {"out": ""}
            state, last = short_hash([self.name, settings, seed, code, stamps]), folder.work / "last-run"
            if not last.exists() or last.read_text("latin-1") != f"{state} {folder.sizes()}":
                last.unlink(missing_ok=True)
                self._answer_afresh(options, folder, seed, threads)
                write_text(last, f"{state} {folder.sizes()}")
            return (folder.path / SUMMARY).read_text("utf-8")

    def _answer_afresh(self, options: Casework, folder: OutputFolder, seed: int, threads: int) -> None:
        with _stage("Reading the files"):
            intake, scans = self.take_in(options, threads)
        pages = intake.encode(scans)
        try:
            with _stage("Comparing the pages"):
                result = self.answer(Case(options, intake.method, scans, pages, folder.path, seed, threads))
        except NoUsablePage as error:
            if not (folder.path / REPORT).exists():  # pages.csv would belong to that earlier result
                folder.claim(["pages.csv"])
                write_csv(folder.path / "pages.csv", **vars(pages_table(error.pages)))
            raise
        tables = {f"{name}.csv": partial(write_csv, **vars(table)) for name, table in result.tables().items()}
        hint = "" if options.layout else layout_hint(self.sides(options).values(), scans)
        summary = partial(write_text, text="\n".join([*result.lines(), hint]).rstrip("\n") + "\n")
        with _stage("Writing the report"), folder.replacing({**tables, SUMMARY: summary, **result.files}, result.keeps):
            result.write_report(folder.path, threads)


def _stage(name: str) -> tqdm:
    return tqdm(desc=name, bar_format="{desc}...", leave=False, disable=None)
