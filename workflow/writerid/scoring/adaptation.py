"""Adapting the scores to a collection, without labels."""

import numpy as np


def adapt(vectors: np.ndarray, threads: int = 1) -> np.ndarray:
    return vectors
