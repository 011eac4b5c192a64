"""What a study is given: mistakes in its config, and files of vectors."""

import numpy as np
import pytest
from scipy.stats import permutation_test
from sklearn.linear_model import Ridge

from cases import ROOT
from writerid.arrays import unit_rows
from writerid.background.gmm import Gmm
from writerid.config.experiments import OF_DESCRIPTORS, OF_STATISTICS
from writerid.config.settings import Settings, with_defaults
from writerid.datasets.listing import ListedPage, write_listing
from writerid.encoding.encodings import ENCODINGS, generalised_max_pooling
from writerid.errors import InputError
from writerid.experiments.methods import given_file
from writerid.experiments.plan import Plan
from writerid.experiments.study.importing import import_vectors
from writerid.metrics.bootstrap import paired_p_value

CLAIM = {"text": "", "section": "", "dataset": "icdar2013", "first": "proposed", "second": "fishr"}


def plan_of(folder, config):
    return Plan(Settings.checked(with_defaults(config, ROOT / "config")), folder, folder, True)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"encoding": "fishr"}, "the encoding fishr"),
        ({"claims": [CLAIM]}, "the method fishr"),
        ({"study": {"tables": ["mine"]}}, "the table mine"),
        ({"study": {"baseline": "ours"}}, "the method ours"),
        ({"methods": {"ours": {"title": "Ours"}}}, "under another title"),
        ({"methods": {"ours": {"vectors": {"icdar": "a.npz"}}}}, "the data set icdar"),
        ({"methods": {"ours": {"vectors": {"icdar2013": "a.npz"}, "components": 9}}}, "would have no effect"),
        ({"methods": {"ours": {"encoding": "yours:pool"}}}, "no module yours"),
        ({"methods": {"ours": {"sampling": "mine:hgo"}}}, "defines only: hog"),
    ],
)
def test_a_mistake_is_found_while_planning(tmp_path, config, words):
    (tmp_path / "mine.py").write_text("import absent\ndef hog(page): ...")
    with pytest.raises(InputError, match=words):
        plan_of(tmp_path, config)


@pytest.mark.parametrize(
    ("file", "dataset", "words"),
    [
        ("a.npz", "icdar2013-train", "no file of vectors"),
        ("b.npz", "icdar2013", "does not exist"),
        ("a.npz", "icdar2013", "and has: pages, vectors"),
        ("results/encodings/icdar2013/ours.npz", "icdar2013", "Move it"),
    ],
)
def test_a_file_is_checked_while_planning(tmp_path, monkeypatch, file, dataset, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results/encodings/icdar2013").mkdir(parents=True)
    for name in "a", "results/encodings/icdar2013/ours":
        np.savez(name, pages=["x"], vectors=[[1]])
    plan = plan_of(tmp_path, {"methods": {"ours": {"vectors": {"icdar2013": file}}}})
    with pytest.raises(InputError, match=words):
        given_file("ours", plan.methods["ours"], dataset, tmp_path)


@pytest.mark.parametrize(
    ("pages", "words"),
    [
        (["b", r"C:\scans\a.tif"], ""),
        (["b.tif"], "1 missing, such as a.tif"),
        (["a", "b", "c"], "1 not in the data set, such as c"),
        (["a", "b", "x/a.tif"], "1 repeated, such as a.tif"),
        (np.array(["a", "b"], object), "Python objects"),
    ],
)
def test_pages_are_matched_by_name(tmp_path, pages, words):
    given, listing, out = (tmp_path / name for name in ("given.npz", "pages.csv", "out.npz"))
    write_listing(listing, [ListedPage(name, name, "w", document=name) for name in ("a.tif", "b.tif")])
    np.savez(given, pages=pages, encodings=3 * np.eye(len(pages)))
    if words:
        with pytest.raises(InputError, match=words):
            import_vectors(given, listing, out)
    else:
        import_vectors(given, listing, out)
        assert np.load(out)["encodings"].tolist() == [[0, 1], [1, 0]]


def test_the_config_knows_every_encoding():
    assert set(ENCODINGS) == {*OF_STATISTICS, *OF_DESCRIPTORS}


@pytest.mark.parametrize("seed", range(3))
def test_the_p_value_is_scipys_on_the_writers_totals(seed):
    gains = np.random.default_rng(seed).normal(0.3, 1, (12, 3))
    exact = permutation_test([gains.sum(axis=1)], np.sum, permutation_type="samples").pvalue
    assert paired_p_value(gains.ravel(), np.arange(36) // 3) == pytest.approx(exact, abs=0.02)


def test_generalised_max_pooling_is_a_ridge_regression_on_ones():
    x = np.random.default_rng(0).normal(size=(60, 4))
    ubm = Gmm(np.full(2, 0.5), np.array([np.zeros(4), np.full(4, 99)]), np.ones((2, 4)))
    expected = Ridge(alpha=5, fit_intercept=False).fit(unit_rows(x), np.ones(60)).coef_
    np.testing.assert_allclose(generalised_max_pooling(ubm, x, 5)["m"], [expected, np.zeros(4)], atol=1e-6)
