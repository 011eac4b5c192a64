"""The examples in the guide and in the commands' page run as printed."""

import shlex
from pathlib import Path

from cases import answer, blocks, page, save
from writerid.cli import parse
from writerid.files import read_csv


def test_the_guide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("guide.md", "python")[0], {})
    Path("catalogue.csv").write_text(blocks("guide.md", "csv")[0])
    doubted = []
    for line in blocks("guide.md", "sh"):
        answer(**vars(parse(shlex.split(line)[1:])))
        doubted += [row["page"] for path in Path("found").glob("mislabelled.csv") for row in read_csv(path)]
    assert doubted == ["box3/13.png"]
    assert [row["pages"] for row in read_csv("scribes/runs.csv")] == ["3", "4", "2", "2"]
    assert read_csv("case/writers.csv")[0]["writer"] == "Brandt"
    assert read_csv("case-brandt/verify.csv")[0]["verdict"] == "same"
    assert read_csv("case/verdicts.csv")[0]["verdict"] == "named"


def test_the_python_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, writer, text in [("anna/1", 1, 0), ("ben/1", 2, 0), ("ben/2", 2, 1), ("../letter", 1, 1)]:
        save(Path(f"scans/{name}.png"), page(writer, text))
    exec(blocks("commands.md", "python")[0], {})
    assert capsys.readouterr().out.endswith("['Anna']\n")
