"""Pages in more than one hand, through the commands."""

import numpy as np
import pandas as pd
import pytest

import writerid
from cases import answer, page, save, tables
from writerid.collection import intake
from writerid.collection.hand_list import HandList
from writerid.experiments.beyond.passages import letters_by_hand
from writerid.methods.model_file import load_method
from writerid.pages.sheets import REGION_COLUMNS

ANN, BO, CY = 2, 7, 4
HEIGHT, LINE = len(page(ANN, 0)), 72
KNOWN = {name: [page(writer, 8), page(writer, 9)] for name, writer in {"Ann": ANN, "Bo": BO, "Cy": CY}.items()}
BOTH = np.vstack([page(ANN, 0), page(BO, 0, lines=4)])
NOTED = np.vstack([page(ANN, 1, lines=14), page(BO, 1, lines=2)])


def passages_of(grey, **settings):
    return writerid.search([grey], **settings).passages


@pytest.mark.parametrize("writer", range(6))
def test_one_hand_is_one_passage_around_its_writing(writer):
    grey = np.pad(page(writer, 0, lines=8), ((200, 50), (300, 0)), mode="edge")
    [found], (rows, columns) = passages_of(grey).itertuples(), np.nonzero(grey < 128)
    box = columns.min(), rows.min(), np.ptp(columns), np.ptp(rows)
    assert (found.x, found.y, found.width, found.height) == pytest.approx(box, abs=15)


@pytest.mark.parametrize("turns", [0, 2])
def test_a_change_of_hand_is_found_to_the_line_in_the_scans_own_pixels(turns):
    first, second = passages_of(np.rot90(BOTH, turns)).itertuples()
    edges = first.y + first.height, second.y, len(BOTH) - first.y, len(BOTH) - second.y - second.height
    assert edges[turns : turns + 2] == pytest.approx((HEIGHT, HEIGHT), abs=LINE / 2) and first.group != second.group


def test_hands_side_by_side_come_apart():
    spread = np.hstack([page(ANN, 0), page(BO, 0)])
    is_left = np.broadcast_to(np.arange(2400) < 1200, spread.shape)
    left, right = letters_by_hand(load_method(), spread, is_left, ~is_left)
    assert left.argmax() != right.argmax() and min(left.max() / left.sum(), right.max() / right.sum()) > 0.9


def test_a_hand_that_resumes_has_two_passages_in_one_group():
    found = passages_of(np.vstack([page(ANN, 0, 4), page(BO, 0, 4), page(ANN, 1, 4)]))
    assert found.passage.tolist() == [1, 2, 3] and found.group[0] == found.group[2] != found.group[1]


def test_a_page_is_found_by_each_of_its_hands_and_the_store_keeps_them(tmp_path):
    for name, grey in {
        "f7": page(ANN, 2),
        "f8": BOTH,
        "f9": page(BO, 2),
        "f10": page(BO, 3),
        "f11": page(CY, 2),
    }.items():
        save(tmp_path / f"book/{name}.png", grey)
    out = answer("search", pages=tmp_path / "book", out=tmp_path / "out")
    matches, groups, passages = (pd.read_csv(out / f"{name}.csv") for name in ("matches", "groups", "passages"))
    assert set(matches.query("page == 'f8.png' and rank <= 3").match) == {"f7.png", "f9.png", "f10.png"}
    assert matches.query("match == 'f8.png' and page != 'f11.png'").score.min() > 0.7
    assert not matches.duplicated(["page", "match"]).any() and len(matches) == 20
    ann, _, bo, _, cy = groups.group
    assert passages.group.tolist() == [ann, ann, bo, bo, bo, cy] and groups.confidence[:4].min() > 0.7
    runs = [[ann, "f7.png", "f8.png", 2], [bo, "f9.png", "f10.png", 2], [cy, "f11.png", "f11.png", 1]]
    assert pd.read_csv(out / "runs.csv").to_numpy().tolist() == runs
    assert "more than one hand: f8.png\n" in (out / "summary.txt").read_text()
    before = tables(out)
    (out / "runs.csv").unlink()
    assert tables(answer("search", pages=tmp_path / "book", out=out)) == before


def test_identify_gives_a_blend_to_nobody_and_says_whose_each_hand_is():
    both, noted = writerid.identify([BOTH, NOTED], KNOWN).verdicts.itertuples()
    for found in both, noted:
        assert (found.verdict, found.writer) == ("inconclusive", "") and "more than one hand" in found.reason
    assert both.reason.index("points to Ann") < both.reason.index("points to Bo")


def test_a_strangers_short_note_leaves_the_verdict_to_the_main_hand():
    [found] = writerid.identify([NOTED], {name: KNOWN[name] for name in ("Ann", "Cy")}).verdicts.itertuples()
    assert found.writer == "Ann" and "for the main one alone" in found.reason


def test_a_blend_is_no_sample_of_a_known_writer():
    assert writerid.identify([page(BO, 5)], {"Ann": [BOTH]}).verdicts.verdict[0] == "inconclusive"
    alone, beside = (writerid.verify(page(BO, 5), [page(ANN, 5), *more]) for more in ([], [BOTH]))
    assert alone.score[0] == beside.score[0] and "B holds more than one hand" in beside.reason[0]
    blend = writerid.verify(BOTH, page(ANN, 5))
    assert (blend.verdict[0], blend.log10_lr[0]) == ("inconclusive", 0) and "more than one hand" in blend.reason[0]
    first, second = blend.reason[0].split("Hand 2")
    assert "points to the same writer" in first and "the same writer" not in second


def test_each_region_of_a_page_is_a_page_of_its_own():
    rows = [("0", "Ann", 0, 0, 1200, HEIGHT), ("0", "Bo", 0, HEIGHT, 1200, 999)]
    labels = pd.DataFrame(rows + rows[:1], columns=["page", "writer", "x", "y", "width", "height"])
    found = passages_of(BOTH, labels=labels)
    assert found.page.tolist() == ["0@1", "0@2"] and found.y[0] < HEIGHT <= found.y[1]
    assert writerid.identify({"letter": page(BO, 5)}, [BOTH], labels=labels).verdicts.writer[0] == "Bo"


def test_regions_in_two_hands_are_not_pooled():
    labels = pd.DataFrame(
        [("both", 0, 0, 1200, HEIGHT), ("both", 0, HEIGHT, 1200, 999)], columns=["page", *REGION_COLUMNS]
    )
    [found] = writerid.verify({"both": BOTH}, page(ANN, 5), labels=labels).itertuples()
    assert found.log10_lr == 0 and "both@1: points to the same writer" in found.reason
    assert not writerid.search_like({"both": BOTH}, [page(ANN, 5)], labels=labels).log10_lr.any()


def test_a_crop_of_one_hand_goes_with_that_hand_and_is_no_evidence_for_it(tmp_path):
    pages = {"ann": page(ANN, 2), "bo": page(BO, 2), "both": BOTH, "lower": BOTH[HEIGHT:], "upper": BOTH[:HEIGHT]}
    for name, grey in pages.items():
        save(tmp_path / f"scans/{name}.png", grey)
    out = answer("search", pages=tmp_path / "scans", out=tmp_path / "out")
    assert pd.read_csv(out / "pages.csv").duplicate_of[3:].tolist() == ["both.png"] * 2
    ann, bo, *rest = pd.read_csv(out / "groups.csv").group
    assert rest == [ann, bo, ann]
    assert pd.read_csv(out / "matches.csv").query("rank == 1").match[-2:].tolist() == ["bo.png", "ann.png"]
    assert "the same writer" not in writerid.verify(BOTH, BOTH[HEIGHT:]).reason[0]


def test_a_page_from_a_large_run_gets_its_detail_once_it_is_in_a_case(tmp_path, monkeypatch):
    def details(command, **given):
        return {path.name for path in answer(command, out=tmp_path / "out", **given).glob(".*/**/*-detail.jpg")}

    monkeypatch.setattr(intake, "PAGES_OF_A_CASE", 0)
    scan = save(tmp_path / "scans/a.png", np.dstack([page(ANN, 0), page(ANN, 0), np.maximum(page(ANN, 0), 200)]))
    assert not details("search", pages=scan.parent)
    assert (
        len(found := details("verify", a=scan, b=scan)) == 1
        and details("search", pages=scan.parent, like=scan) == found
    )


def test_like_ranks_pages_by_their_closest_hand_and_a_copy_is_no_evidence():
    pages = {"ann": page(ANN, 2), "both": BOTH, "copy": page(BO, 4)[:300], "cy": page(CY, 2)}
    hits = writerid.search_like([page(BO, 4), page(BO, 5)], pages).set_index("page")
    assert hits.index[:2].tolist() == ["copy", "both"] and hits.passage["both"] == 2
    assert hits.log10_lr["copy"] == 0 and hits.log10_lr["both"] > 1 and hits.log10_lr[["ann", "cy"]].max() < 0


@pytest.mark.parametrize("seed", range(5))
def test_two_pages_score_as_their_closest_hands(seed):
    random, top = np.random.default_rng(seed), 3
    pages = np.r_[np.arange(8), random.integers(0, 8, 6)]
    hands = HandList([], pages, np.array([(pages[:row] == page).sum() for row, page in enumerate(pages)]))
    scores = np.where(pages[:, None] == pages, -np.inf, random.normal(size=(14, 14)))
    closest = np.argsort(-scores)[:, : hands.enough_for(top)]
    found = hands.closest_pages(
        [np.flatnonzero(pages == n) for n in range(8)], closest, np.take_along_axis(scores, closest, 1), top
    )
    expected = np.array([[scores[pages == a][:, pages == b].max() for b in range(8)] for a in range(8)])
    assert found.pages.tolist() == np.argsort(-expected)[:, :top].tolist()
    assert found.scores.tolist() == (-np.sort(-expected)[:, :top]).tolist()
