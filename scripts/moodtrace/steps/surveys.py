"""The scores of every questionnaire, and items that an export seems to have copied."""

import sys

import pandas as pd

from moodtrace.steps.job import Job
from moodtrace.storage import read_parquet
from moodtrace.surveys.factors.items import identical_items

_KEYS = ["participant", "date", "survey", "scale"]


def _scores(answers: pd.DataFrame, survey: str) -> pd.DataFrame:
    scores = answers.melt(
        ["participant", "date", "wave"], answers.filter(like="score:").columns, "scale", "score"
    )
    return scores.assign(
        survey=survey, scale=scores["scale"].str.removeprefix("score:")
    ).sort_values(_KEYS)


def _copies(answers: pd.DataFrame, survey: str) -> pd.DataFrame:
    items = answers.filter(like="item_")
    # Items that hardly vary agree by chance.
    varied = items.loc[:, items.count() - items.apply(lambda item: item.value_counts().max()) >= 5]
    pairs = [(survey, *pair, len(items)) for pair in identical_items(varied)]
    for _, first, second, _ in pairs:
        print(
            f"moodtrace: in {survey}, {first} and {second} are the same in every row.",
            file=sys.stderr,
        )
    return pd.DataFrame(pairs, columns=["survey", "item", "same_as", "rows"])


def run(job: Job) -> None:
    buckets: dict[tuple[str, str], list[pd.DataFrame]] = {}
    for (cohort, survey), path in zip(
        job.settings["answers_of"], job.inputs("answers"), strict=True
    ):
        if len(answers := read_parquet(path)):
            buckets.setdefault((cohort, survey), []).append(answers)
    cohorts = [cohort for cohort, _ in buckets]
    for name, make, columns in (
        ("scores", _scores, [*_KEYS, "score", "wave"]),
        ("identical", _copies, ["survey", "item", "same_as"]),
    ):
        tables = [
            make(pd.concat(parts, ignore_index=True), survey)
            for (_, survey), parts in buckets.items()
        ]
        job.write_table(name, job.by_cohort(tables, cohorts), columns)
