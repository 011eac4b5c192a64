from job import Job, run
from writerid.evaluation.tables import COLUMNS, published_figures, tabulate
from writerid.files import write_csv


def main(job: Job) -> None:
    published = published_figures(job.input.published, "table4")
    own = {key: figures for key, figures in published.items() if not figures["quoted"]}
    write_csv(job.output.table, COLUMNS, tabulate(job.params.rows, job.params.metrics, own, job.params.seed))


run(main)
