"""Fitting the embedding on a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.config.beyond import DefaultRecipe, Source
from writerid.methods.default.copies import CONDITIONS
from writerid.methods.default.corpus import PAGE, PASSAGE, Corpus
from writerid.methods.default.embedding import Embedding, measured
from writerid.methods.default.novelty import fit_novelty
from writerid.methods.default.placing import fit_placing
from writerid.methods.default.streams import supervectors
from writerid.methods.default.whitening import fit_whitening

ALTERED = ["pen", "resolution", *CONDITIONS]
PAGES_FOR_THE_USUAL = 600


@dataclass(frozen=True)
class Population:
    """One kind of writers in one alphabet. Sources that are described alike share it."""

    name: str
    alphabet: str = ""


@dataclass(frozen=True)
class Material:
    """A corpus, and what its numbers of sources and populations stand for."""

    corpus: Corpus
    sources: Sequence[Source]
    populations: Sequence[Population]

    def __getitem__(self, rows: Array) -> Material:
        return Material(self.corpus[rows], self.sources, self.populations)


def fit_embedding(material: Material, recipe: DefaultRecipe) -> Embedding:
    copies = [*recipe.whitening.copies, *(CONDITIONS if "conditions" in recipe.whitening.copies else ())]
    used = material.corpus[np.isin(material.corpus.versions, [PAGE, PASSAGE, *copies])]
    sizes = [stream.components for stream in recipe.streams.values()]
    shares = np.repeat([recipe.whitening.weights[name] for name in recipe.streams], sizes) / np.repeat(sizes, sizes)
    redrawn = np.repeat([stream.redrawn for stream in recipe.streams.values()], sizes)
    weights = np.array([source.in_whitening for source in material.sources])[used.sources]

    vectors = supervectors(used.statistics.sum(axis=1, dtype=np.float32))
    altered, strength = np.isin(used.versions, ALTERED), recipe.whitening.copy_strength
    originals = np.where(altered, used.originals, np.arange(len(altered)))
    vectors[altered] = strength * vectors[altered] + (1 - strength) * vectors[originals[altered]]
    whitening = fit_whitening(vectors, used.writers, used.sources, weights, shares, recipe.whitening)

    coordinates = whitening.undamped(vectors) @ unit_rows(whitening.nuisances).T
    coordinates += (1 / strength - 1) * (coordinates - coordinates[originals])  # at full strength again
    members = used.populations[:, None] == np.arange(len(material.populations))
    placing = fit_placing(
        coordinates, coordinates[originals], used.versions == "pencil", used.writers, weights, members
    )

    whole = np.flatnonzero(np.isin(used.versions, [PAGE, *CONDITIONS]))
    novelty = fit_novelty(used.statistics[..., -1][whole][:, :, redrawn].astype(np.float32))
    some = used[whole[:: 1 + len(whole) // PAGES_FOR_THE_USUAL]]
    usual = np.median(measured(whitening, some.statistics.astype(np.float32), some.letters)[2], axis=0)
    return Embedding(whitening, novelty, redrawn, placing, usual.clip(0))
