"""A scan, as people really save it, gives the page of the clean file or a reason."""

import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pypdfium2
import pytest
from PIL import Image, ImageSequence, TiffImagePlugin

from writerid.datasets.synthetic import draw_page
from writerid.errors import InputError
from writerid.pages.grey import MAX_PIXELS, grey_of_array
from writerid.pages.images import count_pages, read_page
from writerid.pages.labels import with_labels
from writerid.pages.scans import Checksums, scan_of_image, scans_in
from writerid.pages.sheets import Label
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
    Image.fromarray(BINARY > 0).save(tmp_path / "a.tif", compression="group4", tiffinfo={262: photometric})
    assert Image.open(tmp_path / "a.tif").tag_v2[262] == photometric
    page = read_page(tmp_path / "a.tif")
    assert_same(page.grey, BINARY)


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


def save_frames(path, frames, **options):
    """Each frame is an array and its TIFF tags."""
    with TiffImagePlugin.AppendingTiffWriter(path, True) as file:
        for frame, tags in frames:
            Image.fromarray(frame).save(file, "TIFF", tiffinfo=tags, **options)
            file.newFrame()


def assert_pages(path, pages, mean_error=0.0):
    assert count_pages(path) == len(pages)
    for number, page in enumerate(pages):
        assert_same(read_page(path, number).grey, page, mean_error)


@pytest.mark.parametrize(
    ("suffix", "alpha"), [(".png", [4095]), (".png", [65535]), (".tif", [65535]), (".ppm", []), (".jp2", [])]
)
def test_12_bit_data_in_16_bit_colour(tmp_path, suffix, alpha):
    page = GREY[:100, :200]
    deep = np.rint(page / 255 * 4095).astype(np.uint16)
    layers = np.dstack([deep] * 3 + [np.full_like(deep, value) for value in alpha])
    lossless = [cv2.IMWRITE_JPEG2000_COMPRESSION_X1000, 1000] if suffix == ".jp2" else []
    cv2.imwrite(str(tmp_path / f"a{suffix}"), layers, lossless)
    assert_pages(tmp_path / f"a{suffix}", [page])


def test_16_bit_strokes_on_a_transparent_background(tmp_path):
    alpha = (255 - GREY).astype(np.uint16) * 257
    cv2.imwrite(str(tmp_path / "a.png"), np.dstack([np.zeros_like(alpha)] * 3 + [alpha]))
    assert_pages(tmp_path / "a.png", [GREY])


def test_a_png_with_a_wrong_checksum_is_damaged(tmp_path):
    content = bytearray(cv2.imencode(".png", GREY)[1])
    content[-13] ^= 1  # of the last chunk of pixels
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(InputError, match="damaged.*checksum"):
        read_page(tmp_path / "a.png")


@pytest.mark.parametrize("primary", [0, 1])
def test_a_heic_gives_each_image_whichever_is_primary(tmp_path, primary):
    pages, heic = [GREY, draw_page(2, 1)], pillow_heif.HeifFile()
    for page in pages:
        heic.add_frombytes("L", page.shape[::-1], page.tobytes())
    heic.save(tmp_path / "a.heic", primary_index=primary, quality=90)
    assert_pages(tmp_path / "a.heic", pages, mean_error=2)


@pytest.mark.parametrize("subfile_type", [0, 4])
def test_a_mask_is_not_a_page(tmp_path, subfile_type):
    path, second = tmp_path / "a.tif", draw_page(2, 1)
    save_frames(path, [(GREY, {}), (BINARY > 0, {254: subfile_type, 262: 0}), (second, {})])
    white_is_zero, mask = (struct.pack("<HHII", 262, 3, 1, value) for value in (0, 4))
    assert path.read_bytes().count(white_is_zero) == 1
    path.write_bytes(path.read_bytes().replace(white_is_zero, mask))
    assert_pages(path, [GREY, second])


@pytest.mark.parametrize(
    "reduce", [lambda page, n: np.asarray(Image.fromarray(page).reduce(n)), lambda p, n: p[::n, ::n]]
)
def test_the_untagged_levels_of_a_pyramid_are_not_pages(tmp_path, reduce):
    pages = [draw_page(1, 1, width=1601), draw_page(2, 1)]
    save_frames(tmp_path / "a.tif", [(reduce(page, factor), {}) for page in pages for factor in (1, 2, 4)])
    assert_pages(tmp_path / "a.tif", pages)


def test_another_page_of_half_the_size_is_a_page(tmp_path):
    pages = [GREY, draw_page(1, 2)[::2, ::2], np.full_like(GREY[::4, ::4], 255)]
    save_frames(tmp_path / "a.tif", [(page, {}) for page in pages])
    assert_pages(tmp_path / "a.tif", pages)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_the_work_for_a_tiff_is_in_proportion_to_its_frames(tmp_path, monkeypatch, compression):
    pages = [GREY[number : number + 40, 100:140] for number in range(60)]
    save_frames(tmp_path / "a.tif", [(page, {}) for page in pages], compression=compression)
    load, loads = TiffImagePlugin.ImageFileDirectory_v2.load, []
    monkeypatch.setattr(TiffImagePlugin.ImageFileDirectory_v2, "load", lambda *args: loads.append(1) or load(*args))
    assert_pages(tmp_path / "a.tif", pages)
    assert len(loads) < 12 * len(pages)


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_a_tiff_that_lost_its_last_frames_is_damaged(tmp_path):
    save_frames(tmp_path / "a.tif", [(GREY, {})] * 3)
    (tmp_path / "a.tif").write_bytes((tmp_path / "a.tif").read_bytes()[: GREY.size * 3 // 2])
    with pytest.raises(InputError, match="cut short"):
        count_pages(tmp_path / "a.tif")


@pytest.mark.parametrize(
    ("name", "tags"), [("a.dng", {254: 1}), ("a.NEF", {}), ("a.tif", {50706: b"\1\4\0\0"}), ("a", {254: 1, 330: 8})]
)
def test_the_preview_of_camera_raw_is_not_used(tmp_path, name, tags):
    Image.fromarray(GREY).save(tmp_path / name, "TIFF", tiffinfo=tags)
    with pytest.raises(InputError, match="camera raw"):
        count_pages(tmp_path / name)


@pytest.mark.parametrize("shape", [(1, 5000), (5000, 1), (8, 5000)])
def test_a_sliver_is_no_page(tmp_path, shape):
    sliver = np.resize(GREY, shape)
    Image.fromarray(sliver).save(tmp_path / "a.png")
    for read in (lambda: read_page(tmp_path / "a.png"), lambda: grey_of_array(sliver)):
        with pytest.raises(InputError, match="too narrow"):
            read()


FAX = np.asarray(Image.fromarray(GREY).reduce((1, 2)))


@pytest.mark.parametrize("suffix", ["tif", "png", "jpg", "bmp", "pdf"])
def test_a_fax_gets_square_pixels_and_a_region_counts_its_own(tmp_path, suffix):
    Image.fromarray(FAX).save(tmp_path / f"a.{suffix}", dpi=(200, 100), **({} if suffix == "tif" else {"quality": 95}))
    scans = scans_in(tmp_path, "", Checksums(), 1)
    page = scans[0].read()
    assert_same(page, mean_error=4)
    assert np.array_equal(
        with_labels(scans, [Label("a", region=(9, 20, 300, 50))], tmp_path)[0].read(), page[40:140, 9:309]
    )
    with pytest.raises(InputError, match=f"800 x {len(FAX)} pixels"):
        with_labels(scans, [Label("a", region=(0, len(FAX), 5, 5))], tmp_path)[0].read()


@pytest.mark.parametrize("suffix", ["tif", "png", "jpg"])
def test_resolutions_turn_with_the_page(tmp_path, suffix):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    Image.fromarray(STORED[6](FAX)).save(tmp_path / f"a.{suffix}", dpi=(100, 200), exif=exif)
    assert_same(read_page(tmp_path / f"a.{suffix}").grey, mean_error=5)


@pytest.mark.parametrize("dpi", [(300, 299), (300, 1), (300, 0)])
def test_rounded_and_false_resolutions_stretch_nothing(tmp_path, dpi):
    Image.fromarray(GREY).save(tmp_path / "a.png", dpi=dpi)
    assert_pages(tmp_path / "a.png", [GREY])


@pytest.mark.parametrize("loaded", [False, True])
@pytest.mark.parametrize(
    ("name", "mode", "orientation", "options"),
    [
        ("a.jpg", "L", 6, {}),
        ("a.jpg", "RGB", 8, {"dpi": (100, 200)}),
        ("a.jpg", "CMYK", 1, {}),
        ("a.png", "P", 3, {}),
        ("a.png", "I;16", 1, {}),
        ("a.tif", "L", 6, {"compression": "tiff_lzw"}),
        ("a.tif", "1", 1, {"dpi": (204, 98)}),
        ("a.webp", "RGB", 6, {}),
    ],
)
def test_a_pillow_image_gives_what_its_file_gives(tmp_path, loaded, name, mode, orientation, options):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    source = Image.fromarray(GREY.astype(np.uint16) * 257 if mode == "I;16" else GREY)
    source = source.convert("RGB").quantize() if mode == "P" else source.convert(mode)
    source.save(tmp_path / name, exif=exif, **options)
    with Image.open(tmp_path / name) as image, Image.open(tmp_path / name) as untouched:
        if loaded:
            image.load()
        scan = scan_of_image("a", "", image)
        assert image.tobytes() == untouched.tobytes()
        assert (image.mode, image.size, image.info) == (untouched.mode, untouched.size, untouched.info)
        assert dict(image.getexif()) == dict(untouched.getexif())
    assert_same(scan.read(), read_page(tmp_path / name).grey)


def test_a_pillow_image_gives_its_present_frame_and_its_edits(tmp_path):
    save_frames(tmp_path / "a.tif", [(GREY, {}), (BINARY, {})])
    with Image.open(tmp_path / "a.tif") as image:
        scans = [scan_of_image("a", "", frame) for frame in ImageSequence.Iterator(image)]
        image.paste(7, (0, 0, *image.size))
        scans.append(scan_of_image("a", "", image))
    for scan, page in zip(scans, [GREY, BINARY, np.full_like(GREY, 7)], strict=True):
        assert_same(scan.read(), page)
    assert len({scan.sha256 for scan in scans}) == 3


def test_a_damaged_pillow_image_is_skipped():
    image = Image.open(io.BytesIO(cv2.imencode(".jpg", GREY)[1][:5000]))
    assert "cut short" in scan_of_image("a", "", image).problem
