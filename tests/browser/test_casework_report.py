import csv
import hashlib
import io
import re
import shutil
from dataclasses import replace
from datetime import date

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

import cases
from reports import rows, search_result, show
from writerid import __version__
from writerid.casework import wording
from writerid.collection.review import Suspect
from writerid.commands.train import TrainResult
from writerid.errors import InputError
from writerid.ink.alterations import skew
from writerid.methods.model_file import load_method
from writerid.report.case.shapes import Shapes

MARKUP = "<img src=x onerror=alert(1)>{{7}}.png"
WRITER = "</script><b>x</b>"
DECOMPOSED = "Mu\u0308ller/σελίδα 1.png"


def dark(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("L")) < 150


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    """Three writers, with a duplicate, an empty file and awkward names."""
    folder = cases.draw_folder(tmp_path_factory.mktemp("scans"), writers=[1, 2, 3], pages=3)
    cases.save(folder / MARKUP, cases.page(1, 3))
    cases.save(folder / DECOMPOSED, cases.page(2, 3))
    shutil.copy(folder / "w3/0.png", folder / "z copy.png")
    (folder / "empty.png").touch()
    labels = [(f"w{writer}/{n}.png", f"w{writer}", f"MS {writer}{n}") for writer in (1, 2, 3) for n in range(3)]
    labels += [(MARKUP, WRITER, ""), (DECOMPOSED, "w2", "")]
    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("page", "writer", "shelfmark"), *labels])
    return folder


@pytest.fixture(scope="module")
def searched(scans, tmp_path_factory):
    """The report and its pictures alone, moved as if sent to a colleague, beside the tables to check it against."""
    out = cases.answer("search", pages=scans, labels=scans / "labels.csv", out=tmp_path_factory.mktemp("out"))
    sent = tmp_path_factory.mktemp("mail") / "it's #1"
    return shutil.copytree(out, sent, ignore=shutil.ignore_patterns(".writerid"))


def test_a_page_found_by_name_stands_beside_the_matches_of_the_table(page, searched):
    show(page, searched, "pages")
    page.locator("#find").press_sequentially("müller ΣΕΛΙΔΑ")
    expect(page.locator("#list a")).to_have_count(1)
    page.press("#find", "Enter")
    matches = [row["match"] for row in rows(searched / "matches.csv") if row["page"] == DECOMPOSED]
    expect(page.locator("#candidates bdi")).to_have_text(matches)
    page.locator("#candidates a").nth(1).click()
    expect(page.locator(".pane h3 bdi")).to_have_text([DECOMPOSED, matches[1]])
    expect(page.locator(".chart")).to_contain_text("usually share about half")
    page.go_back()
    expect(page.locator(".pane h3 bdi")).to_have_text([DECOMPOSED, matches[0]])

    page.locator("#find").clear()
    page.locator("#find").press_sequentially("ms 32")
    expect(page.locator("#list bdi")).to_have_text(["w3/2.png"])


def test_names_stay_text_and_a_doubtful_label_leads_to_its_comparison(page, encoded, tmp_path):
    model, (first, *others) = encoded
    awkward = replace(first, name=MARKUP, writer=WRITER, columns={"shelfmark": WRITER})
    result = replace(search_result(model, [awkward, *others]), suspects=[Suspect(0, WRITER, 4)])
    result.write_report(tmp_path, 1)
    show(page, tmp_path, "labels")
    page.locator("#suspects tr", has_text=MARKUP).get_by_text("Compare").click()
    expect(page.locator(".pane h3 bdi")).to_have_text([MARKUP, "4.png"])
    expect(page.locator(".facts").first).to_contain_text(f"shelfmark: {WRITER}")
    assert page.locator("img").count() == 0


def test_a_dot_on_the_map_leads_to_its_group(page, searched):
    show(page, searched)
    page.hover("#map", position={"x": 22, "y": 22})
    name = page.locator("#pointed bdi").text_content()
    page.click("#map", position={"x": 22, "y": 22})
    groups = {row["page"]: row["group"] for row in rows(searched / "groups.csv")}
    expect(page.locator(".group .card bdi")).to_have_text(
        [name, *(each for each in groups if groups[each] == groups[name] and each != name)]
    )
    page.get_by_text("Show all groups").click()
    expect(page.locator(".group")).to_have_count(len(set(groups.values())))


def test_the_record_has_skipped_pages_duplicates_checksums_and_the_model(page, scans, searched):
    show(page, searched)
    page.get_by_role("link", name="record", exact=True).click()
    expect(page.locator("#skipped td")).to_have_text(["empty.png", "the file is empty"], use_inner_text=True)
    expect(page.locator("#duplicates td")).to_have_text(["z copy.png", "w3/0.png"])
    checksum = hashlib.sha256((scans / "w2/1.png").read_bytes()).hexdigest()
    expect(page.locator("#inputs tr", has_text="w2/1.png").get_by_text(checksum)).to_be_visible()
    expect(page.locator("#model")).to_contain_text(load_method().version)
    for text in f"writerid {__version__}", f"OpenCV {cv2.__version__}", "Pillow", f"{date.today():%Y}-":
        expect(page.locator("#model")).to_contain_text(text)


def test_identify_shows_each_verdict_with_its_writers_in_order(page, tmp_path):
    known = cases.draw_folder(tmp_path / "known", writers=[1, 2, 3], pages=2)
    cases.save(tmp_path / "questioned/letter.png", cases.page(2, 5))
    out = cases.answer("identify", questioned=tmp_path / "questioned", known=known, out=tmp_path / "out")
    show(page, out)
    expect(page.locator("#finding")).to_contain_text(rows(out / "verdicts.csv")[0]["reason"], ignore_case=True)
    expect(page.locator("#candidates bdi")).to_have_text([row["writer"] for row in rows(out / "writers.csv")])
    page.select_option(".pane select", index=1)
    expect(page.locator(".pane select option:checked")).to_have_text(re.compile("w2/"))
    expect(page.locator(".evidence")).to_contain_text(wording.NOT_VALIDATED)


def test_the_ink_lies_on_its_scan(page, tmp_path):
    a, b = cases.save(tmp_path / "a.png", skew(cases.page(1, 0), 4)), cases.save(tmp_path / "b.png", cases.page(3, 1))
    show(page, cases.answer("verify", a=a, b=b, out=tmp_path / "out"))
    page.get_by_label("Whole page").check()
    sheet = page.locator(".sheet > svg").first
    page.get_by_label("Mark shapes and hands").uncheck()
    scan = dark(sheet)
    page.get_by_label("Ink used", exact=True).check()
    expect(sheet.locator(".scan")).to_have_count(0)
    sheet.locator(".ink").evaluate("image => image.decode()")
    ink = dark(sheet)
    assert (scan & ink).sum() > 0.5 * (scan | ink).sum()


def test_letters_are_shown_at_one_size_whatever_the_resolution(page, tmp_path):
    small = Image.fromarray(cases.page(2, 1)).resize((800, 304), Image.Resampling.BOX)
    a, b = cases.save(tmp_path / "a.png", cases.page(2, 0)), cases.save(tmp_path / "b.png", np.asarray(small))
    show(page, cases.answer("verify", a=a, b=b, out=tmp_path / "out"))

    def widths():
        return np.array([sheet.bounding_box()["width"] for sheet in page.locator(".sheet > svg").all()])

    before = widths()
    assert before[0] == pytest.approx(before[1], rel=0.2)
    page.get_by_label("Larger").click()
    assert widths() == pytest.approx(1.4 * before, rel=0.01)


def test_a_ratio_is_placed_among_the_calibration_pairs(page, tmp_path):
    a, b = (cases.save(tmp_path / f"{n}.png", cases.page(2, n)) for n in (0, 1))
    show(page, cases.answer("verify", a=a, b=b, out=tmp_path / "out"))
    calibration = load_method().calibration
    page.evaluate("byId('ratio').replaceChildren(ratioScale(1))")
    reached = re.search(r"about (\d+)% of the pairs by one writer", page.locator("#ratio").inner_text())
    assert int(reached[1]) == pytest.approx(100 * (calibration.same >= 1).mean(), abs=1.5)
    mark, band = (page.locator(part).bounding_box() for part in (".mark line", ".band"))
    assert mark["x"] == pytest.approx(band["x"] + band["width"], abs=3)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_verify_prints_as_a_case_record_and_marks_no_ratio_for_one_scan_twice(method, page, tmp_path):
    a, b = (cases.save(tmp_path / name, cases.page(2, 0)) for name in ("letter.png", "sample.bmp"))
    out = cases.answer("verify", a=a, b=b, out=tmp_path / "out", method=method)
    show(page, out)
    assert page.locator(".mark").count() == 0
    printed = " ".join(
        " ".join(sheet.get_textpage().get_text_range().split()) for sheet in pypdfium2.PdfDocument(page.pdf())
    )
    checksums = [hashlib.sha256(path.read_bytes()).hexdigest() for path in (a, b)]
    for words in ["Inconclusive", "same scan", *wording.HYPOTHESES, wording.NOT_VALIDATED, *checksums, "Examined by"]:
        assert words in printed
    assert "Mark shapes" not in printed


def test_3000_pages_open_with_a_screenful_of_elements(page, encoded, tmp_path):
    model, few = encoded
    search_result(model, [replace(few[n % 5], name=f"scan {n}.png") for n in range(3000)]).write_report(tmp_path, 1)
    show(page, tmp_path)
    assert 0 < page.locator("image").count() < 100
    page.get_by_text("Pages and their matches").click()
    page.locator("#find").press_sequentially("scan 2999")
    page.press("#find", "Enter")
    expect(page.locator(".pane h3 bdi")).to_have_text(["scan 2999.png", "scan 0.png"])


@pytest.mark.parametrize("address", ["", "pages", "pages?page=7&other=x&layer=y&zoom=z", "nonsense"])
def test_a_single_page_has_a_report(address, page, encoded, tmp_path):
    search_result(encoded[0], encoded[1][:1]).write_report(tmp_path, 1)
    show(page, tmp_path, address)
    expect(page.locator("section:visible").get_by_text("0.png").first).to_be_visible()


def test_a_training_run_lists_its_pages(page, encoded, tmp_path):
    TrainResult(*encoded, [], {}).write_report(tmp_path, 1)
    show(page, tmp_path)
    expect(page.locator("#inputs bdi")).to_have_text([each.name for each in encoded[1]])


def test_a_rerun_examines_only_what_is_new_and_gives_a_fresh_run_s_files(encoded, tmp_path, monkeypatch):
    model, pages = encoded
    again, fresh = tmp_path / "again", tmp_path / "fresh"
    search_result(model, pages[:4]).write_report(again, 1)
    search_result(model, pages[1:4]).write_report(fresh, 1)
    monkeypatch.setattr(Shapes, "of", lambda *_: pytest.fail("the charts were known"))
    search_result(model, pages[1:4]).write_report(again, 1)
    assert {path.name for path in again.rglob("*")} == {path.name for path in fresh.rglob("*")}
    assert (again / "report.html").read_bytes() == (fresh / "report.html").read_bytes()


def test_damaged_places_and_pictures_are_made_again(tmp_path):
    scans = cases.draw_folder(tmp_path / "scans", [2], 2, lines=3)
    out = cases.answer("search", pages=scans, out=tmp_path / "out")
    files = {path: path.read_bytes() for path in [out / "report.html", *out.glob("report_files/*")]}
    (out / "report_files/places.json").write_text('{"cut')
    ink = next(out.glob("report_files/*.png"))
    ink.write_bytes(bytes(len(files[ink])))
    (out / "groups.csv").unlink()  # or there would be nothing to do
    with pytest.raises(InputError, match="damaged. Run again"):
        cases.answer("search", pages=scans, out=out)
    cases.answer("search", pages=scans, out=out)
    assert {path: path.read_bytes() for path in files} == files
