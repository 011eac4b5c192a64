"""How far a job is, in a file, so that the launcher can show it even when the job runs on a cluster."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from writerid.files import write_text

Progress = Callable[[str, int, int], None]  # the stage, and how many of how many pages are done
SECONDS_BETWEEN_WRITES = 0.2


def silent(stage: str, done: int, total: int) -> None:
    pass


class ProgressFile:
    def __init__(self, path: Path) -> None:
        self.path, self.due = path, 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if done in (0, total) or time.monotonic() > self.due:
            write_text(self.path, json.dumps([time.time(), stage, done, total]))
            self.due = time.monotonic() + SECONDS_BETWEEN_WRITES


def read_progress(folder: Path) -> tuple[str, int, int] | None:
    """The latest stage, summed over the jobs that are at it."""
    with suppress(OSError, ValueError):
        jobs = sorted(json.loads(path.read_bytes()) for path in folder.glob("[!.]*"))
        if jobs:
            latest = [job for job in jobs if job[1] == jobs[-1][1]]
            return jobs[-1][1], sum(job[2] for job in latest), sum(job[3] for job in latest)
    return None
