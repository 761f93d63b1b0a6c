"""Reading a source in one call, for a notebook. The workflow runs the same parts as jobs."""

from collections.abc import Iterator
from typing import Any

from moodtrace.config.load import checked
from moodtrace.config.sources import Source
from moodtrace.readers.discovery.buckets import readings
from moodtrace.readers.discovery.inventory import take_inventory
from moodtrace.readers.formats import load_format
from moodtrace.readers.streams import PersonData, open_reading, read_people_data
from moodtrace.surveys.scales import SCALES


def read(name: str, kind: str = "stream", **source: Any) -> Iterator[PersonData]:
    """Each person's rows of a `stream`, `survey` or `daily` table; the rest is as under `data`."""
    settings = checked(Source, source)
    inventory = take_inventory([settings], SCALES | load_format(settings.format).scales)
    for reading in readings(inventory, (kind, name), (), 1).values():
        yield from read_people_data(*open_reading(reading))
