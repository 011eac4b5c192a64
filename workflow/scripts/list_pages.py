from pathlib import Path

from job import Job, run
from writerid.datasets.labelling import list_pages
from writerid.datasets.listing import write_listing


def main(job: Job) -> None:
    write_listing(job.output.listing, list_pages(job.params.dataset, Path(job.params.folder)))


run(main)
