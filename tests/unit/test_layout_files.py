"""Which layout a scan gets, and how it is laid over the scan."""

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from cases import save
from layouts import alto, alto_page, page_line, page_xml, write
from writerid.errors import InputError
from writerid.pages.labels import with_labels
from writerid.pages.layout_files import layout_hint, with_layouts
from writerid.pages.scans import Checksums, scans_in
from writerid.pages.sheets import Label

SIZE, BOX = (300, 200), (20, 30, 140, 60)
PAGE = alto_page(SIZE, {"MainZone": [BOX]})


def written(shade=0):
    grey = np.full(SIZE[::-1], 255, np.uint8)
    grey[32:58, 22:138:4] = shade
    return grey


def scans_at(*paths):
    return [scan for path in paths for scan in scans_in(path, "", Checksums(), 1)]


def lay_out(root, names):
    """A layout's name may be followed by that of its image."""
    for number, (name, _, image) in enumerate(each.partition(">") for each in names.split()):
        if not name.endswith(".xml"):
            save(root / name, written(number))
        elif "mets" in name or "tei" in name:
            write(root / name, "<other/>")
        else:
            write(root / name, page_xml(SIZE, page_line(BOX), image) if "page/" in name else alto(PAGE, image=image))


@pytest.mark.parametrize(
    ("files", "given", "layout", "expected"),
    [
        ("s/a/1.png s/b/1.png l/a/1.xml l/b/1.xml", "s", "l", ["a/1.xml", "b/1.xml"]),
        ("s/a/1.png s/b/1.png l/a/1.xml", "s", "l", ["a/1.xml", "no layout"]),
        ("s/a/1.png s/b/1.png l/a/1.xml l/b/1.xml", "s/b/1.png s/a", "l", ["b/1.xml", "a/1.xml"]),
        ("s/a/1.png s/a/2.png s/b/1.png s/b/1.xml s/a/2.xml", "s/a", "s", ["no layout", "a/2.xml"]),
        ("s/a/1.png s/b/1.png l/1.xml", "s", "l", ["or that of b/1.png", "or that of a/1.png"]),
        ("s/b/1.png s/b/2.png l/a/1.xml l/b/2.xml", "s", "l", ["no layout", "b/2.xml"]),
        ("s/1.png l/a/1.xml l/b/1.xml", "s", "l", ["could be a/1.xml or b/1.xml"]),
        ("s/a/1.png s/b/2.png l/1.xml l/job/7/2.xml", "s", "l", ["1.xml", "job/7/2.xml"]),
        ("s/x.png s/x.chocomufin.xml>x.png s/x.xml>x.png s/tei/x.xml", "s", "s", ["x.xml"]),
        ("s/x.png s/x.chocomufin.xml>x.png", "s", "s", ["x.chocomufin.xml"]),
        ("s/1.png s/2.png s/1.xml>2.png s/2.xml>1.png", "s", "s", ["1.xml", "2.xml"]),
        ("s/1.png s/1.tif s/1.xml>1.tif", "s", "s", ["no layout", "1.xml"]),
        ("s/1.2.png s/1.png s/1.2.png.xml s/1.alto.xml", "s", "s", ["1.2.png.xml", "1.alto.xml"]),
        ("s/\xfc.PNG l/u\u0308.xml", "s", "l", ["u\u0308.xml"]),
        ("s/d/1.png s/d/alto/1.xml s/d/page/1.xml>1.png s/d/mets.xml", "s", "s", ["d/page/1.xml"]),
        ("s/d/jpg/1.jpg s/e/jpg/1.jpg s/d/alto/1.xml s/e/alto/1.xml", "s", "s", ["d/alto/1.xml", "e/alto/1.xml"]),
        ("w/IMG-A/I_1.tif w/SEG/S_1.xml>IMG-A/I_1.tif w/mets.xml", "w/IMG-A", "w", ["SEG/S_1.xml"]),
        ("w/IMG-A/I.tif w/A/A.xml>IMG-A/I.tif w/B/B.xml>IMG-A/I.tif", "w", "w", ["could be A/A.xml or B/B.xml"]),
        ("s/1.png l/2.xml>C:\\scans\\1.png", "s", "l", ["2.xml"]),
        ("s/1.png l/other.xml", "s", "l/other.xml", ["other.xml"]),
        ("s/1.png s/2.png l/2.xml", "s", "l/2.xml", ["no layout", "2.xml"]),
    ],
)
def test_which_file_a_scan_gets(tmp_path, files, given, layout, expected):
    lay_out(tmp_path, files)
    scans = with_layouts(scans_at(*(tmp_path / path for path in given.split())), tmp_path / layout, None)
    for scan, words in zip(scans, expected, strict=True):
        assert (
            scan.layout.name == words if scan.layout else " " in words and words in (scan.problem or scan.warnings[0])
        )


@pytest.mark.parametrize(
    ("layout", "zones", "words"),
    [
        (None, "MainZone", "needs --layout"),
        ("l", " ,", "names no zone"),
        ("nowhere", None, "does not exist"),
        ("s", None, "holds no ALTO"),
        ("l", None, 'like "3.xml", and the scans like "1.png"'),
        ("l/3.xml", None, "belongs to a scan"),
        ("s/mets.xml", None, "neither ALTO nor PAGE"),
        ("s/1.png", None, "not well-formed"),
    ],
)
def test_settings_that_cannot_work(tmp_path, layout, zones, words):
    lay_out(tmp_path, "s/1.png s/2.png s/mets.xml l/3.xml")
    with pytest.raises(InputError, match=words):
        with_layouts(scans_at(tmp_path / "s"), layout and tmp_path / layout, zones)


def mask_of(folder, text, zones=None, region=None):
    scans = with_labels(scans_at(folder), [Label("1", region=region)], folder)
    [scan] = with_layouts(scans, write(folder / "1.xml", text).parent, zones)
    grey, within = scan.read_with_mask()
    assert within.shape == grey.shape and within.dtype == bool
    return grey, within


def assert_on_the_writing(grey, within):
    assert within[grey < 128].all() and (grey < 128).any() and within.mean() < 0.1


@pytest.mark.parametrize(("size", "dpi"), [((150, 100), (1, 1)), ((901, 600), (1, 1)), ((300, 100), (200, 100))])
def test_a_resized_or_stretched_scan(tmp_path, size, dpi):
    Image.fromarray(written()).resize(size, Image.Resampling.NEAREST).save(tmp_path / "1.png", dpi=dpi)
    assert mask_of(tmp_path, alto(PAGE, unit="mm10"))[1].mean() == pytest.approx(0.06, abs=0.006)
    if dpi[0] != dpi[1]:
        assert_on_the_writing(*mask_of(tmp_path, alto(alto_page(size, {"": [(20, 15, 140, 30)]}))))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("made_on", ["stored", "upright"])
@pytest.mark.parametrize("width", [300, 200])  # a square's proportions tell nothing
def test_an_orientation_tag(tmp_path, orientation, made_on, width):
    image = Image.fromarray(written()[:, :width].copy())
    image.getexif()[ExifTags.Base.Orientation] = orientation
    image.save(tmp_path / "1.png", exif=image.getexif())
    seen = image if made_on == "stored" else ImageOps.exif_transpose(image)
    assert_on_the_writing(*mask_of(tmp_path, alto(alto_page(seen.size, {"": [ImageOps.invert(seen).getbbox()]}))))


def test_a_region_and_a_layout_without_a_size(tmp_path):
    save(tmp_path / "1.png", written())
    assert_on_the_writing(*mask_of(tmp_path, alto(PAGE), region=(60, 10, 240, 190)))
    assert_on_the_writing(*mask_of(tmp_path, alto(alto_page((0, 0), {"": [BOX]}))))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (alto(alto_page((200, 300), {"": [BOX]})), {}, "200 x 300, which does not fit the scan's 300 x 200"),
        (alto(alto_page((0, 0), {"": [(500, 500, 900, 600)]})), {}, "reach beyond"),
        (alto(alto_page(SIZE, {"": [(500, 500, 900, 600)]})), {}, "outside the page"),
        (alto(alto_page(SIZE, {})), {}, "has no line$"),
        (alto(alto_page(SIZE, {"StampZone": [BOX]})), {}, "no line in the main text, only in StampZone"),
        (alto(PAGE), {"zones": "Margin"}, "no line in Margin, only in MainZone"),
        (alto(PAGE), {"region": (0, 100, 300, 100)}, "in its region"),
        (alto(PAGE, PAGE), {}, "2 in it and 1 in the scan"),
        (alto(PAGE)[:-9], {}, "layout 1.xml cannot be used: it is not well-formed"),
        ("", {}, "not well-formed"),
    ],
)
def test_a_layout_that_cannot_be_used(tmp_path, text, options, words):
    save(tmp_path / "1.png", written())
    with pytest.raises(InputError, match=words):
        mask_of(tmp_path, text, **options)


@pytest.mark.parametrize("names", [["d.xml"], ["d.tif#1.xml", "d#2.xml"], ["d.tif_page_1.xml", "d.tif_page_2.xml"]])
def test_a_file_of_several_pages(tmp_path, names):
    save(tmp_path / "d.tif", written(), save_all=True, append_images=[Image.fromarray(written()[::-1])])
    pages = PAGE, alto_page(SIZE, {"": [(20, 140, 140, 170)]})
    for name, text in zip(names, [alto(*pages)] if len(names) == 1 else map(alto, pages), strict=True):
        write(tmp_path / name, text)
    for scan in with_layouts(scans_at(tmp_path), tmp_path, "all"):
        assert_on_the_writing(*scan.read_with_mask())


def test_a_layout_that_changes_during_the_run(tmp_path):
    lay_out(tmp_path, "1.png 1.xml")
    [scan] = with_layouts(scans_at(tmp_path), tmp_path, None)
    write(tmp_path / "1.xml", alto(PAGE) + "\n")
    with pytest.raises(InputError, match="changed during the run"):
        scan.read_with_mask()


@pytest.mark.parametrize(
    ("files", "given", "place"),
    [
        ("s/a/1.png s/a/1.xml", "s", "s"),
        ("s/1.png s/1.xml", "s/1.png", "s"),
        ("s/1.png s/page/1.xml", "s/1.png", "s/page"),
        ("jpg/1.png alto/1.xml", "jpg", "alto"),
        ("w/A/1.png w/B/2.xml>A/1.png", "w", "w"),
        ("s/1.png s/2.xml", "s/1.png", None),
        ("s/1.png s/mets.xml s/tei/1.xml", "s", None),
    ],
)
def test_the_hint(tmp_path, files, given, place):
    lay_out(tmp_path, files)
    hint = layout_hint([tmp_path / given], scans_at(tmp_path / given))
    assert hint.endswith(f"--layout {tmp_path / place}") if place else not hint
