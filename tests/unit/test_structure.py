"""The rules' code hashes, and one name for one thing. `lint-imports` checks the direction of the imports."""

import ast
import re
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import pytest

from cases import ENVIRONMENT, ROOT
from writerid.code_hashes import LIBRARY, dependencies

RULES = "".join(path.read_text() for path in (ROOT / "workflow/rules").iterdir())
NEED_TORCH = set() if find_spec("torch") else {"experiments.ink.fitting"}
CALLED = sorted(set(re.findall(r'library\("([\w.]+):', RULES)) - NEED_TORCH)


def names(module):
    return {path.relative_to(LIBRARY).as_posix() for path in dependencies(module)}


def test_a_hash_covers_all_that_python_really_imports():
    program = """
import importlib, sys
for module in sys.argv[1:]:
    for name in [name for name in sys.modules if name.startswith("writerid")]:
        del sys.modules[name]
    importlib.import_module(f"writerid.{module}")
    print(*(each.__file__ for name, each in sys.modules.items() if name.startswith("writerid.")), sep="|")
"""
    printed = subprocess.check_output([sys.executable, "-c", program, *CALLED], env=ENVIRONMENT, text=True)
    assert len(CALLED) > 15
    for module, line in zip(CALLED, printed.splitlines(), strict=True):
        imported = {Path(file) for file in line.split("|") if not file.endswith("__init__.py")}
        assert imported <= dependencies(module), module


@pytest.mark.parametrize(
    ("module", "file", "reruns"),
    [
        ("experiments.beyond.statistics", "ink/networks", True),
        ("experiments.beyond.statistics", "encoding/encodings.py", True),  # `residuals`
        ("experiments.paper.scoring", "scoring/exemplar.py", True),  # imported inside a function
        ("experiments.paper.report", "report/templates", True),
        ("experiments.paper.statistics", "encoding/encodings.py", False),  # a new encoding reads no page again
        ("experiments.beyond.statistics", "methods/verdict.py", False),
        ("experiments.tables", "report/templates", False),
    ],
)
def test_what_an_edit_reruns(module, file, reruns):
    assert (file in names(module)) == reruns


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_bytes()) for path in LIBRARY.rglob("*.py"))
    classes = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert len(classes) > 50 and [name for name, count in classes.items() if count > 1] == []


def test_reading_the_workflow_imports_no_scientific_package(tmp_path):
    barred = "dict.fromkeys(['numpy', 'cv2', 'PIL', 'numba', 'scipy', 'pandas', 'matplotlib', 'sklearn'])"
    program = f"import sys; from snakemake.cli import main; sys.modules.update({barred}); main()"
    arguments = "demo", "search", "-n", "-s", ROOT / "Snakefile", "--config", "casework={pages: ., jobs: 2}"
    run = subprocess.run([sys.executable, "-c", program, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
