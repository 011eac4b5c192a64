"""Vectors and scores that were computed elsewhere, matched to a data set's pages by name."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath

import numpy as np

from writerid.arrays import Array, load_arrays, unit_rows
from writerid.datasets.listing import documents, read_listing
from writerid.errors import InputError
from writerid.experiments.scored import export


def import_vectors(given: str, listing: str, encodings: str) -> None:
    names, rows, vectors = _matched(given, listing, "encodings")
    export(encodings, names, encodings=unit_rows(vectors[rows].astype(np.float64)).astype(np.float32))


def import_scores(given: str, listing: str, scores: str) -> None:
    names, rows, matrix = _matched(given, listing, "scores")
    if matrix.shape[1] != len(names):
        raise InputError(f"In {given}, `scores` must have a column for each page, and has shape {matrix.shape}.")
    export(scores, names, scores=matrix[np.ix_(rows, rows)].astype(np.result_type(matrix, np.float32)))


def _matched(given: str, listing: str, key: str) -> tuple[list[str], list[int], Array]:
    """The set's pages, the row of each, and the array."""
    try:
        pages, array = (load_arrays(given, name)[""] for name in ("pages", key))
    except InputError as error:
        raise InputError(f"{given} is damaged, or holds Python objects. Save `pages` as an array of str.") from error
    if array.ndim != 2 or array.dtype.kind not in "buif" or pages.shape != array.shape[:1]:
        raise InputError(
            f"In {given}, `{key}` must have a row of numbers for each of `pages`. Its shape is {array.shape}."
        )
    # A page's score with itself is never used, and is often masked.
    if not (np.isfinite(array) | (np.eye(len(array), array.shape[1], dtype=np.bool) & (key == "scores"))).all():
        raise InputError(f"In {given}, `{key}` holds NaN or infinity.")
    names = list(documents(read_listing(listing)))
    theirs = [name.decode(errors="replace") if isinstance(name, bytes) else str(name) for name in pages.tolist()]
    return names, rows_by_name(names, theirs, given), array


def rows_by_name(names: list[str], theirs: list[str], file: str) -> list[int]:
    """A page may be named with more of its path, or without its suffix."""
    spellings = defaultdict(set)
    for name in names:
        spellings[name].add(name)
        spellings[name.removesuffix(PurePosixPath(name).suffix)].add(name)

    def meant(given: str) -> str | None:
        parts = given.replace("\\", "/").split("/")
        found = next(filter(None, (spellings.get("/".join(parts[start:])) for start in range(len(parts)))), set())
        return min(found) if len(found) == 1 else None

    counts = Counter(matched := [meant(name) for name in theirs])
    faults = {
        "missing": [name for name in names if name not in counts],
        "not in the data set": [name for name, match in zip(theirs, matched, strict=True) if match is None],
        "repeated": [name for name, count in counts.items() if name and count > 1],
    }
    if said := [f"{len(own)} {fault}, such as {own[0]}" for fault, own in faults.items() if own]:
        raise InputError(f"The pages in {file} don't match the data set's: {'; '.join(said)}.")
    row_of = {name: row for row, name in enumerate(matched)}
    return [row_of[name] for name in names]
