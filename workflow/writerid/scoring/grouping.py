"""Groups of pages that are likely in one hand."""

import numpy as np

from writerid.scoring.ranking import nearest


def group(vectors: np.ndarray, threads: int = 1) -> np.ndarray:
    """A group number for each row."""
    closest = nearest(vectors, 1, threads=threads)[0][:, 0]
    rows = np.arange(len(vectors))
    return np.where(closest[closest] == rows, np.minimum(rows, closest), rows)
