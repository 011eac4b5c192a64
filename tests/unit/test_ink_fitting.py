"""What the network learns from, and the truth that it is measured against."""

import cv2
import numpy as np
import pytest

from cases import save
from writerid.arrays import prefixed, save_arrays
from writerid.datasets.listing import ListedPage
from writerid.datasets.synthetic import draw_page
from writerid.experiments.ink import scenes, sources, table
from writerid.experiments.ink.canvas import SIDE
from writerid.experiments.ink.truth import Truth
from writerid.ink.alterations import rule
from writerid.ink.cleaning import Ink
from writerid.ink.network import WRITING, classify
from writerid.methods.sample import Sample
from writerid.pages.layouts import read_layout

PAGE = np.where(draw_page(1, 1, lines=4, width=900) < 128, 0, 255).astype(np.uint8)
SCAN = cv2.circle(np.pad(PAGE, ((0, 300), (0, 0)), constant_values=255), (450, len(PAGE) + 150), 60, 0, 5)


@pytest.fixture
def listed(tmp_path):
    """A page with a ring below its writing, and a layout whose lines cover only the writing."""
    lines = "".join(
        f'<TextLine HPOS="0" VPOS="{row * len(PAGE) / 4}" WIDTH="900" HEIGHT="{len(PAGE) / 4}"/>' for row in range(4)
    )
    (tmp_path / "a.xml").write_text(
        f'<alto><Layout><Page WIDTH="900" HEIGHT="{len(SCAN)}"><TextBlock>{lines}</TextBlock></Page></Layout></alto>'
    )
    return ListedPage("a", str(save(tmp_path / "a.png", SCAN)), "w", layout=str(tmp_path / "a.xml"))


def test_the_truth_counts_lost_writing_and_stray_ink_but_no_rules(listed):
    truth, half = Truth.of(rule(SCAN, tone=0), read_layout(listed.layout)), SCAN.copy()
    half[:, 450:] = 255
    whole, halved = (truth.shares(Ink(binary, np.eye(2, 3), 1, False)) for binary in (SCAN, half))
    assert whole["kept"] > 0.99 and whole["plain"] < 0.9
    assert whole["outside"] == pytest.approx(1 - (PAGE == 0).sum() / (SCAN == 0).sum(), abs=0.002)
    assert halved["kept"] == pytest.approx((PAGE[:, :450] == 0).sum() / (PAGE == 0).sum(), abs=0.02)
    assert truth.shares(Ink(SCAN, np.eye(2, 3), 1, True))["kept"] == 0


def test_a_source_marks_only_the_ink_in_lines_as_writing(listed):
    grey, writing, place = np.moveaxis(sources.source_of(listed), -1, 0)
    end = round(len(grey) * len(PAGE) / len(SCAN))
    assert (writing[:end][grey[:end] < 100] > 128).mean() > 0.98 and not writing[grey == 255].any()
    assert (grey[end + 30 :] < 100).any() and not writing[end + 2 :].any() and not place[end + 30 :].any()


def test_a_set_without_layouts_lends_every_second_writer():
    pages = [ListedPage(f"{writer}{n}", "", writer) for writer in "abc" for n in range(2)]
    assert {page.writer for page in sources.fitting_pages(pages)} == {"a", "c"}


@pytest.mark.parametrize("kind", scenes.KINDS, ids=lambda kind: kind.draw.__name__)
def test_each_drawing_covers_part_of_a_scene(kind):
    random = np.random.default_rng(0)
    drawings = np.array([kind.draw(random) for _ in range(4)])
    assert drawings.shape == (4, SIDE, SIDE) and drawings.min() >= 0 and 0.3 < drawings.max() <= 1


def test_scenes_repeat_and_their_writing_lies_on_ink(listed):
    pages = [sources.source_of(listed)]
    first, again = ([scenes.draw_scene(pages, [200], np.random.default_rng(n)) for n in range(12)] for _ in range(2))
    assert all(np.array_equal(a[0], b[0]) for a, b in zip(first, again, strict=True))
    darkness = np.array([view[0].reshape(SIDE // 2, 2, SIDE // 2, 2).max(axis=(1, 3)) for view, *_ in first])
    written = np.array([labels == WRITING for _, labels, *_ in first])
    assert written.mean() > 0.01 and darkness[written].mean() > 2 * darkness[~written].mean()


def test_a_fitted_network_runs_in_opencv_and_has_learnt(listed, tmp_path):
    pytest.importorskip("torch", reason="needs envs/fitting.yaml")
    from writerid.experiments.ink.fitting import fit_network

    save_arrays(tmp_path / "sources.npz", a=sources.source_of(listed))
    scenes.store_scenes(tmp_path / "sources.npz", tmp_path / "scenes.npz", 48, 0, "a")
    fit_network([tmp_path / "scenes.npz"], tmp_path / "ink.onnx", 80, 0, 1)
    with np.load(tmp_path / "scenes.npz") as drawn:
        found = np.array([classify(view, tmp_path / "ink.onnx")[0][WRITING] for view in drawn["views"]])
        written, other = drawn["labels"] == WRITING, (drawn["labels"] != WRITING) & (drawn["weights"] > 128)
    assert found[written].mean() > found[other].mean() + 0.2


def test_the_figures_count_pages(monkeypatch):
    vectors = np.array([[1, 0], [0.9, 0.1], [0, 1], [0.95, 0.1]])
    pages = {
        "page": np.arange(4),
        "writer": np.array(list("aabb")),
        "turned": np.array([0, 0, 0, 180]),
        "righted": np.array([True, True, False, True]),
        "warned": np.array([False, True, False, False]),
        "kept": np.array([0.95, 0.2, 0.4, np.nan]),
        "plain": np.array([0.8, 0.2, 0.4, np.nan]),
        "outside": np.array([0.01, 0.5, 0.02, np.nan]),
        "characters": np.array([60, 99, 99, 59]),
        **prefixed("whole/", {"vectors": vectors[[0, 2, 1, 3]], "found": np.ones(4, bool)}),
        **prefixed("within/", {"vectors": vectors, "found": np.ones(4, bool)}),
    }
    monkeypatch.setattr(table, "tallied_samples", lambda own, _: [Sample(row, 0, 100) for row in own["vectors"]])
    figures = dict(table.figures_of(pages, None))
    assert figures["upright"] == {"pages": 4, "turned-come-upright": 75, "upright-get-turned": 25}
    assert [figures["ink"][key] for key in ("pages", "kept-median", "lost-unwarned")] == [3, 40, 1]
    assert list(figures["layouts"].values()) == pytest.approx([3, 2, 0, 0, 2, 0.9])
