"""The statistics of a chunk of a data set's pages, under several backgrounds."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.background.gmm import Statistics
from writerid.background.model import Background, page_statistics
from writerid.datasets.listing import ListedPage, documents
from writerid.errors import InputError
from writerid.features.descriptors import Extractor
from writerid.parallel import thread_map


def chunk_statistics(
    pages: list[ListedPage],
    chunk: int,
    chunks: int,
    extractor: Extractor,
    backgrounds: Mapping[str, Background],
    threads: int,
) -> dict[str, Array]:
    """Arrays named "pages" and "BACKGROUND/counts" and so on. The parts of one document are pooled into one row."""
    cv2.setNumThreads(1)
    parts = documents(pages)
    names = list(parts)[len(parts) * chunk // chunks : len(parts) * (chunk + 1) // chunks]

    def of_document(name: str) -> Sequence[Statistics]:
        blocks = (block for row in parts[name] for block in extractor.blocks(pages[row]))
        try:
            return page_statistics(blocks, list(backgrounds.values()))
        except ValueError as error:
            raise InputError(f"{name} doesn't fit the training set: {error}. Check the set's `train`.") from error

    arrays = {"pages": np.array(names, str)}
    for name, background in backgrounds.items():
        shape = len(names), *background.ubm.means.shape
        arrays[f"{name}/counts"] = np.empty(shape[:2], np.float32)
        arrays[f"{name}/sums"], arrays[f"{name}/squares"] = np.empty((2, *shape), np.float32)
    for row, statistics in enumerate(thread_map(of_document, names, threads)):
        for name, each in zip(backgrounds, statistics, strict=True):
            for order, sums in vars(each).items():
                arrays[f"{name}/{order}"][row] = sums
    return arrays
