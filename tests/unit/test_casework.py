"""search, identify, verify and train, from a folder to the tables, on the kinds of pages that people bring."""

import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from cases import answer, draw_folder, page, save, tables
from writerid.casework import wording
from writerid.collection.review import Review, review, suspects
from writerid.commands import identify, train
from writerid.errors import InputError
from writerid.files import read_csv
from writerid.ink import alterations
from writerid.methods.default.method import DefaultMethod
from writerid.methods.model_file import load_method
from writerid.methods.verdict import Findings, Verdict
from writerid.metrics.retrieval import retrieve

WRITERS = [1, 2, 3, 4]


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    return draw_folder(tmp_path_factory.mktemp("drawn"), WRITERS, 3)


@pytest.fixture
def scans(drawn, tmp_path):
    return shutil.copytree(drawn, tmp_path / "scans")


@pytest.fixture
def encodings(monkeypatch):
    """One entry for each page that gets encoded."""
    calls, find_ink = [], DefaultMethod.find_ink
    monkeypatch.setattr(
        DefaultMethod, "find_ink", lambda self, *page: calls.append(page[0].shape) or find_ink(self, *page)
    )
    return calls


def by_page(path):
    return {row["page"]: row for row in read_csv(path)}


def closest(out, table="matches.csv", column="match"):
    return {row["page"]: row[column] for row in read_csv(out / table) if row["rank"] == "1"}


def folder_of(name):
    return name.partition("/")[0]


def typed(lines, height, words="The Registrar hereby certifies that the entry is a true copy"):
    image = Image.new("L", (1200, height), 255)
    text = "\n".join([f"{n} {words}" for n in range(lines)])
    ImageDraw.Draw(image).multiline_text((30, 20), text, fill=0, font=ImageFont.load_default(36), spacing=22)
    return np.asarray(image)


def test_search_ranks_groups_and_scores_itself(scans, tmp_path):
    out = answer("search", pages=scans, out=tmp_path / "out", top=2, writers_from_folders=True)
    matches = read_csv(out / "matches.csv")
    assert [row["rank"] for row in matches] == ["1", "2"] * 12
    assert all(row["page"] != row["match"] and row["writer"] == row["match_writer"] for row in matches)
    assert {(row["writer"], row["group"]) for row in read_csv(out / "groups.csv")} == {
        (f"w{n}", f"{n}") for n in WRITERS
    }
    assert tables(out)["accuracy.csv"] == "metric,value\nTop-1,100.0\nmAP,100.0\nqueries,12\n"
    assert read_csv(out / "mislabelled.csv") == []


def test_a_page_in_the_wrong_folder_is_listed(scans, tmp_path):
    (scans / "w1/0.png").rename(scans / "w2/stray.png")
    out = answer("search", pages=scans, out=tmp_path / "out", writers_from_folders=True)
    assert [(row["page"], row["likely_writer"]) for row in read_csv(out / "mislabelled.csv")] == [
        ("w2/stray.png", "w1")
    ]


def test_a_page_that_matches_nobody_under_its_label_is_listed():
    found = suspects(list("aaabb"), np.array([1, 1, 3, 2, 2]), Review({}, {0: 1, 1: 0, 2: 3, 3: 4, 4: 3}, {0, 1, 3, 4}))
    assert [(suspect.page, suspect.likely_writer) for suspect in found] == [(2, "")]


@pytest.mark.parametrize(("likeness", "doubted"), [(0.4, []), (0.9, [3])])
def test_a_writers_only_page_is_doubted_only_if_it_really_fits_its_group(likeness, doubted):
    scores = np.full((4, 4), 0.9)
    scores[3] = scores[:, 3] = likeness
    reviewed = review(enumerate(scores), list("aaab"), np.arange(4))
    assert [suspect.page for suspect in suspects(list("aaab"), np.ones(4, int), reviewed)] == doubted


def test_self_scoring_agrees_with_the_benchmarks_metrics():
    random = np.random.default_rng(0)
    writers, scores = random.integers(15, size=40).astype(str), random.integers(20, size=(40, 40)).astype(float)
    accuracy, expected = review(enumerate(scores), writers, np.arange(40)).accuracy, retrieve(scores, writers)
    assert accuracy == pytest.approx(
        {"Top-1": expected.mean("S-1"), "mAP": expected.mean("mAP"), "queries": len(expected.queries)}
    )


def test_a_changed_folder_gives_a_fresh_runs_result_and_only_new_pages_are_encoded(scans, tmp_path, encodings):
    answer("search", pages=scans, out=scans / "out")  # inside the input
    save(scans / "w1/new.png", page(1, 7))
    save(scans / "w2/0.png", page(3, 7))
    (scans / "w3/0.png").unlink()
    (scans / "w4/0.png").rename(scans / "moved.png")
    (scans / "out/.writerid/group-numbers.json").unlink()  # only they depend on the earlier run
    encodings.clear()
    again = tables(answer("search", pages=scans, out=scans / "out"))
    assert len(encodings) == 2
    assert again == tables(answer("search", pages=scans, out=tmp_path / "fresh"))
    assert len(read_csv(scans / "out/pages.csv")) == 12


def test_only_new_ranks_the_added_pages_as_a_whole_search_does(scans, tmp_path):
    out = answer("search", pages=scans, out=tmp_path / "out", adapt=False)
    assert read_csv(answer("search", pages=scans, out=out, only_new=True) / "matches.csv") == []
    save(scans / "new.png", page(2, 7))
    with pytest.raises(InputError):  # a run that fails has ranked nothing
        answer("search", pages=scans, out=out, only_new=True, exclude_same="no such column")
    (scans / "w1/0.png").unlink()
    for _ in range(2):  # as after an interruption
        answer("search", pages=scans, out=out, adapt=False, only_new=True)
        new = read_csv(out / "matches.csv")
        assert {row["page"] for row in new} == {"new.png"} and not (out / "groups.csv").exists()
    whole = [
        row for row in read_csv(answer("search", pages=scans, out=out) / "matches.csv") if row["page"] == "new.png"
    ]
    assert [row["match"] for row in new] == [row["match"] for row in whole]


def test_bad_pages_are_listed_and_change_nothing(scans, tmp_path):
    clean = tables(answer("search", pages=scans, out=tmp_path / "out"))
    (scans / "cut.png").write_bytes((scans / "w1/0.png").read_bytes()[:3000])
    (scans / "empty.png").touch()
    (scans / "html.png").write_text("<html>Not found</html>")
    save(scans / "blank.png", np.random.default_rng(0).integers(235, 245, (500, 700), dtype=np.uint8))
    save(scans / "pixel.png", np.zeros((1, 1), np.uint8))
    out = answer("search", pages=scans, out=tmp_path / "out")
    skipped = {name: row["reason"] for name, row in by_page(out / "pages.csv").items() if row["status"] == "skipped"}
    expected = {"cut": "cut short", "empty": "empty", "html": "not an image", "blank": "blank", "pixel": "blank"}
    assert len(skipped) == len(expected) and all(words in skipped[f"{name}.png"] for name, words in expected.items())
    assert tables(out)["matches.csv"] == clean["matches.csv"]


def test_no_usable_page_is_an_error_with_the_reasons(tmp_path):
    save(tmp_path / "scans/blank.png", np.full((300, 300), 255, np.uint8))
    with pytest.raises(InputError, match=r"no usable page.\s+blank.png: blank"):
        answer("search", pages=tmp_path / "scans", out=tmp_path / "out")
    assert by_page(tmp_path / "out/pages.csv")["blank.png"]["status"] == "skipped"


def test_a_single_page_is_a_group_with_no_match(drawn, tmp_path):
    result = tables(answer("search", pages=drawn / "w1/0.png", out=tmp_path))
    assert (result["matches.csv"], result["groups.csv"]) == (
        "page,rank,match,score\n",
        "page,group,confidence\n0.png,1,\n",
    )


def test_copies_are_duplicates_and_no_evidence(scans, tmp_path):
    shutil.copy(scans / "w1/0.png", scans / "x-copy.png")
    save(scans / "x-other-format.jpg", page(1, 0), quality=75)
    out = answer("search", pages=scans, out=tmp_path / "out")
    duplicates = {name: row["duplicate_of"] for name, row in by_page(out / "pages.csv").items() if row["duplicate_of"]}
    assert duplicates == {"x-copy.png": "w1/0.png", "x-other-format.jpg": "w1/0.png"}
    assert not {row["match"] for row in read_csv(out / "matches.csv")} & set(duplicates)
    assert closest(out)["x-copy.png"] == closest(out)["w1/0.png"] != "w1/0.png"

    (row,) = read_csv(answer("verify", a=scans / "w1/0.png", b=scans / "x-other-format.jpg", out=out) / "verify.csv")
    assert (row["verdict"], float(row["log10_lr"])) == ("inconclusive", 0)
    answer("identify", questioned=scans / "x-other-format.jpg", known=scans, out=out)
    assert "duplicate of w1/0.png" in read_csv(out / "pages.csv")[0]["reason"]


def test_a_copy_of_a_writers_only_page_names_nobody(tmp_path):
    known = draw_folder(tmp_path / "known", [1, 2], 1)
    out = answer("identify", questioned=save(tmp_path / "q.jpg", page(1, 0)), known=known, out=tmp_path / "out")
    assert read_csv(out / "verdicts.csv")[0]["verdict"] == "inconclusive"


def test_regions_columns_and_documents_from_a_sheet(scans, tmp_path):
    save(scans / "two hands.png", np.vstack([page(1, 8, lines=12), page(2, 8)]))
    top = len(page(1, 8, lines=12))
    rows = [f"two hands.png,,,0,{top},1200,999", "w1/0.png,MS 1,old", "w1/1.png,MS 1"]
    (tmp_path / "sheet.csv").write_text("\n".join(["page,Shelfmark,score,x,y,width,height", *rows]))
    out = answer("search", pages=scans, out=tmp_path / "out", labels=tmp_path / "sheet.csv", exclude_same="shelfmark")
    assert folder_of(closest(out)["two hands.png"]) == "w2"
    matches = [row for row in read_csv(out / "matches.csv") if row["page"] == "w1/0.png"]
    assert matches[0]["match"] == "w1/2.png" and "w1/1.png" not in [row["match"] for row in matches]
    assert (matches[0]["Shelfmark"], matches[0]["sheet_score"]) == ("MS 1", "old")

    answer("search", pages=scans, out=out, exclude_same="folder")
    assert all(folder_of(row["page"]) != folder_of(row["match"]) for row in read_csv(out / "matches.csv"))
    assert by_page(out / "pages.csv")["two hands.png"]["status"] == "ok"
    with pytest.raises(InputError, match="Choose from: folder, file"):
        answer("search", pages=scans, out=out, exclude_same="box")


def test_pages_of_one_file(tmp_path):
    first, *others = (Image.fromarray(page(writer, number)) for writer, number in [(1, 0), (2, 0), (1, 1)])
    first.save(
        save(tmp_path / "scans/single.png", page(2, 1)).with_name("book.tif"), save_all=True, append_images=others
    )
    out = answer("search", pages=tmp_path / "scans", out=tmp_path / "out")
    assert (closest(out)["book.tif#1"], closest(out)["book.tif#2"]) == ("book.tif#3", "single.png")
    assert (
        closest(answer("search", pages=tmp_path / "scans", out=out, exclude_same="file"))["book.tif#1"] == "single.png"
    )


def test_altered_scans_find_their_writer(drawn, tmp_path):
    grey = page(3, 9)
    altered = {
        "inverted": alterations.invert(grey),
        "border": alterations.frame(grey, 40),
        "shadow": alterations.shade(grey, 0.5),
        "ruled": alterations.rule(grey, 72),
        "squared": alterations.rule(grey, 60, squared=True),
        "150dpi": alterations.rescale(grey, 0.5),
        "600dpi": alterations.rescale(grey, 2),
        "letterhead": np.vstack([typed(5, 340), grey]),
    }
    for name, image in altered.items():
        save(tmp_path / f"q/{name}.png", image, dpi=(72, 72))
    out = answer("identify", questioned=tmp_path / "q", known=drawn, out=tmp_path / "out")
    assert closest(out, "writers.csv", "writer") == {f"{name}.png": "w3" for name in altered}


def test_a_shared_letterhead_makes_no_match(tmp_path):
    for writer in (1, 2):
        save(tmp_path / f"scans/w{writer}/form.png", np.vstack([typed(8, 520), page(writer, 0)]))
        save(tmp_path / f"scans/w{writer}/plain.png", page(writer, 1))
    out = answer("search", pages=tmp_path / "scans", out=tmp_path / "out")
    assert (closest(out)["w1/form.png"], closest(out)["w2/form.png"]) == ("w1/plain.png", "w2/plain.png")


def test_typed_pages_are_in_nobodys_hand(scans, tmp_path):
    save(scans / "x1.png", typed(10, 640))
    save(scans / "x2.png", typed(10, 640, "Received of the bearer twelve pounds, with many thanks"))
    out = answer("search", pages=scans, out=tmp_path / "out")
    groups = [row["group"] for row in read_csv(out / "groups.csv")]
    assert [groups.count(group) for group in groups[-2:]] == [1, 1]
    assert by_page(out / "pages.csv")["x1.png"]["reason"] == "looks typed or printed"


def test_print_and_little_writing_get_no_verdict(drawn, tmp_path):
    dot = np.full((400, 600), 255, np.uint8)
    dot[200:208, 300:308] = 0
    for name, grey in {"typed": typed(10, 640), "word": page(1, 9)[:96, :160], "dot": dot}.items():
        save(tmp_path / f"q/{name}.png", grey)
    out = answer("identify", questioned=tmp_path / "q", known=drawn, out=tmp_path / "out")
    verdicts = by_page(out / "verdicts.csv")
    assert {"typed.png", "word.png"} <= set(verdicts)
    assert all((row["verdict"], row["writer"]) == ("inconclusive", "") and row["reason"] for row in verdicts.values())
    assert all(
        np.isfinite(float(row["score"])) and abs(float(row["log10_lr"])) < 1 for row in read_csv(out / "writers.csv")
    )


def test_identify_keeps_writers_as_text(tmp_path):
    names = {"007": 1, "7": 2, "NA": 3, "=1+1": 4, "<b>x": 5}
    for name, writer in names.items():
        save(tmp_path / "known" / name / "1.png", page(writer, 0))
        save(tmp_path / f"q/{writer}.png", page(writer, 1))
    save(tmp_path / "known/loose.png", page(6, 0))
    out = answer("identify", questioned=tmp_path / "q", known=tmp_path / "known", out=tmp_path / "out")
    assert list(closest(out, "writers.csv", "writer").values()) == ["007", "7", "NA", "'=1+1", "<b>x"]
    assert "no writer" in by_page(out / "pages.csv")["loose.png"]["reason"]
    assert "<b>x" not in (out / "report.html").read_text(encoding="utf-8")


def test_a_single_known_writer_from_a_sheet(drawn, tmp_path):
    (tmp_path / "sheet.csv").write_text("Page;Writer\nw1\\0.png;Anna\nw1\\1.png;Anna\n")
    save(tmp_path / "q/anna.png", page(1, 9))
    save(tmp_path / "q/stranger.png", page(2, 9))
    out = answer(
        "identify", questioned=tmp_path / "q", known=drawn, labels=tmp_path / "sheet.csv", out=tmp_path / "out"
    )
    anna, stranger = read_csv(out / "writers.csv")
    assert anna["writer"] == "Anna" and float(anna["score"]) > float(stranger["score"])
    assert by_page(out / "verdicts.csv")["stranger.png"]["verdict"] != "named"


def test_a_writer_with_no_usable_page_is_never_excluded(monkeypatch, tmp_path):
    none = Findings(["w1"], np.zeros((1, 1)), np.full((1, 1), -3.0), [Verdict("none", "", "")])
    monkeypatch.setattr(identify, "judge", lambda *arguments: none)
    known = draw_folder(tmp_path / "known", [1, 2], 1)
    (known / "w2/0.png").write_bytes(b"")
    out = answer("identify", questioned=save(tmp_path / "q.png", page(2, 1)), known=known, out=tmp_path / "out")
    (row,) = read_csv(out / "verdicts.csv")
    assert row["verdict"] == "inconclusive" and "no usable page by w2" in row["reason"]


def test_verify_two_folders_states_its_terms(drawn, tmp_path):
    save(tmp_path / "more/0.png", page(1, 9))
    out = tmp_path / "out"
    (same,) = read_csv(answer("verify", a=drawn / "w1", b=tmp_path / "more", out=out) / "verify.csv")
    (other,) = read_csv(answer("verify", a=drawn / "w2/0.png", b=tmp_path / "more/0.png", out=out) / "verify.csv")
    assert (same["a"], same["b"], other["a"], other["b"]) == ("w1", "more", "w2/0.png", "more/0.png")
    assert (
        float(same["score"]) > float(other["score"]) and same["verdict"] != "different" and other["verdict"] != "same"
    )
    lines = (out / "summary.txt").read_text(encoding="utf-8")
    assert all(
        words in lines for words in [*wording.HYPOTHESES, wording.NOT_VALIDATED, load_method().origin.population]
    )


def test_a_trained_model_serves_both_methods(drawn, tmp_path):
    pages = draw_folder(tmp_path / "train", range(100, 112), 2, lines=3)
    (pages / "empty.png").touch()
    model = answer("train", pages=pages, writers_from_folders=True, population="clerks", out=tmp_path / "model")
    assert not load_method(model / "model.npz", "paper").is_linear
    assert "clerks" in load_method(model / "model.npz").origin.population
    rates = {row["metric"]: float(row["value"]) for row in read_csv(model / "errors.csv")}
    assert rates["same-pairs"] == 12 and rates["Cllr-min"] < rates["Cllr"] < 1
    assert f"Cllr is {rates['Cllr']:.2f}" in (model / "summary.txt").read_text()
    scores = set()
    for settings in ({}, {"method": "paper"}, {"model": model}, {"model": model, "method": "paper"}):
        out = answer("search", pages=drawn, out=tmp_path / "out", writers_from_folders=True, **settings)
        assert all(folder_of(name) == folder_of(match) for name, match in closest(out).items())
        scores.add(read_csv(out / "matches.csv")[0]["score"])
    assert len(scores) == 4  # none came from another's store


@pytest.mark.parametrize("damage", ["cut", "flipped", "emptied", "deleted"])
def test_a_damaged_store_changes_no_result(drawn, tmp_path, damage, monkeypatch):
    monkeypatch.setattr("writerid.pages.scans.SETTLED_NS", 0)  # so that new files' checksums are kept
    expected = tables(answer("search", pages=drawn / "w1", out=tmp_path))
    store = tmp_path / ".writerid/store"
    for pattern in ("**/packs/*.npz", "**/checksums*", "**/label.json", "**/*.png"):
        (tmp_path / "matches.csv").unlink()  # or there would be nothing to do
        assert any(store.glob(pattern))
        for path in store.glob(pattern):
            content, half = path.read_bytes(), path.stat().st_size // 2
            flipped = content[:half] + bytes([content[half] ^ 1]) + content[half + 1 :]
            path.write_bytes({"cut": content[:half], "flipped": flipped}.get(damage, b""))
            if damage == "deleted":
                path.unlink()
        assert tables(answer("search", pages=drawn / "w1", out=tmp_path)) == expected


def test_a_picture_that_is_damaged_inside_is_made_again(drawn, tmp_path):
    expected = tables(answer("search", pages=drawn / "w1", out=tmp_path))
    shutil.rmtree(tmp_path / "report_files")
    picture = next(tmp_path.glob(".writerid/store/**/*.png"))
    picture.write_bytes(bytes(picture.stat().st_size))
    with pytest.raises(InputError, match="Run again"):
        answer("search", pages=drawn / "w1", out=tmp_path)
    assert tables(answer("search", pages=drawn / "w1", out=tmp_path)) == expected


def test_a_page_that_vanishes_mid_run_is_listed(scans, tmp_path, monkeypatch):
    find_ink = DefaultMethod.find_ink
    monkeypatch.setattr(
        DefaultMethod,
        "find_ink",
        lambda self, *page: (scans / "w4/2.png").unlink(missing_ok=True) or find_ink(self, *page),
    )
    out = answer("search", pages=scans, out=tmp_path / "out")
    assert "No such file" in by_page(out / "pages.csv")["w4/2.png"]["reason"]
    assert tables(out)["matches.csv"] == tables(answer("search", pages=scans, out=tmp_path / "fresh"))["matches.csv"]


def test_results_never_replace_a_users_file(drawn, tmp_path):
    (tmp_path / "writers.csv").write_text("page,writer\nw1/0.png,Anna\n")
    with pytest.raises(InputError, match="is an input"):
        answer("identify", questioned=drawn, known=drawn, labels=tmp_path / "writers.csv", out=tmp_path)
    answer("search", pages=drawn / "w1", out=tmp_path)
    with pytest.raises(InputError, match="was not written by writerid"):
        answer("identify", questioned=drawn, known=drawn, out=tmp_path)
    assert (tmp_path / "writers.csv").read_text() == "page,writer\nw1/0.png,Anna\n"


def test_all_commands_go_on_in_a_folder_whose_store_was_deleted(drawn, tmp_path):
    expected = tables(answer("search", pages=drawn / "w1", out=tmp_path))
    (tmp_path / "writerid.log").touch()
    shutil.rmtree(tmp_path / ".writerid")
    answer("verify", a=drawn / "w1", b=drawn / "w2", out=tmp_path)
    assert tables(answer("search", pages=drawn / "w1", out=tmp_path)).items() >= expected.items()


def test_a_page_that_vanishes_before_the_fit_is_named(scans, tmp_path, monkeypatch):
    monkeypatch.setattr(train, "draw", lambda writers, _: (scans / "w4/2.png").unlink() or range(len(writers)))
    with pytest.raises(InputError, match="w4/2.png.*No such file"):
        answer("train", pages=scans, out=tmp_path / "out")


def test_a_sheet_for_one_known_page_leaves_the_other_folders_writers(tmp_path):
    known, letter = draw_folder(tmp_path / "known", range(3), 1), save(tmp_path / "letter.png", page(1, 5))
    (sheet := tmp_path / "sheet.csv").write_text("page,writer\nw0/0.png,w0\n")
    out = answer("identify", questioned=letter, known=known, labels=sheet, out=tmp_path / "out")
    first, *others = (row["writer"] for row in read_csv(out / "writers.csv"))
    assert first == "w1" and sorted(others) == ["w0", "w2"]


def test_a_known_writer_with_only_a_word_file_is_never_excluded(tmp_path):
    known, letter = draw_folder(tmp_path / "known", range(3), 1), save(tmp_path / "letter.png", page(9, 5))
    (known / "Ann").mkdir()
    (known / "Ann/letter.docx").write_bytes(b"PK")
    out = answer("identify", questioned=letter, known=known, out=tmp_path / "out")
    assert read_csv(out / "verdicts.csv")[0]["verdict"] == "inconclusive"
    assert "Ann/letter.docx" in (out / "summary.txt").read_text()


def test_a_region_of_a_scan_is_no_evidence_for_that_scan(tmp_path):
    a, b = (save(tmp_path / name, page(2, 0)) for name in ("whole.png", "part.png"))
    (sheet := tmp_path / "sheet.csv").write_text("page,x,y,width,height\npart.png,0,0,1200,260\n")
    [row] = read_csv(answer("verify", a=a, b=b, labels=sheet, out=tmp_path / "out") / "verify.csv")
    assert float(row["log10_lr"]) == 0 and row["reason"].startswith("both sides hold the same scan")
    assert "0.00" not in (tmp_path / "out/summary.txt").read_text()


def test_verify_says_when_it_pools_several_folders(tmp_path):
    known, letter = draw_folder(tmp_path / "known", range(2), 1), save(tmp_path / "letter.png", page(1, 5))
    out = answer("verify", a=letter, b=known, out=tmp_path / "out")
    assert "B spans 2 folders" in read_csv(out / "verify.csv")[0]["reason"]


def test_a_flat_folder_is_one_folder_and_names_no_writer(tmp_path):
    flat = draw_folder(tmp_path, [1], 2) / "w1"
    assert not read_csv(answer("search", pages=flat, exclude_same="folder", out=tmp_path / "out") / "matches.csv")
    with pytest.raises(InputError, match="found no subfolder"):
        answer("search", pages=flat, writers_from_folders=True, out=tmp_path / "out")
