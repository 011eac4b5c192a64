"""What every script shares: the library on the path, and errors that reach the rule's log as one message."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

# `--sdm conda` clears PYTHONPATH.
sys.path.insert(0, str(Path(__file__).parents[1]))

from writerid.errors import InputError

Job = Any  # Snakemake's script object: input, output, params, wildcards, threads, log


def run(main: Callable[[Job], None]) -> None:
    job = vars(sys.modules["__main__"])["snakemake"]
    log = Path(job.log[0])
    try:
        log.write_text("")
        main(job)
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        log.write_text(f"Error: {error}\n", encoding="utf-8")
        sys.exit(1)
    except Exception:
        log.write_text(traceback.format_exc(), encoding="utf-8")
        raise
