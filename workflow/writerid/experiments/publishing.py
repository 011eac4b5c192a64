"""Copies of a target's tables and figures, with an index that a git host can show."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from natsort import natsorted

from writerid.experiments.beyond.wiring import LAYOUTS
from writerid.files import read_csv, write_text
from writerid.report.grids import BY_DATASET, Layout, as_markdown, grids, table_line

SHOWS_REAL_PAGES = {"figure4"}
LEGEND = (
    "Written by `./run snakemake publish`. This project's figures are bold, with their 95% interval from resampling "
    "writers in square brackets. “pub.” is the figure that Christlein et al. published, with ours minus it in round "
    "brackets. Quoted rows are other authors' methods, as those papers give them."
)


def table_lines(table: Path, layout: Layout) -> Iterator[str]:
    records = read_csv(table)
    if not records or {"metric", "value"} <= set(records[0]):
        for grid in grids(table, layout):
            yield from [*as_markdown(grid), ""]
    else:
        yield from map(table_line, [list(records[0]), ["---"] * len(records[0]), *(list(r.values()) for r in records)])
        yield ""


def publish(report: str, destination: str, captions: Mapping[str, Mapping[str, Mapping[str, str]]]) -> None:
    results, folder = Path(report).parent, Path(destination)
    layouts = LAYOUTS if results.name == "beyond" else {}
    lines = [f"# Results of `{results.name}`", "", LEGEND, ""]
    for kind, suffix in ("tables", "csv"), ("figures", "png"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
        files = (file for file in (results / kind).glob(f"[!.]*.{suffix}") if file.stem not in SHOWS_REAL_PAGES)
        for file in natsorted(files, key=lambda file: ("table" not in file.stem, file.name)):
            shutil.copyfile(file, folder / kind / file.name)
            text = captions[kind].get(file.stem, {"title": file.stem.replace("_", " ").capitalize(), "caption": ""})
            lines += [f"## {text['title']}", "", f"{text['caption']} [File]({kind}/{file.name})".strip(), ""]
            picture = [f"![{text['title']}]({kind}/{file.name})", ""]
            lines += table_lines(file, layouts.get(file.stem, BY_DATASET)) if kind == "tables" else picture
    write_text(folder / "README.md", "\n".join(lines))
