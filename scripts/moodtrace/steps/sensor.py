"""One sensor's features for one bucket of people: by day, then by any segments and by hour."""

from collections.abc import Iterator
from functools import cache
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from moodtrace.config.time import Segment
from moodtrace.features import load_sensor
from moodtrace.features.periods import Spells
from moodtrace.features.segments import HOURLY, SEGMENT, Compute, by_hour, by_segment
from moodtrace.features.sensor import Columns
from moodtrace.localtime import Calendar
from moodtrace.readers.streams import PersonData
from moodtrace.steps.job import Job
from moodtrace.steps.reading import Processed, read_bucket


def _segments(
    settings: dict[str, Any], data: PersonData, usable: pd.DataFrame, compute: Compute
) -> Iterator[pd.DataFrame]:
    time, frames = usable["time"].to_numpy(), data.others | {settings["key"][1]: data.frame}

    @cache
    def spells_of(stream: str | None) -> Spells | None:
        if stream is None or stream not in frames:
            return None
        find = resolve_name(settings["spells"])
        spells: Spells | None = find(stream, frames[stream], data.clock, settings["of"][stream])
        return spells

    for name, given in settings["segments"].items():
        segment = Segment(**given)
        if (spells := spells_of(segment.condition_stream)) or not segment.when:
            yield by_segment(time, data.clock, compute, segment, spells).assign(**{SEGMENT: name})
    if names := settings["hourly"]:
        yield by_hour(time, data.clock, compute, names).assign(**{SEGMENT: HOURLY})


def run(job: Job) -> None:
    sensor = load_sensor(job.settings["key"][1])
    settings = sensor.settings.model_validate(job.settings["settings"])

    def process(data: PersonData) -> Processed:
        usable, dropped = sensor.screen_rows(data.frame, settings)
        if not len(usable):
            return {}, dropped
        others = {name: data.others[name] for name in sensor.also_reads if name in data.others}
        days = sensor.by_day(usable, data.clock, settings, **others)
        if job.settings["segments"] or job.settings["hourly"]:

            def compute(calendar: Calendar) -> Columns:
                return sensor.as_measured(usable, calendar, settings, **others)

            whole = pd.DataFrame(days | {SEGMENT: ""})
            table = pd.concat([whole, *_segments(job.settings, data, usable, compute)])
            days = {name: table[name].to_numpy() for name in table}
        return days, dropped

    read_bucket(job, process)
