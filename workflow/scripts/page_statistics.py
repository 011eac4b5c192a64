from pathlib import Path

from job import Job, run
from writerid.arrays import save_arrays
from writerid.background.model import Background
from writerid.datasets.listing import read_listing
from writerid.encoding.chunks import chunk_statistics
from writerid.features.descriptors import Extractor


def main(job: Job) -> None:
    backgrounds = {Path(path).stem: Background.load(path) for path in job.input.backgrounds}
    pages, extractor = read_listing(job.input.listing), Extractor(**job.params.extractor)
    arrays = chunk_statistics(pages, int(job.wildcards.chunk), job.params.chunks, extractor, backgrounds, job.threads)
    save_arrays(job.output.statistics, **arrays)


run(main)
