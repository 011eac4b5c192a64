"""Writing files so that a half-written one is never taken for a result."""

import csv
import errno
import sys
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

PathLike = str | Path
NO_NATIVE_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a hidden sibling of `path` with the same suffix, and rename it to `path` once the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid.uuid4().hex}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def locked(path: Path, announce: bool = True) -> AbstractContextManager[Any]:
    """Wait for a lock that ends with its holder, however that ends."""
    from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout  # slow to import, and most jobs need none

    def acquire(lock: BaseFileLock) -> AbstractContextManager[Any]:
        try:
            return lock.acquire(blocking=False)
        except Timeout:
            if announce:
                print(f"Waiting for another run to finish, which holds {lock.lock_file}.", file=sys.stderr, flush=True)
            return lock.acquire()

    try:
        return acquire(FileLock(path))
    except OSError as error:
        if error.errno not in NO_NATIVE_LOCKS:  # as on some network file systems
            raise
        return acquire(SoftFileLock(f"{path}.soft"))


def write_text(path: PathLike, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_csv(path: PathLike, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write a table for people. Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell

    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text, columns))
        writer.writerows([as_text(row.get(column)) for column in columns] for row in rows)


def read_csv(path: PathLike) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
