"""The matrix product behind both the PCA and the Gaussians' log densities."""

import numpy as np

from writerid.arrays import Array
from writerid.kernels import simd
from writerid.kernels.compiled import inlined
from writerid.kernels.simd import LANES, TILE_ROWS


def pack(matrix: Array, bias: Array, padding: float = 0) -> Array:
    """x @ matrix + bias, cut into panels of 16 columns: (panels, rows + 1, 16). Spare columns give `padding`."""
    rows, columns = matrix.shape
    whole = np.zeros((rows + 1, simd.round_up(columns)))
    whole[-1] = padding
    whole[:, :columns] = np.vstack([matrix, bias])
    panels = simd.aligned_empty(whole.shape[1] // LANES, rows + 1, LANES)
    panels[:] = whole.reshape(rows + 1, -1, LANES).swapaxes(0, 1)
    return panels


def pad_columns(array: Array) -> Array:
    """float32 rows of whole vectors, filled up with zeros."""
    spare = -array.shape[1] % LANES
    return np.ascontiguousarray(np.pad(array, ((0, 0), (0, spare))) if spare else array, np.float32)


@inlined
def apply(x: Array, count: int, panels: Array, out: Array) -> None:
    """Map the first `count` rows of `x` into `out`. Both have room for whole tiles of rows."""
    depth, width = x.shape[1], out.shape[1]
    for row in range(0, count, TILE_ROWS):
        for panel in range(len(panels)):
            columns = panel * (depth + 1) * LANES
            simd.multiply_tile(x, row * depth, depth, panels, columns, LANES, out, row * width + panel * LANES, width)
