"""`format: table`: any files, described in the config."""

import io
from datetime import date, datetime

import pandas as pd
import pytest

from moodtrace.errors import InputError
from readers.samples import DAY, at, lines, reasons, scores, unlocks
from support import Read

STEPS = {"daily": "walk", "files": "steps.csv"}


def workbook(**sheets):
    saved = io.BytesIO()
    with pd.ExcelWriter(saved) as book:
        for name, sheet in sheets.items():
            sheet.to_excel(book, sheet_name=name, index=False, startrow=2)
    return saved.getvalue()


SAVERS = {
    "csv": lambda table: table,
    "xlsx": lambda table: workbook(notes=pd.DataFrame({"About": ["x"]}), data=table),
    "parquet": pd.DataFrame.to_parquet,
}


@pytest.mark.parametrize("suffix", SAVERS)
def test_a_stream_a_survey_and_daily_features(tmp_path, suffix):
    day = date(2024, 3, 4)
    tables = {
        "logs/use_007": {
            "When": [datetime(2024, 3, 4, 0, 0), datetime(2024, 3, 4, 0, 12)],
            "What": ["open", "close"],
        },
        "forms": {"Who": ["007"], "Filled": [day], "Interest": [2], "Mood": ["Several days"]},
        "watch": {"Who": ["007"], "Day": [day], "Step Count": [1234], "km": [0.5], "Note": ["ok"]},
    }
    files = {
        f"{name}.{suffix}": SAVERS[suffix](pd.DataFrame(each)) for name, each in tables.items()
    }
    entries = [
        {
            "stream": "screen",
            "files": f"logs/use_{{participant}}.{suffix}",
            "columns": {"time": "When", "state": "What"},
            "values": {"open": "unlocked", "close": "locked"},
            "times_in": "local",
        },
        {
            "survey": "phq2",
            "files": f"forms.{suffix}",
            "columns": {"participant": "Who", "date": "Filled"},
            "items": ["Interest", "Mood"],
        },
        {"daily": "watch", "files": f"watch.{suffix}", "columns": {"participant": "Who"}},
    ]
    study = Read(tmp_path, files, format="table", tables=entries)
    assert unlocks(study, "007") == (1, 12)
    assert scores(study, "phq2") == {("007", DAY): 3}
    watch = study.daily.filter(like="watch").loc["007", DAY]
    assert watch.to_dict() == {"watch_step_count": 1234, "watch_km": 0.5}


def test_sheets_that_fit_alike(tmp_path):
    waves = {
        name: pd.DataFrame({"participant": ["P01"], "date": [day], "total": [total]})
        for name, day, total in (("pre", DAY, 3), ("post", "2024-04-01", 8))
    }
    entry = {"survey": "phq9", "files": "forms.xlsx"}
    with pytest.raises(InputError, match="'pre' and 'post' both fit"):
        Read(tmp_path, {"forms.xlsx": workbook(**waves)}, format="table", tables=entry)
    study = Read(tmp_path, format="table", tables=[entry | {"sheet": name} for name in waves])
    assert scores(study) == {("P01", DAY): 3, ("P01", "2024-04-01"): 8}


def test_days_repeated_or_in_conflict(tmp_path):
    rows = [
        f"P01,{DAY},5",
        f"P01,{DAY},5",
        "P01,2024-03-05,1",
        "P01,2024-03-05,2",
        "P01,2024-03-06,-99",
    ]
    files = {"steps.csv": lines("participant,date,walk_steps", *rows)}
    study = Read(tmp_path, files, format="table", tables=STEPS | {"missing": -99})
    assert study.daily["walk_steps"].dropna().to_dict() == {("P01", DAY): 5}
    assert reasons(study, "walk") == {
        "kept": 2,
        "duplicate": 1,
        "different values for the same day": 2,
    }


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-04T00:00:00Z",
        at("00:00", zone="UTC"),
        "2024-03-05T04:59:00Z",
        "2024-03-04T04:00:00+09:00",
        "2024-03-04 23:59:59",
    ],
)
def test_the_day_of_a_daily_row(tmp_path, written):
    files = {"steps.csv": f"participant,date,steps\nP01,{written},5\n"}
    study = Read(tmp_path, files, format="table", tables=STEPS, timezone="America/New_York")
    assert study.daily["walk_steps"].to_dict() == {("P01", DAY): 5}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"files": "step.csv"}, "no file of walk matches step.csv"),
        ({"columns": {"dat": "date"}}, "Did you mean 'date'"),
        ({"features": {"n": "stepps"}}, "no column 'stepps'"),
        ({"features": "heart*"}, "no column is among the `features`"),
        ({}, "row 3, column 'steps': not a number.*`missing`"),
    ],
)
def test_a_wrong_description(tmp_path, entry, message):
    files = {"steps.csv": f"participant,date,steps\nP01,{DAY},5\nP01,2024-03-05,lots\n"}
    with pytest.raises(InputError, match=message):
        Read(tmp_path, files, format="table", tables=STEPS | entry)


def test_numbers_under_other_names_are_not_taken_as_awares(tmp_path):
    entry = {"stream": "screen", "files": "{participant}.csv", "columns": {"state": "lit"}}
    files = {"P01.csv": lines("timestamp,lit", (at("09:00"), 1))}
    with pytest.raises(InputError, match="map it with `values`"):
        Read(tmp_path, files, format="table", tables=entry)


def test_files_that_are_left_out_and_a_typeset_minus(tmp_path):
    files = {"A.csv": "date,x\n2024-03-04,\u221299\n2024-03-05,99\n", "notes.csv": "date,x\n?,1\n"}
    table = {"daily": "w", "files": "{participant}.csv", "not_files": "notes.*", "missing": -99}
    study = Read(tmp_path, files, format="table", tables=table)
    assert study.daily["w_x"].dropna().to_dict() == {("A", "2024-03-05"): 99}
