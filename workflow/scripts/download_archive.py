from pathlib import Path

from job import Job, run
from writerid.datasets.archives import fetch


def main(job: Job) -> None:
    print(job.params.notice, flush=True)
    fetch(job.params.url, job.params.sha256, Path(job.output.folder), job.params.by_hand)


run(main)
