# SPDX-License-Identifier: BSD-2-Clause
"""Packs files of this machine for a guest, as an initramfs or as a disk. Neither needs root."""

import hashlib
import os
import re
import shutil
import stat
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

# An ordinary user's PATH lacks the folders of depmod, mke2fs and tc.
TOOL_PATH = f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"

# The environment for a tool whose output is parsed.
PLAIN_ENGLISH = {**os.environ, "LC_ALL": "C"}


class GuestError(Exception):
    """Something that keeps a guest from starting, in words for the user."""


def find_program(name: str) -> Path:
    """Prefers the system's own copy: one found earlier in PATH is often a wrapper script."""
    found = shutil.which(name, path=f"/usr/bin:/usr/sbin:/bin:/sbin:{TOOL_PATH}")
    if not found:
        raise GuestError(f"{name} is not installed; `scripts/need guest` installs what guests need")
    return Path(found)


def run_tool(name: str, *arguments: str | Path, **options: Any) -> str:
    """Runs a program that must succeed, and returns its output."""
    result = subprocess.run(
        [find_program(name), *arguments], check=False, capture_output=True, text=True, **options
    )
    if result.returncode:
        raise GuestError(f"{name} failed: {result.stderr.strip()}")
    return str(result.stdout)


def make_disk(folder: Path, disk: Path) -> None:
    """Makes an ext4 image of a folder. The image is sparse, so that spare room costs nothing."""
    kilobytes = int(run_tool("du", "-sk", "--apparent-size", folder).split()[0])
    size = f"{kilobytes * 2 + 262144}k"
    run_tool("mke2fs", "-q", "-t", "ext4", "-b", "4096", "-O", "^has_journal", "-d", folder, disk, size)


def is_linked_program(path: Path) -> bool:
    """Whether the file is a little-endian executable or shared library."""
    with open(path, "rb") as file:
        header = file.read(18)
    return header[:4] == b"\x7fELF" and header[16:] in (b"\2\0", b"\3\0")


class System:
    """This machine, as the source of a guest's programs and libraries. Paths are the guest's."""

    def source_of(self, path: Path) -> Path:
        """Where this machine has the file."""
        return path

    def find(self, name: str) -> Path:
        """The program or shared library of that name."""
        library = Path("/usr/lib/x86_64-linux-gnu", name)
        return library if library.is_file() else find_program(name)

    def libraries_of(self, programs: list[Path]) -> set[Path]:
        """The libraries that the programs are linked to. Those need not be followed further."""
        # ldd fails for a static program, and still lists the libraries of the others.
        listing = subprocess.run(["ldd", *programs], check=False, capture_output=True, text=True)
        return set(map(Path, re.findall(r"^\t(?:\S+ => )?(/.*) \(0x", listing.stdout, re.MULTILINE)))


class ForeignSystem(System):
    """Unpacked packages of another architecture, whose files hide this machine's."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._libraries = Path("/lib", next(root.glob("lib/*-linux-*")).name)

    def _has(self, path: Path) -> bool:
        return os.path.lexists(f"{self._root}{path}")

    def source_of(self, path: Path) -> Path:
        return Path(f"{self._root}{path}") if self._has(path) else path

    def find(self, name: str) -> Path:
        for folder in (Path("/usr/bin"), Path("/usr/sbin"), self._libraries):
            if self._has(folder / name):
                return folder / name
        raise GuestError(f"{name} is in none of the GUEST_PACKAGES of selftests/guest/systems.py")

    def libraries_of(self, programs: list[Path]) -> set[Path]:
        """Leaves out what the packages lack, such as a library that was built beside its user."""
        found: set[Path] = set()
        while programs:
            files = [self.source_of(program) for program in programs]
            listing = run_tool("readelf", "-dlW", *files, env=PLAIN_ENGLISH)
            names = re.findall(r"(?:Shared library: \[|program interpreter: )(.*)\]", listing)
            programs = list(filter(self._has, {self._libraries / name for name in names} - found))
            found.update(programs)
        return found


class FileSet:
    """Paths in a guest, with every folder and link that leads to them."""

    def __init__(self, paths: Iterable[str | Path], system: System = System()) -> None:
        """Takes files, folders, and bare names of programs and libraries, which bring theirs."""
        self.paths: dict[Path, os.stat_result] = {}
        self.source_of = system.source_of
        for path in paths:
            is_name = "/" not in str(path) and not os.path.exists(path)
            self._add_tree(self._add(system.find(str(path)) if is_name else Path.cwd() / path))
        if programs := [path for path in self.files() if is_linked_program(self.source_of(path))]:
            for library in system.libraries_of(programs):
                self._add(library)

    def _add(self, path: Path) -> Path:
        """Adds each step of the path, and returns where it ends."""
        reached = Path("/")
        for name in path.parts[1:]:
            reached = reached.parent if name == ".." else reached / name
            source = self.source_of(reached)
            if not os.path.lexists(source):
                raise GuestError(f"cannot give {path} to the guest: it does not exist")
            self.paths[reached] = source.lstat()
            if source.is_symlink():
                reached = self._add(reached.parent / source.readlink())
        return reached

    def _add_tree(self, root: Path) -> None:
        source = self.source_of(root)
        for path in source.rglob("*"):
            if path.exists():
                self._add(root / path.relative_to(source))

    def files(self) -> list[Path]:
        """The regular files."""
        return [path for path, status in self.paths.items() if stat.S_ISREG(status.st_mode)]

    def fingerprint(self) -> str:
        """A name that changes when a file does."""
        facts = [(path, self.paths[path].st_size, self.paths[path].st_mtime) for path in self.files()]
        return hashlib.sha256(repr(sorted(facts)).encode()).hexdigest()[:16]

    def write_disk(self, disk: Path) -> None:
        """Makes an ext4 image in which each file has its own path."""
        stage = disk.with_suffix(".stage")
        for path in sorted(self.paths):
            copy = stage / path.relative_to("/")
            if stat.S_ISDIR(self.paths[path].st_mode):
                copy.mkdir(parents=True, exist_ok=True)
            else:
                stage.mkdir(exist_ok=True)
                shutil.copy2(self.source_of(path), copy, follow_symlinks=False)
        make_disk(stage, disk)
        shutil.rmtree(stage)


class Initramfs:
    """Writes the kernel's "newc" archive format. All belongs to root, and anyone may read it."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output = output
        self._written: set[Path] = {Path("/")}

    def _entry(self, name: str, mode: int, data: bytes, modified: int = 0) -> None:
        encoded = os.fsencode(name) + b"\0"
        fields = [len(self._written), mode, 0, 0, 1, modified, len(data), 0, 0, 0, 0, len(encoded), 0]
        header = b"070701" + b"".join(b"%08x" % field for field in fields) + encoded
        for part in (header, data):
            self._output.write(part)
            self._output.write(bytes(-len(part) % 4))

    def add(self, path: str | Path, mode: int, data: bytes = b"", modified: int = 0) -> None:
        """Adds one entry, after the folders that lead to it. The first entry of a path wins."""
        path = Path(path)
        if path not in self._written:
            self.add(path.parent, stat.S_IFDIR | 0o755)
            self._written.add(path)
            self._entry(str(path.relative_to("/")), mode, data, modified)

    def add_file(self, path: str | Path, data: bytes, permissions: int = 0o644) -> None:
        """Adds a regular file."""
        self.add(path, stat.S_IFREG | permissions, data)

    def add_link(self, path: str | Path, target: str | Path) -> None:
        """Adds a symbolic link."""
        self.add(path, stat.S_IFLNK | 0o777, os.fsencode(target))

    def add_set(self, files: FileSet, home: str | None = None) -> None:
        """Adds the set's paths. With `home`, its files are links to copies under that folder."""
        for path, status in files.paths.items():
            if stat.S_ISLNK(status.st_mode):
                self.add_link(path, files.source_of(path).readlink())
            elif stat.S_ISDIR(status.st_mode):
                self.add(path, stat.S_IFDIR | 0o755)
            elif home:
                self.add_link(path, f"{home}{path}")
            elif stat.S_ISREG(status.st_mode) and path not in self._written:
                mode = stat.S_IFREG | (0o755 if status.st_mode & stat.S_IXUSR else 0o644)
                self.add(path, mode, files.source_of(path).read_bytes(), int(status.st_mtime))

    def finish(self) -> None:
        """Ends the archive."""
        self._entry("TRAILER!!!", 0, b"")
