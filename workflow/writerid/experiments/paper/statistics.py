"""From a data set's pages to a sample of their descriptors, the backgrounds, and each page's statistics."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from writerid.arrays import load_arrays, save_arrays
from writerid.background.background import Background, fit_background, page_statistics
from writerid.background.gmm import Statistics
from writerid.datasets.listing import documents, never_skipped, read_listing
from writerid.errors import InputError
from writerid.experiments.paper.describing import Describer
from writerid.experiments.paths import Files, Params
from writerid.features.descriptors import sample_evenly
from writerid.files import atomic
from writerid.parallel import thread_map


def sample_descriptors(listing: str, sample: str, extractor: Params, descriptors: int, seed: str, threads: int) -> None:
    cv2.setNumThreads(1)
    pages = read_listing(listing)
    samples = sample_evenly(Describer(extractor).sample, pages, descriptors, int(seed), threads)
    for page, rows in zip(pages, samples, strict=True):
        with never_skipped(page.path):
            if rows.shape[1] != samples[0].shape[1]:
                raise InputError(f"its descriptors have {rows.shape[1]} dimensions, not {samples[0].shape[1]}")
    with atomic(sample) as partial:
        np.save(partial, np.vstack(samples))


def store_background(sample: str, background: str, model: Params, threads: int) -> None:
    descriptors = np.asarray(np.load(sample, mmap_mode="c"))
    save_arrays(background, **fit_background(descriptors, **model, threads=threads).arrays())


def store_statistics(
    listing: str, backgrounds: Files, statistics: str, extractor: Params, chunk: str, chunks: int, threads: int
) -> None:
    """Arrays named "pages" and "BACKGROUND/counts" and so on. The parts of one document are pooled into one row."""
    cv2.setNumThreads(1)
    by_name = {Path(path).stem: Background.of(load_arrays(path)) for path in backgrounds}
    parts, describer = documents(pages := read_listing(listing)), Describer(extractor)
    names = list(parts)[len(parts) * int(chunk) // chunks : len(parts) * (int(chunk) + 1) // chunks]

    def of_document(name: str) -> Sequence[Statistics]:
        blocks = (block for row in parts[name] for block in describer.blocks(pages[row]))
        try:
            return page_statistics(blocks, list(by_name.values()))
        except ValueError as error:
            raise InputError(f"{name} doesn't fit the training set: {error}. Check the set's `train`.") from error

    arrays = {"pages": np.array(names, str)}
    for name, background in by_name.items():
        shape = len(names), *background.ubm.means.shape
        arrays[f"{name}/counts"] = np.empty(shape[:2], np.float32)
        arrays[f"{name}/sums"], arrays[f"{name}/squares"] = np.empty((2, *shape), np.float32)
    for row, found in enumerate(thread_map(of_document, names, threads)):
        for name, each in zip(by_name, found, strict=True):
            for order, sums in vars(each).items():
                arrays[f"{name}/{order}"][row] = sums
    save_arrays(statistics, **arrays)
