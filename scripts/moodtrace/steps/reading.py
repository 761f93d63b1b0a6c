"""What the steps that read raw files share."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array
from moodtrace.config.sources import Source
from moodtrace.features.sensor import PARTICIPANT
from moodtrace.progress import progress
from moodtrace.readers.buckets import readings
from moodtrace.readers.inventory import Inventory, take_inventory
from moodtrace.readers.rows import KEPT, Tally
from moodtrace.readers.streams import PersonData, open_reading, read_people_data
from moodtrace.steps.job import Job
from moodtrace.storage import write_parquet
from moodtrace.surveys.scales import Scale

Processed = tuple[dict[str, Array], dict[str, int]]
"""A person's columns, and the rows dropped on the way by reason."""


def simulated_inventory(found_in: dict[str, Any]) -> Inventory:
    """Synthetic files do not exist when the run is planned, so each job finds them."""
    scales = {name: Scale.model_validate(scale) for name, scale in found_in["scales"].items()}
    return take_inventory([Source.model_validate(source) for source in found_in["sources"]], scales)


def reading_of(settings: dict[str, Any]) -> dict[str, Any] | None:
    if "reading" in settings:
        return dict(settings["reading"])
    inventory = simulated_inventory(settings["found_in"])
    return readings(inventory, tuple(settings["key"]), settings["also"], settings["buckets"]).get(
        settings["bucket"]
    )


def _joined(people: dict[str, dict[str, Array]]) -> pd.DataFrame:
    sizes = [len(columns["date"]) for columns in people.values()]
    table = {
        "participant": pd.array(np.repeat(np.array(list(people), object), sizes), "str"),
        "date": np.array([], "datetime64[s]"),
    }
    for name in dict.fromkeys(name for columns in people.values() for name in columns):
        table[name] = np.concatenate(
            [
                columns.get(name, np.full(size, np.nan))
                for columns, size in zip(people.values(), sizes, strict=True)
            ]
        )
    return pd.DataFrame(table)


def read_bucket(job: Job, process: Callable[[PersonData], Processed]) -> None:
    """Write what `process` makes of each person, and the count of their rows."""
    name, tally, people = job.settings["key"][1], Tally(), {}
    if reading := reading_of(job.settings):
        files, beside = open_reading(reading)
        tally = files.tally
        for data in progress(read_people_data(files, beside), name, len(files.participants())):
            data.frame.attrs[PARTICIPANT] = data.participant
            columns, dropped = process(data)
            for reason, count in (dropped | {KEPT: data.rows - sum(dropped.values())}).items():
                tally.add(data.participant, reason, count)
            if columns:
                people[data.participant] = columns
    job.log(tally.places)
    write_parquet(_joined(people), job.output("table"))
    write_parquet(tally.table(name), job.output("rows"))
