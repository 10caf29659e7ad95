# SPDX-License-Identifier: BSD-2-Clause
"""Debian's cloud kernels, with their modules and debug files."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from downloads import Archive, cached
from images import GuestError, make_disk, run_tool


class Source(NamedTuple):
    """Where Debian has a kernel."""

    suite: str
    architecture: str
    metapackage: str
    version: str


SOURCES = {
    "5.10": Source("bullseye", "amd64", "linux-image-cloud-amd64", "5.10"),
    "6.1": Source("bookworm", "amd64", "linux-image-cloud-amd64", "6.1"),
    "6.12": Source("bookworm", "amd64", "linux-image-6.12-cloud-amd64", "6.12"),
    "7.3": Source("trixie-backports", "amd64", "linux-image-cloud-amd64", "7.3"),
    "arm64": Source("trixie", "arm64", "linux-image-cloud-arm64", "6.12"),
}

# A newer kernel's image package is empty, and depends on these.
IMAGE_PARTS = ("linux-base-", "linux-binary-", "linux-modules-")

# The whole debug package unpacks to gigabytes, nearly all of it for modules that no test probes.
DEBUG_FILES = ["*/vmlinux*", "*/drivers/net/dummy.ko*", "*/drivers/net/veth.ko*"]


class Kernel:
    """One guest's series of kernels, at the release that was current when it was first needed."""

    def __init__(self, series: str) -> None:
        if series not in SOURCES:
            raise GuestError(f"there is no kernel {series}; choose among {', '.join(SOURCES)}")
        self.series = series
        self.source = SOURCES[series]
        self.architecture = self.source.architecture
        self.tree = cached(f"{series}/tree", self._unpack)
        self.release = next(self.tree.glob("lib/modules/*")).name
        self.image = self._boot_file("vmlinuz")
        self.config = self._boot_file("config")

    def _boot_file(self, name: str) -> Path:
        """Newer packages have these beside the modules, and copy them as they are installed."""
        path = self.tree / f"boot/{name}-{self.release}"
        return path if path.exists() else self.tree / "lib/modules" / self.release / name

    def _archive(self, scratch: Path) -> Archive:
        return Archive(self.source.suite, self.architecture, scratch)

    def _current_packages(self, archive: Archive) -> list[str]:
        suite, _, metapackage, version = self.source
        for image in archive.dependencies(metapackage):
            if image.startswith(f"linux-image-{version}."):
                parts = [name for name in archive.dependencies(image) if name.startswith(IMAGE_PARTS)]
                return [image, *parts]
        raise GuestError(f"{metapackage} of Debian {suite} does not lead to Linux {version}")

    def _unpack(self, tree: Path) -> None:
        archive = self._archive(tree.parent)
        archive.unpack(self._current_packages(archive), tree)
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
        [package] = self._archive(folder.parent).download(f"linux-image-{self.release}-dbg")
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
