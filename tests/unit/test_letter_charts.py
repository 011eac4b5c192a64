import numpy as np
import pytest

from writerid.datasets.synthetic import draw_lettered_page, draw_page
from writerid.ink.otsu import binarise
from writerid.report.case.charts import chart_of
from writerid.report.case.places import writing_of
from writerid.report.case.shapes import Shapes


def lettered(writer, number):
    grey, letters = draw_lettered_page(writer, 4 * number + 1, 0, 6, 1200)
    middles = np.array([middle for _, *middle in letters])
    return Shapes.of(binarise(grey)), lambda spot: letters[np.abs((middles - spot) * (2, 1)).sum(axis=1).argmin()][0]


def test_pairs_show_one_letter_and_two_writers_have_few():
    same_letter, close = [], {0: [], 1: []}
    for writer in range(20, 26):
        ours, our_letter = lettered(writer, 0)
        for step in close:
            theirs, their_letter = lettered(writer + step, 1)
            close[step].append((chart := chart_of(ours, theirs))["close"])
            pairs = [] if step else chart["alike"] + chart["unlike"]
            same_letter += [our_letter(pair[:2]) == their_letter(pair[2:]) for pair in pairs]
    assert np.mean(same_letter) > 0.8 and min(close[0]) > 4 > max(close[1])


@pytest.mark.parametrize("width", [1, 60])
def test_a_scrap_has_an_empty_chart(width):
    page = binarise(draw_page(1, 1))
    scrap, whole = Shapes.of(np.ascontiguousarray(page[:80, :width])), Shapes.of(page)
    assert chart_of(scrap, whole)["alike"] == chart_of(whole, scrap)["alike"] == []


def test_the_writing_is_located_on_the_scan():
    binary = np.pad(binarise(draw_page(3, 1)), ((900, 300), (500, 100)), constant_values=255)
    rows, columns = np.nonzero(binary == 0)
    half_size_and_shifted = np.array([[0.5, 0, 40], [0, 0.5, 10]])
    writing, excerpt = writing_of(binary, half_size_and_shifted, letters=75)
    box = (columns.min() / 2 + 40, rows.min() / 2 + 10, np.ptp(columns) / 2, np.ptp(rows) / 2)
    assert np.allclose(writing["box"], box, atol=10)
    assert np.allclose(writing["focus"], (box[0] + box[2] / 2, box[1] + box[3] / 2), atol=np.array(box[2:]) / 2)
    assert 8 <= writing["xHeight"] <= 13  # drawn 16 to 24 pixels high
    assert (binary[excerpt] == 0).sum() == len(rows)
