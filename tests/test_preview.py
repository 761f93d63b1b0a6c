"""`moodtrace check` on studies whose sample can be counted by hand."""

import re
from pathlib import Path

import pandas as pd
import pytest
import yaml

from moodtrace.cli import CONFIG
from readers.samples import at, lines
from support import HELSINKI, snakemake, write

DAYS = pd.date_range("2024-03-01", "2024-03-28").strftime("%Y-%m-%d")
# P8 stops after ten days, and P9 never answers.
STEPS = pd.DataFrame(
    (f"P{n}", day, 1000 * n + at)
    for n in range(1, 10)
    for at, day in enumerate(DAYS[:10] if n == 8 else DAYS)
).set_axis(["participant", "date", "steps"], axis=1)
ANSWERS = pd.DataFrame(
    (f"P{n}", day, 12 if n <= 3 else n) for n in range(1, 9) for day in ("2024-03-15", "2024-03-29")
).set_axis(["participant", "date", "total"], axis=1)
SOURCE = {
    "format": "table",
    "path": "data",
    "timezone": HELSINKI,
    "tables": [{"daily": "watch", "files": "steps.csv"}, {"survey": "phq9", "files": "phq9.csv"}],
}
OUTCOME = {"survey": "phq9", "cutoff": 10}


def study(files=None, source=None, **analysis):
    write("data", {"steps.csv": STEPS, "phq9.csv": ANSWERS} | (files or {}))
    analyses = {"main": {"outcome": OUTCOME} | analysis}
    config = {"name": "s", "data": SOURCE | (source or {}), "analyses": analyses}
    CONFIG.write_text(yaml.safe_dump(config))
    return config


def test_streams_and_samples_as_counted_by_hand(moodtrace):
    study()
    assert moodtrace("check").splitlines() == [
        "Study s:",
        "  9 participants, and 0 excluded",
        "  watch (daily): 9 people, 2024-03-01 to 2024-03-28, 100% of 234 rows kept, 234 of 234 "
        "days usable",
        "    silent as of 2024-03-29: P8 since 2024-03-10",
        "  phq9 (survey): 8 people, 2024-03-15 to 2024-03-29, 100% of 16 rows kept",
        "    none for P9",
        "Analysis main: phq9, classification; correlation, group_difference, within_person, "
        "logistic, "
        "random_forest",
        "  8 people, 15 windows",
        "    under 10: 5 people, 9 windows",
        "    10 and over: 3 people, 6 windows",
        "  people left out: 1 no outcome",
        "  answers left out: 1 no feature has 8 days in the window",
        "No problems found.",
    ]
    assert sorted(path.name for path in Path().iterdir()) == ["data", CONFIG.name]


def test_someone_whose_dates_have_ended_is_not_silent(moodtrace):
    people = "participant,end\n" + "".join(f"P{n},\n" for n in range(1, 8)) + "P8,2024-03-10\n"
    study({"participants.csv": people})
    assert "silent" not in moodtrace("check")


EARLY = ANSWERS.assign(date="2024-02-29").drop_duplicates()
HOURLY = pd.concat([STEPS, STEPS[9:].assign(steps=1)])
BLURRED = lines(
    "participant,timestamp,latitude,longitude,accuracy",
    *(("P1", at(f"0{hour}:00"), 60, 25, 1500 if hour else 5) for hour in range(5)),
)
WITH_FIXES = {"tables": [*SOURCE["tables"], {"stream": "location", "files": "gps.csv"}]}


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"outcome": OUTCOME | {"cutoff": 28}}, "28 is off the scale.*0 to 27.*`outcome.cutoff`"),
        ({"outcome": OUTCOME | {"cutoff": 0}}, "cut-off 0 is off the scale"),
        ({"outcome": OUTCOME | {"cutoff": 20}}, "'20 and over' is empty.*4 to 12.*outcome.cutoff"),
        ({"outcome": OUTCOME | {"cutoff": [5, 10]}}, "'under 5' has 1 person, and models need 3"),
        (
            {"files": {"phq9.csv": EARLY}},
            "nobody is left.*window: {days: 14, min_days: 8, span: af",
        ),
        ({"window": {"days": 60}}, "nobody is left.*31 days.*window: {days: 60, min_days: 8}"),
        ({"files": {"phq9.csv": ANSWERS.replace("^P", "S", regex=True)}}, "whether the ids agree"),
        ({"cleaning": {"min_person_rows": 3}}, "nobody is left.*`cleaning.min_person_rows`"),
        ({"source": {"start": "2025-01-01"}}, "watch: 100% of its 234 rows.*Correct `start`"),
        ({"files": {"steps.csv": HOURLY}}, "watch: 98% of its 459 rows.*`stream` in place of"),
        ({"files": {"gps.csv": BLURRED}, "source": WITH_FIXES}, "location: 80% .*max_accuracy_m"),
    ],
)
def test_a_problem_comes_with_the_setting_that_would_mend_it(moodtrace, changes, problem):
    study(**changes)
    assert re.search(problem, moodtrace("check", fails=True))


def test_days_that_were_hardly_observed_name_the_settings_that_would_keep_them(moodtrace):
    times = pd.date_range("2024-03-13", "2024-03-15", freq="min", inclusive="left")
    worn = pd.DataFrame({"timestamp": times, "counts": 100 + times.minute})
    files = {f"hip/P{n}.csv": worn[(times.hour >= 9) & (times.hour < 15)] for n in range(1, 9)}
    hip = {"stream": "actigraphy", "files": "hip/{participant}.csv", "times_in": "local"}
    config = study(files, {"tables": [hip, SOURCE["tables"][1]]})
    said = moodtrace("check", fails=True)
    assert "days not usable: 16 not worn for enough of the day" in said
    advice = said.partition("nobody is left")[2]
    assert "6 hours observed" in advice
    assert re.findall(r"`([\w.]+min_\w+)`", advice) == [
        "features.actigraphy.min_hours",
        "observed.min_share",
        "observed.min_share_to_fill",
    ]
    config["analyses"]["main"]["window"] = {"min_days": 2}
    config["features"] = {"actigraphy": {"min_hours": 5}}
    config["observed"] = {"min_share": 0.2, "min_share_to_fill": 0.2}
    CONFIG.write_text(yaml.safe_dump(config))
    assert "8 people, 8 windows" in moodtrace("check")


def test_a_run_gives_the_same_sample_and_ends_with_the_same_problem(moodtrace, monkeypatch):
    config = study(outcome=OUTCOME | {"cutoff": 20})
    said = moodtrace("check", fails=True)
    problem = said.partition("moodtrace: ")[2]
    assert problem in snakemake(Path(), "windows", config=config).rpartition("(100%) done")[2]
    windows = pd.read_csv("results/s/main/windows.csv")
    assert (windows["participant"].nunique(), len(windows)) == (8, 15)
    assert "under 20: 8 people, 15 windows" in said
    # What the run has read is not read again, unless it has changed since.
    with monkeypatch.context() as patch:
        patch.setattr("moodtrace.steps.features.table.ReadTable.run", None)
        assert moodtrace("check", fails=True) == said
    write("data", {"phq9.csv": ANSWERS[:-2]})
    assert "under 20: 7 people, 14 windows" in moodtrace("check", fails=True)


def test_an_open_question_stops_check_and_run(moodtrace):
    study()
    CONFIG.write_text(CONFIG.read_text().replace(HELSINKI, "???   # Where did it take place?"))
    assert re.search(
        r"line \d+: Where did it take place\?.*timezone", moodtrace("check", fails=True)
    )
    CONFIG.rename("study.yaml")
    assert "Where did it take place?" in snakemake(Path(), fails=True)
    write(".", {"answer.yaml": "data: {timezone: UTC}"})
    assert "No problems found" in moodtrace("check", "study.yaml", "answer.yaml")
