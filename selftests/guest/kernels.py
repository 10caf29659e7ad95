# SPDX-License-Identifier: BSD-2-Clause
"""Debian's cloud kernels, downloaded without root and kept in the user's cache."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from images import GuestError, make_disk, run_tool

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "graft"

METAPACKAGES = {"6.1": "linux-image-cloud-amd64", "6.12": "linux-image-6.12-cloud-amd64"}

# The whole debug package unpacks to gigabytes, nearly all of it for modules that no test probes.
DEBUG_FILES = ["*/vmlinux*", "*/drivers/net/dummy.ko*", "*/drivers/net/veth.ko*"]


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


def private_apt_lists(folder: Path) -> list[str]:
    """Fetches package lists into the folder, and returns the options that make apt use them."""
    (folder / "lists/partial").mkdir(parents=True)
    options = [f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}"]
    # One unreachable source among several fails the update, and is no reason to stop.
    subprocess.run(["apt-get", *options, "-qq", "update"], check=False, capture_output=True)
    return options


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


class Kernel:
    """One series of kernels, at the release that was current when it was first needed."""

    def __init__(self, series: str) -> None:
        if series not in METAPACKAGES:
            raise GuestError(f"there is no kernel {series}; choose {' or '.join(METAPACKAGES)}")
        self.series = series
        self.tree = cached(f"{series}/tree", self._unpack)
        self.image = next(self.tree.glob("boot/vmlinuz-*"))
        self.release = self.image.name.removeprefix("vmlinuz-")
        self.config = self.tree / f"boot/config-{self.release}"

    def _current_package(self, apt_options: list[str]) -> str:
        metapackage = METAPACKAGES[self.series]
        for word in run_tool("apt-cache", *apt_options, "depends", metapackage).split():
            if word.startswith(f"linux-image-{self.series}."):
                return word
        raise GuestError(
            f"apt has no Linux {self.series} in {metapackage}: "
            "its sources must include bookworm and bookworm-security for amd64"
        )

    def _unpack(self, tree: Path) -> None:
        run_tool("dpkg-deb", "-x", download(self._current_package, tree.parent), tree)
        if not (tree / "lib").exists():
            (tree / "lib").symlink_to("usr/lib")
        run_tool("depmod", "-b", tree, next(tree.glob("lib/modules/*")).name)

    def module_files(self, *names: str) -> list[Path]:
        """The files of these modules and of those that they need, in the order of loading."""
        plan = run_tool(
            "modprobe", "-C", os.devnull, "-d", self.tree, "-S", self.release, "-aD", *names
        )
        steps = [line.strip() for line in plan.splitlines() if line.startswith("insmod ")]
        return [Path(step.removeprefix("insmod ")) for step in dict.fromkeys(steps)]

    def modules_disk(self) -> Path:
        """A disk that holds what belongs in /lib/modules."""
        return cached(
            f"{self.series}/modules.ext4", lambda disk: make_disk(self.tree / "lib/modules", disk)
        )

    def _unpack_debug_files(self, folder: Path) -> None:
        package = download(lambda _: f"linux-image-{self.release}-dbg", folder.parent)
        folder.mkdir()
        with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", package], stdout=subprocess.PIPE) as tar:
            run_tool(
                "tar", "-x", "--strip-components=4", "--exclude=./usr/share", "--wildcards",
                *DEBUG_FILES, cwd=folder, stdin=tar.stdout,
            )  # fmt: skip

    def debug_files(self) -> Path:
        """A folder that holds what belongs in /usr/lib/debug."""
        return cached(f"{self.series}/debug", self._unpack_debug_files)

    def debug_disk(self) -> Path:
        """A disk that holds the same."""
        return cached(f"{self.series}/debug.ext4", lambda disk: make_disk(self.debug_files(), disk))
