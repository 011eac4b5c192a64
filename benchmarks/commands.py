"""The `writerid` commands and the Python interface, from one line of writing to an archive."""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

from measuring import Cost, measure
from paper_path import Figures, gigabytes_in
from writerid.datasets.synthetic import draw_page
from writerid.methods.model_file import load_method
from writerid.pages.images import read_page
from writerid.parallel import thread_map

FIRST_WRITER = 50_000  # far from those of the tests and the demo


def writerid(*arguments: object) -> Cost:
    return measure([sys.executable, "-m", "writerid", *arguments])


def draw(folder: Path, numbers: range, lines: int = 4, width: int = 1200) -> Path:
    """Synthetic pages, four to a writer's subfolder."""

    def save(number: int) -> None:
        writer, page = divmod(number, 4)
        (folder / str(writer)).mkdir(parents=True, exist_ok=True)
        grey = draw_page(FIRST_WRITER + writer, 4 * page + 1, lines=lines, width=width)
        cv2.imwrite(str(folder / f"{writer}/{page}.png"), grey)

    list(thread_map(save, numbers, 2))
    return folder


def large_scan(path: Path) -> Path:
    """A full page at 600 dpi, on tinted and noisy paper: 40 megapixels."""
    grey = cv2.resize(draw_page(FIRST_WRITER, 1, lines=40, width=2700), (5400, 7400), interpolation=cv2.INTER_CUBIC)
    noise = np.random.default_rng(0).integers(0, 12, grey.shape, np.uint8)
    cv2.imwrite(str(path), cv2.merge([cv2.subtract(grey, noise + np.uint8(tint)) for tint in (45, 20, 5)]))
    return path


def encoding_seconds(paths: list[Path]) -> float:
    """For each page, on one core."""
    cv2.setNumThreads(1)
    method = load_method()
    method.encode(draw_page(1, 1))
    start = time.perf_counter()
    for path in paths:
        method.encode(read_page(path).grey)
    return (time.perf_counter() - start) / len(paths)


def commands(data: Path, scratch: Path) -> Figures:
    icdar = data / "icdar2013/icdar2013_benchmarking_dataset"
    pages, ten, scan = sorted(icdar.iterdir()), draw(scratch / "ten", range(10)), large_scan(scratch / "scan.jpg")
    lines = sorted(draw(scratch / "lines", range(2), lines=1).rglob("*.png"))
    writerid("search", ten, "--out", scratch / "warm-up")
    yield "`default`, an ICDAR page on one core", f"{1000 * encoding_seconds(pages[::10]):.0f} ms"
    yield "`default`, a 40-megapixel colour JPEG on one core", f"{encoding_seconds([scan]):.1f} s"
    yield "`verify`, two lines", writerid("verify", *lines, "--out", scratch / "1")
    yield "`verify`, two ICDAR pages", writerid("verify", *pages[:2], "--out", scratch / "2")
    yield "`verify`, a 40-megapixel colour JPEG and a page", writerid("verify", scan, pages[0], "--out", scratch / "3")
    program = "import sys, writerid; writerid.verify(*sys.argv[1:])"
    yield "`writerid.verify` from a fresh Python, two pages", measure([sys.executable, "-c", program, *pages[:2]])
    yield "`search`, 10 pages", writerid("search", ten, "--out", scratch / "4")
    yield "`identify`, a line against 10 pages", writerid("identify", lines[0], "--known", ten, "--out", scratch / "5")
    cost = writerid("search", icdar, "--out", scratch / "6")
    yield "`search`, 1,000 ICDAR pages", f"{cost}, {gigabytes_in(scratch / '6'):.2f} GB of disk"
    yield "`search`, the same with nothing to do", writerid("search", icdar, "--out", scratch / "6")
    training = draw(scratch / "training", range(100))
    yield "`train`, 100 pages", writerid("train", training, "--writers-from-folders", "--out", scratch / "7")


def scale(scratch: Path, pages: int) -> Figures:
    small, large, out = (
        draw(scratch / "small", range(pages // 10)),
        draw(scratch / "large", range(pages)),
        scratch / "out",
    )
    few, many = writerid("search", small, "--out", scratch / "few"), writerid("search", large, "--out", out)
    yield f"`search`, {pages // 10:,} synthetic pages", few
    yield f"`search`, {pages:,} synthetic pages", f"{many}: {many.seconds / few.seconds:.1f} times as long"
    yield "- with nothing to do", writerid("search", large, "--out", out)
    draw(large, range(pages, pages + 10))
    yield (
        "- adding 10 pages, `--no-adapt --only-new`",
        writerid("search", large, "--no-adapt", "--only-new", "--out", out),
    )
    questioned = draw(scratch / "questioned", range(pages + 10, pages + 11))
    yield "- `identify`, one page against them", writerid("identify", questioned, "--known", large, "--out", out)
