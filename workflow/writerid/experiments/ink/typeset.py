"""Drawings made from fonts: paragraphs, a form's labels, stamps, initials, and lettering by hand."""

import re
import sys
from collections.abc import Callable
from functools import cache
from pydoc_data.topics import topics

import cv2
import numpy as np
from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont

from writerid.arrays import Array
from writerid.experiments.ink.canvas import SIDE, Random, between, blank, field, placed, stroke, tilt, worn
from writerid.methods.default.skeleton import skeletonise

SYMBOLS = re.compile("LastResort|cmex|cmsy")  # fonts that answer for letters with other signs
EM = 32  # pixels, as set
ALPHABETS = {
    "latin": "abcdefghijklmnopqrstuvwxyz",
    "greek": "αβγδεζηθικλμνξοπρστυφχψω",
    "cyrillic": "абвгдежзиклмнопрстуфхцчшыья",
    "arabic": "ااابتثجحخدرزسشصطعغفقكلللممننهويي",
    "hebrew": "אבגדהוזחטיכלמנסעפצקרשת",
}
CASES: list[Callable[[str], str]] = [str, str.title, str.upper]
SHARES = [0.7, 0.04, 0.04, 0.19, 0.03]


@cache
def families(script: str) -> list[list[str]]:
    """The environment's font files that cover the script, by the first word of their names."""
    found: dict[str, list[str]] = {}
    for path in sorted(findSystemFonts([sys.prefix])):
        font = FT2Font(path)
        if all(font.get_char_index(ord(letter)) for letter in ALPHABETS[script]) and not SYMBOLS.search(path):
            found.setdefault(font.family_name.split()[0] + "Serif" * ("Serif" in path), []).append(path)
    return list(found.values())


@cache
def english() -> list[str]:
    return [word for word in " ".join(topics.values()).split() if word.strip(".,:").isalpha()]


class Typesetter:
    """One font and one manner."""

    def __init__(self, random: Random, script: str = "") -> None:
        self.random, self.script = random, script or str(random.choice(list(ALPHABETS), p=SHARES))
        family = families(self.script)[random.integers(len(families(self.script)))]
        self.font = ImageFont.truetype(family[random.integers(len(family))], EM)
        self.case: Callable[[str], str] = CASES[random.choice(3, p=[0.55, 0.25, 0.2])]

    def words(self, count: int | np.integer) -> str:
        return self.case(" ".join(self.word() for _ in range(count)))

    def word(self) -> str:
        if self.random.random() < 0.06:
            return str(self.random.integers(2000))
        if self.script == "latin":
            return english()[self.random.integers(len(english()))]
        return "".join(self.random.choice(list(ALPHABETS[self.script]), self.random.integers(2, 9)))

    def set(self, lines: list[str]) -> Array:
        pitch = EM * between(self.random, 1, 2.2)
        width = max(self.font.getlength(line) for line in lines)
        image = Image.new("L", (int(width) + EM, int(pitch * (len(lines) - 1)) + 2 * EM))
        for row, line in enumerate(lines):
            ImageDraw.Draw(image).text((EM / 2, 1.3 * EM + row * pitch), line, 255, self.font, "ls")
        breadth = float(self.random.choice([1, between(self.random, 0.6, 1.25)]))
        return cv2.resize(np.asarray(image), None, fx=breadth, fy=1)


def paragraph(random: Random) -> Array:
    em, typesetter = between(random, 11, 36), Typesetter(random)
    lines = [
        typesetter.words(int(random.uniform(60, 130) / em) + 1) for _ in range(int(between(random, 30, 260) / em) + 1)
    ]
    drawing = placed(typesetter.set(lines), em / EM, tilt(random), random.normal(SIDE / 2, SIDE / 5, 2))
    return worn(drawing, random) if random.random() < 0.3 else drawing


def labels(random: Random) -> Array:
    em, typesetter, degrees = between(random, 11, 40), Typesetter(random), tilt(random)
    texts = [typesetter.words(random.integers(1, 3)) + str(random.choice(["", ":", " :", "."])) for _ in range(4)]
    places = np.column_stack([random.uniform(0, SIDE, 4), (np.arange(4) + 0.5) * SIDE / 4])
    drawing = np.max(
        [placed(typesetter.set([t]), em / EM, degrees, at) for t, at in zip(texts, places, strict=True)], 0
    )
    return worn(drawing, random) if random.random() < 0.25 else drawing


def lettering(random: Random) -> Array:
    """Separate letters as a hand draws them, mostly capitals: no two alike, and off the line. This is writing."""
    typesetter = Typesetter(
        random, str(random.choice(["latin", "greek", "cyrillic", "hebrew"], p=[0.7, 0.1, 0.1, 0.1]))
    )
    typesetter.case = str.upper if random.random() < 0.7 else str
    em = between(random, 17, 34)
    text = typesetter.set([typesetter.words(int(100 / em)) for _ in range(int(between(random, 30, 200) / em) + 1)])
    centre_lines = skeletonise(cv2.GaussianBlur(text, (0, 0), 1) > 100).mask * np.uint8(255)
    text = cv2.GaussianBlur(cv2.dilate(centre_lines, np.ones((random.integers(2, 4),) * 2, np.uint8)), (0, 0), 0.6)
    (y, x), unsteady = np.indices(text.shape, np.float32), random.uniform(2.1, 3)
    dx, dy = (unsteady * (field(random, 0.6 * EM, text.shape) + field(random, 2 * EM, text.shape)) for _ in range(2))
    text = cv2.remap(text, x + dx, y + dy, cv2.INTER_LINEAR)
    drawing = placed(text, em / EM, tilt(random), random.normal(SIDE / 2, SIDE / 5, 2))
    return drawing * np.clip(1 + random.uniform(0, 0.25) * field(random, 4), 0, 1)


def formula(random: Random) -> Array:
    """A rubber stamp of a few lines, at any angle."""
    typesetter = Typesetter(random)
    text = typesetter.set([typesetter.words(random.integers(1, 6)) for _ in range(random.integers(1, 5))])
    if random.random() < 0.3:
        cv2.rectangle(text, (2, 2), (text.shape[1] - 3, text.shape[0] - 3), 255, int(random.integers(1, 4)))
    degrees = random.normal(0, 12) + 90 * random.choice(4, p=[0.7, 0.1, 0.1, 0.1])
    return worn(placed(text, between(random, 11, 30) / EM, degrees, random.uniform(30, SIDE - 30, 2)), random)


def seal(random: Random) -> Array:
    """A round or oval stamp: words along the rim, and words or an emblem within."""
    typesetter, radius = Typesetter(random), int(random.uniform(2.2, 5) * EM)
    strip = np.zeros((radius, int(2 * np.pi * (radius - EM))), np.uint8)
    rim = typesetter.set([typesetter.words(14).upper().replace(" ", str(random.choice([" ", " * ", "  "])))])
    rim = rim[:, : strip.shape[1]]
    strip[: 2 * EM, : rim.shape[1]] = rim
    polar = np.ascontiguousarray(strip[::-1].T)
    flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
    stamp: Array = cv2.warpPolar(polar, (2 * radius, 2 * radius), (radius, radius), radius, flags)
    for inset in np.array([3, 9, 1.7 * EM])[random.random(3) < (0.9, 0.4, 0.6)]:
        cv2.circle(stamp, (radius, radius), int(radius - inset), 255, int(random.integers(1, 5)), cv2.LINE_AA)
    middle = emblem(random, 2 * radius)
    if random.random() < 0.5:
        text = typesetter.set([typesetter.words(2) for _ in range(3)])
        middle = cv2.getRectSubPix(text, stamp.shape, (text.shape[1] / 2, text.shape[0] / 2))
    stamp |= middle & cv2.circle(blank(2 * radius), (radius, radius), int(radius - 1.9 * EM), 255, -1)
    stamp = cv2.resize(stamp, None, fx=1, fy=float(random.choice([1, random.uniform(0.55, 1)])))
    zoom = between(random, 22, 110) / radius
    drawing = placed(stamp, zoom, random.uniform(0, 360), random.uniform(30, SIDE - 30, 2))
    return worn(drawing, random) if random.random() < 0.75 else drawing


def emblem(random: Random, side: int) -> Array:
    """Hatching and outlines, as in an engraving."""
    y, x = np.indices((side, side), np.float32)
    shape, angle = field(random, between(random, 14, 50), (side, side)), random.uniform(0, np.pi)
    phase = (x * np.cos(angle) + y * np.sin(angle) + 8 * shape) * random.uniform(0.5, 1.4)
    hatching = np.sin(phase) > field(random, 30, (side, side)) + random.uniform(0, 1.5)
    return (hatching | (np.abs(shape) < random.uniform(0.05, 0.3))).astype(np.uint8) * np.uint8(255)


def initial(random: Random) -> Array:
    """A capital several lines high, in a filled frame or with pen flourishes."""
    typesetter = Typesetter(random)
    letter = typesetter.set([typesetter.word()[0].upper()])
    left, top, width, height = cv2.boundingRect(letter)
    letter = cv2.resize(np.pad(letter[top : top + height, left : left + width], 4), (200, 200))
    picture: Array = cv2.dilate(letter, np.ones((random.integers(1, 14),) * 2, np.uint8))
    picture |= (emblem(random, 200) * random.uniform(0.3, 1)).astype(np.uint8)
    stroke(picture, [(2, 2), (197, 2), (197, 197), (2, 197)], random.uniform(1, 6), closed=True)
    return placed(picture, between(random, 50, 150) / 200, tilt(random), random.uniform(30, SIDE - 30, 2))
