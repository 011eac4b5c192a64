"""The look that all figures share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from writerid.files import PathLike, atomic

# Okabe and Ito's colours, which colour-blind readers can tell apart
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
FURTHER = [to_hex(matplotlib.color_sequences["tab20b"][4 * hue + shade]) for shade in (0, 2) for hue in range(5)]
METHODS = "proposed", "proposed+esvm", "default", "best", "sv2014", "fisher2014", "vlad2014"  # one colour each
STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS + FURTHER),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "legend.frameon": False,
    "text.parse_math": False,  # titles come from the config
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
}


def colours_of(methods: Iterable[str]) -> dict[str, str]:
    """The project's main methods have the same colours in every figure. The others get further ones in turn."""
    ours = dict(zip(METHODS, COLOURS, strict=True))
    further = cycle(FURTHER)
    return {method: ours.get(method) or next(further) for method in methods}


@contextmanager
def figure(path: PathLike, width: float, height: float, rows: int = 1, columns: int = 1, **grid: Any) -> Iterator[Any]:
    """Yield the axes of a figure, in inches, and save it afterwards, also as a PDF beside `path`."""
    with matplotlib.rc_context(STYLE):
        canvas = Figure(figsize=(width, height), layout="constrained")
        yield canvas.subplots(rows, columns, **grid)
        with atomic(path) as partial:
            canvas.savefig(partial, dpi=110, metadata={"Software": None})
        with atomic(Path(path).with_suffix(".pdf")) as partial:
            canvas.savefig(partial, dpi=200, metadata={"CreationDate": None})
