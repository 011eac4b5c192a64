"""Checksum the scans once, for all the jobs that encode them."""

from job import Job, run
from writerid.casework.jobs import scans_of
from writerid.casework.request import Request


def main(job: Job) -> None:
    scans_of(Request.of(job.params.request), job.threads)


run(main)
