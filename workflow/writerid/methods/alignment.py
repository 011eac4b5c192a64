"""Whether two pages' landmarks are those of one piece of writing.

A hand repeats a word closely, but never several words in the same places. A form repeats its print exactly, but not
what is written between. So many landmarks must coincide, and they must do so wherever the two pages overlap.
"""

import numpy as np

from writerid.arrays import Array
from writerid.kernels.compiled import inlined, kernel
from writerid.methods.landmarks import GAP

PROBES = 128  # the first landmarks of one page, which are sought among all of the other's
ANCHORS = 24  # the best of those matches. Each two of them propose a way to lay one page on the other.
MOST_BITS_OFF_A_PROBE, MOST_BITS_OFF = 12, 18  # of 64
LARGEST_ZOOM, LARGEST_TURN = 2.0, 0.2  # between pages that were brought to one size; radians
TOLERANCE = 0.3 * GAP
LARGEST_USUAL_ERROR = 0.11 * GAP  # a very steady hand may stay within the tolerance, but not within this
BEYOND_ANY_HAND = 200  # so many shared landmarks may be less exact, as on a poor rescan
REFITS = 3
FEWEST_PROBES, FEWEST_SHARED = 4, 10
FEWEST_TO_STRETCH = 60  # with so many, the fit also allows for a scanner's uneven feed
LEAST_OVERLAP = 0.15  # of either page: a scan that shows the edge of the facing page is no copy of that
# The share of the overlap's landmarks that must be shared, beyond the few that a repeated word gives.
LEAST_SHARED, SHARED_BY_A_WORD = 0.2, 5
# The share that must have a shared one among their neighbours, who are so many that an even spread would give three.
LEAST_EXPLAINED, SHARED_AMONG_NEIGHBOURS = 0.92, 3
CUT_EDGE = 2 * GAP  # cutting through letters makes landmarks that the other page lacks


def same_writing(a: Array, b: Array) -> bool:
    """One may be a part of the other, or they may overlap."""
    a, b = sorted((a, b), key=len)
    if len(a) < FEWEST_SHARED:
        return False
    at_a, at_b = _places(a), _places(b)
    mine, theirs = _agreeing_probes(a["bits"], b["bits"], at_a, at_b)
    for _ in range(REFITS):
        if len(mine) < FEWEST_PROBES:
            return False
        terms = np.column_stack([np.ones(len(a)), at_a, at_a.conj()][: 2 if len(mine) < FEWEST_TO_STRETCH else 3])
        laid = terms @ np.linalg.lstsq(terms[mine], at_b[theirs])[0]
        nearest = _nearest(laid, at_b, 1)[:, 0]
        alike = np.bitwise_count(a["bits"] ^ b["bits"][nearest]) <= MOST_BITS_OFF
        mine = np.flatnonzero(alike & (abs(laid - at_b[nearest]) < TOLERANCE))
        theirs = nearest[mine]
    if len(set(theirs)) < FEWEST_SHARED:
        return False
    if len(mine) < BEYOND_ANY_HAND and np.median(abs(laid[mine] - at_b[theirs])) > LARGEST_USUAL_ERROR:
        return False
    overlap_a, overlap_b = _within(laid, at_b), _within(at_b, laid)
    if max(overlap_a.mean(), overlap_b.mean()) < LEAST_OVERLAP:
        return False
    # One side is enough: the other may have kept more of its ink, or fewer of its landmarks.
    return _is_explained(at_a, mine, overlap_a) or _is_explained(at_b, theirs, overlap_b)


def _is_explained(places: Array, shared_rows: Array, in_overlap: Array) -> bool:
    shared = np.isin(np.arange(len(places)), shared_rows)
    places, shared = places[in_overlap | shared], shared[in_overlap | shared]
    if shared.sum() - SHARED_BY_A_WORD < LEAST_SHARED * len(shared):
        return False
    inner = places[_within(places, places, -CUT_EDGE)]
    asked = inner if len(inner) > len(places) / 2 else places
    neighbours = _nearest(asked, places, round(SHARED_AMONG_NEIGHBOURS / shared.mean()))
    return bool(shared[neighbours].any(axis=1).mean() >= LEAST_EXPLAINED)


def _places(landmarks: Array) -> Array:
    """As complex numbers, for which a turn and a zoom are one product."""
    return landmarks["x"].astype(float) + 1j * landmarks["y"].astype(float)


def _xy(places: Array) -> Array:
    return np.column_stack([places.real, places.imag])


def _nearest(places: Array, others: Array, count: int) -> Array:
    from scipy.spatial import KDTree  # slow to import, and hardly any pair but a copy gets this far

    return KDTree(_xy(others)).query(_xy(places), range(1, min(count, len(others)) + 1))[1]


def _within(places: Array, others: Array, margin: float = TOLERANCE) -> Array:
    xy, box = _xy(places), _xy(others)
    return ((xy > box.min(axis=0) - margin) & (xy < box.max(axis=0) + margin)).all(axis=1)


def _agreeing_probes(bits_a: Array, bits_b: Array, at_a: Array, at_b: Array) -> tuple[Array, Array]:
    """The largest set of matches that one turn, zoom and shift explains, as rows of `a` and of `b`."""
    closest = np.empty(min(PROBES, len(bits_a)), np.int64)
    _match(bits_a.copy(), bits_b.copy(), closest)
    mine = np.argsort(closest, kind="stable")[: np.count_nonzero(closest >> 16 <= MOST_BITS_OFF_A_PROBE)]
    theirs = closest[mine] & 0xFFFF
    zoom, shift = _best_proposal(at_a[mine], at_b[theirs])
    agreeing = abs(zoom * at_a[mine] + shift - at_b[theirs]) < TOLERANCE
    return mine[agreeing], theirs[agreeing]


@kernel
def _match(bits_a: Array, bits_b: Array, closest: Array) -> None:
    """The distance goes above the row's 16 bits, so that a plain minimum finds both."""
    for i in range(len(closest)):
        least = 65 << 16
        for j in range(len(bits_b)):
            least = min(least, _ones(bits_a[i] ^ bits_b[j]) << 16 | j)
        closest[i] = least


@kernel
def _best_proposal(here: Array, there: Array) -> tuple[complex, complex]:
    best, most = (0j, 0j), 0
    for i in range(min(ANCHORS, len(here))):
        for j in range(i):
            if here[i] == here[j]:
                continue
            zoom = (there[i] - there[j]) / (here[i] - here[j])
            if 1 / LARGEST_ZOOM < zoom.real < LARGEST_ZOOM and abs(zoom.imag) < LARGEST_TURN * zoom.real:
                shift, count = there[i] - zoom * here[i], 0
                for k in range(len(here)):
                    error = zoom * here[k] + shift - there[k]
                    count += error.real**2 + error.imag**2 < TOLERANCE**2
                if count > most:
                    best, most = (zoom, shift), count
    return best


@inlined
def _ones(word: np.uint64) -> np.int64:
    """The compiler turns this into the processor's own count of bits."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))
