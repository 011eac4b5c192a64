"""A binary page kept in memory at a bit a pixel, for training's several passes."""

import numpy as np

from writerid.arrays import Array


class PackedPage:
    def __init__(self, binary: Array) -> None:
        self._bits, self._width = np.packbits(binary, axis=1), binary.shape[1]

    def __call__(self) -> Array:
        return np.unpackbits(self._bits, axis=1, count=self._width) * np.uint8(255)
