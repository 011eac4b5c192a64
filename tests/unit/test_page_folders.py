"""Which files are pages, what they are called, and which row of the label sheet is theirs."""

import os
import time
import unicodedata
from pathlib import PureWindowsPath

import numpy as np
import pytest
from PIL import Image

from writerid.errors import InputError
from writerid.pages import scans as scanning
from writerid.pages.folders import ScanFile
from writerid.pages.labels import with_labels, with_writers
from writerid.pages.scans import Checksums, Scan, scans_in
from writerid.pages.sheets import Label

IMAGE = Image.fromarray(np.arange(200, dtype=np.uint8).reshape(10, 20))
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links, names of any bytes, or a time of change")


def make(root, *names, side=""):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        IMAGE.save(root / name, "PNG")
    return scans_in(root, side, Checksums(), 1)


def names(scans):
    return [scan.name for scan in scans]


def test_clutter_is_neither_pages_nor_writers(tmp_path):
    (tmp_path / "README").write_text("About these scans")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
    clutter = [
        "._p1.png",
        ".DS_Store",
        "Thumbs.db",
        "__MACOSX/anna/p1.png",
        "anna/p1.xml",
        "notes/p1.txt",
        ".git/a.png",
    ]
    scans = make(tmp_path, *clutter, "anna/p1.JPG", "anna/scan.001", "anna/scan", side="known")
    assert names(scans) == ["anna/p1.JPG", "anna/scan", "anna/scan.001"]
    assert {scan.label.writer for scan in with_writers(scans, False)} == {"anna"}


@posix_only
def test_a_format_that_cannot_be_read_is_listed(tmp_path):
    (tmp_path / "book.djvu").write_bytes(b"AT&TFORM")
    (tmp_path / "gone.png").symlink_to("nowhere")
    assert [(scan.name, bool(scan.problem)) for scan in make(tmp_path)] == [("book.djvu", True), ("gone.png", True)]


@posix_only
def test_links_are_followed_but_not_in_circles(tmp_path):
    make(tmp_path / "elsewhere", "1.png")
    make(tmp_path / "scans", "a/1.png")
    (tmp_path / "scans/b").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "scans/a/loop").symlink_to(tmp_path / "scans")
    assert names(make(tmp_path / "scans")) == ["a/1.png", "b/1.png"]


def test_only_the_pictures_of_an_output_folder_are_passed_over(tmp_path):
    files = ["out/.writerid/a.png", "out/report_files/a.png", "out/mine.png", "figures/a.png"]
    assert names(make(tmp_path, *files)) == ["figures/a.png", "out/mine.png"]


@posix_only
def test_a_name_that_is_not_utf8_can_be_written(tmp_path):
    assert names(make(tmp_path, os.fsdecode(b"M\xfcller.png"))) == ["M\\xfcller.png"]


def test_a_row_for_a_file_covers_its_pages_and_one_for_a_page_overrides_it(tmp_path):
    IMAGE.save(tmp_path / "a.tif", save_all=True, append_images=[IMAGE, IMAGE])
    scans = with_labels(make(tmp_path), [Label("a.tif#2", "bo"), Label("a.tif", "anna")], tmp_path)
    assert [(s.name, s.label.writer) for s in scans] == [("a.tif#1", "anna"), ("a.tif#2", "bo"), ("a.tif#3", "anna")]


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
@pytest.mark.parametrize(
    "row",
    [
        "Müller/σελίδα 1.png",
        "Müller\\σελίδα 1.png",
        "./Müller/σελίδα 1.png",
        "scans/Müller/σελίδα 1.png",
        "σελίδα\xa01",
    ],
)
def test_a_row_finds_its_page_however_it_is_spelled(tmp_path, on_disk, typed, row):
    name = unicodedata.normalize(on_disk, "Müller/σελίδα 1.png")
    scans = with_labels(
        make(tmp_path / "scans", name, "z.png"), [Label(unicodedata.normalize(typed, row), "w")], tmp_path
    )
    assert [(scan.name, scan.label.writer) for scan in scans] == [(name, "w"), ("z.png", "")]


def test_writers_are_text_with_one_spelling(tmp_path):
    writers = ["007", "7", "NA", "Müller", unicodedata.normalize("NFD", "Müller")]
    scans = with_writers(make(tmp_path, *(f"{writer}/1.png" for writer in writers)), True)
    assert (len(scans), len({scan.label.writer for scan in scans})) == (5, 4)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([Label("1.png", "w")], "could be .*a.1.png or .*b.1.png"),
        ([Label("a/1.png", "v"), Label("a\\1.png", "w")], "disagree"),
        ([Label("c/1.png", "w")], 'named like "a/1.png"'),
    ],
)
def test_an_ambiguous_sheet_is_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        with_labels(make(tmp_path, "a/1.png", "b/1.png"), rows, tmp_path)


def test_known_pages_without_writers_are_refused_before_encoding(tmp_path):
    with pytest.raises(InputError, match="No known page has a writer"):
        with_writers(make(tmp_path, "1.png", side="known"), False)


def test_a_row_without_a_scan_is_listed(tmp_path):
    scans = with_labels(make(tmp_path, "1.png"), [Label("1.png", "w"), Label("2.png", "w", place="row 3")], tmp_path)
    assert [scan.problem for scan in scans] == ["", "it is in the label sheet but not among the scans (row 3)"]


def test_a_name_on_both_sides_means_the_known_page(tmp_path):
    scans = make(tmp_path / "q", "1.png", side="questioned") + make(tmp_path / "k", "1.png", side="known")
    scans = with_labels(scans, [Label("1.png", "w"), Label("q/1.png", region=(15, 2, 99, 3))], tmp_path)
    assert [scan.label.writer for scan in scans] == ["", "w"]
    assert np.array_equal(scans[0].read(), np.asarray(IMAGE)[2:5, 15:])


def test_a_region_outside_the_page(tmp_path):
    (scan,) = with_labels(make(tmp_path, "1.png"), [Label("1.png", region=(20, 0, 5, 5))], tmp_path)
    with pytest.raises(InputError, match="20 x 10 pixels"):
        scan.read()


@posix_only
def test_a_file_is_hashed_again_only_if_it_changed(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(scanning, "SETTLED_NS", -(10**9))
    monkeypatch.setattr(scanning, "count_pages", lambda path: opened.append(os.path.basename(path)) or 1)  # noqa: PTH119
    folder, memo = tmp_path / "scans", tmp_path / "memo.npz"
    folder.mkdir()
    for name in ("a.png", "b.png"):
        (folder / name).write_bytes(b"one")
    first = scans_in(folder, "", Checksums(memo), 1)
    before = (folder / "b.png").stat()
    while (folder / "b.png").stat().st_ctime_ns == before.st_ctime_ns:
        (folder / "b.png").write_bytes(b"two")
    os.utime(folder / "b.png", ns=(before.st_atime_ns, before.st_mtime_ns))  # as `cp -p` would
    second = scans_in(folder, "", Checksums(memo), 1)
    assert opened == ["a.png", "b.png", "b.png"]
    assert [old.sha256 == new.sha256 for old, new in zip(first, second, strict=True)] == [True, False]


def test_a_file_that_changes_after_its_checksum_is_not_used(tmp_path):
    (scan,) = make(tmp_path, "1.png")
    IMAGE.resize((5, 5)).save(tmp_path / "1.png")
    with pytest.raises(InputError, match="changed during the run"):
        scan.read()


@posix_only
@pytest.mark.parametrize("writer", ["bo", "J. Smith", "007"])
def test_a_writer_whose_folder_is_a_dangling_link_is_listed(tmp_path, writer):
    make(tmp_path, "anna/1.png")
    for name in (writer, "anna/1.xml"):
        (tmp_path / name).symlink_to("nowhere")
    scans = with_writers(make(tmp_path, side="known"), False)
    assert {scan.label.writer: bool(scan.problem) for scan in scans} == {"anna": False, writer: True}
    assert len(scans) == 2


@pytest.mark.parametrize("row", ["scans/a/1.png", "scans\\a\\1.png", "C:\\case\\scans\\a\\1.png"])
def test_a_row_finds_its_page_by_a_windows_path(monkeypatch, row):
    monkeypatch.setattr("writerid.pages.labels.Path", PureWindowsPath)
    scans = [Scan(f"{box}/1.png", "", f"C:\\case\\scans\\{box}\\1.png") for box in "ab"]
    scans = with_labels(scans, [Label(row, "w")], PureWindowsPath("C:\\case"))
    assert [scan.label.writer for scan in scans] == ["w", ""]


def test_an_old_file_that_was_just_edited_is_not_remembered(tmp_path):
    IMAGE.save(tmp_path / "1.png")
    checksums, created = Checksums(), 0  # Windows gives this in place of the time of change
    file = ScanFile("1.png", str(tmp_path / "1.png"), (1, time.time_ns() + 10**12, created), True)
    assert checksums.compute(file)[1] == 1
    assert checksums.recall(file) is None
