"""The `default` method's steps in order: cleaning, redrawing, the streams, the embedding and the calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from writerid.arrays import Array, prefixed, under
from writerid.config.beyond import DefaultRecipe
from writerid.errors import InputError
from writerid.ink.cleaning import MUCH_DISCARDED, Ink, find_ink
from writerid.methods.calibration import Calibration
from writerid.methods.default.cells import Cells
from writerid.methods.default.dividing import LETTERS_OF_A_HAND, divided, hands_of_cells
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.novelty import Novelty
from writerid.methods.default.placing import Placing
from writerid.methods.default.redrawing import Writing, normalise
from writerid.methods.default.streams import Stream, statistics_of_halves, streams_arrays, streams_of
from writerid.methods.default.whitening import Whitening
from writerid.methods.method import Method, Origin
from writerid.methods.passages import Division
from writerid.methods.sample import Sample

CALIBRATION_KEYS = "coefficients", "bounds", "same", "different", "alphabets"


def _writing_of(ink: Ink) -> Writing:
    if MUCH_DISCARDED in ink.warnings and ink.binary.all():
        raise InputError("no handwriting: it holds only pictures, lines, stamps or noise")
    return normalise(ink.binary)


@dataclass
class DefaultMethod(Method):
    recipe: DefaultRecipe
    streams: list[Stream]
    embedding: Embedding
    calibration: Calibration
    origin: Origin
    populations: Sequence[str]  # the names of `Sample.populations`

    name, rates_hands = "default", True

    def find_ink(self, grey: Array, within: Array | None = None) -> Ink:
        return find_ink(grey, within)

    def sample(self, ink: Ink) -> Sample:
        return self.embedded(_writing_of(ink))

    def embedded(self, writing: Writing, halves: Array | None = None) -> Sample:
        halves = statistics_of_halves(self.streams, writing) if halves is None else halves
        return self.embedding.samples(halves[None], np.array([writing.letters]))[0]

    def divide(self, ink: Ink) -> tuple[Sample, Division]:
        writing = _writing_of(ink)
        if ink.printed or writing.letters < 2 * LETTERS_OF_A_HAND:
            return (whole := self.embedded(writing)), Division.of_one_hand(ink, whole)
        cells = Cells.of(self.streams, writing)
        whole, hand_of = self.embedded(writing, cells.halves), hands_of_cells(cells, self.embedding)
        division = divided(ink, cells, hand_of, lambda binary: self.embedded(normalise(binary)))
        return whole, division or Division.of_one_hand(ink, whole)

    def reference(self, a: Sample, b: Sample) -> str:
        shares = (a.populations + b.populations) / 2
        closest = [self.populations[k] for k in np.argsort(-shares)[:2] if shares[k] >= shares.max() / 2]
        alike = f". Among them, this writing is most like that of {', and of '.join(closest)}"
        return self.origin.population + alike * (len(shares) > 1)

    def arrays(self) -> dict[str, Any]:
        return {
            "recipe": self.recipe.model_dump_json(),
            **streams_arrays(self.streams),
            "whitening/mean": self.embedding.whitening.mean,
            "whitening/blocks": self.embedding.whitening.blocks,
            "whitening/nuisances": self.embedding.whitening.nuisances.astype(np.float16),  # most of the file
            "novelty/mean": self.embedding.novelty.mean,
            "novelty/whiten": self.embedding.novelty.whiten,
            "redrawn": self.embedding.redrawn,
            "usual": self.embedding.usual,
            "populations": np.array(self.populations),
            **prefixed("placing/", vars(self.embedding.placing)),
            **{f"calibration/{key}": getattr(self.calibration, key) for key in CALIBRATION_KEYS},
        }

    @classmethod
    def of(cls, arrays: Mapping[str, Array], origin: Origin) -> Self:
        recipe, streams = DefaultRecipe.model_validate_json(arrays["recipe"].item()), streams_of(arrays)
        nuisances = arrays["whitening/nuisances"].astype(np.float32)
        whitening = Whitening(arrays["whitening/mean"], arrays["whitening/blocks"], nuisances)
        if whitening.mean.shape != np.vstack([stream.background.ubm.means for stream in streams]).shape:
            raise ValueError("The whitening doesn't fit the streams")
        novelty, placing = Novelty(**under("novelty/", arrays)), Placing(**under("placing/", arrays))
        embedding = Embedding(whitening, novelty, arrays["redrawn"], placing, arrays["usual"])
        calibration = Calibration(**under("calibration/", arrays), caution=recipe.caution)
        return cls(recipe, streams, embedding, calibration, origin, arrays["populations"].tolist())
