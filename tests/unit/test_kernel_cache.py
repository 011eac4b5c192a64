import os
import subprocess
import sys

from workflows import ROOT

PROGRAM = """
import numpy as np
from writerid.background.projection import Projection, _project
print(Projection(False, np.zeros(2), np.eye(2))(np.array([[3, 4]] * 30))[-1], sum(_project.stats.cache_hits.values()))
"""


def start(cache, **variables):
    environment = os.environ | {"XDG_CACHE_HOME": str(cache), "PYTHONPATH": str(ROOT / "workflow")} | variables
    return subprocess.Popen([sys.executable, "-c", PROGRAM], env=environment, stdout=subprocess.PIPE, text=True)


def printed(process):
    return process.communicate()[0].strip()


def test_the_cache_survives_a_race_damage_and_another_processor(tmp_path):
    assert all(printed(job).startswith("[0.6 0.8]") for job in [start(tmp_path), start(tmp_path)])
    assert printed(start(tmp_path)) == "[0.6 0.8] 1"
    assert printed(start(tmp_path, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="-avx")) == "[0.6 0.8] 0"
    for file in tmp_path.rglob("*.nb[ic]"):
        file.write_bytes(file.read_bytes()[:50])
    assert [printed(start(tmp_path)) for _ in range(2)] == ["[0.6 0.8] 0", "[0.6 0.8] 1"]
