"""Synthetic handwriting. Each writer has habits and letter shapes of their own, which drift from page to page."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.datasets.folders import atomic_folder
from writerid.datasets.letters import LETTERS, WORDS
from writerid.files import PathLike

Lettered = tuple[str, float, float]  # a letter, and about where its middle lies on the page

LINE_PITCH, MARGIN = 72, 12  # pixels at about 300 dpi
OVERSAMPLING = 2
STEPS = np.linspace(0, 1, 4, endpoint=False)[:, None]  # along each piece of a spline

# Each habit's range among writers, and its standard deviation among one writer's pages.
HABITS = {
    "slant": (-0.35, 0.65, 0.025),
    "x_height": (16, 24, 0.3),
    "width": (0.8, 1.35, 0.02),
    "ascenders": (0.6, 1.0, 0.03),
    "spacing": (0.12, 0.45, 0.015),
    "roundness": (0.2, 0.75, 0.02),
    "joining": (-0.5, 1.3, 0.05),
    "unsteadiness": (0.035, 0.055, 0.002),
    "pen": (1.7, 2.9, 0.04),
    "nib_length": (0.6, 2.2, 0.05),
    "nib_angle": (0, np.pi, 0.05),
}
OWN_SHAPE = 0.055  # how far a writer's letters are from the copybook's, in x-heights
COPYBOOK = {
    letter: [
        [np.array([point.split(",") for point in stroke.split()], float) for stroke in form.split(";")]
        for form in forms.split("|")
    ]
    for letter, forms in LETTERS.items()
}


@dataclass(frozen=True)
class Hand:
    habits: Array  # in the order of HABITS
    letters: dict[str, list[Array]]  # each letter's strokes


def draw_page(writer: int, page: int, seed: int = 0, lines: int = 3, width: int = 800) -> Array:
    """A grey page of `lines` lines, `width` pixels wide. Pages 3 and 4 of every four are in Greek."""
    return draw_lettered_page(writer, page, seed, lines, width)[0]


def draw_lettered_page(writer: int, page: int, seed: int, lines: int, width: int) -> tuple[Array, list[Lettered]]:
    random = np.random.default_rng([seed, writer, page, 1])
    hand = hand_of(writer, seed)
    habit = dict(zip(HABITS, random.normal(hand.habits, [drift for *_, drift in HABITS.values()]), strict=True))
    words = cycle(random.permutation(WORDS["greek" if (page - 1) % 4 >= 2 else "english"].split()))

    paths, letters = [], []
    for line in range(lines):
        length = (width - 4 * MARGIN) / (habit["x_height"] * habit["width"])
        strokes, middles = write_line(words, hand, habit, length, random)
        points, ends = smooth(strokes, habit, random)
        baseline = MARGIN + LINE_PITCH * (line + 0.62)
        paths += np.split(place(points, habit, baseline, random), ends[:-1])
        for letter, x in middles:
            across = habit["x_height"] * (x * habit["width"] + habit["slant"] / 2)
            letters.append((letter, 2 * MARGIN + across, baseline - habit["x_height"] / 2))
    return ink_paths(paths, (2 * MARGIN + LINE_PITCH * lines, width), habit, random), letters


def draw_set(folder: PathLike, writers: int, seed: int, drawing: Mapping[str, int]) -> None:
    """Four pages a writer, named as in ICDAR 2013."""
    first, lines, width = (drawing[key] for key in ("first_writer", "lines", "width"))
    with atomic_folder(folder) as partial:
        for writer in range(first, first + writers):
            for page in range(1, 5):
                _, png = cv2.imencode(".png", draw_page(writer, page, seed, lines, width))
                (partial / f"{writer:03}_{page}.png").write_bytes(png.tobytes())


@lru_cache(maxsize=64)
def hand_of(writer: int, seed: int) -> Hand:
    random = np.random.default_rng([seed, writer])
    low, high, _ = np.array(list(HABITS.values())).T
    # A warp that all of the writer's letters share carries their style from one alphabet to the other.
    waves, phases = random.normal(0, 2.5, (2, 2)), random.uniform(0, 2 * np.pi, 2)
    letters = {}
    for letter, forms in COPYBOOK.items():
        strokes = [shake(stroke, OWN_SHAPE, random) for stroke in forms[random.integers(len(forms))]]
        letters[letter] = [stroke + OWN_SHAPE * np.sin(stroke @ waves + phases) for stroke in strokes]
    return Hand(random.uniform(low, high, len(HABITS)), letters)


def shake(points: Array, spread: float, random: np.random.Generator) -> Array:
    """Move each point at random. Repeated points move together, so sharp turns stay sharp."""
    distinct = np.concatenate([[0], (points[1:] != points[:-1]).any(axis=1).cumsum()])
    return points + random.normal(0, spread, (len(points), 2))[distinct]


def write_line(
    words: Iterator[str], hand: Hand, habit: dict[str, float], length: float, random: np.random.Generator
) -> tuple[list[Array], list[tuple[str, float]]]:
    """The control points of each stroke, for as many words as fit into `length` x-heights, and the letters' middles."""
    strokes, middles = list[Array](), list[tuple[str, float]]()
    x = 0.0
    while True:
        bodies: list[Array] = []
        marks, word = [], []
        for letter in next(words):
            body, *others = (stroke + (x, 0) for stroke in hand.letters[letter])
            if bodies and random.random() < habit["joining"] and max(abs(body[0, 1]), abs(bodies[-1][-1, 1])) < 1.2:
                bodies[-1] = np.concatenate([bodies[-1], body[:1], body])
            else:
                bodies.append(body)
            marks += others
            word.append((letter, (body[:, 0].min() + body[:, 0].max()) / 2))
            x = max(stroke[:, 0].max() for stroke in (body, *others)) + habit["spacing"]
        if x > length and strokes:
            return strokes, middles
        strokes += bodies + marks
        middles += word
        x += random.uniform(0.6, 1.1)


def smooth(strokes: list[Array], habit: dict[str, float], random: np.random.Generator) -> tuple[Array, Array]:
    """Cardinal splines through the strokes: all their points, and where each stroke ends."""
    padded = np.concatenate([part for stroke in strokes for part in (stroke[:1], stroke, stroke[-1:], stroke[-1:])])
    points = shake(padded, habit["unsteadiness"], random)
    owner = np.repeat(np.arange(len(strokes)), [len(stroke) + 3 for stroke in strokes])
    pieces = np.flatnonzero(owner[:-3] == owner[3:])
    before, start, end, after = (points[pieces + offset, None] for offset in range(4))
    blend = STEPS**2 * (3 - 2 * STEPS)
    bulge = STEPS * (1 - STEPS) * ((1 - STEPS) * (end - before) - STEPS * (after - start))
    curve = start + blend * (end - start) + habit["roundness"] * bulge
    return curve.reshape(-1, 2), np.cumsum([len(stroke) * len(STEPS) for stroke in strokes])


def place(points: Array, habit: dict[str, float], baseline: float, random: np.random.Generator) -> Array:
    """From x-heights to pixels, along a line whose height, size and slant wander."""
    x, y = points.T
    rise, size, lean = np.sin(random.uniform(0.3, 1.2, (3, 1)) * x + random.uniform(0, 2 * np.pi, (3, 1)))
    body = y.clip(0, 1)
    y = (body + habit["ascenders"] * (y - body)) * (1 + 0.07 * size)
    x = x * habit["width"] + (habit["slant"] + 0.04 * lean) * y
    y += 0.07 * rise + random.normal(0, 0.003) * (x - x.mean())
    return np.column_stack([2 * MARGIN + habit["x_height"] * x, baseline - habit["x_height"] * y])


def ink_paths(
    paths: list[Array], shape: tuple[int, int], habit: dict[str, float], random: np.random.Generator
) -> Array:
    """Blurring a line and cutting it at a level gives a pen of any width, with pressure that varies."""
    canvas = np.zeros((shape[0] * OVERSAMPLING, shape[1] * OVERSAMPLING), np.uint8)
    nib = habit["nib_length"] / 2 * np.array([np.cos(habit["nib_angle"]), np.sin(habit["nib_angle"])])
    for edge in (nib, -nib):
        eighths = [np.rint((path + edge) * OVERSAMPLING * 8).astype(np.int32) for path in paths]
        cv2.polylines(canvas, eighths, False, 255, 3, shift=3)
    spread = cv2.GaussianBlur(cv2.resize(canvas, shape[::-1], interpolation=cv2.INTER_AREA), (0, 0), 0.9)
    levels = random.normal(160 - 55 * (habit["pen"] - 2), 8, (shape[0] // 12, shape[1] // 12))
    level = cv2.resize(levels.clip(52, 200).astype(np.uint8), shape[::-1])
    cover = cv2.addWeighted(spread, 2.5, level, -2.5, 128)
    paper, ink = random.uniform(238, 252), random.uniform(20, 60)
    return cv2.convertScaleAbs(cover, alpha=(ink - paper) / 255, beta=paper)
