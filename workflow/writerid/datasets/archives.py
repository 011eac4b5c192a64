"""Downloading a benchmark's archive, and unpacking it so that a folder is either complete or absent."""

import logging
import shutil
import subprocess
from pathlib import Path, PurePosixPath

import pooch
import requests

from writerid.datasets.folders import atomic_folder
from writerid.errors import InputError


def fetch(url: str, sha256: str, folder: Path, by_hand: str) -> None:
    """`by_hand` says where the pages go if the user gets them some other way."""
    archive = folder.with_name(f".{folder.name}.archive")
    download(url, sha256, archive, by_hand)
    unpack(archive, folder)
    archive.unlink()


def download(url: str, sha256: str, archive: Path, by_hand: str) -> None:
    pooch.get_logger().setLevel(logging.WARNING)
    remedy = f"or get the archive some other way and unpack its pages into {by_hand}."
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 18)
    try:
        pooch.retrieve(url, f"sha256:{sha256}", archive.name, archive.parent, downloader=downloader)
    except requests.HTTPError as error:
        raise InputError(f"The server refused the download ({error}). Try again later, {remedy}") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise InputError(f"The download of {url} broke off. Run again, {remedy}") from error
    except requests.RequestException as error:
        raise InputError(
            f"Can't reach {url} ({type(error).__name__}). Check the network and run again, {remedy}"
        ) from error
    except ValueError as error:
        raise InputError(
            f"The download of {url} doesn't have the SHA-256 checksum {sha256}, so it was deleted. It was damaged on "
            f"the way, or the file has changed. Run again, {remedy}"
        ) from error


def unpack(archive: Path, folder: Path) -> None:
    for line in seven_zip("l", "-slt", "-ba", archive).splitlines():
        key, _, value = line.partition(" = ")
        if key == "Path" and leaves_its_folder(value):
            raise InputError(f"{archive} holds the path {value}, which leads out of its folder. Nothing was unpacked.")
        if is_link(key, value):
            raise InputError(f"{archive} holds a link, which could lead out of its folder. Nothing was unpacked.")
    with atomic_folder(folder) as partial:
        seven_zip("x", f"-o{partial}", "-y", archive)


def leaves_its_folder(name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    return path.is_absolute() or ".." in path.parts


def is_link(key: str, value: str) -> bool:
    if key in ("Attributes", "Mode"):
        return any(word.startswith("lr") for word in value.split())
    return key.endswith(" Link") and bool(value)


def seven_zip(*arguments: str | Path) -> str:
    """7-Zip reads ZIP and every version of RAR, solid archives included."""
    if not shutil.which("7zz"):
        raise InputError("Unpacking a data set needs 7-Zip's 7zz. Use ./run, or install conda-forge's 7zip.")
    done = subprocess.run(
        ["7zz", *map(str, arguments)], stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise InputError(f"Can't unpack {arguments[-1]}: {' '.join(done.stderr.split()[:40])}")
    return done.stdout
