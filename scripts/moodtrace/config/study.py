"""A whole config."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from moodtrace.config.analysis import Analysis
from moodtrace.config.labels import OwnLabels
from moodtrace.config.observed import Observed
from moodtrace.config.sources import Source
from moodtrace.config.time import Time
from moodtrace.errors import suggestion
from moodtrace.options import Name, OneOrMore, Options
from moodtrace.tables import RESULTS

ONLY_COHORT = "main"
# The files and folders of results/<name>/ whose names an analysis must not take.
_RESERVED = {each.path.partition("/")[0] for each in RESULTS.values() if "{" not in each.path}


def _python_file(path: str) -> str:
    if not path.endswith(".py"):
        raise ValueError(f"'{path}' is no .py file. An installed plug-in needs no setting")
    return path


PluginFile = Annotated[str, AfterValidator(_python_file)]


class Study(Options):
    """The top level."""

    name: Name = Field(description="Outputs go to results/<name>/.")
    seed: int = Field(1, ge=0, lt=2**31, description="The same seed gives the same tables.")
    data: OneOrMore[Source] = Field(
        [], description="The source or sources of the data. Give either this or `cohorts`."
    )
    cohorts: dict[Name, OneOrMore[Source]] = Field(
        {}, description="Several groups of participants, each with a name and its own sources."
    )
    plugins: OneOrMore[PluginFile] = Field(
        [], description="Python files that add [features, models and more](plugins.md)."
    )
    features: dict[str, dict[str, Any]] = Field(
        {}, description="By sensor, how its features are computed."
    )
    observed: Observed = Field(
        Observed(), description="How much of a day a feature needs to have been observed."
    )
    time: Time = Field(
        Time(), description="Features by day part, week part, condition and hour; scaling."
    )
    surveys: dict[Name, dict[str, Any]] = Field(
        {}, description="Questionnaires of your own, by name."
    )
    analyses: dict[Name, Analysis] = Field(
        {},
        description="The analyses, by name. With none, a run gives only the features and the "
        "quality report.",
    )
    labels: OwnLabels = Field(
        OwnLabels(),
        description="[Your own words](labels.md) for features, classes, levels and more.",
    )
    buckets: int | None = Field(
        None,
        ge=1,
        le=4096,
        description="The number of batches in which participants are read; default: by the "
        "study's size.",
    )

    @field_validator("cohorts", mode="before")
    @classmethod
    def _unwrap_data(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {
            name: entry["data"] if isinstance(entry, dict) and list(entry) == ["data"] else entry
            for name, entry in given.items()
        }

    @model_validator(mode="after")
    def _check_cohorts(self) -> Self:
        if bool(self.data) == bool(self.cohorts):
            raise ValueError("give either data or cohorts")
        for name, sources in self.sources.items():
            if not sources or (len(sources) > 1 and any(source.synthetic for source in sources)):
                raise ValueError(
                    f"cohort '{name}' needs one synthetic source, or any number of real ones"
                )
        for name, analysis in self.analyses.items():
            if name.lower() in _RESERVED:
                raise ValueError(
                    f"an analysis cannot be called '{name}', as a folder of the results is"
                )
            if not analysis.cohort and len(self.sources) > 1:
                raise ValueError(f"analyses.{name}: add cohort, one of {', '.join(self.sources)}")
            for cohort in (*analysis.cohort, *analysis.external):
                if cohort not in self.sources:
                    hint = suggestion(cohort, self.cohorts)
                    raise ValueError(f"analyses.{name}: unknown cohort '{cohort}'.{hint}")
        return self

    @property
    def sources(self) -> dict[str, list[Source]]:
        return self.cohorts or {ONLY_COHORT: self.data}

    def cohorts_of(self, analysis: str) -> list[str]:
        return list(dict.fromkeys(self.analyses[analysis].cohort)) or list(self.sources)
