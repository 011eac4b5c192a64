import os

import pytest
from filelock import FileLock

from workflows import SMALL, snakemake


def pytest_configure():
    if "PYTEST_XDIST_WORKER" in os.environ:  # the workers already fill the cores, and idle BLAS threads spin
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "demo" in item.fixturenames:
            item.add_marker("long")


def run_once(tmp_path_factory, name, *arguments, config=None):
    """A finished run that all pytest-xdist workers share. Tests must not change it."""
    base = tmp_path_factory.getbasetemp()
    directory = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(f"{directory}.lock"):
        if not (directory / "printed.txt").exists():
            printed = snakemake(directory, *arguments, config=config)
            (directory / "printed.txt").write_text(printed)
    return directory


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return run_once(tmp_path_factory, "demo")


@pytest.fixture(scope="session")
def small_headline(tmp_path_factory):
    return run_once(tmp_path_factory, "small", "headline", config=SMALL)
