"""What `search` makes of each data set."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import adjusted_rand_score

from writerid.collection.searching import Searchable
from writerid.experiments.beyond.measuring import Part, cells_of, measured_rows
from writerid.experiments.paths import Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.sample import first_copies
from writerid.metrics.retrieval import retrieve

COUNTS = "groups", "writers"


def tabulate_grouping(rows: Sequence[Params], table: str) -> None:
    """Where a set is measured in two halves, the counts are added and the rest averaged."""
    found: list[Record] = []
    for row, parts in measured_rows(rows):
        halves = [_figures(part) for part in parts]
        whole = {name: (np.sum if name in COUNTS else np.mean)([half[name] for half in halves]) for name in halves[0]}
        found += records(whole, **cells_of(row))
    write_csv(table, BEYOND_COLUMNS, found)


def _figures(part: Part) -> dict[str, float]:
    distinct = np.unique(first_copies(part.documents))
    collection = Searchable(part.method, [part.documents[row] for row in distinct], adapts=True, threads=1)
    writers, groups = part.writers[distinct], collection.groups()
    retrieval = retrieve(collection.vectors @ collection.vectors.T, writers)
    grouped = {"ARI": adjusted_rand_score(writers, groups), "groups": groups.max(), "writers": len(set(writers))}
    return {key: retrieval.mean(key) for key in ("S-1", "mAP")} | grouped
