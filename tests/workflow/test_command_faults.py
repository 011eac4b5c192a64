"""A fault ends in the right result or in one clear message, and no finished result is lost."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest

from cases import (
    ENVIRONMENT,
    OBEYING_PERMISSIONS,
    WRITERID,
    assert_one_message,
    draw_folder,
    page,
    save,
    tables,
    writerid,
)
from writerid.methods.model_file import SHIPPED

KILLS = 20


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Scans, the output folder of an uninterrupted search, and how long that took."""
    root = tmp_path_factory.mktemp("finished")
    scans = draw_folder(root / "scans", [1, 2], 2, lines=3)
    assert writerid("search", scans / "w1", "--out", root / "warm").returncode == 0  # compiles the kernels
    start = time.monotonic()
    assert writerid("search", scans, "--out", root / "out").returncode == 0
    return scans, root / "out", time.monotonic() - start


def start(*arguments, before=(), **options):
    command = [*before, *WRITERID, *map(str, arguments)]
    return subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL, start_new_session=True, **options)


def kill(run):
    with suppress(psutil.NoSuchProcess):
        jobs = psutil.Process(run.pid).children(recursive=True)
        os.killpg(run.pid, signal.SIGKILL)
        for job in jobs:
            job.kill()
    run.wait()


def wait_for(folder, pattern, run):
    while not any(folder.glob(pattern)) and run.poll() is None:
        time.sleep(0.005)


@pytest.mark.parametrize("seed", range(KILLS))
def test_after_a_kill_the_same_command_gives_the_uninterrupted_result(finished, tmp_path, seed):
    scans, expected, seconds = finished
    run = start("search", scans, "--out", tmp_path)
    # Most of a small run is start-up, so most moments are counted from a sign of the job's work.
    sign, span = [("", 0.7), ("store/**/label.json", 0.3), ("store/**/*.jpg", 0.1), ("staging/*", 0.1)][seed % 4]
    wait_for(tmp_path, f".writerid/{sign}", run)
    time.sleep(random.Random(seed).uniform(0, span) * seconds)
    kill(run)
    assert tables(tmp_path).items() <= tables(expected).items()
    again = writerid("search", scans, "--out", tmp_path)
    assert again.returncode == 0, again.stderr
    assert tables(tmp_path) == tables(expected)
    assert (tmp_path / "report.html").read_text(encoding="utf-8").rstrip().endswith("</html>")
    assert {path.name for path in tmp_path.rglob("[!.]*.jpg")} == {path.name for path in expected.rglob("*.jpg")}


def test_ctrl_c_is_one_line(finished, tmp_path):
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background test run ignores it
    run = start(
        "search", finished[0], "--out", tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal
    )
    wait_for(tmp_path, ".writerid/store/**/label.json", run)
    os.killpg(run.pid, signal.SIGINT)
    assert (run.communicate()[1], run.returncode) == ("Interrupted. The same command goes on from here.\n", 130)


def test_two_runs_on_one_folder_take_turns(finished, tmp_path):
    scans, expected, _ = finished
    first = start("search", scans, "--out", tmp_path, "--top", 1)
    wait_for(tmp_path, ".writerid/store/**/label.json", first)
    first.send_signal(signal.SIGSTOP)  # while it holds the lock
    second = start("search", scans, "--out", tmp_path, stderr=subprocess.PIPE, text=True)
    announced = second.stderr.readline()
    first.send_signal(signal.SIGCONT)
    assert (first.wait(), second.wait()) == (0, 0) and "Waiting for another run" in announced
    assert tables(tmp_path) == tables(expected)


def test_a_run_whose_launcher_alone_was_killed_blocks_nothing(finished, tmp_path):
    scans, expected, _ = finished
    first = start("search", scans, "--out", tmp_path, "--top", 1, "--profile", "default")
    wait_for(tmp_path, ".writerid/store/**/label.json", first)
    first.kill()
    first.wait()
    assert writerid("search", scans, "--out", tmp_path).returncode == 0
    assert tables(tmp_path) == tables(expected)


def patched(lines):
    """The words that run `writerid` on a system that these lines of Python imitate."""
    main = "from writerid.cli import main; sys.exit(main(sys.argv[4:]))"
    return [sys.executable, "-c", f"import errno, os, sys\n{lines}\n{main}"]


@pytest.mark.parametrize("code", ["ENOLCK", "ENOSYS", "EOPNOTSUPP"])
def test_a_file_system_without_flock_also_after_a_kill(finished, tmp_path, code):
    scans, expected, _ = finished
    before = patched(f"import fcntl\ndef flock(*_): raise OSError(errno.{code}, 'no')\nfcntl.flock = flock")
    run = start("search", scans, "--out", tmp_path, before=before)
    wait_for(tmp_path, ".writerid/store/**/label.json", run)
    kill(run)
    again = writerid("search", scans, "--out", tmp_path, before=before)
    assert again.returncode == 0 and tables(tmp_path) == tables(expected), again.stderr


def test_the_commands_and_python_need_no_module_that_windows_lacks(finished, tmp_path):
    scans, expected, _ = finished
    lacking = "sys.modules.update(dict.fromkeys(['fcntl', 'pwd', 'grp', 'termios', 'pty', 'resource', 'snakemake']))"
    before = patched(f"{lacking}\nfrom writerid import Encoder, search")
    run = writerid("search", scans, "--out", tmp_path, before=before)
    assert run.returncode == 0 and tables(tmp_path) == tables(expected), run.stderr


def test_a_fault_of_our_own_is_one_line_with_its_traceback_in_the_log(finished, tmp_path):
    before = patched("from writerid.commands import search\nsearch.search = lambda *_: 1 // 0")
    run = writerid("search", finished[0], "--out", tmp_path, before=before)
    assert run.returncode == 1 and "a fault of its own" in run.stderr and run.stderr.count("\n") == 1
    assert "Traceback" in (tmp_path / "writerid.log").read_text()


def test_a_read_only_output_folder(finished, tmp_path):
    scans, expected, _ = finished
    out = shutil.copytree(expected, tmp_path / "out")
    for folder in (out, tmp_path):
        folder.chmod(0o555)
        run = writerid(
            "search", scans, "--out", out if folder == out else folder, "--top", 1, before=OBEYING_PERMISSIONS
        )
        folder.chmod(0o755)
        assert_one_message(run, "Permission denied")
    assert tables(out) == tables(expected)


def test_a_read_only_home_folder(tmp_path):
    (tmp_path / "home").mkdir(0o555)
    homeless = ["env", "--unset=XDG_CACHE_HOME", f"HOME={tmp_path / 'home'}", *OBEYING_PERMISSIONS]
    (tmp_path / "empty").mkdir()  # so that no kernel has to be compiled afresh
    run = writerid("search", tmp_path / "empty", "--out", tmp_path / "out", before=homeless)
    assert_one_message(run, "No image or PDF was found")


def test_an_unreadable_page_is_skipped(finished, tmp_path):
    scans = shutil.copytree(finished[0], tmp_path / "scans")
    save(scans / "secret.png", page(1, 5)).chmod(0)
    run = writerid("search", scans, "--out", tmp_path / "out", before=OBEYING_PERMISSIONS)
    assert run.returncode == 0 and "secret.png: the file cannot be read (Permission denied)" in run.stdout
    assert tables(tmp_path / "out")["matches.csv"] == tables(finished[1])["matches.csv"]


@contextmanager
def small_disk(folder):
    """Mount 16 MB on `folder` in a namespace of its own. Yields the words that run a command there, and the disk."""
    script = 'mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && read -r _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system allows no user namespaces")
        inside = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield inside, type(folder)(f"/proc/{holder.pid}/root{folder}")


def test_a_full_disk(finished, tmp_path):
    scans, expected, _ = finished
    with small_disk(tmp_path) as (inside, disk):
        assert writerid("search", scans / "w1", "--out", tmp_path / "out", before=inside).returncode == 0
        earlier = tables(disk / "out")
        for room in (0, 16_000, 80_000):  # too little for the first file, and for the store
            (disk / "filler").unlink(missing_ok=True)
            (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - room))
            assert_one_message(writerid("search", scans, "--out", tmp_path / "out", before=inside), "The disk is full")
            assert tables(disk / "out") == earlier
        (disk / "filler").unlink()
        assert writerid("search", scans, "--out", tmp_path / "out", before=inside).returncode == 0
        assert tables(disk / "out") == tables(expected)


def test_damage_to_every_working_file_changes_no_result(finished, tmp_path):
    scans, expected, _ = finished
    out = shutil.copytree(expected, tmp_path / "out")
    for path in [*out.glob(".writerid/**/*"), *out.glob("report_files/*")]:
        if path.is_file():
            os.truncate(path, path.stat().st_size // 2)
    run = writerid("search", scans, "--out", out)
    assert run.returncode == 0, run.stderr
    assert tables(out) == tables(expected)


def test_a_damaged_model_keeps_the_earlier_results(finished, tmp_path):
    scans, expected, _ = finished
    out = shutil.copytree(expected, tmp_path / "out")
    shutil.copy(SHIPPED, tmp_path / "model.npz")
    os.truncate(tmp_path / "model.npz", 100_000)
    run = writerid("search", scans, "--out", out, "--model", tmp_path / "model.npz")
    assert_one_message(run, "model.npz is damaged")
    assert "earlier run" in run.stderr and tables(out) == tables(expected)
