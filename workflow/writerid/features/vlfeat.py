"""SIFT from VLFeat itself, through cyvlfeat: at its keypoints, and at given points as the kernel's reference."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from writerid.arrays import Array
from writerid.errors import GET_CYVLFEAT, InputError

BAND = 64  # rows at a time, since dsift holds 512 bytes for each pixel
SCALE = 512  # cyvlfeat's descriptors have this length


def cyvlfeat_sift() -> Any:
    try:
        import cyvlfeat.sift
    except ImportError as error:
        raise InputError(GET_CYVLFEAT) from error
    return cyvlfeat.sift


def describe_keypoints(page: Array, first_octave: int, min_contrast: float) -> Array:
    """Lowe's detector and its rotation-invariant descriptors. Shape (N, 128)."""
    _, descriptors = cyvlfeat_sift().sift(
        page / np.float32(255),
        first_octave=first_octave,
        peak_thresh=min_contrast,
        compute_descriptor=True,
        float_descriptors=True,
    )
    return descriptors.reshape(-1, 128) / SCALE


def describe(
    page: Array, points: Array, bin_size: int, blur: float, window: float, min_contrast: float
) -> Iterator[Array]:
    """What `sift.describe` gives, picked from dsift's descriptors of a grid that holds all the points."""
    from scipy.ndimage import gaussian_filter

    if not len(points):
        return
    margin = 8 * bin_size
    smooth = gaussian_filter(np.pad(page, margin, constant_values=255).astype(np.float32) / 255, blur * bin_size)
    corners = points + margin - 3 * bin_size // 2
    step = max(int(np.gcd.reduce(corners - corners.min(axis=0), axis=None)), 1)
    halo, span = step * (bin_size + 1), 3 * bin_size
    smooth = np.pad(smooth, halo, constant_values=1)
    for band in np.split(corners, np.flatnonzero(np.diff(points[:, 1] // BAND)) + 1):
        (left, top), (right, bottom) = band.min(axis=0), band.max(axis=0) + span + 2 * halo + 1
        frames, descriptors = cyvlfeat_sift().dsift(
            np.ascontiguousarray(smooth[top:bottom, left:right]),
            step=step, size=bin_size, window_size=window, fast=True, norm=True, float_descriptors=True,
        )  # fmt: skip
        x, y = ((band - (left, top) + halo) // step).T
        picked = y * ((right - left - span - 1) // step + 1) + x
        yield descriptors[picked[frames[picked, 2] >= min_contrast]] / SCALE
