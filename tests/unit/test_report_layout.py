import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from writerid.report.case.honeycomb import ROW_HEIGHT, map_of


def positions(vectors, groups):
    return map_of(vectors.astype(np.float32), groups) * (0.5, ROW_HEIGHT)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 60), min_size=1, max_size=30), st.booleans())
def test_every_page_has_a_cell_of_its_own(sizes, all_equal):
    random = np.random.default_rng(0)
    groups = random.permutation(np.repeat(np.arange(1, len(sizes) + 1), sizes))
    points = positions(np.ones((len(groups), 8)) if all_equal else random.normal(size=(len(groups), 8)), groups)
    assert (cdist(points, points) + np.eye(len(points))).min() > 0.999


@pytest.mark.parametrize("sizes", [[4] * 250, [500, 3, 3] + [1] * 50, list(range(1, 40))])
def test_nearly_every_group_is_one_patch(sizes):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    points = positions(np.random.default_rng(0).normal(size=(len(groups), 16)), groups)
    joined = (cdist(points, points) < 1.01) & (groups[:, None] == groups)
    assert connected_components(joined)[0] <= 1.05 * len(sizes)


def test_alike_groups_are_neighbours():
    random = np.random.default_rng(0)
    groups = np.arange(400) // 4
    family = random.integers(4, size=100)[groups]
    points = positions(random.normal(size=(4, 64))[family] + 0.3 * random.normal(size=(400, 64)), groups)
    touching = (cdist(points, points) < 1.01) & (groups[:, None] != groups)
    assert (family[:, None] == family)[touching].mean() > 0.75  # 0.25 by chance
