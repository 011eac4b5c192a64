"""Scenes to learn from: pieces of real pages and of made-up ones, with what each pixel shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.experiments.ink import drawings, typeset
from writerid.experiments.ink.canvas import SIDE, Random, between, field, tilt
from writerid.experiments.ink.sources import INSIDE, OUTSIDE, SOURCE_SIZE
from writerid.ink.alterations import compress
from writerid.ink.network import CELL, OTHER, PRINT, WRITING
from writerid.ink.view import WORKING_SIZE, InkView, reduced, square

NO_WRITING, OUTSIDE_LINES, UNKNOWN = 3, 4, 5
"""Further labels: print or other; probably so, unless the layout missed a line; and no label."""
COVERED = 0.25


@dataclass(frozen=True)
class Kind:
    draw: Callable[[Random], Array]
    label: int
    weight: float  # how often it is drawn
    clears: float  # how often it has its place to itself
    fills: bool = False  # it is as large as the scene, and is cut to a part
    palest: float = 0.35


KINDS = [
    Kind(typeset.paragraph, PRINT, 8, 0.9),
    Kind(typeset.labels, PRINT, 5.5, 0.9),
    Kind(typeset.lettering, WRITING, 0.7, 1),
    Kind(typeset.formula, NO_WRITING, 3, 0.6),
    Kind(typeset.seal, NO_WRITING, 3, 0.65),
    Kind(typeset.initial, NO_WRITING, 0.5, 1),
    Kind(drawings.ruling, OTHER, 3.5, 0, palest=0.08),
    Kind(drawings.loops, OTHER, 2.6, 0.1),
    Kind(drawings.music, OTHER, 1, 1, fills=True),
    Kind(drawings.contours, OTHER, 1, 1, fills=True),
    Kind(drawings.plan, OTHER, 0.5, 1, fills=True),
    Kind(drawings.photograph, OTHER, 1.5, 1, fills=True),
    Kind(drawings.engraving, OTHER, 0.7, 1, fills=True),
    Kind(drawings.chart, OTHER, 0.4, 1),
    Kind(drawings.edge, OTHER, 1, 1),
    Kind(drawings.specks, OTHER, 1.2, 0, palest=0.1),
]
SHARES = np.array([kind.weight for kind in KINDS]) / sum(kind.weight for kind in KINDS)


@dataclass
class Scene:
    light: Array  # from 0 to 1
    paper: Array
    labels: Array
    level: float = 0.0  # of the ink elsewhere on the page
    upright: bool = True

    def __post_init__(self) -> None:
        self.drawn = np.zeros((SIDE, SIDE), bool)

    def add(self, drawing: Array, label: int, tone: float | Array) -> None:
        self.light *= 1 - drawing * tone
        covered = (drawing > COVERED) & (self.labels != WRITING)
        self.labels[(cv2.dilate(covered.view(np.uint8), square(3)) > 0) & (self.labels == OTHER)] = (
            UNKNOWN if label == WRITING else label
        )
        self.labels[covered] = label
        self.drawn |= covered

    def clear(self, region: Array) -> None:
        self.light[region], self.labels[region], self.drawn[region] = self.paper[region], OTHER, False


def store_scenes(sources: str, scenes: str, scene_count: int, seed: int, dataset: str) -> None:
    cv2.setNumThreads(1)
    pages = list(load_arrays(sources).values())
    levels = [InkView.of(np.ascontiguousarray(page[..., 0])).level for page in pages]
    random = np.random.default_rng([seed, *dataset.encode()])
    drawn = [draw_scene(pages, levels, random) for _ in range(scene_count)]
    save_arrays(
        scenes,
        **dict(zip(("views", "labels", "weights", "upright"), map(np.array, zip(*drawn, strict=True)), strict=True)),
    )


def draw_scene(pages: Sequence[Array], levels: Sequence[float], random: Random) -> tuple[Array, Array, Array, bool]:
    """The network's channels, each output cell's label and weight, and whether the writing is upright."""
    number = int(random.integers(len(pages)))
    real = (pages[number][..., 2] == OUTSIDE).any() and random.random() < 0.72
    scene = real_scene(pages[number], levels[number], random) if real else made_up_scene(pages, random)
    for index in random.choice(len(KINDS), random.poisson(0.55 if real else 1.3), p=SHARES):
        add_kind(scene, KINDS[index], random)
    if random.random() < 0.015:  # the gaps between a negative's strokes are no writing
        scene = Scene(1 - scene.light, scene.paper, np.full_like(scene.labels, NO_WRITING))
    view = InkView.of(scanned(scene.light, random, gently=real))
    # A page's black edges can be far darker than its writing.
    level = max(view.level, scene.level) * between(random, 0.8, 1.3 if random.random() < 0.8 else 3)
    weights = np.maximum(np.clip((view.darkness / level - 0.1) * 2.5, 0, 1), scene.drawn | (scene.labels == WRITING))
    weights = np.where(scene.labels == UNKNOWN, 0, np.maximum(weights * 255, 1))
    # Writing has a cell if it has any pixel of it. Otherwise the darkest pixel has it.
    ranked = (weights.astype(np.int32) + 256 * (scene.labels == WRITING)) << 3 | scene.labels
    cells: Array = cv2.dilate(ranked.astype(np.uint16), np.ones((CELL, CELL), np.uint8), anchor=(0, 0))[::CELL, ::CELL]
    return view.channels(level), (cells & 7).astype(np.uint8), (cells >> 3).astype(np.uint8), scene.upright


def piece(page: Array, random: Random, around: Array | None, border: int) -> Array:
    """A part of a source, somewhat too large or too small, around a point that is drawn by the weights `around`."""
    zoom = (
        WORKING_SIZE
        / SOURCE_SIZE
        * np.exp(np.clip(random.normal(0, random.choice([0.22, 0.5], p=[0.75, 0.25])), -0.7, 1.1))
    )
    centre = random.uniform(0, page.shape[1::-1])
    if around is not None:
        row = np.searchsorted(totals := np.cumsum(around, dtype=np.int64), random.integers(max(totals[-1], 1)))
        centre = np.array(np.unravel_index(row, around.shape)[::-1]) * len(page) / len(around)
    turn = cv2.getRotationMatrix2D(
        tuple(centre), tilt(random) if random.random() < 0.93 else random.uniform(-42, 42), zoom * 2
    )
    turn[:, 2] += random.normal(SIDE, SIDE / 3, 2) - centre
    return reduced(cv2.warpAffine(page, turn, (2 * SIDE, 2 * SIDE), borderMode=border), 2)


def real_scene(page: Array, level: float, random: Random) -> Scene:
    # Most of a page is writing or bare paper. The rest is rarer, and harder.
    coarse = page[::6, ::6]
    marks = InkView.of(np.ascontiguousarray(coarse[..., 0]), 5).darkness
    around = marks * (marks > 0.3 * level) * (coarse[..., 2] == (OUTSIDE if random.random() < 0.5 else INSIDE))
    grey, writing, place = cv2.split(piece(page, random, around, cv2.BORDER_REPLICATE))
    view = InkView.of(grey)
    labels = np.where(place == OUTSIDE, OUTSIDE_LINES, UNKNOWN).astype(np.uint8)
    near_writing = cv2.dilate(writing, square(3)) > 110
    labels[(place == INSIDE) & (writing < 55) & ~near_writing] = OUTSIDE_LINES
    labels[writing > 110] = WRITING
    paper = cv2.blur(view.paper, (5, 5)).astype(np.float32) / 255
    light = grey.astype(np.float32) / 255
    if random.random() < 0.3:
        light = paper + (light - paper) * fading(random) * between(random, 0.45, 1)
    return Scene(light, paper, labels, level)


def made_up_scene(pages: Sequence[Array], random: Random) -> Scene:
    paper = np.ones((SIDE, SIDE), np.float32)
    if random.random() < 0.7:
        for grain in 1.5, 6, 60:
            paper += between(random, 0.001, 0.02 if grain < 60 else 0.1) * field(random, grain)
        paper *= random.uniform(0.55, 0.95)
    scene = Scene(paper.copy(), paper, np.full((SIDE, SIDE), OTHER, np.uint8))
    tone = min(between(random, 0.2, 1.6), 1)
    if random.random() < 0.25:
        showing_through = cv2.GaussianBlur(lifted(pages, random)[:, ::-1], (0, 0), random.uniform(0.6, 1.6))
        scene.light *= 1 - showing_through * tone * random.uniform(0.1, 0.45)
        scene.level = 150 * tone
    if random.random() < 0.8:
        writing = lifted(pages, random)
        if random.random() < 0.1:  # a script that the network has never seen
            writing, scene.upright = np.ascontiguousarray(writing[:, ::-1]), False
        if random.random() < 0.15:  # a few words alone
            writing *= part(random)
        scene.add(
            writing, WRITING, tone * pressure(writing, random) * (fading(random) if random.random() < 0.35 else 1)
        )
    return scene


def lifted(pages: Sequence[Array], random: Random) -> Array:
    """Writing without its paper, by a finer or broader pen."""
    page = pages[int(random.integers(len(pages)))]
    writing = piece(page, random, page[::6, ::6, 1], cv2.BORDER_WRAP)[..., 1].astype(np.float32) / 255
    return np.clip((writing - random.uniform(0.12, 0.3)) * between(random, 1.1, 3.5), 0, 1)


def pressure(writing: Array, random: Random) -> Array:
    """Pencil's grain, a pen that skips, and a nib that is black only on its way down."""
    grain = 1 + between(random, 0.01, 0.4) * field(random, 1.3) + between(random, 0.02, 0.35) * field(random, 5)
    if random.random() < 0.25:
        downstrokes = cv2.morphologyEx(writing, cv2.MORPH_OPEN, np.ones((4, 1), np.uint8)) / (writing + 0.01)
        grain *= 1 - random.uniform(0.3, 0.8) * (1 - downstrokes)
    return np.clip(grain, 0.1, 1)


def fading(random: Random) -> Array:
    return np.clip(0.75 + 0.4 * field(random, between(random, 30, 120)), 0.3, 1)


def part(random: Random) -> Array:
    region = np.zeros((SIDE, SIDE), bool)
    (left, top), (width, height) = random.integers(0, SIDE - 60, 2), random.integers(45, 200, 2)
    region[top : top + height, left : left + width] = True
    return region


def add_kind(scene: Scene, kind: Kind, random: Random) -> None:
    turns = 0 if kind.label == WRITING else random.choice(4, p=[0.85, 0.05, 0.05, 0.05])
    drawing = np.rot90(kind.draw(random), turns).astype(np.float32, order="C")
    if random.random() < 0.5:  # or sharpness alone would tell a drawing from a scan
        drawing = np.minimum(cv2.GaussianBlur(drawing, (0, 0), random.uniform(0.3, 0.6)) * random.uniform(1, 1.4), 1)
    if kind.fills:
        region = part(random) | (random.random() < 0.5)
        drawing *= region
    else:
        closed = cv2.morphologyEx((drawing > 0.1).view(np.uint8), cv2.MORPH_CLOSE, square(25))
        region = cv2.dilate(closed, square(between(random, 5, 40))) > 0
    if random.random() < kind.clears:
        scene.clear(region)
    scene.add(drawing, kind.label, min(between(random, kind.palest, 1.6), 1))


def scanned(light: Array, random: Random, gently: bool) -> Array:
    if random.random() < (0.12 if gently else 0.25):
        light = cv2.GaussianBlur(light, (0, 0), random.uniform(0.3, 0.8))
    if random.random() < 0.4:
        light = light + between(random, 0.002, 0.015 if gently else 0.03) * random.standard_normal(
            light.shape, np.float32
        )
    grey = np.clip(light * 255, 0, 255).astype(np.uint8)
    if not gently and random.random() < 0.08:  # a fax
        view = InkView.of(grey)
        return np.where(view.darkness > random.uniform(0.35, 0.6) * view.level, np.uint8(0), np.uint8(255))
    return compress(grey, int(random.integers(60, 95))) if random.random() < 0.1 else grey
