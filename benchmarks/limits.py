"""Memory at the limits on files: `python benchmarks/limits.py CASE [--share 0.1]`.

Writes a synthetic file into a temporary folder, and reads it in a process of its own.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from moodtrace.features import load_sensor
from moodtrace.readers.notebook import read

RANDOM = np.random.default_rng(0)
START = 1_709_500_000_000
BLOCK = 100_000


def fixes(row):
    north, east = (RANDOM.random((2, len(row))) / 1e4 + [[60], [25]]).round(6)
    accuracy = RANDOM.integers(5, 30, len(row))
    return {"timestamp": START + 1000 * row, "lat": north, "lon": east, "accuracy": accuracy}


def acceleration(row):
    axis = RANDOM.normal(5, 1, len(row)).round(2)
    return {"timestamp": START + 20 * row, "x": axis, "y": axis, "z": axis}


def dump(row):
    devices = pa.array([f"{number:036}" for number in range(200)]).take(row % 200)
    bpm = RANDOM.integers(50, 120, len(row))
    return {"timestamp": START + 10 * row, "device_id": devices, "bpm": bpm}


def text_times(row):
    stamps = pc.strftime(pa.array(START // 1000 + row, pa.timestamp("s")), "%d/%m/%Y %H:%M:%S")
    return {"timestamp": stamps, "bpm": RANDOM.integers(50, 120, len(row))}


def wide(row):
    features = {f"f{n}": RANDOM.integers(0, 6, len(row)) for n in range(200)}
    return {"pid": row // 1000, "date": np.datetime64("2024-01-01") + row % 1000, **features}


# The stream, its rows, how they are made, and whether they are one person's.
CASES = {
    "fixes": ("location", 35_000_000, fixes, True),
    "acceleration": ("accelerometer", 150_000_000, acceleration, True),
    "dump": ("heart_rate", 80_000_000, dump, False),
    "text_times": ("heart_rate", 22_000_000, text_times, True),
    "wide": (None, 1_270_000, wide, False),
}


def write(path, rows, make):
    with path.open("wb") as file:
        for first in range(0, rows, BLOCK):
            options = csv.WriteOptions(include_header=not first, quoting_style="none")
            csv.write_csv(pa.table(make(np.arange(first, min(first + BLOCK, rows)))), file, options)


def measure(path, stream, is_one_person):
    source = {"format": "table", "path": str(path), "timezone": "UTC", "times_in": "local"}
    source["tables"] = {"stream": stream} if stream else {"daily": "wide"}
    if is_one_person:
        source["participant"] = "P"
    for person in read(stream or "wide", "stream" if stream else "daily", **source):
        if stream:
            sensor = load_sensor(stream)
            usable, _ = sensor.screen_rows(person.frame, settings := sensor.settings())
            sensor.measure(person.frame, usable, person.clock, settings)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{path.stat().st_size >> 20} MB: {time.process_time():.0f} CPU seconds, peak {peak} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--share", type=float, default=1, help="of the case's rows")
    given = parser.parse_args()
    stream, rows, make, is_one_person = CASES[given.case]
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "table.csv"), int(rows * given.share), make)
        reader = multiprocessing.get_context("spawn").Process(
            target=measure, args=(path, stream, is_one_person)
        )
        reader.start()
        reader.join()
