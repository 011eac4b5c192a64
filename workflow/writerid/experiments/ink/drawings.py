"""Drawings of what else a page may hold: rules, loops, music, maps, pictures, charts, edges and noise."""

import cv2
import numpy as np
from scipy.interpolate import CubicSpline

from writerid.arrays import Array
from writerid.experiments.ink.canvas import FINE, SIDE, Random, between, blank, field, filling, placed, stroke, tilt
from writerid.experiments.ink.typeset import emblem

LARGE = FINE * SIDE


def ruling(random: Random) -> Array:
    """Ruled or squared paper, a table's lines, or dotted lines."""
    canvas, width = blank(), between(random, 0.7, 3.5)
    for lines, present in (canvas, True), (canvas.T, random.random() < 0.45):
        pitch = between(random, 22, 260)
        for y in np.arange(random.uniform(0, pitch), LARGE, pitch) if present else ():
            lines[int(y) : int(y) + max(1, round(width))] = 255
    if random.random() < 0.25:
        period = random.integers(6, 22)
        canvas[:, np.arange(LARGE) % period > random.uniform(0.2, 0.7) * period] = 0
    return filling(canvas, tilt(random)) * np.clip(
        1 + random.uniform(0, 0.5) * field(random, between(random, 2, 40)), 0, 1
    )


def loops(random: Random) -> Array:
    """Long pen strokes that cancel, frame or underline, and binding cords."""
    canvas, width = blank(), between(random, 1, 4) if random.random() < 0.75 else between(random, 4, 24)
    for _ in range(random.integers(1, 4)):
        knots = random.uniform(-0.3, 1.3, (random.integers(2, 7), 2)) * LARGE
        knots[:, 1] = random.choice([knots[:, 1], knots[0, 1] + np.cumsum(random.normal(20, 25, len(knots)))])
        stroke(canvas, CubicSpline(np.linspace(0, 1, len(knots)), knots)(np.linspace(0, 1, 200)), width)
    return filling(canvas)


def music(random: Random) -> Array:
    canvas, space = blank(), between(random, 7, 30)
    width, square_notes = space * random.uniform(0.06, 0.18), random.random() < 0.2
    for top in np.arange(random.uniform(-4, 4) * space, LARGE, space * random.uniform(8, 13)):
        for line in range(5 - square_notes):
            stroke(canvas, [(0, top + line * space), (LARGE, top + line * space)], width)
        step = space * random.uniform(1.6, 4)
        for x in np.arange(0, LARGE, step) + random.uniform(0, space):
            y, up = top + random.integers(-2, 11) * space / 2, random.choice([-1, 1], p=[0.3, 0.7])
            head = (x, y), (1.35 * space, space), -20.0
            if square_notes:
                stroke(canvas, [(x - space / 5, y), (x + space / 5, y)], 0.7 * space)
                continue
            cv2.ellipse(canvas, head, 255, -1 if random.random() < 0.75 else max(1, round(width * 1.5)), cv2.LINE_AA)
            stem, tip = x + up * 0.6 * space, y - up * 3.3 * space
            stroke(canvas, [(stem, y), (stem, tip)], width)
            if (kind := random.random()) < 0.25:
                flag = np.array([[0, 0], [0.3, 0.7], [0.9, 1.3], [1, 2], [0.7, 2.7]]) * (space, up * space)
                stroke(canvas, flag + (stem, tip), 2 * width)
            elif kind < 0.45:
                stroke(canvas, [(stem, tip), (stem + step, tip + random.normal(0, space / 2))], 0.45 * space)
            elif kind < 0.6:
                stroke(canvas, [(x + step / 2, top), (x + step / 2, top + 4 * space)], width)
    return filling(canvas, tilt(random))


def contours(random: Random) -> Array:
    """A map's heights or coasts."""
    grain, shape = between(random, 25, 220), (LARGE, LARGE)
    land = field(random, grain, shape) + random.choice([0, 0.12]) * field(random, grain / 5, shape)
    bands = np.floor(land * between(random, 0.5, 3) + random.random()).astype(np.uint8)
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(random.integers(2, 7)),) * 2)
    return filling(cv2.compare(cv2.morphologyEx(bands, cv2.MORPH_GRADIENT, pen), np.zeros(1), cv2.CMP_GT))


def plan(random: Random) -> Array:
    """Streets, a ground plan or a diagram."""
    canvas, width, size = blank(), between(random, 1, 4), between(random, 30, 200)
    for _ in range(int(2500 / size)):
        shape = (
            tuple(random.uniform(0, LARGE, 2)),
            tuple(random.uniform(0.2, 1.5, 2) * size),
            float(random.choice([0, 0, 30])),
        )
        if random.random() < 0.2:
            cv2.ellipse(canvas, shape, 255, round(width), cv2.LINE_AA)
        else:
            stroke(canvas, cv2.boxPoints(shape)[: random.integers(2, 5)], width, closed=True)
    return filling(canvas, random.uniform(0, 90))


def photograph(random: Random) -> Array:
    """Overlapping shapes and textures of all sizes, which share a photograph's statistics. Some are screened."""
    canvas = blank()
    for size in np.sort(4 / random.uniform(0.0002, 1, 500) ** 0.6)[::-1]:
        shape = tuple(random.uniform(0, LARGE, 2)), tuple(random.uniform(0.2, 3, 2) * size), random.uniform(0, 180)
        cv2.fillPoly(canvas, [cv2.boxPoints(shape).astype(np.int32)], int(random.integers(256)))
        cv2.ellipse(canvas, shape, int(random.integers(256)), -1)
    texture = sum(field(random, grain, canvas.shape) * random.uniform(0, 35) for grain in (3, 7, 20, 90))
    tones = np.clip(cv2.GaussianBlur(canvas, (0, 0), between(random, 0.4, 4)) + texture - random.uniform(0, 90), 0, 255)
    if (kind := random.random()) < 0.35:
        y, x = np.indices(canvas.shape, np.float32) * (np.pi / between(random, 2.5, 14))
        tones = 255 * (tones > 128 + 63 * (np.cos(x + y) + np.cos(x - y) if kind < 0.2 else np.cos(x) + np.cos(y)))
    elif kind < 0.5:
        tones = 255 * (tones > random.choice([128, random.uniform(0, 255)]) + field(random, 2, canvas.shape) * 30)
    return filling(tones.astype(np.uint8))


def engraving(random: Random) -> Array:
    side = int(between(random, 200, 700))
    return placed(emblem(random, side), SIDE / side, 0, (SIDE / 2, SIDE / 2))


def chart(random: Random) -> Array:
    """A colour chart, a bar code or a ruler."""
    canvas, cell = blank(), between(random, 4, 90)
    rows, columns = random.choice([1, 2, int(200 / cell)]), int(LARGE / cell)
    tones = random.integers(0, 256, (rows, columns), np.uint8)
    height = int(max(rows * cell, random.uniform(30, 120)))
    canvas[150 : 150 + height] = cv2.resize(tones, (LARGE, height), interpolation=cv2.INTER_NEAREST)
    for tick, x in enumerate(np.arange(0, LARGE, between(random, 5, 25))):
        stroke(canvas, [(x, 140), (x, 120 - 14 * (tick % 5 == 0))], 2)
    return filling(canvas, tilt(random))


def edge(random: Random) -> Array:
    """A book's leaves seen from the side, a gutter, or the table beyond the sheet."""
    y, x = np.indices((SIDE, SIDE), np.float32)
    across = x - random.uniform(120, SIDE) + y * random.normal(0, 0.03) + between(random, 0.2, 4) * field(random, 25)
    leaves = cv2.resize(field(random, between(random, 1.5, 6), (12, SIDE)), (SIDE, SIDE))
    beyond = random.uniform(0, 1) + random.uniform(0, 0.4) * leaves + random.uniform(0, 0.2) * field(random, 2)
    rim = np.exp(-np.square(across / between(random, 0.7, 8))) * np.clip(0.7 + 0.4 * field(random, 6), 0, 1)
    return np.clip(np.maximum(beyond * (across > 0), rim), 0, 1)


def specks(random: Random) -> Array:
    """From dust and foxing to static."""
    grain, rarity = between(random, 1, 14), random.uniform(-0.3, 3)
    return np.clip((field(random, grain) + 0.4 * field(random, grain / 2) - rarity) * between(random, 1, 8), 0, 1)
