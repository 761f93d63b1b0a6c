"""The prepared folds of one protocol, which all models share."""

from collections.abc import Iterator

from moodtrace.models.validation.folds import OuterFold
from moodtrace.progress import progress
from moodtrace.steps.designs import designs
from moodtrace.steps.job import Job
from moodtrace.storage import write_pickles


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
        "pooled": any(design.procedure.pooled for design in by_outcome.values()),
        "classes": next((design.sample.classes for design in by_outcome.values()), []),
        "rows": {outcome: design.test_rows() for outcome, design in by_outcome.items()},
        "counts": counts,
        "feature_sets": next((design.feature_sets for design in by_outcome.values()), {}),
        "notes": notes,
    }
    write_pickles([summary], job.output("rows"))
