import io
import stat
import zipfile

import pytest

from miniature import rar, serving, sha256, zipped
from writerid.datasets.archives import fetch
from writerid.errors import InputError

FILES = {"001_1.tif": b"first page " * 1000, "inner/001_2.tif": b"second page"}


def fetch_from_loopback(content, folder, path="set", checksum=None):
    with serving({"set": content}) as address:
        fetch(f"{address}/{path}", checksum or sha256(content), folder, "data/set")


def files_under(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("pack", [rar, zipped])
def test_a_download_shows_its_progress_and_leaves_only_the_pages(pack, tmp_path, capsys):
    (tmp_path / ".partial-set").mkdir()
    (tmp_path / ".partial-set/left_by_a_killed_run.tif").touch()
    fetch_from_loopback(pack(FILES), tmp_path / "set")
    assert files_under(tmp_path) == {f"set/{name}": content for name, content in FILES.items()}
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fault", "message"),
    [({"path": "set?cut"}, "broke off"), ({"path": "moved"}, "404"), ({"checksum": "0" * 64}, "checksum")],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(fault, message, tmp_path):
    with pytest.raises(InputError, match=f"{message}.*data/set"):
        fetch_from_loopback(rar(FILES), tmp_path / "set", **fault)
    assert not list(tmp_path.iterdir())


def test_a_server_that_is_down_gives_one_message(tmp_path):
    with serving({}) as address:
        pass
    with pytest.raises(InputError, match="Can't reach .* Check the network"):
        fetch(f"{address}/set", "0" * 64, tmp_path / "set", "data/set")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("pack", [rar, zipped])
@pytest.mark.parametrize("name", ["../outside.tif", "a/../../outside.tif", "..\\outside.tif", "{tmp_path}/outside.tif"])
def test_paths_that_leave_the_folder_are_refused(pack, name, tmp_path):
    with pytest.raises(InputError, match="leads out of its folder"):
        fetch_from_loopback(pack(FILES | {name.format(tmp_path=tmp_path): b"x"}), tmp_path / "downloads/set")
    assert not list(tmp_path.rglob("*.tif"))


def test_links_are_refused(tmp_path):
    link = zipfile.ZipInfo("pages")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(link, "..")
    with pytest.raises(InputError, match="holds a link"):
        fetch_from_loopback(file.getvalue(), tmp_path / "downloads/set")
    assert not (tmp_path / "downloads/set").exists()


@pytest.mark.parametrize("content", [b"<html>Please log in</html>", rar(FILES).replace(b"second", b"broken")])
def test_an_archive_that_does_not_unpack_leaves_no_folder(content, tmp_path):
    with pytest.raises(InputError, match="Can't unpack"):
        fetch_from_loopback(content, tmp_path / "set")
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
