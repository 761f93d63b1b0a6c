"""The scores of every questionnaire, and items that an export seems to have copied."""

import sys

import pandas as pd

from moodtrace.steps.features.gathered import OverCohorts
from moodtrace.steps.runtime.step import Job, Key
from moodtrace.storage import read_parts

_KEYS = ["participant", "date", "survey", "scale"]


def _scores(answers: pd.DataFrame, survey: str) -> pd.DataFrame:
    scores = answers.melt(
        ["participant", "date", "wave"], answers.filter(like="score:").columns, "scale", "score"
    )
    return scores.assign(
        survey=survey, scale=scores["scale"].str.removeprefix("score:")
    ).sort_values(_KEYS)


def _copies(answers: pd.DataFrame, survey: str) -> pd.DataFrame:
    from moodtrace.surveys.factors.items import identical_items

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


class GatherSurveys(OverCohorts):
    def takes(self, name: str, key: Key) -> bool:
        return key["kind"] == "survey"

    def run(self, job: Job) -> None:
        pieces = []
        for cohort in job.grouped("answers", "cohort"):
            for survey, paths in job.grouped("answers", "stream", cohort=cohort).items():
                if len(answers := read_parts(paths)):
                    pieces += [
                        (name, self.marked(make(answers, survey), cohort))
                        for name, make in (("scores", _scores), ("identical_items", _copies))
                    ]
        job.write_tables(pieces)
