"""What another pen, paper or scanner is made to do to a page."""

import cv2
import numpy as np
import pytest

from writerid.datasets.synthetic import draw_page
from writerid.ink import alterations
from writerid.ink.alterations import ALTERATIONS

PAPER = np.full((700, 900), 230, np.uint8)


@pytest.mark.parametrize(("alter", "width"), [(alterations.thicken, 8), (alterations.thin, 4)])
def test_a_pen_changes_by_a_pixel_on_each_side(alter, width):
    page = np.full((60, 60), 255, np.uint8)
    page[10:50, 20:26] = 0
    assert (alter(page)[30] < 128).sum() == width


def test_thinning_breaks_no_hairline():
    page = cv2.line(np.full((60, 60), 255, np.uint8), (5, 30), (55, 30), 0)
    assert (alterations.thin(page, 2)[30, 7:54] < 128).all()


@pytest.mark.parametrize("name", ALTERATIONS)
def test_an_alteration_gives_a_new_grey_page(name):
    page = draw_page(1, 1)
    page.flags.writeable = False
    altered = ALTERATIONS[name].apply(page)
    assert (altered.dtype, altered.ndim) == (np.uint8, 2)
    assert np.array_equal(altered, page) == (name == "unaltered")


def test_only_true_tags_follow_the_size():
    widths = {name: ALTERATIONS[name].apply(PAPER).shape[1] for name in ALTERATIONS if "dpi" in name}
    true = {name for name, width in widths.items() if ALTERATIONS[name].dpi == 300 * width / PAPER.shape[1]}
    assert true == {f"{dpi}dpi" for dpi in (72, 100, 150, 200, 400, 600)}
