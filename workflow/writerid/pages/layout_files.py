"""Which layout file belongs to which scan. Where the names leave a doubt, the page is set aside and says why."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from writerid.errors import InputError
from writerid.files import PathLike
from writerid.pages.folders import SCAN_SUFFIXES, list_files, printable
from writerid.pages.layout_masks import PageLayout
from writerid.pages.layouts import ALTO, PAGE_XML, read_heading, read_layout, xml_faults
from writerid.pages.scans import Scan
from writerid.pages.sheets import comparable

WITH_LAYOUTS = SCAN_SUFFIXES | {"xml"}
LAYOUT_FOLDERS = ("alto", "page", "pagexml", "xml")
# Exports sort files by their format, which says nothing of the document that they belong to.
FORMAT_FOLDERS = SCAN_SUFFIXES | {*LAYOUT_FOLDERS, "img", "image", "images"}
NO_LAYOUT = "no layout was found"
TRIED_FOR_A_HINT = 20

Parts = tuple[str, ...]
Closeness = tuple[int, ...]


def parts_of(path: str) -> Parts:
    return tuple(comparable(path).casefold().replace("\\", "/").split("/"))


def folders_of(path: str) -> Parts:
    return tuple(part for part in parts_of(path)[:-1] if part not in FORMAT_FOLDERS)


def stem_of(path: str) -> str:
    """That is f1 for f1.jpg, f1.xml, f1.jpg.xml and f1.alto.xml."""
    name = parts_of(path)[-1].removesuffix(".xml")
    stem, _, suffix = name.rpartition(".")
    return stem if stem and (suffix in SCAN_SUFFIXES or suffix in LAYOUT_FOLDERS) else name


def shared_end(a: Parts, b: Parts) -> int:
    return len(os.path.commonprefix([a[::-1], b[::-1]]))


@dataclass(frozen=True)
class LayoutFile:
    name: str  # relative to the folder given
    path: str
    root: str  # "" if the file is damaged, which its page will report
    image: str  # that it names inside

    @cached_property
    def folders(self) -> tuple[Parts, Parts]:
        return folders_of(self.path), folders_of(self.name)


@dataclass(frozen=True)
class Claimant:
    """A page in search of its layout."""

    name: str
    path: str
    content: str  # copies of a scan may share a layout
    frame: int = 0
    pages: int = 1  # of its file

    @cached_property
    def folders(self) -> tuple[Parts, Parts]:
        return folders_of(self.path), folders_of(self.name)

    @cached_property
    def page_stems(self) -> set[str]:
        """Names for this page alone: ours, and eScriptorium's for the pages of a PDF."""
        files = parts_of(self.path)[-1], stem_of(self.path)
        return {f"{file}{sign}{self.frame + 1}" for file in files for sign in ("#", "_page_")}

    def closeness(self, file: LayoutFile) -> Closeness:
        """Each test decides only where those before it tie."""
        (beside, relative), (own_beside, own_relative) = file.folders, self.folders
        return (
            beside == own_beside,
            relative == own_relative,
            shared_end(beside, own_beside),
            stem_of(file.name) in self.page_stems,
            stem_of(file.name) == stem_of(self.path),  # so x.xml wins over x.corrected.xml, which names x.jpg too
            parts_of(file.name)[:-1] == parts_of(self.name)[:-1],
            shared_end(parts_of(file.image), parts_of(self.path)),
            parts_of(file.name)[-1] == f"{parts_of(self.path)[-1]}.xml",
        )


def with_layouts(scans: Sequence[Scan], layout: PathLike | None, zones: str | Iterable[str] | None) -> list[Scan]:
    """A page without a layout is used whole, with a warning. If zones were asked for, it is skipped."""
    chosen = tuple(filter(None, map(str.strip, zones.split(",") if isinstance(zones, str) else zones or ())))
    if zones is not None and not chosen:
        raise InputError("--zones names no zone type. Give some, such as MainZone,MarginTextZone.")
    if layout is None:
        if chosen:
            raise InputError("--zones needs --layout, the ALTO or PAGE XML files that hold the zones.")
        return list(scans)
    pages = {scan.sha256: scan.frame + 1 for scan in sorted(scans, key=lambda scan: scan.frame)}
    claimants = {
        number: Claimant(scan.name, located(scan.path) or scan.name, scan.sha256, scan.frame, pages[scan.sha256])
        for number, scan in enumerate(scans)
        if not scan.problem
    }
    found = find_layouts(Path(layout), list(claimants.values()))
    result = list(scans)
    for number, claimant in claimants.items():
        try:
            result[number] = with_layout(scans[number], claimant, found.get(claimant), chosen)
        except InputError as error:
            result[number] = replace(scans[number], problem=str(error))
    return result


def with_layout(scan: Scan, claimant: Claimant, file: LayoutFile | str | None, zones: tuple[str, ...]) -> Scan:
    if isinstance(file, str):
        raise InputError(file)
    if file is None and zones and scan.side != "like":  # a sample often comes from elsewhere
        raise InputError(f"{NO_LAYOUT}, so it has no zones to choose from")
    if file is None:
        return replace(scan, warnings=(f"{NO_LAYOUT}, so the whole page was used",))
    try:
        with xml_faults():
            sha256 = hashlib.sha256(Path(file.path).read_bytes()).hexdigest()
    except InputError as error:
        raise InputError(f"its layout {file.name} cannot be used: {error}") from error
    is_own = claimant.page_stems & {stem_of(file.name), stem_of(file.image)}
    page = (0, 1) if is_own else (claimant.frame, claimant.pages)
    return replace(scan, layout=PageLayout(file.name, file.path, sha256, zones, *page))


def located(path: str) -> str:
    return path and printable(os.path.normpath(path))


def find_layouts(root: Path, claimants: Sequence[Claimant]) -> dict[Claimant, LayoutFile | str]:
    """Each page's file, or why it cannot be told. Pages that have none are left out."""
    if not root.exists():
        raise InputError(f"{root} does not exist.")
    listed = list_files(root := Path(os.path.normpath(root.absolute())), WITH_LAYOUTS)
    if root.is_dir():
        files = list(layout_files((file.name, file.path) for file in listed))
    else:
        try:
            read_layout(root)
        except InputError as error:
            raise InputError(f"The layout {root} cannot be used: {error}.") from error
        files = [LayoutFile(listed[0].name, str(root), *read_heading(root))]
        if len({claimant.content for claimant in claimants}) == 1 and not paired(files, claimants):
            return dict.fromkeys(claimants, files[0])  # one file for one scan, whatever their names
    if not files:
        raise InputError(f"{root} holds no ALTO or PAGE XML file.")
    # Scans picked from among the layouts must not take those of their namesakes there.
    given = {claimant.path for claimant in claimants}
    others = [(file.name, located(file.path)) for file in listed if not file.name.lower().endswith(".xml")]
    rivals = [Claimant(name, path, path) for name, path in others if path not in given]
    found = paired(files, claimants, rivals if len(rivals) < len(others) else [])
    if claimants and not found:
        raise InputError(
            f'No layout in {root} belongs to a scan: they are named like "{files[0].name}", '
            f'and the scans like "{claimants[0].name}".'
        )
    return found


def layout_files(files: Iterable[tuple[str, str]]) -> Iterator[LayoutFile]:
    """From names and paths. METS, TEI and other XML is passed over."""
    for name, path in files:
        if name.lower().endswith(".xml"):
            root = image = ""
            with suppress(InputError):
                root, image = read_heading(path)
            if root in (ALTO, PAGE_XML, ""):
                yield LayoutFile(name, path, root, image)


def paired(
    files: Sequence[LayoutFile], claimants: Sequence[Claimant], rivals: Sequence[Claimant] = ()
) -> dict[Claimant, LayoutFile | str]:
    """Each file goes to the pages that are closest to it, and each page takes the closest of its files."""
    by_stem: dict[str, list[Claimant]] = defaultdict(list)
    for claimant in dict.fromkeys([*claimants, *rivals]):
        for stem in {stem_of(claimant.path), *claimant.page_stems}:
            by_stem[stem].append(claimant)
    offers: dict[Claimant, dict[LayoutFile, Closeness]] = defaultdict(dict)
    owners: dict[LayoutFile, list[Claimant]] = {}
    layout_folders, scan_folders = ({each.folders[0][-1:] for each in both} for both in (files, claimants))

    def is_filed_elsewhere(file: LayoutFile, claimant: Claimant) -> bool:
        """Where the layouts' folders follow the scans', the same name in another folder is another page's."""
        theirs, own = file.folders[0][-1:], claimant.folders[0][-1:]
        if theirs == own or not file.folders[1] or shared_end(parts_of(file.image), parts_of(claimant.path)) > 1:
            return False
        return own in layout_folders or theirs in scan_folders

    for file in files:
        named = by_stem.get(stem_of(file.name), []) + by_stem.get(stem_of(file.image), [])
        near = [each for each in named if each.folders[0] == file.folders[0] or each.folders[1] == file.folders[1]]
        near = near or [each for each in named if not is_filed_elsewhere(file, each)]
        closeness = {claimant: claimant.closeness(file) for claimant in near}
        best = max(closeness.values(), default=())
        owners[file] = [claimant for claimant in closeness if closeness[claimant] == best]
        for claimant in owners[file]:
            offers[claimant][file] = best
    return {claimant: choice(claimant, offers[claimant], owners) for claimant in claimants if claimant in offers}


def choice(
    claimant: Claimant, offers: dict[LayoutFile, Closeness], owners: dict[LayoutFile, list[Claimant]]
) -> LayoutFile | str:
    best = max(offers.values())
    files = [file for file in offers if offers[file] == best]
    # Transkribus exports a page in both formats, of which only PAGE is sure to have the types and outlines.
    twins = [
        file for file in offers if (file.folders, stem_of(file.name)) == (files[0].folders, stem_of(files[0].name))
    ]
    if sorted(file.root for file in twins) == [PAGE_XML, ALTO] and set(files) <= set(twins):
        files = [file for file in twins if file.root == PAGE_XML]
    if len(files) > 1:
        return f"its layout could be {files[0].name} or {files[1].name}; give --layout a folder with only one of them"
    if other := next((owner for owner in owners[files[0]] if owner.content != claimant.content), None):
        other_name = other.name if other.name != claimant.name else other.path
        return (
            f"the layout {files[0].name} could be its own or that of {other_name}; put it in a folder like its scan's"
        )
    return files[0]


def layout_hint(inputs: Iterable[PathLike], scans: Sequence[Scan]) -> str:
    """A sentence, if there are layouts among or beside the scans."""
    stems = {stem_of(scan.path) for scan in scans}
    for given in map(Path, inputs):
        folder = given if given.is_dir() else given.parent
        places = [(folder, [file.path for file in list_files(folder, {"xml"})])] if given.is_dir() else []
        for place in [folder, *beside(folder)][len(places) :]:
            with suppress(OSError):
                places.append((place, [str(path) for path in place.iterdir() if stem_of(path.name) in stems]))
        for place, paths in places:
            likeliest = sorted((p for p in paths if p.lower().endswith(".xml")), key=lambda p: stem_of(p) not in stems)
            if any(file.root for file in layout_files((path, path) for path in likeliest[:TRIED_FOR_A_HINT])):
                return f"Layout files lie beside the scans. To use only their lines: --layout {printable(str(place))}"
    return ""


def beside(folder: Path) -> list[Path]:
    parents = folder, Path(os.path.normpath(folder / ".."))
    return [parent / spelling for parent in parents for name in LAYOUT_FOLDERS for spelling in (name, name.upper())]
