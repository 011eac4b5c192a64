"""Crops and rescans of one piece of writing, and what only looks like them."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import cv2
import numpy as np
import pytest

from cases import answer, page, save
from writerid.datasets import synthetic
from writerid.files import read_csv
from writerid.ink import alterations
from writerid.ink.otsu import binarise
from writerid.methods import sample as sampling
from writerid.methods.alignment import same_writing
from writerid.methods.landmarks import MOST_LANDMARKS, find_landmarks, joined, parted
from writerid.methods.model_file import load_method
from writerid.methods.sample import Sample, first_copies, pool
from writerid.methods.verdict import judge

shipped = cache(load_method)


def landmarks(grey):
    return find_landmarks(binarise(np.ascontiguousarray(grey)))


def encode(grey):
    return shipped().encode(np.ascontiguousarray(grey))[0]


def rescan(grey, factor):
    grey = alterations.skew(alterations.rescale(np.pad(grey, ((70, 10), (20, 90)), mode="edge"), factor), 2)
    return alterations.compress(cv2.convertScaleAbs(grey, alpha=0.6, beta=50), 50)


COPIES = {
    "two lines": lambda grey: grey[84:228],
    "a few words": lambda grey: grey[156:228, 300:900],
    "a column": lambda grey: grey[:, 700:1000],
    "a coarser rescan": lambda grey: rescan(grey, 0.6),
    "a stretched rescan": lambda grey: cv2.resize(grey, None, fx=1.02, fy=1),
    "a crop of a finer rescan": lambda grey: rescan(grey, 1.5)[200:500, 400:1400],
}


@pytest.mark.parametrize("writer", range(3))
@pytest.mark.parametrize("kind", COPIES)
def test_a_crop_or_rescan_is_the_same_writing_as_its_page_and_no_other(kind, writer):
    copy = landmarks(COPIES[kind](page(writer, 0)))
    assert same_writing(copy, landmarks(page(writer, 0))) and same_writing(landmarks(page(writer, 0)), copy)
    assert not same_writing(copy, landmarks(page(writer, 1)))


@pytest.mark.parametrize(("left", "shared"), [(400, True), (730, False), (800, False)])
def test_two_crops_must_share_more_than_an_edge(left, shared):
    grey = synthetic.draw_page(1, 1, lines=10, width=1500)
    assert same_writing(landmarks(grey[:, :800]), landmarks(grey[:, left:])) == shared


@pytest.mark.parametrize("lines", [2, 5])
def test_a_writer_who_copies_a_text_again_makes_other_writing(lines, monkeypatch):
    monkeypatch.setitem(synthetic.WORDS, "english", "everything")  # so that no shuffle changes the text
    for writer in range(4):
        pages = [landmarks(page(writer, number, lines)) for number in range(3)]
        assert not any(same_writing(a, b) for a, b in combinations(pages, 2))


@pytest.mark.parametrize("lines", [1, 3])
def test_two_writers_on_one_form_are_no_copies_even_with_the_print_left_on(lines):
    form = np.full((600, 1300), 245, np.uint8)
    for y, text in (50, "Register of the parish, to be kept by the clerk"), (130, "Name and abode"), (560, "Witness"):
        cv2.putText(form, text, (30, y), cv2.FONT_HERSHEY_SIMPLEX, 1.4, 20, 2)
    filled = [form.copy() for _ in range(4)]
    for writer, sheet in enumerate(filled):
        writing = page(writer, 0, lines)
        sheet[200 : 200 + len(writing), 50:1250] = writing
    assert not any(same_writing(a, b) for a, b in combinations(map(landmarks, filled), 2))


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (5000, 1), (3, 4000), (40, 40), (1500, 1500)])
@pytest.mark.parametrize("inked", [0, 0.5, 1])
def test_any_binary_page_has_a_bounded_number_of_landmarks(shape, inked):
    found = find_landmarks(np.uint8(255) * (np.random.default_rng(0).random(shape) >= inked))
    assert len(found) <= MOST_LANDMARKS and not same_writing(found, landmarks(page(0, 0, 1)))


@pytest.mark.parametrize("counts", [[], [0], [3, 0, 5]])
def test_landmarks_are_stored_without_loss(counts):
    pages = [landmarks(page(0, 0, 1))[:count] for count in counts]
    assert [each.tolist() for each in parted(**joined(pages))] == [each.tolist() for each in pages]


def test_a_crop_is_no_evidence_for_a_writer_whose_pooled_pages_hold_its_source():
    crop, source, other = encode(page(0, 0)[84:228]), encode(page(0, 0)), encode(page(0, 1))
    copied = shipped().compare([crop], [source])
    assert copied.log10_lr == 0 and copied.doubt.startswith("both sides hold the same scan")
    assert shipped().compare([crop], [other, source]) == shipped().compare([crop], [other])
    found = judge(shipped(), [crop], {"Bo": [encode(page(1, 0))], "Ann": [other, source]})
    assert found.log10_lr[0, 1] == 0 and found.verdicts[0].reason.startswith("it is a known page of Ann")


def test_the_fullest_copy_stands_for_the_others_and_a_crop_joins_no_two_pages():
    top, middle, bottom, whole = (encode(page(2, 0)[a:b]) for a, b in [(0, 228), (156, 300), (228, 456), (0, 456)])
    assert pool([top, whole, bottom]) is whole
    assert first_copies([top, whole, replace(whole, letters=1.05 * whole.letters)]).tolist() == [1, 1, 1]
    assert first_copies([top, whole], sides=[0, 1]).tolist() == [0, 0]
    assert first_copies([middle, top, bottom]).tolist()[1:] == [1, 2]


def test_among_many_pages_only_a_few_are_compared_with_each(monkeypatch):
    crop, source, tried = encode(page(0, 0)[84:228]), encode(page(0, 0)), []
    errors = (
        np.random.default_rng(0).standard_normal((2100, len(source.vector)), np.float32) / len(source.vector) ** 0.5
    )
    others = [Sample(0.7 * source.vector + error, 0.2, 200) for error in errors]
    monkeypatch.setattr(sampling, "same_writing", lambda a, b: tried.append(1) or same_writing(a, b))
    assert first_copies([crop, *others, source]).tolist() == [2101, *range(1, 2102)]
    assert len(tried) <= sampling.FEWEST_CANDIDATES * 2102


def test_search_marks_a_crop_also_when_its_page_comes_from_the_store(tmp_path):
    for name, grey in {"b.png": page(0, 0), "c.png": page(0, 1)}.items():
        save(tmp_path / "scans" / name, grey)
    answer("search", pages=tmp_path / "scans", out=tmp_path / "out")
    save(tmp_path / "scans/a.jpg", rescan(page(0, 0)[84:228], 0.8))
    out = answer("search", pages=tmp_path / "scans", out=tmp_path / "out")
    assert [row["duplicate_of"] for row in read_csv(out / "pages.csv")] == ["b.png", "", ""]
