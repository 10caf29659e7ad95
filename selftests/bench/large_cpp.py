# SPDX-License-Identifier: BSD-2-Clause
"""The job that finds one function with its values in a C++ program with 500 MB of DWARF."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import BenchError, Command, Figure

DWARF_BYTES = 500_000_000
MARK = "part0000"

# Each unit instantiates the standard library's templates for types of its own.
UNIT = f"""
#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace {MARK} {{
template <int N> struct Item {{
    long key;
    std::string name;
    bool operator<(const Item &other) const {{ return key < other.key; }}
}};

template <int N> struct Store {{
    std::map<Item<N>, std::shared_ptr<Item<N>>> index;
    std::unordered_map<std::string, std::vector<Item<N>>> groups;
    std::deque<std::function<void(Item<N> &)>> hooks;

    void put(Item<N> item) {{
        auto &group = groups[item.name];
        group.push_back(item);
        std::stable_sort(group.begin(), group.end());
        index[item] = std::make_shared<Item<N>>(item);
        hooks.push_back([this](Item<N> &old) {{ index.erase(old); }});
    }}
}};
template struct Store<1>;
template struct Store<2>;
template struct Store<3>;

struct Cart {{
    long items;
    long add(int count, const Item<1> *item);
    long add_{MARK}(int count, const Item<1> *item);
}};
long Cart::add(int count, const Item<1> *item) {{ return items += count + item->key; }}
long Cart::add_{MARK}(int count, const Item<1> *item) {{ return items += count * item->key; }}
}}
"""


def dwarf_bytes(program: Path) -> int:
    sections = subprocess.check_output(["size", "-A", program], text=True)
    return sum(map(int, re.findall(r"^\.debug_\w+ +(\d+)", sections, re.MULTILINE)))


def link(unit: bytes, count: int, folder: Path, program: Path) -> None:
    """Compiling would take an hour, so the units are copies of one with another namespace."""
    objects = [folder / f"{i}.o" for i in range(count)]
    for i, path in enumerate(objects):
        path.write_bytes(unit.replace(MARK.encode(), f"part{i:04}".encode()))
    subprocess.run(["g++", "-fuse-ld=lld", "-shared", *objects, "-o", program], check=True)


def generate(program: Path) -> None:
    with tempfile.TemporaryDirectory(dir=program.parent) as name:
        folder = Path(name)
        compiler = ["g++", "-O2", "-g", "-fPIC", "-xc++", "-c", "-", "-o", str(folder / "unit.o")]
        subprocess.run(compiler, input=UNIT, text=True, check=True)
        unit, made, sizes = (folder / "unit.o").read_bytes(), folder / "program", []
        for count in (1, 2):
            link(unit, count, folder, made)
            sizes.append(dwarf_bytes(made))
        link(unit, DWARF_BYTES // (sizes[1] - sizes[0]) + 1, folder, made)
        made.rename(program)


def cost(command: Command, proof: str) -> tuple[float, int]:
    """The CPU's milliseconds and the KiB of the best of five runs. Each must show the value's place."""
    runs = []
    for _ in range(5):
        timed = ["/usr/bin/time", "-f", "%U %S %M", *command]
        done = subprocess.run(timed, capture_output=True, text=True, check=True)
        if proof not in done.stdout:
            raise BenchError(f"{command[0]} does not find the value: {done.stdout}")
        user, system, memory = done.stderr.split()[-3:]
        runs.append((1000 * (float(user) + float(system)), int(memory)))
    return min(runs)


def find_function(build: Path) -> Iterator[Figure]:
    program = build / "bench/large-cpp.so"
    if not program.exists() or program.stat().st_mtime < Path(__file__).stat().st_mtime:
        program.parent.mkdir(exist_ok=True)
        generate(program)
    for label, method in ("a rare name", "add_part0050"), ("a name that every unit has", "add"):
        symbol = f"_ZN8part00504Cart{len(method)}{method}EiPKNS_4ItemILi1EEE"
        spec = f"exec={program};part0050::Cart::{method} count item->key"
        ours = cost([str(build / "bin/graft"), "sites", spec], "%rdx")
        theirs = cost(["perf", "probe", "-x", str(program), "--no-demangle", "-D", f"e={symbol} count item->key"], "%dx")
        yield Figure(f"{label}, beside perf", "ms", ours[0], theirs[0], 5)
        yield Figure("  peak memory", "KiB", ours[1], theirs[1], 2)
