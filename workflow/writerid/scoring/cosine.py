"""The paper's similarity between two encodings (section 4.2)."""

from writerid.arrays import Array, unit_rows


def cosine_scores(vectors: Array) -> Array:
    unit = unit_rows(vectors)
    return unit @ unit.T
