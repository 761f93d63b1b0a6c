"""Each phone sensor's job at its real rate and two sizes: CPU seconds and peak memory.

python benchmarks/sensors.py [accelerometer ...] [--days 7]

The job is the workflow's own command. The smaller size is a quarter of the larger, and a run on
a few rows gives the start-up time, which is taken off before dividing by the rows.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv
from scipy.io import wavfile

from moodtrace.resources import WORKFLOW
from timing import timed

START = 1_709_510_400_000
DAY = 86_400_000
PEOPLE = 20
RANDOM = np.random.default_rng(1)
Draw = Callable[[np.ndarray], np.ndarray]


def one_of(*values: object) -> Draw:
    return lambda time: RANDOM.choice(values, len(time))


def cycle(*values: object) -> Draw:
    return lambda time: np.resize(values, len(time))


def near(mean: float, sd: float, digits: int = 4) -> Draw:
    return lambda time: RANDOM.normal(mean, sd, len(time)).round(digits)


def after(milliseconds: int) -> Draw:
    return lambda time: time + milliseconds


def commute(time: np.ndarray) -> np.ndarray:
    away = np.clip(20 * np.sin(2 * np.pi * time / DAY), 0, 1)
    return near(60, 5e-5, 6)(time) + 0.05 * away


NAMES = one_of(*(f"name{n}" for n in range(200)))
# Rows a day, people, and AWARE's columns.
SENSORS: dict[str, tuple[int, int, dict[str, Draw]]] = {
    "accelerometer": (
        50 * 86_400,
        1,
        {f"double_values_{axis}": near(mean, 2) for axis, mean in enumerate((0, 0, 9.8))},
    ),
    "light": (5 * 86_400, 1, {"double_light_lux": near(300, 50, 0)}),
    "location": (
        86_400,
        1,
        {"double_latitude": commute, "double_longitude": near(25, 1e-4, 6), "accuracy": one_of(15)},
    ),
    "screen": (400, PEOPLE, {"screen_status": cycle(1, 3, 0, 2)}),
    "calls": (
        10,
        PEOPLE,
        {"call_type": one_of(1, 2, 3), "call_duration": one_of(60), "trace": NAMES},
    ),
    "messages": (30, PEOPLE, {"message_type": one_of(1, 2), "trace": NAMES}),
    "apps": (500, PEOPLE, {"package_name": NAMES}),
    "conversation": (30, PEOPLE, {"start": after(0), "end": after(300_000)}),
    "network": (50, PEOPLE, {"network_state": cycle(0, 1), "network_type": one_of(1)}),
    "battery": (
        200,
        PEOPLE,
        {"battery_level": cycle(*range(100, 0, -1)), "battery_status": one_of(2, 3)},
    ),
    "mood": (5, PEOPLE, {"valence": one_of(-1, 0, 1), "arousal": one_of(-1, 0, 1)}),
    "weather": (24, PEOPLE, {"temperature": near(10, 5, 1), "precipitation": one_of(0, 1)}),
    "motion": (8640, PEOPLE, {"activity_name": one_of("still", "walking", "in_vehicle")}),
    "bluetooth": (3000, PEOPLE, {"bt_address": NAMES}),
    "wifi_visible": (15_000, PEOPLE, {"bssid": NAMES}),
    "wifi_connected": (1440, PEOPLE, {"bssid": NAMES}),
    "keyboard": (
        4000,
        PEOPLE,
        {"package_name": NAMES, "before_text": NAMES, "current_text": NAMES},
    ),
    "calendar": (5, PEOPLE, {"end": after(3_600_000)}),
    "traffic": (
        2880,
        PEOPLE,
        {"network_type": cycle(1, 2), "received": near(1e5, 1e4, 0), "sent": near(1e4, 1e3, 0)},
    ),
    "processes": (720, PEOPLE, {"process": NAMES}),
    "notifications": (200, PEOPLE, {"package_name": NAMES, "clicked": after(60_000)}),
    "headphones": (6, PEOPLE, {"state": cycle(1, 0)}),
    "storage": (24, PEOPLE, {"used_bytes": near(3e10, 1e9, 0)}),
    "phone_sleep": (400, PEOPLE, {"screen_status": cycle(1, 3, 0, 2)}),
    # A row is a recording of 30 seconds.
    "voice": (1, 4, {}),
}


def write_recordings(folder: Path, time: np.ndarray) -> None:
    seconds = np.arange(30 * 44_100) / 44_100
    sound = np.sin(2 * np.pi * 150 * seconds) * np.sin(np.pi * 4 * seconds) ** 2
    folder.mkdir(parents=True)
    for instant in time:
        wavfile.write(folder / f"{instant}.wav", 44_100, (20_000 * sound).astype(np.int16))


def write_rows(path: Path, time: np.ndarray, columns: dict[str, Draw], device: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        for part in np.array_split(time, len(time) // 500_000 + 1):
            drawn = {name: draw(part) for name, draw in columns.items()}
            table = pa.table(
                {"timestamp": part, "device_id": pa.repeat(device, len(part)), **drawn}
            )
            csv.write_csv(
                table, file, csv.WriteOptions(include_header=not file.tell(), quoting_style="none")
            )


def run(sensor: str, rows: int) -> tuple[int, float, float]:
    """All people's rows, and the job's CPU seconds and MB, for this many rows a person."""
    rate, people, columns = SENSORS[sensor]
    name = "screen" if sensor == "phone_sleep" else sensor
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for person in range(people):
            time, device = START + np.arange(rows) * (DAY // rate), f"{person:036}"
            own = folder / "data" / device
            if sensor == "voice":
                write_recordings(own / "voice", time)
            else:
                write_rows(own / f"{name}.csv", time, columns, device)
        (folder / "study.yaml").write_text(
            "name: bench\nbuckets: 1\n"
            "data: {format: aware, path: data, timezone: Europe/Helsinki, participants: none}\n"
        )
        cost = timed(job_command(sensor, folder), folder)
        return people * rows, cost.cpu, cost.megabytes


def job_command(sensor: str, folder: Path) -> list[str]:
    """The shell command that Snakemake would run; planning writes the job's spec."""
    snakemake = [sys.executable, "-m", "snakemake", sensor, "--dry-run", "--printshellcmds"]
    files = ["--snakefile", str(WORKFLOW / "Snakefile"), "--configfile", "study.yaml"]
    done = subprocess.run([*snakemake, *files], cwd=folder, capture_output=True, text=True)
    for line in (done.stdout + done.stderr).splitlines():
        if "moodtrace.steps" in line:
            for made in (f"cohorts/main/stream/{sensor}", "logs/measure_sensor"):
                os.makedirs(folder / "work/bench" / made, exist_ok=True)
            return ["sh", "-c", line.removeprefix("Shell command:")]
    sys.exit(done.stdout + done.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sensors", nargs="*", default=list(SENSORS))
    parser.add_argument("--days", type=int, help="default: 7, 28 or 360, by the sensor's rate")
    options = parser.parse_args()
    print("| Sensor | Rows a day | Rows | CPU s | MB | Rows | CPU s | MB | µs a row |")
    print("| --- " * 9 + "|")
    for sensor in options.sensors:
        rate = SENSORS[sensor][0]
        days = options.days or (7 if rate >= 86_400 else 28 if rate >= 1440 or rate == 1 else 360)
        start_up = run(sensor, 1)[1]
        sizes = [run(sensor, rate * days // part) for part in (4, 1)]
        cells = " | ".join(f"{rows:,} | {seconds:.1f} | {mb:.0f}" for rows, seconds, mb in sizes)
        each = ", ".join(f"{1e6 * (seconds - start_up) / rows:.1f}" for rows, seconds, _ in sizes)
        print(f"| `{sensor}` | {rate:,} | {cells} | {each} |", flush=True)


if __name__ == "__main__":
    main()
