"""A PDF gives the pixels of the scan in it, however that is laid out, or a reason."""

import io
import zlib

import numpy as np
import pytest
from PIL import Image

from writerid.datasets.synthetic import draw_page
from writerid.errors import InputError
from writerid.pages.images import read_page

GREY = draw_page(1, 1)
HEIGHT, WIDTH = GREY.shape
WHOLE = f"{WIDTH} 0 0 {HEIGHT} 0 0"


def stream(entries, data):
    return f"<<{entries}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream"


def image(grey, entries="/Filter/FlateDecode", data=None):
    kind = "" if "ImageMask" in entries else "/ColorSpace/DeviceGray/BitsPerComponent 8"
    entries = f"/Subtype/Image/Width {grey.shape[1]}/Height {grey.shape[0]}{kind}{entries}"
    return stream(entries, data or zlib.compress(grey.tobytes()))


def drawn(number, matrix=WHOLE):
    return f"q {matrix} cm /X{number} Do Q "


def read(tmp_path, content, xobjects, dpi=300, rotation=0):
    """`content` counts in pixels at `dpi`. The XObjects are X0, X1 and so on, and objects 5, 6 and so on."""
    unit, names = 72 / dpi, "".join(f"/X{n} {n + 5} 0 R" for n in range(len(xobjects)))
    page = f"/MediaBox[0 0 {WIDTH * unit} {HEIGHT * unit}]/Rotate {rotation}/Resources<</XObject<<{names}>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/Contents 4 0 R{page}>>".encode(),
        stream("", f"{unit} 0 0 {unit} 0 0 cm {content}".encode()),
        *xobjects,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % entry for entry in enumerate(objects, 1))
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.5\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF")
    return read_page(tmp_path / "a.pdf")


@pytest.mark.parametrize("dpi", [200, 600])
@pytest.mark.parametrize(("width", "height"), [(WIDTH, 15), (WIDTH, HEIGHT // 2), (100, 40)])
def test_strips_and_tiles_give_the_scan(tmp_path, dpi, width, height):
    corners = [(x, y) for x in range(0, WIDTH, width) for y in range(0, HEIGHT, height)]
    content = "".join(drawn(n, f"{width} 0 0 {height} {x} {HEIGHT - y - height}") for n, (x, y) in enumerate(corners))
    tiles = [image(GREY[y : y + height, x : x + width]) for x, y in corners]
    assert np.array_equal(read(tmp_path, content, tiles, dpi).grey, GREY)


def test_a_scan_inside_scaled_forms(tmp_path):
    form = "/Subtype/Form/BBox[0 0 9000 9000]"
    inner = stream(f"{form}/Matrix[4 0 0 4 0 0]", drawn(0).encode())
    outer = stream(form, drawn(1, "0.5 0 0 0.5 0 0").encode())
    assert np.array_equal(read(tmp_path, drawn(2, "0.5 0 0 0.5 0 0"), [image(GREY), inner, outer], 400).grey, GREY)


def test_a_fine_logo_and_a_frame_leave_the_scan_at_its_resolution(tmp_path):
    content = f"1 g 0 0 {WIDTH} {HEIGHT} re f {drawn(0)}{drawn(0, '40 0 0 12 0 0')}"
    assert np.array_equal(read(tmp_path, content, [image(GREY)], 150).grey[:-20], GREY[:-20])


def test_a_fine_mask_between_coarse_layers(tmp_path):
    paper, coarse = GREY >= 128, GREY[::4, ::4]
    layers = [
        image(np.full_like(coarse, 255)),
        image(np.zeros_like(coarse), "/Filter/FlateDecode/Mask 7 0 R"),
        image(paper, "/ImageMask true", np.packbits(paper, axis=1).tobytes()),
    ]
    assert np.array_equal(read(tmp_path, drawn(0) + drawn(1), layers).grey, paper * 255)


@pytest.mark.parametrize("background", [(1, 1), (1, 200), (HEIGHT // 4, WIDTH // 4)])
def test_drawn_strokes_over_a_coarse_picture(tmp_path, background):
    strokes = "3 w 0 0 m " + "".join(f"{2 * n} {n * n % HEIGHT} l " for n in range(400)) + "S"
    page = read(tmp_path, drawn(0) + strokes, [image(np.full(background, 255, np.uint8))])
    assert np.array_equal(page.grey, read(tmp_path, strokes, []).grey)


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("stored_sideways", [False, True])
def test_unequal_resolutions_turn_with_the_image_and_the_page(tmp_path, rotation, stored_sideways):
    fax = np.asarray(Image.fromarray(GREY).reduce((1, 2)))
    matrix = f"0 {-HEIGHT} {WIDTH} 0 0 {HEIGHT}" if stored_sideways else WHOLE
    page = read(tmp_path, drawn(0, matrix), [image(np.rot90(fax, stored_sideways))], rotation=rotation)
    assert page.scanned_shape == np.rot90(fax, rotation // 90).shape
    assert np.abs(np.rot90(page.grey, rotation // 90) - GREY.astype(int)).mean() < 4


def encoded(kind):
    file = io.BytesIO()
    if kind == "Flate":
        return zlib.compress(GREY.tobytes())
    Image.fromarray(GREY).save(file, {"DCT": "JPEG", "JPX": "JPEG2000"}[kind])
    return file.getvalue()


@pytest.mark.parametrize("kind", ["DCT", "JPX", "Flate"])
def test_damaged_data_is_never_padded(tmp_path, kind):
    data, entries = encoded(kind), f"/Filter/{kind}Decode"
    assert np.abs(read(tmp_path, drawn(0), [image(GREY, entries, data)]).grey - GREY.astype(int)).mean() < 3
    for damaged in (data[: len(data) // 2], data[len(data) // 2 :]):
        with pytest.raises(InputError, match="damaged or cut short"):
            read(tmp_path, drawn(0), [image(GREY, entries, damaged)])


def test_a_skewed_scan_is_not_stretched(tmp_path):
    matrix = f"{0.996 * WIDTH} {0.087 * WIDTH} {-0.087 * HEIGHT} {0.996 * HEIGHT} 0 0"
    assert read(tmp_path, drawn(0, matrix), [image(GREY)]).scanned_shape is None
