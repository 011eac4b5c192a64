"""Timing a whole command, with the peak memory of all its processes together."""

import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def measure(command: Sequence[object]) -> Cost:
    """Memory is the sum of the resident sets, sampled ten times a second."""
    peak, finished = 0, threading.Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak
        while not finished.wait(0.1):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))

    with tempfile.TemporaryFile("w+") as printed:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=printed, stderr=printed)
        threading.Thread(target=watch, args=[psutil.Process(process.pid)]).start()
        status = process.wait()
        seconds = time.perf_counter() - start
        finished.set()
        if status:
            printed.seek(0)
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{printed.read()[-3000:]}")
    return Cost(seconds, peak / 1e9)
