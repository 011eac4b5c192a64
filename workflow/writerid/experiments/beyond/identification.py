"""How often `identify` names the right writer, turns a known writer away, or names a stranger."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from writerid.datasets.listing import ListedPage
from writerid.methods.method import Method
from writerid.methods.sample import Sample
from writerid.methods.verdict import judge

FEW_WRITERS, DRAWS, STRANGERS_PAGES = 5, 100, 20

LineUp = tuple[list[int], dict[str, list[int]]]  # the rows of the questioned pages, and of each known writer's


def half_known(pages: list[ListedPage]) -> Iterator[LineUp]:
    """Every second writer is known by all pages but the first. Every writer's first page is questioned."""
    rows = _rows_by_writer(pages)
    yield [own[0] for own in rows.values()], {writer: own[1:] for writer, own in list(rows.items())[::2]}


def few_known(pages: list[ListedPage], seed: int) -> Iterator[LineUp]:
    """Five random writers are known by half their documents. The rest are questioned, with pages of strangers."""
    random, rows = np.random.default_rng(seed), _rows_by_writer(pages)
    documents = {writer: sorted({pages[row].document for row in own}) for writer, own in rows.items()}
    candidates = [writer for writer in rows if len(documents[writer]) > 1]
    for _ in range(DRAWS):
        known, questioned = {}, []
        for writer in random.permutation(candidates)[:FEW_WRITERS].tolist():
            shown = random.permutation(documents[writer])[: len(documents[writer]) // 2]
            known[writer] = [row for row in rows[writer] if pages[row].document in shown]
            questioned += [row for row in rows[writer] if row not in known[writer]]
        strangers = [row for row, page in enumerate(pages) if page.writer not in known]
        yield questioned + random.permutation(strangers)[:STRANGERS_PAGES].tolist(), known


def verdict_rates(
    method: Method, pages: list[ListedPage], samples: list[Sample], cases: Iterator[LineUp]
) -> dict[str, float]:
    """Percentages of the known writers' pages, and of the strangers'. What is missing from 100 was inconclusive."""
    counts: Counter[str] = Counter()
    for questioned, known in cases:
        exemplars = {writer: [samples[row] for row in rows] for writer, rows in known.items()}
        verdicts = judge(method, [samples[row] for row in questioned], exemplars).verdicts
        for row, verdict in zip(questioned, verdicts, strict=True):
            who = "known" if pages[row].writer in known else "strangers"
            wrong = who == "known" and verdict.writer not in ("", pages[row].writer)
            counts.update([who, f"{who}-{'misnamed' if wrong else verdict.verdict}"])
    outcomes = ("known-named", "known-misnamed", "known-none", "strangers-none", "strangers-named")
    return {name: 100 * counts[name] / total for name in outcomes if (total := counts[name.split("-")[0]])}


def _rows_by_writer(pages: list[ListedPage]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, page in enumerate(pages):
        rows.setdefault(page.writer, []).append(row)
    return rows
