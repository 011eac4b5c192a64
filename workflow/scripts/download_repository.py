from pathlib import Path

from job import Job, run
from writerid.datasets.repositories import check_out


def main(job: Job) -> None:
    print(job.params.notice, flush=True)
    check_out(job.params.url, job.params.commit, job.params.under_mib, Path(job.output.folder), job.params.by_hand)


run(main)
