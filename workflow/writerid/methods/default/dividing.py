"""Telling the hands on one page apart, as speakers are told apart in a recording: cut too often, then join again."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.ink.cleaning import Ink
from writerid.methods.default.cells import Cells
from writerid.methods.default.cutting import FEWEST_LETTERS, cut, likeness
from writerid.methods.default.embedding import Embedding
from writerid.methods.passages import ONE_HAND, Division, Passage
from writerid.methods.sample import Sample, dot_scores

NOBODY = -1
ONE_HAND_AS_CUT = 0.35  # the score that joins two parts before each is encoded at its own size
# Longer parts by one hand score higher. So both thresholds rise by this much, over these letters of the shorter part.
RISE, RISE_OVER = 0.22, (100, 400)
LETTERS_OF_A_HAND = 30
# A part this small and this novel is a title, an ornament or dirt.
ORNAMENT_SHARE, ORNAMENT_NOVELTY = 0.05, 3.0
TALLEST_STROKE = 4  # in cells. A taller one joins several lines, and is not kept whole.


def hands_of_cells(cells: Cells, embedding: Embedding) -> Array:
    """Each cell's hand, or NOBODY."""
    parts = cut(cells, likeness(cells, embedding.whitening))
    statistics, letters = _pooled(cells, parts), np.bincount(parts, cells.letters)
    samples = dict(enumerate(embedding.samples(statistics, letters)))
    while pair := _closest_pair(samples, ONE_HAND_AS_CUT):
        kept, gone = pair
        parts[parts == gone] = kept
        statistics[kept] += statistics[gone]
        letters[kept] += samples.pop(gone).letters
        if len(samples) > 1:
            [samples[kept]] = embedding.samples(statistics[[kept]], letters[[kept]])
    hands = [part for part, sample in samples.items() if _is_a_hand(sample, cells.letters.sum())]
    return np.where(np.isin(parts, hands), parts, NOBODY)


def divided(ink: Ink, cells: Cells, hand_of: Array, encode: Callable[[Array], Sample]) -> Division | None:
    """None if the page has one hand. Each is encoded again from its own ink, since hands differ in size."""
    due, samples = set(hand_of.tolist()) - {NOBODY}, dict[int, Sample]()
    strokes = _Strokes(ink.binary, cells) if len(due) > 1 else None
    while strokes and len(due) + len(samples) > 1:
        if due:  # the smallest first, which often settles it
            due.remove(hand := min(due, key=lambda hand: cells.letters[hand_of == hand].sum()))
            with suppress(InputError):  # too little is left of it
                sample = encode(strokes.page_of(hand_of[strokes.cells] == hand))
                samples |= {hand: sample} if _is_a_hand(sample, cells.letters.sum()) else {}
        elif pair := _closest_pair(samples, ONE_HAND):
            hand_of, due = np.where(hand_of == pair[1], pair[0], hand_of), {pair[0]}
            del samples[pair[0]], samples[pair[1]]
        else:
            hands = dict(sorted(samples.items(), key=lambda item: -item[1].letters))
            passages = _passages(strokes, cells, np.where(np.isin(hand_of, [*hands]), hand_of, NOBODY), hands, ink)
            return Division([*hands.values()], sorted(passages, key=lambda each: min(y for _, y in each.outline)))
    return None


def _passages(strokes: _Strokes, cells: Cells, hand_of: Array, hands: dict[int, Sample], ink: Ink) -> Iterator[Passage]:
    for number, (hand, sample) in enumerate(hands.items()):
        areas = [
            (members, outline) for members, outline in _areas(cells, hand_of, hand) if members[strokes.cells].any()
        ]
        total = sum(cells.letters[members].sum() for members, _ in areas)
        for members, outline in areas:
            letters = sample.letters * cells.letters[members].sum() / total
            yield Passage.around(strokes.inked(members[strokes.cells]), ink.to_scan, letters, number, outline)


def _pooled(cells: Cells, parts: Array) -> Array:
    """Each part's statistics in two halves, which take two cells in turn down each column."""
    order, halves = np.lexsort(cells.places.T[::-1]), np.empty(len(parts), int)
    for part in range(parts.max() + 1):
        members = order[parts[order] == part]
        halves[members] = 2 * part + np.arange(len(members)) // 2 % 2
    membership = (halves == np.arange(2 * parts.max() + 2)[:, None]).astype(np.float32)
    return np.tensordot(membership, cells.statistics, 1).reshape(-1, *cells.halves.shape)


def _closest_pair(samples: dict[int, Sample], least: float) -> list[int]:
    """Its two keys, or none if no pair reaches `least`."""
    if len(samples) < 2:
        return []
    scores = dot_scores(*[list(samples.values())] * 2)
    rises = np.interp([sample.letters for sample in samples.values()], RISE_OVER, (0, RISE))
    scores = scores - np.minimum.outer(rises, rises)
    np.fill_diagonal(scores, -np.inf)
    return [list(samples)[each] for each in divmod(scores.argmax(), len(scores))] * bool(scores.max() >= least)


def _is_a_hand(sample: Sample, on_the_page: float) -> bool:
    ornament = sample.letters < ORNAMENT_SHARE * on_the_page and sample.novelty > ORNAMENT_NOVELTY
    return sample.letters >= LETTERS_OF_A_HAND and not ornament


def _areas(cells: Cells, hand_of: Array, hand: int) -> list[tuple[Array, Array]]:
    """The stretches of a hand that no other interrupts: which cells each has, and its outline."""
    owned = np.flatnonzero(hand_of != NOBODY)
    fine = hand_of[owned][cells.nearest(owned)].repeat(2, 0).repeat(2, 1)  # so that no area is a mere line
    count, labels = cv2.connectedComponents((fine == hand).view(np.uint8), connectivity=4)
    area_of = labels[2 * cells.places[:, 1], 2 * cells.places[:, 0]] * (hand_of == hand)
    letters = np.bincount(area_of, cells.letters, count)[1:]
    areas = []
    for area in 1 + np.flatnonzero(letters >= min(FEWEST_LETTERS, letters.max())):
        [outline], _ = cv2.findContours((labels == area).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        areas.append((area_of == area, cells.corner + (outline[:, 0] + 1) // 2 * cells.size))
    return areas


class _Strokes:
    """The pixels of the ink, each with the cell of its stroke's middle."""

    def __init__(self, binary: Array, cells: Cells) -> None:
        _, labels, boxes, middles = cv2.connectedComponentsWithStats(255 - binary)
        self.shape, self.pixels = binary.shape, np.flatnonzero(binary == 0)
        stroke = labels.ravel()[self.pixels].astype(int)
        whole = boxes[stroke, cv2.CC_STAT_HEIGHT] <= TALLEST_STROKE * cells.size[1]
        places = np.where(whole[:, None], middles[stroke], np.column_stack(np.divmod(self.pixels, self.shape[1])[::-1]))
        nearest = cells.nearest(np.arange(len(cells.places)))
        columns, rows = ((places - cells.corner) // cells.size).astype(int).clip(0, np.array(nearest.shape[::-1]) - 1).T
        self.cells = nearest[rows, columns]

    def inked(self, chosen: Array) -> Array:
        page = np.zeros(self.shape, np.uint8)
        page.ravel()[self.pixels[chosen]] = 255
        return page

    def page_of(self, chosen: Array) -> Array:
        x, y, width, height = cv2.boundingRect(inked := self.inked(chosen))
        return 255 - np.pad(inked[y : y + height, x : x + width], 16)
