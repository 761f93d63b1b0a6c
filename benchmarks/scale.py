"""How time and memory grow with a study, through the whole Snakemake command.

python benchmarks/scale.py run --people 100 1000    # raw files to report, by rule
python benchmarks/scale.py features --people 1000 --one-file
python benchmarks/scale.py plan --people 10000      # planning, the check, a no-op, one more person
"""

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path

import pandas as pd
import yaml

from moodtrace.config.simulation import Simulation
from moodtrace.simulate.study import write_study
from moodtrace.storage import write_text
from timing import Cost, moodtrace, snakemake

STREAMS = ["screen", "calls", "apps", "location"]
FEATURES = "results/scale/features/daily.csv"
_JOB = re.compile(r"^(?:local)?rule (\w+):\n(?:    .*\n)*?    log: (.+)$", re.MULTILINE)
_COST = re.compile(r"([\d.]+) CPU s and at most (\d+) MB")


def run(folder: Path, *arguments: str) -> Cost:
    return snakemake(folder, *arguments, "--configfile", "study.yaml")


def in_one_file_each(data: Path) -> None:
    """As a database's dump has them: a file a table, with everyone's rows."""
    for own in sorted(data.glob("*/*.csv")):
        header, *rows = own.read_text().splitlines(keepends=True)
        with (data / own.name).open("a") as file:
            file.write("" if file.tell() else f"participant,{header}")
            file.writelines(f"{own.parent.name},{row}" for row in rows)
        own.unlink()


def prepare(folder: Path, simulation: Simulation, analyses: dict[str, object]) -> None:
    """Raw files that an earlier run left in the folder are kept, and its results are not."""
    if not (folder / "data/truth.csv").is_file():
        write_study(simulation, [1], folder / "data")
    for made in ("work", "results", ".snakemake"):
        shutil.rmtree(folder / made, ignore_errors=True)
    config = {"name": "scale", "data": {"format": "aware", "path": "data"}, "analyses": analyses}
    (folder / "study.yaml").write_text(yaml.safe_dump(config))


def cost_by_rule(folder: Path, output: str) -> pd.DataFrame:
    jobs = pd.DataFrame(
        [
            (rule, *map(float, _COST.findall((folder / log).read_text())[-1]))
            for rule, log in _JOB.findall(output)
        ],
        columns=["rule", "cpu", "mb"],
    )
    return jobs.groupby("rule", sort=False).agg(
        jobs=("cpu", "size"), cpu_s=("cpu", "sum"), peak_mb=("mb", "max")
    )


def whole_run(folder: Path, people: int, options: argparse.Namespace) -> tuple[float, pd.DataFrame]:
    simulation = Simulation(people=people, days=options.days, streams=STREAMS, dropout=0)
    prepare(folder, simulation, {"main": {"outcome": {"survey": "phq9", "cutoff": 10}}})
    if options.one_file:
        in_one_file_each(folder / "data")
    size = sum(path.stat().st_size for path in folder.glob("data/**/*.csv"))
    print(f"{people} people x {options.days} days, {size / 1e6:,.0f} MB")
    costs = [run(folder, FEATURES)]
    print(f"to the features: {costs[0]}", flush=True)
    if options.what == "run":
        costs.append(run(folder))
        print(f"then to the report: {costs[1]}", flush=True)
    return costs[0].cpu, cost_by_rule(folder, "".join(each.output for each in costs))


def files_read(folder: Path, output: str) -> set[str]:
    """The raw files that the specs of these jobs name."""
    specs = re.findall(r"input: (work/scale/specs/(?:measure_sensor|read_table)/\S+\.json)", output)
    readings = [json.loads((folder / spec).read_text())["settings"]["found"] for spec in specs]
    return {
        path
        for reading in readings
        for each in (reading["own"], *reading["beside"].values())
        for path, *_ in each["files"]
    }


def planning(folder: Path, people: int) -> None:
    """One person's day is copied for everyone. No job runs: empty files stand for the outputs."""
    data, table = folder / "data", folder / "data/participants.csv"
    shutil.rmtree(data, ignore_errors=True)
    tiny = Simulation(
        people=1, days=1, streams=STREAMS, ios_share=0, location_seconds=1200, baseline_survey=True
    )
    prepare(folder, tiny, {})
    (data / "places.csv").unlink()
    header, row = table.read_text().splitlines()
    first, attributes = row.split(",", 1)
    table.write_text(f"{header}\n{row}\n")

    def enrol(numbers: range) -> None:
        with table.open("a") as rows:
            for number in numbers:
                shutil.copytree(data / first, data / f"P{number}")
                rows.write(f"P{number},{attributes}\n")

    enrol(range(1, people))
    seconds, *_, output = run(folder, "--dry-run")
    everything = files_read(folder, output)
    print(f"{people} people, {len(everything):,} files, {len(_JOB.findall(output))} jobs")
    print(f"planning: {seconds:.1f} CPU s")
    print(f"the first check: {moodtrace(folder, 'check', 'study.yaml', '--quick')}")
    for outputs in re.findall("^    output: (.+)$", output, re.MULTILINE):
        for path in outputs.split(", "):
            write_text("", folder / path)
    run(folder, "--touch", "--forceall", "--no-hooks")
    seconds, *_, output = run(folder)
    assert "Nothing to be done" in output
    print(f"nothing to do: {seconds:.1f} CPU s")
    enrol(range(people, people + 1))
    seconds, *_, output = run(folder, "--dry-run")
    share = len(files_read(folder, output)) / len(everything)
    print(f"one more person: planned in {seconds:.1f} CPU s; {share:.1%} of files are read again")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["run", "features", "plan"])
    parser.add_argument("--people", type=int, nargs="+", required=True)
    parser.add_argument("--days", type=int, default=60)
    parser.add_argument("--one-file", action="store_true", help="a file a stream, not a person")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the studies")
    options = parser.parse_args()
    kind = "plan" if options.what == "plan" else "dump" if options.one_file else "run"
    with tempfile.TemporaryDirectory() as scratch:
        folders = {
            people: Path(options.keep or scratch, f"{kind}_{people}_{options.days}")
            for people in options.people
        }
        if options.what == "plan":
            for people, folder in folders.items():
                planning(folder, people)
            return
        runs = {people: whole_run(folder, people, options) for people, folder in folders.items()}
    print(pd.concat({people: rules for people, (_, rules) in runs.items()}, axis=1).to_string())
    fewest, most = min(runs), max(runs)
    if most > fewest:
        print(f"features: {runs[most][0] / runs[fewest][0]:.1f}x for {most / fewest:g}x the people")


if __name__ == "__main__":
    main()
