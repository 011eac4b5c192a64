"""A listed page's local descriptors: SIFT, the array that stands for the page, or a plug-in's."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.datasets.listing import ListedPage, never_skipped
from writerid.errors import InputError
from writerid.experiments.paths import Params
from writerid.experiments.plugins import load_plugin
from writerid.features.descriptors import Extractor, some_rows
from writerid.ink.otsu import binarise


@dataclass(frozen=True)
class Describer:
    extractor: Params  # an Extractor's settings, or a plug-in

    def blocks(self, page: ListedPage) -> Iterable[Array]:
        own = self._own(page)
        return Extractor(**self.extractor).blocks(binarise(page.grey())) if own is None else [own]

    def sample(self, page: ListedPage, quota: int, random: np.random.Generator) -> Array:
        if (own := self._own(page)) is not None:
            return some_rows(own, quota, random)
        return Extractor(**self.extractor).sample(binarise(page.grey()), quota, random)

    def _own(self, page: ListedPage) -> Array | None:
        if page.holds_descriptors:
            with never_skipped(page.path):
                try:
                    return _checked(np.load(page.path, allow_pickle=False), "it")
                except (ValueError, EOFError) as error:
                    raise InputError(f"it is not a plain numpy array ({error})") from error
        if "function" in self.extractor:
            found = load_plugin(self.extractor)(
                page.path if self.extractor["parameters"][:1] == ["path"] else page.grey()
            )
            return _checked(np.asarray(found), f"What {self.extractor['function']} gives for {page.page}")
        return None


def _checked(descriptors: Array, what: str) -> Array:
    if descriptors.ndim != 2 or descriptors.dtype.kind not in "buif" or not np.isfinite(descriptors).all():
        raise InputError(
            f"{what} must hold a row of finite numbers for each descriptor, and has shape {descriptors.shape}"
        )
    return descriptors.astype(np.float32)
