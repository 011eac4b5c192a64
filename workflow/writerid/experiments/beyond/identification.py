"""How often `identify` names the right writer, turns a known writer away, or names a stranger."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from writerid.experiments.beyond.measuring import Part, cells_of, measured_rows
from writerid.experiments.paths import Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.doubts import SAME_SCAN
from writerid.methods.sample import pool
from writerid.methods.verdict import verdict_on

FEW_WRITERS = 5
LINE_UPS, DRAWS, STRANGERS = (1, FEW_WRITERS, 100), 100, 20
OUTCOMES = "known-named", "known-misnamed", "known-none", "strangers-none", "strangers-named"


def tabulate_identification(rows: Sequence[Params], table: str, seed: int) -> None:
    """Percentages of the known writers' pages, and of the strangers'. What is missing from 100 was inconclusive."""
    found: list[Record] = []
    for row, parts in measured_rows(rows):
        outcomes = Counter(outcome for part in parts for outcome in _outcomes(part, np.random.default_rng(seed)))
        for size in LINE_UPS:
            totals = {name: outcomes[size, name.split("-")[0]] for name in OUTCOMES}
            rates = {name: 100 * outcomes[size, name] / total for name, total in totals.items() if total}
            cells = cells_of(row, title=f"{size} known")
            found += records(rates, **cells | {"condition": "-".join(filter(None, [row["condition"], str(size)]))})
    write_csv(table, BEYOND_COLUMNS, found)


def _outcomes(part: Part, random: np.random.Generator) -> Iterator[tuple[int, str]]:
    """Random writers are known by half their documents, rounded up. Their others are questioned, and strangers'."""
    names, writers = np.unique(part.writers, return_inverse=True)
    hands = [random.permutation(np.flatnonzero(writers == writer)) for writer in range(len(names))]
    shown = [own[: (len(own) + 1) // 2] for own in hands]
    evidence = part.method.evidence(part.documents, [pool([part.documents[row] for row in own]) for own in shown])
    copied = part.method.evidence(part.documents, part.documents).doubts == SAME_SCAN
    for size in (size for size in LINE_UPS if size < len(names)):
        for known in (random.permutation(len(names))[:size] for _ in range(DRAWS)):
            line_up, exemplars = names[known].tolist(), np.concatenate([shown[writer] for writer in known])
            theirs = [row for writer in known[:STRANGERS] for row in hands[writer][len(shown[writer]) :][:2]]
            for row in [*theirs, *random.permutation(np.flatnonzero(~np.isin(writers, known)))[:STRANGERS]]:
                if not copied[row, exemplars].any():
                    figures = (array[row, known] for array in (evidence.scores, evidence.unbounded, evidence.doubts))
                    verdict, who = verdict_on(line_up, *figures), "known" if writers[row] in known else "strangers"
                    wrong = who == "known" and verdict.writer not in ("", names[writers[row]])
                    yield from ((size, who), (size, f"{who}-{'misnamed' if wrong else verdict.verdict}"))
