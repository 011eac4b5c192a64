"""ALTO and PAGE XML, as the tests need them. A block is a type and its lines' boxes (left, top, right, bottom)."""


def corners(box, comma):
    left, top, right, bottom = box
    return " ".join(f"{x}{comma}{y}" for x, y in [(left, top), (right, top), (right, bottom), (left, bottom)])


def alto_page(size, blocks):
    def block(kind, boxes):
        lines = (f'<TextLine><Shape><Polygon POINTS="{corners(box, " ")}"/></Shape></TextLine>' for box in boxes)
        return f'<TextBlock TAGREFS="BT{kind}">{"".join(lines)}</TextBlock>'

    inside = "".join(block(*each) for each in blocks.items())
    return f'<Page WIDTH="{size[0]}" HEIGHT="{size[1]}"><PrintSpace>{inside}</PrintSpace></Page>'


def alto(*pages, image="", unit="pixel"):
    """Like eScriptorium, it declares tags that no block may use."""
    kinds = "MainZone", "MainZone:column#1", "MainZone:column#2", "MarginTextZone", "StampZone", "text"
    tags = "".join(f'<OtherTag ID="BT{kind}" LABEL="{kind}"/>' for kind in kinds)
    return (
        f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><MeasurementUnit>{unit}</MeasurementUnit>'
        f"<sourceImageInformation><fileName>{image}</fileName></sourceImageInformation></Description>"
        f"<Tags>{tags}</Tags><Layout>{''.join(pages)}</Layout></alto>"
    )


def page_xml(size, inside, image="", version="2019-07-15"):
    return (
        f'<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/{version}">'
        f'<Page imageFilename="{image}" imageWidth="{size[0]}" imageHeight="{size[1]}">{inside}</Page></PcGts>'
    )


def page_line(box):
    return f'<TextLine><Coords points="{corners(box, ",")}"/></TextLine>'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
