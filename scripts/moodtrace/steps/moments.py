"""The sensors' features over the hour up to each answer, and up to each hour with none."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Ints
from moodtrace.config.observed import Observed
from moodtrace.errors import InputError
from moodtrace.features import load_sensor
from moodtrace.features.observed.phone import Trace
from moodtrace.features.observed.prompts import join_before, unobserved_shares
from moodtrace.features.sensor import PARTICIPANT, Feature
from moodtrace.localtime import HOUR, Clock, as_dates, as_days
from moodtrace.readers.streams import open_reading, read_people_data
from moodtrace.steps.job import Job
from moodtrace.steps.reading import reading_of
from moodtrace.storage import read_json, read_parquet, write_pickles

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


def _readings(
    spec: dict[str, Any], prompts: dict[str, pd.DataFrame]
) -> Iterator[tuple[str, dict[str, Array], Trace, Clock]]:
    sensor = load_sensor(spec["key"][1])
    settings = sensor.settings.model_validate(spec["settings"])
    for data in read_people_data(*open_reading(reading)) if (reading := reading_of(spec)) else []:
        if data.participant in prompts:
            data.frame.attrs[PARTICIPANT] = data.participant
            instants = prompts[data.participant]["time"].to_numpy()
            yield (
                data.participant,
                sensor.before(data.frame, data.clock, settings, instants, HOUR, **data.others),
                sensor.trace(data.frame),
                data.clock,
            )


def run(job: Job) -> None:
    parts = [part for part in map(read_parquet, job.inputs("answers")) if len(part)]
    if not parts or "time" not in parts[0]:
        raise InputError(
            f"Hourly forecasts need answers to {job.settings['survey']} with their times. Give the "
            f"file a timestamp column, and set surveys.{job.settings['survey']}.momentary: true."
        )
    prompts = {
        str(who): _prompts(own.sort_values("time"), job.settings["unanswered"])
        for who, own in pd.concat(parts).groupby("participant")
    }
    streams = {entry["name"]: entry.pop("stream") for entry in job.settings["declared"]}
    declared = {entry["name"]: Feature(**entry) for entry in job.settings["declared"]}
    found: dict[str, dict[str, dict[str, Array]]] = {who: {} for who in prompts}
    traces: dict[str, dict[str, Trace]] = {who: {} for who in prompts}
    clocks = {}
    for spec in map(read_json, job.inputs("sensors")):
        stream = spec["key"][1]
        for who, columns, trace, clock in _readings(spec, prompts):
            found[who][stream], traces[who][stream], clocks[who] = columns, trace, clock
    observed = Observed(**job.settings["observed"])

    def joined(who: str, instants: Ints) -> pd.DataFrame:
        too_little = {}
        if observed.judge and who in clocks:
            shares = unobserved_shares(traces[who], clocks[who], instants, HOUR)
            too_little = {name: 1 - lost < observed.min_share for name, lost in shares.items()}
        return join_before(found[who], declared, instants, HOUR, too_little)

    readings = pd.concat(
        own.assign(participant=who).join(joined(who, own["time"].to_numpy()))
        for who, own in prompts.items()
    )
    streams = {name: stream for name, stream in streams.items() if name in readings}
    private = [name for name, feature in declared.items() if feature.private]
    coverage = [name for name, feature in declared.items() if feature.coverage]
    write_pickles([(readings, streams, private, coverage)], job.output("moments"))
