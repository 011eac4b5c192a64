"""A report's first screen, its print, and what becomes of it in the post."""

import hashlib
import shutil

import pypdfium2
import pytest
from playwright.sync_api import expect

import cases
from reports import rows, show


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    folder = tmp_path_factory.mktemp("case")
    known, letters = cases.draw_folder(folder / "known", [2, 7], 1), folder / "letters"
    for name, grey in {"letter": cases.page(2, 5), "scrap": cases.page(7, 5)[:96, :160]}.items():
        cases.save(letters / f"{name}.png", grey)
    cases.answer("search", pages=known, out=folder / "search")
    cases.answer("identify", questioned=letters, known=known, out=folder / "identify")
    cases.answer("verify", a=letters / "letter.png", b=known / "w2", out=folder / "verify")
    return folder


def printed(page):
    sheets = pypdfium2.PdfDocument(page.pdf())
    return " ".join(word for sheet in sheets for word in sheet.get_textpage().get_text_range().split())


@pytest.mark.parametrize("command", ["search", "identify", "verify"])
def test_both_pages_start_on_a_small_first_screen_and_the_score_is_explained(page, case, command):
    page.set_viewport_size({"width": 1280, "height": 720})
    show(page, case / command, "pages")
    tops = [sheet.bounding_box()["y"] for sheet in page.locator(".sheet").all()]
    assert len(tops) == 2 and max(tops) < 640
    expect(page.get_by_text("near 1 for one hand")).to_be_visible()


def test_the_chart_marks_this_page_and_is_left_out_where_it_has_no_ratio(page, case):
    show(page, case / "identify")
    expect(page.locator("#ratio .mark")).to_be_visible()
    page.locator("#list").get_by_text("scrap.png").click()
    expect(page.locator("#ratio")).to_contain_text("There is no ratio")
    expect(page.locator("#ratio svg")).to_have_count(0)


@pytest.mark.parametrize("command", ["identify", "verify"])
def test_a_printed_record_has_the_checksums_though_they_were_folded_away(page, case, command):
    show(page, case / command, "record")
    page.locator("summary").click()
    expect(page.locator("#inputs")).to_be_hidden()
    assert hashlib.sha256((case / "letters/letter.png").read_bytes()).hexdigest() in printed(page)


def test_identify_prints_every_verdict_and_its_record(page, case):
    show(page, case / "identify")
    text = printed(page)
    assert all(row["page"] in text and row["reason"] in text for row in rows(case / "identify/verdicts.csv"))
    assert "Fingerprint" in text


@pytest.mark.parametrize(("command", "whole"), [("verify", True), ("identify", False), ("search", False)])
def test_a_report_sent_alone_shows_its_pictures_or_says_that_they_are_missing(browser, case, tmp_path, command, whole):
    shutil.copy(case / command / "report.html", tmp_path)
    with browser.new_context(offline=True) as context:
        show(page := context.new_page(), tmp_path)
        expect(page.get_by_text("The pictures are missing")).to_be_visible(visible=not whole)
        if whole:
            page.locator(".sheet .scan").evaluate_all("images => Promise.all(images.map(image => image.decode()))")
