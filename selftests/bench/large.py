# SPDX-License-Identifier: BSD-2-Clause
"""Writes BPF C that has a great many of one thing. Kernel names are those of the running kernel."""

import functools
import gzip
import os
import re
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from measure import BenchError

Item = TypeVar("Item")
# For each thing, its declaration and a statement that uses it.
Things = list[tuple[str, str]]

# The verifier allows a program 64 maps and 256 subprograms.
USES_PER_PROGRAM = 50

PREAMBLE = """#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
char LICENSE[] SEC("license") = "Dual BSD/GPL";
int key;
"""


def spread(items: list[Item], count: int) -> list[Item]:
    """Evenly, so that a search from the start meets its average case."""
    if len(items) < count:
        raise BenchError(f"the running kernel has {len(items)} suitable names, not {count}")
    return [items[i * len(items) // count] for i in range(count)]


@functools.cache
def kernel_types() -> str:
    """A line for each type, with an indented one for each member or parameter."""
    command = ["bpftool", "btf", "dump", "file", "/sys/kernel/btf/vmlinux"]
    return subprocess.check_output(command, text=True, env={"PATH": f"{os.defpath}:/usr/sbin"})


@functools.cache
def kernel_functions() -> list[str]:
    """The global functions that kallsyms lists once."""
    symbols = Path("/proc/kallsyms").read_text(encoding="utf-8")
    listed = Counter(re.findall(r"^\w+ \w (\S+)", symbols, re.MULTILINE))
    names = re.findall(r"^\w+ T (?!bpf_)([a-z]+_\w+)$", symbols, re.MULTILINE)
    return [name for name in names if listed[name] == 1]


def in_kernel_types(pattern: str) -> list[tuple[str, ...]]:
    return [match.groups() for match in re.finditer(rf"^\[(\d+)\] {pattern}", kernel_types(), re.M)]


def programs(count: int) -> Things:
    return [(f'SEC("raw_tp/e{i}") int p{i}(void *c) {{ return {i}; }}', "") for i in range(count)]


def maps(count: int) -> Things:
    fields = "__uint(type, BPF_MAP_TYPE_ARRAY); __uint(max_entries, 1); __type(key, int); __type(value, long);"
    return [
        (f'struct {{ {fields} }} m{i} SEC(".maps");', f"bpf_map_lookup_elem(&m{i}, &key);")
        for i in range(count)
    ]


def variables(count: int) -> Things:
    return [(f"long v{i} = {i + 1};", f"sum += v{i};") for i in range(count)]


def subprograms(count: int) -> Things:
    return [
        (f"static __noinline long s{i}(long x) {{ return x + key + {i}; }}", f"sum = s{i}(sum);")
        for i in range(count)
    ]


def relocated_types(count: int) -> Things:
    """Structs that start with a pointer or an integer, and whose name no other has."""
    spellings = {id: "void *" if kind == "PTR" else "int " for id, kind in in_kernel_types("(PTR|INT) ")}
    structs = in_kernel_types(r"STRUCT '(\w+)'.*\n\t'(\S+)' type_id=(\d+)")
    named = Counter(name for _, name, _, _ in structs)
    fields = [
        (name, spellings[type_id], field)
        for _, name, field, type_id in structs
        if named[name] == 1 and "___" not in name and field.isidentifier() and type_id in spellings
    ]
    return [
        (
            f"struct {name}___local {{ {spelling}{field}; }} __attribute__((preserve_access_index));",
            f"sum += __builtin_preserve_field_info(((struct {name}___local *)0)->{field}, 0);",
        )
        for name, spelling, field in spread(fields, count)
    ]


def address_of(name: str) -> str:
    return f'asm volatile("" :: "r"(&{name}));'


def kfuncs(count: int) -> Things:
    """Few functions may be called, but taking an address is the same lookup."""
    structs = {id for id, in in_kernel_types("STRUCT")}
    pointers = {id for id, target in in_kernel_types(r"PTR \S+ type_id=(\d+)") if target in structs}
    prototypes = in_kernel_types(r"FUNC_PROTO \S+ ret_type_id=0 vlen=1\n\t\S+ type_id=(\d+)")
    fitting = {id for id, parameter in prototypes if parameter in pointers}
    known = set(kernel_functions())
    functions = in_kernel_types(r"FUNC '(\w+)' type_id=(\d+)")
    names = [name for _, name, prototype in functions if prototype in fitting and name in known]
    return [(f"extern void {n}(struct __sk_buff *) __ksym;", address_of(n)) for n in spread(names, count)]


def ksyms(count: int) -> Things:
    return [(f"extern const void {n} __ksym;", address_of(n)) for n in spread(kernel_functions(), count)]


def kconfig(count: int) -> Things:
    """Up to half of the options are set, and the others absent."""
    path = Path(f"/boot/config-{os.uname().release}")
    text = path.read_bytes() if path.exists() else gzip.decompress(Path("/proc/config.gz").read_bytes())
    names = re.findall(r"^(CONFIG_\w+)=y$", text.decode(), re.MULTILINE)[: count // 2]
    names += [f"CONFIG_ABSENT_{i}" for i in range(count - len(names))]
    return [(f"extern _Bool {name} __kconfig __weak;", f"sum += {name};") for name in names]


KINDS: dict[str, Callable[[int], Things]] = {
    "programs": programs,
    "maps": maps,
    "globals": variables,
    "subprograms": subprograms,
    "CO-RE types": relocated_types,
    "kfuncs": kfuncs,
    "ksyms": ksyms,
    "kconfig externs": kconfig,
}


def source_of(things: Things) -> str:
    lines = [PREAMBLE, *(declaration for declaration, _ in things)]
    uses = [use for _, use in things if use]
    for first in range(0, len(uses), USES_PER_PROGRAM):
        lines.append(f'SEC("raw_tp") int use{first}(void *context) {{ long sum = 0;')
        lines += [*uses[first : first + USES_PER_PROGRAM], "return sum; }"]
    return "\n".join(lines)


def large_object(kind: str, count: int, folder: Path, compiler: list[str]) -> Path:
    """It is compiled once for each kernel, and again when this file changes."""
    path = folder / os.uname().release / f"{KINDS[kind].__name__}-{count}.o"
    if not path.exists() or path.stat().st_mtime < Path(__file__).stat().st_mtime:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Read from a pipe, the source gets no text in its line records, which is slow to make.
        command = [*compiler, "-fno-builtin", "-xc", "-c", "-", "-o", str(path)]
        subprocess.run(command, input=source_of(KINDS[kind](count)), text=True, check=True)
    return path
