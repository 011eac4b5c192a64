"""The likelihood ratios of `verify`, on every kind of pair."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.experiments.beyond.altered import first_pages
from writerid.experiments.beyond.corpus import load_material
from writerid.experiments.beyond.holding_out import is_unseen
from writerid.experiments.beyond.measuring import Part, cells_of, measured_rows
from writerid.experiments.beyond.robustness import ALTERED, AMOUNTS
from writerid.experiments.beyond.statistics import tallied_samples
from writerid.experiments.paths import Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.doubts import SAME_SCAN, TRUSTED
from writerid.methods.method import Method
from writerid.methods.sample import Sample, pool
from writerid.metrics.evidence import evidence_metrics

QUESTIONED = "two-lines", "line", "word", "thicker", "felt", "pencil", "150dpi", "100dpi"
SHARED = "unaltered", "line", "pencil", "felt", "150dpi", "100dpi", "72dpi", "ruled", "jpeg"
TITLES = ALTERED | AMOUNTS

Ratios = tuple[Array, Array, Array]  # flat: the log10 LR, whether it is trusted, and whether the writer is the same


def tabulate_evidence(rows: Sequence[Params], altered: str, evidence: str, conditions: str, ratios: str) -> None:
    """The first row is the test set, which `altered` is of."""
    table, shared, arrays = list[Record](), list[Record](), dict[str, Array]()
    for row, parts in measured_rows(rows):
        log10_lr, _, same = pairs = _joined(_among(part.method, part.documents, part.writers) for part in parts)
        table += records(evidence_metrics(*pairs), **cells_of(row))
        if same.any() and not same.all() and not row["condition"]:
            arrays |= {f"same/{row['dataset']}": log10_lr[same], f"different/{row['dataset']}": log10_lr[~same]}
        if row is rows[0]:
            for condition, title, pairs in _unlike_sides(parts[0], altered):
                table += records(evidence_metrics(*pairs), **cells_of(row, condition, title))
        for condition, pairs in _altered_alike(parts[0], altered) if row is rows[0] else _copied_alike(row, parts):
            figures = {name: v for name, v in evidence_metrics(*pairs).items() if name == "different-LR>10"}
            shared += records(figures, **cells_of(row, condition) | {"title": TITLES[condition], "status": "run"})
    write_csv(evidence, BEYOND_COLUMNS, table)
    write_csv(conditions, BEYOND_COLUMNS, shared)
    save_arrays(ratios, **arrays)


def _unlike_sides(part: Part, altered: str) -> Iterator[tuple[str, str, Ratios]]:
    """Pairs across alphabets. Then each writer's first page against the others: pooled, and one by one, it altered."""
    method, pages, samples = part.method, part.stored.pages, np.array(part.samples)
    writers, languages = np.array([(page.writer, page.language) for page in pages]).T
    if (one := languages == languages[0]).any() and not one.all():
        sides = samples[one], samples[~one], writers[one], writers[~one]
        yield "alphabets", "Across alphabets", _between(method, *sides)
    first = first_pages(pages)
    pooled = [pool(samples[~first & (writers == writer)].tolist()) for writer in writers[first]]
    yield "pooled", "A page against the others pooled", _between(method, samples[first], pooled, *[writers[first]] * 2)
    for condition in QUESTIONED:
        questioned, theirs = _found(
            tallied_samples(load_arrays(altered, f"{condition}/"), method.embedding), writers[first]
        )
        yield condition, TITLES[condition], _between(method, questioned, samples[~first], theirs, writers[~first])


def _altered_alike(part: Part, altered: str) -> Iterator[tuple[str, Ratios]]:
    """The writers' first pages, which also share their text."""
    for condition in SHARED:
        samples = tallied_samples(load_arrays(altered, f"{condition}/"), part.method.embedding)
        yield condition, _among(part.method, *_found(samples, np.arange(len(samples))))


def _copied_alike(row: Params, parts: Sequence[Part]) -> Iterator[tuple[str, Ratios]]:
    """The copies in a source's corpus, under the models that left their writers out."""
    if not row["corpus"]:
        return
    material, pages = load_material([row["corpus"]], [row["listing"]], [{"population": ""}])
    masks = [np.array([is_unseen(u, row["dataset"], page.writer) for page in pages]) for u in row["models"].values()]
    for condition in SHARED:
        found = []
        for part, unseen in zip(parts, masks, strict=True):
            held = material.corpus[unseen & material.corpus.labelled & (material.corpus.versions == condition)]
            if len(held.pages):
                found.append(
                    _among(part.method, part.method.embedding.samples(held.statistics, held.letters), held.writers)
                )
        if found:
            yield condition, _joined(found)


def _found(samples: Sequence[Sample | None], writers: Array) -> tuple[list[Sample], Array]:
    return [*filter(None, samples)], np.array([*compress(writers, samples)])


def _among(method: Method, samples: list[Sample], writers: Array) -> Ratios:
    return _between(method, samples, samples, writers, writers, np.tri(len(samples), k=-1, dtype=bool))


def _between(
    method: Method, a: Iterable[Sample], b: Iterable[Sample], ours: Array, theirs: Array, used: Array | bool = True
) -> Ratios:
    """Two scans of one writer's very same writing are no pair."""
    evidence, same = method.evidence(list(a), list(b)), ours[:, None] == theirs
    pairs = used & ~(same & (evidence.doubts == SAME_SCAN))
    return evidence.log10_lr[pairs], evidence.doubts[pairs] == TRUSTED, same[pairs]


def _joined(parts: Iterable[Ratios]) -> Ratios:
    log10_lr, trusted, same = map(np.concatenate, zip(*parts, strict=True))
    return log10_lr, trusted, same
