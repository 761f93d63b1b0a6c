"""What the steps that read raw files share."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from moodtrace.config.sources import Source
from moodtrace.features.sensor import PARTICIPANT
from moodtrace.progress import progress
from moodtrace.readers.discovery.buckets import readings
from moodtrace.readers.discovery.inventory import Inventory, take_inventory
from moodtrace.readers.rows.tally import KEPT, Tally
from moodtrace.readers.streams import PersonData, open_reading, read_people_data
from moodtrace.steps.job import Job
from moodtrace.storage import write_parquet
from moodtrace.surveys.scales import Scale

T = TypeVar("T")
Dropped = dict[str, int]
"""By reason, the rows dropped on the way."""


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


def processed(
    job: Job, process: Callable[[PersonData], tuple[T, Dropped]]
) -> Iterator[tuple[str, T]]:
    """What `process` makes of each person. At the end, the count of their rows is written."""
    name, tally = job.settings["key"][1], Tally()
    if reading := reading_of(job.settings):
        files, beside = open_reading(reading)
        tally = files.tally
        for data in progress(read_people_data(files, beside), name, len(files.participants())):
            data.frame.attrs[PARTICIPANT] = data.participant
            made, dropped = process(data)
            for reason, count in (dropped | {KEPT: data.rows - sum(dropped.values())}).items():
                tally.add(data.participant, reason, count)
            if made:
                yield data.participant, made
    job.log(tally.places)
    write_parquet(tally.table(name), job.output("rows"))
