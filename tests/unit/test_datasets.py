import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from pydantic import BaseModel, ValidationError

import miniature
from miniature import page, saved, write_files
from writerid.config.datasets import Archive, Dataset, Datasets
from writerid.datasets.cropping import handwritten_field
from writerid.datasets.labelling import list_pages
from writerid.datasets.listing import documents, read_listing, write_listing
from writerid.datasets.sources import locate
from writerid.errors import InputError

ROOT = Path(__file__).parents[2]
CONFIG = yaml.safe_load((ROOT / "config/datasets.yaml").read_text())
SHARED = ROOT.parent / "shared/data"
PNG = saved(page(1, 1, 0), "PNG")


def shipped(name, **changes):
    return Dataset(**CONFIG["datasets"][name] | changes)


def listed(folder, **keys):
    return list_pages(Dataset(title="Mine", folder=str(folder), **keys).model_dump(), folder)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared/data")
@pytest.mark.parametrize(
    ("name", "counts"),
    {
        "icdar2013": (1000, 1000, 250),
        "icdar2013-train": (400, 400, 100),
        "iam": (664, 664, 287),
        "khatt-lines": (1633, 487, 297),
        "wills": (45, 45, 20),
        "latin-manuscripts": (55, 55, 10),
    }.items(),
)
def test_real_sets_have_their_pages_documents_and_writers(name, counts):
    dataset = shipped(name)
    pages = list_pages(dataset.model_dump(), locate(name, dataset, SHARED, may_download=False).folder)
    assert (len(pages), len(documents(pages)), len({page.writer for page in pages})) == counts


def test_cvl_of_full_size_splits_as_in_both_papers(tmp_path):
    training, test = [*range(1, 27), 50], range(151, 434)
    names = [f"{w:04}-{text}-cropped.tif" for w in [*training, *test] for text in "1234678"[: 7 if w <= 50 else 5]]
    write_files(tmp_path, dict.fromkeys(names, b""))
    for name, writers in {"cvl-train": training, "cvl": test, "cvl-poster": {*training, *test} - {431}}.items():
        assert {int(page.writer) for page in list_pages(shipped(name).model_dump(), tmp_path)} == set(writers)


def test_a_missing_benchmark_page_is_traced_to_its_writer(tmp_path):
    write_files(tmp_path, {f"00{writer}_{text}.tif": b"" for writer in "123" for text in "1234"})
    (tmp_path / "002_3.tif").rename(tmp_path / "002_3 copy.tif")
    with pytest.raises(InputError, match="needs 12 pages by 3 writers.* 11 pages.*002_3 copy.tif. Writer 002 has 3"):
        list_pages(shipped("icdar2013", pages=12, writers=3).model_dump(), tmp_path)


def test_a_broken_page_is_an_error_that_names_it(tmp_path):
    write_files(tmp_path, {"a_1.png": PNG[:2000]})
    with pytest.raises(InputError, match="a_1.png.*cut short.*No page of a data set is skipped"):
        listed(tmp_path, pattern=r"(?P<writer>\w)_\d\.png")[0].grey()


def test_a_set_to_place_says_where_from_where_to_and_what_is_there(tmp_path):
    (tmp_path / "KHATT_v1").mkdir()
    with pytest.raises(InputError, match=rf"belongs in {tmp_path}/khatt, .*it holds KHATT_v1.*Register"):
        locate("khatt", shipped("khatt"), tmp_path, may_download=True)


def test_pages_placed_by_hand_are_no_rule_s_output(tmp_path):
    assert locate("cvl", shipped("cvl"), tmp_path, may_download=True).made_by_rule
    (tmp_path / "cvl").mkdir()
    assert not locate("cvl", shipped("cvl"), tmp_path, may_download=True).made_by_rule


def test_own_set_by_name_pattern(tmp_path):
    two_pages = saved(page(1, 1, 0), save_all=True, append_images=[page(2, 1, 0)])
    clutter = dict.fromkeys(["007/._1.png", "__MACOSX/7/1.png", "Thumbs.db", "7/1.xml"], b"")
    write_files(tmp_path / "set", {"007/1.png": PNG, "7/1.png": PNG, "=1+1/ü.tif": two_pages} | clutter)
    pages = listed(tmp_path / "set", pattern="(?P<writer>[^/]+)/[^/]+")
    expected = [("007/1.png", "007"), ("7/1.png", "7"), ("=1+1/ü.tif#1", "=1+1"), ("=1+1/ü.tif#2", "=1+1")]
    assert [(each.page, each.writer) for each in pages] == expected
    assert (pages[3].grey() == np.asarray(page(2, 1, 0))).all()
    write_listing(tmp_path / "listing.csv", pages)
    assert read_listing(tmp_path / "listing.csv") == pages


def test_a_collection_holds_its_small_pages_with_their_layouts(tmp_path):
    files = ["a/data/one/1.jpg", "a/data/one/2.jpg", "b/data/fr/bnf-naf-1992/3.jpg", "b/data/fr/bnf-naf-1992/4.jpg"]
    others = ["a/logo.png", "a/data/one/1.xml", "a/data/one/1.chocomufin.xml", "a/data/one/2.chocomufin.xml"]
    write_files(tmp_path, dict.fromkeys(files + others, b"") | {"a/data/one/large.jpg": bytes(4 << 20)})
    pages = list_pages(shipped("papers", pages=4, writers=3).model_dump(), tmp_path)
    assert [each.writer for each in pages] == ["one", "one", "bnf-naf-1992/3.jpg", "bnf-naf-1992/4.jpg"]
    assert [each.layout for each in pages] == [str(tmp_path / "a/data/one/1.xml"), "", "", ""]


def test_a_new_or_changed_layout_changes_the_listing(tmp_path):
    write_files(tmp_path, {"wills/a/1.png": PNG})
    wills, states = shipped("wills"), set()
    for layouts in ({}, {"layouts/wills/a/1.xml": b"<alto/>"}, {"layouts/wills/a/1.xml": b"<alto></alto>"}):
        write_files(tmp_path, layouts)
        source = locate("wills", wills, tmp_path, may_download=False)
        states |= {source.fingerprint, *list_pages(wills.model_dump(), source.folder)}
    assert len(states) == 6


def test_own_set_by_label_sheet(tmp_path):
    sheet = "Page;Writer;Language;document;x;y;width;height\na.png;NA;dutch;1;10;20;300;100\nb.png;Bo;;1\nc.png;Bo;;1"
    write_files(tmp_path, dict.fromkeys(["a.png", "b.png", "c.png"], PNG) | {"labels.csv": sheet.encode("utf-8-sig")})
    pages = listed(tmp_path, sheet="labels.csv", language="latin")
    assert [(each.writer, each.language) for each in pages] == [("NA", "dutch"), ("Bo", "latin"), ("Bo", "latin")]
    assert list(documents(pages).values()) == [[0], [1, 2]]
    assert (pages[0].grey() == pages[1].grey()[20:120, 10:310]).all()


@pytest.mark.parametrize(
    ("rows", "message"),
    [("a.png,Al", "no writer for 1 of the 2 pages.*b.png"), ("a.png,Al\nb.png,Bo\nc.png,Cy", "c.png.*row 4")],
)
def test_a_sheet_and_its_folder_must_agree(rows, message, tmp_path):
    write_files(tmp_path, {"a.png": PNG, "b.png": PNG, "labels.csv": f"page,writer\n{rows}".encode()})
    with pytest.raises(InputError, match=message):
        listed(tmp_path, sheet="labels.csv")


def test_own_descriptors_are_listed_without_the_scans_beside_them(tmp_path):
    write_files(tmp_path, {"a_1.npy": b"", "._a_1.npy": b"", "a_1.png": PNG})
    (only,) = listed(tmp_path, pattern=r"(?P<writer>\w)_\d\.npy", descriptors=True)
    assert (only.page, only.writer, only.holds_descriptors) == ("a_1.npy", "a", True)


@pytest.mark.parametrize("degrees", [0, 0.8, -0.8])
def test_an_iam_form_is_cropped_to_exactly_its_handwriting(degrees):
    def turned(image):
        turn = cv2.getRotationMatrix2D((320, 310), degrees, 1)
        return cv2.warpAffine(image, turn, image.shape[::-1], borderValue=245)

    form = miniature.iam_form(1, 1)
    handwriting = np.full_like(form, 245)
    field = slice(miniature.IAM_FIELD[0] + 3, miniature.IAM_FIELD[1] - 3)
    handwriting[field] = form[field]
    assert (handwritten_field(turned(form)) < 128).sum() == (turned(handwriting) < 128).sum()


def test_a_form_without_rules_is_refused():
    with pytest.raises(InputError, match="lacks the rules"):
        handwritten_field(np.asarray(page(1, 1, 0)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pattern": r"\d+"}, "needs a group"),
        ({"pattern": "(?P<writer>"}, "not a regular expression"),
        ({"sheet": "labels.csv"}, "either"),
        ({"folder": None}, "folder"),
        ({"train": "typo"}, "data set typo"),
        ({"archive": "typo"}, "archive typo"),
        ({"descriptors": True}, "both or neither"),
        ({"patern": ""}, "patern"),
    ],
)
def test_a_wrong_description_is_refused(change, message):
    class Config(BaseModel):
        archives: dict[str, Archive]
        datasets: Datasets

    mine = {"title": "Mine", "folder": "mine", "pattern": "(?P<writer>.)"}
    Config(archives=CONFIG["archives"], datasets=CONFIG["datasets"] | {"mine": mine})
    with pytest.raises(ValidationError, match=message):
        Config(archives=CONFIG["archives"], datasets=CONFIG["datasets"] | {"mine": mine | change})


def test_listing_needs_only_the_standard_library():
    subprocess.run(
        [sys.executable, "-S", "-c", "import writerid.datasets.labelling"], cwd=ROOT / "workflow", check=True
    )
