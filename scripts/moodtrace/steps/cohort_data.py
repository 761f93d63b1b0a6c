"""How steps load a cohort's days, people and answers, from the files that their settings name."""

from pathlib import Path
from typing import Any

import pandas as pd

from moodtrace.config.rows import Cleaning, Outcome
from moodtrace.steps.job import Job
from moodtrace.storage import read_json, read_parquet
from moodtrace.surveys.factors.scores import factor_scores
from moodtrace.windows.assemble import Assembly
from moodtrace.windows.attributes import people_frame
from moodtrace.windows.cohort import CohortData, baseline_columns, pooled


def _answers(paths: list[str], score: str, scoring: list[Path]) -> pd.DataFrame:
    """With the scores of any factors as further outcomes."""
    parts = [read_parquet(Path(path)) for path in paths]
    read = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    columns = [
        "participant",
        "date",
        *read.columns.intersection(["time", "hour"]),
        "wave",
        f"score:{score}",
    ]
    answers = (
        read.reindex(columns=columns)
        .rename(columns={columns[-1]: "outcome"})
        .astype({"wave": "str"})
    )
    for path in scoring:
        answers = answers.join(factor_scores(read_json(path), read))
    return answers


def _cohort(job: Job, files: dict[str, Any]) -> CohortData:
    enrolment = read_json(Path(files["people"]))
    people = people_frame(enrolment["attributes"])
    for survey, paths in files["baselines"].items():
        score, cutoffs = job.settings["baseline_surveys"][survey]
        columns = baseline_columns(_answers(paths, score, []), survey, cutoffs)
        people = people.drop(columns=columns.columns, errors="ignore").join(columns, how="outer")
    score = job.settings["outcome"]["score"]
    return CohortData(
        read_parquet(Path(files["daily"])),
        read_parquet(Path(files["dictionary"])).set_index("feature"),
        read_parquet(Path(files["coverage"])),
        people,
        _answers(files["answers"], score, job.inputs("scoring")) if files["answers"] else None,
        enrolment["excluded"],
        enrolment["has_table"],
    )


def assembly(job: Job, cohorts: dict[str, dict[str, Any]]) -> Assembly:
    settings, read = job.settings, {name: _cohort(job, files) for name, files in cohorts.items()}
    return Assembly(
        pooled(read) if len(read) > 1 else next(iter(read.values())),
        Outcome(**settings["outcome"]),
        Cleaning(**settings["cleaning"]),
        settings["features"],
        settings.get("own_features", False),
        settings.get("skip_first", False),
        settings["requested"],
    )
