"""The tables of an analysis's rolling forecasts."""

import pandas as pd

from moodtrace.models.rolling.agreement import (
    beyond_last_answer,
    mean_correlation,
    moderation,
    overall_correlation,
    personal_correlations,
)
from moodtrace.models.rolling.forecast import MODELS
from moodtrace.models.rolling.scoring import score_forecasts
from moodtrace.models.scoring.results import KEYS, Results
from moodtrace.steps.job import Job
from moodtrace.steps.roll import series_of
from moodtrace.steps.samples import load_sample, with_private
from moodtrace.steps.scores import COLUMNS as SCORE_COLUMNS
from moodtrace.storage import read_pickles, with_readable_times
from moodtrace.windows.sample import Sample

COLUMNS = SCORE_COLUMNS | {
    "personal_correlations": ["protocol", *KEYS, "participant", "answers", "r", "low", "high"],
    "sensitivity": [
        "protocol",
        "model",
        "question",
        "term",
        "estimate",
        "se",
        "low",
        "high",
        "test",
        "statistic",
        "df_tested",
        "df",
        "p",
    ],
}


def _with_correlations(results: Results, independent: bool) -> dict[str, pd.DataFrame]:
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


def _sensitivity(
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


def _compliance(sample: Sample, by_hour: bool) -> pd.DataFrame:
    rows = pd.concat([sample.rows, sample.unanswered]).dropna(subset="outcome")
    dates = rows.groupby("participant")["date"]
    answers, days = dates.size(), (dates.max() - dates.min()).dt.days + 1
    quantities = {
        "answers a person": answers,
        "days from first answer to last": days,
        "answers a day": answers / days,
    }
    if by_hour:
        quantities["hours between answers (median)"] = rows.groupby("participant")["time"].agg(
            lambda time: time.sort_values().diff().median() / 3.6e6
        )
    table = pd.DataFrame(quantities).agg(["count", "mean", "std", "min", "max"]).T
    table = (
        table.rename(columns={"count": "people", "std": "sd"}).rename_axis("quantity").reset_index()
    )
    return table.assign(total=pd.Series([answers.sum()]))


def run(job: Job) -> None:
    settings, (sample, _) = job.settings, load_sample(job)
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}
    notes, made = [], list(zip(settings["protocol_of"], job.inputs("forecasts"), strict=True))
    for protocol in dict.fromkeys(settings["protocol_of"]):
        parts = [part for owner, path in made if owner == protocol for part in read_pickles(path)]
        if not parts:
            notes.append(
                f"No forecast can be made under {protocol}: nobody has answers past the warm-up, "
                "with enough rows before them."
            )
            continue
        series, independent = series_of(sample, settings, protocol), protocol == "published"
        results = score_forecasts(
            series, forecasts := pd.concat(parts).sort_index(), settings["set_name"]
        )
        imputed = (
            series.rows["imputed"].iloc[forecasts.index].sum() if "imputed" in series.rows else 0
        )
        notes.append(
            f"Under {protocol}, {len(forecasts):,} of {len(series.rows):,} rows are scored; the "
            "rest fall in a warm-up or have too few rows before them."
            + (f" Of those scored, {imputed:,} are imputed answers." if imputed else "")
        )
        found = vars(results) | _with_correlations(results, independent)
        found["comparisons"] = results.comparisons.assign(primary=not independent)
        found["sensitivity"] = _sensitivity(
            results.predictions, sample.people, independent, settings["seed"], notes
        )
        for name, pieces in tables.items():
            pieces.append(
                with_readable_times(found[name]).assign(
                    protocol=protocol, outcome_name=next(iter(sample.outcomes))
                )
            )
    for name, pieces in tables.items():
        job.write_table(name, pieces, COLUMNS[name])
    job.write_table(
        "compliance",
        [_compliance(sample, "time" in sample.rows)] if len(sample.rows) else [],
        ["quantity"],
    )
    features = with_private(sample, settings["feature_set"])
    job.write_table(
        "feature_sets", [pd.DataFrame({"feature_set": settings["set_name"], "feature": features})]
    )
    job.write_notes(notes)
