from job import Job, run
from writerid.arrays import Array, load_arrays, save_arrays
from writerid.evaluation.beyond import tables
from writerid.evaluation.beyond.tallied import Tallied
from writerid.evaluation.evidence import evidence_metrics
from writerid.files import write_csv
from writerid.hand.model import Model

QUESTIONED = {
    name: (tables.AMOUNTS | tables.ALTERED)[name] for name in ("two-lines", "line", "word", "thicker", "150dpi")
}


def main(job: Job) -> None:
    model, answers = Model.load(job.input.model), load_arrays(job.input.answers)
    rows: list[tables.Record] = []
    ratios: dict[str, Array] = {}
    for dataset, *files in zip(job.params.datasets, job.input.tallies, job.input.listings, strict=True):
        name, tallied = dataset["dataset"], Tallied.load(*files)
        log10_lr, _, same = everything = tables.all_pairs(model, tallied)
        ratios |= {f"same/{name}": log10_lr[same], f"different/{name}": log10_lr[~same]}
        kinds = [("pages", "All pairs", everything)]
        if name == job.params.test:
            kinds.append(("pooled", "A page against the others pooled", tables.pooled_pairs(model, tallied)))
            kinds += [
                (key, text, tables.questioned_pairs(answers, tallied.pages, key)) for key, text in QUESTIONED.items()
            ]
        for condition, title, pairs in kinds:
            rows += list(
                tables.records(evidence_metrics(*pairs), condition=condition, title=f"{name}: {title}", **dataset)
            )
    write_csv(job.output.table, tables.COLUMNS, rows)
    save_arrays(job.output.ratios, **ratios)


run(main)
