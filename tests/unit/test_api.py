"""The Python interface gives the commands' tables, from paths and from arrays."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import writerid
from cases import answer, draw_folder, page


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    return draw_folder(tmp_path_factory.mktemp("scans"), [1, 2, 3], 2)


def test_search_gives_the_commands_tables(scans, tmp_path):
    out = answer("search", pages=scans, out=tmp_path, top=3)
    found = writerid.search(scans, top=3)
    pd.testing.assert_frame_equal(found.matches, pd.read_csv(out / "matches.csv"))
    pd.testing.assert_frame_equal(found.groups, pd.read_csv(out / "groups.csv"))
    arrays = {f"w{writer}/{number}.png": page(writer, number) for writer in (1, 2, 3) for number in (0, 1)}
    pd.testing.assert_frame_equal(writerid.search(arrays, top=3).matches, found.matches)


def test_search_on_a_list_with_labels():
    pages = [page(1, 0), page(2, 0), Image.fromarray(page(1, 1)).convert("RGB"), np.ones((50, 50))]
    labels = pd.DataFrame({"page": [0, 1, 2], "Writer": [7, None, 7]})
    found = writerid.search(pages, labels=labels, only=["0"])
    assert found.matches[["page", "match", "match_writer"]].iloc[0].tolist() == ["0", "2", "7"]
    assert set(found.matches.page) == {"0"} and found.groups is None
    assert found.pages.status.tolist() == ["ok", "ok", "ok", "skipped"]


def test_identify_takes_a_folder_or_a_mapping_of_writers(scans):
    by_folder = writerid.identify(page(2, 5), scans)
    known = {"w1": scans / "w1", "w2": [page(2, 0), scans / "w2/1.png"], "w3": np.stack([page(3, 0), page(3, 1)])}
    pd.testing.assert_frame_equal(writerid.identify(page(2, 5), known).writers, by_folder.writers)
    assert by_folder.writers.writer[0] == "w2"
    assert by_folder.verdicts.columns.tolist() == ["page", "verdict", "writer", "reason"]


def test_verify_scores_the_encoders_vectors(scans):
    result = writerid.verify(scans / "w1/0.png", page(1, 1))
    a, b = writerid.Encoder().fit_transform([page(1, 0), scans / "w1/1.png"])
    assert result.columns.tolist() == ["a", "b", "score", "log10_lr", "verdict", "reason", "population"]
    assert result.score[0] == pytest.approx(a @ b, abs=1e-5)


def test_the_encoder_works_in_a_pipeline(scans):
    paths = sorted(scans.glob("*/*.png"))
    pipeline = clone(make_pipeline(writerid.Encoder(threads=1), KNeighborsClassifier(1)))
    pipeline.fit(paths, [path.parent.name for path in paths])
    assert pipeline.predict([page(3, 5), page(1, 5)]).tolist() == ["w3", "w1"]
    with pytest.raises(writerid.InputError, match="Row 1 cannot be encoded: blank"):
        pipeline.predict([page(3, 5), np.full((50, 50), 255, np.uint8)])
