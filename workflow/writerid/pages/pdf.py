"""Pages of a PDF, drawn at the resolution of the scan that they hold."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO

import pypdfium2 as pdfium
from PIL import Image

from writerid.errors import InputError

POINTS_PER_INCH = 72
DPI_WITHOUT_SCAN = 300  # for strokes drawn on a tablet
INSET = 0.05  # pixels
PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe


class Pdf:
    def __init__(self, document: pdfium.PdfDocument) -> None:
        self.document = document

    def __len__(self) -> int:
        return len(self.document)

    def render(self, frame: int, max_pixels: int) -> Image.Image:
        with closing(self.document[frame]) as page:
            width, height = page.get_size()
            scale = pixels_per_point(page)
            if width * height * scale**2 > max_pixels:
                raise Image.DecompressionBombError
            columns, rows = max(round(width * scale), 1), max(round(height * scale), 1)
            # PDFium rounds an image's edges outwards, and one pixel too many would resample the whole scan.
            inside = pdfium.PdfMatrix((columns - 2 * INSET) / width, 0, 0, (rows - 2 * INSET) / height, INSET, INSET)
            with closing(pdfium.PdfBitmap.new_native(columns, rows, pdfium.raw.FPDFBitmap_Gray)) as bitmap:
                bitmap.fill_rect((255, 255, 255, 255), 0, 0, columns, rows)
                whole = pdfium.raw.FS_RECTF(0, 0, columns, rows)
                pdfium.raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, inside.to_raw(), whole, pdfium.raw.FPDF_ANNOT)
                image = bitmap.to_pil().copy()
        image.info["dpi"] = (scale * POINTS_PER_INCH,) * 2
        return image


def pixels_per_point(page: pdfium.PdfPage) -> float:
    """Of the finest image that covers much of the page. Compressed scans lay a fine mask over a coarse background."""
    width, height = page.get_size()
    scales = []
    for image in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        area = (right - left) * (top - bottom)
        if area > width * height / 10:
            columns, rows = image.get_px_size()
            scales.append((columns * rows / area) ** 0.5)
    return max(scales, default=DPI_WITHOUT_SCAN / POINTS_PER_INCH)


@contextmanager
def open_pdf(file: BinaryIO) -> Iterator[Pdf]:
    with PDFIUM_LOCK:
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise InputError("the PDF needs a password; save a copy without one") from error
            raise InputError("the file is not an image or a PDF, or it is damaged or cut short") from error
        with closing(document):
            yield Pdf(document)
