"""What `search` makes of each data set."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from writerid.arrays import Array
from writerid.collection.naming import runs
from writerid.collection.searching import Searchable
from writerid.experiments.beyond.measuring import Part, cells_of, measured_rows
from writerid.experiments.paths import Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.sample import first_copies
from writerid.metrics.retrieval import retrieve

COUNTS = "groups", "writers", "with-a-mate", "exactly-one-group", "joining-two"
BOOKS, HANDS_OF_A_BOOK, SHORTEST_RUN, LONGEST_RUN = 20, 5, 3, 20
Book = list[tuple[Array, str]]  # each run's rows and its writer


def tabulate_grouping(rows: Sequence[Params], table: str, seed: int) -> None:
    """Where a set is measured in two halves, the counts are added and the rest averaged."""
    found: list[Record] = []
    for row, parts in measured_rows(rows):
        halves = [_figures(part, np.random.default_rng(seed)) for part in parts]
        shared = [name for name in halves[0] if all(name in half for half in halves)]
        whole = {name: (np.sum if name in COUNTS else np.mean)([half[name] for half in halves]) for name in shared}
        found += records(whole, **cells_of(row))
    write_csv(table, BEYOND_COLUMNS, found)


def _figures(part: Part, random: np.random.Generator) -> dict[str, float]:
    distinct = np.unique(first_copies(part.documents))
    collection = Searchable(part.method, [part.documents[row] for row in distinct], adapts=True, threads=1)
    writers, groups = part.writers[distinct], collection.groups()
    retrieval = retrieve(collection.vectors @ collection.vectors.T, writers)
    grouped = {"ARI": adjusted_rand_score(writers, groups), "groups": groups.max(), "writers": len(set(writers))}
    pages = contingency_matrix(writers, groups)
    alone = (pages == pages.sum(axis=0)) & (pages == pages.sum(axis=1, keepdims=True))
    grouped |= {
        "with-a-mate": (pages.sum(axis=1) > 1).sum(),
        "exactly-one-group": (alone & (pages > 1)).sum(),
        "joining-two": ((pages > 0).sum(axis=0) > 1).sum(),
    }
    if books := [_runs_found(collection, book) for book in _books(collection.hands, writers, random)]:
        grouped["book-ARI"] = np.mean(books)
    return {key: retrieval.mean(key) for key in ("S-1", "mAP")} | grouped


def _books(vectors: Array, writers: Array, random: np.random.Generator) -> Iterator[Book]:
    """The runs of a writer and of those most like them, in random order. A writer with enough pages has several."""
    hands = [rows for writer in np.unique(writers) if len(rows := np.flatnonzero(writers == writer)) >= SHORTEST_RUN]
    if len(hands) < HANDS_OF_A_BOOK:
        return
    means = np.array([vectors[rows].mean(axis=0) for rows in hands])
    for first in random.permutation(len(hands))[:BOOKS]:
        parts = []
        for rows in (hands[hand] for hand in np.argsort(-means @ means[first])[:HANDS_OF_A_BOOK]):
            ends = random.integers(SHORTEST_RUN, LONGEST_RUN + 1, len(rows)).cumsum()
            parts += np.split(rows, ends[ends <= len(rows) - SHORTEST_RUN])
        yield [(parts[run], writers[parts[run][0]]) for run in random.permutation(len(parts))]


def _runs_found(collection: Searchable, book: Book) -> float:
    samples = [collection.samples[row] for rows, _ in book for row in rows]
    groups = Searchable(collection.method, samples, adapts=True, threads=1).groups().tolist()
    both = groups, [writer for rows, writer in book for _ in rows]
    found, true = ([number for number, (_, rows) in enumerate(runs(each)) for _ in rows] for each in both)
    return adjusted_rand_score(true, found)
