"""Folders of synthetic scans, and two ways to run a command on them: as a user does, or in this process."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from PIL import Image

from writerid.commands import command_named
from writerid.config.casework import Casework
from writerid.datasets.synthetic import draw_page

ROOT = Path(__file__).parents[1]
WRITERID = [sys.executable, "-m", "writerid"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "workflow")}

# Root may write anywhere only as long as it has these capabilities.
OBEYING_PERMISSIONS = [shutil.which("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)


def page(writer, number, lines=6):
    """Enough writing for a verdict. Each number is another text, in the Latin script."""
    return draw_page(writer, 4 * number + 1, lines=lines, width=1200)


def save(path, grey, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(grey).save(path, **options)
    return path


def draw_folder(folder, writers, pages, lines=6):
    """WRITER/NUMBER.png"""
    for writer in writers:
        for number in range(pages):
            save(folder / f"w{writer}/{number}.png", page(writer, number, lines), compress_level=1)
    return folder


def writerid(*arguments, before=(), **options):
    command = [*before, *WRITERID, *map(str, arguments)]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=600, **options)


def settings(**given):
    defaults = yaml.safe_load((ROOT / "config/casework.yaml").read_bytes())["casework"]
    return Casework(**defaults | {name: str(v) if isinstance(v, Path) else v for name, v in given.items()})


def answer(command, **given):
    """The command's work in this process, which saves its start."""
    options = settings(**given)
    command_named(command).write_results(options)
    return options.out_of(command)


def tables(out):
    return {path.name: path.read_text(encoding="utf-8") for path in out.glob("*.csv")}


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.DOTALL)


def assert_one_message(run, words):
    assert run.returncode == 1, run.stdout + run.stderr
    assert run.stderr.count("Error: ") == 1 and words in run.stderr and "Traceback" not in run.stderr, run.stderr
