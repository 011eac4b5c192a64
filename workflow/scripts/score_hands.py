from job import Job, run
from writerid.arrays import save_arrays
from writerid.datasets.listing import documents
from writerid.encoding.stored import FORMAT_VERSION
from writerid.evaluation.beyond.tallied import Tallied
from writerid.hand.model import Model
from writerid.scoring.rerank import rerank


def main(job: Job) -> None:
    model, tallied = Model.load(job.input.model), Tallied.load(job.input.tallies, job.input.listing)
    samples, pages = tallied.documents(model.embedding), list(documents(tallied.pages))
    plain = model.scores(samples, samples)
    for path, scores in (job.output.default, plain), (job.output.best, plain), (job.output.reranked, rerank(plain)):
        save_arrays(path, pages=pages, scores=scores, format_version=FORMAT_VERSION)


run(main)
