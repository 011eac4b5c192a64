"""Binary pages kept compressed, for training's several passes."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.parallel import thread_map

ReadPage = Callable[[], Array]


@dataclass(frozen=True)
class PackedPage:
    bits: Array  # deflated
    width: int

    @staticmethod
    def of(binary: Array) -> PackedPage:
        return PackedPage(
            np.frombuffer(zlib.compress(np.packbits(binary, axis=1).tobytes(), 1), np.uint8), binary.shape[1]
        )

    def __call__(self) -> Array:
        rows = np.frombuffer(zlib.decompress(self.bits.data), np.uint8).reshape(-1, -(-self.width // 8))
        return np.unpackbits(rows, axis=1, count=self.width) * np.uint8(255)


def packed(pages: Sequence[ReadPage], to_binary: Callable[[Array], Array], threads: int) -> list[ReadPage]:
    """A page that is already packed stays as it is."""

    def pack(page: ReadPage) -> ReadPage:
        return page if isinstance(page, PackedPage) else PackedPage.of(to_binary(page()))

    return list(thread_map(pack, pages, threads))
