"""Giving scans their rows of a sheet: writers, regions, and hands that the user has confirmed."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from writerid.errors import InputError
from writerid.pages.scans import Scan
from writerid.pages.sheets import SPREADSHEET_ERROR, Label, comparable

NAME_WRITERS = "put each writer's pages in a subfolder, or name the writers with --labels"
NO_SUCH_SCAN = "it is in the label sheet but not among the scans"


def with_labels(scans: Sequence[Scan], labels: Sequence[Label], base: Path) -> list[Scan]:
    """Give each scan its row. `base` is the sheet's folder.

    A scan with several regions becomes a page for each, named NAME@1 and so on.
    """
    chosen, missing = _rows_of(scans, labels, base)
    labelled = []
    for number, scan in enumerate(scans):
        for position, label in enumerate(own := chosen.get(number, [scan.label]), 1):
            name = f"{scan.name}@{position}" if len(own) > 1 else scan.name
            labelled.append(replace(scan, name=name, label=replace(label, writer=label.writer or scan.label.writer)))
    return labelled + missing


def with_confirmed(scans: Sequence[Scan], rows: Sequence[Label], base: Path) -> list[Scan]:
    """Give each scan the hand that the sheet names for it. One hand has one spelling."""
    if not rows:
        return list(scans)
    heading = next((name for name in rows[0].columns if name.lower() == "hand"), None)
    if not heading:
        raise InputError(f'{rows[0].place}: the confirmed sheet needs a column "hand". Its header is: page,hand')
    cells = ["" if SPREADSHEET_ERROR.fullmatch(cell := row.columns[heading]) else cell for row in rows]
    spellings = {comparable(cell): cell for cell in cells}
    hands = [Label(row.page, spellings[comparable(c)], place=row.place) for row, c in zip(rows, cells, strict=True)]
    chosen, missing = _rows_of(scans, hands, base)
    found = [replace(scan, hand=chosen[n][0].writer) if n in chosen else scan for n, scan in enumerate(scans)]
    # A row without its scan is kept, for the sheet that the report saves.
    hand_of = {row.page: row.writer for row in hands}
    return found + [replace(scan, hand=hand_of[scan.name]) for scan in missing]


def _rows_of(scans: Sequence[Scan], labels: Sequence[Label], base: Path) -> tuple[dict[int, list[Label]], list[Scan]]:
    """The rows of each scan that has any, and a skipped page for each row that names no scan."""
    # From the exact to the loose. In each, known pages come first, since sheets are mostly about those.
    indexes: list[dict[str, list[int]]] = [defaultdict(list) for _ in range(6)]
    for number, scan in enumerate(scans):
        name, file = comparable(scan.name), comparable(posixpath.basename(scan.name))
        part = name[name.rindex("#") :] if name.endswith(f"#{scan.frame + 1}") else ""
        spellings = [name, posixpath.normpath(comparable(Path(scan.path).as_posix())) + part, file]
        for level, spelling in enumerate(spellings):
            index = indexes[2 * level + (scan.side in ("questioned", "like"))]
            whole_file = spelling.removesuffix(part)
            first_page = f"{whole_file}#{scan.frame + 1}"
            for key in {spelling, whole_file, first_page, posixpath.splitext(whole_file)[0]}:
                index[key].append(number)

    def named_by(label: Label) -> list[int]:
        page = posixpath.normpath(comparable(label.page).replace("\\", "/"))
        keys = [page, posixpath.normpath(comparable(Path(base, page).as_posix())), page]
        found = next((index[keys[level // 2]] for level, index in enumerate(indexes) if keys[level // 2] in index), [])
        if len({(scans[number].path or number) for number in found}) > 1:
            first, second = (scans[number].path or scans[number].name for number in (found[0], found[-1]))
            raise InputError(f'{label.place}: "{label.page}" could be {first} or {second}. Give its whole path.')
        return found

    rows = [(label, named_by(label)) for label in labels]
    if not any(found for _, found in rows):
        example = f' A page is named like "{scans[0].name}".' if scans else ""
        raise InputError(f'No row of the label sheet names a page: {labels[0].place} has "{labels[0].page}".{example}')
    chosen, reach = dict[int, list[Label]](), dict[int, int]()
    for label, found in sorted(rows, key=lambda row: -len(row[1])):  # a row for one page overrides its file's
        for number in found:
            own = chosen[number] if reach.get(number) == len(found) else []
            earlier = next(
                (row for row in own if row.region == label.region or not (row.region and label.region)), None
            )
            if earlier and replace(earlier, page=label.page, place=label.place) != label:
                raise InputError(f'{earlier.place} and {label.place} disagree about "{label.page}". Keep one of them.')
            chosen[number], reach[number] = own if earlier else [*own, label], len(found)
    missing = [
        Scan(label.page, scans[-1].side, problem=f"{NO_SUCH_SCAN} ({label.place})")
        for label, found in rows
        if not found
    ]
    return chosen, missing


def with_writers(scans: Sequence[Scan], from_folders: bool) -> list[Scan]:
    """One spelling for each writer. Where the sheet names none, a subfolder does: on request, or for known pages.

    Known pages' subfolders are not writers if the sheet contradicts them, as when they are boxes or years.
    """
    side = "" if from_folders and not all(scan.side for scan in scans) else "known"
    named = [scan for scan in scans if scan.side == side and scan.label.writer and not scan.problem]
    by_folder = not side or all(comparable(s.label.writer) == comparable(s.name.partition("/")[0]) for s in named)
    spellings: dict[str, str] = {}
    result = []
    for scan in scans:
        writer = scan.label.writer
        if by_folder and not writer and scan.side == side and "/" in scan.name:
            writer = scan.name.partition("/")[0]
        writer = spellings.setdefault(comparable(writer), writer)
        result.append(scan if writer == scan.label.writer else replace(scan, label=replace(scan.label, writer=writer)))
    known = [scan for scan in result if scan.side == "known" and not scan.problem]
    if known and not any(scan.label.writer for scan in known):
        raise InputError(f"No known page has a writer: {NAME_WRITERS}.")
    if not side and result and not any(scan.label.writer for scan in result):
        raise InputError(f"--writers-from-folders found no subfolder with scans: {NAME_WRITERS}.")
    return result
