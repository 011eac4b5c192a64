import numpy as np
import pytest

from writerid.datasets.synthetic import draw_page
from writerid.ink.otsu import binarise
from writerid.report.case.places import telling_places, writing_of

GRID = np.mgrid[0:400:10, 0:200:10].reshape(2, -1).T


def bump(centre):
    return np.exp(-((GRID - centre) ** 2).sum(axis=1) / 20**2)


def test_places_lie_on_the_heaviest_and_lightest_points_and_never_overlap():
    weights = np.stack([bump((100, 60)) - bump((310, 150)), bump((200, 100))]) + 5
    first, second = map(np.array, telling_places(GRID, weights, radius=25))
    assert np.allclose(first[0], (100, 60, 1), atol=10) and np.allclose(second[0], (200, 100, 1), atol=10)
    assert np.allclose(first[first[:, 2] < 0][0, :2], (310, 150), atol=10)
    gaps = np.linalg.norm(first[:, None, :2] - first[:, :2], axis=-1)
    assert gaps[np.triu_indices(len(first), 1)].min() >= 50


@pytest.mark.parametrize("count", [0, 1])
def test_a_page_with_nothing_to_tell_apart_has_no_places(count):
    assert telling_places(GRID[:count], np.ones((2, count)), radius=25) == [[], []]


def test_the_writing_is_located_on_the_scan():
    binary = np.pad(binarise(draw_page(3, 1)), ((900, 300), (500, 100)), constant_values=255)
    rows, columns = np.nonzero(binary == 0)
    half_size_and_shifted = np.array([[0.5, 0, 40], [0, 0.5, 10]])
    writing = writing_of(binary, half_size_and_shifted, letters=75)
    box = (columns.min() / 2 + 40, rows.min() / 2 + 10, np.ptp(columns) / 2, np.ptp(rows) / 2)
    assert np.allclose(writing["box"], box, atol=10)
    assert np.allclose(writing["focus"], (box[0] + box[2] / 2, box[1] + box[3] / 2), atol=np.array(box[2:]) / 2)
    assert 8 <= writing["xHeight"] <= 13  # drawn 16 to 24 pixels high
