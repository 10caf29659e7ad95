# SPDX-License-Identifier: BSD-2-Clause
"""Real objects to load: those that the programs of Debian's libbpf-tools carry inside them."""

import re
import struct
import subprocess
from pathlib import Path

# The start of a relocatable ELF file for little-endian BPF.
OBJECT_START = re.compile(rb"\x7fELF\x02\x01.{10}\x01\x00\xf7\x00", re.DOTALL)
SECTION_HEADER_SIZE = 64
SHT_NOBITS = 8


def object_size(image: bytes) -> int:
    """An ELF file ends with its last section or with its section headers."""
    table, count = struct.unpack_from("<40xQ12xH", image)
    end: int = table + count * SECTION_HEADER_SIZE
    for kind, offset, size in struct.iter_unpack("<4xI16xQQ24x", image[table:end]):
        if kind != SHT_NOBITS:
            end = max(end, offset + size)
    return end


def extract_objects(folder: Path) -> list[Path]:
    """Leaves one TOOL.o for each tool in the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    listing = subprocess.check_output(["dpkg-query", "--listfiles", "libbpf-tools"], text=True)
    objects = []
    for tool in sorted(map(Path, listing.splitlines())):
        program = tool.read_bytes() if tool.is_file() and not tool.is_symlink() else b""
        if start := OBJECT_START.search(program):
            image = program[start.start() :]
            objects.append(folder / f"{tool.name}.o")
            objects[-1].write_bytes(image[: object_size(image)])
    return objects
