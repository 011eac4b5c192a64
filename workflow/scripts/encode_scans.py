"""Encode one job's share of the scans into the store."""

from job import Job, run
from writerid.casework.jobs import encode_share
from writerid.casework.request import Request


def main(job: Job) -> None:
    encode_share(Request.of(job.params.request), int(job.wildcards.share), job.threads)


run(main)
