"""Layouts that public studies use, in small: the sample that `init` finds, counted by hand."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from moodtrace.cli import CONFIG
from moodtrace.config.load import read_yaml
from starter.test_guesses import AWAKE, COUNTS, DAYS, IDS, TIMES, each
from support import write

# P1 to P3 score 12 and the others 3. The days are 1 to 20 March.
SCORE = np.where(DAYS["user"] < "P4", 12, 3)
IS_LATE = DAYS["date"] > "2024-03-10"
SCORES = [12] * 3 + [3] * 5
FORMS = pd.DataFrame({"user": IDS, "date": "2024-03-21", "phq9": SCORES})
ONCE = {"under 10": (5, 5), "10 and over": (3, 3)}
TWICE = {"under 10": (5, 10), "10 and over": (3, 6)}


def wave(name, date, answer):
    return {f"date_{name}": date} | {f"phq9_{n}_{name}": answer for n in range(1, 10)}


def a_table_for_each_group():
    files = {}
    for group in ("adhd", "clinical", "control", "depression", "psychosis"):
        ids = [f"{group}_{n}" for n in range(1, 4)]
        own = {"madrs": [20, 25, 30]} if group == "depression" else {}
        files |= each(group + "/{}.csv", ids=ids)
        files[f"{group}-info.csv"] = pd.DataFrame({"number": ids, "age": 30, "days": 2} | own)
    return files


def a_folder_a_person():
    """The first column of numbers holds 1 to 8, among others."""
    counts = {"Axis1": AWAKE, "day": TIMES.day - 3, "time": TIMES.time}
    files = each("user_{}/Actigraph.csv", pd.DataFrame(counts), range(1, 9))
    return files | {f"user_{n}/form.csv": f"MEQ,PHQ9\n50,{SCORES[n - 1]}\n" for n in range(1, 9)}


def stacked():
    rows = pd.concat([DAYS.assign(sleep=400).melt(["user", "date"]), FORMS.melt(["user", "date"])])
    return {"all.csv": rows}


LAYOUTS = {
    "one score on every row": ({"d.csv": DAYS.assign(phq9=SCORE)}, 8, ONCE),
    "two scores on every row": ({"d.csv": DAYS.assign(phq9=SCORE + IS_LATE)}, 8, ONCE),
    "the same, with their dates": (
        {
            "d.csv": DAYS.assign(
                phq9=SCORE + IS_LATE, survey_date=np.where(IS_LATE, "2024-03-21", "2024-03-11")
            )
        },
        8,
        TWICE,
    ),
    "waves side by side": (
        {
            "d.csv": DAYS,
            "a.csv": pd.DataFrame(
                {"user": IDS}
                | wave("t1", "2024-03-11", [2] * 3 + [0] * 5)
                | wave("t2", "2024-03-21", [3] * 3 + [0] * 5)
            ),
        },
        8,
        TWICE,
    ),
    "a study id that some lack": (
        {
            "d.csv": DAYS.assign(
                study_id=DAYS["user"].str[1].where(DAYS["user"] > "P2", "-1"),
                phq9=pd.Series(SCORE).where(DAYS["date"] == "2024-03-20"),
            ).rename(columns={"user": "phone_id"})
        },
        8,
        ONCE,
    ),
    "stacked variables": (stacked(), 8, ONCE),
    "a folder a person": (a_folder_a_person(), 8, ONCE),
    "five groups": (a_table_for_each_group(), 15, {"control": (3, 3), "depression": (3, 3)}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_sample_needs_no_edit(moodtrace, layout):
    files, everyone, classes = LAYOUTS[layout]
    write("data", files)
    moodtrace("init", "data")
    said = moodtrace("check")
    assert f"  {everyone} participants" in said
    found = re.findall(r"\n +(.+): (\d+) people, (\d+) windows", said)
    assert {name: (int(people), int(rows)) for name, people, rows in found} == classes


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_the_classes_of_a_long_file_are_not_those_of_its_first_people(
    moodtrace, monkeypatch, ending
):
    monkeypatch.setattr("moodtrace.starter.sample._BYTES", 1 << 13)
    monkeypatch.setattr("moodtrace.starter.sample._LEAST_BYTES_A_FILE", 1 << 13)
    labels = ["depressed"] * 3 + ["healthy"] * 5
    rows = pd.concat(
        COUNTS.assign(id=who, label=label) for who, label in zip(IDS, labels, strict=True)
    )
    Path("data").mkdir()
    getattr(rows, f"to_{ending}")(f"data/all.{ending}", index=False)
    assert "healthy: 5 people, 5 windows\n    depressed: 3 people" in moodtrace("init", "data")


def test_monitors_that_nhanes_flagged_are_left_out(moodtrace):
    flags = {"P1": (2, 1), "P2": (1, 2)}
    rows = pd.concat(
        COUNTS.assign(SEQN=who, PAXSTAT=flags.get(who, (1, 1))[0], PAXCAL=flags.get(who, (1, 1))[1])
        for who in IDS
    )
    write("data", {"minutes.csv": rows})
    assert "actigraphy (stream): 6 people" in moodtrace("init", "data")


def test_a_column_that_describes_people_is_not_called_unread(moodtrace):
    rows = pd.concat(COUNTS.assign(subject=name, age=30, skin=31.0 + AWAKE) for name in IDS)
    write("data", {"all.csv": rows})
    assert "that are not read: skin\n" in moodtrace("init", "data")


def test_nothing_that_was_asked_in_a_form_is_a_feature(moodtrace):
    items = {f"phq4-{n}": [0, 1, 2, 3] * 2 for n in range(1, 5)}
    forms = FORMS.drop(columns="phq9").assign(**items, phq4_resp_mean=1.5)
    write("data", {"d.csv": DAYS.assign(is_ios=1, log_id=DAYS.index), "a.csv": forms})
    moodtrace("init", "data")
    daily, survey = read_yaml(CONFIG)["data"]["tables"]
    assert (daily["features"], survey["survey"]) == (["steps"], "phq4")


@pytest.mark.parametrize(
    ("table", "why"),
    [
        (
            {"month": TIMES.month, "day": TIMES.day, "hour": TIMES.hour, "counts": AWAKE},
            "it needs the date in one column",
        ),
        ({"date": TIMES.date, "steps": AWAKE}, "several rows a day, and no times"),
        ({f"MIN{n}": [n] for n in range(1, 1441)}, "a row for each minute, not a column"),
        (COUNTS.to_csv(header=False, index=False), "needs a first row with the columns' titles"),
    ],
    ids=["split dates", "no times", "minutes across", "no header"],
)
def test_a_layout_that_cannot_be_read_is_named(moodtrace, table, why):
    write("data", each("{}.csv", table if isinstance(table, str) else pd.DataFrame(table)))
    assert why in moodtrace("init", "data", fails=True)
