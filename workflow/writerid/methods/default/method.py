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
from writerid.methods.contours import Contours, point_shares
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.novelty import Novelty
from writerid.methods.default.placing import Placing
from writerid.methods.default.redrawing import normalise
from writerid.methods.default.streams import Stream, descriptors_at, statistics_of_halves, streams_arrays, streams_of
from writerid.methods.default.whitening import Whitening
from writerid.methods.method import Method, Origin
from writerid.methods.sample import Sample

CALIBRATION_KEYS = "coefficients", "bounds", "same", "different", "alphabets"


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
        if MUCH_DISCARDED in ink.warnings and ink.binary.all():
            raise InputError("no handwriting: it holds only pictures, lines, stamps or noise")
        writing = normalise(ink.binary)
        return self.embedding.samples(statistics_of_halves(self.streams, writing)[None], np.array([writing.letters]))[0]

    def reference(self, a: Sample, b: Sample) -> str:
        shares = (a.populations + b.populations) / 2
        closest = [self.populations[k] for k in np.argsort(-shares)[:2] if shares[k] >= shares.max() / 2]
        alike = f". Among them, this writing is most like that of {', and of '.join(closest)}"
        return self.origin.population + alike * (len(shares) > 1)

    def contributions(self, ink: Ink, others: Sequence[Sample], at_most: int) -> tuple[Array, Array]:
        writing = normalise(ink.binary)
        contours = Contours.of(writing.redrawn, at_most)
        directions = np.array([self.embedding.whitening.transposed(other.vector) for other in others])
        ends = np.cumsum([len(stream.background.ubm.weights) for stream in self.streams])
        shares = [
            point_shares(stream.background, descriptors_at(contours, stream.bin_size), part)
            for stream, part in zip(self.streams, np.split(directions, ends[:-1], axis=1), strict=True)
            if stream.redrawn
        ]
        return ((contours.points + 0.5) / writing.zoom - 0.5).astype(np.float32), np.sum(shares, axis=0)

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
