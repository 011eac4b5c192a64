"""Threads over pages or blocks. The kernels, OpenCV and the decoders all release the interpreter's lock."""

import ctypes
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def thread_map[Item, Outcome](
    function: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> Iterator[Outcome]:
    """Results in the order of `items`, so no sum over them depends on `threads`. Only a few wait in memory."""
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Outcome]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 4 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def usable_cores(at_most: int | None = None) -> int:
    """Within a container's or a cluster job's allowance."""
    from joblib import cpu_count  # slow to import

    return min(cpu_count(), at_most or sys.maxsize)


def keep_freed_memory() -> None:
    """glibc would hand each page's arrays back to the system, and fault them in for the next: a tenth of the time."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 128 << 20)
