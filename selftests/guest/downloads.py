# SPDX-License-Identifier: BSD-2-Clause
"""Debian packages, downloaded without root, and the user's cache of what is made from them."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from images import PLAIN_ENGLISH, GuestError, run_tool

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "graft"

# The suite that apt's own sources are taken to have, with its security updates.
OWN_SUITE = "bookworm"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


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


class Archive:
    """One suite of Debian's archive for one architecture, on the mirror that apt already uses."""

    def __init__(self, suite: str, architecture: str, scratch: Path) -> None:
        """Fetches the package lists into the scratch folder: only root could refresh the system's."""
        if not shutil.which("apt-get"):
            raise GuestError("the guests come from Debian's archive, through apt-get")
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        (self._folder / "lists/partial").mkdir(parents=True)
        self._options = [
            f"-oDir::State::Lists={self._folder}/lists",
            f"-oDir::Cache={self._folder}",
            "-oDir::State::status=/dev/null",
            f"-oAPT::Architecture={architecture}",
            f"-oAPT::Architectures={architecture}",
        ]
        if suite != OWN_SUITE:
            sources = self._folder / "sources.list"
            sources.write_text(f"deb [signed-by={KEYRING}] {self._mirror()} {suite} main\n")
            self._options += [f"-oDir::Etc::SourceList={sources}", "-oDir::Etc::SourceParts=/dev/null"]
        self._update()

    def _update(self) -> None:
        # One unreachable source among several fails the update, and is no reason to stop.
        subprocess.run(["apt-get", *self._options, "-qq", "update"], check=False, capture_output=True)

    def _mirror(self) -> str:
        query = ["indextargets", "--format=$(REPO_URI)", "Origin: Debian", f"Codename: {OWN_SUITE}"]
        mirrors = run_tool("apt-get", *query).split()
        if not mirrors:  # The system has no package lists.
            self._update()
            mirrors = run_tool("apt-get", *self._options, *query).split()
        if not mirrors:
            raise GuestError(f"apt's sources have no mirror of Debian {OWN_SUITE} that answers")
        return mirrors[0]

    def dependencies(self, *packages: str) -> list[str]:
        """The names of the packages that these depend on directly."""
        listing = run_tool("apt-cache", *self._options, "depends", *packages, env=PLAIN_ENGLISH)
        return re.findall(r"Depends: (\S+)", listing)

    def download(self, *packages: str) -> list[Path]:
        """Downloads the packages, and returns their files."""
        others = f" and {len(packages) - 1} more packages" if packages[1:] else ""
        print(f"Downloading {packages[0]}{others} into {CACHE}", file=sys.stderr)
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        run_tool("apt-get", *self._options, "-qq", "download", *packages, cwd=folder)
        return sorted(folder.glob("*.deb"))

    def unpack(self, packages: list[str], root: Path) -> None:
        """Puts the packages' files under the folder."""
        for package in self.download(*packages):
            run_tool("dpkg-deb", "-x", package, root)
