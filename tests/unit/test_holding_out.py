"""No writer is measured by a model that was fitted on them."""

import numpy as np
import yaml

from cases import ROOT
from writerid.config.beyond import Beyond, Source
from writerid.experiments.beyond.holding_out import FOLDS, is_unseen, unseen_by_each_model
from writerid.methods.default.calibrating import folds_of
from writerid.methods.default.corpus import Corpus
from writerid.methods.default.fitting import Material

BEYOND = Beyond(**yaml.safe_load((ROOT / "config/beyond.yaml").read_bytes())["beyond"])
UNSEEN = unseen_by_each_model("icdar2013-train", BEYOND.sources, BEYOND.collections, BEYOND.scripts)
WRITERS = [f"{number:04}" for number in range(200)]


def hidden(model, dataset):
    return np.array([is_unseen(UNSEEN[model], dataset, writer) for writer in WRITERS])


def test_each_writer_of_a_source_is_new_to_exactly_one_fold():
    for name, source in list(BEYOND.sources.items())[1:]:
        first, second = (hidden(fold, name) for fold in FOLDS)
        assert (first != second).all() and not hidden("default", name).any()
        assert first.mean() in (0, 1) if source.held_out == "whole" else 0.4 < first.mean() < 0.6


def test_a_script_is_left_out_whole_and_alone():
    for model, own in ("no-arabic", "khatt-lines"), ("no-medieval", "medieval"):
        assert [name for name in BEYOND.sources if hidden(model, name).any()] == [own] and hidden(model, own).all()


def test_the_calibrations_folds_split_neither_a_writer_nor_a_source_that_is_held_out_whole():
    rows = np.arange(120)
    part = Corpus(rows, rows, rows, rows // 2, rows // 6, rows, rows, rows)
    sources = [Source(population="", held_out=way) for way in ("writers", "whole", "whole")]
    halved, *whole = folds_of(Material(Corpus.joined([part] * 3), sources, []), 4, 0).reshape(3, 20, 6)
    assert (halved == halved[:, :1]).all() and set(halved.flat) == {0, 1, 2, 3}
    assert [set(each.flat) for each in whole] == [{0}, {1}]
