"""Raw CSVs to daily features: the whole Snakemake command against niimpy, in CPU seconds.

python benchmarks/features.py --people 100 --days 60 --peer-python VENV_WITH_NIIMPY/bin/python
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from moodtrace.config.simulation import Simulation
from moodtrace.simulate.study import write_study
from timing import snakemake, timed

ZONE = "Europe/Helsinki"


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
        ours = snakemake(folder, target, "--configfile", "study.yaml").cpu
        features = pd.read_csv(folder / target).shape[1] - 2
        print(f"{options.people} people x {options.days} days, {rows:,} rows")
        print(f"moodtrace: {ours:.1f} CPU s for {features} features")
        if options.peer_python:
            script = str(Path(__file__).with_name("niimpy_features.py").resolve())
            peer = timed([options.peer_python, script, "data", ZONE], folder).cpu
            print(f"niimpy: {peer:.1f} CPU s; ratio {peer / ours:.1f}x")


if __name__ == "__main__":
    main()
