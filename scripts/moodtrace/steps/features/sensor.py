"""One sensor's measures for one bucket of people: by day, then by any segments and by hour."""

from collections.abc import Iterator
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self

from moodtrace.arrays import Ints
from moodtrace.config.time import Segment
from moodtrace.features import load_sensor, sensor_code
from moodtrace.features.measured import Measured, Part
from moodtrace.features.periods import Spells
from moodtrace.features.reducing import reducer_of
from moodtrace.features.segments import Compute, by_hour, by_segment
from moodtrace.features.sensor import Values
from moodtrace.localtime import Calendar
from moodtrace.readers.streams import PersonData, Reduce
from moodtrace.steps.features.reading import PART, Dropped, Reading
from moodtrace.steps.runtime.step import Job
from moodtrace.storage import write_pickles

if TYPE_CHECKING:
    from moodtrace.steps.study.cohort import CohortPlan

# Loaded by name, so that editing the location module reruns only the jobs that need it.
_SPELLS = "moodtrace.features.conditions:spells"


class MeasureSensor(Reading):
    writes = {"measured": f"{PART}.pickle", "rows": f"{PART}.rows.parquet"}
    options: dict[str, Any]
    segments: dict[str, Segment]
    conditions: dict[str, dict[str, Any]]
    """The settings of the streams that tell when the segments hold."""
    hourly: list[str]

    @classmethod
    def planned(cls, cohort: "CohortPlan") -> Iterator[Self]:
        time, declared = cohort.settings.time, cohort.declared()
        for stream in cohort.sensors:
            own = [each for each in declared if each.stream == stream]
            segments = {
                name: segment.model_copy(update={"days": None, "features": names})
                for name, segment in time.segments.items()
                if segment.splits_days
                and (names := [each.base for each in own if each.segment == name])
            }
            others = list(filter(None, (each.condition_stream for each in segments.values())))
            hourly = [each.feature for each in own if time.hourly and not each.base]
            steps = cls.by_bucket(
                cohort,
                ("stream", stream),
                list(dict.fromkeys([*cohort.read_beside(stream), *others])),
                options={},
                segments=segments,
                conditions={},
                hourly=[each.name for each in hourly if not each.whole_days],
            )
            for step in steps:
                options = {name: cohort.options_for(name, step.among) for name in (stream, *others)}
                conditions = {name: options[name] for name in others}
                yield step.model_copy(update={"options": options[stream], "conditions": conditions})

    def uses(self) -> Iterator[str]:
        yield from (*super().uses(), *sensor_code(self.stream))
        if self.conditions:
            yield _SPELLS

    def reducer(self) -> Reduce | None:
        return reducer_of(load_sensor(self.stream), self.options)

    def _parts(self, data: PersonData, time: Ints, compute: Compute) -> Iterator[tuple[str, Part]]:
        frames = data.others | {self.stream: data.frame}

        @cache
        def spells_of(stream: str | None) -> Any:
            if stream is None or stream not in frames:
                return None
            return resolve_name(_SPELLS)(
                stream, frames[stream], data.clock, self.conditions[stream]
            )

        for name, segment in self.segments.items():
            spells: Spells | None = spells_of(segment.condition_stream)
            if spells or not segment.when:
                yield name, by_segment(time, data.clock, compute, segment, spells)

    def run(self, job: Job) -> None:
        sensor = load_sensor(self.stream)
        settings = sensor.settings.model_validate(self.options)

        def process(data: PersonData) -> tuple[Measured | None, Dropped]:
            usable, dropped = sensor.screen_rows(data.frame, settings)
            if not len(usable):
                return None, dropped
            others = {name: data.others[name] for name in sensor.also_reads if name in data.others}
            time = usable["time"].to_numpy()

            def compute(calendar: Calendar) -> Values:
                return sensor.compute(usable, calendar, settings, **others)

            measured = sensor.measure(data.frame, usable, data.clock, settings, **others)
            measured.parts = dict(self._parts(data, time, compute))
            if self.hourly:
                measured.hourly = by_hour(time, data.clock, compute, self.hourly)
            return measured, dropped

        write_pickles(self.processed(job, process), job.output("measured"))
