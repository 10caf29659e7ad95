# SPDX-License-Identifier: BSD-2-Clause
"""Debian's cloud kernels, with their modules and debug files."""

import os
import subprocess
from pathlib import Path

from downloads import cached, download
from images import GuestError, make_disk, run_tool

METAPACKAGES = {"6.1": "linux-image-cloud-amd64", "6.12": "linux-image-6.12-cloud-amd64"}

# The whole debug package unpacks to gigabytes, nearly all of it for modules that no test probes.
DEBUG_FILES = ["*/vmlinux*", "*/drivers/net/dummy.ko*", "*/drivers/net/veth.ko*"]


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
