"""A cleaned page against its layout's lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink.cleaning import Ink
from writerid.ink.polarity import bright_paper
from writerid.ink.view import square
from writerid.pages.layouts import ALL_ZONES, Layout

SAUVOLA_K, SAUVOLA_RANGE = 0.2, 128  # the usual values (Sauvola and Pietikäinen, 2000)
RULE_LENGTH, THICKEST_RULE = 2.5, 0.15  # line heights
FAINTEST_RULE = 0.97  # of the local mean. Sauvola's threshold sees only pieces of a pale rule.
SLACK = 1 / 40  # of a line's height, and at least a pixel: thresholds differ by that much on a stroke's width


def line_height(layout: Layout, shape: tuple[int, ...]) -> float:
    polygons = [(line.polygon * np.divide(shape[::-1], layout.size)).astype(np.float32) for line in layout.lines]
    return float(np.median([cv2.contourArea(each) / (np.ptp(each, axis=0).max() + 1) for each in polygons]))


def plain_threshold(grey: Array, window: float) -> tuple[Array, Array]:
    """Sauvola's local threshold, which owes nothing to the cleaning, and the local mean."""
    size = (int(window) | 1,) * 2
    mean, squares = cv2.boxFilter(grey, cv2.CV_32F, size), cv2.sqrBoxFilter(grey, cv2.CV_32F, size)
    deviation = np.sqrt(np.maximum(squares - mean * mean, 0))
    return mean * (1 + SAUVOLA_K * (deviation / SAUVOLA_RANGE - 1)), mean


def rules_in(darker: Array, line_height: float) -> Array:
    """What is thin, and runs level or upright for longer than a word. It may be dotted, or a little skewed."""
    rules = np.zeros(darker.shape, np.uint8)
    lengths = (RULE_LENGTH * line_height, 0), (THICKEST_RULE * line_height, 3), (0, max(THICKEST_RULE * line_height, 7))
    level = [np.ones((int(down) | 1, int(across) | 1), np.uint8) for across, down in lengths]
    for along, leeway, too_thick in level, [each.T for each in level]:
        long = cv2.morphologyEx(cv2.dilate(darker.view(np.uint8), leeway), cv2.MORPH_OPEN, along, borderValue=0)
        rules[cv2.morphologyEx(long, cv2.MORPH_TOPHAT, too_thick) > 0] = 1
    return rules.view(bool)


@dataclass(frozen=True)
class Truth:
    """Masks on the scan."""

    lines: Array
    plain: Array  # the plain threshold's ink in the lines
    unruled: Array  # that ink less the paper's rules
    slack: int

    @classmethod
    def of(cls, grey: Array, layout: Layout) -> Truth:
        lines, height = layout.mask(grey.shape, [ALL_ZONES]), line_height(layout, grey.shape)
        grey = bright_paper(grey)
        threshold, mean = plain_threshold(grey, height)
        plain = (grey < threshold) & lines
        return cls(lines, plain, plain & ~rules_in(grey < FAINTEST_RULE * mean, height), max(1, round(SLACK * height)))

    def shares(self, ink: Ink) -> dict[str, float]:
        """Of the plain and the unruled ink, what was kept. Of the ink used, what lies outside the lines."""
        used = cv2.warpAffine(ink.binary, ink.to_scan, self.lines.shape[::-1], borderValue=255) < 128
        used &= not ink.printed
        kept = cv2.dilate(used.view(np.uint8), square(2 * self.slack + 1)) > 0
        return {
            "plain": share(kept, self.plain),
            "kept": share(kept, self.unruled),
            "outside": 1 - share(self.lines, used),  # so a page with no ink used fails
        }


def share(part: Array, whole: Array) -> float:
    return int(np.count_nonzero(part & whole)) / max(int(np.count_nonzero(whole)), 1)
