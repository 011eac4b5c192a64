"""The commands work from a plain venv outside the checkout, with no compiler and nowhere to write.

The venv's dependencies come from the package index. `WRITERID_TEST_GIT=1` adds the route by a git URL, which
installs the last commit and also runs the demo.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cases import OBEYING_PERMISSIONS, ROOT, draw_folder
from writerid.files import read_csv

FROM_GIT = pytest.mark.skipif(not os.environ.get("WRITERID_TEST_GIT"), reason="set WRITERID_TEST_GIT=1")


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("route", ["wheel", pytest.param("git", marks=FROM_GIT)])
@pytest.mark.long
def test_the_commands_from_a_read_only_installation(tmp_path, route):
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("CONDA", "PYTHON"))}
    venv = tmp_path / "it's my env"
    source = built_wheel(tmp_path) if route == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], env=plain, check=True)
    install = [sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, source], env=plain | {"PATH": os.defpath, "CC": "false"}, check=True)
    subprocess.run(["chmod", "-R", "a-w", venv], check=True)
    # Compiling only the modules that are used is several times quicker than letting pip compile them all.
    plain |= {"PATH": os.defpath, "CC": "false", "PYTHONPYCACHEPREFIX": str(tmp_path / "bytecode")}
    draw_folder(tmp_path / "scans", range(3), 2, lines=3)

    def writerid(*arguments):
        command = [*OBEYING_PERMISSIONS, venv / "bin/writerid", *arguments, "--out", arguments[0]]
        run = subprocess.run(command, cwd=tmp_path, env=plain, capture_output=True, text=True)
        out = tmp_path / arguments[0]
        assert run.returncode == 0, run.stderr
        assert (out / "report.html").stat().st_size > 0
        return out

    try:
        assert (writerid("train", "scans", "--writers-from-folders") / "model.npz").exists()
        assert len(read_csv(writerid("search", "scans/w1", "--model", "train") / "matches.csv")) == 2
        assert len(read_csv(writerid("identify", "scans/w1/0.png", "--known", "scans") / "writers.csv")) == 3
        assert len(read_csv(writerid("verify", "scans/w1/0.png", "scans/w1/1.png") / "verify.csv")) == 1
        through_snakemake = writerid("verify", "scans/w1/0.png", "scans/w2/0.png", "--profile", "default")
        assert "Finished" in max(through_snakemake.glob(".writerid/.snakemake/log/*")).read_text()
        if route == "git":  # a minute more
            assert any(Path(writerid("demo") / "tables").glob("*.csv"))
    finally:
        subprocess.run(["chmod", "-R", "u+w", venv], check=True)
        shutil.rmtree(venv)  # a gigabyte, and pytest keeps the folders of its last runs
