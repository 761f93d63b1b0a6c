"""Whole runs on two cores, from an empty folder to the report. Every study is synthetic.

python benchmarks/whole_runs.py demo --against ANOTHER_CHECKOUT
python benchmarks/whole_runs.py starter grid smoke asare2021
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from moodtrace.resources import WORKFLOW
from timing import Cost, moodtrace, snakemake

Costs = Iterator[tuple[str, Cost]]
STREAMS = ["screen", "calls", "apps", "location"]
NEW_GRIDS = {"logistic": {"C": [0.03, 0.3, 3]}, "random_forest": {"max_depth": [2, 5, 9, None]}}


def demo(folder: Path, against: Path | None) -> Costs:
    yield "the demo", snakemake(folder)
    yield "with nothing to do", snakemake(folder)
    if against:
        (other := folder / "other").mkdir()
        yield "the other checkout's demo", snakemake(other, checkout=against.resolve())


def starter(folder: Path) -> Costs:
    yield "init", moodtrace(folder, "init")
    yield "the starter study", moodtrace(folder, "run", "--cores", "2")


def grid(folder: Path, people: int) -> Costs:
    """A default analysis, and then each of its models with another grid."""
    simulation = {"people": people, "days": 60, "streams": STREAMS}
    analysis = {"outcome": {"survey": "phq9", "cutoff": 10}, "grids": {}}
    data = {"format": "synthetic", "simulate": simulation}
    for model in (None, *NEW_GRIDS):
        analysis["grids"] |= {model: NEW_GRIDS[model]} if model else {}
        config = {"name": "grid", "data": data, "analyses": {"main": analysis}}
        (folder / "moodtrace.yaml").write_text(yaml.safe_dump(config))
        what = f"another grid for {model}" if model else f"{people} people"
        yield what, moodtrace(folder, "run", "--cores", "2")


def example(folder: Path, name: str, *options: str) -> Costs:
    config = WORKFLOW / f"config/examples/{name}.yaml"
    yield name, snakemake(folder, *options, "--configfile", config)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", help="demo, starter, grid, or a synthetic example")
    parser.add_argument("--against", type=Path, help="a checkout whose demo is run too")
    parser.add_argument("--people", type=int, default=60, help="of the study for `grid`")
    parser.add_argument("--plan", action="store_true", help="only plan the examples")
    options = parser.parse_args()
    for case in options.cases:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            known = {
                "demo": demo(folder, options.against),
                "starter": starter(folder),
                "grid": grid(folder, options.people),
            }
            costs = known.get(case) or example(folder, case, *["--dry-run"] * options.plan)
            for what, cost in costs:
                print(f"{what}: {cost}", flush=True)


if __name__ == "__main__":
    main()
