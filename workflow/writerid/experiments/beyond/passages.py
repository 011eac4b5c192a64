"""How well pages are divided into hands: single pages, pairs stacked into one scan, and notes beside a text."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array
from writerid.datasets.listing import ListedPage, documents
from writerid.errors import InputError
from writerid.experiments.beyond.measuring import Part, cells_of, measured_rows
from writerid.experiments.paths import Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.default.dividing import LETTERS_OF_A_HAND
from writerid.methods.method import Method
from writerid.pages.layouts import ALL_ZONES, read_layout
from writerid.parallel import thread_map

SINGLES, STACKS = 100, 50  # of each data set
FEWEST_LETTERS = 60  # of each hand in a stack
LETTERS_OF_A_LINE = 50

Document = Sequence[ListedPage]  # a page, or the lines of a paragraph
Trial = tuple[str, Callable[[], bool | None]]  # a metric, and its outcome if it applies


def tabulate_passages(rows: Sequence[Params], table: str, seed: int, threads: int) -> None:
    cv2.setNumThreads(1)
    found: list[Record] = []
    for row, parts in measured_rows(rows):
        outcomes: dict[str, list[bool]] = {}
        for part in parts:
            trials = _annotated(part) if row["in_lines"] else _stacked(part, len(parts), np.random.default_rng(seed))
            with threadpool_limits(1):
                for metric, outcome in thread_map(lambda trial: (trial[0], trial[1]()), list(trials), threads):
                    if outcome is not None:
                        outcomes.setdefault(metric, []).append(outcome)
        for metric, own in outcomes.items():
            figures = {metric: 100 * sum(own) / len(own), f"{metric}-trials": len(own)}
            found += records(figures, **cells_of(row) | {"title": row["dataset"]})
    write_csv(table, BEYOND_COLUMNS, found)


def _stacked(part: Part, shares: int, random: np.random.Generator) -> Iterator[Trial]:
    every = [[part.stored.pages[row] for row in rows] for rows in documents(part.stored.pages).values()]
    long = list(compress(every, [each.letters >= FEWEST_LETTERS and not each.printed for each in part.documents]))
    for row in random.permutation(len(long))[: SINGLES // shares]:
        yield "split", partial(_is_split, part.method, long[row])
    pairs = [(long[a], long[b]) for a, b in random.permutation(len(long) // 2 * 2).reshape(-1, 2)]
    for upper, lower in [(a, b) for a, b in pairs if a[0].writer != b[0].writer][: STACKS // shares]:
        yield "change-found", partial(change_is_found, part.method, upper, lower)


def _annotated(part: Part) -> Iterator[Trial]:
    return (("notes-apart", partial(_notes_are_apart, part.method, page)) for page in part.stored.pages if page.layout)


def stack(greys: Sequence[Array]) -> Array:
    """A narrower scan is filled up with its own paper."""
    width = max(grey.shape[1] for grey in greys)
    return np.vstack([np.pad(g, ((0, 0), (0, width - g.shape[1])), constant_values=np.median(g[::9])) for g in greys])


def _scan_of(document: Document) -> Array:
    return stack([page.grey() for page in document])


def _is_split(method: Method, document: Document) -> bool:
    return letters_by_hand(method, scan := _scan_of(document), np.ones(scan.shape, bool)).shape[1] > 2


def change_is_found(method: Method, upper: Document, lower: Document) -> bool:
    """The two pages are mostly in two hands, and those take at most a line from each other."""
    scan = stack([first := _scan_of(upper), _scan_of(lower)])
    is_upper = np.broadcast_to(np.arange(len(scan))[:, None] < len(first), scan.shape)
    above, below = letters_by_hand(method, scan, is_upper, ~is_upper)
    one, other = above.argmax(), below.argmax()
    return bool(one and other and one != other and above[other] + below[one] <= LETTERS_OF_A_LINE)


def _notes_are_apart(method: Method, page: ListedPage) -> bool | None:
    """Whether most of the ink in no line of the layout is kept out of the main lines' hand. None without both."""
    grey, layout = page.grey(), read_layout(page.layout)
    main, notes = letters_by_hand(method, grey, layout.mask(grey.shape), ~layout.mask(grey.shape, [ALL_ZONES]))
    if min(main.sum(), notes.sum()) < LETTERS_OF_A_HAND:
        return None
    return bool(main.argmax() and notes[main.argmax()] < notes.sum() / 2)


def letters_by_hand(method: Method, scan: Array, *parts: Array) -> Array:
    """A row for each part of the scan, given as a mask. Column 0 is nobody's, and then come the hands."""
    try:
        whole, ink, division = method.encode_hands(scan)
    except InputError:
        return np.zeros((len(parts), 1))
    rows, columns = np.nonzero(ink.binary == 0)
    x, y = np.rint(ink.to_scan @ (columns, rows, np.ones(len(rows)))).astype(int)
    places = y.clip(0, len(scan) - 1), x.clip(0, scan.shape[1] - 1)
    owners = division.owners(ink.binary.shape)[rows, columns] + 1
    counts = [np.bincount(owners[part[places]], minlength=owners.max() + 1) for part in parts]
    return whole.letters * np.array(counts) / len(rows)
