"""A page as its hands, and the passages that each of them wrote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink.cleaning import Ink
from writerid.methods.sample import Sample

ONE_HAND = 0.33  # two parts of one page that score less are in two hands
MAIN_SHARE = 0.8  # of a page's letters. A hand with as much may stand for the page.


@dataclass(frozen=True)
class Passage:
    hand: int  # among its page's
    letters: float
    box: Sequence[int]  # x, y, width and height on the scan
    outline: Sequence[Sequence[int]]  # corners on the page's ink

    @staticmethod
    def around(inked: Array, to_scan: Array, letters: float, hand: int = 0, outline: Array | None = None) -> Passage:
        """`inked` is uint8, and 0 on the paper."""
        x, y, width, height = cv2.boundingRect(inked)
        corners = np.array([(x, y), (x + width - 1, y), (x + width - 1, y + height - 1), (x, y + height - 1)])
        outline = corners if outline is None else outline.clip(corners[0], corners[2])
        box = cv2.boundingRect(np.rint(outline @ to_scan[:, :2].T + to_scan[:, 2]).astype(np.int32))
        return Passage(hand, float(letters), box, outline.astype(int).tolist())


@dataclass(frozen=True)
class Division:
    hands: Sequence[Sample] = ()  # the fullest first. Empty if the page has one hand, which its own sample stands for.
    passages: Sequence[Passage] = ()  # from the top down

    @staticmethod
    def of_one_hand(ink: Ink, whole: Sample) -> Division:
        return Division((), [Passage.around(255 - ink.binary, ink.to_scan, whole.letters * (not ink.printed))])

    def owners(self, shape: Sequence[int]) -> Array:
        """The hand at each pixel of the ink, or -1."""
        owners, outlines = np.full(shape, -1, np.int8), [np.array(each.outline, np.int32) for each in self.passages]
        for row in np.argsort([-cv2.contourArea(outline) for outline in outlines]):  # one may lie within another
            cv2.fillPoly(owners, [outlines[row]], self.passages[row].hand)
        return owners

    def described(self, hand: int) -> str:
        """With the region of its largest passage, as a label sheet takes it."""
        largest = max((each for each in self.passages if each.hand == hand), key=lambda each: each.letters)
        return f"Hand {hand + 1}, in the region {','.join(map(str, largest.box))},"

    def evidence(self, whole: Sample) -> Sample:
        """The main hand, with the landmarks by which the page's copies are known. It may not stand for the page."""
        if not self.hands:
            return whole
        mixed = self.hands[0].letters < MAIN_SHARE * sum(hand.letters for hand in self.hands)
        return replace(self.hands[0], landmarks=whole.landmarks, mixed=mixed)
