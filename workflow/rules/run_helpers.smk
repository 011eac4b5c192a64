import json
import os
import time
from contextlib import ExitStack, contextmanager

from writerid.errors import InputError
from writerid.files import locked, write_text
from writerid.report.provenance import RULE_GRAPH

STARTED = time.time()

# glibc would hand each page's arrays back to the system, and fault them in again for the next: a tenth of the time.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(128 << 20))


@contextmanager
def plain_errors():
    """While the workflow is read, an exception would reach the user wrapped in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def lock_directory():
    """One run at a time in a working directory, until this process ends."""

    def announce_wait():
        print(f"Waiting for another run in {Path.cwd()} to finish.", file=sys.stderr)

    lock = ExitStack()
    lock.enter_context(locked(Path(".snakemake/writerid.lock"), announce_wait))
    return lock


def note_rule_graph():
    parents = {}
    for job in workflow.dag.jobs:
        parents.setdefault(job.rule.name, set()).update(parent.rule.name for parent in workflow.dag.dependencies[job])
    write_text(RULE_GRAPH, json.dumps({name: sorted(its_parents) for name, its_parents in parents.items()}))


def print_summaries():
    for job in workflow.dag.targetjobs:
        if (summary := Path("results", job.rule.name, "summary.txt")).exists():
            print(f"\n{summary.read_text()}", flush=True)


def print_errors():
    """Repeat the failed jobs' messages after Snakemake's own, where they will be seen."""
    logs = [Path(log) for job in workflow.dag.jobs for log in job.log]
    texts = [log.read_text() for log in logs if log.exists() and log.stat().st_mtime >= STARTED]
    for message in dict.fromkeys(text for text in texts if text.startswith("Error: ")):
        print(f"\n{message}", file=sys.stderr, flush=True)
