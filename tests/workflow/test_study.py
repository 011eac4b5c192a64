"""The examples of docs/study.md on synthetic pages, in one run from a workflow that uses ours as a module."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import yaml

from cases import blocks
from workflows import ROOT, SMALL, figures, snakemake
from writerid.arrays import load_arrays
from writerid.datasets.listing import read_listing
from writerid.files import read_csv
from writerid.methods.model_file import load_method


def vectors(first_writer, signal):
    random, writers = np.random.default_rng(first_writer), np.arange(24) // 4
    names = [f"elsewhere/{first_writer + row // 4:03}_{row % 4 + 1}.png" for row in range(24)]
    rows, order = signal * random.normal(size=(6, 20))[writers] + random.normal(size=(24, 20)), random.permutation(24)
    return {"pages": np.array(names)[order], "encodings": rows[order]}


def test_a_study_of_files_plug_ins_and_our_methods(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sets = yaml.safe_load((ROOT / "config/datasets.yaml").read_bytes())["datasets"]
    given = {name: vectors(sets[name]["drawing"]["first_writer"], 3) for name in ("synthetic", "synthetic-train")}
    np.savez("ours.npz", **given["synthetic"])
    np.savez("train.npz", **given["synthetic-train"])
    np.savez("far.npz", pages=given["synthetic"]["pages"], scores=-np.inner(*[given["synthetic"]["encodings"]] * 2))
    (tmp_path / "mine.py").write_text(blocks("study.md", "python")[0])
    (tmp_path / "Snakefile").write_text(blocks("study.md", "snakemake")[0].replace("path/to/writerid", str(ROOT)))
    first, second = (yaml.safe_load(text.replace("icdar2013", "synthetic")) for text in blocks("study.md", "yaml"))
    more = {
        "far": {"title": r"[50%] of a_b & $c \ {x} #1 <~^>", "scores": {"synthetic": "far.npz"}},
        "svm": {"vectors": {"synthetic": "ours.npz", "synthetic-train": "train.npz"}, "scorer": "esvm"},
    }
    first["tables"]["mine"]["blocks"][0]["methods"] += more
    config = SMALL | {key: first[key] | second[key] for key in first} | {"study": {"tables": ["mine", "plugins"]}}
    config["methods"] |= more
    (tmp_path / "study.json").write_text(json.dumps(config))
    run = subprocess.run(["snakemake", "study", "-c2", "--configfile", "study.json"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-3000:]

    mine, plugins = figures(tmp_path, "study", "mine"), figures(tmp_path, "study", "plugins")
    assert (
        mine["synthetic", "ours", "mAP"] == mine["synthetic", "svm", "mAP"] == 100 > 3 * mine["synthetic", "far", "mAP"]
    )
    assert len(set(plugins.values())) == 4 and min(plugins.values()) > 25
    for row in read_csv("results/study/tables/mine.csv")[3:]:
        gain = float(row["value"]) - mine["synthetic", "proposed", row["metric"]]
        assert float(row["gain"]) == pytest.approx(gain, abs=0.02) and float(row["gain_low"]) <= float(row["gain_high"])
    shipped = load_method().encode(read_listing("results/pages/synthetic.csv")[0].grey())[0].vector
    np.testing.assert_allclose(
        load_arrays("results/encodings/synthetic/default.npz")["encodings"][0], shipped, atol=1e-3
    )

    assert "not run" not in (tmp_path / "results/study/report.html").read_text()
    assert (tmp_path / "results/study/figures/mine.pdf").read_bytes().startswith(b"%PDF")
    assert r"{[50\%] of a\_b \& \$c \textbackslash{} \{x\}" in (tmp_path / "results/study/tables/mine.tex").read_text()
    if shutil.which("pdflatex"):
        paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{results/study/tables/mine}"
        subprocess.run(["pdflatex", "-halt-on-error", paper + r"\end{document}"], check=True, capture_output=True)


def test_only_real_targets_are_listed_each_with_its_purpose(tmp_path):
    listed = dict(
        line.split(" (", 1) for line in snakemake(tmp_path, "--list-target-rules").splitlines() if " (" in line
    )
    commands, papers = {"search", "identify", "verify", "train"}, {"demo", "headline", "reproduce", "study", "publish"}
    assert set(listed) == commands | papers | {"beyond", "model", "ink_model"}
