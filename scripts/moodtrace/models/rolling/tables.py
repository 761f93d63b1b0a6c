"""The tables that describe rolling forecasts beyond their scores."""

import pandas as pd

from moodtrace.localtime import HOUR
from moodtrace.models.rolling.agreement import (
    beyond_last_answer,
    mean_correlation,
    moderation,
    overall_correlation,
    personal_correlations,
)
from moodtrace.models.rolling.forecast import MODELS
from moodtrace.models.scoring.results import KEYS, Results
from moodtrace.windows.sample import Sample


def with_correlations(results: Results, independent: bool) -> dict[str, pd.DataFrame]:
    personal, added = [], []
    for key, rows in results.predictions.groupby(KEYS, sort=False):
        about = dict(zip(KEYS, key, strict=True))
        personal.append(personal_correlations(rows, independent=independent).assign(**about))
        added.append(about | {"metric": "within_person_r"} | mean_correlation(personal[-1]))
        if independent:
            added.append(about | {"metric": "pearson"} | overall_correlation(rows))
    performance = pd.concat([pd.DataFrame(added), results.performance]).drop_duplicates(
        [*KEYS, "metric"]
    )
    order = pd.factorize(performance["model"])[0].argsort(kind="stable")
    return {"performance": performance.iloc[order], "personal_correlations": pd.concat(personal)}


def sensitivity(
    predictions: pd.DataFrame, people: pd.DataFrame, independent: bool, seed: int, notes: list[str]
) -> pd.DataFrame:
    rows, last = (
        predictions[predictions["model"] == name] for name in (MODELS[0], "baseline_own_last")
    )
    rows = rows.assign(last=last["predicted"].to_numpy())
    tables = [
        beyond_last_answer(rows, independent=independent).assign(question="beyond the last answer")
    ]
    for name, values in people.items():
        if found := moderation(rows, values, independent=independent, seed=seed):
            tables.append(pd.DataFrame([{"question": "moderation", "term": name} | found]))
        else:
            notes.append(f"Too few people differ in {name} to test it as a moderator.")
    return pd.concat(tables).assign(model=MODELS[0])


def compliance(sample: Sample) -> pd.DataFrame:
    rows = pd.concat([sample.rows, sample.unanswered]).dropna(subset="outcome")
    dates = rows.groupby("participant")["date"]
    answers, days = dates.size(), (dates.max() - dates.min()).dt.days + 1
    quantities = {
        "answers a person": answers,
        "days from first answer to last": days,
        "answers a day": answers / days,
    }
    if "time" in rows:
        quantities["hours between answers (median)"] = rows.groupby("participant")["time"].agg(
            lambda time: time.sort_values().diff().median() / HOUR
        )
    table = pd.DataFrame(quantities).agg(["count", "mean", "std", "min", "max"]).T
    table = (
        table.rename(columns={"count": "people", "std": "sd"}).rename_axis("quantity").reset_index()
    )
    return table.assign(total=pd.Series([answers.sum()]))
