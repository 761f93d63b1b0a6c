"""The prepared folds of one protocol, which all models share."""

from collections.abc import Iterator
from typing import Any

from moodtrace.config.analysis import Folds, Published
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.errors import NotPossible
from moodtrace.models.design import Design, Procedure, stacked
from moodtrace.models.folds import DEMOGRAPHICS, OuterFold
from moodtrace.progress import progress
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample
from moodtrace.storage import read_pickles, write_pickles
from moodtrace.windows.pooling import select_features
from moodtrace.windows.sample import Sample


def _feature_sets(
    settings: dict[str, Any], sample: Sample, demographics: list[str], notes: list[str]
) -> dict[str, tuple[list[str], list[str]]]:
    sets = {}
    for name, chosen in settings["feature_sets"].items():
        features = (
            select_features(sample.streams, chosen["only"]) if chosen["only"] else sample.features
        )
        features = [
            each
            for each in features
            if each not in select_features(sample.streams, chosen["without"])
        ]
        if features:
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
    procedure = Procedure(
        settings["protocol"],
        Folds(**settings["folds"]),
        Preprocessing(**settings["preprocessing"]),
        Published(**settings.get("published", {})),
        settings["cleaning"]["max_feature_missing"],
        settings["seed"],
    )
    for path in job.inputs("imputations"):
        windows, sample = len(sample.rows), stacked(sample, next(read_pickles(path)))
        notes.append(
            f"Under published, the imputed copies of {windows} rows are stacked to "
            f"{len(sample.rows)}."
        )
    possible = {}
    for outcome in sample.outcomes:
        try:
            sets = _feature_sets(settings, sample, columns["demographics"], notes)
            possible[outcome] = design = Design(sample.with_outcome(outcome), sets, procedure)
            notes += [f"Under {procedure.protocol}: {note}" for note in design.notes]
        except NotPossible as reason:
            notes.append(f"No model can be fitted under {procedure.protocol}: {reason}.")
    return possible


def run(job: Job) -> None:
    notes: list[str] = []
    by_outcome = designs(job, notes)
    part, parts = job.settings["part"], job.settings["folds"]["jobs"]
    counts = {name: 0 for design in by_outcome.values() for name in design.feature_sets}
    for design in by_outcome.values():
        for name in design.feature_sets:
            counts[name] += len(design.outer[part::parts])

    def folds() -> Iterator[tuple[str, OuterFold]]:
        for outcome, design in by_outcome.items():
            yield from ((outcome, fold) for fold in design.prepared_folds(part, parts))

    write_pickles(progress(folds(), "preparing folds", sum(counts.values())), job.output("folds"))
    summary = {
        "protocol": job.settings["protocol"],
        "in_time": any(design.procedure.in_time for design in by_outcome.values()),
        "rows": {outcome: design.test_rows() for outcome, design in by_outcome.items()},
        "counts": counts,
        "feature_sets": next((design.feature_sets for design in by_outcome.values()), {}),
        "notes": notes,
    }
    write_pickles([summary], job.output("rows"))
