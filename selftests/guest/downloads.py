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

# These are taken with their security updates, which is where Debian 12 has Linux 6.12.
SUPPORTED_SUITES = ("bookworm", "trixie")
DEFAULT_MIRRORS = {
    "Debian": "http://deb.debian.org/debian",
    "Debian-Security": "http://deb.debian.org/debian-security",
}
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
        if not shutil.which("apt-get") or not os.path.exists(KEYRING):
            raise GuestError(f"the guests come from Debian's archive, which takes apt-get and {KEYRING}")
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        (self._folder / "lists/partial").mkdir(parents=True)
        self._options = [
            f"-oDir::State::Lists={self._folder}/lists",
            f"-oDir::Cache={self._folder}",
            "-oDir::State::status=/dev/null",
            f"-oAPT::Architecture={architecture}",
            f"-oAPT::Architectures={architecture}",
        ]
        mirrors = self._mirrors()
        sources = [f"{mirrors['Debian']} {suite}"]
        if suite in SUPPORTED_SUITES:
            sources.append(f"{mirrors['Debian-Security']} {suite}-security")
        listing = self._folder / "sources.list"
        listing.write_text("".join(f"deb [signed-by={KEYRING}] {line} main\n" for line in sources))
        self._options += [f"-oDir::Etc::SourceList={listing}", "-oDir::Etc::SourceParts=/dev/null"]
        complaints = self._update()
        if not any(self._folder.glob("lists/*_Packages*")):
            raise GuestError(f"cannot get the list of Debian {suite}'s packages:\n{complaints}")

    def _update(self) -> str:
        """Returns apt's complaints. One unreachable source among several is no reason to stop."""
        command = ["apt-get", *self._options, "-qq", "update"]
        return subprocess.run(command, check=False, capture_output=True, text=True).stderr.strip()

    def _mirrors(self) -> dict[str, str]:
        """The addresses that apt uses, by the archive's label, or else Debian's own."""
        query = ["indextargets", "--format=$(LABEL) $(REPO_URI)", "Origin: Debian"]
        targets = run_tool("apt-get", *query)
        if not targets:  # The system may have no package lists.
            self._update()
            targets = run_tool("apt-get", *self._options, *query)
        return DEFAULT_MIRRORS | dict(re.findall(r"^(\S+) (\S+)$", targets, re.MULTILINE))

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
