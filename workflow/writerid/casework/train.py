"""Fit a model on pages of one's own."""

from collections.abc import Sequence

from writerid.casework.intake import skipped_pages, usable_pages, with_duplicates
from writerid.casework.results import CasePage, TrainResult
from writerid.casework.wording import counted
from writerid.hand.training import train as train_model
from writerid.pages.scans import Scan


def train(
    scans: Sequence[Scan], pages: Sequence[CasePage], population: str | None, threads: int, seed: int
) -> TrainResult:
    """`pages` are `scans` as the shipped model encodes them, which shows the unusable ones and the duplicates."""
    usable, _ = with_duplicates(usable_pages(pages, ""))
    readable = [scan for scan, page in zip(scans, pages, strict=True) if page.sample is not None]
    chosen = [scan for scan, page in zip(readable, usable, strict=True) if not page.duplicate_of]
    writers = [scan.label.writer or None for scan in chosen]
    population = population or f"the writers of the {counted(len(chosen), 'page')} that this model was trained on"
    model = train_model([scan.read for scan in chosen], writers, population, threads, seed)
    return TrainResult(model, usable, skipped_pages(pages))
