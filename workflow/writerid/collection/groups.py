"""The groups of a collection's hands: held to what the user has confirmed, named, and each with its confidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.collection.case_pages import CasePage
from writerid.collection.grouping import Neighbours, firmness
from writerid.collection.hand_list import HandList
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
    hands: HandList,
    pages: Sequence[CasePage],
    row_of: Array,
    closest: Neighbours | None,
    earlier: Mapping[str, int],
) -> Groups:
    """`pages` include copies, and `row_of` says which page of `hands` stands for each."""
    settled = _confirmed_pages(pages, row_of)
    given, confirmed = [*dict.fromkeys(page.hand for page in settled.values())], np.full(len(hands.samples), -1)
    place_of = {hand: place for place, hand in enumerate(given)}
    confirmed[[*settled]] = [place_of[page.hand] for page in settled.values()]
    labels = collection.groups(closest, confirmed)
    confidences = hands.by_page(np.where(confirmed < 0, firmness(collection.adapted, labels), 1))

    by_page, named = hands.by_page(labels), {labels[row]: as_name(page.hand) for row, page in settled.items()}
    keyed = [
        {f"{page.name} {n}": label for n, label in enumerate(by_page[row])}
        for page, row in zip(pages, row_of, strict=True)
    ]
    free = {key: label for own in keyed for key, label in own.items() if label not in named}
    taken = {name for name in named.values() if isinstance(name, int)}
    numbers = numbering(free, earlier, taken)
    names = [[named.get(label) or numbers[key] for key, label in own.items()] for own in keyed]
    return Groups(names, [confidences[row] for row in row_of], numbers)


def _confirmed_pages(pages: Sequence[CasePage], row_of: Array) -> dict[int, CasePage]:
    settled: dict[int, CasePage] = {}
    for page, row in zip(pages, row_of.tolist(), strict=True):
        if page.hand and (first := settled.setdefault(row, page)).hand != page.hand:
            raise InputError(f"{first.name} and {page.name} hold the same writing, but are confirmed as two hands.")
    return settled
