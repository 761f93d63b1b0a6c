"""The cost of a whole command, with every process that it starts."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from moodtrace.resources import WORKFLOW

# A process inherits its parent's peak memory, so a small one starts the command.
_STARTER = (
    "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]); "
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
    "print('', used.ru_utime + used.ru_stime, used.ru_maxrss); sys.exit(status)"
)


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """Of the largest process."""
    output: str

    def __str__(self) -> str:
        return f"{self.cpu:.1f} CPU s, {self.wall:.1f} s on the clock, {self.megabytes:.0f} MB"


def timed(command: list[str | Path], folder: Path, **environment: str) -> Cost:
    started = time.monotonic()
    done = subprocess.run(
        [sys.executable, "-c", _STARTER, *command],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stdout)
    output, cpu, peak = done.stdout.rsplit(" ", 2)
    megabytes = float(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(float(cpu), time.monotonic() - started, megabytes, output)


def moodtrace(folder: Path, *arguments: str | Path) -> Cost:
    return timed([sys.executable, "-m", "moodtrace", *arguments], folder)


def snakemake(folder: Path, *arguments: str | Path, checkout: Path = WORKFLOW) -> Cost:
    """On two cores."""
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "2"]
    return timed([*command, "--snakefile", checkout / "Snakefile"], folder)
