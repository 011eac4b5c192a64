import miniature
from workflows import snakemake
from writerid.datasets.listing import read_listing


def list_sets(caller, names, config, succeeds=True):
    """Run from `caller` with the working directory caller/run."""
    targets = [f"results/pages/{name}.csv" for name in names]
    return snakemake(caller / "run", *targets, config=config, succeeds=succeeds, cwd=caller)


def listing(caller, name):
    return read_listing(caller / f"run/results/pages/{name}.csv")


def test_every_benchmark_is_listed_from_its_real_layout(tmp_path, monkeypatch):
    with miniature.benchmarks(tmp_path / "run", writers=2) as config:
        list_sets(tmp_path, config["datasets"], config)
    assert "Nothing to be done" in list_sets(tmp_path, config["datasets"], config)

    monkeypatch.chdir(tmp_path / "run")
    for name, counts in config["datasets"].items():
        assert len([page.grey() for page in listing(tmp_path, name)]) == counts["pages"]
    assert [page.language for page in listing(tmp_path, "icdar2013")[:4]] == ["english", "english", "greek", "greek"]
    assert listing(tmp_path, "cvl")[0].grey().shape[1] == miniature.WIDTH
    assert len(listing(tmp_path, "iam-full")[0].grey()) < miniature.IAM_FIELD[1] - miniature.IAM_FIELD[0]
    khatt = [{page.writer for page in listing(tmp_path, f"khatt{part}")} for part in ("", "-train", "-validation")]
    assert len(set.union(*khatt)) == 6


def test_a_listing_follows_its_folder_which_is_relative_to_the_caller(tmp_path):
    folder = tmp_path / "it's my {data}/mine"
    mine = {"title": "Mine", "folder": "mine", "pattern": r"(?P<writer>\w{1})\d\.png"}
    config = {"data": "it's my {data}", "datasets": {"mine": mine}}

    def draw(name, writer):
        miniature.write_files(folder, {name: miniature.saved(miniature.page(writer, 1, 0), "PNG")})

    def pages():
        printed = list_sets(tmp_path, ["mine"], config)
        return None if "Nothing to be done" in printed else [page.page for page in listing(tmp_path, "mine")]

    draw("a1.png", 1)
    assert pages() == ["a1.png"]
    (folder / "notes.txt").touch()
    assert pages() is None
    draw("b1.png", 2)
    assert pages() == ["a1.png", "b1.png"]
    draw("b1.png", 3)
    assert pages() == ["a1.png", "b1.png"]
    (folder / "a1.png").unlink()
    assert pages() == ["b1.png"]


def test_a_missing_folder_stops_the_run_before_any_job(tmp_path):
    printed = list_sets(tmp_path, ["synthetic", "icdar2013"], {"data": "typo"}, succeeds=False)
    assert "has no typo" in printed
    assert not (tmp_path / "run/results/drawn").exists()


def test_a_download_cut_halfway_gives_one_message_and_then_finishes(tmp_path):
    archive = miniature.rar(miniature.icdar_files(range(1, 3), seed=0))

    def attempt(url, succeeds):
        archives = {"icdar2013-benchmark": {"url": url, "sha256": miniature.sha256(archive)}}
        config = {"archives": archives, "datasets": {"icdar2013": {"pages": 8, "writers": 2}}}
        return list_sets(tmp_path, ["icdar2013"], config, succeeds)

    with miniature.serving({"set": archive}) as address:
        assert "broke off" in attempt(f"{address}/set?cut", succeeds=False)
        assert not list(tmp_path.glob("run/data/downloads/*"))
        attempt(f"{address}/set", succeeds=True)
    assert len(listing(tmp_path, "icdar2013")) == 8
