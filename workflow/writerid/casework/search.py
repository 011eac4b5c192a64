"""Each page's closest pages, and groups of likely the same hand."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from writerid.arrays import Array
from writerid.casework.intake import samples_of, skipped_pages, usable_pages, with_duplicates
from writerid.casework.results import CasePage, SearchResult, Suspect
from writerid.casework.review import review, suspects
from writerid.errors import InputError
from writerid.hand.model import Model
from writerid.hand.sample import Sample, column
from writerid.scoring import adaptation, grouping, ranking

ROWS_IN_A_BLOCK = 512


def search(
    model: Model,
    pages: Sequence[CasePage],
    top: int,
    adapt: bool,
    exclude_same: str | None,
    only: Collection[str] | None,
    threads: int,
) -> SearchResult:
    """With `only`, just the pages of those names are ranked, and none are grouped.

    A scan counts once however many copies it has. Each copy gets its matches and its group, and is no page's match.
    """
    usable, firsts = with_duplicates(usable_pages(pages, ""))
    originals, row_of = np.unique(firsts, return_inverse=True)
    distinct = [usable[index] for index in originals]
    samples = samples_of(distinct)
    plain = np.stack([sample.vector for sample in samples])
    vectors = adaptation.adapt(plain, threads) if adapt and model.method == "default" else plain
    documents = documents_of(distinct, exclude_same)
    queries = np.array([n for n, page in enumerate(usable) if only is None or page.name in only], dtype=int)
    rows, query_rows = np.unique(row_of[queries], return_inverse=True)
    top = min(top, len(distinct))

    def score_rows(wanted: Array) -> Iterator[tuple[int, Array]]:
        for start in range(0, len(wanted), ROWS_IN_A_BLOCK):
            block = wanted[start : start + ROWS_IN_A_BLOCK]
            exemplars = [samples[row] for row in block]
            scores = model.scores(exemplars, samples) if model.has_negatives else vectors[block] @ vectors.T
            yield from zip(block.tolist(), scores, strict=True)

    if model.has_negatives:
        matches, scores = best_of_rows(score_rows(rows), documents, top)
    else:
        matches, scores = ranking.nearest(vectors, max(top, grouping.NEIGHBOURS), rows, documents, threads)
    neighbours = None if exclude_same else (matches, scores)
    groups = groups_of(model, samples, plain, vectors, neighbours, threads) if only is None else None
    matches, scores = matches[:, :top], scores[:, :top]

    writers = [page.writer for page in distinct]
    reviewed = review(score_rows(np.array([row for row in rows if writers[row]], dtype=int)), writers, documents)
    doubted = [] if groups is None else suspects(writers, groups, reviewed)
    return SearchResult(
        model=model,
        pages=usable,
        skipped=skipped_pages(pages),
        queries=queries,
        matches=np.where(matches < 0, -1, originals[matches])[query_rows],
        scores=scores[query_rows],
        groups=None if groups is None else groups[row_of],
        vectors=vectors if len(distinct) == len(usable) else vectors[row_of],
        adapted=vectors is not plain,
        accuracy=reviewed.accuracy,
        suspects=[
            *(Suspect(int(originals[s.page]), s.likely_writer, int(originals[s.closest])) for s in doubted),
            *copies_with_another_label(usable, firsts),
        ],
    )


def groups_of(
    model: Model,
    samples: Sequence[Sample],
    plain: Array,
    vectors: Array,
    neighbours: tuple[Array, Array] | None,
    threads: int,
) -> Array:
    if model.method == "paper":
        residuals = model.paper.directions(samples).reshape(vectors.shape)
        groups = adaptation.group_supervectors(residuals, column(samples, "noise"), threads)
    else:
        # Even with --no-adapt: the hands of a large collection in an unfamiliar script would run together.
        adapted = adaptation.adapt(plain, threads) if vectors is plain else vectors
        linking = grouping.PLAIN if adapted is plain else grouping.ADAPTED
        groups = grouping.group(adapted, threads, neighbours if adapted is vectors else None, linking)
    # Typed pages are alike, but in nobody's hand.
    return by_size(np.where(column(samples, "printed"), -1 - np.arange(len(samples)), groups))


def best_of_rows(rows: Iterator[tuple[int, Array]], documents: Array, top: int) -> tuple[Array, Array]:
    matches, scores = [], []
    for page, row in rows:
        row = np.where(documents == documents[page], -np.inf, row)
        best = np.argsort(-row, kind="stable")[:top]
        matches.append(np.where(np.isfinite(row[best]), best, -1))
        scores.append(row[best])
    return np.array(matches, dtype=int).reshape(-1, top), np.array(scores).reshape(-1, top)


def documents_of(pages: Sequence[CasePage], exclude_same: str | None) -> Array:
    """A number for each page. Pages with the same number never match; one with an empty cell has its own."""
    if exclude_same is None:
        return np.arange(len(pages))
    columns = {name.lower(): name for page in pages for name in page.columns}
    if heading := columns.get(exclude_same.lower()):
        names = [page.columns.get(heading, "") for page in pages]
    elif exclude_same == "folder":
        names = [page.name.rpartition("/")[0] or "." for page in pages]
    elif exclude_same == "file":
        names = [page.sha256 for page in pages]
    else:
        choices = ", ".join(["folder", "file", *columns.values()])
        raise InputError(f'--exclude-same "{exclude_same}" is not a column of the label sheet. Choose from: {choices}.')
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(name or index, len(numbers)) for index, name in enumerate(names)])


def by_size(groups: Array) -> Array:
    """Numbered from 1, the largest first, and equal ones in the order of their first pages."""
    _, firsts, labels, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes)))[labels] + 1


def copies_with_another_label(pages: Sequence[CasePage], firsts: Sequence[int]) -> Iterator[Suspect]:
    for index, first in enumerate(firsts):
        if pages[index].writer and pages[first].writer not in ("", pages[index].writer):
            yield Suspect(index, pages[first].writer, first)
