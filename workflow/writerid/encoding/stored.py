"""A data set's encodings, from its stored statistics."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from writerid.arrays import Array, load_arrays
from writerid.background.gmm import Gmm, Statistics
from writerid.encoding.encodings import encode

FORMAT_VERSION = 1  # of the encodings and scores that users take away
PAGES_AT_ONCE = 16  # keeps the temporary arrays in the processor's cache


def page_names(chunks: Sequence[str]) -> Array:
    return np.concatenate([load_arrays(chunk, "pages")[""] for chunk in chunks])


def encode_chunks(chunks: Sequence[str], background: str, encoding: str, normalisation: str, relevance: float) -> Array:
    """A row for each page. A chunk holds its statistics under the name of the background's file."""
    ubm = Gmm(**load_arrays(background, "ubm/"))
    vectors = []
    for chunk in chunks:
        statistics = Statistics(**load_arrays(chunk, f"{Path(background).stem}/"))
        for start in range(0, len(statistics.counts), PAGES_AT_ONCE):
            vectors.append(encode(ubm, statistics[start : start + PAGES_AT_ONCE], encoding, normalisation, relevance))
    return np.vstack(vectors)
