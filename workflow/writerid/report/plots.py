"""The look that all figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from writerid.files import PathLike, atomic

# Okabe and Ito's colours, which colour-blind readers can tell apart
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "legend.frameon": False,
    "text.parse_math": False,  # titles come from the config
}


@contextmanager
def figure(path: PathLike, width: float, height: float, rows: int = 1, columns: int = 1, **grid: Any) -> Iterator[Any]:
    """Yield the axes of a figure, in inches, and save it afterwards."""
    with matplotlib.rc_context(STYLE):
        canvas = Figure(figsize=(width, height), layout="constrained")
        yield canvas.subplots(rows, columns, **grid)
        with atomic(path) as partial:
            canvas.savefig(partial, dpi=110, metadata={"Software": None})
