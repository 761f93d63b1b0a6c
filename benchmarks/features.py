"""Raw CSVs to daily features: the whole Snakemake command against niimpy, in CPU seconds.

python benchmarks/features.py --people 100 --days 60 --peer-python VENV_WITH_NIIMPY/bin/python
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from moodtrace.config.simulation import Simulation
from moodtrace.resources import WORKFLOW
from moodtrace.simulate.study import write_study

ZONE = "Europe/Helsinki"


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=100)
    parser.add_argument("--days", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--peer-python", help="a Python with niimpy; without it, ours alone is timed"
    )
    options = parser.parse_args()
    simulation = Simulation(
        people=options.people,
        days=options.days,
        streams=["screen", "calls", "apps", "location"],
        ios_share=0,
        travel_share=0,
        dropout=0,
        gap_rate=0,
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_study(simulation, [options.seed], folder / "data", ZONE)
        for unused in folder.glob("data/*/timezone.csv"):
            unused.unlink()
        rows = sum(path.read_bytes().count(b"\n") - 1 for path in folder.glob("data/*/*.csv"))
        (folder / "study.yaml").write_text("name: bench\ndata: {format: aware, path: data}\n")
        target = "results/bench/features/daily.csv"
        snakemake = [
            sys.executable,
            "-m",
            "snakemake",
            target,
            "--snakefile",
            str(WORKFLOW / "Snakefile"),
        ]
        ours = cpu_seconds([*snakemake, "--configfile", "study.yaml", "--cores", "2"], folder)
        features = pd.read_csv(folder / target).shape[1] - 2
        print(f"{options.people} people x {options.days} days, {rows:,} rows")
        print(f"moodtrace: {ours:.1f} CPU s for {features} features")
        if options.peer_python:
            script = str(Path(__file__).with_name("niimpy_features.py").resolve())
            peer = cpu_seconds([options.peer_python, script, "data", ZONE], folder)
            print(f"niimpy: {peer:.1f} CPU s; ratio {peer / ours:.1f}x")


if __name__ == "__main__":
    main()
