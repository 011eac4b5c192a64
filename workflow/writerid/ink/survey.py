"""Where a page's handwriting is, and how large. Both are judged on a reduced view."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink.context import weigh_context, written_across
from writerid.ink.network import BLOCK, CELL, OTHER, PRINT, STRIDE, WRITING, classify
from writerid.ink.repeats import weigh_repeats
from writerid.ink.view import (
    MARK,
    WORKING_SIZE,
    InkView,
    guess_size,
    ink_level,
    reduced,
    resized,
    size_of_marks,
    square,
    working_zoom,
)

FAINTEST_MARK, GRAINS = 0.3, 5  # of the level, and of the paper's deviation
CELLS_OF_A_LETTER = 12
WORD_GAP = 4 * WORKING_SIZE / CELL
SURE = 0.95
FEWEST_SURE_LETTERS = 2.0  # in a patch of writing
STRAY_SHARE = 0.02  # of a page's marks can pass for writing by mistake
LAYOUT_ODDS = 20.0  # by which a mark is likelier to be writing, once it lies in a layout's line
NO_TEXT_WEIGHT = 0.3  # in the share of the marks that is used
WRONG_SIZE, WRONG_LEVEL = 1.45, 1.8  # by these factors, a second look pays


@dataclass(frozen=True)
class Survey:
    zoom: float  # pixels of the view for each of the page
    darkness: Array  # the view's
    level: float
    marks: Array  # how much of each cell is marked, from 0 to 1
    kinds: Array
    turns: Array

    @cached_property
    def writing(self) -> Array:
        """Each cell's probability of being handwriting. It is 0 in patches of which next to nothing is sure."""
        writing = self.kinds[WRITING]
        likely = (writing > 0.5) & (self.marks > 0)
        count, patches = cv2.connectedComponents(cv2.dilate(likely.view(np.uint8), square(WORD_GAP)))
        sure = np.bincount(patches[likely], (self.marks * (writing > SURE))[likely], count)
        kept = sure >= FEWEST_SURE_LETTERS * CELLS_OF_A_LETTER
        return writing * (kept & (sure[kept].sum() > STRAY_SHARE * self.marks.sum()))[patches]

    @cached_property
    def usable(self) -> Array:
        return self.wanted * ~written_across(self.turns, self.marks * (self.writing > 0.5))

    @cached_property
    def typed(self) -> bool:
        return not self.writing.any() and self.share(self.kinds[PRINT]) > 0.5

    @property
    def wanted(self) -> Array:
        return self.kinds[PRINT] if self.typed else self.writing

    @cached_property
    def letters(self) -> float:
        """Roughly how many, in all that is marked."""
        return float(self.marks.sum()) / CELLS_OF_A_LETTER

    def share(self, probabilities: Array) -> float:
        """Of the marks."""
        return float(self.marks[probabilities > 0.5].sum()) / CELLS_OF_A_LETTER / max(self.letters, 1)

    @property
    def used_share(self) -> float:
        """Of the marks. What is surely no text, such as the paper's ruling, counts for less."""
        weights = self.marks * np.where(self.kinds[OTHER] > SURE, NO_TEXT_WEIGHT, 1)
        return float(weights[self.usable > 0.5].sum() / max(weights.sum(), 1))

    @cached_property
    def wanted_darkness(self) -> Array:
        cells = (self.wanted > 0.5).view(np.uint8)
        return self.darkness * cv2.resize(cells, None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)

    @cached_property
    def own_level(self) -> float:
        return ink_level(self.wanted_darkness)

    @cached_property
    def size(self) -> float:
        """Of the writing, in pixels of the page."""
        return size_of_marks(self.wanted_darkness > int(MARK * self.own_level)) / self.zoom

    @cached_property
    def leanings(self) -> Array:
        """For each turn, the writing's mean log likelihood of lying so."""
        weights = reduced(self.marks * self.writing, BLOCK // CELL)
        return (self.turns * weights).sum(axis=(1, 2)) / max(weights.sum(), 1e-9)


def survey(grey: Array, within: Array | None, network: Path) -> Survey:
    """Edges, stamps and pictures can mislead the first guess of the writing's size and darkness."""
    first = look(grey, within, working_zoom(guess_size(grey, within), grey.size), None, network)
    if not first.wanted.any():
        return first
    zoom = working_zoom(first.size, grey.size)
    if 1 / WRONG_SIZE < zoom / first.zoom < WRONG_SIZE and first.level < WRONG_LEVEL * first.own_level:
        return first
    second = look(grey, within, zoom, first.own_level, network)
    return second if second.wanted.any() else first


def look(grey: Array, within: Array | None, zoom: float, level: float | None, network: Path) -> Survey:
    view = InkView.of(resized(grey, zoom))
    padding = [(0, -side % STRIDE) for side in view.paper.shape]
    view = InkView(np.pad(view.darkness, padding), np.pad(view.paper, padding, "edge"), view.grain)
    level = level or view.level_without_lines
    faintest = min(max(FAINTEST_MARK * level, GRAINS * view.grain), level)
    marks = reduced((view.darkness > int(faintest)).astype(np.float32), CELL)
    kinds, turns = classify(view.channels(level), network)
    kinds = weigh_context(weigh_repeats(kinds, marks, view.darkness), marks)
    if within is not None:
        allowed = reduced(np.pad(resized(within * np.uint8(255), zoom), padding), CELL) > 0
        kinds[WRITING] *= LAYOUT_ODDS
        marks, kinds = marks * allowed, kinds * allowed / kinds.sum(axis=0)
    return Survey(zoom, view.darkness, level, marks, kinds, turns)
