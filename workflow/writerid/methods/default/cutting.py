"""Cutting a page's cells into rectangles that may be in different hands. It cuts too often; dividing.py joins again.

A cell's noise adds only to its product with itself. So the mean products between different cells give the distance
between two parts' hands without bias, for every rectangle at once.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.methods.default.cells import Cells
from writerid.methods.default.whitening import Whitening

FEWEST_LETTERS = 20  # in a part
LEAST_CONTRAST = 3.0  # in standard errors
MOST_PARTS = 6
PRIOR_COUNT = 5.0  # keeps a component that the page hardly uses from weighing much


def likeness(cells: Cells, whitening: Whitening) -> Array:
    """(N, N): the products of the cells' departures from their page. The diagonal is 0.

    Pen and ink are not played down, since within one page they are a sign of another hand.
    """
    residuals, counts = cells.statistics[..., :-1], cells.statistics[..., -1:]
    totals = counts.sum(axis=0) + np.float32(PRIOR_COUNT)
    departures = (residuals - counts * (residuals.sum(axis=0) / totals)) / np.sqrt(totals)
    # Each gets the length that its letters give it, or a few cells of ornament would outweigh the writing.
    vectors = unit_rows(whitening.through_blocks(departures)) * np.sqrt(cells.letters, dtype=np.float32)[:, None]
    products = vectors @ vectors.T
    np.fill_diagonal(products, 0)
    return products


def cut(cells: Cells, products: Array) -> Array:
    """Each cell's part. The clearest cut is made first."""
    parts = np.zeros(len(products), int)
    best = {0: _best_cut(cells, products, np.arange(len(parts)))}
    while len(best) < MOST_PARTS:
        part = max(best, key=lambda part: best[part][0])
        contrast, inside = best[part]
        if contrast < LEAST_CONTRAST:
            break
        parts[inside] = new = len(best)
        best |= {each: _best_cut(cells, products, np.flatnonzero(parts == each)) for each in (part, new)}
    return parts


def _best_cut(cells: Cells, products: Array, members: Array) -> tuple[float, Array]:
    """The rectangle that differs most surely from the rest of `members`, and how surely."""
    letters, products = cells.letters[members].astype(np.float32), products[np.ix_(members, members)]
    best = 0.0, members[:0]
    if letters.sum() < 2 * FEWEST_LETTERS or len(members) < 4:
        return best
    total, rows, squares = letters.sum(), products.sum(axis=1), letters**2
    error = np.sqrt(2 * np.square(products).sum() / (total**2 - squares.sum()))
    for above in _running_bands(cells.places[members]):
        tops, ends = _bands(len(above))
        held, own_rows, own_squares = ((sums := above @ each)[ends] - sums[tops] for each in (letters, rows, squares))
        crossed = above @ products @ above.T
        within = crossed[ends, ends] + crossed[tops, tops] - 2 * crossed[tops, ends]
        rest = total - held
        pairs = held**2 - own_squares, rest**2 - (squares.sum() - own_squares), held * rest
        sums = within, rows.sum() - 2 * own_rows + within, -2 * (own_rows - within)
        distance = sum(each / count.clip(1) for each, count in zip(sums, pairs, strict=True))
        contrast = np.where(np.minimum(held, rest) >= FEWEST_LETTERS, distance * held * rest / total / error, 0)
        if contrast[band := contrast.argmax()] > best[0]:
            best = float(contrast[band]), members[above[ends[band]] > above[tops[band]]]
    return best


@cache
def _bands(edges: int) -> tuple[Array, ...]:
    return np.triu_indices(edges, 1)


def _running_bands(places: Array) -> Iterator[Array]:
    """For each span of columns, an array (rows + 1, N) that marks its cells above each row."""
    columns, rows = (np.unique(each, return_inverse=True)[1] for each in places.T)
    above = rows < np.arange(rows.max() + 2)[:, None]
    for left, right in zip(*np.triu_indices(columns.max() + 1), strict=True):
        yield (above & (columns >= left) & (columns <= right)).astype(np.float32)
