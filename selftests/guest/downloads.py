# SPDX-License-Identifier: BSD-2-Clause
"""Debian packages, downloaded without root, and the user's cache of what is made from them."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from images import GuestError, run_tool

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "graft"


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """The cache's file or folder of that name. It appears whole or not at all, and is made once."""
    path = CACHE / name
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w", encoding="utf-8") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                make(Path(scratch, "new"))
                Path(scratch, "new").rename(path)
    return path


def private_apt_lists(folder: Path, *options: str) -> list[str]:
    """Fetches package lists into the folder, and returns the options that make apt use them."""
    (folder / "lists/partial").mkdir(parents=True)
    options += (f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}")
    # One unreachable source among several fails the update, and is no reason to stop.
    subprocess.run(["apt-get", *options, "-qq", "update"], check=False, capture_output=True)
    return list(options)


def download(choose: Callable[[list[str]], str], folder: Path) -> Path:
    """Downloads the package that `choose` names, given apt's options, and returns its file."""

    def attempt(options: list[str]) -> Path:
        package = choose(options)
        print(f"Downloading {package} into {CACHE}", file=sys.stderr)
        run_tool("apt-get", *options, "-qq", "download", package, cwd=folder)
        return next(folder.glob("*.deb"))

    if not shutil.which("apt-get"):
        raise GuestError("the guests' kernels come from Debian 12's archive, through apt-get")
    try:
        return attempt([])
    except GuestError:
        # The system's lists are missing or stale, and only root could refresh those.
        return attempt(private_apt_lists(folder))
