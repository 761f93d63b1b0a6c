"""Each task through the command and through Python, on synthetic raw files, in CPU seconds.

Both start a new process, so Python's times include its imports.

python benchmarks/interfaces.py --people 40 200
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd
import yaml

from moodtrace.config.simulation import Simulation
from moodtrace.simulate.study import write_study
from timing import moodtrace, timed

STREAMS = ["screen", "calls", "location", "sleep", "actigraphy"]
ANALYSIS = {
    "outcome": {"survey": "phq9", "cutoff": 10},
    "statistics": ["within_person", "lagged", "mean", "odds_ratio"],
    "models": ["logistic", "gaussian_process", "ensemble"],
}
RESULT = "results/bench/main/tables/{}.csv"
SAMPLE = "study.analysis().sample()"
# A task's arguments of the command, its Python, and what is deleted first so that it is redone.
TASKS = {
    "init": ("init data --output other.yaml", None, ["other.yaml"]),
    "check --quick": ("check --quick", "study.check(quick=True)", []),
    "check": ("check", "study.check()", []),
    "daily features": ("run features", "study.daily()", ["work", "results"]),
    "one person's stream": (None, "study.stream('location', who)", []),
    "windows": ("run windows", "study.analysis().windows()", ["results/bench/main/windows.csv"]),
    **{
        name: (f"run {RESULT.format(name)}", python, [RESULT.format(name)])
        for name, python in {
            "means": f"moodtrace.means({SAMPLE})",
            "odds_ratios": f"moodtrace.odds_ratios({SAMPLE})",
            "within_person": "study.analysis().table('within_person')",
            "lagged": "study.analysis().table('lagged')",
            "primary_scores": "study.analysis().table('primary_scores')",
        }.items()
    },
    "three models": (
        "run models",
        f"moodtrace.cross_validate({SAMPLE}, {ANALYSIS['models']})",
        ["work/bench/analyses/main/folds"],
    ),
    "the rest, to the report": ("run", None, []),
    "report and draft": ("run", "study.report()", ["results/bench/report.html"]),
    "a finished table": (None, "study.analysis().table('performance')", []),
}


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def seconds(folder: Path, people: int, days: int, tasks: list[str]) -> pd.DataFrame:
    simulation = Simulation(people=people, days=days, streams=STREAMS, prevalence=0.5, dropout=0)
    write_study(simulation, [3], folder / "data")
    who = min(path.name for path in (folder / "data").iterdir() if path.is_dir())
    data = {"format": "aware", "path": "data"}
    config = {"name": "bench", "data": data, "analyses": {"main": ANALYSIS}}
    (folder / "moodtrace.yaml").write_text(yaml.safe_dump(config))
    start = f"import moodtrace; study, who = moodtrace.Study('moodtrace.yaml', cores=2), '{who}'"
    found: dict[str, dict[str, float]] = {"command": {}, "Python": {}}
    for task in tasks:
        arguments, python, redone = TASKS[task]
        # The command goes last, and leaves what the later tasks need.
        for way in ["Python"] * bool(python) + ["command"] * bool(arguments):
            for path in redone:
                _delete(folder / path)
            found[way][task] = (
                timed([sys.executable, "-c", f"{start}; {python}"], folder)
                if way == "Python"
                else moodtrace(folder, *arguments.split(), "--cores", "2")
            ).cpu
    return pd.DataFrame(found, index=tasks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[40, 200])
    parser.add_argument("--days", type=int, default=60)
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    options, tables = parser.parse_args(), {}
    for people in options.people:
        with tempfile.TemporaryDirectory() as scratch:
            tables[people] = seconds(Path(scratch), people, options.days, options.only)
    print(pd.concat(tables, axis=1).round(1).to_string(na_rep="-"))


if __name__ == "__main__":
    main()
