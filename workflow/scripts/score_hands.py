from job import Job, run
from writerid.arrays import load_arrays, save_arrays
from writerid.datasets.listing import documents
from writerid.encoding.stored import FORMAT_VERSION
from writerid.evaluation.beyond.tallied import Tallied
from writerid.hand.embedding import Embedding
from writerid.hand.model import Model
from writerid.hand.model_file import rebuild
from writerid.hand.sample import scores
from writerid.scoring.rerank import rerank


def main(job: Job) -> None:
    tallied = Tallied.load(job.input.tallies, job.input.listing)
    embeddings = Model.load(job.input.model).embedding, rebuild(Embedding, load_arrays(job.input.best))
    default, best = (scores(samples, samples) for samples in map(tallied.documents, embeddings))
    for path, matrix in (job.output.default, default), (job.output.best, best), (job.output.reranked, rerank(best)):
        save_arrays(path, pages=list(documents(tallied.pages)), scores=matrix, format_version=FORMAT_VERSION)


run(main)
