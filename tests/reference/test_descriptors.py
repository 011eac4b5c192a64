"""The kernels against VLFeat and OpenCV."""

import cv2
import numpy as np
import pytest
from cyvlfeat.sift import phow

from writerid.arrays import unit_rows
from writerid.background.projection import root_sift
from writerid.datasets.synthetic import draw_page
from writerid.features import sift, vlfeat
from writerid.features.sampling import contour_points, grid_points
from writerid.ink.otsu import binarise


@pytest.fixture(scope="module")
def page():
    """Cut through the writing, so that ink touches the borders."""
    binary = binarise(draw_page(3, 1))[35:150, 70:330]
    assert not any(edge.all() for edge in (binary[:2], binary[:, 0], binary[:, -1]))
    return binary


def described(backend, *arguments):
    return np.vstack(list(backend.describe(*arguments)))


def cosines(first, second):
    return (unit_rows(first) * unit_rows(second)).sum(axis=1)


@pytest.mark.parametrize(
    "bin_size, blur, window", [(4, 0, 0.75), (4, 1 / 6, 1.5), (2, 1 / 6, 2), (3, 0.5, 1), (10, 1 / 6, 1.5)]
)
def test_contour_descriptors_are_vlfeats(page, bin_size, blur, window):
    arguments = page, contour_points(page), bin_size, blur, window, 0
    ours, theirs = described(sift, *arguments), described(vlfeat, *arguments)
    assert len(ours) == len(arguments[1]) > 1000
    assert cosines(ours, theirs).min() >= 0.9999
    assert cosines(root_sift(ours), root_sift(theirs)).min() >= 0.9999


@pytest.mark.parametrize("bin_size", [4, 6, 8, 10])
def test_dense_descriptors_are_vlfeats(page, bin_size):
    page = np.pad(page, ((0, 70), (0, 0)), constant_values=255)
    points = grid_points(page.shape, 3, 15)
    ours, theirs = (described(backend, page, points, bin_size, 1 / 6, 1.5, 0.005) for backend in (sift, vlfeat))
    assert 0 < len(ours) == len(theirs) < len(points)
    assert cosines(ours, theirs).min() >= 0.9999


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_descriptors_lie_where_phow_puts_them(page):
    page = np.pad(page, 40, constant_values=255)
    frames, theirs = phow(page.astype(np.float32) / 255, sizes=(6,), step=3, float_descriptors=True)
    inked = theirs.any(axis=1)
    # cyvlfeat's phow leaves dsift's window at its default of 2.
    ours = described(sift, page, frames[inked][:, [1, 0]], 6, 1 / 6, 2)
    assert cosines(ours, theirs[inked]).min() >= 0.9999


def test_a_descriptor_does_not_depend_on_the_other_points(page):
    points = contour_points(page)
    some = np.random.default_rng(0).permutation(len(points))[:200]
    assert np.allclose(described(sift, page, points[some], 4), described(sift, page, points, 4)[some], atol=1e-6)


def test_points_outside_the_page_are_refused(page):
    with pytest.raises(ValueError, match="outside"):
        described(sift, page, np.array([[page.shape[1], 0]]), 4)


@pytest.mark.parametrize("seed", range(30))
def test_contour_points_are_cannys(seed):
    random = np.random.default_rng(seed)
    noise = random.random(random.integers(1, 20 if seed % 3 else 220, size=2))
    binary = 255 * (cv2.blur(noise, (1 + seed % 5,) * 2) > 0.5).astype(np.uint8)
    assert sorted(contour_points(binary)[:, ::-1].tolist()) == np.argwhere(cv2.Canny(binary, 50, 200)).tolist()
