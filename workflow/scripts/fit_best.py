from job import Job, run
from writerid.arrays import load_arrays, save_arrays
from writerid.config.beyond import Recipe
from writerid.hand.corpus import Corpus
from writerid.hand.model_file import flatten
from writerid.hand.training import fit_embedding


def main(job: Job) -> None:
    embedding = fit_embedding(Corpus(**load_arrays(job.input.corpus)), Recipe(**job.params.recipe))
    save_arrays(job.output.embedding, **flatten(embedding))


run(main)
