"""Binary pages kept in memory at a bit a pixel, for training's several passes."""

from collections.abc import Callable, Sequence

import numpy as np

from writerid.arrays import Array
from writerid.parallel import thread_map

ReadPage = Callable[[], Array]


def packed(pages: Sequence[ReadPage], to_binary: Callable[[Array], Array], threads: int) -> list[ReadPage]:
    def pack(page: ReadPage) -> ReadPage:
        binary = to_binary(page())
        bits, width = np.packbits(binary, axis=1), binary.shape[1]
        return lambda: np.unpackbits(bits, axis=1, count=width) * np.uint8(255)

    return list(thread_map(pack, pages, threads))
