"""Moving about a report by keys, links and the Back button."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from reports import search_result, show


def write(encoded, names, folder):
    model, few = encoded
    pages = [replace(few[number % 5], name=name) for number, name in enumerate(names)]
    search_result(model, pages, group_size=40).write_report(folder, 1)
    return folder


@pytest.fixture(scope="module")
def book(encoded, tmp_path_factory):
    return write(encoded, [f"f{number}?.tif#1" for number in range(400)], tmp_path_factory.mktemp("book"))


def panes(page):
    return page.locator(".pane h3 bdi")


def tab_to(page, target, key="Tab"):
    for _ in range(60):
        page.keyboard.press(key)
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"the keyboard doesn't reach {target}")


def test_every_view_is_reached_by_keys_alone(page, book):
    show(page, book)
    tab_to(page, page.locator("#find-group"))
    page.keyboard.type("f333?")
    expect(page.locator(".group .card[aria-current] bdi")).to_have_text(["f333?.tif#1"])
    tab_to(page, page.locator(".group .card").first)
    page.keyboard.press("Enter")
    expect(panes(page).first).to_have_text("f333?.tif#1")
    expect(page.locator("#list [aria-current]")).to_be_in_viewport()

    tab_to(page, page.get_by_role("link", name="Record", exact=True), "Shift+Tab")
    tab_to(page, page.locator("#find"))
    page.keyboard.type("f77?\n")
    expect(panes(page)).to_have_text(["f77?.tif#1", "f78?.tif#1"])
    tab_to(page, page.locator("#candidates a").nth(1))
    for match in 79, 80:
        page.keyboard.press("Enter")
        expect(panes(page).last).to_have_text(f"f{match}?.tif#1")
        page.keyboard.press("Tab")
    tab_to(page, page.get_by_label("Scan", exact=True))
    page.keyboard.press("ArrowRight")
    expect(page.locator(".sheet .scan")).to_have_count(0)
    tab_to(page, page.get_by_role("link", name="Record", exact=True), "Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#model")).to_be_visible()


def test_a_saved_link_keeps_its_pages_layer_and_zoom_when_the_collection_changes(page, encoded, tmp_path):
    show(page, write(encoded, ["b&.png", "c.png", "d.png"], tmp_path), "pages")
    page.get_by_label("Ink used", exact=True).click()
    page.get_by_label("Larger").click()
    page.locator("#candidates a").nth(1).click()
    expect(panes(page)).to_have_text(["b&.png", "d.png"])
    link = page.url
    for names, lost in (["a.png", "d.png", "b&.png", "c.png"], False), (["a.png", "c.png", "d.png"], True):
        write(encoded, names, tmp_path)
        page.goto("about:blank")
        page.goto(link)
        expect(page.get_by_text("This link is to b&.png")).to_be_visible(visible=lost)
        if not lost:
            expect(panes(page)).to_have_text(["b&.png", "d.png"])
            assert page.evaluate("viewSettings()") == {"layer": "ink", "zoom": 1.4}


def test_back_from_a_page_finds_its_group_as_it_was_left(page, book):
    show(page, book)
    group = page.locator(".group").nth(5)
    group.get_by_text("Show more").click()
    thirtieth = group.locator(".card").nth(29)
    thirtieth.scroll_into_view_if_needed()
    place = thirtieth.bounding_box()
    thirtieth.click()
    expect(page.locator("#finding")).to_contain_text("page 30 of 40")
    page.go_back()
    expect(thirtieth).to_be_focused()
    assert thirtieth.bounding_box() == place


def test_next_and_previous_walk_through_a_group_and_along_the_groups(page, book):
    show(page, book, "pages")
    page.get_by_role("link", name="Next").click()
    expect(panes(page).first).to_have_text("f1?.tif#1")
    page.keyboard.press("Enter")
    expect(panes(page).first).to_have_text("f2?.tif#1")
    page.get_by_role("link", name="Previous").click()
    expect(panes(page).first).to_have_text("f1?.tif#1")
    page.locator("#finding .badge").click()
    expect(page.locator(".group .card[aria-current] bdi")).to_have_text(["f1?.tif#1"])
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".group h3")).to_contain_text(["group 2"])


def test_the_map_points_at_the_same_page_in_a_narrower_window(page, book):
    show(page, book)
    names = []
    for width in 1440, 400:
        page.set_viewport_size({"width": width, "height": 1000})
        across = page.evaluate("Math.max(...data.cells.map(([column]) => column))")
        (column, row), box = page.evaluate("data.cells[250]"), page.locator("#map").bounding_box()
        pitch = box["width"] / (across / 2 + 1)
        page.hover("#map", position={"x": (column / 2 + 0.5) * pitch, "y": (row * 0.866 + 0.5) * pitch})
        names.append((page.locator("#pointed bdi").text_content(), round(box["width"])))
    assert [name for name, _ in names] == ["f250?.tif#1"] * 2 and names[1][1] < 0.9 * names[0][1]


def test_another_match_leaves_the_left_page_where_it_is(page, book):
    show(page, book, "pages")
    for _ in range(3):
        page.get_by_label("Larger").click()
    left = page.locator(".sheet > svg").first
    page.locator(".sheet").first.evaluate("sheet => sheet.scrollTo(333, 20)")
    place = left.bounding_box()
    page.locator("#candidates a").nth(2).click()
    expect(panes(page).last).to_have_text("f3?.tif#1")
    assert left.bounding_box() == pytest.approx(place, abs=1.5)
