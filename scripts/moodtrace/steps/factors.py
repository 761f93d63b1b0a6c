"""The factors of a questionnaire, from each person's first answers."""

import pandas as pd

from moodtrace.errors import NotPossible
from moodtrace.steps.job import Job
from moodtrace.storage import read_parquet, write_json
from moodtrace.surveys.factors.analysis import analyse_factors

_FIRST_COLUMNS = {
    "items": "item",
    "halves": "sample",
    "scree": "method",
    "fits": "kind",
    "loadings": "kind",
    "correlations": "kind",
}


def run(job: Job) -> None:
    settings = job.settings["factors"]
    answers = pd.concat(map(read_parquet, job.inputs("answers")))
    first = (
        answers.sort_values(["participant", "date"])
        .drop_duplicates("participant")
        .filter(like="item_")
    )
    complete = first.dropna().reset_index(drop=True)
    notes = [
        f"The factors are of {len(complete):,} people's first {job.settings['survey']}; "
        f"{len(first) - len(complete):,} more lack items."
    ]
    try:
        if complete.empty:
            raise NotPossible("Factor analysis needs the answers to each item, and there are none.")
        result = analyse_factors(
            complete,
            factors=settings["counts"],
            thresholds=settings["thresholds"],
            split=settings["split"],
            seed=job.settings["seed"],
        )
        notes += result.notes
    except NotPossible as reason:
        result = None
        notes.append(str(reason))
    for name, column in _FIRST_COLUMNS.items():
        job.write_table(f"factor_{name}", [getattr(result, name)] if result else [], [column])
    write_json(result.scoring if result else {"means": {}, "weights": {}}, job.output("scoring"))
    job.write_notes(notes)
