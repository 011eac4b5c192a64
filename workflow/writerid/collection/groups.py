"""The groups of a collection's hands: held to what the user has confirmed, named, and each with its confidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.collection.case_pages import CasePage
from writerid.collection.grouping import Neighbours, firmness
from writerid.collection.naming import GroupName, as_name, numbering
from writerid.collection.searching import Searchable
from writerid.errors import InputError


@dataclass(frozen=True)
class Groups:
    """The first two have a list for each page, with an item for each of its hands."""

    names: Sequence[Sequence[GroupName]]
    confidences: Sequence[Sequence[float]]  # NaN for a hand that is alone
    numbers: Mapping[str, int]  # for the next search

    @property
    def of_pages(self) -> list[GroupName]:
        return [own[0] for own in self.names]


def find_groups(
    collection: Searchable,
    pages: Sequence[CasePage],
    stand_ins: Sequence[Sequence[int]],
    closest: Neighbours | None,
    earlier: Mapping[str, int],
) -> Groups:
    """`pages` include copies, and `stand_ins` says which of the collection's samples stands for each of their hands."""
    settled = _confirmed_pages(pages, stand_ins)
    given, confirmed = [*dict.fromkeys(page.hand for page in settled.values())], np.full(len(collection.samples), -1)
    place_of = {hand: place for place, hand in enumerate(given)}
    confirmed[[*settled]] = [place_of[page.hand] for page in settled.values()]
    labels = collection.groups(closest, confirmed)
    confidences = np.where(confirmed < 0, firmness(collection.adapted, labels), 1)

    named = {labels.item(row): as_name(page.hand) for row, page in settled.items()}
    keyed = [
        {f"{page.name} {hand}": labels.item(row) for hand, row in enumerate(rows)}
        for page, rows in zip(pages, stand_ins, strict=True)
    ]
    fixed = {label: name for label, name in named.items() if isinstance(name, int)}
    numbers = numbering({key: label for own in keyed for key, label in own.items()}, earlier, fixed)
    names = [[named.get(label) or numbers[key] for key, label in own.items()] for own in keyed]
    return Groups(names, [confidences[rows].tolist() for rows in stand_ins], numbers)


def _confirmed_pages(pages: Sequence[CasePage], stand_ins: Sequence[Sequence[int]]) -> dict[int, CasePage]:
    settled: dict[int, CasePage] = {}
    for page, (row, *_) in zip(pages, stand_ins, strict=True):
        if page.hand and (first := settled.setdefault(row, page)).hand != page.hand:
            raise InputError(f"{first.name} and {page.name} hold the same writing, but are confirmed as two hands.")
    return settled
