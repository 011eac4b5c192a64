"""Samples whose scores and traits are known by construction."""

import numpy as np

from writerid.methods.pairs import Pairs, Profiles
from writerid.methods.sample import CHANGES, TRAITS, Sample

DIMENSIONS = 5120


def direction(*seed):
    vector = np.random.default_rng(seed).normal(size=DIMENSIONS).astype(np.float32)
    return vector / np.linalg.norm(vector)


def sample(writer, page, script=0.0, letters=200, novelty=1.0, printed=False, populations=(1.0,), **traits):
    """One writer's pages score 0.9, and different writers' `script`."""
    own = (0.9 - script) ** 0.5 * direction(1, writer) + 1.1**0.5 * direction(2, writer, page)
    row = np.float32([traits.pop(name, 0) for name in TRAITS] + [0] * CHANGES)
    assert not traits
    vector, shares = script**0.5 * direction(0) + own, np.float32(populations)
    return Sample(vector, 1.0, letters, novelty, printed, traits=row, populations=shares)


def pairs(a, b, alphabets=((0,),)):
    """Row by row."""
    return Pairs(Profiles.of(a), Profiles.of(b), np.array(alphabets))
