from pathlib import Path

from job import Job, run
from writerid.report.publishing import publish


def main(job: Job) -> None:
    publish(Path(job.input.report).parent, Path(job.output.folder), job.params.captions)


run(main)
