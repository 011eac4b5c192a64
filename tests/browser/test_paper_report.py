from workflows import figures


def test_the_report_opens_offline_on_its_verdict_with_everything_in_it(demo, page):
    report = demo / "results/demo/report.html"
    page.goto(report.as_uri())
    verdict = page.locator("#verdict")
    assert verdict.bounding_box()["y"] < 200 and "synthetic" in verdict.inner_text()
    assert f"{figures(demo, 'demo', 'headline')['synthetic', 'proposed', 'mAP']:.1f}" in verdict.inner_text()
    assert page.locator("h3#table1 ~ div table").first.locator("tbody tr").count() == 6
    assert page.locator("img").count() == len(list((demo / "results/demo/figures").glob("*.png"))) + 4 * 3
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert "page_statistics" in page.locator("svg").text_content()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert report.stat().st_size < 15e6
