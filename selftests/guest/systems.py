# SPDX-License-Identifier: BSD-2-Clause
"""Debian for other architectures: what a cross build links to, and what a guest runs."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from platform import freedesktop_os_release

from downloads import Archive, cached
from images import ForeignSystem, System, find_program, run_tool

OWN_ARCHITECTURE = "amd64"
EMULATORS = {"arm64": "qemu-aarch64"}

# A cross compiler links to the libc of this machine's release, so the rest has to be of that release.
OWN_SUITE = "bookworm" if freedesktop_os_release().get("VERSION_CODENAME") == "bookworm" else "trixie"

# Both lists bring the libraries that they depend on. One whose name differs between releases is
# named by its -dev package.
SYSROOT_PACKAGES = """libelf-dev zlib1g-dev libdw-dev libcapstone-dev check libsubunit-dev
                      libzstd1 systemtap-sdt-dev bpftool""".split()
FROM_CROSS_COMPILER = {"libc6", "libgcc-s1", "libstdc++6"}

# Whatever a guest is given must be in one of these.
GUEST_PACKAGES = """busybox-static libc-bin dash coreutils gzip iproute2 kmod clang-19
                    libdw-dev libcapstone-dev libsubunit0 libasan8 libubsan1""".split()


def tree_of(name: str, packages: list[str], unpack: Callable[[Path], None]) -> Path:
    """A cached folder that is made anew when the list of its packages changes."""
    digest = hashlib.sha256(" ".join(packages).encode()).hexdigest()[:8]
    return cached(f"{name}-{digest}", unpack)


def merge_into_usr(root: Path) -> None:
    """Makes /bin, /sbin and /lib links into /usr, as they are on an installed system."""
    for name in ("bin", "sbin", "lib"):
        if (root / name).exists():
            run_tool("cp", "-al", "--remove-destination", root / name, root / "usr")
            shutil.rmtree(root / name)
        (root / name).symlink_to(f"usr/{name}")


def sysroot(architecture: str) -> Path:
    """A folder with the headers and libraries that a cross build needs."""

    def unpack(root: Path) -> None:
        archive = Archive(OWN_SUITE, architecture, root.parent)
        archive.unpack(sorted({*with_libraries(archive, SYSROOT_PACKAGES)} - FROM_CROSS_COMPILER), root)
        merge_into_usr(root)
        # An absolute link to a library would lead to this machine's.
        for link in root.glob("usr/lib/*/*.so"):
            if link.is_symlink():
                name = link.readlink().name
                link.unlink()
                link.symlink_to(name)
        # With the cross compiler's libc as its /lib, the folder is a root for qemu-user too.
        triplet = next(root.glob("lib/*-linux-*")).name
        (root / "lib").unlink()
        (root / "lib").symlink_to(f"/usr/{triplet}/lib")

    return tree_of(f"sysroots/{OWN_SUITE}-{architecture}", SYSROOT_PACKAGES, unpack)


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
        merge_into_usr(root)
        # Or a guest that asks for /etc/ld.so.cache would get this machine's.
        run_tool(EMULATORS[architecture], root / "usr/sbin/ldconfig", "-X", "-r", root)

    if architecture == OWN_ARCHITECTURE:
        return System()
    return ForeignSystem(tree_of(f"systems/{OWN_SUITE}-{architecture}", GUEST_PACKAGES, unpack))
