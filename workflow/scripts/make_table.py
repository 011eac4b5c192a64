from job import Job, run
from writerid.evaluation.tables import COLUMNS, published_figures, tabulate
from writerid.files import write_csv


def main(job: Job) -> None:
    published = published_figures(job.input.published, job.params.published_as)
    write_csv(job.output.table, COLUMNS, tabulate(job.params.rows, job.params.metrics, published, job.params.seed))


run(main)
