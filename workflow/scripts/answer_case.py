"""Search, identify, verify or train, and write the tables and the report."""

from pathlib import Path

from job import Job, run
from writerid.casework.jobs import answer
from writerid.casework.request import Request


def main(job: Job) -> None:
    answer(Request.of(job.params.request), Path(job.output.receipt), job.threads)


run(main)
