"""Run one target of the workflow for `writerid`, with a progress bar in place of Snakemake's output."""

import errno
import json
import os
import re
import select
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import platformdirs
import yaml
from tqdm import tqdm

from writerid.casework.progress import read_progress
from writerid.casework.request import LOG, MODEL_FILE, SUMMARY, Request, located
from writerid.config.casework import Casework
from writerid.errors import InputError
from writerid.files import locked, write_text
from writerid.provenance import LIBRARY

# A wheel carries the workflow inside the library, and a checkout around it.
ROOT = LIBRARY / "checkout" if (LIBRARY / "checkout").is_dir() else LIBRARY.parents[1]
DISK_FULL = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]
SECONDS_BETWEEN_LOOKS = 0.2
WITHOUT_COUNTS = "{desc} [{elapsed}]"
WITH_COUNTS = "{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"


def launch(command: str, cores: int | None, profile: str | None, flags: Mapping[str, Any]) -> list[str]:
    """The lines of the answer."""
    defaults = yaml.safe_load((ROOT / "config/casework.yaml").read_bytes())["casework"]
    request = Request(command, Casework(**{**defaults, **flags}))
    arguments = snakemake_arguments(command, cores, profile)

    # Cluster plugins put the working directory into shell lines and file patterns with too little quoting.
    if profile and (odd := re.search(r"[^\w /.,+=@~-]", str(request.out.resolve()))):
        raise InputError(f"With --profile, the path of --out must not hold {odd[0]!r}: {request.out.resolve()}")

    def announce_wait() -> None:
        print("Waiting for another run on this output folder to finish.", file=sys.stderr, flush=True)

    try:
        request.check()
        if not request.work.exists():
            for name in request.claimed():
                request.claim(name)
        with locked(request.work / "launcher.lock", announce_wait) as lock:
            for folder in ("progress", "logs"):
                shutil.rmtree(request.work / folder, ignore_errors=True)
            options = located(request.options, Path.cwd()).model_dump() | {"out": ".."}
            write_text(request.work / "settings.json", json.dumps({"casework": options}))
            run_snakemake(arguments, request, lock)
            return [*answer_of(request), f"Report: {request.out / 'report.html'}"]
    except OSError as error:
        raise InputError(explanation(request, str(error))) from error


def snakemake_arguments(target: str, cores: int | None, profile: str | None) -> list[str]:
    profiles = {folder.name: folder for folder in (ROOT / "profiles").iterdir()}
    chosen = profiles.get(profile or "default") or Path(str(profile)).absolute()
    if not chosen.is_dir():
        raise InputError(f'There is no profile "{profile}". Give a folder, or one of: {", ".join(sorted(profiles))}.')
    return [
        *(sys.executable, "-m", "snakemake", target, "--snakefile", str(ROOT / "Snakefile")),
        *("--profile", str(chosen), "--workflow-profile", str(profiles["default"])),
        *("--configfile", "settings.json", "--nocolor"),
        *(("--cores", str(cores)) if cores else ()),
    ]


def environment_of(request: Request) -> dict[str, str]:
    environment = os.environ | {"PYTHONIOENCODING": "utf-8:backslashreplace"}
    cache = platformdirs.user_cache_path()
    if not os.access(next(filter(os.path.exists, [cache, *cache.parents])), os.W_OK):  # as in many containers
        environment["XDG_CACHE_HOME"] = str(request.work.absolute() / "cache")
    return environment


def run_snakemake(arguments: Sequence[str], request: Request, lock: IO[str]) -> None:
    output = bytearray()  # kept here too, so that Snakemake's last words survive a full disk
    with (
        (request.out / LOG).open("wb", buffering=0) as log,
        subprocess.Popen(
            arguments,
            cwd=request.work,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment_of(request),
            pass_fds=[lock.fileno()],  # the folder stays locked if only this process is killed
        ) as snakemake,
        tqdm(desc="Starting", bar_format=WITHOUT_COUNTS, leave=False, disable=None) as bar,
    ):
        try:
            for chunk in chunks_of(snakemake):
                output += chunk
                with suppress(OSError):
                    log.write(chunk)
                if not bar.disable:
                    show(bar, read_progress(request.work / "progress") or steps_done(output))
        except KeyboardInterrupt:  # it reached Snakemake too, which now stops its jobs
            log.writelines(chunks_of(snakemake))
            raise
    if snakemake.returncode:
        job_logs = [log.read_text("utf-8", "replace") for log in request.work.glob("**/logs/**/*.log")]
        raise InputError(explanation(request, output.decode("utf-8", "replace"), job_logs))


def chunks_of(process: subprocess.Popen[bytes]) -> Iterator[bytes]:
    """Its output as it comes, and an empty chunk for each moment of silence."""
    assert process.stdout
    while True:
        if not select.select([process.stdout], [], [], SECONDS_BETWEEN_LOOKS)[0]:
            yield b""
        elif chunk := os.read(process.stdout.fileno(), 1 << 16):
            yield chunk
        else:
            return


def steps_done(output: bytearray) -> tuple[str, int, int]:
    steps = re.findall(rb"(\d+) of (\d+) steps", output)
    return ("Steps", int(steps[-1][0]), int(steps[-1][1])) if steps else ("Starting", 0, 0)


def show(bar: tqdm, progress: tuple[str, int, int]) -> None:
    stage, done, bar.total = progress
    bar.bar_format = WITH_COUNTS if bar.total else WITHOUT_COUNTS
    if stage != bar.desc:
        bar.desc = stage
        bar.reset()
    bar.n = done
    bar.refresh()


def explanation(request: Request, output: str, job_logs: Sequence[str] = ()) -> str:
    """One message, from Snakemake's output and the jobs' logs, or from an error of the operating system."""
    stated = [log.removeprefix("Error: ").strip() for log in job_logs if log.startswith("Error: ")]
    stated += re.findall(r"^Error: (.*)", output, re.MULTILINE)
    if any(words in output for words in DISK_FULL) or any(words in text for words in DISK_FULL for text in stated):
        message = f"The disk is full. Make room for {request.out}, and the same command goes on from here."
    elif stated:
        message = stated[0]
    elif crashes := [log.strip().rpartition("\n")[2] for log in job_logs if log.startswith("Traceback")]:
        message = f"writerid failed ({crashes[0]}). This is a fault of its own: see {request.out / LOG}."
    elif output.startswith("[Errno"):
        message = f"Cannot write to {request.out}: {output.partition('] ')[2]}. Choose another --out."
    else:
        message = f"The run failed, or was killed, perhaps for lack of memory. See {request.out / LOG}."
    if request.claimed() >= {"report.html"}:
        message += f"\nThe results in {request.out} are still those of an earlier run."
    return message


def answer_of(request: Request) -> list[str]:
    if request.command == "demo":
        results = request.work / "results" / "demo"
        for path in results.iterdir():
            request.claim(path.name)
        shutil.copytree(results, request.out, dirs_exist_ok=True)
    lines = (request.out / SUMMARY).read_text("utf-8").rstrip().split("\n")
    return lines + [f"Use it with: --model {request.out / MODEL_FILE}"] * (request.command == "train")
