"""The chart of letter forms, the detail of the pictures, passages, the strip of a book, and corrections."""

import io
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import cases
from reports import rows, show
from writerid.pages.sheets import read_sheet

ANN, BO, CY = 2, 7, 4
ODD = '=f11, "x".png'


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    both = np.vstack([cases.page(ANN, 0), cases.page(BO, 0, lines=4)])
    pages = cases.page(ANN, 1), both, cases.page(BO, 1), cases.page(BO, 2), cases.page(BO, 3)
    for number, grey in enumerate(pages, 6):
        cases.save(folder / f"scans/f{number}.png", grey)
    cases.save(folder / "scans" / ODD, cases.page(CY, 0))
    cases.answer("search", pages=folder / "scans", out=folder / "out")
    return folder


def pixels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("RGB")).astype(int)


def test_the_chart_pairs_the_hands_that_match_and_a_weak_match_looks_weak(page, book):
    show(page, book / "out", "pages?page=f7.png&zoom=whole")
    page.locator("#candidates a", has_not_text="f6.png").first.click()
    expect(page.locator(".chart")).to_contain_text("usually share about half")
    upper, lower = (each.bounding_box() for each in page.locator(".passage").all())
    assert upper["y"] + upper["height"] < lower["y"] + 10
    rings = [ring.bounding_box() for ring in page.locator(".pane").first.locator(".place circle").all()]
    assert len(rings) == page.locator(".chart button").count() == page.locator(".chart button svg").count() / 2
    assert min(ring["y"] + ring["height"] for ring in rings) > lower["y"]

    page.locator("#list a", has_text="f11").click()
    expect(page.locator(".chart")).to_contain_text("That is few")
    assert page.locator(".chart .alike button").count() < page.locator(".chart .unlike button").count()


def test_a_shape_leads_to_its_place_on_both_pages(page, book):
    show(page, book / "out", "pages?page=f8.png&zoom=6")
    page.get_by_label("Go to shape 2", exact=True).press("Enter")
    for pane in page.locator(".pane").all():
        pane.scroll_into_view_if_needed()
        expect(pane.locator(".place").nth(1)).to_be_in_viewport()


def test_a_case_shows_its_scans_in_full_and_in_colour(page, tmp_path):
    grey = np.pad(cases.page(ANN, 0), 900, mode="edge")
    blue = np.dstack([grey, grey, np.maximum(grey, 200)])
    a, b = cases.save(tmp_path / "a.jpg", np.rot90(blue)), cases.save(tmp_path / "b.png", cases.page(ANN, 1))
    show(page, cases.answer("verify", a=a, b=b, out=tmp_path / "out"))
    size = "async ({href}) => { const own = new Image(); own.src = href.baseVal; await own.decode(); return own.width }"
    assert page.locator(".sheet .scan").first.evaluate(size) == grey.shape[1]
    red, _, blue = pixels(page.locator(".chart button svg").first).reshape(-1, 3).T
    assert 0.03 < (blue - red > 80).mean() < 0.6


def test_the_strip_shows_each_pages_hands_in_their_groups_colours(page, book):
    show(page, book / "out")
    page.get_by_role("link", name="Along the book").press("Enter")
    expect(page.locator("#strip a")).to_have_count(6)
    _, ann, both, bo, *_ = (pixels(bar)[[4, -4], 7].tolist() for bar in page.locator("#strip a").all())
    assert both == [ann[0], bo[0]] and ann != bo
    expected = [f"{row['first']} to {row['last']}" for row in rows(book / "out/runs.csv")[1:]]
    expect(page.locator("#runs p")).to_contain_text(expected)
    page.locator("#strip a").nth(2).click()
    expect(page.locator(".pane h3 bdi").first).to_have_text("f7.png")
    strokes = page.locator(".passage").evaluate_all("all => all.slice(0, 2).map(each => getComputedStyle(each).stroke)")
    assert strokes == [f"rgb{tuple(colour)}" for colour in both]


def test_corrections_are_saved_as_a_sheet_that_the_next_search_keeps_to(page, book, tmp_path):
    shutil.copytree(book, tmp_path, dirs_exist_ok=True)

    def saved_and_searched():
        with page.expect_download() as download:
            page.get_by_text("Save the sheet").press("Enter")
        download.value.save_as(sheet := tmp_path / "confirmed.csv")
        out = cases.answer("search", pages=tmp_path / "scans", out=tmp_path / "out", confirmed=sheet)
        page.reload()
        return [row["group"] for row in rows(out / "groups.csv")]

    show(page, tmp_path / "out")
    bo, ann, cy = page.locator(".group").all()
    ann.get_by_label("Name").press_sequentially("Ann\n")
    cy.get_by_label("Join to").press_sequentially("1\n2\n")  # a slip, and its correction
    expect(cy).to_contain_text("Accepted as Ann")
    bo.get_by_text("Not this hand").nth(2).click()
    assert saved_and_searched() == ["Ann", "Ann", "Ann", "1", "1", "f10.png"]

    page.locator(".group", has_text="f8.png").get_by_text("Reject").click()
    assert saved_and_searched() == ["Ann", "Ann", "Ann", "f8.png", "f9.png", "f10.png"]


def test_copies_move_together_and_rows_without_a_scan_are_kept(page, tmp_path):
    scans = cases.draw_folder(tmp_path / "scans", [ANN], 2, lines=4)
    shutil.copy(scans / "w2/1.png", scans / "z.png")
    (sheet := tmp_path / "confirmed.csv").write_text("page,hand\ngone.png,Cy\nz.png,Ann\n")
    show(page, cases.answer("search", pages=scans, out=tmp_path / "out", confirmed=sheet))
    for button in page.get_by_text("Not this hand").all():
        button.click()
    with page.expect_download() as download:
        page.get_by_text("Save the sheet").click()
    download.value.save_as(sheet)
    saved = {row.page: row.columns["hand"] for row in read_sheet(sheet)}
    assert saved == {"gone.png": "Cy", "w2/0.png": "w2/0.png", "w2/1.png": "w2/1.png"}


def test_the_hits_for_a_sample_are_shown_beside_it(page, book, tmp_path):
    shutil.copytree(book, tmp_path, dirs_exist_ok=True)
    sample = cases.save(tmp_path / "letter.png", cases.page(ANN, 5))
    show(page, out := cases.answer("search", pages=tmp_path / "scans", out=tmp_path / "out", like=sample))
    hits = [row["page"].lstrip("'") for row in rows(out / "hits.csv")]
    expect(page.locator("#candidates bdi")).to_have_text(hits)
    page.locator("#candidates a").nth(1).click()
    expect(page.locator(".pane h3 bdi")).to_have_text(["letter.png", hits[1]])
