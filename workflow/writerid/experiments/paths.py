"""The files that several rules name, under the working directory, and the types of what rules hand to functions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Files = Sequence[str]
Params = Mapping[str, Any]  # a section of the config as plain values, which Snakemake can compare between runs
FILES_OF_A_ROW = "scores", "listing", "baseline_scores"


def listing_file(dataset: str) -> str:
    return f"results/pages/{dataset}.csv"


def scores_file(dataset: str, method: str) -> str:
    return f"results/scores/{dataset}/{method}.npz"


def encodings_file(dataset: str, method: str) -> str:
    return f"results/encodings/{dataset}/{method}.npz"


def unlisted(path: str) -> str:
    """An output with its folder as a wildcard, since Snakemake lists every rule that has none as a target."""
    top, folder, rest = path.split("/", 2)
    return f"{top}/{{folder,{folder}}}/{rest}"


def with_files(row: Mapping[str, Any]) -> dict[str, Any]:
    """A table's row, with the files that its figures come from."""
    return {**row, "scores": scores_file(row["dataset"], row["method"]), "listing": listing_file(row["dataset"])}


def files_of(rows: Iterable[Mapping[str, Any]]) -> list[str]:
    return sorted({row[key] for row in rows if row["status"] != "not run" for key in FILES_OF_A_ROW if key in row})
