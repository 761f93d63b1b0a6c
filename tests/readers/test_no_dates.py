"""Studies with day numbers, weekdays, or a row a person."""

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.config.load import load_study
from moodtrace.errors import InputError
from moodtrace.localtime import DAY, MINUTE
from moodtrace.undated import date_labels, weekdays
from readers.samples import lines, rows_of
from support import Read, write

SOURCE = {"format": "table", "timezone": None}


def minutes(folder, text, columns, **entry):
    """Each row's day as results show it, its minute of the day, and its steps."""
    table = {"stream": "steps", "files": "{participant}.csv", "columns": columns, **entry}
    rows = rows_of(folder, {"A.csv": text}, "steps", **SOURCE, tables=table, end="2024-01-01")
    time = rows["time"].to_numpy()
    days = date_labels(time.astype("datetime64[ms]"))
    return list(zip(days, time % DAY // MINUTE, rows["steps"], strict=True))


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("d,h,m,steps\n1,23,59,5\n3,0,0,6", {"day_number": "d", "hour": "h", "minute": "m"}),
        ("d,time,steps\n3,12:00 AM,6\n1,23:59,5", {"day_number": "d"}),
        ("d,m,steps\n1,1439,5\n3,0,6", {"day_number": "d", "minute": "m"}),
        ("n,steps\n1440,5\n2881,6", {"minute_number": "n"}),
    ],
)
def test_day_numbers(tmp_path, text, columns):
    assert minutes(tmp_path, text, columns) == [("day 1", 1439, 5), ("day 3", 0, 6)]


@pytest.mark.parametrize(
    ("text", "columns", "entry"),
    [
        ("w,m,steps\nSat,1439,5\nmonday,0,6", {"minute": "m"}, {}),
        ("w,m,steps\n7,1439,5\n2,0,6", {"minute": "m"}, {"weekday_1": "Sunday"}),
        ("w,m,steps\n5,1439,5\n0,0,6", {"minute": "m"}, {"weekday_1": "tuesday"}),
        ("w,n,steps\n1,2881,6\n6,1440,5", {"minute_number": "n"}, {"weekday_1": "monday"}),
    ],
)
def test_weekdays(tmp_path, text, columns, entry):
    found = minutes(tmp_path, text, columns | {"weekday": "w"}, **entry)
    assert found == [("week 1 Sat", 1439, 5), ("week 2 Mon", 0, 6)]


@settings(derandomize=True, max_examples=15, deadline=None)
@given(first=st.integers(0, 6), gaps=st.lists(st.integers(1, 6), max_size=12))
def test_days_keep_their_weekdays_and_spacing(tmp_path_factory, first, gaps):
    days = first + np.cumsum([0, *gaps])
    text = lines("w,x", *((day % 7 + 1, day) for day in days))
    table = {"daily": "d", "files": "{participant}.csv", "columns": {"weekday": "w"}}
    folder, tables = tmp_path_factory.mktemp("study"), table | {"weekday_1": "monday"}
    rows = rows_of(folder, {"A.csv": text}, "d", "daily", **SOURCE, tables=tables)
    found = rows["date"].to_numpy("datetime64[D]").astype(int)
    assert (weekdays(found).tolist(), np.diff(found).tolist()) == ((days % 7).tolist(), gaps)


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("w,m,steps\n1,0,5", {"weekday": "w", "minute": "m"}, "weekday_1"),
        ("w,m,steps\nMon,9,5\nMon,1,5", {"weekday": "w", "minute": "m"}, "not in order of time"),
        ("w,m,steps\nMon,9,5\nMon,1450,5", {"weekday": "w", "minute": "m"}, "do not follow"),
        ("h,m,steps\n1,75,5", {"hour": "h", "minute": "m"}, "from 0 to 59"),
        ("m,steps\n0,5", {"minute_number": "m"}, "from 1 to"),
        ("m,steps\n0,5\n0,6\n0,7", {"minute": "m"}, "day_number or weekday"),
        ("d,steps\n1,5", {"day_number": "d"}, "no column 'timestamp'"),
    ],
)
def test_unclear_days_are_refused(tmp_path, text, columns, message):
    with pytest.raises(InputError, match=message):
        minutes(tmp_path, text, columns)


def test_answers_and_features_share_their_day_numbers(tmp_path):
    files = {"w.csv": "pid,day,x\nA,0,5\nA,1,6\n", "q.csv": "pid,day,total\nA,1,9\n"}
    daily = {"daily": "w", "files": "w.csv", "columns": {"day_number": "day"}}
    survey = {"survey": "phq9", "files": "q.csv"}
    study = Read(tmp_path, files, **SOURCE, tables=[daily, survey | {"columns": daily["columns"]}])
    day = str(study.surveys["phq9"]["date"][0].date())
    assert study.daily.loc["A", day]["w_x"] == 6
    with pytest.raises(InputError, match="w has day numbers and phq9 has dates"):
        Read(tmp_path, **SOURCE, tables=[daily, survey])


def study_of(folder, analysis, **entry):
    write(folder, {"data/all.csv": "pid,dx,f_a,f_b\nA,1,2,3\nB,0,4,5\n"})
    table = {"per_person": "w", "files": "all.csv", **entry}
    source = {"format": "table", "path": "data", "participants": "all.csv", "tables": table}
    config = {"name": "s", "data": source, "analyses": {"a": analysis}}
    write(folder, {"s.yaml": yaml.safe_dump(config)})
    return load_study([folder / "s.yaml"])


def test_a_row_a_person_goes_with_the_whole_study(tmp_path):
    analysis = {"outcome": {"survey": "phq9"}}
    window = study_of(tmp_path, analysis).analyses["a"].window
    assert (window.span, window.least_days) == ("study", 1)
    with pytest.raises(InputError, match="w has no dates"):
        study_of(tmp_path, analysis | {"window": {"days": 7}})


def test_the_outcome_is_never_a_feature(tmp_path):
    files = {"all.csv": "pid,dx,f_a\nA,1,2\nB,0,4\n"}
    source = SOURCE | {"participants": {"file": "all.csv", "columns": {"ill": "dx"}}}
    table = {"per_person": "w", "files": "all.csv"}
    with pytest.raises(InputError, match="say which columns are the features"):
        Read(tmp_path, files, **source, tables=table)
    config = {"analyses": {"a": {"outcome": {"column": "ill", "cutoff": 1}}}}
    study = Read(tmp_path, files, config, **source, tables=table | {"features": ["d*", "f*"]})
    assert study.daily.reset_index(drop=True).to_dict("list") == {"w_f_a": [2, 4]}


def test_a_second_row_of_a_person_is_refused(tmp_path):
    table = {"survey": "phq9", "files": "q.csv", "dated": "none"}
    with pytest.raises(InputError, match="'A' has several that differ"):
        Read(tmp_path, {"q.csv": "pid,total\nA,3\nA,9\n"}, **SOURCE, tables=table)
    with pytest.raises(InputError, match="must give their days alike"):
        Read(tmp_path, **SOURCE, tables=[table, table | {"dated": "2024-03-04"}])
