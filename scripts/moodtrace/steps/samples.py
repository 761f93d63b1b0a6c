"""How the steps after `windows` load an analysis's rows."""

from dataclasses import replace

import pandas as pd

from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles
from moodtrace.windows.attributes import chosen_attributes
from moodtrace.windows.sample import Sample


def load_sample(job: Job) -> tuple[Sample, dict[str, list[str]]]:
    """The sample with the participant columns that the step asks for, and those by setting."""
    sample: Sample = next(read_pickles(job.input("sample")))
    chosen = {
        setting: chosen_attributes(
            sample.people, names, job.settings["bands"], setting, required=required
        )
        for setting, (names, required) in job.settings.get("attributes", {}).items()
    }
    columns = {name: values for frame in chosen.values() for name, values in frame.items()}
    people = pd.DataFrame(columns, index=sample.people.index)
    return replace(sample, people=people), {
        setting: list(frame.columns) for setting, frame in chosen.items()
    }
