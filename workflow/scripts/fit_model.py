import numpy as np

from job import Job, run
from writerid.arrays import load_arrays
from writerid.background.model import Background
from writerid.config.beyond import Recipe
from writerid.hand.corpus import Corpus
from writerid.hand.model import Model
from writerid.hand.model_file import rebuild
from writerid.hand.paper import PaperMethod
from writerid.hand.streams import Stream
from writerid.hand.training import fit_calibrated


def main(job: Job) -> None:
    recipe, sift = Recipe(**job.params.recipe), job.params.paper_sift
    streams = rebuild(list[Stream], load_arrays(job.input.streams))
    fitted = fit_calibrated(Corpus(**load_arrays(job.input.corpus)), recipe, job.params.seed)
    stream = Stream(Background.load(job.input.background), False, sift["bins"][0], sift["blur"], sift["window"])
    paper = PaperMethod(stream, job.params.relevance, negatives=np.zeros((0, 0)))
    Model(recipe, streams, *fitted, paper, job.params.population).save(job.output.model)


run(main)
