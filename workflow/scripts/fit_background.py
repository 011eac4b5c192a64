import numpy as np

from job import Job, run
from writerid.background.model import fit_background


def main(job: Job) -> None:
    sample = np.load(job.input.sample, mmap_mode="c")
    fit_background(np.asarray(sample), **job.params.model, threads=job.threads).save(job.output.background)


run(main)
