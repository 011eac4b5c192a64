import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from writerid.datasets.letters import LETTERS, WORDS
from writerid.datasets.synthetic import draw_page


def test_every_word_can_be_written():
    assert set("".join(WORDS.values())) - {" "} <= set(LETTERS)


def test_a_page_depends_on_its_writer_number_and_seed_alone():
    page = draw_page(1, 1)
    for other in (draw_page(2, 1), draw_page(1, 2), draw_page(1, 1, seed=1)):
        assert (other != page).any()
    assert (draw_page(1, 1) == page).all()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(1, 5), st.integers(400, 2400))
def test_every_line_is_dark_writing_on_bright_paper(writer, page, lines, width):
    grey = draw_page(writer, page, lines=lines, width=width)
    assert grey.dtype == np.uint8 and grey.shape[1] == width and np.median(grey) > 230
    for line in np.array_split(grey < 128, lines):
        assert 0.002 < line.mean() < 0.3
