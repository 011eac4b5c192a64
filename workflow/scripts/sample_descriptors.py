import numpy as np

from job import Job, run
from writerid.datasets.listing import read_listing
from writerid.features.descriptors import Extractor, sample_descriptors
from writerid.files import atomic


def main(job: Job) -> None:
    pages, extractor = read_listing(job.input.listing), Extractor(**job.params.extractor)
    sample = sample_descriptors(pages, extractor, job.params.descriptors, int(job.wildcards.seed), job.threads)
    with atomic(job.output.sample) as partial:
        np.save(partial, sample)


run(main)
