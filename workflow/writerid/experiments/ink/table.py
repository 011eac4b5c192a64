"""The tables on finding the handwriting, on turning pages upright, and on what a layout adds."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from writerid.arrays import Array, load_arrays, under
from writerid.experiments.beyond.statistics import tallied_samples
from writerid.experiments.paths import Files, Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.method import DefaultMethod
from writerid.methods.model_file import load_as
from writerid.methods.sample import dot_scores

WELL_KEPT, CLEAN, MOSTLY_LOST = 0.9, 0.05, 0.5
FEWEST_CHARACTERS = 60


def tabulate_ink(measures: Files, models: Files, tables: Files, status: Params) -> None:
    """`status` has each table's data sets. Each set's model has seen none of its writers."""
    both = zip(measures, models, strict=True)
    figures = {Path(path).stem: dict(figures_of(load_arrays(path), model)) for path, model in both}
    for path in tables:
        rows: list[Record] = []
        for name, state in status[table := Path(path).stem].items():
            cells = {"dataset": name, "status": state, "title": name}
            found = figures.get(name, {}).get(table)
            rows += records(found, **cells) if found else [cells | {"metric": "pages", "status": "not run"}]
        write_csv(path, BEYOND_COLUMNS, rows)


def figures_of(pages: Mapping[str, Array], model: str) -> Iterator[tuple[str, dict[str, float]]]:
    righted, turned = 100 * pages["righted"].mean(), 100 * (pages["turned"] != 0).mean()
    yield "upright", {"pages": len(pages["page"]), "turned-come-upright": righted, "upright-get-turned": turned}
    if (known := ~np.isnan(pages["kept"])).any():
        kept, outside = pages["kept"][known], pages["outside"][known]
        figures = {
            "pages": known.sum(),
            "kept-median": 100 * np.median(kept),
            "pages-keeping-90": 100 * (kept >= WELL_KEPT).mean(),
            "pages-keeping-90-with-rules": 100 * (pages["plain"][known] >= WELL_KEPT).mean(),
            "outside-median": 100 * np.median(outside),
            "pages-outside-within-5": 100 * (outside <= CLEAN).mean(),
            "lost-unwarned": ((kept < MOSTLY_LOST) & ~pages["warned"][known]).sum(),
        }
        yield "ink", figures
    if "whole/found" in pages:
        yield "layouts", layout_figures(pages, load_as(DefaultMethod, model).embedding)


def layout_figures(pages: Mapping[str, Array], embedding: Embedding) -> dict[str, float]:
    """Among the pages with enough main text. A page in which no writing was found scores 0 with all."""
    enough = pages["characters"] >= FEWEST_CHARACTERS
    writers, others = pages["writer"][enough], ~np.eye(enough.sum(), dtype=bool)
    mates = (writers[:, None] == writers) & others
    figures = {"pages": enough.sum(), "with-a-mate": mates.any(axis=1).sum()}
    for name in "whole", "within":
        own, scores = under(f"{name}/", pages), np.zeros((len(enough),) * 2)
        samples = [*filter(None, tallied_samples(own, embedding))]
        scores[np.ix_(own["found"], own["found"])] = dot_scores(samples, samples)
        scores = scores[np.ix_(enough, enough)]
        best_mate, best_other = (scores.max(axis=1, where=where, initial=-np.inf) for where in (mates, others & ~mates))
        figures[f"mate-first-{name}"] = (best_mate > best_other).sum()
        figures[f"score-P5-{name}"] = np.quantile(scores[mates], 0.05)
    return figures
