"""The sensors' features over the hour up to each answer, and up to each hour with none."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from moodtrace.config.observed import Observed
from moodtrace.errors import InputError
from moodtrace.features import load_sensor, sensor_code
from moodtrace.features.observed.prompts import join_before, unobserved_shares
from moodtrace.features.sensor import PARTICIPANT
from moodtrace.features.variants import Declared
from moodtrace.localtime import HOUR, as_dates, as_days
from moodtrace.steps.features.sensor import MeasureSensor
from moodtrace.steps.runtime.step import AnalysisStep, Job, Key
from moodtrace.storage import read_json, read_parts, write_pickles
from moodtrace.windows.selection import named_or_all

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan

# These show that the phone was sensing while a log was quiet.
_ALWAYS_LOGGING = ("screen", "location", "battery", "light")
# A longer silence is a break from the study, not a run of missed prompts.
_LONGEST_GAP_FILLED_HOURS = 72


def _prompts(answers: pd.DataFrame, with_unanswered: bool) -> pd.DataFrame:
    time = answers["time"].to_numpy(np.int64)
    gap = np.diff(time // HOUR, append=time[-1] // HOUR + 1).clip(1)
    count = np.where(with_unanswered & (gap <= _LONGEST_GAP_FILLED_HOURS), gap, 1)
    answer = np.arange(len(time)).repeat(count)
    later = np.arange(len(answer)) - (count.cumsum() - count)[answer]
    day, hour = np.divmod(
        (24 * as_days(answers["date"].to_numpy()) + answers["hour"].to_numpy(np.int64))[answer]
        + later,
        24,
    )
    return pd.DataFrame(
        {
            "time": np.where(later, (time[answer] // HOUR + later) * HOUR, time[answer]),
            "date": as_dates(day),
            "hour": hour,
            "answered": later == 0,
        }
    )


class ReadMoments(AnalysisStep):
    writes = {"moments": "analyses/{analysis}/moments.pickle"}
    cohort: str
    survey: str
    unanswered: bool
    sensors: list[str]
    declared: list[Declared]
    observed: Observed

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if not plan.by_moment:
            return
        declared = plan.declared()
        streams = {each.feature.name: each.stream for each in declared}
        sensors = [streams[name] for name in named_or_all(streams, plan.settings.features)]
        if any(each.feature.zero_when_quiet for each in declared if each.stream in sensors):
            sensors += [name for name in streams.values() if name in _ALWAYS_LOGGING]
        yield cls.of(
            plan,
            cohort=plan.cohort.name,
            survey=plan.outcome.survey,
            unanswered="published" in plan.settings.protocols,
            sensors=list(dict.fromkeys(sensors)),
            declared=[each for each in declared if each.stream in sensors],
            observed=plan.cohort.settings.observed,
        )

    def takes(self, name: str, key: Key) -> bool:
        if key["cohort"] != self.cohort:
            return False
        if name == "answers":
            return (key["kind"], key["stream"]) == ("survey", self.survey)
        return name in ("raw", "stored") or key["stream"] in self.sensors

    def uses(self) -> list[str]:
        return [code for name in self.sensors for code in sensor_code(name)]

    def run(self, job: Job) -> None:
        if "time" not in (answers := read_parts(job.inputs("answers"))):
            raise InputError(
                f"Hourly forecasts need answers to {self.survey} with their times. Give the file a "
                f"timestamp column, and set surveys.{self.survey}.momentary: true."
            )
        prompts = {
            str(who): _prompts(own.sort_values("time"), self.unanswered)
            for who, own in answers.groupby("participant")
        }
        found, traces = (defaultdict[str, dict[str, Any]](dict) for _ in range(2))
        clocks, declared = {}, {each.feature.name: each.feature for each in self.declared}
        for spec in job.inputs("sensors"):
            reading = MeasureSensor.model_validate(read_json(spec)["settings"])
            sensor = load_sensor(reading.stream)
            settings = sensor.settings.model_validate(reading.options)
            people = reading.people(job.inputs("stored"))[0]
            for data in (each for each in people if each.participant in prompts):
                who = data.frame.attrs[PARTICIPANT] = data.participant
                instants = prompts[who]["time"].to_numpy()
                found[who][sensor.stream] = sensor.before(
                    data.frame, data.clock, settings, instants, HOUR, **data.others
                )
                traces[who][sensor.stream], clocks[who] = sensor.trace(data.frame), data.clock
        tables = []
        for who, own in prompts.items():
            instants, too_little = own["time"].to_numpy(), {}
            if self.observed.judge and who in clocks:
                lost = unobserved_shares(traces[who], clocks[who], instants, HOUR)
                too_little = {name: 1 - lost[name] < self.observed.min_share for name in lost}
            features = join_before(found[who], declared, instants, HOUR, too_little)
            tables.append(own.assign(participant=who).join(features))
        readings = pd.concat(tables)
        streams = {
            each.feature.name: each.stream
            for each in self.declared
            if each.feature.name in readings
        }
        private = [name for name, feature in declared.items() if feature.private]
        coverage = [name for name, feature in declared.items() if feature.coverage]
        write_pickles([(readings, streams, private, coverage)], job.output("moments"))
