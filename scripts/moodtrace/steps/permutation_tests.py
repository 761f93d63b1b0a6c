"""The p-values of an analysis's permutation tests."""

from typing import Any

import pandas as pd

from moodtrace.models.scoring.permutation import sequential_p
from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles

COLUMNS = [
    "protocol",
    "model",
    "outcome_name",
    "feature_set",
    "metric",
    "estimate",
    "p",
    "permutations",
    "primary",
]


def run(job: Job) -> None:
    parts = [part for path in job.inputs("scores") for part in read_pickles(path)]
    tests: dict[tuple[Any, ...], dict[int, float]] = {}
    for part in parts:
        for key, scores in part["scores"].items():
            tests.setdefault(
                (part["primary"], part["stop_after"], part["protocol"], part["model"], *key), {}
            ).update(scores)
    rows = [
        (
            *key,
            job.settings["metric"],
            abs(scores[0]),
            *sequential_p(scores, stop_after),
            primary,
        )
        for (primary, stop_after, *key), scores in tests.items()
    ]
    job.write_table("table", [pd.DataFrame(rows, columns=COLUMNS)])
