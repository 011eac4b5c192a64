"""Machine print, told from handwriting by what no hand can do: exact baselines and exact copies of letters."""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.ink.marks import Marks
from writerid.kernels.compiled import kernel

_SMALLEST_GLYPH = 7
_FEWEST_GLYPHS = 8
"""A shorter row can line up by chance."""
_MOST_COMPARISONS = 24


@dataclass(frozen=True)
class _Row:
    glyphs: Array
    height: float
    on_baseline: float
    """The share of the glyphs that stand on one straight line."""
    at_height: float
    """The share that reach one of two heights above it, as small letters and capitals do."""


def find_print(marks: Marks, candidates: Array) -> Array:
    """True for each of the candidate marks that is print."""
    glyphs = np.flatnonzero(candidates & (marks.height >= _SMALLEST_GLYPH))
    rows = _rows(marks, glyphs)
    neat = [row for row in rows if len(row.glyphs) >= _FEWEST_GLYPHS and row.on_baseline >= 0.5]
    exact = np.array([_is_exact(marks, row, glyphs) for row in neat], bool)
    heights, lengths = np.array([row.height for row in neat]), np.array([len(row.glyphs) for row in neat])
    printed = np.zeros(len(candidates), bool)
    for index in np.flatnonzero(exact):
        # A good scribe passes now and then, among many rows that nearly do. In print most rows of a size pass.
        alike = np.abs(np.log(heights / heights[index])) < 0.25
        if lengths[alike & exact].sum() > 0.6 * lengths[alike].sum():
            _take_row(marks, neat[index], printed)
    for row in _stamped(marks, rows, glyphs):
        _take_row(marks, row, printed)
    if printed.any():
        _take_same_type(marks, rows, glyphs, printed)
    return printed & candidates


def is_typed(marks: Marks, printed: Array, rest: Array) -> bool:
    """Whether the `rest` of a page is no more than a signature, or glyphs that escaped `find_print`."""
    if not printed.any():
        return False
    tall = marks.height > 1.6 * np.median(marks.height[printed])
    amount = marks.outline[printed].sum()
    return bool(marks.outline[rest].sum() < 0.25 * amount and marks.outline[rest & tall].sum() < 0.03 * amount)


def _rows(marks: Marks, glyphs: Array) -> list[_Row]:
    glyphs = glyphs[np.argsort(marks.left[glyphs], kind="stable")]
    numbers = _chain(marks.boxes[glyphs])
    members = [glyphs[numbers == number] for number in np.flatnonzero(np.bincount(numbers) >= 3)]
    return [_Row(row, *_align(marks.boxes[row])) for row in members]


def _is_exact(marks: Marks, row: _Row, glyphs: Array) -> bool:
    if row.on_baseline < 0.7 or row.at_height < 0.55:
        return False
    # A letterhead has too few letters to repeat them. Tiny letters line up whoever made them.
    if row.on_baseline >= 0.85 and row.at_height >= 0.75 and row.height >= 14 and len(row.glyphs) >= 12:
        return True
    return float(_copied(marks, row.glyphs, glyphs, min(0.01 * row.height, 0.25)).mean()) >= 0.3


def _stamped(marks: Marks, rows: list[_Row], glyphs: Array) -> list[_Row]:
    """Rubber stamps and worn type, which are not exact: a few neat rows, far smaller than the writing around them."""
    neat = [row for row in rows if len(row.glyphs) >= 12 and row.on_baseline >= 0.55 and row.at_height >= 0.55]
    if not 0 < len(neat) <= 12:
        return []
    rest = np.setdiff1d(glyphs, np.concatenate([row.glyphs for row in neat]))
    if len(rest) == 0:
        return []
    usual = np.quantile(marks.height[rest], 0.5, weights=marks.outline[rest], method="inverted_cdf")
    small = [row for row in neat if 14 <= row.height < usual / 2]

    def beside(row: _Row, other: _Row) -> bool:
        (left, top), (right, bottom) = marks.boxes[row.glyphs, :2].min(0), marks.boxes[row.glyphs, 2:].max(0)
        x, y = marks.boxes[other.glyphs, :2].mean(0)
        return (
            left < x < right and top - 5 * row.height < y < bottom + 4 * row.height and other.height < 1.5 * row.height
        )

    return [other for other in rows if any(beside(row, other) for row in small)]


def _take_same_type(marks: Marks, rows: list[_Row], glyphs: Array, printed: Array) -> None:
    """Adds short labels, headings and stray letters, once the page is known to hold print."""
    rest = glyphs[~printed[glyphs]]
    printed[rest] = _copied(marks, rest, glyphs[printed[glyphs]], 0.25)
    for row in rows:
        level = len(row.glyphs) >= 6 and row.on_baseline >= 0.8 and row.at_height >= 0.7
        if level or printed[row.glyphs].mean() >= 0.4:
            _take_row(marks, row, printed)


def _take_row(marks: Marks, row: _Row, printed: Array) -> None:
    """Adds the row with its dots and punctuation, but not a handwritten word that juts out of it."""
    centres = (marks.left + marks.right) / 2
    baseline = np.polyval(np.polyfit(centres[row.glyphs], marks.bottom[row.glyphs], 1), centres)
    beside = (centres > marks.left[row.glyphs[0]] - row.height) & (centres < marks.right[row.glyphs[-1]] + row.height)
    printed |= beside & (marks.top > baseline - 1.8 * row.height) & (marks.bottom < baseline + 0.6 * row.height)


def _copied(marks: Marks, asked: Array, among: Array, pixels: float) -> Array:
    """Whether each asked mark has a copy among the others, with a contour within `pixels` of its own on average."""
    return _find_copies(marks.labels, marks.boxes, marks.area, marks.outline, asked, among, pixels)


@kernel
def _chain(boxes: Array) -> Array:
    """A row number for each box. The boxes come sorted from the left, and each joins its next like neighbour."""
    row = np.arange(len(boxes))
    for i in range(len(boxes)):
        top, right, bottom = boxes[i, 1], boxes[i, 2], boxes[i, 3]
        for j in range(i + 1, len(boxes)):
            if boxes[j, 0] - right > 2 * (bottom - top):
                break
            height = boxes[j, 3] - boxes[j, 1]
            low, high = min(bottom - top, height), max(bottom - top, height)
            if row[j] == j and high < 2.1 * low and min(bottom, boxes[j, 3]) - max(top, boxes[j, 1]) > 0.6 * low:
                row[j] = row[i]
                break
    return row


@kernel
def _align(boxes: Array) -> tuple[float, float, float]:
    """A row's `height`, `on_baseline` and `at_height`. Two glyphs always fit, so two are not counted."""
    count = len(boxes)
    x, top, bottom = (boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 1], boxes[:, 3]
    height = np.median(bottom - top)
    tolerance = max(0.8, 0.035 * height)
    ends = min(count // 3 + 1, 10)
    standing, baseline = 0, np.zeros(count)
    for i in range(ends):
        for j in range(count - ends, count):
            line = bottom[i] + (bottom[j] - bottom[i]) / max(x[j] - x[i], 1.0) * (x - x[i])
            on_line = np.sum(np.abs(bottom - line) <= tolerance)
            if on_line > standing:
                standing, baseline = on_line, line
    rises = baseline - top
    free = np.ones(count, np.bool_)
    for _ in range(2):
        support = np.array([np.sum(free & (np.abs(rises - rise) <= tolerance)) for rise in rises])
        free &= np.abs(rises - rises[support.argmax()]) > tolerance
    return height, (standing - 2) / (count - 2), (count - free.sum() - 2) / (count - 2)


@kernel
def _find_copies(
    labels: Array, boxes: Array, area: Array, outline: Array, asked: Array, among: Array, pixels: float
) -> Array:
    copied = np.zeros(len(asked), np.bool_)
    widths, heights = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    for index, a in enumerate(asked):
        comparisons = 0
        for b in among:
            if b == a or abs(widths[a] - widths[b]) > 1 or abs(heights[a] - heights[b]) > 1:
                continue
            if abs(area[a] - area[b]) > 0.12 * area[a] or abs(outline[a] - outline[b]) > 0.1 * outline[a]:
                continue
            copied[index] = area[a] + area[b] - 2 * _overlap(labels, boxes, a, b) < pixels * outline[a]
            comparisons += 1
            if copied[index] or comparisons == _MOST_COMPARISONS:
                break
    return copied


@kernel
def _overlap(labels: Array, boxes: Array, a: int, b: int) -> int:
    """The most pixels that two marks share, with their boxes' corners at most a pixel apart."""
    first = labels[boxes[a, 1] : boxes[a, 3], boxes[a, 0] : boxes[a, 2]]
    second = labels[boxes[b, 1] : boxes[b, 3], boxes[b, 0] : boxes[b, 2]]
    most = 0
    for dy in range(-1, 2):
        for dx in range(-1, 2):
            shared = 0
            for y in range(max(0, -dy), min(first.shape[0], second.shape[0] - dy)):
                for x in range(max(0, -dx), min(first.shape[1], second.shape[1] - dx)):
                    shared += (first[y, x] == a + 1) & (second[y + dy, x + dx] == b + 1)
            most = max(most, shared)
    return most
