"""report.html, and the folder of pictures beside it."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from writerid.files import atomic
from writerid.pages.folders import PICTURE_FOLDER
from writerid.report.case.charts import Charts
from writerid.report.case.exhibits import exhibits_of
from writerid.report.case.view import View
from writerid.report.html import picture_uri, write_page

PICTURE_NAME = re.compile(r"[0-9a-f]{32}(-detail)?\.(jpg|png)")


def write_view(view: View, folder: Path, threads: int, **context: Any) -> None:
    """An earlier report in `folder` keeps its pictures until this one has replaced it."""
    shown = [view.pages[index] for index in view.shown()]
    pictures = folder / PICTURE_FOLDER
    sources = {path.name: path for page in shown if page.pictures for path in page.pictures.files}
    embedded, linked = (sources, {}) if view.one_file else ({}, sources)
    link_pictures(linked, pictures)

    charts = Charts(pictures / "places.json")
    exhibits = exhibits_of(view, charts, threads) | {
        "embedded": {name: picture_uri(path) for name, path in embedded.items()}
    }
    if shown:
        charts.save(view.pages)
    write_page(folder / "report.html", f"case/{view.template}.html", view=view, exhibits=exhibits, **context)
    for picture in pictures.glob("*"):
        if picture.name not in linked and PICTURE_NAME.fullmatch(picture.name):
            picture.unlink()


def link_pictures(sources: Mapping[str, Path], folder: Path) -> None:
    """Hard links take no room, and outlive the store."""
    for name, source in sources.items():
        target = folder / name
        if target.exists() and size_and_time(target) == size_and_time(source):
            continue
        with atomic(target) as partial:
            try:
                os.link(source, partial)
            except OSError:  # as on a USB stick or a network share
                shutil.copy2(source, partial)


def size_and_time(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
