# SPDX-License-Identifier: BSD-2-Clause
"""The jobs: what each runs, what it is compared with, and the ratio that it should reach."""

import functools
import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import large_cpp
import tracers
from corpus import extract_objects
from large import KINDS, large_object
from measure import BenchError, Command, Figure, Place, Reading
from measure import best_of_each, best_readings, guest, here, need_root, required, total

Figures = Iterator[Figure]

# "No slower", with room for the noise between two runs of the same code.
LEVEL = 0.95
# The kernel maps the pages of a library in clusters, and counts them in batches.
MEMORY_NOISE_KIB = 1024

SMALL, LARGE = 200, 2000
# An emulated guest is slow, so it loads only every sixth tool.
GUEST_STRIDE = 6


@dataclass(frozen=True)
class Bench:
    build: Path
    peer: Path
    compiler: tuple[str, ...]

    @property
    def work(self) -> Path:
        return self.build / "bench/work"

    @property
    def library(self) -> Path:
        return self.build / "lib/libbpf.so.1"

    def command(self, library: Path, *task: object) -> Command:
        return ["env", f"LD_PRELOAD={library}", str(self.work), *map(str, task)]

    def ours(self, *task: object) -> Command:
        return self.command(self.library, *task)

    def theirs(self, *task: object) -> Command:
        return self.command(self.peer, *task)

    def fixture(self, name: str) -> Path:
        return self.build / f"selftests/bench/progs/{name}.bpf.o"

    def guest_with(self, *files: Path, kernel: str = "6.12") -> Place:
        return guest([self.work, self.library, self.peer, *files], kernel=kernel)


@functools.cache
def tools(bench: Bench, task: str = "open") -> list[Path]:
    """The tools' objects with which the peer can do the task on this machine."""
    objects = extract_objects(bench.build / "bench/tools")
    readings = here([bench.theirs(task, path) for path in objects])
    if not any(readings):
        raise BenchError(f"{bench.peer} cannot {task} any object here")
    return [path for path, reading in zip(objects, readings) if reading]


def compare(name: str, ours: Reading, theirs: Reading, goal: float, floor: float | None) -> Figures:
    if ours.result != theirs.result:
        raise BenchError(f"{name}: Graft's result is {ours.result}, the peer's {theirs.result}")
    yield Figure(name, "ms", ours.milliseconds, theirs.milliseconds, goal, floor)
    yield Figure("  peak memory", "KiB", ours.kibibytes, theirs.kibibytes, 1, noise=MEMORY_NOISE_KIB)


def race(
    bench: Bench, name: str, goal: float, task: Sequence[object], *floors: Sequence[object], rounds: int = 5
) -> Figures:
    """One task with each library. Its floor is the sum of the other tasks."""
    commands = [bench.ours(*task), bench.theirs(*task), *(bench.ours(*floor) for floor in floors)]
    ours, theirs, *parts = best_of_each(here, rounds, commands)
    return compare(name, ours, theirs, goal, total(parts).milliseconds if parts else None)


def fresh_starts(bench: Bench, place: Place, *groups: tuple[str, list[Path], float]) -> Figures:
    """Loads each object in a process of its own. A group is a name, its objects and a goal.

    Objects that the peer cannot load on that kernel are left out.
    """
    objects = [path for _, paths, _ in groups for path in paths]
    commands = [side("load", path) for path in objects for side in (bench.ours, bench.theirs)]
    readings = best_readings(place, 5, commands)
    pairs = dict(zip(objects, zip(readings[::2], readings[1::2])))
    for name, paths, goal in groups:
        kept = [path for path in paths if pairs[path][1]]
        if not kept:
            raise BenchError(f"{bench.peer} loads none of the objects")
        ours, theirs = (
            total([required(pairs[path][side], bench.ours("load", path)) for path in kept]) for side in (0, 1)
        )
        yield from compare(name.format(len(kept)), ours, theirs, goal, None)
        yield Figure("  bpf() calls", "", ours.calls, theirs.calls, 1)


def heavy_groups(bench: Bench) -> list[tuple[str, list[Path], float]]:
    """Their goals take two idle CPUs."""
    return [
        ("load 16 long programs", [bench.fixture("heavy")], 1.7),
        ("create 8 large maps", [bench.fixture("heavy.maps")], 1.5),
    ]


def start(bench: Bench) -> Figures:
    need_root()
    return fresh_starts(bench, here, ("start {} tools", tools(bench, "load"), 3))


def heavy(bench: Bench) -> Figures:
    need_root()
    return fresh_starts(bench, here, *heavy_groups(bench))


def daemon(bench: Bench) -> Figures:
    need_root()
    objects = tools(bench, "load")
    return race(bench, f"load {len(objects)} tools in one process", 3, ["load", *objects], rounds=3)


def open_only(bench: Bench) -> Figures:
    objects = tools(bench)
    name = f"open {len(objects)} tools, 20 times"
    return race(bench, name, 1.5, ["open", *objects * 20], ["floor-read", *objects * 20])


def find(bench: Bench) -> Figures:
    return race(bench, "find 1000 kernel types", 4, ["find"], ["floor-index"], rounds=3)


def dump(bench: Bench) -> Figures:
    return race(bench, "print the kernel's BTF as C", 3, ["dump"], ["floor-index"])


def dedup(bench: Bench) -> Figures:
    return race(bench, "deduplicate four copies of it", 5, ["dedup"], ["floor-index"], rounds=3)


def growth(bench: Bench) -> Figures:
    """Ten times the size may cost twenty times the time."""
    need_root()
    for kind in KINDS:
        small, large = (
            large_object(kind, count, bench.build / "bench/large", list(bench.compiler))
            for count in (SMALL, LARGE)
        )
        commands = [bench.ours("load-large", large), bench.theirs("load-large", large)]
        ours, theirs, tenth = best_of_each(here, 3, [*commands, bench.ours("load-large", small)])
        yield from compare(f"load {LARGE} {kind}", ours, theirs, LEVEL, None)
        scaled = tenth.milliseconds * LARGE / SMALL
        yield Figure(f"  beside ten loads of {SMALL}", "ms", ours.milliseconds, scaled, 0.5)


def link(bench: Bench) -> Figures:
    objects = tools(bench, "link")
    return race(bench, f"link {len(objects)} tools", LEVEL, ["link", *objects], ["floor-read", *objects])


def elements(bench: Bench) -> Figures:
    need_root()
    return race(bench, "300,000 map element calls", LEVEL, ["elements"], ["floor-elements"], rounds=9)


def guest_start(bench: Bench) -> Figures:
    for kernel in "6.12", "5.10":
        more = heavy_groups(bench) if kernel == "6.12" else []
        groups = [(f"start {{}} tools on {kernel}", tools(bench)[::GUEST_STRIDE], 1.2), *more]
        files = [path for _, paths, _ in groups for path in paths]
        yield from fresh_starts(bench, bench.guest_with(*files, kernel=kernel), *groups)


def buffers(bench: Bench) -> Figures:
    producers = bench.fixture("producers")
    kinds = ["ring", "perf"]
    commands = [side(kind, producers) for kind in kinds for side in (bench.ours, bench.theirs)]
    readings = best_of_each(bench.guest_with(producers), 9, commands)
    for kind, ours, theirs in zip(kinds, readings[::2], readings[1::2]):
        yield from compare(f"drain 400,000 {kind} buffer records", ours, theirs, LEVEL, None)


def probes_report(*arguments: str) -> Callable[[str], float]:
    """Runs the `probes` script. The result gives the least number that a pattern finds in its text."""
    command = [str(Path(__file__).with_name("probes")), *arguments]
    text = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout

    def least(pattern: str) -> float:
        if not (numbers := re.findall(pattern, text, re.MULTILINE)):
            raise BenchError(f"`probes {' '.join(arguments)}` gave no figure:\n{text}")
        return min(map(float, numbers))

    return least


def attach(_: Bench) -> Figures:
    for series, goal in ("6.12", 30), ("6.1", 1.5):
        least = probes_report("attach", series)
        ours, theirs = (1000 * least(rf"^{who} .* in all (\S+) s") for who in ("graft", "libbpf"))
        yield Figure(f"attach and detach tcp_* on {series}", "ms", ours, theirs, goal)


def dwarf(_: Bench) -> Figures:
    least = probes_report("dwarf")
    one, four, perf = (1000 * least(rf"^{who}: (\S+) s") for who in ("graft", "graft, four at once", "perf probe"))
    ours, theirs = (least(rf"^{who}: .* peak (\d+) KiB") for who in ("graft", "perf probe"))
    yield Figure("resolve from DWARF, beside perf", "ms", one, perf, 2)
    yield Figure("  peak memory", "KiB", ours, theirs, 2)
    yield Figure("  four at once, beside four runs", "ms", four, 4 * one, 1)


JOBS: dict[str, Callable[[Bench], Figures]] = {
    "start": start,
    "heavy": heavy,
    "daemon": daemon,
    "open": open_only,
    "find": find,
    "dump": dump,
    "dedup": dedup,
    "growth": growth,
    "link": link,
    "elements": elements,
    "guest-start": guest_start,
    "buffers": buffers,
    "trace": lambda bench: tracers.trace(bench.build),
    "hits": lambda bench: tracers.hits(bench.build),
    "histogram": lambda bench: tracers.histogram(bench.build),
    "profile": lambda bench: tracers.profile(bench.build),
    "attach": attach,
    "dwarf": dwarf,
    "large-cpp": lambda bench: large_cpp.find_function(bench.build),
}
