"""Different writers on one form or under one stamp. The network has seen the italic type, but not the other."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product

import cv2
import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from writerid.arrays import Array
from writerid.datasets.listing import read_listing
from writerid.errors import InputError
from writerid.experiments.beyond.altered import first_pages
from writerid.experiments.beyond.identification import FEW_WRITERS
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.ink.alterations import compress
from writerid.ink.otsu import binarise
from writerid.methods.default.excerpts import excerpts
from writerid.methods.doubts import TRUSTED
from writerid.methods.model_file import load_method
from writerid.methods.sample import Sample
from writerid.methods.verdict import judge
from writerid.parallel import thread_map

WRITERS = 60
LABELS = ["Surname", "Parish", "County", "Rank", "Number", "Born", "Wed", "Trade", "Witness", "Folio", "Fee", "Remarks"]
DECLARATION = (
    "I declare that the particulars given below are true and complete,\nand that I wrote them with my own hand."
)
RIM = "COUNTY RECORD OFFICE * DEEDS * "


def below(head: Array, grey: Array) -> Array:
    width = max(head.shape[1], grey.shape[1])
    return np.vstack(
        [np.pad(part, ((20, 20), (0, width - part.shape[1])), constant_values=255) for part in (head, grey)]
    )


def labels(count: int, size: int) -> Array:
    image = Image.new("L", (45 * size, 3 * size * -(-count // 3)), 255)
    for label, (row, column) in zip(LABELS[:count], product(range(4), range(3)), strict=False):
        place = size * (15 * column + 1), size * (3 * row + 1)
        ImageDraw.Draw(image).text(place, f"{label}: ..........", 0, ImageFont.load_default(size))
    return np.asarray(image)


def poorly_scanned_card(grey: Array) -> Array:
    image, font = Image.new("L", (1300, 130), 255), ImageFont.truetype(findfont("STIXGeneral:italic"), 36)
    ImageDraw.Draw(image).multiline_text((20, 10), DECLARATION, 0, font, spacing=16)
    card = cv2.GaussianBlur(below(np.asarray(image), one_line(grey)), (0, 0), 0.9)
    noise = np.random.default_rng(int(grey.sum())).normal(0, 6, card.shape)
    return compress((0.75 * card + 35 + noise).clip(0, 255).astype(np.uint8), 75)


def one_line(grey: Array) -> Array:
    return excerpts(binarise(grey))["line"]


def stamp(radius: int) -> Array:
    image, middle = Image.new("L", (2 * radius + 20,) * 2, 255), radius + 10
    for letter in RIM:
        ImageDraw.Draw(image).text((middle, 30), letter, 0, ImageFont.load_default(radius // 4), "ma")
        image = image.rotate(360 / len(RIM), Image.Resampling.BICUBIC, fillcolor=255)
    for share in 1, 0.6:
        ImageDraw.Draw(image).circle((middle, middle), share * radius, outline=0, width=5)
    ImageDraw.Draw(image).text((middle, middle), "12 MAY\n1921", 0, ImageFont.load_default(radius // 4), "mm")
    return binarise(np.asarray(image))


def stamped_over(grey: Array) -> Array:
    mark, page = stamp(170), below(np.full((150, 800), 255, np.uint8), grey)
    page = np.pad(page, ((0, max(0, len(mark) - len(page))), (0, 0)), constant_values=255)
    page[: len(mark), 400 : 400 + len(mark)] &= mark
    return page


STATIONERY: dict[str, tuple[str, Callable[[Array], Array]]] = {
    "plain": ("Plain paper", np.copy),
    "form": ("A form with twelve labels", lambda grey: below(labels(12, 50), grey)),
    "line": ("One line of writing on plain paper", one_line),
    "card": (
        "Eight labels and one line of writing",
        lambda grey: below(labels(8, 34), one_line(grey)),
    ),
    "italic": ("Two lines of italics and one of writing, blurred and noisy", poorly_scanned_card),
    "stamps": ("Two stamps above the writing", lambda grey: below(np.tile(stamp(230), 2), grey)),
    "stamped-over": ("A stamp across the writing", stamped_over),
}


def tabulate_stationery(model: str, listing: str, table: str, dataset: str, status: str, threads: int) -> None:
    cv2.setNumThreads(1)
    method, pages = load_method(model), read_listing(listing)
    greys = [pages[row].grey() for row in np.flatnonzero(first_pages(pages))[:WRITERS]]

    def encoded(alter: Callable[[Array], Array]) -> list[Sample | None]:
        def encode(grey: Array) -> Sample | None:
            with suppress(InputError):
                return method.encode(alter(grey))[0]
            return None

        return list(thread_map(encode, greys, threads))

    found = {condition: encoded(alter) for condition, (_, alter) in STATIONERY.items()}
    rows: list[Record] = []
    for condition, (title, _) in STATIONERY.items():
        pairs = [(ours, plain) for ours, plain in zip(found[condition], found["plain"], strict=True) if ours and plain]
        samples, named = [ours for ours, _ in pairs], []
        # Of the known writers only the first has the stationery, as all the strangers do.
        for start in range(0, len(pairs) - FEW_WRITERS + 1, FEW_WRITERS):
            known = {str(n): [pairs[n][n > start]] for n in range(start, start + FEW_WRITERS)}
            strangers = samples[:start] + samples[start + FEW_WRITERS :]
            named += [verdict.verdict == "named" for verdict in judge(method, strangers, known).verdicts]
        evidence, each_pair = method.evidence(samples, samples), np.triu_indices(len(samples), 1)
        figures = {"writers": len(pairs), "inconclusive": 100 * (evidence.doubts[each_pair] != TRUSTED).mean()}
        figures["different-LR>10"] = 100 * (evidence.log10_lr[each_pair] >= 1).mean()
        figures["strangers-named"] = 100 * np.mean(named)
        rows += records(figures, dataset=dataset, status=status, condition=condition, title=title)
    write_csv(table, BEYOND_COLUMNS, rows)
