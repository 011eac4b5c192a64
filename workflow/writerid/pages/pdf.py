"""Pages of a PDF, drawn at the resolution of the scan that they hold."""

import io
import math
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import accumulate
from typing import IO, NamedTuple

import pypdfium2 as pdfium
from PIL import Image, UnidentifiedImageError

from writerid.errors import InputError
from writerid.pages.grey import check_size, is_stretched

POINTS_PER_INCH = 72
DPI_WITHOUT_SCAN = 300  # for strokes drawn on a tablet
A3_PIXELS = 17_400_000  # at that resolution; larger pages are drawn coarser
SEGMENTS_OF_WRITING = 200  # frames and backgrounds have fewer
INSET = 0.05  # pixels
PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe


class Placed(NamedTuple):
    image: pdfium.PdfImage
    share: float  # of the page's area
    scale: float  # pixels per point, as the mean of the next two
    across: float
    down: float


class Pdf:
    def __init__(self, document: pdfium.PdfDocument) -> None:
        self.document = document

    def __len__(self) -> int:
        return len(self.document)

    def render(self, frame: int, colour: bool = False) -> Image.Image:
        with closing(self.document[frame]) as page:
            width, height = page.get_size()
            images = sorted(placed_images(page), key=lambda placed: -placed.scale)
            across, down = pixels_per_point(page, images)
            columns, rows = max(round(width * across), 1), max(round(height * down), 1)
            check_size(columns, rows)
            for placed in images:
                check_data(placed.image)
            inset_tiles([placed.image for placed in images if math.isclose(placed.across, across, rel_tol=0.01)])
            # PDFium rounds an image's edges outwards, and one pixel too many would resample the whole scan.
            inside = pdfium.PdfMatrix((columns - 2 * INSET) / width, 0, 0, (rows - 2 * INSET) / height, INSET, INSET)
            kind = pdfium.raw.FPDFBitmap_BGR if colour else pdfium.raw.FPDFBitmap_Gray
            with closing(pdfium.PdfBitmap.new_native(columns, rows, kind)) as bitmap:
                bitmap.fill_rect((255, 255, 255, 255), 0, 0, columns, rows)
                whole = pdfium.raw.FS_RECTF(0, 0, columns, rows)
                pdfium.raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, inside.to_raw(), whole, pdfium.raw.FPDF_ANNOT)
                image = bitmap.to_pil().copy()
        image.info["dpi"] = (across * POINTS_PER_INCH, down * POINTS_PER_INCH)
        return image


def placed_images(page: pdfium.PdfPage) -> Iterator[Placed]:
    for image in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        matrix, form = image.get_matrix(), image
        while form := form.container:  # each form XObject scales what is inside it
            matrix = matrix.multiply(form.get_matrix())
        matrix = matrix.rotate(page.get_rotation())
        left, bottom, right, top = matrix.on_rect(0, 0, 1, 1)
        columns, rows = image.get_px_size()
        if matrix.a * matrix.d != matrix.b * matrix.c:  # or it is drawn with no area
            area = (right - left) * (top - bottom)
            scales = columns / math.hypot(matrix.a, matrix.b), rows / math.hypot(matrix.c, matrix.d)
            across, down = scales[::-1] if abs(matrix.b) > abs(matrix.a) else scales  # if it lies on its side
            yield Placed(image, area / math.prod(page.get_size()), (columns * rows / area) ** 0.5, across, down)


def pixels_per_point(page: pdfium.PdfPage, finest_first: list[Placed]) -> tuple[float, float]:
    """Of the finest images that together cover much of the page: a scan, its strips, or a mask over its background."""
    covered = accumulate(placed.share for placed in finest_first)
    scan = next((placed for placed, share in zip(finest_first, covered, strict=True) if share > 0.1), None)
    scale = DPI_WITHOUT_SCAN / POINTS_PER_INCH
    if scan is None:
        return scale, scale
    scale = min(scale, (A3_PIXELS / math.prod(page.get_size())) ** 0.5)
    if scan.scale < 0.9 * scale and has_finer_ink(page, scan, finest_first):
        return scale, scale
    return (scan.across, scan.down) if is_stretched(scan.across, scan.down) else (scan.scale, scan.scale)


def has_finer_ink(page: pdfium.PdfPage, scan: Placed, images: list[Placed]) -> bool:
    """Drawn strokes, or the mask through which one layer of colour shows over another. PDFium hides its size."""
    paths = page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_PATH])
    is_layer = sum(placed.share for placed in images) > 1.5 and scan.image.get_metadata().bits_per_pixel > 1
    return is_layer or sum(map(pdfium.raw.FPDFPath_CountSegments, paths)) > SEGMENTS_OF_WRITING


def check_data(image: pdfium.PdfImage) -> None:
    """Raise if the data is damaged. PDFium would draw what it can, and pad the rest."""
    filters = image.get_filters()
    if filters[:1] == ["FlateDecode"]:
        zlib.decompress(image.get_data())
    if filters[-1:] in (["DCTDecode"], ["JPXDecode"]):
        try:
            data = Image.open(io.BytesIO(image.get_data(decode_simple=True)), formats=["JPEG", "JPEG2000"])
            data.draft("L", (1, 1))  # an eighth of the size is quick, and still needs all the data
            data.load()
        except UnidentifiedImageError:  # some scanners leave a JPEG's height to the PDF
            image.get_bitmap().close()


def inset_tiles(tiles: list[pdfium.PdfImage]) -> None:
    """Keep each strip or tile of a scan inside its own pixels, as the whole page is kept inside the bitmap."""
    for tile in tiles if len(tiles) > 1 else []:
        x, y = (4 * INSET / side for side in tile.get_px_size())
        tile.set_matrix(pdfium.PdfMatrix(1 - 2 * x, 0, 0, 1 - 2 * y, x, y).multiply(tile.get_matrix()))


@contextmanager
def open_pdf(file: IO[bytes]) -> Iterator[Pdf]:
    with PDFIUM_LOCK:
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise InputError("the PDF needs a password; save a copy without one") from error
            raise InputError("the file is not an image or a PDF, or it is damaged or cut short") from error
        with closing(document):
            yield Pdf(document)
