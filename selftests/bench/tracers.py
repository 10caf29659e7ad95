# SPDX-License-Identifier: BSD-2-Clause
"""The jobs that set `graft trace` beside Debian unstable's bpftrace and ply, in a guest."""

import math
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from downloads import Archive
from measure import Command, Figure, Place, best_of_each, guest
from systems import OWN_ARCHITECTURE, tree_of, with_libraries

PACKAGES = ["bpftrace", "ply"]
OUTPUT = "/tmp/output"
# Two runs of the same tracer differ by this much in an emulated guest.
LEVEL = 0.9
# Without the file of kernel symbols that ply leaves for its later runs.
FIRST_RUN = "short, a function, first run"


@dataclass(frozen=True)
class Tracers:
    build: Path
    bpftrace: Command
    ply: Command
    place: Place

    def around(self, command: str, graft: list[str], bpftrace: str, ply: str | None) -> dict[str, Command]:
        """Each tracer's way to trace the whole system while the command runs."""
        lines = {
            "graft": [str(self.build / "bin/graft"), "trace", "--all", *graft, "--", *command.split()],
            "bpftrace": [*self.bpftrace, "-c", command, "-e", bpftrace],
        }
        return lines | ({"ply": [*self.ply, "-k", "-c", command, ply]} if ply else {})


def unpack(root: Path) -> None:
    archive = Archive("sid", OWN_ARCHITECTURE, root.parent)
    archive.unpack(with_libraries(archive, PACKAGES), root)


def foreign_program(path: str) -> tuple[Command, list[Path]]:
    """How to start it with its own libraries, and the files that this takes."""
    root = tree_of("tracers", PACKAGES, unpack)
    libraries = root / "usr/lib/x86_64-linux-gnu"
    linker = [str(libraries / "ld-linux-x86-64.so.2"), "--library-path", str(libraries)]
    listing = subprocess.check_output([*linker, "--list", root / path], text=True)
    files = [root / path, *map(Path, re.findall(r"=> (/\S+)", listing)), Path(linker[0])]
    return [*linker, str(root / path)], files


def find_tracers(build: Path) -> Tracers:
    bpftrace, large_files = foreign_program("usr/bin/bpftrace")
    ply, files = foreign_program("usr/sbin/ply")
    files += [build / "bin/graft", build / "bench/hits", build / "bench/first_event"]
    files += [Path("/usr/bin/time"), Path("/usr/bin/true"), Path("/usr/bin/echo")]
    return Tracers(build, bpftrace, ply, guest(files, list(map(str, large_files))))


def then(tracer: Command, judge: str, before: str = ":") -> Command:
    """Only the judge's status counts. ply caches symbols in /var/tmp, and sometimes never ends."""
    return ["sh", "-c", f"mkdir -p /var/tmp; {before}; timeout -s KILL 45 {shlex.join(tracer)} >{OUTPUT}; {judge}"]


def hits(build: Path) -> Iterator[Figure]:
    """What one hit adds to the traced thread, and the highest rate at which none is lost."""
    tracers, program = find_tracers(build), build / "bench/hits"
    tracepoint = "syscalls:sys_enter_getsid"
    # For each point: how to hit it, and each tracer's cheapest probe there. ply has no uprobes.
    points = {
        "a kernel function": ("syscall", "__x64_sys_getsid", "fentry:__x64_sys_getsid", "kprobe:__x64_sys_getsid"),
        "a tracepoint": ("syscall", tracepoint, f"tracepoint:{tracepoint}", f"tracepoint:{tracepoint.replace(':', '/')}"),
        "a uprobe": ("call", f"exec={program};hit", f"uprobe:{program}:hit", None),
    }
    actions: dict[str, tuple[list[str], str, str]] = {
        "printed": ([], r'{ printf("%lu %s %d\n", nsecs, comm, tid); }', r'{ printf("%v %v %v\n", time, comm, kpid); }'),
        "counted": (["--count"], "{ @hits = count(); }", '{ @hits["all"] = count(); }'),
    }

    def lines(point: str, action: str, work: str) -> dict[tuple[str, str, str], Command]:
        (_, graft, bpftrace, ply), (options, in_bpftrace, in_ply) = points[point], actions[action]
        each = tracers.around(
            f"{program} {work}", [*options, graft], f"{bpftrace} {in_bpftrace}", ply and f"{ply} {in_ply}"
        )
        name = "rates" if work == "rates" else action
        return {(point, name, who): then(line, f"{program} {action} {OUTPUT}") for who, line in each.items()}

    commands = {}
    for point, (work, *_) in points.items():
        commands[point, "untraced", ""] = then([str(program), work], f"{program} untraced /dev/null")
        for action in actions:
            commands |= lines(point, action, work)
    notes: dict[tuple[str, str, str], float] = {}
    # Under emulation the cost of a hit differs by a quarter between two runs of the same tracer.
    # Each round has a boot of its own, so that little is repeated when a guest dies.
    for rounds, part in (5, commands), (2, lines("a tracepoint", "printed", "rates")):
        boots = [best_of_each(tracers.place, 1, list(part.values())) for _ in range(rounds)]
        notes |= {key: min(run.milliseconds for run in runs) for key, runs in zip(part, zip(*boots))}

    for (point, action, who), theirs in notes.items():
        if who not in PACKAGES:
            continue
        ours, untraced = notes[point, action, "graft"], notes[point, "untraced", ""]
        if action == "rates":
            yield Figure(f"events without loss, beside {who}", "/s", ours, theirs, LEVEL, is_cost=False)
        elif not ours or not theirs:
            yield Figure(f"{action} at {point}, {who}: LOST HITS", "ns", ours, theirs, math.inf)
        else:
            yield Figure(f"{action} at {point}, {who}", "ns", ours - untraced, theirs - untraced, LEVEL)


def trace(build: Path) -> Iterator[Figure]:
    """The time to the first event, and a whole trace around a command that does nothing."""
    tracers = find_tracers(build)
    print_name = r'kprobe:do_sys_openat2 { printf("%s %d %s\n", comm, tid, str(uptr(arg1))); }'
    meter = str(build / "bench/first_event")
    commands = {
        ("first event", "graft"): [meter, str(build / "bin/graft"), "trace", "do_sys_openat2 filename:ustring"],
        ("first event", "bpftrace"): [meter, *tracers.bpftrace, "-B", "line", "-e", print_name],
    }
    with_types = r'fentry:do_sys_openat2 { printf("%s %lu\n", comm, args.how->flags); }'
    at_function = "kprobe:do_sys_openat2 { print(comm); }"
    at_call = "sys_enter_brk { print(comm); }"
    short: dict[str, tuple[list[str], str, str | None]] = {
        "short, with types": (["do_sys_openat2 how->flags"], with_types, None),
        FIRST_RUN: (["do_sys_openat2"], at_function, at_function),
        "short, a function": (["do_sys_openat2"], at_function, at_function),
        "short, a tracepoint": (["syscalls:sys_enter_brk"], f"tracepoint:syscalls:{at_call}", f"tracepoint:syscalls/{at_call}"),
    }
    for name, scripts in short.items():
        for who, line in tracers.around("/usr/bin/true", *scripts).items():
            timed = ["/usr/bin/time", "-qo", "/tmp/time", "-f", "%ee3 %M 0 1", *line]
            # The kernel is still taking the last tracer's probes down when that has ended.
            before = "sleep 1; rm -f /var/tmp/ply-ksyms" if name == FIRST_RUN else "sleep 1"
            commands[name, who] = then(timed, f"grep -q true {OUTPUT} && cat /tmp/time", before)
    readings = dict(zip(commands, best_of_each(tracers.place, 2, list(commands.values()))))

    for (name, who), theirs in readings.items():
        ours, goal = readings[name, "graft"], 5 if who == "bpftrace" else LEVEL
        if who in PACKAGES:
            yield Figure(f"{name}, beside {who}", "ms", ours.milliseconds, theirs.milliseconds, goal)
            # Beside ply, the goal is three times its memory.
            yield Figure("  peak memory", "KiB", ours.kibibytes, theirs.kibibytes, 5 if who == "bpftrace" else 1 / 3)


def histogram(build: Path) -> Iterator[Figure]:
    """A histogram of a function's latency: how soon its command starts, and what a call costs."""
    tracers, program, function = find_tracers(build), build / "bench/hits", "__x64_sys_getsid"
    query = [f"{function}%return hist($latency)"]
    script = (
        f"fentry:{function} {{ @since[tid] = nsecs; }} fexit:{function} /@since[tid]/ "
        "{ @latency = hist(nsecs - @since[tid]); $_ = delete(@since, tid); }"
    )
    commands = {("hit", "untraced"): then([str(program), "syscall"], f"{program} untraced /dev/null")}
    for who, line in tracers.around("/usr/bin/echo /no-such-mark", query, script, None).items():
        commands["ready", who] = [str(build / "bench/first_event"), *line]
    for who, line in tracers.around(f"{program} syscall", query, script, None).items():
        commands["hit", who] = then(line, f"{program} bucketed {OUTPUT}")
    readings = dict(zip(commands, best_of_each(tracers.place, 2, list(commands.values()))))

    ours, theirs = readings["ready", "graft"], readings["ready", "bpftrace"]
    yield Figure("ready, beside bpftrace", "ms", ours.milliseconds, theirs.milliseconds, 10)
    yield Figure("  peak memory", "KiB", ours.kibibytes, theirs.kibibytes, 10)
    untraced, own, other = (readings["hit", who].milliseconds for who in ("untraced", "graft", "bpftrace"))
    if own and other:
        yield Figure("a call, beside bpftrace", "ns", own - untraced, other - untraced, LEVEL)
    else:
        yield Figure("a call: LOST HITS", "ns", own, other, math.inf)


def profile(build: Path) -> Iterator[Figure]:
    """Whole call chains beside perf's: a profile of two busy CPUs, and what one chain adds to a hit."""
    graft, program, seconds = str(build / "bin/graft"), build / "bench/hits", "10"
    files = [build / "bin/graft", program, Path("/usr/bin/time"), Path("/bin/gzip"), Path("/usr/bin/true")]
    place = guest([*files, Path("libdw.so.1")], ["/usr/bin/perf"])
    record = "/usr/bin/perf record -qa -o /tmp/perf.data --call-graph dwarf"
    profilers = {
        "graft": shlex.join([graft, "trace", "--folded", "-d", seconds, "profile:99hz count() by $ustack $kstack"]),
        "perf": f"{record} -F 99 sleep {seconds} && /usr/bin/perf script --no-inline -i /tmp/perf.data",
    }
    tracepoint = "syscalls:sys_enter_getsid"
    counter = [graft, "trace", "--all", "--folded", f"{tracepoint} count() by $ustack", "--", str(program), "syscall"]
    commands = {
        "untraced": then([str(program), "syscall"], f"{program} untraced /dev/null"),
        "graft's hit": then(counter, f"! grep -qF '[cut]' {OUTPUT} && {program} untraced /dev/null"),
        "perf's hit": then([*record.split(), "-e", tracepoint, str(program), "syscall"], f"{program} untraced /dev/null"),
    }
    busy = "/bin/gzip -9 </dev/urandom >/dev/null &"
    cpu_time = "awk '{ print 1000 * ($1 + $2), $3, 0, 1 }' /tmp/time"
    for who, line in profilers.items():
        timed = ["/usr/bin/time", "-qo", "/tmp/time", "-f", "%U %S %M", "sh", "-c", line]
        commands[who] = then(timed, f"kill $a $b; grep -q _start {OUTPUT} && {cpu_time}", f"{busy} a=$!; {busy} b=$!")
    readings = dict(zip(commands, best_of_each(place, 2, list(commands.values()))))

    ours, theirs = readings["graft"], readings["perf"]
    yield Figure("CPU time of a profile, beside perf", "ms", ours.milliseconds, theirs.milliseconds, 2)
    yield Figure("  peak memory", "KiB", ours.kibibytes, theirs.kibibytes, 1)
    untraced, own, other = (readings[who].milliseconds for who in ("untraced", "graft's hit", "perf's hit"))
    yield Figure("a hit with its chain, beside perf", "ns", own - untraced, other - untraced, 1)
