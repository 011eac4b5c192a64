"""What the casework rules do: from a request to the files in its output folder."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import cv2

from writerid.casework.answer import answer_of
from writerid.casework.intake import Intake, NoUsablePage
from writerid.casework.progress import ProgressFile
from writerid.casework.request import MODEL_FILE, OUTPUTS, REPORT, SUMMARY, Request, size_of
from writerid.casework.results import CasePage, Result, SearchResult, TrainResult
from writerid.casework.tables import pages_table, tables_of
from writerid.files import locked, write_csv, write_text
from writerid.hand.model import Model
from writerid.pages.scans import Checksums, Scan, scans_in, with_labels, with_writers
from writerid.pages.sheets import read_sheet
from writerid.report.casework import write_report

HISTORY = "searched.json"


def scans_of(request: Request, threads: int) -> list[Scan]:
    options = request.options
    labels = read_sheet(options.labels) if options.labels else []
    checksums = Checksums(request.work / "store" / "checksums-v1.npz")
    scans = [scan for side, path in request.inputs.items() for scan in scans_in(path, side, checksums, threads)]
    if options.labels and scans:
        scans = with_labels(scans, labels, Path(options.labels).absolute().parent)
    return with_writers(scans, options.writers_from_folders)


def intake_of(request: Request, threads: int, job: str) -> Intake:
    cv2.setNumThreads(1)  # the threads are spread over pages
    model = Model.load(request.model, request.options.method)
    return Intake(model, threads, request.work / "store", ProgressFile(request.work / "progress" / job))


def encode_share(request: Request, share: int, threads: int) -> None:
    """Fill the store with one job's share of the pages."""
    intake_of(request, threads, str(share)).encode(scans_of(request, threads)[share :: request.options.jobs])


def answer(request: Request, receipt: Path, threads: int) -> None:
    with locked(request.work / "job.lock"):  # a job can outlive the Snakemake that started it
        intake = intake_of(request, threads, "answer")
        intake.progress("Reading the files", 0, 0)
        scans = scans_of(request, threads)
        pages = intake.encode(scans)
        intake.progress("Training" if request.command == "train" else "Comparing", 0, 0)
        try:
            result = result_of(request, intake.model, scans, pages, threads)
        except NoUsablePage as error:
            if not (request.out / "report.html").exists():  # pages.csv would belong to that earlier result
                table = pages_table(error.pages)
                request.claim("pages.csv")
                write_csv(request.out / "pages.csv", table.columns, table.rows)
            raise
        intake.progress("Writing the report", 0, 0)
        publish(request, result, receipt, threads)


def result_of(request: Request, model: Model, scans: Sequence[Scan], pages: Sequence[CasePage], threads: int) -> Result:
    # Each command imports only its own libraries, which is much of a short run's time.
    options = request.options
    if request.command == "search":
        from writerid.casework.search import search

        new = None
        if options.only_new:
            before, now = history_of(request, pages)
            new = {name for name, sha256 in now.items() if before.get(name) != sha256}
        return search(model, pages, options.top, options.adapt, options.exclude_same, new, threads)
    if request.command == "identify":
        from writerid.casework.identify import identify

        return identify(model, pages)
    if request.command == "verify":
        from writerid.casework.verify import verify

        return verify(model, pages, request.inputs["a"], request.inputs["b"])
    from writerid.casework.train import train

    return train(scans, pages, options.population, threads, request.seed)


def history_of(request: Request, pages: Sequence[CasePage]) -> tuple[dict[str, str], dict[str, str]]:
    """The checksums of the last collection searched that differs from this one, and of this one.

    Passing over an equal one lets a search for new pages be repeated, as after an interruption.
    """
    now = {page.name: page.sha256 for page in pages if page.sample is not None}
    try:
        before, last = json.loads((request.work / HISTORY).read_bytes())
    except (FileNotFoundError, ValueError):  # every page is then new
        before = last = {}
    return before if now == last else last, now


def publish(request: Request, result: Result, receipt: Path, threads: int) -> None:
    """The last results stay in place until all the new ones are on the disk."""
    out, staging = request.out, request.work / "staging"
    with suppress(FileNotFoundError):
        shutil.rmtree(staging)
    for leftover in [*out.glob(".partial-*"), *out.glob("report_files/.partial-*")]:  # of a killed run
        leftover.unlink()
    for name, table in tables_of(result).items():
        write_csv(staging / f"{name}.csv", table.columns, table.rows)
    if isinstance(result, TrainResult):
        result.model.save(staging / MODEL_FILE)
    write_text(staging / SUMMARY, "\n".join(answer_of(result)) + "\n")
    names = [path.name for path in staging.iterdir()]
    for name in [*names, *REPORT]:
        request.claim(name)
    for earlier in receipt.parent.glob("*.json"):
        earlier.unlink()
    write_report(result, out, threads)
    for name in names:
        (staging / name).replace(out / name)
    for name in set(OUTPUTS[request.command]) - set(names):
        (out / name).unlink(missing_ok=True)
    if isinstance(result, SearchResult):
        before, now = history_of(request, result.pages)
        write_text(request.work / HISTORY, json.dumps([before if request.options.only_new else now, now]))
    write_text(receipt, json.dumps({name: size_of(out / name) for name in [*names, *REPORT] if (out / name).exists()}))
