"""What the Snakefile does around a run. Like all that it imports, this needs no scientific package."""

import json
import logging
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from writerid.files import write_text

WORKFLOW_LOCK = Path(".snakemake/writerid.lock")
RULE_GRAPH = "results/rule_graph.json"  # each rule's parents, for the report


def caller(started_in: str) -> Path:
    """Where relative paths start. Cluster jobs parse the workflow again elsewhere, and inherit this variable."""
    return Path(os.environ.setdefault("WRITERID_CALLER", started_in))


def name_python_plainly() -> None:
    """Snakemake puts the interpreter's path into shell lines without quotes."""
    if os.name == "posix" and shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, os.environ["PATH"]])


def shares_of(command: str, jobs: int, checkpoint: Any) -> Callable[[Any], list[str]]:
    """A command's inputs: no more jobs than pages to encode. If there is to be one, the command does that itself."""

    def files(_wildcards: Any) -> list[str]:
        due = checkpoint.get(command=command).output.due
        count = min(jobs, len(Path(due).read_text().split()))
        return [due, *(f"results/shares/{command}/{share}" for share in range(count))]

    return files if jobs > 1 else lambda _wildcards: []


def note_rule_graph(dag: Any) -> None:
    parents: dict[str, set[str]] = {}
    for job in dag.jobs:
        parents.setdefault(job.rule.name, set()).update(parent.rule.name for parent in dag.dependencies[job])
    write_text(RULE_GRAPH, json.dumps({name: sorted(its_parents) for name, its_parents in parents.items()}))


def show_only_progress() -> None:
    """In the terminal. Each job stays in Snakemake's log file, and a dry run still lists them."""

    def is_shown(record: logging.LogRecord) -> bool:
        about_a_job = getattr(record, "event", None) in ("job_info", "job_started", "job_finished")
        return not about_a_job and not str(record.msg).startswith("Select jobs")

    for handler in logging.getLogger("snakemake.logging").handlers:
        if isinstance(handler, logging.StreamHandler) and not isinstance(handler, logging.FileHandler):
            handler.addFilter(is_shown)


def print_summaries(dag: Any) -> None:
    for job in dag.targetjobs:
        if (summary := Path("results", job.rule.name, "summary.txt")).exists():
            print(f"\n{summary.read_text('utf-8')}", flush=True)


def stated_errors(directory: Path, since: float) -> list[str]:
    """The messages that failed jobs left in their logs."""
    logs = (log for log in directory.glob("results/logs/**/*.log") if log.stat().st_mtime >= since)
    texts = dict.fromkeys(log.read_text("utf-8", "replace").strip() for log in logs)
    return [text.removeprefix("Error: ") for text in texts if text.startswith("Error: ")]


def print_errors(since: float) -> None:
    """After Snakemake's own, where they will be seen."""
    for message in stated_errors(Path(), since):
        print(f"\nError: {message}", file=sys.stderr, flush=True)
