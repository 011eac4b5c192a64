"""A map of a collection: a honeycomb with a cell for each page, in which each group is a patch.

The groups are halved again and again along their main difference, and the cells are cut in the same proportion. So
alike groups tend to be neighbours, nothing overlaps, and no pair of pages is ever compared.
"""

import numpy as np

from writerid.arrays import Array

ASPECT = 3
ROW_HEIGHT = 3**0.5 / 2


def map_of(vectors: Array, groups: Array) -> Array:
    """(N, 2) whole numbers: each page's column in half cells, and its row."""
    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    sizes = np.array([len(pages) for pages in members])
    centres = np.stack([vectors[pages].mean(axis=0) for pages in members])

    placed = np.empty((len(groups), 2), int)
    pending = [(np.arange(len(members)), honeycomb(len(groups)))]
    while pending:
        part, cells = pending.pop()
        if len(part) == 1:
            placed[members[part[0]]] = cells
            continue
        part = part[np.argsort(main_difference(centres[part]), kind="stable")]
        pages = sizes[part].cumsum()[:-1]
        cut = int(abs(pages - len(cells) / 2).argmin())
        cells = along_longer_side(cells)
        pending += [(part[: cut + 1], cells[: pages[cut]]), (part[cut + 1 :], cells[pages[cut] :])]
    return placed


def honeycomb(count: int) -> Array:
    height = max(round((count / ASPECT / ROW_HEIGHT) ** 0.5), 1)
    rows, columns = np.divmod(np.arange(count), -(-count // height))
    return np.column_stack([2 * columns + rows % 2, rows])


def main_difference(centres: Array) -> Array:
    """Each row's place along the first principal component, roughly. `centres` is overwritten."""
    centres -= centres.mean(axis=0)
    places = centres @ centres[0]
    for _ in range(4):
        places = centres @ (places / (abs(places).max() or 1) @ centres)
    return places


def along_longer_side(cells: Array) -> Array:
    x, y = cells[:, 0] / 2, cells[:, 1] * ROW_HEIGHT
    # Slanting columns are unbroken in a honeycomb, where upright ones skip every other row.
    slant = min((cells[:, 0] + cells[:, 1], cells[:, 0] - cells[:, 1]), key=lambda columns: -np.ptp(columns))
    return cells[np.lexsort((y, slant) if np.ptp(x) > np.ptp(y) else (x, y))]
