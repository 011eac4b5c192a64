"""Every page of a data set against every other, under `default` and `best`."""

from writerid.datasets.listing import documents
from writerid.experiments.beyond.statistics import StoredStatistics
from writerid.experiments.paths import Files
from writerid.experiments.scored import export
from writerid.methods.default.method import DefaultMethod
from writerid.methods.model_file import load_as
from writerid.methods.sample import dot_scores
from writerid.scoring.rerank import rerank


def score_hands(models: Files, statistics: str, listing: str, scores: Files) -> None:
    """`scores` has a file for each model, then one for the last model's re-ranked."""
    stored = StoredStatistics.load(statistics, listing)
    samples = [stored.documents(stored.samples(load_as(DefaultMethod, model).embedding)) for model in models]
    plain = [dot_scores(each, each) for each in samples]
    for path, matrix in zip(scores, [*plain, rerank(plain[-1])], strict=True):
        export(path, list(documents(stored.pages)), scores=matrix)
