import cv2
import numpy as np
import pytest

from writerid.datasets.synthetic import draw_page
from writerid.errors import InputError
from writerid.ink.alterations import rescale, thicken
from writerid.ink.otsu import binarise
from writerid.methods.default.excerpts import excerpts
from writerid.methods.default.redrawing import normalise, writing_size
from writerid.methods.default.skeleton import skeletonise


def page(writer=3, lines=4):
    return binarise(draw_page(writer, 1, lines=lines, width=1400))


def pieces(mask, connectivity):
    return cv2.connectedComponents(
        np.pad(mask, 1, constant_values=connectivity == 4).astype(np.uint8), None, connectivity
    )[0]


@pytest.mark.parametrize("seed", range(5))
def test_thinning_keeps_pieces_and_holes_and_leaves_nothing_more_to_thin(seed):
    ink = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(70, 90)), (0, 0), 2) > 0
    thin = skeletonise(ink).mask > 0
    assert not (thin & ~ink).any() and thin.sum() < ink.sum() / 2
    assert pieces(thin, 8) == pieces(ink, 8) and pieces(~thin, 4) == pieces(~ink, 4)
    assert np.array_equal(skeletonise(thin).mask, thin)


def test_a_bar_thins_to_its_middle_row():
    skeleton = skeletonise(np.pad(np.ones((7, 400), bool), 5))
    assert set(skeleton.y) == {8} and skeleton.stroke_width == pytest.approx(7, rel=0.03)


@pytest.mark.parametrize("writer", range(3))
@pytest.mark.parametrize("factor", [0.7, 2])
def test_size_follows_the_resolution(writer, factor):
    sizes = [writing_size(skeletonise(each < 128)) for each in (page(writer), rescale(page(writer), factor))]
    assert sizes[1] / sizes[0] == pytest.approx(factor, rel=0.1)


def test_redrawn_strokes_have_one_width_whatever_the_pen_and_the_scan():
    versions = page(), thicken(page(), 1), binarise(rescale(page(), 2))
    widths = [skeletonise(normalise(each).redrawn < 128).stroke_width for each in versions]
    assert max(widths) / min(widths) < 1.2


@pytest.mark.parametrize(
    "blank", [np.full((1, 1), 255), np.full((80, 80), 255), np.zeros((80, 80)), 255 - 255 * np.eye(60)]
)
def test_a_page_with_no_writing_is_blank(blank):
    with pytest.raises(InputError, match="blank"):
        normalise(blank.astype(np.uint8))


def test_excerpts_hold_their_share_of_the_writing():
    shares = {name: normalise(part).letters / normalise(page()).letters for name, part in excerpts(page()).items()}
    assert shares == pytest.approx({"two-lines": 0.5, "line": 0.25, "word": 0.03}, rel=0.25, abs=0.02)
