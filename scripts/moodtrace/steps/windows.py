"""An analysis's rows: its outcomes with their days' features."""

import pandas as pd

from moodtrace.config.analysis import Cleaning, Outcome, Window
from moodtrace.errors import InputError, suggestion
from moodtrace.steps.job import Job
from moodtrace.storage import read_json, read_parquet, write_csv, write_pickles
from moodtrace.surveys.factors.scores import factor_scores
from moodtrace.windows.attributes import people_frame
from moodtrace.windows.flow import Flow
from moodtrace.windows.outcomes import column_outcomes, survey_outcomes
from moodtrace.windows.pooling import clean, pool_windows, select_features, weeks_with_data
from moodtrace.windows.sample import Sample


def _chosen_features(job: Job, streams: dict[str, str], notes: list[str]) -> list[str]:
    names = job.settings["features"]
    absent = [name for name in names if not select_features(streams, [name])]
    if absent and job.settings["own_features"]:
        raise InputError(
            f"features: the data give no '{absent[0]}'.{suggestion(absent[0], streams)}"
        )
    if absent:
        notes.append(f"The data lack these of the preset's features: {', '.join(absent)}.")
    return select_features(streams, names) if names else list(streams)


def _answers(job: Job, outcome: Outcome) -> pd.DataFrame:
    """With the scores of any factors as further outcomes."""
    read = pd.concat(map(read_parquet, job.inputs("answers")), ignore_index=True)
    columns = ["participant", "date", "wave", f"score:{outcome.score}"]
    answers = (
        read.reindex(columns=columns)
        .rename(columns={columns[-1]: "outcome"})
        .astype({"wave": "str"})
    )
    for path in job.inputs("scoring"):
        answers = answers.join(factor_scores(read_json(path), read))
    return answers


def run(job: Job) -> None:
    outcome, window = Outcome(**job.settings["outcome"]), Window(**job.settings["window"])
    daily, dictionary = (read_parquet(job.input(name)) for name in ("daily", "dictionary"))
    dictionary, flow = dictionary.set_index("feature"), Flow()
    notes: list[str] = []
    features = _chosen_features(job, dictionary["stream"].to_dict(), notes)
    enrolment = read_json(job.input("people"))
    people = people_frame(enrolment["attributes"])
    if enrolment["has_table"]:
        flow.add("people", "enrolled", 0, len(people) + enrolment["excluded"])
        flow.add("people", "excluded", enrolment["excluded"], len(people))
    factors = []
    if outcome.survey:
        answers = _answers(job, outcome)
        factors = [name for name in answers if name.startswith("factor_")]
        outcomes = survey_outcomes(
            answers, outcome, flow, skip_first=job.settings["skip_first"] and bool(factors)
        )
    else:
        outcomes = column_outcomes(
            people, daily.groupby("participant")["date"].max(), outcome, flow
        )
    rows = pool_windows(daily, outcomes, dictionary["pooling"][features].to_dict(), window, flow)
    with_outcome, with_window = (each["participant"].nunique() for each in (outcomes, rows))
    rows, unusable = clean(
        rows,
        features,
        Cleaning(**job.settings["cleaning"]),
        flow,
        weeks_with_data(daily, outcomes, features),
    )
    analysed = rows["participant"].nunique()
    known = (
        len(people)
        if enrolment["has_table"]
        else len({*daily["participant"], *outcomes["participant"]})
    )
    flow.add("people", "no outcome", known - with_outcome, with_outcome)
    flow.add("people", "no window with enough data", with_outcome - with_window, with_window)
    flow.add("people", "lost in cleaning", with_window - analysed, analysed)
    notes += [
        f"The data lack {name}, so no day is skipped for it."
        for name in window.skip_features
        if name not in daily
    ]
    for reason in sorted(set(unusable.values())) if len(rows) else []:
        names = ", ".join(name for name in features if unusable.get(name) == reason)
        notes.append(f"Left out of the statistics ({reason}): {names}.")
    if not len(rows):
        notes.append("No outcome has a window with enough data; the flow table shows why.")
    name = outcome.column or (
        outcome.survey if outcome.score == "total" else f"{outcome.survey}_{outcome.score}"
    )
    streams = dictionary["stream"][features].to_dict()
    write_pickles(
        [
            Sample(
                rows,
                features,
                people,
                list(unusable),
                streams,
                {str(name): "outcome"} | {factor: factor for factor in factors},
            )
        ],
        job.output("sample"),
    )
    first = ["participant", "date", "outcome", "days"]
    write_csv(
        rows[[*first, *(column for column in rows if column not in (*first, "new_days"))]],
        job.output("windows"),
    )
    job.write_table("flow", [flow.table()])
    job.write_notes(notes)
