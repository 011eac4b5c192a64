"""Our counterparts of the journal paper's Figures 1, 2 and 4."""

from collections.abc import Mapping

import numpy as np
from matplotlib.patches import Ellipse

from writerid.arrays import load_arrays
from writerid.background.background import Background
from writerid.background.gmm import Gmm
from writerid.background.statistics import accumulate
from writerid.background.ubm import fit_ubm
from writerid.datasets.listing import read_listing
from writerid.datasets.synthetic import draw_page
from writerid.encoding.map_adaptation import adapted_means, adapted_variances
from writerid.experiments.paths import Params
from writerid.features.descriptors import Extractor
from writerid.ink.otsu import binarise
from writerid.report.plots import COLOURS, figure


def adaptation(path: str, relevance: float) -> None:
    random = np.random.default_rng(0)
    centres = np.array([[0, 0], [5, 1], [2, 5], [8, 5]])
    training = random.normal(centres.repeat(400, axis=0), (0.9, 0.7))
    page = random.normal(np.array([[1.2, 0.9], [6.0, 0.1]]).repeat([250, 40], axis=0), 0.4)
    ubm = fit_ubm(training, len(centres))
    statistics = accumulate(ubm, page)
    adapted = Gmm(ubm.weights, adapted_means(ubm, statistics, relevance), adapted_variances(ubm, statistics, relevance))
    with figure(path, 6, 4) as axes:
        axes.plot(*training.T, ".", color="0.8", markersize=3, label="Training descriptors")
        axes.plot(*page.T, ".", color=COLOURS[1], markersize=3, label="One page's descriptors")
        for gmm, style in (ubm, {"linestyle": "--"}), (adapted, {"color": COLOURS[0], "linewidth": 2}):
            for mean, variances in zip(gmm.means, gmm.variances, strict=True):
                axes.add_patch(Ellipse(mean, *4 * np.sqrt(variances), fill=False, zorder=3, **style))
        axes.set(aspect="equal", xticks=[], yticks=[], title=f"Synthetic points, r = {relevance:g}")
        axes.legend(loc="lower right", markerscale=3, fontsize="small")


def stages(path: str, background_file: str, extractor: Params, relevance: float) -> None:
    background, describer = Background.of(load_arrays(background_file)), Extractor(**extractor)
    grey = draw_page(writer=1, page=1, lines=2)
    binary = binarise(grey)
    points = describer.points(binary)
    descriptors = np.vstack(list(describer.describe(binary, points)))
    x, ubm = background.projection(descriptors), background.ubm
    shifts = (adapted_means(ubm, accumulate(ubm, x), relevance) - ubm.means) / np.sqrt(ubm.variances)
    with figure(path, 8, 8.5, rows=5) as (scan, ink, sift, components, vector):
        for axes, picture, title in (scan, grey, "A synthetic page"), (ink, binary, "Otsu's ink"):
            axes.imshow(picture, cmap="gray", vmin=0, vmax=255)
            axes.set_title(title)
        sift.imshow(descriptors[:: len(descriptors) // 300].T, cmap="Greys", aspect="auto", interpolation="nearest")
        sift.set_title(f"Some of its {len(descriptors):,} SIFT descriptors, one to a column")
        components.scatter(*points.T, c=ubm.posteriors(x).argmax(axis=1) % 20, cmap="tab20", s=1, linewidths=0)
        components.set(xlim=ink.get_xlim(), ylim=ink.get_ylim(), aspect="equal")
        components.set_title("The contour points, coloured by their likeliest component")
        limit = np.percentile(np.abs(shifts), 99.5)
        vector.imshow(shifts.T, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest")
        vector.set_title("The supervector")
        for axes in scan, ink, sift, components, vector:
            axes.axis("off")


def sample_lines(path: str, listings: Mapping[str, str]) -> None:
    with figure(path, 9, 0.3 + 1.3 * len(listings), rows=len(listings), squeeze=False) as panels:
        for axes, (title, listing) in zip(panels[:, 0], listings.items(), strict=True):
            grey = read_listing(listing)[0].grey()
            top = int((binarise(grey) == 0).any(axis=1).argmax())
            axes.imshow(grey[top : top + 260, :2200], cmap="gray", vmin=0, vmax=255)
            axes.set(xlim=(0, 2200), ylim=(260, 0))
            axes.set_title(title, loc="left")
            axes.axis("off")
