"""How the steps that fit models make their folds from their settings."""

from typing import Any

from moodtrace.config.evaluation import Folds, Published
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.errors import NotPossible
from moodtrace.models.validation.design import Design, Procedure, stacked
from moodtrace.models.validation.folds import DEMOGRAPHICS
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample, set_features
from moodtrace.storage import read_pickles
from moodtrace.windows.sample import Sample


def procedure_of(settings: dict[str, Any], protocol: str) -> Procedure:
    return Procedure(
        protocol,
        Folds(**settings["folds"]),
        Preprocessing(**settings["preprocessing"]),
        Published(**settings.get("published", {})),
        settings["cleaning"]["max_feature_missing"],
        settings["seed"],
    )


def feature_sets(
    settings: dict[str, Any], sample: Sample, demographics: list[str], notes: list[str]
) -> dict[str, tuple[list[str], list[str]]]:
    sets = {}
    for name, chosen in settings["feature_sets"].items():
        if features := set_features(sample, chosen):
            sets[name] = (features, demographics if chosen["demographics"] else [])
        else:
            notes.append(f"The data have no feature of the set '{name}'.")
    if not sets:
        raise NotPossible("there are no features")
    if not demographics:
        notes.append(
            "There is no demographics baseline: the participant table has none of its columns."
        )
    return sets | ({DEMOGRAPHICS: ([], demographics)} if demographics else {})


def designs(job: Job, notes: list[str]) -> dict[str, Design]:
    """By outcome, for those that the data can support."""
    settings = job.settings
    sample, columns = load_sample(job)
    procedure = procedure_of(settings, settings["protocol"])
    for path in job.inputs("imputations"):
        windows, sample = len(sample.rows), stacked(sample, next(read_pickles(path)))
        notes.append(
            f"Under published, the imputed copies of {windows} rows are stacked to "
            f"{len(sample.rows)}."
        )
    possible = {}
    for outcome in sample.outcomes:
        try:
            sets = feature_sets(settings, sample, columns["demographics"], notes)
            possible[outcome] = design = Design(sample.with_outcome(outcome), sets, procedure)
            notes += [f"Under {procedure.protocol}: {note}" for note in design.notes]
        except NotPossible as reason:
            notes.append(f"No model can be fitted under {procedure.protocol}: {reason}.")
    return possible
