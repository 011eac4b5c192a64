from job import Job, run
from writerid.evaluation.beyond.identification import few_known, half_known, verdict_rates
from writerid.evaluation.beyond.tables import COLUMNS, Record, records
from writerid.evaluation.beyond.tallied import Tallied
from writerid.files import write_csv
from writerid.hand.model import Model


def main(job: Job) -> None:
    model = Model.load(job.input.model)
    rows: list[Record] = []
    for dataset, *files in zip(job.params.datasets, job.input.tallies, job.input.listings, strict=True):
        name, tallied = dataset["dataset"], Tallied.load(*files)
        pages, samples = tallied.pages, tallied.samples(model.embedding)
        protocols = {"half": half_known(pages)} if name == job.params.test else {}
        for condition, cases in (protocols | {"five": few_known(pages, job.params.seed)}).items():
            title = f"{name}: {condition} of the writers known"
            rows += records(verdict_rates(model, pages, samples, cases), condition=condition, title=title, **dataset)
    write_csv(job.output.table, COLUMNS, rows)


run(main)
