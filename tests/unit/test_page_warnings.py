"""What a method says of a page, its turn and its warnings, reaches the tables, the terminal and the report."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import writerid
from cases import answer, page, save
from writerid.casework.result import warning_lines
from writerid.collection.case_pages import CasePage
from writerid.collection.pictures import save_pictures
from writerid.files import read_csv
from writerid.ink.cleaning import Ink
from writerid.methods.default.method import DefaultMethod
from writerid.methods.sample import Sample
from writerid.pages.images import read_page

WARNINGS = ("little writing", "<b>low</b> resolution")


def turned_ink(grey, degrees):
    upright = np.ascontiguousarray(np.rot90(grey, -degrees // 90))
    places = np.rot90(np.dstack(np.indices(grey.shape)[::-1]), -degrees // 90)
    to_scan = np.column_stack([places[0, 1] - places[0, 0], places[1, 0] - places[0, 0], places[0, 0]])
    return Ink(np.where(upright < 128, 0, 255).astype(np.uint8), to_scan.astype(float), 1.0, False, degrees)


@pytest.fixture
def tall_pages_are_sideways(monkeypatch):
    def find_ink(self, grey, within=None):
        return replace(turned_ink(grey, 90), warnings=WARNINGS) if len(grey) == 1200 else turned_ink(grey, 0)

    monkeypatch.setattr(DefaultMethod, "find_ink", find_ink)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("zoom", [1, 2])
def test_the_picture_is_upright_and_in_register_with_its_ink(tmp_path, degrees, zoom):
    upright = np.full((900 * zoom, 1200 * zoom), 255, np.uint8)
    upright[100 * zoom : 140 * zoom, 200 * zoom : 500 * zoom] = 0
    scan = np.ascontiguousarray(np.rot90(upright, degrees // 90))
    pictures = save_pictures(tmp_path, "key", scan, turned_ink(scan, degrees))
    shown, ink = read_page(pictures.scan).grey < 128, pictures.read_ink()
    assert pictures.scan_size == (1200, 900) and np.array_equal(shown, upright[::zoom, ::zoom] < 128)
    laid_over = cv2.warpAffine(255 - ink.binary, ink.to_scan, pictures.scan_size) > 128
    assert (laid_over != shown).sum() <= (zoom - 1) * 700  # a pixel along the edge, where the scan was reduced


def test_a_turn_and_warnings_are_shown_also_from_the_store(tall_pages_are_sideways, tmp_path, monkeypatch):
    save(tmp_path / "scans/a.png", page(1, 0, 3))
    save(tmp_path / "scans/b.png", np.rot90(page(1, 1, 3)))
    for top in 1, 2:
        out = answer("search", pages=tmp_path / "scans", out=tmp_path / "out", top=top)
        rows = [(row["turned"], row["warnings"]) for row in read_csv(out / "pages.csv")]
        assert rows == [("0", ""), ("90", "; ".join(WARNINGS))]
        assert "Turned 1 page upright" in (summary := (out / "summary.txt").read_text())
        assert "Check 1 page:\n  little writing: b.png\n" in summary
        report = (out / "report.html").read_text("utf-8")
        assert "turned 90° clockwise" in report and "&lt;b&gt;low" in report and "<b>low" not in report
        monkeypatch.setattr(DefaultMethod, "find_ink", lambda *_: pytest.fail("the pages were stored"))


def test_python_has_them_too(tall_pages_are_sideways):
    pages = page(1, 0, 3), np.rot90(page(1, 1, 3))
    table = writerid.search(pages, threads=1).pages
    assert table.turned.tolist() == [0, 90] and table.warnings.tolist() == ["", "; ".join(WARNINGS)]
    assert [row["turned"] for row in writerid.verify(*pages, threads=1).attrs["pages"]] == [0, 90]


def test_the_terminal_has_a_line_for_each_kind_of_warning():
    pages = [CasePage(f"{n}.png", "", warnings=("pale",) * (n == 5) + ("small",) * (n > 0)) for n in range(1200)]
    assert warning_lines(pages) == [
        "Check 1,199 pages:",
        "  small: 1.png and 1,198 more, in pages.csv",
        "  pale: 5.png",
    ]
    assert warning_lines(pages[:1]) == []


def test_print_is_no_letters():
    samples = [None, Sample(np.ones(2), 1, 565.2), Sample(np.ones(2), 1, 565.2, printed=True)]
    assert [CasePage("", "", sample).letters for sample in samples] == [None, 565, 0]
