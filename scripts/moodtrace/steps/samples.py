"""How the steps after `windows` load an analysis's rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles
from moodtrace.windows.attributes import chosen_attributes
from moodtrace.windows.sample import Sample
from moodtrace.windows.selection import select_features


def load_sample(
    job: Job, sample: Sample | None = None, described: Sequence[str] = ("subgroups",)
) -> tuple[Sample, dict[str, list[str]]]:
    """The sample with the participant columns that the step asks for, and those by setting."""
    sample = sample or next(read_pickles(job.input("sample")))
    chosen = {
        setting: chosen_attributes(
            sample.people,
            names,
            job.settings["bands"],
            setting,
            required=required,
            described=setting in described,
        )
        for setting, (names, required) in job.settings.get("attributes", {}).items()
    }
    columns = {name: values for frame in chosen.values() for name, values in frame.items()}
    people = pd.DataFrame(columns, index=sample.people.index)
    return replace(sample, people=people), {
        setting: list(frame.columns) for setting, frame in chosen.items()
    }


def set_features(sample: Sample, feature_set: dict[str, Any]) -> list[str]:
    without = select_features(sample.streams, feature_set["without"])
    return [name for name in sample.named(feature_set["only"]) if name not in without]


def with_private(sample: Sample, feature_set: dict[str, Any]) -> list[str]:
    """The set's features, and those of the private ones that it takes."""
    streams = sample.streams | {name: name.partition("_")[0] for name in sample.private}
    return set_features(
        replace(sample, features=list(streams), streams=streams) if sample.private else sample,
        feature_set,
    )
