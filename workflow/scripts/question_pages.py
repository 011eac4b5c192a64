from job import Job, run
from writerid.arrays import load_arrays, save_arrays
from writerid.evaluation.beyond.robustness import question
from writerid.evaluation.beyond.tallied import Tallied
from writerid.hand.model import Model


def main(job: Job) -> None:
    model, tallied = Model.load(job.input.model), Tallied.load(job.input.tallies, job.input.listing)
    samples, paper_vectors = tallied.samples(model.embedding), load_arrays(job.input.encodings)["encodings"]
    save_arrays(job.output.answers, **question(tallied.pages, model, samples, paper_vectors, job.threads))


run(main)
