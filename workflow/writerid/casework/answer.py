"""A result in a few lines, for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from writerid.casework import wording
from writerid.casework.results import CasePage, IdentifyResult, Result, SearchResult, VerifyResult
from writerid.casework.wording import counted
from writerid.pages.scans import NO_SUCH_SCAN

LINES_OF_A_LIST = 5


def answer_of(result: Result) -> list[str]:
    if isinstance(result, SearchResult):
        lines, pages = [*search_lines(result)], result.pages
    elif isinstance(result, IdentifyResult):
        lines, pages = [*identify_lines(result)], [*result.questioned, *result.known]
    elif isinstance(result, VerifyResult):
        lines, pages = [*verify_lines(result)], [*result.a, *result.b]
    else:
        writers = {page.writer for page in result.pages} - {""}
        by = f"by {counted(len(writers), 'writer')}" if writers else "with no writers named"
        lines, pages = [f"Trained on {counted(len(result.pages), 'page')} {by}."], result.pages
        if not result.model.calibration:
            lines.append(
                "The model ranks pages but gives no likelihood ratios: too few writers have two pages or more."
            )
    return [*lines, *set_aside_lines(pages, result.skipped)]


def shortened(lines: Sequence[str], table: str) -> list[str]:
    more = len(lines) - LINES_OF_A_LIST
    return [f"  {line}" for line in lines[:LINES_OF_A_LIST]] + [f"  ... and {more:,} more in {table}"] * (more > 0)


def search_lines(result: SearchResult) -> Iterator[str]:
    pages = result.pages
    if result.groups is None:
        yield f"Ranked {counted(len(result.queries), 'new page')} among {len(pages):,}."
        rows = zip(result.queries, result.matches[:, :1].ravel(), strict=False)
        closest = [f"{pages[page].name} is closest to {pages[match].name}" for page, match in rows if match >= 0]
        yield from shortened(closest, "matches.csv")
        yield "The tables now cover only new pages. Run without --only-new for all the matches, and for groups.csv."
    else:
        sizes = [size for size in Counter(result.groups.tolist()).values() if size > 1]
        largest = f" (the largest has {max(sizes):,} pages)" if sizes else ""
        yield (
            f"{counted(len(pages), 'page')}: {counted(len(sizes), 'group')} of likely the same hand{largest}, "
            f"and {counted(len(pages) - sum(sizes), 'lone page')}."
        )
    if accuracy := result.accuracy:
        yield (
            f"Against your labels: Top-1 {accuracy['Top-1']:.1f}%, mAP {accuracy['mAP']:.1f}%, "
            f"over the {counted(int(accuracy['queries']), 'page')} whose writer has another."
        )
    if result.suspects:
        yield f"{counted(len(result.suspects), 'page')} may be mislabelled: see mislabelled.csv."


def identify_lines(result: IdentifyResult) -> Iterator[str]:
    tally = Counter(verdict.verdict for verdict in result.verdicts)
    yield (
        f"{counted(len(result.questioned), 'questioned page')} against {counted(len(result.writers), 'known writer')}: "
        f"{tally['named']:,} named, {tally['none']:,} none of these, {tally['inconclusive']:,} inconclusive."
    )
    lines = []
    for page, verdict, ranking in zip(result.questioned, result.verdicts, result.ranking, strict=True):
        outcome = {
            "named": verdict.writer,
            "none": "none of these",
            "inconclusive": f"inconclusive, closest to {result.writers[ranking[0]]}",
        }[verdict.verdict]
        lines.append(f"{page.name}: {outcome}" + f" ({verdict.reason})" * bool(verdict.reason))
    yield from shortened(lines, "verdicts.csv")
    yield wording.NOT_VALIDATED


def verify_lines(result: VerifyResult) -> Iterator[str]:
    yield "Inconclusive: " * (result.verdict == "inconclusive") + result.reason
    yield f"log10 likelihood ratio: {result.log10_lr:.2f}, of the first hypothesis to the second."
    yield from (f"  {number}. {hypothesis}" for number, hypothesis in enumerate(wording.HYPOTHESES, 1))
    yield f"Reference population: {result.model.population}"
    yield wording.NOT_A_PROBABILITY
    yield wording.NOT_VALIDATED


def set_aside_lines(pages: Sequence[CasePage], skipped: Sequence[CasePage]) -> Iterator[str]:
    if duplicates := sum(bool(page.duplicate_of) for page in pages):
        yield f"{counted(duplicates, 'duplicate')} of another scan, not counted as evidence: see pages.csv."
    # A catalogue may well cover more than this folder, and its rows must not bury the bad files.
    if absent := [page.name for page in skipped if page.reason.startswith(NO_SUCH_SCAN)]:
        yield f"No scan was found for {counted(len(absent), 'row')} of the label sheet, such as {absent[0]}."
    if skipped := [page for page in skipped if not page.reason.startswith(NO_SUCH_SCAN)]:
        yield f"Skipped {counted(len(skipped), 'page')}:"
        yield from shortened([f"{page.name}: {page.reason}" for page in skipped], "pages.csv")
