"""Each wearable's jobs, from one person's raw files at their real rate, at two sizes.

python benchmarks/wearables.py [CASE ...]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from moodtrace.config.load import load_study
from moodtrace.localtime import DAY, MINUTE, SECOND
from moodtrace.steps.features.sensor import MeasureSensor
from moodtrace.steps.features.split import SplitFiles
from moodtrace.steps.study.plan import Plan
from moodtrace.storage import read_pickles
from timing import timed

START = 1_704_067_200_000
# For each case: its format, its sensor, and the smaller of its two numbers of days.
CASES = {
    **{name: ("aware", name, 180) for name in ("steps", "energy", "actigraphy", "sleep_stages")},
    **{name: ("aware", name, 180) for name in ("sleep", "sleep_log", "activity", "heart_summary")},
    "heart_rate": ("aware", "heart_rate", 90),
    "beats": ("aware", "beats", 15),
    "pulse": ("aware", "pulse", 50),
    "fitabase": ("fitabase", "heart_rate", 90),
    "account": ("fitbit", "heart_rate", 30),
}
GROWTH = 4


def table(sensor: str, days: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)

    def every(step: int, **draws) -> pd.DataFrame:
        time = np.arange(START, START + days * DAY, step)
        return pd.DataFrame({"timestamp": time, **{k: v(len(time)) for k, v in draws.items()}})

    def between(low: int, high: int):
        return lambda count: rng.integers(low, high, count)

    match sensor:
        case "steps":
            return every(MINUTE, steps=between(0, 20))
        case "energy":
            return every(MINUTE, kcal=between(1, 5), met=between(1, 5), intensity=between(0, 4))
        case "actigraphy":
            return every(15 * SECOND, counts=between(0, 200))
        case "heart_rate":
            return every(5 * SECOND, bpm=between(50, 120))
        case "sleep_stages":
            epochs = every(30 * SECOND, stage=lambda n: rng.choice(["awake", "light", "rem"], n))
            return epochs[epochs["timestamp"] % DAY < DAY // 3].assign(seconds=30)
        case "sleep_log":
            start = every(DAY)["timestamp"]
            return pd.DataFrame({"start": start, "end": start + DAY // 3})
        case "beats":
            interval = rng.integers(800, 900, days * DAY // 850)
            return pd.DataFrame({"timestamp": START + interval.cumsum(), "interval_ms": interval})
        case "pulse":
            hours = every(DAY // 16)["timestamp"].to_numpy()
            time = (hours[:, None] + np.arange(900) * SECOND // 30).ravel()
            red = 200 + np.sin(time / 135) + rng.normal(0, 0.03, len(time))
            return pd.DataFrame({"timestamp": time, "red": red.round(3)})
    figure = {"sleep": "total_seconds", "activity": "steps", "heart_summary": "resting_bpm"}
    return every(DAY, **{figure[sensor]: between(50, 90)})


def write_files(folder: Path, layout: str, sensor: str, days: int) -> int:
    rows = table(sensor, days)
    (folder / "P1").mkdir(parents=True)
    if layout == "aware":
        name = "daily_activity" if sensor == "activity" else sensor
        rows.to_csv(folder / "P1" / f"{name}.csv", index=False)
        return len(rows)
    one_day = pd.date_range("2024-01-01", periods=len(rows) // days, freq="5s")
    clock = one_day.strftime("%I:%M:%S %p" if layout == "fitabase" else "%H:%M:%S")
    dates = pd.date_range("2024-01-01", periods=days)
    for date, rates in zip(dates, rows["bpm"].to_numpy().reshape(days, -1), strict=True):
        if layout == "fitabase":
            path = folder / "heartrate_seconds_merged.csv"
            day = pd.DataFrame({"Id": 1, "Time": f"{date:%m/%d/%Y} " + clock, "Value": rates})
            day.to_csv(path, mode="a", header=not path.exists(), index=False)
        else:
            records = [
                {"dateTime": time, "value": {"bpm": bpm, "confidence": 2}}
                for time, bpm in zip(f"{date:%m/%d/%y} " + clock, rates.tolist(), strict=True)
            ]
            (folder / "P1" / f"heart_rate-{date:%Y-%m-%d}.json").write_text(json.dumps(records))
    return len(rows)


def measure(layout: str, sensor: str, days: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = write_files(folder / "data", layout, sensor, days)
        source = {"format": layout, "path": f"{folder}/data", "participants": "none"}
        config = {"name": "bench", "data": source | {"timezone": "Europe/Helsinki"}}
        (folder / "study.yaml").write_text(json.dumps(config))
        jobs = Plan(load_study([folder / "study.yaml"]), folder).jobs
        jobs.offer(MeasureSensor, stored=jobs.patterns(SplitFiles)["stored"])
        costs = []
        for step in (*jobs.of(SplitFiles), *jobs.of(MeasureSensor)):
            (folder / "spec").write_text(json.dumps(jobs.content(step)))
            arguments = [f"{type(step).__module__}:{type(step).__name__}", "spec", "log"]
            costs.append(timed([sys.executable, "-m", "moodtrace.steps", *arguments], folder))
        outputs = [Path(jobs.outputs(step)["measured"]) for step in jobs.of(MeasureSensor)]
        if sum(own.has_rows.sum() for path in outputs for _, own in read_pickles(path)) < days:
            sys.exit(f"The jobs of {sensor} lost days.")
    seconds, megabytes = sum(cost.cpu for cost in costs), max(cost.megabytes for cost in costs)
    return f"{days} days, {rows:,} rows: {seconds:.1f} CPU s, {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; by default all")
    parser.add_argument("--days", type=int, help="of the smaller size")
    options = parser.parse_args()
    for case in options.cases or CASES:
        layout, sensor, days = CASES[case]
        days = options.days or days
        sizes = (measure(layout, sensor, size) for size in (days, GROWTH * days))
        print(f"{case}: {' | '.join(sizes)}", flush=True)


if __name__ == "__main__":
    main()
