"""How a step loads its rows when a covariate may vary in time."""

from collections.abc import Sequence
from dataclasses import replace

from moodtrace.errors import InputError, suggestion
from moodtrace.readers.text.cells import snake_case
from moodtrace.steps.runtime.step import Job
from moodtrace.steps.windows.sample import OnSample
from moodtrace.windows.sample import Sample

_NO_COVARIATES = ("participant", "date", "time", "outcome", "label")


def _varying(sample: Sample, names: list[str], setting: str, *, required: bool) -> list[str]:
    """The names that mean a column of the rows. A participant column of that name comes first."""
    columns = sample.rows.columns.difference(
        [*_NO_COVARIATES, *sample.outcomes.values(), *sample.private]
    )
    others = [name for name in names if snake_case(name) not in sample.people]
    for name in others:
        if required and name not in columns and snake_case(name) != "gender":
            raise InputError(
                f"{setting}: the participant table has no column '{name}', and it is not among "
                f"this analysis's features.{suggestion(name, [*sample.people, *columns])}"
            )
    return [name for name in others if name in columns]


class Adjusted(OnSample):
    def adjusted(
        self, job: Job, sample: Sample, described: Sequence[str] = ()
    ) -> tuple[Sample, dict[str, list[str]]]:
        """As `sample`. A column of the rows that is a covariate is not tested as a feature."""
        varying = {
            key: _varying(sample, names, key, required=required) if "covariates" in key else []
            for key, (names, required) in self.attributes.items()
        }
        fixed = {
            key: ([name for name in names if name not in varying[key]], required)
            for key, (names, required) in self.attributes.items()
        }
        step = self.model_copy(update={"attributes": fixed})
        sample, columns = step.sample(job, sample, described)
        taken = [name for names in varying.values() for name in names]
        sample = replace(
            sample,
            features=list(dict.fromkeys([*sample.features, *taken])),
            unusable=[*sample.unusable, *taken],
        )
        return sample, {key: columns[key] + varying[key] for key in columns}
