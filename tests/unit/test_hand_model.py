"""The shipped model on synthetic pages, which it has never seen the like of."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest

from cases import answer, draw_folder, save
from writerid.arrays import load_arrays, save_arrays
from writerid.datasets.synthetic import draw_page
from writerid.errors import InputError
from writerid.ink import alterations
from writerid.methods.doubts import REASONS, SAME_SCAN
from writerid.methods.model_file import SHIPPED, load_method, save_model
from writerid.methods.sample import TRAITS, Sample, column, dot_scores, first_copies, pool
from writerid.pages.images import read_page

WRITERS = range(8)
shipped = cache(load_method)


def grey(writer, page):
    return draw_page(writer, page, lines=4, width=1200)


def encode(picture, model=None):
    model = model or shipped()
    return model.encode(picture)[0]


@cache
def sample(writer, page):
    return encode(grey(writer, page))


@pytest.mark.parametrize(
    "alter", [np.copy, alterations.thicken, *(partial(alterations.rescale, factor=f) for f in (2 / 3, 2))]
)
def test_the_writer_is_found_through_another_pen_or_resolution(alter):
    questioned = [encode(alter(grey(writer, 1))) for writer in WRITERS]
    assert dot_scores(questioned, [sample(writer, 2) for writer in WRITERS]).argmax(axis=1).tolist() == list(WRITERS)


@pytest.mark.parametrize(
    ("alter", "trait"), [(alterations.pencil, "pencil"), (partial(alterations.rescale, factor=0.27), "poorness")]
)
def test_a_shared_poor_condition_is_noticed_and_makes_no_two_writers_one(alter, trait):
    poor, clean = [encode(alter(grey(writer, 1))) for writer in WRITERS], [sample(writer, 1) for writer in WRITERS]
    ours, theirs = (column(each, "traits")[:, TRAITS.index(trait)].mean() for each in (poor, clean))
    assert ours > theirs + 0.1 and shipped().evidence(poor, poor).log10_lr.max() < 1


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_scan_saved_again_is_a_duplicate_and_another_page_is_not(method):
    pictures = grey(0, 1), grey(0, 2), alterations.compress(grey(0, 1), 75), grey(1, 1), grey(0, 2)
    assert first_copies([encode(each, shipped(name=method)) for each in pictures]).tolist() == [0, 1, 0, 3, 1]


def test_halves_that_disagree_cannot_blow_a_scrap_up():
    components, dimensions = shipped().embedding.whitening.mean.shape
    statistics = np.random.default_rng(0).normal(size=(1, 2, components, dimensions + 1))
    statistics[..., -1], statistics[:, 1, :, :-1] = 2, -0.9 * statistics[:, 0, :, :-1]
    [scrap] = shipped().embedding.samples(50 * statistics, np.array([5.0]))
    assert 1.9 < np.linalg.norm(scrap.vector) < 2


def test_duplicates_are_found_among_many_samples():
    vectors = np.random.default_rng(0).normal(size=(1200, 2048)).astype(np.float32) / 32
    vectors[[513, 700, 1199]] = vectors[[512, 3, 3]] + np.float32([[0.003], [0.003], [0.004]])
    first = first_copies([Sample(vector, 1.0, 200) for vector in vectors])
    assert {row: first[row] for row in np.flatnonzero(first != np.arange(1200))} == {513: 512, 700: 3, 1199: 3}


def test_pooling_counts_a_scan_once_and_lowers_the_noise():
    pages = [sample(0, 1), sample(0, 2)]
    pooled = pool([*pages, pages[0], replace(sample(1, 1), printed=True)])
    assert np.array_equal(pooled.vector, pool(pages).vector)
    assert (pooled.pages, pooled.letters) == (2, pages[0].letters + pages[1].letters)
    assert pooled.noise < min(page.noise for page in pages)
    assert pooled.vector @ pooled.vector == pytest.approx(1 + pooled.noise, rel=1e-4)


def test_a_scan_on_both_sides_is_no_evidence():
    model, (one, two, other) = shipped(), (sample(0, 1), sample(0, 2), sample(1, 1))
    found = model.compare([one, two], [two, one])
    assert (found.log10_lr, found.doubt) == (0, REASONS[SAME_SCAN])
    assert model.compare([one], [one, other]) == model.compare([one], [other])
    assert model.compare([one, other], [one]) == model.compare([other], [one])


def test_the_shipped_model_is_small_and_holds_no_page():
    assert SHIPPED.stat().st_size <= 15e6 and shipped(name="paper").negatives.size == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "format 99"),
        ({"encoder": 99}, "a later writerid"),
        ({"default/recipe": "{}"}, "not a writerid model"),
        ({"default/whitening/mean": np.zeros((3, 3))}, "not a writerid model"),
        ({"default/calibration/coefficients": np.full((2, 4), np.nan)}, "not a writerid model"),
    ],
)
def test_a_wrong_model_file_is_refused(tmp_path, change, message):
    save_arrays(tmp_path / "model.npz", **load_arrays(SHIPPED) | change)
    with pytest.raises(InputError, match=message):
        load_method(tmp_path / "model.npz")


def test_a_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "model.npz", format=np.array([{}]))
    with pytest.raises(InputError):
        load_method(tmp_path / "model.npz")


@pytest.mark.parametrize("labelled", [True, False])
def test_a_few_pages_train_a_model_that_ranks_but_gives_no_ratios(tmp_path, labelled):
    save(draw_folder(tmp_path / "pages", range(3), 2, lines=4) / "w0/blank.png", np.full((90, 90), 255, np.uint8))
    out = answer("train", pages=tmp_path / "pages", writers_from_folders=labelled, out=tmp_path / "model")
    model = [load_method(out, name) for name in ("default", "paper")]
    save_model(tmp_path / "again.npz", model)
    for each in model:
        assert load_method(tmp_path / "again.npz", each.name).fingerprint == each.fingerprint
        assert each.fingerprint != shipped(name=each.name).fingerprint
        a, b = ([encode(grey(writer, page), each) for writer in range(3)] for page in (5, 6))
        evidence = each.evidence(a, b)
        assert evidence.scores.argmax(axis=1).tolist() == [0, 1, 2]
        assert not evidence.log10_lr.any() and "not calibrated" in evidence.reason(0, 0)
    own = [encode(read_page(path).grey, model[0]) for path in (tmp_path / "pages").glob("*/[01].png")]
    assert first_copies(own).tolist() == list(range(6))
    assert not model[1].is_linear and model[1].recipe.complexity == shipped(name="paper").recipe.complexity


def test_training_refuses_too_few_pages(tmp_path):
    with pytest.raises(InputError, match="at least 4 pages"):
        answer("train", pages=draw_folder(tmp_path / "pages", [1], 1), out=tmp_path / "model")
