"""What lasts from one search to the next: confirmed hands, the groups' numbers and the tables."""

import shutil

import numpy as np
import pytest

import writerid
from cases import answer, draw_folder, page, save, tables
from writerid.arrays import unit_rows
from writerid.collection.grouping import group
from writerid.collection.naming import numbering
from writerid.errors import InputError
from writerid.files import read_csv


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searched")
    answer("search", pages=draw_folder(folder / "scans", [2, 4, 7], 2), out=folder / "out")
    return folder


@pytest.fixture
def case(searched, tmp_path):
    shutil.copytree(searched, tmp_path, dirs_exist_ok=True)
    return {"pages": tmp_path / "scans", "out": tmp_path / "out"}


def groups(out):
    return {row["page"].removesuffix(".png"): row["group"] for row in read_csv(out / "groups.csv")}


def sheet(case, text):
    (path := case["out"] / "confirmed.csv").write_text(text, "utf-8")
    return path


def test_added_scans_renumber_no_group(case):
    before = groups(case["out"])
    draw_folder(case["pages"], [17], 3)
    save(case["pages"] / "w7/2.png", page(7, 2))
    assert groups(answer("search", **case)) == before | {"w7/2": "3"} | {f"w17/{n}": "4" for n in range(3)}


def test_a_number_follows_most_of_its_pages_and_is_never_given_again():
    earlier = {"a": 1, "b": 1, "c": 1, "d": 2, "e": 3, "": 5}
    expected = {"a": 7, "b": 1, "c": 1, "d": 2, "e": 2, "f": 6, "": 7}
    assert numbering({"a": 1, "b": 2, "c": 2, "d": 3, "e": 3, "f": 4}, earlier, fixed={4: 6}) == expected


def test_confirmed_hands_join_part_and_name_the_groups(case):
    rows = "page,Hand\nw2/0.png,Müller\nw4/0.png,Mu\u0308ller\nw7/0.png,1\nw7/1.png,=x\ngone.png,1\n"
    found = groups(answer("search", **case, confirmed=sheet(case, rows)))
    assert len({found["w2/0"], found["w4/0"]}) == 1 and found["w2/0"].endswith("ller")
    assert (found["w7/0"], found["w7/1"]) == ("1", "'=x") and "1" not in (found["w2/1"], found["w4/1"])
    assert "gone.png" in (case["out"] / "summary.txt").read_text("utf-8")


def test_a_group_has_its_number_again_once_it_is_no_longer_confirmed(case):
    before = groups(case["out"])
    assert groups(answer("search", **case, confirmed=sheet(case, "page,hand\nw4/0.png,Bo\n")))["w4/1"] == "Bo"
    for rows in "", "w2/0.png,#N/A\nw7/0.png,#N/A\n":
        assert groups(answer("search", **case, confirmed=sheet(case, f"page,hand\n{rows}"))) == before


def test_a_page_joins_its_confirmed_hand_in_python():
    found = writerid.search([page(2, 0), page(2, 1), page(7, 0)], confirmed={"0": "Ann"}).groups
    assert found.group.tolist() == ["Ann", "Ann", 2] and found.confidence[0] == 1 > found.confidence[1]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("page,writer\nw2/0.png,Ann\n", 'needs a column "hand"'),
        ("page,hand\nw2/0.png,Ann\nw2/0.png,Bo\n", "disagree"),
        ("page,hand\nw2/0.png,Ann\ncopy.png,Bo\n", "the same writing"),
    ],
)
def test_a_sheet_that_cannot_hold_is_refused(case, rows, words):
    shutil.copy(case["pages"] / "w2/0.png", case["pages"] / "copy.png")
    with pytest.raises(InputError, match=words):
        answer("search", **case, confirmed=sheet(case, rows))


@pytest.mark.parametrize("seed", range(8))
def test_no_chain_of_pages_joins_two_confirmed_hands(seed):
    random = np.random.default_rng(seed)
    vectors = unit_rows(random.normal(size=(3, 50))[np.arange(40) % 3] + 0.3 * random.normal(size=(40, 50)))
    confirmed = np.where(random.random(40) < seed / 7, random.integers(0, 4 + 9 * (seed % 2), 40), -1)
    labels, given = group(vectors.astype(np.float32), confirmed=confirmed), confirmed >= 0
    assert ((labels[:, None] == labels) == (confirmed[:, None] == confirmed))[given][:, given].all()
    assert seed or len(set(labels)) == 3


def test_like_leaves_the_tables_of_the_search_in_place(case, tmp_path):
    before, sample = tables(case["out"]), save(tmp_path / "letter.png", page(7, 5))
    out = answer("search", **case, like=sample)
    assert {row["page"] for row in read_csv(out / "hits.csv")[:2]} == {"w7/0.png", "w7/1.png"}
    assert tables(out)["groups.csv"] == before["groups.csv"]
    assert tables(answer("search", **case)) == before
