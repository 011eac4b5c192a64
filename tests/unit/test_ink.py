"""Finding the handwriting on synthetic pages that were altered as real scans are."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pytest
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from sklearn.datasets import load_sample_image

from writerid.datasets.synthetic import draw_page
from writerid.errors import InputError
from writerid.experiments.beyond.stationery import STATIONERY
from writerid.ink import alterations, cleaning
from writerid.ink.alterations import compress, frame, invert, rescale, rule, shade, skew
from writerid.ink.cleaning import find_ink
from writerid.ink.repeats import find_repeats
from writerid.ink.ruling import erase_ruling
from writerid.methods.model_file import load_method
from writerid.pages.images import read_page

MANUSCRIPTS = Path(__file__).parents[3] / "shared" / "data" / "latin-manuscripts"
PAPER = np.full((700, 900), 230, np.uint8)
TYPED = [
    "Northfield County Records Office, Department of Deeds",
    "Please copy the following paragraph in your usual hand.",
    "APPLICATION FOR A RESIDENCE PERMIT",
    "Name:            Date:            Signature:",
]


def two_tone(grey):
    return cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]


def handwriting(writer=1):
    return np.pad(two_tone(draw_page(writer, 1, lines=5, width=1200)), 40, constant_values=255)


def typed(size=34, width=1280):
    image = Image.new("L", (width, 7 * size), 255)
    ImageDraw.Draw(image).multiline_text((40, 20), "\n".join(TYPED), 0, ImageFont.load_default(size), spacing=size // 2)
    return np.asarray(image)


def noisy(grey, deviation):
    noise = np.random.default_rng(0).normal(0, deviation, grey.shape)
    return np.clip(0.75 * grey + 30 + noise, 0, 255).astype(np.uint8)


def scanned(grey):
    return compress(noisy(cv2.GaussianBlur(grey, (0, 0), 0.7), 5), 75)


def speckled(grey):
    return np.where(np.random.default_rng(0).random(grey.shape) < 0.01, np.uint8(0), grey)


def stained(grey):
    blotches = cv2.GaussianBlur(np.random.default_rng(0).normal(size=grey.shape), (0, 0), 25)
    return (grey * np.clip(0.8 + 0.06 * blotches / blotches.std(), 0, 1)).astype(np.uint8)


def bled_through(grey):
    return (grey * (0.7 + 0.3 * cv2.GaussianBlur(handwriting(2)[:, ::-1] / 255, (0, 0), 1.5))).astype(np.uint8)


def on_scan(ink, shape):
    return cv2.warpAffine(ink.binary, ink.to_scan, shape[::-1], borderValue=255) < 128


def assert_same_ink(found, page, lost=0.03, gained=0.02):
    """Contours may move by a pixel."""
    written = page < 128
    near_found, near_written = (cv2.dilate(ink.astype(np.uint8), np.ones((3, 3))) > 0 for ink in (found, written))
    assert (written & ~near_found).sum() <= lost * written.sum()
    assert (found & ~near_written).sum() <= gained * written.sum()


@pytest.mark.parametrize("writer", range(6))
def test_a_clean_page_keeps_its_ink(writer):
    page = handwriting(writer)
    ink = find_ink(page)
    assert not ink.printed
    assert set(np.unique(ink.binary)) == {0, 255}
    assert_same_ink(on_scan(ink, page.shape), page, lost=0.005, gained=0)


SPOILERS = {
    "white on black": invert,
    "shadow": shade,
    "deep shadow": partial(shade, depth=0.8),
    "hard shadow": partial(shade, softness=0.001),
    "stains": stained,
    "bleed-through": bled_through,
    "ruled": rule,
    "black rules": partial(rule, pitch=61, tone=0),
    "faint fine squares": partial(rule, pitch=24, tone=170, width=1, squared=True),
    "skewed squares": partial(rule, pitch=50, tone=40, degrees=4, squared=True),
    "broken rules": lambda page: two_tone(noisy(rule(page, tone=120, degrees=0.5), 10)),
    "pale ink on black rules": lambda page: rule(page // 3 + 170, tone=0, width=1),
    "jpeg": partial(compress, quality=20),
    "noise": partial(noisy, deviation=18),
    "specks": speckled,
    "thin border": lambda page: np.pad(page[9:-9, 9:-9], 9),
    "negative of a shaded, ruled page": lambda page: invert(scanned(shade(rule(page)))),
}


@pytest.mark.parametrize("name", SPOILERS)
def test_only_the_handwriting_is_left(name):
    page = handwriting()
    assert_same_ink(on_scan(find_ink(SPOILERS[name](page)), page.shape), page)


@pytest.mark.parametrize("pixels", [30, 80, 700])
def test_a_black_surround_is_neither_ink_nor_a_negative(pixels):
    page = handwriting()
    assert (find_ink(frame(page, pixels)).binary == 0).sum() == pytest.approx((page == 0).sum(), rel=0.02)


def test_strokes_that_cross_a_rule_stay_whole():
    page = np.full((200, 900), 255, np.uint8)
    for x in range(60, 840, 60):
        cv2.ellipse(page, (x, 100), (14, 30), x % 50, 0, 360, 0, 3)
    page[99:102] = 0
    ink = 255 - erase_ruling(255 - page, 255 - page, pen=3)
    assert cv2.connectedComponents(255 - ink)[0] - 1 == 13
    assert cv2.connectedComponents(ink, connectivity=4)[0] - 1 == 13 + 1


def test_a_stamp_is_left_out():
    page = np.pad(handwriting(), ((200, 0), (0, 0)), constant_values=255)
    stamped = page.copy()
    engraving = np.random.default_rng(0).integers(0, 200, (50, 40), np.uint8)
    stamped[30:180, 900:1020] = cv2.resize(engraving, (120, 150))
    assert_same_ink(on_scan(find_ink(stamped), page.shape), page)


@pytest.mark.parametrize("degrees", [-9, 3, 14])
def test_skew_is_undone_and_the_map_leads_back_to_the_scan(degrees):
    page = handwriting()
    scan = skew(page, degrees)
    upright, ink = find_ink(page), find_ink(scan)
    angles = [np.degrees(np.arctan2(found.to_scan[0, 1], found.to_scan[0, 0])) for found in (upright, ink)]
    assert angles[1] - angles[0] == pytest.approx(degrees, abs=0.8)
    assert_same_ink(on_scan(ink, scan.shape), scan)


@pytest.mark.parametrize("factor", [0.5, 2])
def test_resolution_need_not_be_known(factor):
    page = handwriting()
    scan = rescale(rule(page), factor)
    assert_same_ink(on_scan(find_ink(scan), scan.shape), rescale(page, factor))


def test_a_large_scan_is_reduced(monkeypatch):
    scan = rescale(handwriting(), 2)
    monkeypatch.setattr(cleaning, "MOST_PIXELS", scan.size // 3)
    ink = find_ink(scan)
    assert ink.scale == 0.5
    assert_same_ink(on_scan(ink, scan.shape), scan)


BLANKS = {
    "white": lambda: PAPER,
    "black": lambda: 0 * PAPER,
    "noise": lambda: noisy(PAPER, 12),
    "noise in a shadow": lambda: noisy(shade(PAPER), 4),
    "static": lambda: two_tone(noisy(PAPER // 2, 30)),
    "specks": lambda: speckled(PAPER),
    "stains": lambda: stained(PAPER),
    "border": lambda: frame(noisy(PAPER, 3)),
    "squares": lambda: scanned(rule(PAPER, squared=True, degrees=2)),
    "dot": lambda: cv2.circle(PAPER.copy(), (99, 99), 4, 0, -1),
    "one pixel": lambda: PAPER[:1, :1],
    "one row": lambda: noisy(PAPER[:1], 40),
}


@pytest.mark.parametrize("name", BLANKS)
def test_a_blank_page_has_no_ink(name):
    ink = find_ink(BLANKS[name]())
    assert ink.binary.min() == 255
    assert not ink.printed


def test_one_word_is_kept():
    word = np.pad(handwriting()[40:135, 40:230], 10, constant_values=255)
    assert_same_ink(on_scan(find_ink(word), word.shape), word)


@pytest.mark.parametrize("size", [28, 44])
@pytest.mark.parametrize("scan", [np.copy, lambda page: scanned(skew(page, 2))])
def test_a_typed_page_is_flagged(size, scan):
    assert find_ink(scan(typed(size))).printed


@pytest.mark.parametrize("scan", [np.copy, scanned])
def test_a_form_loses_its_print_and_its_box(scan):
    form = cv2.rectangle(np.vstack([typed(), handwriting()]), (20, 250), (1260, 680), 0, 2)
    ink = find_ink(scan(form))
    assert not ink.printed
    assert_same_ink(on_scan(ink, form.shape), np.vstack([np.full_like(typed(), 255), handwriting()]))


def test_a_bold_letterhead_is_left_out():
    writing = np.block([[handwriting(1), handwriting(2)], [handwriting(4), handwriting(5)]])
    page = np.pad(two_tone(alterations.thin(writing)), ((220, 0), (0, 0)), constant_values=255)
    headed = Image.fromarray(page.copy())
    ImageDraw.Draw(headed).text((60, 30), "Acme Trading Company Ltd", 0, ImageFont.load_default(120), stroke_width=1)
    assert_same_ink(on_scan(find_ink(np.asarray(headed)), page.shape), page)


@pytest.mark.skipif(not MANUSCRIPTS.exists(), reason="needs the development data")
def test_book_hands_are_not_print():
    folders = [folder for folder in sorted(MANUSCRIPTS.iterdir()) if folder.is_dir()]
    assert not any(find_ink(read_page(min(folder.glob("*.jpg"))).grey).printed for folder in folders)
    assert len(folders) == 10


def test_a_worn_rubber_stamp_is_left_out():
    page = np.pad(two_tone(rescale(handwriting(), 2)), ((220, 0), (0, 0)), constant_values=255)
    lines = typed(30)[:110, :900]
    wobble = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(*lines.shape, 2)), (0, 0), 3)
    grid = np.dstack(np.meshgrid(np.arange(900), np.arange(110))) + 0.55 * wobble / wobble.std()
    stamped = page.copy()
    stamped[40:150, 300:1200] = cv2.remap(lines, grid.astype(np.float32), None, cv2.INTER_LINEAR, borderValue=255)
    assert_same_ink(on_scan(find_ink(stamped), page.shape), page, gained=0.002)


def test_a_repeated_passage_is_not_print():
    page = np.tile(handwriting(), (3, 1))
    assert_same_ink(on_scan(find_ink(page), page.shape), page)


@pytest.mark.parametrize("scan", [np.copy, scanned])
def test_type_has_twins_and_a_hand_has_none_even_if_pasted_twice(scan):
    views = [255 - rescale(scan(page), 0.47) for page in (typed(50, 1900), np.tile(handwriting(), (2, 1)))]
    of_type, of_hand = (find_repeats(view, view > 100)[1].mean() for view in views)
    assert of_type > 0.2 and of_hand < 0.05


def test_joined_print_is_flagged():
    """Arabic letters in their initial, medial and final forms, which need no shaping."""
    letters = np.random.default_rng(0).choice(
        [0xFE8F, 0xFE9D, 0xFEB1, 0xFEC9, 0xFED1, 0xFED9, 0xFEDD, 0xFEE1], (9, 9, 4)
    )
    text = "\n".join(" ".join("".join(map(chr, word + (1, 3, 3, 2))) for word in line) for line in letters)
    font = ImageFont.truetype(findfont("DejaVu Sans"), 50, layout_engine=ImageFont.Layout.BASIC)
    image = Image.new("L", (1400, 800), 255)
    ImageDraw.Draw(image).multiline_text((30, 30), text, 0, font, spacing=30)
    assert find_ink(np.asarray(image)).printed


def test_pale_words_stay_beside_black_ones():
    page = handwriting()
    faded = page.copy()
    faded[:, 640:] = np.maximum(page[:, 640:], 175)
    assert_same_ink(on_scan(find_ink(scanned(faded)), page.shape), page)


def test_pale_writing_stays_beside_a_black_edge():
    page = handwriting()
    scan = np.maximum(page, 215)
    scan[:, 5:17] = scan[-17:-5] = 0
    assert_same_ink(on_scan(find_ink(scan), page.shape), page)


def test_grainy_pencil_comes_out_solid():
    page = two_tone(rescale(handwriting(), 1.5))
    grain = np.random.default_rng(0).uniform(0.15, 1, page.shape)
    ink = find_ink((235 - 0.35 * grain * (255 - page)).astype(np.uint8))
    assert_same_ink(on_scan(ink, page.shape), page)
    marks, true_marks = (cv2.connectedComponents(255 - binary)[0] for binary in (ink.binary, page))
    assert marks < 1.3 * true_marks


@pytest.mark.parametrize("name", ["form", "stamps"])
def test_short_labels_and_round_stamps_are_left_out(name):
    page = handwriting()
    scan = STATIONERY[name][1](page)
    alone = np.full_like(scan, 255)
    alone[-20 - len(page) : -20, : page.shape[1]] = page
    assert_same_ink(on_scan(find_ink(scan), scan.shape), alone, gained=0.01)


def test_writing_below_a_page_of_print_is_found():
    words = np.random.default_rng(0).choice(" ".join(TYPED[:2]).split(), (30, 9))
    image = Image.new("L", (1280, 1400), 255)
    ImageDraw.Draw(image).multiline_text(
        (30, 30), "\n".join(map(" ".join, words)), 0, ImageFont.load_default(32), spacing=12
    )
    scan = np.vstack([image, handwriting()])
    assert_same_ink(on_scan(find_ink(scan), scan.shape), np.vstack([np.full_like(image, 255), handwriting()]))


def test_blurred_italics_are_left_out():
    card = STATIONERY["italic"][1](handwriting())
    found = on_scan(find_ink(card), card.shape)
    assert found[:170].sum() < 0.02 * found[170:].sum()


def test_a_turned_rubber_stamp_is_left_out():
    page = np.pad(np.tile(handwriting(), (2, 1)), ((0, 0), (260, 0)), constant_values=255)
    stamped = page.copy()
    stamped[:900, :238] = np.rot90(typed()[:, :900])
    ink = find_ink(stamped)
    assert ink.turned == 0
    assert_same_ink(on_scan(ink, page.shape), page, gained=0.01)


def test_only_the_ink_within_a_mask_is_used():
    page, within = handwriting(), np.zeros(handwriting().shape, bool)
    within[:, :600] = True
    assert_same_ink(on_scan(find_ink(page, within), page.shape), np.where(within, page, 255), gained=0)


def music():
    page = np.full((900, 1300), 255, np.uint8)
    random = np.random.default_rng(0)
    for top in range(80, 800, 180):
        page[top + 16 * np.arange(5), 40:-40] = 0
        for x in range(80, 1240, 45):
            y = top + 8 * int(random.integers(9))
            cv2.ellipse(page, ((x, y), (22, 15), -20), 0, -1)
            cv2.line(page, (x + 10, y), (x + 10, y - 52), 0, 2)
    return page


def relief(smoothness):
    return cv2.GaussianBlur(np.random.default_rng(0).normal(size=(900, 1300)), (0, 0), smoothness)


PICTURES = {
    "music": music,
    "map": lambda: np.where(cv2.Laplacian(np.floor(relief(40) * 250), cv2.CV_64F), 0, 255).astype(np.uint8),
    "photograph": lambda: load_sample_image("flower.jpg")[..., 1],
    "dithered": lambda: 255 * np.uint8(Image.fromarray(rescale(load_sample_image("flower.jpg"), 2)).convert("1")),
    "static": lambda: np.random.default_rng(0).choice(np.uint8([0, 255]), (1200, 900)),
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_skipped_for_having_no_handwriting(name):
    with pytest.raises(InputError, match="no handwriting"):
        load_method().encode(PICTURES[name]())


def test_an_empty_sheet_is_skipped_as_blank():
    with pytest.raises(InputError, match="blank"):
        load_method().encode(scanned(PAPER))


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("writer", [0, 4])
def test_a_turned_page_gives_the_upright_pages_ink(writer, turns):
    page = scanned(skew(handwriting(writer), 2))
    scan, straight = np.rot90(page, turns), find_ink(page)
    ink = find_ink(scan)
    assert (straight.turned, ink.turned, ink.warnings) == (0, 90 * turns, ())
    assert np.array_equal(ink.binary, straight.binary)
    assert (on_scan(ink, scan.shape) != np.rot90(on_scan(straight, page.shape), turns)).mean() < 1e-3


def test_a_page_written_both_ways_up_is_left_and_warned_of():
    ink = find_ink(np.vstack([handwriting(), handwriting()[::-1, ::-1]]))
    assert (ink.turned, ink.warnings) == (0, ("unsure which way is up",))


def test_a_coarse_scan_and_a_page_of_mostly_print_are_warned_of():
    assert find_ink(rescale(handwriting(), 0.45)).warnings == ("low resolution",)
    mostly_print = np.vstack([typed(44, 2560), typed(60, 2560), rescale(handwriting()[:135], 2)])
    mostly_print[-270:, 1200:] = 255
    assert find_ink(mostly_print).warnings == ("much ink discarded",)
