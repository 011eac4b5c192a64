"""ALTO and PAGE XML, in the forms that eScriptorium, Transkribus, OCR-D and others write."""

import cv2
import numpy as np
import pytest

from layouts import alto, alto_page, page_line, page_xml, write
from writerid.errors import InputError
from writerid.pages.layouts import ALL_ZONES, parse_layouts, read_heading, read_layout

SIZE, BOX, OTHER = (200, 100), (10, 20, 110, 40), (120, 60, 180, 80)


def parsed(text):
    return parse_layouts(text.encode())[0]


def alto_of(inside, **options):
    return alto(f'<Page WIDTH="200" HEIGHT="100"><PrintSpace>{inside}</PrintSpace></Page>', **options)


def bounds(mask):
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return x, y, x + width - 1, y + height - 1


@pytest.mark.parametrize(
    "line",
    [
        '><Shape><Polygon POINTS="10 20 110 20 110 40 10 40"/></Shape>',
        '><Shape><Polygon POINTS="10,20 110,20 110.0,40 10,40"/></Shape>',
        '><Shape><Polygon POINTS="(10,20) (110,20) (110,40) (10,40)"/></Shape>',
        'HPOS="10" VPOS="20" WIDTH="100" HEIGHT="20" BASELINE="36">',
        'HPOS="10" VPOS="20" WIDTH="100" HEIGHT="20" BASELINE="10,36 110,34"><Shape><Polygon POINTS=""/></Shape>',
    ],
)
@pytest.mark.parametrize("unit", ["pixel", "mm10", "inch1200"])
def test_an_alto_line(line, unit):
    words = '<String CONTENT="à"/><SP/><String CONTENT="Madame"/>'
    layout = parsed(alto_of(f"<TextBlock><TextLine {line}{words}</TextLine></TextBlock>", unit=unit))
    assert layout.size == SIZE and [(line.zone, line.text) for line in layout.lines] == [("", "à Madame")]
    assert bounds(layout.mask((100, 200))) == BOX and bounds(layout.mask((300, 600))) == (30, 60, 330, 120)


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://schema.ccs-gmbh.com/ALTO"'])
def test_any_namespace_will_do(namespace):
    text = alto(alto_page(SIZE, {"MainZone": [BOX]}))
    layout = parsed(text.replace(' xmlns="http://www.loc.gov/standards/alto/ns-v4#"', namespace))
    assert [line.zone for line in layout.lines] == ["MainZone"]


def test_page_regions_nest_and_pass_on_their_types():
    line, outline = page_line(BOX), '<Coords points="0,0 50,0 50,50"/>'
    old = '<TextLine><Coords><Point x="1" y="2"/><Point x="9" y="2"/><Point x="9" y="8"/></Coords>{}</TextLine>'
    said = "<TextEquiv><Unicode>{}</Unicode></TextEquiv>".format
    regions = f"""
        <TextRegion type="paragraph">{old.format(f"<Word>{said('word')}</Word>{said('line')}")}</TextRegion>
        <TextRegion type="other" custom="readingOrder {{index:1;}} structure {{id:a; type:MainZone:column#1;}}">
            {outline}<TextRegion>{line}</TextRegion><TextRegion type="marginalia">{line}</TextRegion>
        </TextRegion>
        <TableRegion><TableCell>{line}</TableCell></TableRegion>
        <GraphicRegion type="stamp">{outline}</GraphicRegion><ImageRegion>{outline}</ImageRegion>"""
    layout = parsed(page_xml(SIZE, regions, version="2013-07-15"))
    assert [line.zone for line in layout.lines] == ["paragraph", "MainZone", "marginalia", ""]
    assert layout.lines[0].text == "line" and layout.lines[0].polygon.tolist() == [[1, 2], [9, 2], [9, 8]]
    assert [zone.kind for zone in layout.zones] == ["MainZone", "stamp", "ImageRegion"]


@pytest.mark.parametrize(
    ("kinds", "zones", "chosen"),
    [
        (["MainZone:column#1", "MarginTextZone", ""], [], ["MainZone"]),
        (["text", "StampZone"], [], ["text"]),
        (["", "MarginTextZone"], [], [""]),
        ([""], [], [""]),
        (["MarginTextZone"], [], []),
        (["MainZone", "MarginTextZone", ""], ["margintextzone", "untyped"], ["MarginTextZone", ""]),
        (["MainZone", "MainZone:column#1", "MainZone:column#2"], ["MainZone:column"], ["MainZone"] * 2),
        (["MainZone:column#1", "MainZone:column#2"], ["MainZone:column#2"], ["MainZone"]),
        (["MainZone", "StampZone", ""], [ALL_ZONES], ["MainZone", "StampZone", ""]),
        ([""], ["MainZone"], []),
    ],
)
def test_which_lines_are_chosen(kinds, zones, chosen):
    layout = parsed(alto(alto_page(SIZE, {kind: [BOX] for kind in kinds})))
    assert [line.zone for line in layout.chosen(zones)] == chosen
    assert layout.mask((100, 200), zones)[30, 50] == bool(chosen)  # also where lines overlap


@pytest.mark.parametrize(
    "line",
    [
        '<TextLine BASELINE="10 {y} 110 {y}"/>',
        '<TextLine BASELINE="110 {y} 10 {y}"/>',
        '<TextLine BASELINE="10 {y} 110 {y}" HPOS="10" VPOS="{y}" WIDTH="100" HEIGHT="1"/>',
        '<TextLine BASELINE="{y}" HPOS="10" WIDTH="100"/>',
        '<TextLine><Coords points=""/><Baseline points="10,{y} 110,{y}"/></TextLine>',
    ],
)
def test_a_bare_baseline_gets_a_band_as_high_as_the_lines_are_apart(line):
    layout = parsed(alto_of("".join(line.format(y=y) for y in (30, 50, 70)) + "<TextLine/>"))
    assert len(layout.lines) == 3 and bounds(layout.mask((100, 200))) == (10, 15, 110, 76)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not well-formed"),
        (alto_of("")[:-20], "not well-formed"),
        ('<?xml version="1.0" encoding="nonesuch"?><alto/>', "not well-formed"),
        ('<!DOCTYPE alto [<!ENTITY a "b">]><alto>&a;</alto>', "entities"),
        ("<mets/>", "neither ALTO nor PAGE"),
        (alto(), "no page"),
        (alto("<Page/>", unit="mm10"), "mm10"),
    ],
)
def test_a_bad_file_gives_its_reason(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        read_layout(write(tmp_path / "a.xml", text))


def test_the_heading_names_the_image(tmp_path):
    texts = alto_of("", image=" a.jpg "), page_xml(SIZE, page_line(OTHER), "IMG/b.tif"), "<mets><fileName/></mets>"
    headings = [read_heading(write(tmp_path / "a.xml", text)) for text in texts]
    assert headings == [("alto", "a.jpg"), ("PcGts", "IMG/b.tif"), ("mets", "")]
