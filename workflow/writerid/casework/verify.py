"""Weigh one writer against two, for two pages or two sets of pages."""

from collections.abc import Sequence
from pathlib import Path

from writerid.casework.intake import samples_of, skipped_pages, usable_pages, with_duplicates
from writerid.casework.results import CasePage, VerifyResult
from writerid.casework.wording import finding, verdict_of
from writerid.hand.model import Model
from writerid.pages.folders import printable


def verify(model: Model, pages: Sequence[CasePage], name_a: Path, name_b: Path) -> VerifyResult:
    a, b = usable_pages(pages, "a"), usable_pages(pages, "b")
    score, log10_lr, doubt = model.compare(samples_of(a), samples_of(b))
    both, _ = with_duplicates([*a, *b])
    reason = doubt or finding(log10_lr)
    for name, side in ("A", a), ("B", b):
        if (folders := len({page.name.rpartition("/")[0] for page in side})) > 1:
            reason = (
                f"{reason.rstrip('.')}. {name} spans {folders} folders, whose pages were all taken as one person's."
            )
    return VerifyResult(
        model,
        short_names(name_a, name_b),
        both[: len(a)],
        both[len(a) :],
        skipped_pages(pages),
        float(score),
        float(log10_lr),
        verdict_of(log10_lr),
        reason,
    )


def short_names(a: Path, b: Path) -> tuple[str, str]:
    """The last parts of the two paths, as many as it takes to tell them apart."""
    depths = range(1, max(len(a.parts), len(b.parts)))
    depth = next((depth for depth in depths if a.parts[-depth:] != b.parts[-depth:]), 1)
    return printable(Path(*a.parts[-depth:]).as_posix()), printable(Path(*b.parts[-depth:]).as_posix())
