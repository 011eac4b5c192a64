"""Charts of letter forms: the shapes that recur in one hand, each beside its closest counterpart in another."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array
from writerid.collection.case_pages import CasePage
from writerid.files import write_text
from writerid.parallel import thread_map
from writerid.report.case.places import ink_of_hand, on_scan, writing_of
from writerid.report.case.shapes import Shapes

VERSION = "charts 1"  # of the file. Change it when the charts would change.
CLOSE = 0.95  # in units of a shape's own spread. Another page by its writer comes this near half of the time.
ALIKE, UNLIKE, FEWEST_SHOWN = 7, 3, 6
MOST_KEPT = 2000  # hands whose shapes stay in memory. Those of further ones are found twice.

Side = tuple[CasePage, int]  # a page, and one of its hands


class Charts:
    """Made once for each content, and kept in `file` for the next report."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.writing: dict[str, dict[str, Any]] = {}
        self.pairs: dict[str, dict[str, Any]] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):  # absent or damaged: they are made again
            self.writing, self.pairs = json.loads(file.read_bytes())[VERSION]

    def make(self, sides: Iterable[Side], pairs: Iterable[tuple[Side, Side]], threads: int) -> None:
        due = [pair for pair in pairs if pair_key(*pair) not in self.pairs]
        lefts, rights = ({key_of(pair[side]): pair[side] for pair in due} for side in (0, 1))
        askers = defaultdict(list)
        for left, right in due:
            askers[key_of(right)].append(left)

        def first_look(key: str) -> Shapes:
            shapes = self.shapes_of(lefts[key])
            return shapes if len(lefts) <= MOST_KEPT else shapes.only_habits()

        def answer(key: str) -> None:
            theirs = known[key] if key in known and len(lefts) <= MOST_KEPT else self.shapes_of(rights[key])
            self.pairs |= {pair_key(left, rights[key]): chart_of(known[key_of(left)], theirs) for left in askers[key]}

        with threadpool_limits(1):
            known = dict(zip(lefts, thread_map(first_look, lefts, threads), strict=True))
            list(thread_map(answer, rights, threads))
            list(thread_map(self.excerpt_of, [side for side in sides if key_of(side) not in self.writing], threads))

    def excerpt_of(self, side: Side) -> tuple[Array, Array]:
        """Some of the hand's ink, and the map from there to the scan's picture. Where its writing lies is noted."""
        page, hand = side
        assert page.pictures
        binary, to_scan = ink_of_hand(page, hand), np.array(page.pictures.ink_to_scan)
        self.writing[key_of(side)], (rows, columns) = writing_of(binary, to_scan, page.hands[hand].letters)
        to_scan[:, 2] = on_scan(np.array([columns.start, rows.start]), to_scan)
        return np.ascontiguousarray(binary[rows, columns]), to_scan

    def shapes_of(self, side: Side) -> Shapes:
        excerpt, to_scan = self.excerpt_of(side)
        return replace(shapes := Shapes.of(excerpt), places=on_scan(shapes.places, to_scan))

    def save(self, pages: Sequence[CasePage]) -> None:
        """Forget whatever concerns a page that is no longer among `pages`."""
        keys = {key_of((page, hand)) for page in pages for hand in range(len(page.hands))}
        writing = {key: self.writing[key] for key in sorted(keys & set(self.writing))}
        pairs = {pair: self.pairs[pair] for pair in sorted(self.pairs) if keys.issuperset(pair.split())}
        write_text(self.file, json.dumps({VERSION: [writing, pairs]}, separators=(",", ":")))


def key_of(side: Side) -> str:
    assert side[0].pictures, f"{side[0].name} was encoded without pictures"
    return f"{side[0].pictures.key}:{side[1]}"


def pair_key(left: Side, right: Side) -> str:
    return f"{key_of(left)} {key_of(right)}"


def chart_of(ours: Shapes, theirs: Shapes) -> dict[str, Any]:
    """The close pairs, the closest first, and then those that differ most. Each has x and y on both pictures."""
    if not len(ours.habits) or not len(theirs.places):
        return {"habits": 0, "close": 0, "alike": [], "unlike": []}
    counterparts, distances = ours.counterparts(theirs)
    order, close = np.argsort(distances, kind="stable"), int((distances <= CLOSE).sum())
    places = np.rint(np.hstack([ours.places[ours.habits], theirs.places[counterparts]])[order]).astype(int).tolist()
    unlike = places[close:][::-1][: max(UNLIKE, FEWEST_SHOWN - close)]
    return {"habits": len(places), "close": close, "alike": places[: min(close, ALIKE)], "unlike": unlike}
