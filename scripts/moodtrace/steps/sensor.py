"""One sensor's measures for one bucket of people: by day, then by any segments and by hour."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from moodtrace.config.time import Segment
from moodtrace.features import load_sensor
from moodtrace.features.measured import Measured, Part
from moodtrace.features.periods import Spells
from moodtrace.features.segments import Compute, by_hour, by_segment
from moodtrace.features.sensor import Values
from moodtrace.localtime import Calendar
from moodtrace.readers.streams import PersonData
from moodtrace.steps.job import Job
from moodtrace.steps.reading import Dropped, processed
from moodtrace.storage import write_pickles


def _segments(
    settings: dict[str, Any], data: PersonData, usable: pd.DataFrame, compute: Compute
) -> dict[str, Part]:
    time, frames = usable["time"].to_numpy(), data.others | {settings["key"][1]: data.frame}

    @cache
    def spells_of(stream: str | None) -> Spells | None:
        if stream is None or stream not in frames:
            return None
        find = resolve_name(settings["spells"])
        spells: Spells | None = find(stream, frames[stream], data.clock, settings["of"][stream])
        return spells

    parts = {}
    for name, given in settings["segments"].items():
        segment = Segment(**given)
        if (spells := spells_of(segment.condition_stream)) or not segment.when:
            parts[name] = by_segment(time, data.clock, compute, segment, spells)
    return parts


def run(job: Job) -> None:
    sensor = load_sensor(job.settings["key"][1])
    settings = sensor.settings.model_validate(job.settings["settings"])

    def process(data: PersonData) -> tuple[Measured | None, Dropped]:
        usable, dropped = sensor.screen_rows(data.frame, settings)
        if not len(usable):
            return None, dropped
        others = {name: data.others[name] for name in sensor.also_reads if name in data.others}

        def compute(calendar: Calendar) -> Values:
            return sensor.compute(usable, calendar, settings, **others)

        measured = sensor.measure(data.frame, usable, data.clock, settings, **others)
        measured.parts = _segments(job.settings, data, usable, compute)
        if names := job.settings["hourly"]:
            measured.hourly = by_hour(usable["time"].to_numpy(), data.clock, compute, names)
        return measured, dropped

    write_pickles(processed(job, process), job.output("table"))
