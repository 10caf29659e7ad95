# SPDX-License-Identifier: BSD-2-Clause
"""Debian 12 for other architectures: what a cross build links to, and what a guest runs."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from downloads import OWN_SUITE, Archive, cached
from images import ForeignSystem, System, find_program, run_tool

OWN_ARCHITECTURE = "amd64"
EMULATORS = {"arm64": "qemu-aarch64"}

# The cross compilers bring libc. The rest is libelf, zlib, libdw, Capstone, Check, <sys/sdt.h>,
# bpftool and what they need.
SYSROOT_PACKAGES = """libelf1 libelf-dev zlib1g zlib1g-dev libdw1 libdw-dev libbz2-1.0 liblzma5
                      libcapstone4 libcapstone-dev check libsubunit0 libsubunit-dev
                      systemtap-sdt-dev bpftool libcap2""".split()

# Whatever a guest is given must be in one of these, or in a library that they depend on.
GUEST_PACKAGES = """busybox-static libc-bin dash coreutils iproute2 kmod clang-19
                    libdw1 libcapstone4 libsubunit0 libasan8 libubsan1""".split()


def tree_of(name: str, packages: list[str], unpack: Callable[[Path], None]) -> Path:
    """A cached folder that is made anew when the list of its packages changes."""
    digest = hashlib.sha256(" ".join(packages).encode()).hexdigest()[:8]
    return cached(f"{name}-{digest}", unpack)


def sysroot(architecture: str) -> Path:
    """A folder with the headers and libraries that a cross build needs."""

    def unpack(root: Path) -> None:
        Archive(OWN_SUITE, architecture, root.parent).unpack(SYSROOT_PACKAGES, root)
        # Some libraries are in /lib, and the links to them in /usr/lib would lead to this machine's.
        run_tool("cp", "-a", root / "lib", root / "usr")
        for link in root.glob("usr/lib/*/*.so"):
            if link.is_symlink():
                name = link.readlink().name
                link.unlink()
                link.symlink_to(name)
        # With the cross compiler's libc as its /lib, the folder is a root for qemu-user too.
        triplet = next(root.glob("lib/*-linux-*")).name
        shutil.rmtree(root / "lib")
        (root / "lib").symlink_to(f"/usr/{triplet}/lib")

    return tree_of(f"sysroots/{architecture}", SYSROOT_PACKAGES, unpack)


def emulator_for(architecture: str) -> list[str]:
    """The words that start a guest's program on this machine."""
    if architecture == OWN_ARCHITECTURE:
        return []
    return [str(find_program(EMULATORS[architecture])), "-L", str(sysroot(architecture))]


def with_libraries(archive: Archive, packages: list[str]) -> list[str]:
    """The packages, and the shared libraries that they depend on at any depth."""
    found, added = set(packages), set(packages)
    while added:
        needed = set(archive.dependencies(*added)) - found
        added = {name for name in needed if name.startswith(("lib", "zlib")) and "-dev" not in name}
        found |= added
    return sorted(found)


def guest_system(architecture: str) -> System:
    """Where the guests of that architecture get their programs and libraries."""

    def unpack(root: Path) -> None:
        archive = Archive(OWN_SUITE, architecture, root.parent)
        archive.unpack(with_libraries(archive, GUEST_PACKAGES), root)
        # As on an installed system, these folders are links into /usr.
        for name in ("bin", "sbin", "lib"):
            run_tool("cp", "-al", "--remove-destination", root / name, root / "usr")
            shutil.rmtree(root / name)
            (root / name).symlink_to(f"usr/{name}")
        # Or a guest that asks for /etc/ld.so.cache would get this machine's.
        run_tool(EMULATORS[architecture], root / "usr/sbin/ldconfig", "-X", "-r", root)

    if architecture == OWN_ARCHITECTURE:
        return System()
    return ForeignSystem(tree_of(f"systems/{architecture}", GUEST_PACKAGES, unpack))
