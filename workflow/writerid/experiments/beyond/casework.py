"""What `verify`, `identify` and `search` would say of each data set, as three tables."""

from pathlib import Path

from sklearn.metrics import adjusted_rand_score

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.collection.searching import Searchable
from writerid.experiments.beyond.evidence import all_pairs, first_page_pairs
from writerid.experiments.beyond.identification import few_known, half_known, verdict_rates
from writerid.experiments.beyond.statistics import StoredStatistics
from writerid.experiments.paths import Files, Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.default.method import DefaultMethod
from writerid.methods.model_file import load_as
from writerid.metrics.evidence import evidence_metrics
from writerid.metrics.retrieval import retrieve


def tabulate_casework(
    model: str, answers: str, statistics: Files, listings: Files, tables: Files, ratios: str, status: Params, seed: int
) -> None:
    """The first data set is the test set, which `answers` are of."""
    method = load_as(DefaultMethod, model)
    rows: dict[str, list[Record]] = {Path(table).stem: [] for table in tables}
    log10_ratios: dict[str, Array] = {}
    for listing, stored in zip(listings, map(StoredStatistics.load, statistics, listings), strict=True):
        name, is_test, pages = Path(listing).stem, listing == listings[0], stored.pages
        samples, documents = stored.samples(method.embedding), stored.documents(method.embedding)
        writers = stored.document_writers
        log10_lr, _, same = everything = all_pairs(method, documents, writers)
        log10_ratios |= {f"same/{name}": log10_lr[same], f"different/{name}": log10_lr[~same]}
        kinds = [("pages", "All pairs", everything)]
        kinds += first_page_pairs(method, pages, samples, load_arrays(answers)) if is_test else []
        found = [("evidence", condition, title, evidence_metrics(*pairs)) for condition, title, pairs in kinds]

        for size, cases in [("half", half_known(pages))] * is_test + [("five", few_known(pages, seed))]:
            rates = verdict_rates(method, pages, samples, cases)
            found.append(("identification", size, f"{size} of the writers known", rates))

        collection = Searchable(method, documents, adapts=True, threads=1)
        retrieval, groups = retrieve(collection.vectors @ collection.vectors.T, writers), collection.groups()
        grouped = {"ARI": adjusted_rand_score(writers, groups), "groups": groups.max(), "writers": len(set(writers))}
        found.append(("grouping", "pages", "All pages", {key: retrieval.mean(key) for key in ("S-1", "mAP")} | grouped))
        for table, condition, title, figures in found:
            cells = {"dataset": name, "status": status[name], "condition": condition, "title": f"{name}: {title}"}
            rows[table] += records(figures, **cells)
    for table in tables:
        write_csv(table, BEYOND_COLUMNS, rows[Path(table).stem])
    save_arrays(ratios, **log10_ratios)
