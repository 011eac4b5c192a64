import os
import random
import signal
import subprocess
import time

import numpy as np
import pytest

from workflows import SMALL, command, figures, needs_icdar, snakemake
from writerid.datasets.listing import read_listing
from writerid.ink.otsu import binarise
from writerid.methods.default.corpus import writer_numbers
from writerid.methods.method import Origin
from writerid.methods.model_file import load_method
from writerid.methods.packed import packed
from writerid.methods.paper import fit_paper


def table(directory):
    return (directory / "results/headline/tables/headline.csv").read_text()


@needs_icdar
@pytest.mark.long
def test_icdar_2013_comes_close_to_the_paper(tmp_path):
    snakemake(tmp_path, "headline", "--config", "data=../shared/data")
    ours = figures(tmp_path, "headline", "headline")
    for method, least in {"proposed": (97.7, 79.5), "proposed+esvm": (99.4, 87.3)}.items():
        assert ours["icdar2013", method, "S-1"] >= least[0] and ours["icdar2013", method, "mAP"] >= least[1]
    assert np.load(tmp_path / "results/scores/icdar2013/proposed.npz")["scores"].shape == (1000, 1000)


def test_train_fits_the_very_method_that_the_rules_run(small_headline, monkeypatch):
    monkeypatch.chdir(small_headline)
    training, test = (read_listing(f"results/pages/{name}.csv") for name in ("synthetic-train", "synthetic"))
    changes = {"components": SMALL["components"], "descriptors": 24_000, "complexity": None}
    recipe, pages = load_method(name="paper").recipe.model_copy(update=changes), [page.grey for page in training]
    writers = writer_numbers([page.writer for page in training])
    method = fit_paper(packed(pages, binarise, 1), writers, recipe, Origin(""), seed=0, threads=1)
    samples = [method.encode(page.grey())[0] for page in test]
    expected = np.load("results/scores/synthetic/proposed+esvm.npz")["scores"]
    np.testing.assert_allclose(method.scores(samples, samples), expected, atol=1e-3)


@pytest.mark.long
def test_cores_and_chunks_do_not_change_the_table(small_headline, tmp_path):
    snakemake(tmp_path, "headline", "--cores", "1", config=SMALL | {"chunk_pages": 13})
    assert table(tmp_path) == table(small_headline)


@pytest.mark.long
def test_both_back_ends_give_the_same_table(small_headline, tmp_path):
    snakemake(tmp_path, "results/headline/tables/headline.csv", config=SMALL | {"backend": "vlfeat"})
    ours, theirs = (figures(directory, "headline", "headline") for directory in (small_headline, tmp_path))
    for method in "proposed", "proposed+esvm":
        a, b = (
            np.load(each / f"results/scores/synthetic/{method}.npz")["scores"] for each in (small_headline, tmp_path)
        )
        assert np.allclose(a, b, atol=0.003)
        # VLFeat's square roots are approximate, which can swap two pages that all but tie.
        assert ours["synthetic", method, "mAP"] == pytest.approx(theirs["synthetic", method, "mAP"], abs=1)
        assert ours["synthetic", method, "S-1"] == theirs["synthetic", method, "S-1"]


def test_killed_runs_and_two_at_once_end_in_the_same_table(small_headline, tmp_path):
    moments = random.Random(0)
    arguments, quiet = command(tmp_path, "headline", config=SMALL), {"stderr": subprocess.DEVNULL}
    for _ in range(6):
        run = subprocess.Popen(arguments, start_new_session=True, **quiet)
        time.sleep(moments.uniform(0.8, 2.2))
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    assert [run.wait() for run in [subprocess.Popen(arguments, **quiet) for _ in range(2)]] == [0, 0]
    assert table(tmp_path) == table(small_headline)


@pytest.mark.parametrize(
    "setting, message",
    [
        ("relevence=32", "there is no key relevence. Did you mean relevance?"),
        ("relevance=-1", "relevance is -1: Input should be greater than or equal to 0"),
        ("encoding=sv-wmc", "use ssr with sv-wmc"),
        ("sampling=edges", "names the sampling edges, but has only contour, dense, keypoint"),
        ("data=nowhere", "Point `data` at the folder"),
    ],
)
def test_a_bad_setting_stops_before_any_job(tmp_path, setting, message):
    assert message in snakemake(tmp_path, "headline", "--config", setting, succeeds=False)
    assert not (tmp_path / "results").exists()
