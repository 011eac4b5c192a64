"""Opt-in tests, which need more than the project's environment. docs/development.md says how to run them."""

import os
import subprocess
from pathlib import Path

import pytest

from workflows import ROOT, SHARED_DATA, SMALL, command, figures, snakemake


@pytest.mark.skipif("WRITERID_TEST_SLURM" not in os.environ, reason="opt-in: WRITERID_TEST_SLURM")
def test_slurm_gives_the_local_table(tmp_path):
    config = {"data": str(SHARED_DATA), "chunk_pages": 500} if SHARED_DATA.is_dir() else SMALL
    snakemake(tmp_path / "local", "headline", config=config)
    on_slurm = command(tmp_path / "slurm", "headline", "--profile", ROOT / "profiles/slurm", config=config)
    run = subprocess.run([ROOT / "tests/one_node_slurm", *on_slurm], capture_output=True, text=True)
    assert run.returncode == 0 and "SLURM jobid" in run.stderr, run.stderr[-4000:]
    assert figures(tmp_path / "slurm", "headline", "headline") == figures(tmp_path / "local", "headline", "headline")


@pytest.mark.skipif("WRITERID_TEST_CONDA" not in os.environ, reason="opt-in: WRITERID_TEST_CONDA")
def test_a_bare_snakemake_builds_the_environment_and_gives_the_demos_table(demo, tmp_path):
    bare = Path(os.environ["WRITERID_TEST_CONDA"])
    assert subprocess.run([bare / "bin/python", "-c", "import numpy"], capture_output=True).returncode
    inherited = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "CONDA_PREFIX")}
    snakemake(tmp_path, "--sdm", "conda", env=inherited | {"PATH": f"{bare}/bin:{os.defpath}"})
    assert figures(tmp_path, "demo", "headline") == figures(demo, "demo", "headline")
