"""CVL, KHATT, IAM and ICDAR 2011 in miniature, and a researcher's own data."""

import numpy as np
import pytest

from miniature import benchmarks, fax, page, write_files
from workflows import figures, snakemake
from writerid.files import read_csv


@pytest.mark.long
def test_miniature_benchmarks_reach_tables_6_and_7(tmp_path):
    tables = [f"results/reproduce/tables/table{number}.csv" for number in (6, 7)]
    small = {"components": 16, "ubm": {"descriptors": 4000}, "enabled": ["cvl", "khatt", "iam-full", "icdar2011"]}
    with benchmarks(tmp_path) as config:
        snakemake(tmp_path, *tables, config=config | small)
    cvl, khatt = (figures(tmp_path, "reproduce", table) for table in ("table6", "table7"))
    compared = {"sv2014", "proposed", "proposed+esvm"}
    assert {method for _, method, _ in cvl} == compared | {"proposed-b", "proposed+esvm-b"}
    assert {method for _, method, _ in khatt} == compared
    assert min(cvl["cvl", "proposed+esvm-b", "mAP"], khatt["khatt", "proposed+esvm", "mAP"]) > 60
    # CVL takes ICDAR's C, and KHATT validates its own.
    assert {path.name for path in (tmp_path / "results/validation").iterdir()} == {"icdar2013-train", "khatt-train"}
    assert (tmp_path / "results/statistics/khatt-validation").is_dir()


def test_sets_that_are_not_enabled_say_not_run(tmp_path):
    snakemake(tmp_path, table := "results/reproduce/tables/table7.csv")
    rows = read_csv(tmp_path / table)
    assert {(row["status"], row["value"]) for row in rows} == {("not run", ""), ("quoted", "")}
    assert all(row["published"] for row in rows)


def own_sets(directory, suffix, **keys):
    shared = {"pattern": rf"(?P<writer>\d+)_\d\.{suffix}", "train": "mine-train"} | keys
    sets = {name: shared | {"title": name, "folder": str(directory / name)} for name in ("mine", "mine-train")}
    return {"datasets": sets, "enabled": ["mine"], "components": 4}


@pytest.mark.long
def test_own_descriptors_go_through_to_the_report(tmp_path):
    random = np.random.default_rng(0)
    for name in "mine", "mine-train":
        (tmp_path / name).mkdir()
        for writer, hand in enumerate(random.normal(0, 0.5, (6, 10))):
            for number in range(3):
                np.save(tmp_path / name / f"{writer}_{number}.npy", random.normal(hand, 1, (300, 10)))
    config = own_sets(tmp_path, "npy", descriptors=True) | {"root": False}
    del config["datasets"]["mine-train"]["train"]
    assert "have only 10" in snakemake(tmp_path, "reproduce", "-n", config=config, succeeds=False)
    snakemake(tmp_path, "reproduce", config=config | {"dimensions": 10})
    assert figures(tmp_path, "reproduce", "other_sets")["mine", "proposed", "mAP"] > 95
    assert "Not run" in (tmp_path / "results/reproduce/report.html").read_text()


def test_a_broken_page_stops_the_run_with_its_name(tmp_path):
    files = {
        f"{name}/{w}_{n}.tif": fax(page(w, n, 0)) for name in ("mine", "mine-train") for w in (1, 2) for n in (1, 2)
    }
    write_files(tmp_path, files | {"mine/2_1.tif": files["mine/2_1.tif"][:200]})
    target = "results/scores/mine/proposed.npz"
    printed = snakemake(tmp_path, target, config=own_sets(tmp_path, "tif"), succeeds=False)
    assert "2_1.tif" in printed[-1500:] and "replace the file" in printed
    assert not (tmp_path / target).exists()
