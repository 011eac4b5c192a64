"""Results never replace what a user wrote."""

import shutil

import pytest

from cases import answer, draw_folder, page, save, tables
from writerid.commands import search
from writerid.errors import InputError


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searched")
    answer("search", pages=draw_folder(folder / "scans", [1], 2, lines=3), out=folder / "out")
    return folder


@pytest.fixture
def case(searched, tmp_path):
    shutil.copytree(searched, tmp_path, dirs_exist_ok=True)
    return {"pages": tmp_path / "scans", "out": tmp_path / "out"}


@pytest.mark.parametrize("name", ["groups.csv", "pages.csv", "summary.txt", "report.html"])
def test_an_edited_result_stops_the_run_until_it_is_moved(case, name):
    path = case["out"] / name
    path.write_bytes(edited := path.read_bytes().replace(b"page", b"Page", 1))  # of the same size
    save(case["pages"] / "new.png", page(2, 0, lines=3))
    before = tables(case["out"])
    with pytest.raises(InputError, match=f"{name} has been changed since"):
        answer("search", **case)
    assert path.read_bytes() == edited and tables(case["out"]) == before
    path.rename(case["out"] / "mine.txt")
    assert "new.png" in tables(answer("search", **case))["groups.csv"]


def test_an_edit_made_during_the_run_is_not_removed_with_its_table(case, monkeypatch):
    groups, real = case["out"] / "groups.csv", search.search
    monkeypatch.setattr(search, "search", lambda *given: groups.write_text("mine") and real(*given))
    with pytest.raises(InputError, match="groups.csv has been changed"):
        answer("search", **case, only_new=True)
    assert groups.read_text() == "mine"


def test_a_result_that_a_crash_left_empty_is_written_again(case):
    before = tables(case["out"])
    (case["out"] / "matches.csv").write_bytes(b"")
    assert tables(answer("search", **case)) == before
