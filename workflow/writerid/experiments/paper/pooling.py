"""A data set's vectors under an encoding that asks for the descriptors themselves."""

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array, load_arrays
from writerid.background.background import Background
from writerid.datasets.listing import documents, read_listing
from writerid.experiments.paper.describing import Describer
from writerid.experiments.paper.scoring import encoder_of
from writerid.experiments.paths import Params
from writerid.experiments.scored import export
from writerid.parallel import thread_map


def encode_descriptors(
    listing: str, background: str, encodings: str, extractor: Params, encoding: Params, threads: int
) -> None:
    cv2.setNumThreads(1)
    fitted, parts = Background.of(load_arrays(background)), documents(pages := read_listing(listing))
    nothing, encode = np.zeros((0, fitted.ubm.means.shape[1]), np.float32), encoder_of(encoding)

    def of_document(rows: list[int]) -> Array:
        blocks = (block for row in rows for block in Describer(extractor).blocks(pages[row]))
        return encode(fitted.ubm, np.vstack([nothing, *map(fitted.projection, blocks)]))

    with threadpool_limits(1):
        vectors = list(thread_map(of_document, parts.values(), 1 if encoding["plugin"] else threads))
    export(encodings, list(parts), encodings=np.array(vectors))
