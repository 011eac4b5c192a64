"""What released versions stored still opens, and the encoder changes only with its version."""

import json
import shutil
from functools import partial

import numpy as np
import pandas as pd
import pytest
import yaml

from cases import ROOT, answer, page, save, tables
from writerid.arrays import load_arrays
from writerid.collection import store as stores
from writerid.collection.store import Store
from writerid.config.beyond import Beyond
from writerid.datasets.listing import ListedPage, write_listing
from writerid.experiments.scored import Scored
from writerid.files import read_csv
from writerid.methods import versions
from writerid.methods.default.method import DefaultMethod
from writerid.methods.model_file import METHODS, MODEL_FORMAT, SHIPPED, load_method, save_model
from writerid.pages import scans as scanning
from writerid.pages.grey import Page
from writerid.pages.images import read_page

RELEASED = ROOT / "tests/released"
FORMAT_1, MODEL = RELEASED / "format-1", RELEASED / "format-1/model.npz"


@pytest.fixture
def found(tmp_path):
    """A copy of the frozen output folder, and a function that searches into it again."""
    scans, out = (shutil.copytree(FORMAT_1 / name, tmp_path / name) for name in ("scans", "found"))
    return out, lambda **settings: answer("search", **{"pages": scans, "model": MODEL, "out": out} | settings)


@pytest.fixture
def encoded(monkeypatch):
    """The shape of each page that gets encoded."""
    shapes, divide = [], DefaultMethod.divide
    monkeypatch.setattr(DefaultMethod, "divide", lambda self, ink: shapes.append(ink.binary.shape) or divide(self, ink))
    return shapes


def folders(out):
    return [path.name for path in out.glob(".writerid/store/v1/*")]


def assert_same_matches(ours, frozen):
    pd.testing.assert_frame_equal(pd.read_csv(ours), pd.read_csv(frozen), atol=1e-3)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("picture", ["plain.png", "poor.jpg", "full.png"])
def test_the_encoder_gives_the_vectors_of_its_version(name, picture):
    """If you meant to change them: raise ENCODER_VERSION, and save the new values as a further file."""
    sample, _ = load_method(MODEL, name).encode(read_page(RELEASED / "encoder" / picture).grey)
    golden = load_arrays(RELEASED / f"encoder/vectors-{versions.ENCODER_VERSION}.npz")[f"{name}/{picture}"]
    np.testing.assert_allclose(sample.vector[::8], golden[:-3], atol=1e-4)
    np.testing.assert_allclose([sample.noise, sample.letters, sample.novelty], golden[-3:], rtol=1e-3)


def test_the_shipped_model_is_of_todays_format_and_encoder():
    arrays = load_arrays(SHIPPED)
    assert (arrays["format"], arrays["encoder"]) == (MODEL_FORMAT, versions.ENCODER_VERSION)


def test_the_shipped_model_was_fitted_by_todays_recipe():
    beyond, shipped = Beyond(**yaml.safe_load((ROOT / "config/beyond.yaml").read_bytes())["beyond"]), load_method()
    assert (shipped.recipe, shipped.origin.population) == (beyond.recipe, beyond.population)
    assert all(any(source.population in name for name in shipped.populations) for source in beyond.sources.values())


@pytest.mark.parametrize(("number", "version"), [(1, "default 1-50324266"), (2, "default 2-87d8fee0")])
def test_an_earlier_model_keeps_its_name_every_parameter_and_its_ratios(number, version, tmp_path):
    frozen = shutil.copytree(RELEASED / f"format-{number}", tmp_path / "frozen")
    model = [load_method(frozen, name) for name in METHODS]
    assert {(each.origin.population, each.origin.encoder) for each in model} == {("twelve synthetic writers", number)}
    assert model[0].version == version
    save_model(tmp_path / "saved.npz", model)
    saved = {array.tobytes() for array in load_arrays(tmp_path / "saved.npz").values()}
    assert all(array.tobytes() in saved for array in load_arrays(frozen / "model.npz").values() if array.ndim)

    [store] = map(Store, frozen.glob("found/.writerid/store/v1/*"))
    pages = store.load({key for _, index in store.indexes() for key in index}).values()
    samples = [each.sample for each in pages if each.sample]
    expected = np.load(frozen / "log10-ratios.npy")
    for each in model[0], load_method(tmp_path / "saved.npz"):
        np.testing.assert_allclose(each.evidence(samples, samples).unbounded, expected, atol=1e-4)


def test_the_pages_that_a_model_of_format_2_encoded_gain_their_passages_once(tmp_path, encoded):
    frozen, scans = (shutil.copytree(RELEASED / name, tmp_path / name) for name in ("format-2", "format-1/scans"))
    search = partial(answer, "search", pages=scans, model=frozen, out=frozen / "found")
    assert_same_matches(search() / "matches.csv", RELEASED / "format-2/found/matches.csv")
    save(scans / "new.png", page(2, 7))
    encoded.clear()
    again = tables(search())
    assert len(encoded) == 1
    assert again["matches.csv"] == tables(search(out=tmp_path / "fresh"))["matches.csv"]


def test_a_report_says_that_a_model_is_from_an_earlier_encoder(tmp_path):
    a, b = (save(tmp_path / f"{number}.png", page(1, number)) for number in range(2))
    for model in MODEL, None:
        report = (answer("verify", a=a, b=b, model=model, out=tmp_path / "out") / "report.html").read_text("utf-8")
        assert ("earlier encoder" in report) == (model == MODEL)


def test_a_model_of_format_1_keeps_its_exemplar_svms(found):
    assert_same_matches(found[1](method="paper") / "matches.csv", FORMAT_1 / "paper-matches.csv")


def test_an_output_folder_of_format_1_is_encoded_again_and_keeps_its_answer(found, encoded):
    out, search = found
    before = folders(out)
    search()
    assert len(encoded) == 7 and len(folders(out)) == 1 and folders(out) != before
    ours, frozen = (pd.read_csv(folder / "matches.csv").query("rank == 1") for folder in (out, FORMAT_1 / "found"))
    pd.testing.assert_frame_equal(ours, frozen, atol=0.05)
    assert all(row["page"].startswith(f"w{row['group']}/") for row in read_csv(out / "groups.csv"))
    frozen = pd.read_csv(FORMAT_1 / "found/pages.csv")
    pd.testing.assert_frame_equal(pd.read_csv(out / "pages.csv")[frozen.columns], frozen, rtol=0.1)


def test_another_model_neither_takes_a_store_nor_removes_it(found, tmp_path):
    out, search = found
    before = folders(search())
    search(pages=save(tmp_path / "other.png", page(9, 0)), model=None)
    assert set(before) < set(folders(out))


def test_only_new_goes_on_from_a_search_of_format_1(found, tmp_path):
    save(tmp_path / "scans/new.png", page(2, 7))
    assert {row["page"] for row in read_csv(found[1](only_new=True) / "matches.csv")} == {"new.png"}


@pytest.mark.parametrize(("name", "value"), [("ENCODER_VERSION", 99), ("ENCODING_LIBRARIES", {"OpenCV": "9"})])
def test_another_encoder_or_opencv_replaces_the_store(found, encoded, monkeypatch, name, value):
    out, search = found
    before = folders(search())
    monkeypatch.setattr(stores, name, value)
    encoded.clear()
    [after] = folders(search(top=3))
    assert len(encoded) == 7 and [after] != before
    assert value in json.loads((out / ".writerid/store/v1" / after / "label.json").read_text()).values()


def test_another_decoder_encodes_only_the_pages_that_it_reads_differently(found, encoded, monkeypatch):
    out, search = found
    before = {path.name for path in search().glob("report_files/*.png")}

    def read_differently(path, frame):
        grey = read_page(path, frame).grey
        return Page(grey[:200] if path.endswith("w1/0.png") else grey)

    monkeypatch.setattr(stores, "reader_versions", lambda: {"Pillow": "99"})
    monkeypatch.setattr(scanning, "read_page", read_differently)
    encoded.clear()
    search(top=3), search(top=4)
    assert len(encoded) == 2 and len(list(out.glob("**/packs/*.npz"))) == 1
    assert not any(out.glob("**/checksums-v1.npz"))
    # The report marks places by a picture's name, so the changed page must not keep its own.
    after = {path.name for path in out.glob("report_files/*.png")}
    assert len(after - before) == len(before - after) == 1


def test_an_export_of_format_1_gives_its_figure_and_has_the_arrays_of_todays(demo, tmp_path):
    names = load_arrays(FORMAT_1 / "export/scores.npz")["pages"].tolist()
    write_listing(tmp_path / "pages.csv", [ListedPage(name, name, name[:3], document=name) for name in names])
    scored = Scored.load(FORMAT_1 / "export/scores.npz", tmp_path / "pages.csv")
    assert scored.retrieval.mean("mAP") == pytest.approx(94.16, abs=0.01)
    for kind in "scores", "encodings":
        frozen, today = map(
            load_arrays, [FORMAT_1 / f"export/{kind}.npz", demo / f"results/{kind}/synthetic/proposed.npz"]
        )
        assert {(n, a.dtype.kind, a.ndim) for n, a in frozen.items()} <= {
            (n, a.dtype.kind, a.ndim) for n, a in today.items()
        }
        assert today["format_version"] == frozen["format_version"]
