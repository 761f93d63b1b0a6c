"""How steps load a cohort's days, people and answers."""

from pathlib import Path

import pandas as pd

from moodtrace.config.rows import Cleaning, Outcome, Window
from moodtrace.steps.runtime.step import AnalysisStep, Job, Key
from moodtrace.storage import read_json, read_parquet, read_parts
from moodtrace.windows.assemble import Assembly
from moodtrace.windows.attributes import people_frame
from moodtrace.windows.cohort import CohortData, baseline_columns, pooled


def _answers(paths: list[Path], score: str, scoring: list[Path]) -> pd.DataFrame:
    """With the scores of any factors as further outcomes."""
    read = read_parts(paths)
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
        from moodtrace.surveys.factors.scores import factor_scores

        answers = answers.join(factor_scores(read_json(path), read))
    return answers


def _with_latest(
    answers: pd.DataFrame, other: pd.DataFrame, name: str, within_days: int
) -> pd.DataFrame:
    """Beside each answer, the person's latest score on another questionnaire."""
    keys = {"participant": "str", "date": "datetime64[s]"}
    scores = other.astype(keys).groupby(list(keys))["outcome"].mean().dropna().rename(name)
    return pd.merge_asof(
        answers.astype(keys).sort_values("date", kind="stable"),
        scores.reset_index().sort_values("date"),
        on="date",
        by="participant",
        tolerance=pd.Timedelta(days=within_days),
    )


class Assembling(AnalysisStep):
    cohort_names: list[str]
    outcome: Outcome
    window: Window
    features: list[str]
    requested: list[str]
    cleaning: Cleaning
    baseline_surveys: dict[str, tuple[str, dict[str, float]]]
    covariate_surveys: dict[str, str]
    regularity_in_week: bool

    def takes(self, name: str, key: Key) -> bool:
        if name == "rows" and key.get("kind") == "survey":
            return False
        if name == "answers":
            wanted = (self.outcome.survey, *self.baseline_surveys, *self.covariate_surveys)
            if key["kind"] != "survey" or key["stream"] not in wanted:
                return False
        return key["cohort"] in self.cohort_names if "cohort" in key else super().takes(name, key)

    def _cohort(self, job: Job, name: str) -> CohortData:
        enrolment = read_json(job.input("people", cohort=name))
        people = people_frame(enrolment["attributes"])
        answers = job.grouped("answers", "stream", cohort=name)
        for survey, (score, cutoffs) in self.baseline_surveys.items():
            if survey in answers:
                columns = baseline_columns(_answers(answers[survey], score, []), survey, cutoffs)
                people = people.drop(columns=list(columns), errors="ignore").join(
                    columns, how="outer"
                )
        daily, dictionary, coverage = (
            read_parquet(job.input("days", cohort=name, output=table))
            for table in ("daily", "dictionary", "coverage")
        )
        if self.regularity_in_week:
            in_week = read_parquet(job.input("days", cohort=name, output="in_week"))
            daily = daily.merge(in_week, "left", ["participant", "date"])
        own, rows = None, job.inputs("rows", cohort=name)
        if paths := answers.get(str(self.outcome.survey)):
            own = _answers(paths, str(self.outcome.score), job.inputs("scoring"))
            for survey, score in self.covariate_surveys.items():
                if survey in answers:
                    other = _answers(answers[survey], score, [])
                    own = _with_latest(own, other, survey, self.window.days)
        return CohortData(
            daily,
            dictionary.set_index("feature"),
            coverage,
            people,
            own,
            enrolment["excluded"],
            enrolment["has_table"],
            enrolment["left_out"],
            pd.concat(map(read_parquet, rows)) if rows else None,
        )

    def assembly(self, job: Job, *names: str) -> Assembly:
        read = {name: self._cohort(job, name) for name in names or self.cohort_names}
        cohort = pooled(read) if len(read) > 1 else next(iter(read.values()))
        return Assembly(
            cohort, self.outcome, self.cleaning, self.features, requested=self.requested
        )
