"""`writerid` and its Snakemake targets, as whole commands."""

import os
import shutil
import subprocess
import sys
import unicodedata

import pytest
from natsort import natsorted

from cases import ROOT, answer, assert_one_message, draw_folder, page, save, settings, tables, writerid
from writerid import __version__, commands
from writerid.casework import command as running
from writerid.cli import parse, shown
from writerid.collection.intake import Intake
from writerid.files import read_csv

NAMES = ["Müller/σελίδα 1.png", unicodedata.normalize("NFD", "Bühl/1.png"), "a{1}.png", "$(touch x).png", "it's.png"]


def test_odd_names_and_a_second_run(tmp_path):
    for number, name in enumerate(NAMES):
        save(tmp_path / "it's {my} $(scans)" / name, page(number % 2, number))
    command = ["search", "it's {my} $(scans)", "--out", "it's {my} $(scans)/{o}'s `x`"]
    out = tmp_path / command[-1]
    first = writerid(*command, cwd=tmp_path)
    assert (first.returncode, first.stderr) == (0, "")
    assert first.stdout.startswith("5 pages") and first.stdout.endswith(f"Report: {command[-1]}/report.html\n")
    assert [row["page"] for row in read_csv(out / "pages.csv")] == natsorted(NAMES)
    assert __version__ in (out / "writerid.log").read_text()
    written = (out / "report.html").stat().st_mtime_ns

    assert writerid(*command, cwd=tmp_path).stdout == first.stdout
    assert (out / "report.html").stat().st_mtime_ns == written
    expected = tables(out)
    for folder in ("report_files", ".writerid"):
        shutil.rmtree(out / folder)
        assert writerid(*command, cwd=tmp_path).returncode == 0 and (out / folder).is_dir() and tables(out) == expected
    save(tmp_path / command[1] / "a{1}.png", page(5, 0))
    assert writerid(*command, cwd=tmp_path).returncode == 0 and tables(out)["matches.csv"] != expected["matches.csv"]


def test_a_target_starts_no_more_jobs_than_there_are_new_pages(tmp_path):
    scans, out = draw_folder(tmp_path / "scans", [1], 2), tmp_path / "run/results/search"
    command = [sys.executable, "-m", "snakemake", "search", "-s", ROOT / "Snakefile", "--directory", "run"]
    for new_pages in 2, 1:
        run = subprocess.run(
            [*command, "--config", "casework={pages: scans, jobs: 1000}"], cwd=tmp_path, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stderr
        assert max((tmp_path / "run/.snakemake/log").iterdir()).read_text().count("rule encode_share:") == new_pages
        assert "steps (100%) done" in run.stderr and "encode_share:" not in run.stderr
        assert tables(out) == tables(answer("search", pages=scans, out=tmp_path / "one"))
        save(scans / "new.png", page(2, 0))
    assert len(list(out.glob(".writerid/store/**/packs/*.npz"))) == 3


def test_a_users_profile_wins_over_ours_and_a_jobs_error_is_one_message(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/config.yaml").write_text("cores: 7\n")
    draw_folder(tmp_path / "scans", [1], 2)
    command = "search", "scans", "--out", "out", "--profile", "mine"
    assert writerid(*command, cwd=tmp_path).stdout.startswith("2 pages")
    assert "Provided cores: 7" in (tmp_path / "out/writerid.log").read_text()
    assert_one_message(writerid(*command, "--exclude-same", "box", cwd=tmp_path), "Choose from: folder, file")


def test_a_run_under_a_profile_prints_its_own_answer_whatever_ran_since(tmp_path, monkeypatch):
    scans, out, runs = draw_folder(tmp_path / "scans", [1], 2), tmp_path / "out", []
    run_target, search = running.run_target, commands.command_named("search")
    monkeypatch.setattr(Intake, "encode", lambda *given, encode=Intake.encode: runs.append(1) or encode(*given))
    assert search.run(settings(pages=scans, out=out), 1, "default")[0].startswith("2 pages")
    assert not runs  # the job did all the work

    def overtaken(*arguments):
        run_target(*arguments)
        answer("search", pages=scans / "w1/0.png", out=out)

    monkeypatch.setattr(running, "run_target", overtaken)
    assert search.run(settings(pages=scans, out=out), 1, "default")[0].startswith("2 pages")


def test_a_profile_with_no_config_is_named(tmp_path):
    assert_one_message(writerid("demo", "--out", "out", "--profile", ".", cwd=tmp_path), "no profile.yaml")


def test_the_version():
    assert writerid("--version").stdout == f"writerid {__version__}\n"


@pytest.mark.skipif("WRITERID_TEST_SLURM" not in os.environ, reason="opt-in: WRITERID_TEST_SLURM")
def test_slurm_gives_the_local_result(tmp_path):
    scans, out = draw_folder(tmp_path / "my scans", [1, 2], 2), tmp_path / "my results"
    run = writerid(
        "search", scans, "--out", out, "--profile", "slurm", "--jobs", 2, before=[ROOT / "tests/one_node_slurm"]
    )
    assert run.returncode == 0, run.stderr
    assert (out / "writerid.log").read_text().count("has been submitted with SLURM jobid") == 4
    assert tables(out) == tables(answer("search", pages=scans, out=tmp_path / "local"))


def test_bad_input_is_one_message(tmp_path):
    assert_one_message(writerid("search", "nowhere", "--out", "out", cwd=tmp_path), "nowhere does not exist")
    assert_one_message(writerid("search", ".", "--out", "out", "--profile", "no", cwd=tmp_path), "slurm")
    assert_one_message(writerid("search", ".", "--out", "out/$(x)", "--profile", "slurm", cwd=tmp_path), "hold '$'")
    assert not (tmp_path / "out").exists()
    (tmp_path / "a.png").touch()
    assert_one_message(writerid("search", ".", "--out", "out", cwd=tmp_path), "a.png: the file is empty")
    (tmp_path / "m/model.npz").mkdir(parents=True)
    assert_one_message(writerid("search", ".", "--out", "out", "--model", "m", cwd=tmp_path), ".npz cannot be read")


@pytest.mark.parametrize("command", commands.MODULES)
def test_the_examples_in_the_help_parse(command, capsys):
    with pytest.raises(SystemExit):
        parse([command, "--help"])
    examples = capsys.readouterr().out.partition("examples:\n")[2].splitlines()
    assert {parse(line.split()[1:]).command for line in examples} == {command}


def test_a_name_cannot_steer_the_terminal():
    assert shown("a\x1b[2J.png\nb") == "a\\x1b[2J.png\nb"
