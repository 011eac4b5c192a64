"""A scan, as people really save it, gives the page of the clean file or a reason."""

import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pypdfium2
import pytest
from PIL import Image, TiffImagePlugin

from writerid.datasets.synthetic import draw_page
from writerid.errors import InputError
from writerid.pages.images import MAX_PIXELS, count_pages, grey_of_array, read_page
from writerid.parallel import thread_map

GREY = draw_page(1, 1)
BINARY = np.where(GREY < 128, 0, 255).astype(np.uint8)
ORIENTATION = 274
# What a camera stores, for each value of the tag, when it sees the upright page.
STORED = {
    1: lambda page: page,
    2: np.fliplr,
    3: lambda page: np.rot90(page, 2),
    4: np.flipud,
    5: np.transpose,
    6: np.rot90,
    7: lambda page: np.rot90(page, 2).T,
    8: lambda page: np.rot90(page, -1),
}


def assert_same(grey, expected=GREY, mean_error=0.0):
    assert (grey.dtype, grey.shape) == (np.uint8, expected.shape)
    assert np.abs(grey.astype(int) - expected).mean() <= mean_error


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("channels", [1, 3])
def test_16_bit_files_give_the_8_bit_page(tmp_path, suffix, bits, channels):
    deep = np.rint(GREY / 255 * (2**bits - 1)).astype(np.uint16)
    cv2.imwrite(str(tmp_path / f"a{suffix}"), np.dstack([deep] * channels))
    assert_same(read_page(tmp_path / f"a{suffix}").grey)


def test_16_bit_white_is_zero(tmp_path):
    Image.fromarray((255 - GREY).astype(np.uint16) * 257).save(tmp_path / "a.tif", tiffinfo={262: 0})
    assert_same(read_page(tmp_path / "a.tif").grey)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_strokes_on_a_transparent_background_lie_on_white(tmp_path, mode):
    black = np.zeros_like(GREY)
    if mode == "P":
        image = Image.fromarray(GREY).convert("P")
        image.putpalette([0, 0, 0] * 256)
        image.save(tmp_path / "a.png", transparency=bytes(range(255, -1, -1)))
    else:
        Image.fromarray(np.dstack([black] * (len(mode) - 1) + [255 - GREY])).save(tmp_path / "a.png")
    assert_same(read_page(tmp_path / "a.png").grey)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize(
    ("name", "options"),
    [("a.jpg", {"quality": 95}), ("a.tif", {}), ("a.tif", {"compression": "tiff_lzw"}), ("a.png", {})],
)
def test_an_orientation_tag_turns_the_page_exactly_once(tmp_path, orientation, name, options):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    Image.fromarray(STORED[orientation](GREY)).save(tmp_path / name, exif=exif, **options)
    assert_same(read_page(tmp_path / name).grey, mean_error=2)


def test_a_turned_heic_is_upright(tmp_path):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    heic = pillow_heif.from_bytes("L", GREY.shape, STORED[6](GREY).tobytes())
    heic.save(tmp_path / "a.heic", exif=exif.tobytes(), quality=90)
    assert_same(read_page(tmp_path / "a.heic").grey, mean_error=2)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("cmyk.jpg", "CMYK", {"quality": 95}),
        ("progressive.JPG", "RGB", {"quality": 95, "progressive": True}),
        ("a.bmp", "RGB", {}),
        ("a.webp", "RGB", {"lossless": True}),
        ("a.jp2", "RGB", {}),
        ("a.pgm", "L", {}),
        ("gif.png", "L", {"format": "GIF"}),
        ("jpeg.png", "L", {"format": "JPEG", "quality": 95}),
        ("pdf.png", "L", {"format": "PDF", "quality": 95, "resolution": 200}),
    ],
)
def test_every_format_is_read_by_its_content(tmp_path, name, mode, options):
    Image.fromarray(GREY).convert(mode).save(tmp_path / name, **options)
    assert count_pages(tmp_path / name) == 1
    assert_same(read_page(tmp_path / name).grey, mean_error=2 if "quality" in options else 0)


@pytest.mark.parametrize("photometric", [0, 1])
def test_group_4_of_either_polarity(tmp_path, photometric):
    Image.fromarray(BINARY > 0).save(
        tmp_path / "a.tif", compression="group4", tiffinfo={262: photometric}, dpi=(300,) * 2
    )
    assert Image.open(tmp_path / "a.tif").tag_v2[262] == photometric
    page = read_page(tmp_path / "a.tif")
    assert_same(page.grey, BINARY)
    assert page.dpi == 300


def test_no_resolution_tag_is_none(tmp_path):
    Image.fromarray(GREY).save(tmp_path / "a.tif")
    assert read_page(tmp_path / "a.tif").dpi is None


@pytest.mark.parametrize("previews", [(), (0,), (1, 3)])
def test_a_tiff_has_a_page_for_each_frame_but_its_previews(tmp_path, previews):
    pages = [draw_page(1, 1), draw_page(2, 1, lines=2)]
    frames = [(page, 0) for page in pages]
    for position in previews:
        frames.insert(position, (GREY[::8, ::8], 1))
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "a.tif", True) as file:
        for frame, subfile_type in frames:
            Image.fromarray(frame).save(file, "TIFF", tiffinfo={254: subfile_type})
            file.newFrame()
    assert count_pages(tmp_path / "a.tif") == 2
    for frame, page in enumerate(pages):
        assert_same(read_page(tmp_path / "a.tif", frame).grey, page)


def test_a_cameras_second_picture_is_not_a_page(tmp_path):
    preview = Image.fromarray(GREY[::4, ::4])
    Image.fromarray(GREY).save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[preview], quality=95)
    assert count_pages(tmp_path / "a.jpg") == 1
    assert_same(read_page(tmp_path / "a.jpg").grey, mean_error=2)


@pytest.mark.parametrize("dpi", [72, 300, 400])
def test_a_pdf_gives_its_scans_pixel_for_pixel_on_any_thread(tmp_path, dpi):
    pages = [draw_page(writer, 1, width=801 + writer) > 128 for writer in range(4)]
    first, *others = map(Image.fromarray, pages)
    first.save(tmp_path / "a.pdf", save_all=True, append_images=others, resolution=dpi)
    assert count_pages(tmp_path / "a.pdf") == 4
    for page, read in zip(pages, thread_map(lambda n: read_page(tmp_path / "a.pdf", n), range(4), 4), strict=True):
        assert_same(read.grey, page * 255)


def test_a_turned_page_of_a_pdf_is_upright(tmp_path):
    Image.fromarray(STORED[6](BINARY) > 0).save(tmp_path / "a.pdf", resolution=300)
    document = pypdfium2.PdfDocument(tmp_path / "a.pdf")
    document[0].set_rotation(90)
    document.save(tmp_path / "turned.pdf")
    assert_same(read_page(tmp_path / "turned.pdf").grey, BINARY)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "bmp", "gif", "webp", "jp2", "pdf"])
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_truncated_file_is_never_padded(tmp_path, suffix, share):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(GREY).save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match="cut short"):
        read_page(path)


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_truncated_16_bit_colour_is_never_padded(tmp_path, suffix):
    whole = cv2.imencode(f".{suffix}", np.dstack([GREY.astype(np.uint16) * 257] * 3))[1].tobytes()
    (tmp_path / "a").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match="cut short"):
        read_page(tmp_path / "a")


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"", "empty"), (b"<!DOCTYPE html><title>404</title>", "not an image"), (None, "No such file")],
)
def test_what_is_no_image_gives_its_reason(tmp_path, content, reason):
    if content is not None:
        (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(InputError, match=reason):
        read_page(tmp_path / "a.png")


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(("side", "reason"), [(12_000, "cut short"), (13_000, "limit"), (100_000, "limit")])
def test_the_pixel_limit_is_checked_on_the_header(tmp_path, side, reason):
    Image.fromarray(GREY).save(tmp_path / "a.png")
    content = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    (tmp_path / "a.png").write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:60])
    assert MAX_PIXELS > (420 / 25.4 * 600) * (594 / 25.4 * 600)
    with pytest.raises(InputError, match=reason):
        read_page(tmp_path / "a.png")


@pytest.mark.parametrize(
    "array",
    [GREY / 255, GREY.astype(np.int64), GREY.astype(np.float32), GREY.astype(np.uint16) * 257, np.dstack([GREY] * 3)],
)
def test_arrays_of_any_type(array):
    assert_same(grey_of_array(array))


@pytest.mark.parametrize("array", [np.zeros(5), np.zeros((0, 5)), np.full((5, 5), np.nan), np.full((5, 5), "a")])
def test_an_array_that_is_no_image(array):
    with pytest.raises(InputError, match="not a grey"):
        grey_of_array(array)
