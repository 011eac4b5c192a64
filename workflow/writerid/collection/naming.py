"""Names for groups that last from one search to the next, and runs of pages in one hand."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby

GroupName = int | str
EVER = ""  # in a numbering, the key of the highest number that was ever given


def numbering(groups: Mapping[str, int], earlier: Mapping[str, int], fixed: Mapping[int, int]) -> dict[str, int]:
    """A number for each key's group. An earlier one goes to the group with most of its keys, and is never given again.

    New groups are numbered in their own order. Those in `fixed` have theirs.
    """
    shared = Counter((earlier[key], group) for key, group in groups.items() if key in earlier)
    numbers, used = dict(fixed), set(fixed.values())
    for number, group in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        if group not in numbers and number not in used:
            used.add(numbers.setdefault(group, number))
    last = earlier.get(EVER, 0) if shared else 0
    fresh = (number for number in count(last + 1) if number not in used)
    numbers |= dict(zip(sorted(set(groups.values()) - set(numbers)), fresh, strict=False))
    return {key: numbers[group] for key, group in groups.items()} | {EVER: max([last, *numbers.values()])}


def as_name(hand: str) -> GroupName:
    """A group that is confirmed under its number keeps it."""
    return int(hand) if hand.isascii() and hand.isdecimal() and hand[0] != "0" and len(hand) < 10 else hand


def runs(groups: Sequence[GroupName]) -> Iterator[tuple[GroupName, list[int]]]:
    for group, rows in groupby(range(len(groups)), groups.__getitem__):
        yield group, list(rows)
