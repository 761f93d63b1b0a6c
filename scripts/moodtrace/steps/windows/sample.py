"""How the steps after `pool_windows` load an analysis's rows."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from moodtrace.steps.runtime.step import AnalysisStep, Job
from moodtrace.windows.attributes import chosen_attributes
from moodtrace.windows.sample import Sample

Attributes = dict[str, tuple[list[str], bool]]
"""By setting, the participant columns that it names, and whether they must exist."""


class OnSample(AnalysisStep):
    attributes: Attributes
    bands: dict[str, list[float]]

    def sample(
        self, job: Job, sample: Sample | None = None, described: Sequence[str] = ("subgroups",)
    ) -> tuple[Sample, dict[str, list[str]]]:
        """The sample with the participant columns that the step asks for, and those by setting."""
        sample = sample or next(job.pickles("sample"))
        chosen = {
            key: chosen_attributes(
                sample.people, names, self.bands, key, required=required, described=key in described
            )
            for key, (names, required) in self.attributes.items()
        }
        columns = {name: values for frame in chosen.values() for name, values in frame.items()}
        people = pd.DataFrame(columns, index=sample.people.index)
        return replace(sample, people=people), {key: list(each) for key, each in chosen.items()}
