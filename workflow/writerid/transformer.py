"""The encoder as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from writerid.api import Zones, intake_of, scans_of
from writerid.arrays import Array
from writerid.collection.case_pages import samples_of
from writerid.errors import InputError
from writerid.files import PathLike
from writerid.pages.layout_files import with_layouts


class Encoder(TransformerMixin, BaseEstimator):
    """From pages, as paths or arrays, to one vector each. The dot product of two is their score.

    The model is already trained, so `fit` learns nothing and no fold can leak into another.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        method: str = "default",
        threads: int | None = None,
        layout: PathLike | None = None,
        zones: Zones = None,
    ) -> None:
        self.model = model
        self.method = method
        self.threads = threads
        self.layout = layout
        self.zones = zones

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        return self

    def transform(self, X: Iterable[Any]) -> Array:
        """(pages, dimensions) float32. An unusable page is an InputError, since every row must belong to its label."""
        if isinstance(X, str) or not (items := list(X)):
            raise InputError("Give a list of pages, each a path or an array.")
        intake = intake_of(self.model, self.method, self.threads)
        scans = [scans_of([item], "", intake.threads) for item in items]
        for row, found in enumerate(scans):
            if len(found) != 1:
                raise InputError(f"Row {row} holds {len(found)} pages, and must hold one.")
        pages = intake.encode(with_layouts([scan for (scan,) in scans], self.layout, self.zones))
        for row, page in enumerate(pages):
            if page.sample is None:
                raise InputError(f"Row {row} cannot be encoded: {page.reason}")
            if self.layout is not None and page.layout is None:  # there is no table to carry a warning
                raise InputError(f"Row {row} has no layout in {self.layout}.")
        return np.stack([sample.vector for sample in samples_of(pages)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.three_d_array = True
        return tags
