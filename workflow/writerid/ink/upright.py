"""A page turned until its writing is upright."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from writerid.arrays import Array
from writerid.ink.survey import Survey, survey

# Margins between two turns' mean log likelihoods, for a page of at least TELLING_LETTERS
CLEAR, TURNING, SURE = 1.0, 0.6, 0.5
TELLING_LETTERS = 150


@dataclass(frozen=True)
class Upright:
    grey: Array
    within: Array | None
    survey: Survey
    turns: int = 0  # quarters, clockwise
    sure: bool = True

    @property
    def to_scan(self) -> Array:
        """(3, 3) map from (x, y, 1) on this page to the page as it came."""
        bottom, right = np.subtract(self.grey.shape, 1)
        back = [
            [[1, 0, 0], [0, 1, 0]],
            [[0, 1, 0], [-1, 0, right]],
            [[-1, 0, right], [0, -1, bottom]],
            [[0, -1, bottom], [1, 0, 0]],
        ]
        return np.array([*back[self.turns], [0, 0, 1]], float)


def upright(grey: Array, within: Array | None, network: Path) -> Upright:
    """Unless the page is clearly upright, it is also surveyed at the likeliest other turn, and the votes are added."""

    def turned(turns: int) -> tuple[Array, Array | None, Survey]:
        page = np.ascontiguousarray(np.rot90(grey, -turns))
        mask = None if within is None else np.ascontiguousarray(np.rot90(within, -turns))
        return page, mask, survey(page, mask, network)

    seen = {0: turned(0)}
    votes = _votes(seen[0][2])
    if not seen[0][2].writing.any() or _margin(votes, 0) > CLEAR:
        return Upright(*seen[0])
    rival = 1 + int(votes[1:].argmax())
    seen[rival] = turned(rival)
    votes = (votes + np.roll(_votes(seen[rival][2]), rival)) / 2
    turns = int(votes.argmax()) if votes.max() - votes[0] > TURNING else 0
    return Upright(*(seen.get(turns) or turned(turns)), turns, _margin(votes, turns) > SURE)


def _votes(found: Survey) -> Array:
    """Chance plays a larger part in a few words."""
    return found.leanings * min(found.share(found.writing) * found.letters / TELLING_LETTERS, 1) ** 0.5


def _margin(votes: Array, turns: int) -> float:
    return float(votes[turns] - np.delete(votes, turns).max())
