# SPDX-License-Identifier: BSD-2-Clause
"""Runs measuring programs, here or in a guest, and sets their readings side by side."""

import os
import shlex
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = list[str]

GUEST_RUNNER = Path(__file__).parent.parent / "guest/run"
START = "start-of-readings"


class BenchError(Exception):
    """A job cannot give its figures; the text says why."""


@dataclass(frozen=True)
class Reading:
    """The line that `work`, `first_event` or `hits` prints."""

    milliseconds: float
    kibibytes: int
    calls: int
    result: int

    @staticmethod
    def parse(line: str) -> "Reading | None":
        if line == "failed":
            return None
        time, *counts = line.split()
        return Reading(float(time), *map(int, counts))


@dataclass(frozen=True)
class Figure:
    """A cost of Graft's beside the same cost of another's, which should be `goal` times as high."""

    name: str
    unit: str
    ours: float
    theirs: float
    goal: float
    floor: float | None = None
    # A difference that means nothing.
    noise: float = 0
    # If not, more is better, and Graft's should be `goal` times as high.
    is_cost: bool = True

    @property
    def ratio(self) -> float | None:
        above, below = (self.theirs, self.ours) if self.is_cost else (self.ours, self.theirs)
        return above / below if below else None

    @property
    def falls_short(self) -> bool:
        if not self.is_cost:
            return self.ours < self.goal * self.theirs
        return self.theirs < self.goal * (self.ours - self.noise)


# Runs commands in turn. A command that fails has no reading.
Place = Callable[[Sequence[Command]], list[Reading | None]]


def script_of(commands: Sequence[Command]) -> str:
    lines = [f"{shlex.join(command)} 2>/dev/null || echo failed\n" for command in commands]
    return "".join([f"echo {START}\n", *lines])


def readings_of(count: int, runner: Command, script: str = "") -> list[Reading | None]:
    """A guest that dies is booted again, so only what follows the script's last start counts."""
    output = subprocess.run(runner, input=script, stdout=subprocess.PIPE, text=True, check=True)
    lines = output.stdout.rpartition(f"{START}\n")[2].splitlines()
    if len(lines) != count:
        raise BenchError(f"{count} commands gave {len(lines)} readings")
    return list(map(Reading.parse, lines))


def here(commands: Sequence[Command]) -> list[Reading | None]:
    return readings_of(len(commands), ["sh"], script_of(commands))


def guest(files: Sequence[Path], large_files: Sequence[str] = (), kernel: str = "6.12") -> Place:
    """A guest that has these files. Each call of the result is a boot."""
    options = [f"--kernel={kernel}", *(f"--file={path}" for path in files)]
    options += [f"--large={path}" for path in large_files]
    return lambda commands: readings_of(len(commands), [str(GUEST_RUNNER), *options, script_of(commands)])


def best_readings(place: Place, rounds: int, commands: Sequence[Command]) -> list[Reading | None]:
    """Each command's quickest run. They take turns, so that a busy spell slows them alike."""
    readings = place(list(commands) * rounds)
    runs = [readings[i :: len(commands)] for i in range(len(commands))]
    return [min(filter(None, run), key=lambda r: r.milliseconds) if all(run) else None for run in runs]


def required(reading: Reading | None, command: Command) -> Reading:
    if not reading:
        raise BenchError(f"this fails: {shlex.join(command)[:300]}")
    return reading


def best_of_each(place: Place, rounds: int, commands: Sequence[Command]) -> list[Reading]:
    """As best_readings(), for commands that must succeed."""
    return list(map(required, best_readings(place, rounds, commands), commands))


def total(readings: Sequence[Reading]) -> Reading:
    """Of processes that ran one after another."""
    return Reading(
        sum(reading.milliseconds for reading in readings),
        max(reading.kibibytes for reading in readings),
        sum(reading.calls for reading in readings),
        sum(reading.result for reading in readings),
    )


def need_root() -> None:
    if os.geteuid() != 0:
        raise BenchError("it loads into the running kernel, and so needs root")
