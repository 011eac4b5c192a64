from job import Job, run
from writerid.evaluation.claims import COLUMNS, judge
from writerid.files import write_csv


def main(job: Job) -> None:
    write_csv(job.output.table, COLUMNS, judge(job.params.claims, job.params.seed))


run(main)
