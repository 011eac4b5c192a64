from job import Job, run
from writerid.arrays import load_arrays
from writerid.datasets.listing import read_listing
from writerid.evaluation.beyond.tables import ALTERED, AMOUNTS, COLUMNS, records, top1_records
from writerid.evaluation.scored import Scored
from writerid.files import write_csv


def main(job: Job) -> None:
    answers, pages = load_arrays(job.input.answers), read_listing(job.input.listing)
    altered, cut = (list(top1_records(answers, pages, titles, job.params.seed)) for titles in (ALTERED, AMOUNTS))
    for method in ("default", "proposed"):
        standard = {"mAP": Scored.load(job.input[method], job.input.listing).retrieval.mean("mAP")}
        altered += records(standard, method=method, condition="unaltered", title=ALTERED["unaltered"])
    for path, rows in (job.output.robustness, altered), (job.output.amounts, cut):
        write_csv(path, COLUMNS, (row | job.params.dataset for row in rows))


run(main)
