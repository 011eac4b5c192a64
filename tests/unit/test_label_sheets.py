"""A label sheet from a spreadsheet gives the clean sheet's rows, or a message that names the cause."""

import datetime
import io
import re
import zipfile

import openpyxl
import pytest

from writerid.errors import InputError
from writerid.pages.sheets import read_sheet

CLEAN = "page,writer,Shelfmark\na/1.png,007,MS 1\nb/1.png,7,\nσ.png,NA,x\n"
ROWS = [
    ("a/1.png", "007", {"Shelfmark": "MS 1"}),
    ("b/1.png", "7", {"Shelfmark": ""}),
    ("σ.png", "NA", {"Shelfmark": "x"}),
]


def read(tmp_path, content):
    (tmp_path / "sheet").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_sheet(tmp_path / "sheet")


def cells(labels):
    return [(label.page, label.writer, label.columns) for label in labels]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("page,writer", "PAGE,Writer"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("7,\n", "7\n"),
        CLEAN.replace("\nσ", "\npage,writer,Shelfmark\nσ"),
        "Letters of 1914, box 3\n\n" + CLEAN.replace(",", ";"),
    ],
)
def test_text_as_spreadsheets_save_it(tmp_path, content):
    assert cells(read(tmp_path, content)) == ROWS


def test_a_workbook_is_read_as_excel_shows_it(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on this workbook"])
    sheet = workbook.create_sheet()
    day = datetime.datetime(1914, 8, 2)
    for row in [
        ["Box 3"],
        [],
        ["Page", "Writer", "date"],
        ["1.png", 7, day],
        ["2.png"],
        ["3.png", 7.0],
        ["4.png", "=1+1"],
    ]:
        sheet.append(row)
    sheet["B7"].data_type = "s"
    sheet["B4"].number_format = "000"
    sheet.merge_cells("B4:B5")
    workbook.save(tmp_path / "sheet.xlsx")
    labels = read_sheet(tmp_path / "sheet.xlsx")
    assert [label.writer for label in labels] == ["007", "007", "7", "=1+1"]
    assert labels[0].columns == {"date": "1914-08-02"}


def test_our_own_tables_can_be_read_back(tmp_path):
    assert cells(read(tmp_path, "page,writer\n'-1.png,'=1+1\n2.png,'t Hooft\n")) == [
        ("-1.png", "=1+1", {}),
        ("2.png", "'t Hooft", {}),
    ]


def test_regions(tmp_path):
    labels = read(tmp_path, "page,X,Y,Width,Height\n1.png,0,10.0,200,30\n2.png,,,,\n")
    assert [label.region for label in labels] == [(0, 10, 200, 30), None]
    assert read(tmp_path, "page,width,height\n1.png,21 cm,30 cm\n")[0].columns == {"width": "21 cm", "height": "30 cm"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("page,writer\n1.png,Müller\n".encode("cp1252"), "UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (CLEAN.replace("σ", "s").encode("utf-16-le"), "UTF-8"),
        ("", 'no column called "page"'),
        ("file,writer\n1.png,a\n", 'no column called "page"'),
        ("page,writer\n", "no rows"),
        ("page,writer,Writer\n1.png,a,b\n", 'two columns called "writer"'),
        ("page,writer\n1.png,Smith, John\n", "row 2 has more cells"),
        ("page,writer\n,anna\n", "row 2 names no page"),
        ('page,writer\n1.png,"anna\n2.png,bo\n', "quote left open"),
        ('page,writer,note\n1.png,a,"5 inch\n2.png,b,x\n', "row 2 has a quote left open"),
        ('page,writer,note\r1.png,a,"5 inch\r2.png,b,"7 inch\r', "row 2 has a quote left open"),
        pytest.param('page,note\n"1.png,x\n' + "2.png,y\n" * 20_000, "row 2 has a quote left open", id="long"),
        ("page,x,y\n1.png,1,2\n", "needs all of the columns"),
        ("page,x,y,width,height\n1.png,0,0,1.200,30\n", "row 2: the region"),
        ("page,x,y,width,height\n1.png,0,0,,30\n", "row 2: the region"),
        ("page,x,y,width,height\n1.png,0,0,0,30\n", "row 2: the region"),
    ],
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_quotes_that_swallow_no_row(tmp_path):
    labels = read(tmp_path, 'page,writer,note\n1.png,"Smith, J." ,5" wide\n2.png,bo,"two\nlines"\n')
    assert cells(labels) == [("1.png", "Smith, J.", {"note": '5" wide'}), ("2.png", "bo", {"note": "two\nlines"})]


def workbook_with(values, formats=None, edit=lambda xml: xml):
    """A sheet with one page, further cells by their address, and `edit` applied to each of its XML parts."""
    workbook, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for address, value in ({"A1": "page", "B1": "writer", "A2": "1.png"} | values).items():
        workbook.active[address] = value
    for address, number_format in (formats or {}).items():
        workbook.active[address].number_format = number_format
    workbook.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(edited, "w") as target:
        for name in source.namelist():
            target.writestr(name, edit(source.read(name).decode()))
    return edited.getvalue()


@pytest.mark.parametrize(
    ("kind", "result", "writer"), [("str", "", ""), ("e", "#N/A", ""), ("str", "bo", "bo"), ("n", "0", "0")]
)
def test_a_formula_gives_its_result(tmp_path, kind, result, writer):
    def calculate(xml):
        return re.sub('<c r="B2".*?</c>', f'<c r="B2" t="{kind}"><f>K1</f><v>{result}</v></c>', xml)

    assert read(tmp_path, workbook_with({"B2": "=K1"}, edit=calculate))[0].writer == writer


def test_an_error_saved_as_text_is_no_writer(tmp_path):
    assert [label.writer for label in read(tmp_path, "page,writer\n1,#N/A\n2,#REF!\n3,#3\n")] == ["", "", "#3"]


@pytest.mark.parametrize(
    ("value", "number_format", "writer"),
    [
        (1.1, "General", "1.1"),
        (1.1, "0.00", "1.10"),
        (1.1, "00.00", "01.10"),
        (7, '"W"000', "W007"),
        (7, "\\W\\-00", "W-07"),
        (7, '0" (a)"', "7 (a)"),
        (7, "#,##0", "7"),
        (7, "0_ ;[Red]-0", "7"),
    ],
)
def test_a_number_is_read_in_its_format(tmp_path, value, number_format, writer):
    assert read(tmp_path, workbook_with({"B2": value}, {"B2": number_format}))[0].writer == writer


def test_only_the_writer_needs_a_known_format(tmp_path):
    values = {"C1": "x", "D1": "y", "E1": "width", "F1": "height", "G1": "sure", "C2": 1, "D2": 2, "E2": 3, "F2": 4}
    (label,) = read(tmp_path, workbook_with(values | {"G2": 0.5}, {"C2": '0" px"', "G2": "0%"}))
    assert (label.region, label.columns) == ((1, 2, 3, 4), {"sure": "0.5"})


def test_far_cells_make_no_table_of_their_size(tmp_path):
    labels = read(tmp_path, workbook_with({"A90000": "2.png", "XFD2": "a note"}, {"XFD1048576": "0.0"}))
    assert [(label.page, label.place) for label in labels] == [("1.png", "sheet, row 2"), ("2.png", "sheet, row 90000")]


def strict(xml):
    for transitional, name in [("spreadsheetml/2006", "spreadsheetml"), ("officeDocument/2006", "officeDocument")]:
        xml = xml.replace(f"schemas.openxmlformats.org/{transitional}", f"purl.oclc.org/ooxml/{name}")
    return xml


@pytest.mark.parametrize(
    ("workbook", "cause"),
    [
        ({"values": {"B2": "=K1"}}, "row 2: the writer is a formula with no result"),
        ({"values": {"B2": 1234}, "formats": {"B2": "00-00"}}, "row 2: the writer is in the format 00-00"),
        ({"values": {"B2": 1.25}, "formats": {"B2": "0.0"}}, "row 2: the writer is in the format 0.0"),
        ({"values": {}, "edit": lambda xml: xml.partition("</sheetData>")[0]}, "damaged"),
        ({"values": {}, "edit": strict}, "Strict Open XML"),
    ],
)
def test_a_workbook_that_cannot_be_read_names_the_cause(tmp_path, workbook, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, workbook_with(**workbook))
