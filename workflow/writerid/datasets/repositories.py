"""Downloading one commit of a git repository. Its hash verifies the content, so there is no checksum."""

import os
import shutil
import subprocess
from pathlib import Path

from writerid.datasets.folders import MEBIBYTE, atomic_folder
from writerid.errors import InputError

PLAIN_FILE_MODES = (b"100644", b"100755")  # not links, which could lead out of the folder


def check_out(url: str, commit: str, under_mib: int | None, folder: Path, by_hand: str) -> None:
    """The commit's files, without history. A server that can is asked to hold back those of `under_mib` or more."""
    if not shutil.which("git"):
        raise InputError(f"Downloading {url} needs git. Install it, or put the files of {commit} into {by_hand}.")
    only_small = [f"--filter=blob:limit={under_mib * MEBIBYTE}"] if under_mib else []
    with atomic_folder(folder) as partial:
        try:
            git(partial, "init", "--quiet")
            git(partial, "remote", "add", "origin", url)
            git(partial, "fetch", "--quiet", "--depth=1", *only_small, "origin", commit)
            git(partial, "read-tree", commit)
            git(partial, "checkout-index", "-z", "--stdin", given=b"\0".join(fetched_files(partial, commit)))
        except subprocess.CalledProcessError as error:
            reason = " ".join(error.stderr.decode(errors="replace").split()[:40])
            raise InputError(
                f"Can't get the commit {commit} from {url} ({reason}). Check the network and run again, or get its "
                f"files some other way and put them into {by_hand}."
            ) from error
        shutil.rmtree(partial / ".git")


def fetched_files(folder: Path, commit: str) -> list[bytes]:
    """Checking out any other file would download it after all."""
    fetched = set(git(folder, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split())
    entries = (entry.split(b"\t", 1) for entry in git(folder, "ls-tree", "-r", "-z", commit).split(b"\0") if entry)
    return [path for about, path in entries if about.startswith(PLAIN_FILE_MODES) and about.split()[2] in fetched]


def git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    # Whatever the user's settings, the files are the commit's bytes, and nothing waits for a password.
    command = ["git", "--git-dir=.git", "--work-tree=.", "-c", "core.autocrlf=false", *arguments]
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    return subprocess.run(command, cwd=folder, env=environment, input=given, capture_output=True, check=True).stdout
