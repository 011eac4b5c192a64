from job import Job, run
from writerid.arrays import load_arrays
from writerid.config.beyond import Beyond
from writerid.evaluation.beyond.ablation import ablate
from writerid.evaluation.beyond.tables import COLUMNS, Record, records
from writerid.evaluation.beyond.tallied import Tallied
from writerid.files import write_csv
from writerid.hand.corpus import Corpus


def main(job: Job) -> None:
    beyond, corpus = Beyond(**job.params.beyond), Corpus(**load_arrays(job.input.corpus))
    train, *others = status = job.params.status
    collections = dict(zip(others, map(Tallied.load, job.input.tallies, job.input.listings), strict=True))
    rows: list[Record] = []
    for name, ablation in beyond.ablations.items():
        for dataset, metric, value in ablate(ablation, beyond.recipe, train, corpus, collections, job.params.seed):
            rows += records({metric: value}, dataset=dataset, method=name, title=ablation.title, status=status[dataset])
    write_csv(job.output.table, COLUMNS, rows)


run(main)
