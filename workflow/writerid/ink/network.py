"""What each part of a page shows, and which way is up, by a small network that OpenCV runs."""

from pathlib import Path

import cv2
import numpy as np

from writerid.arrays import Array

SHIPPED = Path(__file__).with_name("networks") / "ink.onnx"
WRITING, PRINT, OTHER = range(3)
KINDS, TURNS = 3, 4
TURN_SHARES = 0.56, 0.1, 0.24, 0.1  # of the training scenes
CELL, BLOCK, STRIDE = 2, 16, 32  # pixels of the view: for a kind, for a turn, and at the network's coarsest


def classify(channels: Array, network: Path) -> tuple[Array, Array]:
    """For a view's channels, whose sides are multiples of STRIDE.

    Gives each kind's probability in each cell, and for each block the log likelihood that its writing lies 0 to 3
    quarter turns anticlockwise.
    """
    net = cv2.dnn.readNetFromONNX(np.fromfile(network, np.uint8))  # takes 4 ms, and threads can't share one
    net.setInput(channels[None].astype(np.float32))
    (kinds,), (turns,) = net.forward(["kinds", "turns"])
    kinds = np.exp(kinds - kinds.max(axis=0))
    return kinds / kinds.sum(axis=0), turns - np.log(TURN_SHARES)[:, None, None]
