"""Miniatures of the benchmarks in their real layouts: synthetic pages, and archives served on loopback."""

import hashlib
import io
import struct
import threading
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from writerid.datasets.synthetic import draw_page

LINES, WIDTH = 2, 600
IAM_FIELD = (150, 480)  # the rows of a miniature form's second and third rule


@contextmanager
def benchmarks(directory: Path, writers: int = 4) -> Iterator[dict[str, Any]]:
    """Config overrides for a run in `directory`, valid inside the block. Each set has about `writers` writers.

    ICDAR 2013 and CVL download. KHATT, IAM and ICDAR 2011 are placed in directory/data, as their users would.
    """
    # The two ICDAR sets share writer numbers, but not writers.
    archives = {
        "icdar2013-experimental": rar(icdar_files(range(27, 27 + writers), seed=1)),
        "icdar2013-benchmark": rar(icdar_files(range(26, 26 + writers), seed=2)),
        "cvl-cropped": zipped(cvl_files(writers)),
    }
    write_files(directory / "data", khatt_files(writers) | iam_files(writers) | icdar2011_files(writers))
    pages_each = {"icdar2013": 4, "icdar2013-train": 4, "cvl": 5, "cvl-train": 7, "iam-full": 2, "icdar2011": 8}
    pages_each |= dict.fromkeys(["khatt", "khatt-train", "khatt-validation"], 4)
    counts = {name: {"pages": each * writers, "writers": writers} for name, each in pages_each.items()}
    counts["cvl-poster"] = {"pages": 5 * (2 * writers - 1), "writers": 2 * writers - 1}
    with serving(archives) as address:
        yield {
            "archives": {name: {"url": f"{address}/{name}", "sha256": sha256(data)} for name, data in archives.items()},
            "datasets": counts,
        }


def page(writer: int, text: int, seed: int) -> Image.Image:
    return Image.fromarray(draw_page(writer, text, seed, LINES, WIDTH))


def saved(image: Image.Image, kind: str = "TIFF", **options: Any) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def fax(image: Image.Image) -> bytes:
    return saved(image.convert("1", dither=Image.Dither.NONE), compression="group4")


def icdar_files(writers: range, seed: int) -> dict[str, bytes]:
    return {f"{writer:03}_{text}.tif": fax(page(writer, text, seed)) for writer in writers for text in range(1, 5)}


def icdar2011_files(writers: int) -> dict[str, bytes]:
    return {f"icdar2011/{w}-{text}.tif": fax(page(w, text, 3)) for w in range(1, writers + 1) for text in range(1, 9)}


def cvl_files(writers: int) -> dict[str, bytes]:
    """In colour, with a preview as a second frame. Writer 0431's pages 3 and 4 are blank."""
    files = {"cvl-database-cropped-1-1/readme.txt": b"CVL"}
    for writer in [*range(51 - writers, 50 + writers), 431]:
        for text in (1, 2, 3, 4, 6, 7, 8)[: 7 if writer <= 50 else 5]:
            image = page(writer, 4 * text + 1, 4).convert("RGB")
            if writer == 431 and text in (3, 4):
                image = Image.new("RGB", image.size, "white")
            content = saved(image, save_all=True, append_images=[image.reduce(8)])
            files[f"cvl-database-cropped-1-1/{writer:04}-{text}-cropped.tif"] = content
    return files


def khatt_files(writers: int) -> dict[str, bytes]:
    files = {}
    for number, split in enumerate(["Train", "Validate", "Test"]):
        for writer in range(number * writers + 1, (number + 1) * writers + 1):
            for text in range(1, 5):
                kind = "FixedTextParagraphs" if text in (1, 4) else "UniqueTextParagraphs"
                name = f"khatt/ParagraphImages_v1.0/{kind}/{split}/AHTD3A{writer:04}_Para{text}.tif"
                files[name] = saved(page(writer, 4 * text + 3, 5))
    return files


def iam_form(writer: int, text: int) -> np.ndarray:
    form = np.full((620, WIDTH + 40), 245, np.uint8)
    handwriting = draw_page(writer, text, 6, LINES, WIDTH)
    form[170 : 170 + len(handwriting), 20:-20] = np.where(handwriting > 230, 245, handwriting)
    for words, row in [("Sentence Database", 45), ("The text to copy is printed here.", 115), ("Name:", 530)]:
        cv2.putText(form, words, (40, row), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 30, 2)
    for row in (60, *IAM_FIELD):
        cv2.line(form, (30, row), (WIDTH, row), 30, 2)
    return form


def iam_files(writers: int) -> dict[str, bytes]:
    files, rows = {}, ["#--- forms.txt ---#", "# format: a01-000u 000 2 prt 7 5 52 36"]
    for writer in range(writers):
        for text, suffix in enumerate("ux", 1):
            form = f"a01-{writer:03}{suffix}"
            files[f"iam-full/formsA-D/{form}.png"] = saved(Image.fromarray(iam_form(writer, text)), "PNG")
            rows.append(f"{form} {writer:03} 2 prt 7 5 52 36")
    return files | {"iam-full/forms.txt": "\n".join(rows).encode()}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def rar(files: Mapping[str, bytes]) -> bytes:
    """A RAR 3 archive with its files stored, since no free program compresses in that format."""

    def block(kind: int, flags: int, fields: bytes) -> bytes:
        header = struct.pack("<BHH", kind, flags, 7 + len(fields)) + fields
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    blocks = [b"Rar!\x1a\x07\x00", block(0x73, 0, bytes(6))]
    for name, content in files.items():
        size, windows, time, version, stored, attributes = len(content), 2, 0x42210000, 29, 0x30, 0x20
        values = (size, size, windows, zlib.crc32(content), time, version, stored, len(name), attributes)
        blocks += [block(0x74, 0x8000, struct.pack("<IIBIIBBHI", *values) + name.encode()), content]
    return b"".join([*blocks, block(0x7B, 0x4000, b"")])


@contextmanager
def serving(files: Mapping[str, bytes]) -> Iterator[str]:
    """Serve /NAME on loopback, and yield the server's address. /NAME?cut breaks off halfway."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name, _, query = self.path[1:].partition("?")
            if name not in files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(files[name])))
            self.end_headers()
            self.wfile.write(files[name][: len(files[name]) // 2] if query == "cut" else files[name])

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
