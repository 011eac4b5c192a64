"""A label sheet from a spreadsheet gives the clean sheet's rows, or a message that names the cause."""

import datetime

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
        ("page,x,y\n1.png,1,2\n", "needs all of the columns"),
        ("page,x,y,width,height\n1.png,0,0,1.200,30\n", "row 2: the region"),
        ("page,x,y,width,height\n1.png,0,0,,30\n", "row 2: the region"),
        ("page,x,y,width,height\n1.png,0,0,0,30\n", "row 2: the region"),
    ],
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
