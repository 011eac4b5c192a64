"""The flags that commands share. One that is left out has its default in config/casework.yaml."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from writerid.methods.model_file import METHODS


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def path(text: str) -> str:
    if not text:  # as from a shell variable that was never set
        raise ArgumentTypeError("the path is empty")
    return text


SHEET_HELP = "a CSV or xlsx sheet with the column page, and any of: writer; x,y,width,height; columns of your own"
LAYOUT_HELP = "ALTO or PAGE XML, as a folder or one file: only the ink in its lines is used"
COUNT = {"type": positive, "metavar": "N"}
SHARED: dict[str, dict[str, Any]] = {
    "--out": {"required": True, "type": path, "metavar": "DIR", "help": "the folder for the results"},
    "--cores": COUNT | {"help": "the most cores to use (default: all)"},
    "--profile": {"help": "`slurm`, or the folder of a Snakemake profile, to run on a cluster"},
    "--jobs": COUNT | {"help": "with --profile, the most jobs that share the encoding (default: 1)"},
    "pages": {"type": path, "metavar": "PAGES", "help": "a folder of scans, or a multi-page file"},
    "--writers-from-folders": {"action": "store_true", "help": "each subfolder is one writer"},
    "--labels": {"type": path, "metavar": "SHEET", "help": SHEET_HELP},
    "--layout": {"type": path, "metavar": "PATH", "help": LAYOUT_HELP},
    "--zones": {"metavar": "A,B", "help": "with --layout, the zone types to use, or `all` (default: the main text)"},
    "--model": {"type": path, "help": "a folder or file from `writerid train` (default: the shipped one)"},
    "--method": {"choices": list(METHODS), "help": "the paper's method gives no likelihood ratios"},
}


def add_shared(parser: ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(name, **SHARED[name])
