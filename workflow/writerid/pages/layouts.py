"""The lines and zones of a page, from ALTO or PAGE XML. Namespaces are ignored, so every version reads alike."""

import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import cv2
import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.files import PathLike

ALTO, PAGE_XML = "alto", "PcGts"  # the root elements
ALL_ZONES, UNTYPED = "all", "untyped"  # names that choose zones, beside their types
MAIN_TEXT = frozenset({"mainzone", "main", "maintext", "main-text", "body", "paragraph", "text"})
TEXT_BLOCKS = frozenset({"TextBlock", "ComposedBlock", "TextRegion", "TableCell"})
PICTURE_BLOCKS = frozenset({"Illustration", "GraphicalElement"})
NUMBER = re.compile(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?")  # points are separated by spaces, commas or brackets
STRUCTURE_TYPE = re.compile(r"\bstructure\s*\{[^}]*?\btype\s*:([^;}]*)")
ABOVE_BASELINE, BELOW_BASELINE = 0.75, 0.3  # of the distance between lines
LINES_ON_A_PAGE = 20  # gives that distance where a line has no neighbour
FAR_OUTSIDE = 1e7  # no page is so large in any unit, and OpenCV draws with 32 bits


@dataclass(frozen=True)
class LayoutLine:
    polygon: Array  # (N, 2) x and y, in the units of `Layout.size`
    label: str  # its zone's whole type, such as "MainZone:column#1"
    text: str

    @property
    def zone(self) -> str:
        """The type without its subtype, or "" if the zone has none."""
        return without_subtype(self.label)


@dataclass(frozen=True)
class LayoutZone:
    polygon: Array
    kind: str  # the type without its subtype. An untyped zone has "" if it is for text, or else its element's name.


@dataclass(frozen=True)
class Layout:
    size: tuple[float, float]  # width and height, in the file's own unit; (0, 0) if it gives pixels and no size
    lines: Sequence[LayoutLine]
    zones: Sequence[LayoutZone]

    def chosen(self, zones: Collection[str] = ()) -> list[LayoutLine]:
        """The lines in zones of these types, or with `[ALL_ZONES]` every line. By default, the main text."""
        if not zones:  # some people type only what is not the main text, and most type nothing
            return self.chosen(MAIN_TEXT) or self.chosen([UNTYPED])
        wanted = {zone.casefold() for zone in zones}

        def names(line: LayoutLine) -> Iterator[str]:
            return map(str.casefold, (ALL_ZONES, line.zone or UNTYPED, line.label, line.label.partition("#")[0]))

        return [line for line in self.lines if wanted.intersection(names(line))]

    def mask(self, shape: Sequence[int], zones: Collection[str] = ()) -> Array:
        """The `chosen` lines as a boolean page of this height and width."""
        return self.draw([line.polygon for line in self.chosen(zones)], shape)

    def draw(self, polygons: Sequence[Array], shape: Sequence[int]) -> Array:
        mask = np.zeros(shape[:2], np.uint8)
        scale = np.divide(mask.shape[::-1], self.size) if all(self.size) else 1
        for polygon in polygons:  # in one call, overlaps would cancel
            cv2.fillPoly(mask, [np.rint((polygon * scale).clip(-FAR_OUTSIDE, FAR_OUTSIDE)).astype(np.int32)], 1)
        return mask.view(bool)


def read_layout(path: PathLike) -> Layout:
    """The file's first page. The InputError for a bad file gives the reason without the name."""
    with xml_faults():
        return parse_layouts(Path(path).read_bytes())[0]


def parse_layouts(content: bytes) -> list[Layout]:
    """One for each page, of which only ALTO can hold several."""
    with xml_faults():
        root = ElementTree.parse(io.BytesIO(content)).getroot()
    if name_of(root) not in (ALTO, PAGE_XML):
        raise InputError("it is neither ALTO nor PAGE XML")
    tags = {
        tag.get("ID", ""): tag.get("LABEL", "")
        for tag in root.iterfind("{*}Tags/*")
        if name_of(tag) != "NamedEntityTag"
    }
    unit = root.findtext("{*}Description/{*}MeasurementUnit", "").strip() or "pixel"
    if not (pages := root.findall("{*}Layout/{*}Page") + root.findall("{*}Page")):
        raise InputError("it describes no page")
    return [layout_of(page, tags, unit) for page in pages]


def read_heading(path: PathLike) -> tuple[str, str]:
    """The root element and the image that the file names, from its first lines alone."""
    root = image = ""
    with xml_faults(), Path(path).open("rb") as file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            name = name_of(element)
            root = root or name
            if (event, name) == ("end", "fileName"):
                image = image or element.text or ""
            if name == "Page" or root not in (ALTO, PAGE_XML):
                return root, element.get("imageFilename", image).strip()
    return root, image.strip()


@contextmanager
def xml_faults() -> Iterator[None]:
    try:
        yield
    except DefusedXmlException as error:
        raise InputError("it declares XML entities, which are not read") from error
    except (ParseError, ValueError, LookupError) as error:  # the last two are for encodings
        raise InputError(f"it is not well-formed XML ({error})") from error
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from error


def layout_of(page: Element, tags: Mapping[str, str], unit: str) -> Layout:
    size = numbers(page, "WIDTH", "HEIGHT", "imageWidth", "imageHeight")
    # With the page's size in the same unit, coordinates are shares of the page, so no resolution is needed.
    width, height = size.tolist() if len(size) == 2 and size.min() > 0 else (0, 0)
    if not width and unit != "pixel":
        raise InputError(f"it measures in {unit} and does not give the page's size")
    zones, found, pending = [], [], [(page, "")]
    while pending:  # a recursion would fail on deep nesting
        element, label = pending.pop()
        name = name_of(element)
        if name == "TextLine":
            found.append((outline_of(element), baseline_of(element), label, text_of(element)))
            continue
        if name in TEXT_BLOCKS | PICTURE_BLOCKS or name.endswith("Region"):
            label = label_of(element, tags) or label
            if len(polygon := outline_of(element)):
                zones.append(LayoutZone(polygon, without_subtype(label) or ("" if name in TEXT_BLOCKS else name)))
        pending += [(child, label) for child in reversed(element)]
    baselines, lines = [baseline for _, baseline, _, _ in found if len(baseline)], []
    spacing = 0.0
    for outline, baseline, label, text in found:
        # Some exports give a line without an outline the box around its baseline.
        if len(baseline) and (not len(outline) or (np.ptp(outline, axis=0) <= np.ptp(baseline, axis=0) + 2).all()):
            spacing = spacing or line_spacing(baselines, (height or np.vstack(baselines).max()) / LINES_ON_A_PAGE)
            outline = band_around(baseline, spacing)
        if len(outline):
            lines.append(LayoutLine(outline, label, text))
    return Layout((width, height), lines, zones)


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def without_subtype(label: str) -> str:
    return re.split("[:#]", label)[0].strip()


def label_of(zone: Element, tags: Mapping[str, str]) -> str:
    """People's own types come first: PAGE allows only a fixed few in `type`."""
    labels = [
        *STRUCTURE_TYPE.findall(zone.get("custom", "")),
        *(tags.get(reference, "") for reference in zone.get("TAGREFS", "").split()),
        *(zone.get(attribute, "") for attribute in ("type", "TYPE")),
    ]
    return next(filter(None, map(str.strip, labels)), "").replace(r"\u0020", " ")  # Transkribus's escape


def numbers(element: Element, *attributes: str) -> Array:
    text = " ".join(element.get(attribute, "") for attribute in attributes)
    return np.array(NUMBER.findall(text), float).clip(-FAR_OUTSIDE, FAR_OUTSIDE)


def points_of(element: Element | None, *attributes: str) -> Array:
    if element is None:
        return np.zeros((0, 2))
    # PAGE had an element for each point until 2013.
    listed = (numbers(point, "x", "y") for point in element.iterfind("{*}Point"))
    values = np.concatenate([numbers(element, *attributes), *listed])
    return values[: len(values) // 2 * 2].reshape(-1, 2)


def outline_of(element: Element) -> Array:
    """Its polygon, or else its box, or else no points."""
    for path in "{*}Coords", "{*}Shape/{*}Polygon":
        polygon = points_of(element.find(path), "points", "POINTS")
        if len(polygon) > 2 and np.ptp(polygon, axis=0).all():
            return polygon
    box = numbers(element, "HPOS", "VPOS", "WIDTH", "HEIGHT")
    if len(box) == 4 and box[2:].min() > 0:
        return box[:2] + box[2:] * [(0, 0), (1, 0), (1, 1), (0, 1)]
    return np.zeros((0, 2))


def baseline_of(line: Element) -> Array:
    points = np.vstack([points_of(line.find("{*}Baseline"), "points"), points_of(line, "BASELINE")])
    if len(level := numbers(line, "HPOS", "WIDTH", "BASELINE")) == 3:  # before ALTO 4.2, it was only a height
        points = np.array([level[[0, 2]], [level[0] + level[1], level[2]]])
    return points if len(points) > 1 and np.ptp(points, axis=0).any() else np.zeros((0, 2))


def text_of(line: Element) -> str:
    words = [word.get("CONTENT", "") for word in line.iterfind("{*}String")]
    words += [word.findtext("{*}TextEquiv/{*}Unicode", "") for word in line.iterfind("{*}Word")]
    return line.findtext("{*}TextEquiv/{*}Unicode") or " ".join(filter(None, words))


def axes_of(baseline: Array) -> tuple[Array, Array]:
    """Unit vectors along the line, and up from it. Right-to-left scripts may have their baselines either way round."""
    along = baseline[np.linalg.norm(baseline - baseline[0], axis=1).argmax()] - baseline[0]
    along = along / np.linalg.norm(along) * (-1 if -along[0] > abs(along[1]) else 1)
    return along, np.array([along[1], -along[0]])


def line_spacing(baselines: Sequence[Array], otherwise: float) -> float:
    """The usual distance from a line to the next one above or below it."""
    middles, gaps = np.array([baseline.mean(axis=0) for baseline in baselines]), []
    for baseline, middle in zip(baselines, middles, strict=True):
        along, up = axes_of(baseline)
        across = abs((middles - middle) @ up)[abs((middles - middle) @ along) < np.ptp(baseline @ along) / 2]
        gaps += sorted(across[across > otherwise / LINES_ON_A_PAGE])[:1]
    return min(float(np.median(gaps)), 4 * otherwise) if gaps else otherwise


def band_around(baseline: Array, spacing: float) -> Array:
    up = spacing * axes_of(baseline)[1]
    return np.vstack([baseline + ABOVE_BASELINE * up, baseline[::-1] - BELOW_BASELINE * up])
