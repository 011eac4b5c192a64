"""Running one of the workflow's targets for a command: the demo, or any command on a cluster."""

import json
import os
import re
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from subprocess import DEVNULL, Popen

import platformdirs
from tqdm import tqdm

from writerid.casework.output import LOG, OutputFolder
from writerid.code_hashes import CHECKOUT
from writerid.config.casework import Casework
from writerid.errors import InputError
from writerid.files import locked, write_text
from writerid.hooks import WORKFLOW_LOCK, stated_errors

PROFILES = {folder.name: folder for folder in (CHECKOUT / "profiles").iterdir()}


def run_target(
    target: str, options: Casework, folder: OutputFolder, inputs: Iterable[Path], cores: int | None, profile: str | None
) -> None:
    chosen = PROFILES.get(profile or "default") or Path(str(profile)).absolute()
    if not chosen.is_dir():
        raise InputError(f'There is no profile "{profile}". Give a folder, or one of: {", ".join(sorted(PROFILES))}.')
    # Cluster plugins put the working directory into shell lines and file patterns with too little quoting.
    if profile and os.name == "posix" and (odd := re.search(r"[^\w /.,+=@~-]", str(folder.path.resolve()))):
        raise InputError(f"With --profile, the path of --out must not hold {odd[0]!r}: {folder.path.resolve()}")
    folder.prepare(inputs)
    with locked(folder.work / WORKFLOW_LOCK):  # Snakemake would wait too, but say so only in its log
        write_text(settings := folder.work / "settings.json", json.dumps({"casework": options.located(Path.cwd())}))
    command: list[str | Path] = [
        *(sys.executable, "-m", "snakemake", target, "--snakefile", CHECKOUT / "Snakefile", "--nocolor"),
        # The later profile wins, and a workflow profile would win over both.
        *("--profile", PROFILES["default"], "--profile", chosen, "--workflow-profile", "none"),
        *("--configfile", settings.name, *(("--cores", str(cores)) if cores else ())),
    ]
    environment, cache = dict(os.environ), platformdirs.user_cache_path()
    if not os.access(next(filter(os.path.exists, [cache, *cache.parents])), os.W_OK):  # as in many containers
        environment["XDG_CACHE_HOME"] = str(folder.work.absolute() / "cache")
    with (folder.path / LOG).open("wb") as log:
        snakemake = Popen(command, cwd=folder.work, env=environment, stdin=DEVNULL, stdout=log, stderr=log)
        with snakemake, tqdm(bar_format="Jobs started: {n} [{elapsed}]", leave=False, disable=None) as bar:
            while not bar.disable and snakemake.poll() is None:
                bar.update(len(list(folder.work.glob("results/logs/**/*.log"))) - bar.n)
                time.sleep(0.2)
    if snakemake.returncode:
        stated = stated_errors(folder.work, settings.stat().st_mtime)
        stated += re.findall(r"^Error: (.*)", (folder.path / LOG).read_text("utf-8", "replace"), re.MULTILINE)
        raise InputError(stated[0] if stated else f"The run failed or was killed. See {folder.path / LOG}.")
