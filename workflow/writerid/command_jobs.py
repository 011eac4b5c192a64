"""The commands as Snakemake's jobs, which can spread the encoding over a cluster."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from writerid.collection.store import page_key
from writerid.commands import command_named
from writerid.config.casework import Casework
from writerid.files import PathLike, write_text


def list_due_pages(command: str, options: Mapping[str, Any], due: PathLike, threads: int) -> None:
    """The keys of the pages that the store lacks. Their checksums are kept for the jobs that encode them."""
    own, settings = command_named(command), Casework(**options)
    own.folder(settings).prepare(own.files(settings))
    intake, scans = own.take_in(settings, threads)
    write_text(due, "\n".join(intake.look_up(scans)[2]))


def encode_share(command: str, options: Mapping[str, Any], due: PathLike, share: str, threads: int) -> None:
    settings = Casework(**options)
    intake, scans = command_named(command).take_in(settings, threads)
    own = set(Path(due).read_text().split()[int(share) :: settings.jobs])
    intake.encode([scan for scan in scans if page_key(scan, intake.store.folder.name) in own], len(scans))


def run_command(command: str, options: Mapping[str, Any], seed: int, threads: int) -> None:
    command_named(command).write_results(Casework(**options), seed, threads)
