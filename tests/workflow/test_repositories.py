import subprocess

import pytest

from miniature import write_files
from workflows import snakemake
from writerid.datasets.listing import read_listing
from writerid.datasets.repositories import check_out
from writerid.errors import InputError

SMALL = {"data/ann/1.png": b"one", "data/ann/1.xml": b"<alto/>\n", "data/bø b/2.png": b"two", "logo.png": b"logo"}


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def origin(tmp_path):
    """A repository, and a commit that is not its last."""
    folder = tmp_path / "origin"
    write_files(folder, SMALL | {"data/ann/large.png": bytes(1 << 20)})
    (folder / "data/ann/link.png").symlink_to("1.png")
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Add pages")
    commit = git(folder, "rev-parse", "HEAD")
    write_files(folder, {"data/ann/1.png": b"changed"})
    git(folder, "commit", "-am", "Change a page")
    return folder, commit


def test_only_the_commit_s_small_plain_files_are_downloaded(origin, tmp_path):
    folder, commit = origin
    git(folder, "config", "uploadpack.allowFilter", "true")
    check_out(folder.as_uri(), commit, 1, copy := tmp_path / "copy", "data/set")
    assert {path.relative_to(copy).as_posix(): path.read_bytes() for path in copy.rglob("*.*")} == SMALL


@pytest.mark.parametrize(("name", "commit"), [("origin", "1" * 40), ("moved", None)])
def test_a_failed_download_names_a_remedy_and_leaves_nothing(name, commit, origin, tmp_path):
    with pytest.raises(InputError, match="Can't get the commit .*fatal.* data/set"):
        check_out((tmp_path / name).as_uri(), commit or origin[1], 1, tmp_path / "downloads/copy", "data/set")
    assert not list((tmp_path / "downloads").iterdir())


def test_the_workflow_lists_the_same_pages_from_a_server_that_sends_large_files(origin, tmp_path):
    repository = {"url": origin[0].as_uri(), "commit": origin[1]}
    mine = {"title": "Mine", "folder": "mine", "pattern": "data/(?P<writer>[^/]+)/[^/]+", "layouts": "."}
    mine |= {"pages": 4, "under_mib": 1, "repositories": {"first": repository, "second": repository}}
    snakemake(tmp_path / "run", "results/pages/mine.csv", config={"datasets": {"mine": mine}})
    pages = read_listing(tmp_path / "run/results/pages/mine.csv")
    assert [page.writer for page in pages] == ["ann", "bø b"] * 2
    assert [page.layout for page in pages[:2]] == ["data/checkouts/mine/first/data/ann/1.xml", ""]
