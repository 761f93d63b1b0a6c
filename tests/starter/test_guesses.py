"""What `moodtrace init` makes of single traps, and where it asks."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodtrace.cli import CONFIG
from moodtrace.config.load import read_yaml
from moodtrace.config.questions import questions_in
from moodtrace.readers.discovery.patterns import Finder
from moodtrace.starter.document import as_yaml, bare, guess
from moodtrace.starter.draft import draft_for
from support import write

IDS = [f"P{n}" for n in range(1, 9)]
TIMES = pd.date_range("2024-03-04", periods=2 * 96, freq="15min")
AWAKE = np.where(TIMES.hour >= 7, 200, 2) + np.arange(len(TIMES)) % 5
COUNTS = pd.DataFrame({"timestamp": TIMES, "activity": AWAKE})
DAYS = pd.DataFrame(
    (name, f"2024-03-{day:02}", 100 * day + at)
    for at, name in enumerate(IDS)
    for day in range(1, 21)
).set_axis(["user", "date", "steps"], axis=1)


def each(pattern, table=COUNTS, ids=IDS):
    return {pattern.format(name): table for name in ids}


def people(**columns):
    return {"people.csv": pd.DataFrame({"id": IDS, **columns})}


def answers(titles, values, date="2024-03-21", ids=IDS):
    return pd.DataFrame([[name, date, *values] for name in ids], columns=["id", "date", *titles])


def drafted(tmp_path, files):
    write(tmp_path, files)
    return draft_for(tmp_path)


@given(
    pattern=st.sampled_from(
        ["{}.csv", "raw/{}_counts.csv", "activity_{}.csv", "{}/wrist.csv", "a/{}/{}_2024-03-04.csv"]
    ),
    style=st.sampled_from(["{}", "P{:02}", "sub-{:03}", "ab{}x", "site_1_{}"]),
    numbers=st.lists(st.integers(1, 400), min_size=3, max_size=5, unique=True),
)
def test_the_ids_in_paths_are_cut_as_the_table_of_people_has_them(pattern, style, numbers):
    ids = [style.format(number) for number in numbers]
    files = {pattern.replace("{}", name): COUNTS[24:36] for name in ids}
    with tempfile.TemporaryDirectory() as folder:
        listed = {"info/of/people.csv": pd.DataFrame({"subject": ids, "age": 30})}
        (source,) = bare(drafted(Path(folder), files | listed).sources)
        found = Finder().find(folder, source["tables"][0]["files"])
    assert sorted(who for _, who in found) == sorted(ids)


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1, max_size=12))
def test_any_title_stays_text_in_the_config(title):
    title = title.replace("\xa0", " ")
    settings = {"data": {"columns": guess({title: title}, f"{title}\nname: ???"), "items": [title]}}
    with tempfile.TemporaryDirectory() as folder:
        write(folder, {"a.yaml": as_yaml(settings)})
        assert read_yaml(Path(folder, "a.yaml")) == bare(settings)


NINE = [f"phq_{n}" for n in range(1, 10)]
MINUTES = pd.DataFrame({"minute": range(0, 2880, 15), "activity": AWAKE})
WEEKS = pd.DataFrame({"id": IDS * 2, "week": [0] * 8 + [2] * 8, "phq9": range(16)})


@pytest.mark.parametrize(
    ("files", "asked"),
    [
        (each("{}.csv", COUNTS.rename(columns={"activity": "eda"})), "Which stream .* eda"),
        (each("{}.csv", COUNTS.assign(activity=np.roll(AWAKE, 40))), "quietest hours are by day"),
        (each("{}.csv", COUNTS.assign(activity=AWAKE % 4)), "Which stream .* activity"),
        (each("{}.csv", MINUTES), "Does minute count from a midnight"),
        ({"d.csv": DAYS, "a.csv": WEEKS}, "answer more than once, and no column has dates"),
        (each("healthy/{}.csv") | each("depressed/{}.csv"), "use the same ids"),
        ({"d.csv": DAYS} | people(group=[1, 2] * 4), "Which of 1, 2 are"),
        ({"d.csv": DAYS, "a.csv": answers(NINE, [1, 2, 3] * 3)}, "coded 0 or 1"),
        ({"d.csv": DAYS, "a.csv": answers(["phq9"], [4], "03/04/2024")}, "03/04/2024 day_first or"),
        ({"d.csv": DAYS, "a.csv": answers(["phq9"], [4], ids="xyz")}, "Which column has the ids"),
        ({"d.csv": DAYS, "a.csv": answers([f"q{n}" for n in range(7)], [0] * 7)}, "these 7 items"),
        ({"d.csv": DAYS, "a.csv": answers(["DASS depression"], [4])}, "sum of the items, or"),
    ],
)
def test_where_the_files_do_not_tell_it_asks(moodtrace, files, asked):
    write("data", files)
    moodtrace("init", "data")
    assert pd.Series(questions_in(CONFIG)).str.contains(asked).any()
    assert pd.Series([moodtrace("check", fails=True)]).str.contains(asked).all()


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({"diagnosis": ["MDD", ""] * 4}, {"positive": "mdd", "negative": "control"}),
        ({"dx": ["Bipolar", "MDD", "HC", "HC"] * 2}, {"positive": "mdd", "negative": "hc"}),
        ({"depressed": ["yes", "no"] * 4}, {"positive": "yes", "negative": "no"}),
        ({"group": ["treatment", "control"] * 4, "MADRS": range(8)}, {"column": "madrs"}),
        ({"PHQ-9": range(5, 13)}, {"column": "phq_9", "cutoff": 10}),
    ],
)
def test_the_likeliest_outcome(tmp_path, columns, outcome):
    first, *_ = drafted(tmp_path, {"d.csv": DAYS} | people(**columns)).outcomes
    assert first.outcome.items() >= outcome.items()


def test_one_table_with_everything_gives_only_what_a_device_measured_as_features(moodtrace):
    low, is_last = DAYS["user"] < "P5", DAYS["date"] == "2024-03-20"
    table = DAYS.assign(
        age=30 + low,
        mood=3 - low,
        total_sleep_time=DAYS["steps"] % 7,
        phq9=(3 + 12 * low).where(is_last),
    )
    write("data", {"all.csv": table})
    assert "10 and over: 4 people, 4 windows" in moodtrace("init", "data")
    assert read_yaml(CONFIG)["data"]["tables"][0]["features"] == ["steps", "total_sleep_time"]
    assert "No problems found" in moodtrace("check")


def test_controls_that_the_table_of_patients_lacks_take_part(moodtrace):
    patients, controls = ([f"{group}_{n}" for n in range(3)] for group in ("patient", "control"))
    listed = pd.DataFrame({"number": patients, "age": "40-44"})
    write("data", each("all/{}.csv", ids=patients + controls) | {"patients.csv": listed})
    assert "control: 3 people, 3 windows\n    patient: 3 people" in moodtrace("init", "data")


def test_the_sheets_of_a_workbook_are_tables_of_their_own(moodtrace):
    Path("data").mkdir()
    with pd.ExcelWriter("data/study.xlsx") as book:
        DAYS.to_excel(book, sheet_name="Watch", index=False)
        items = answers([f"BDI{n}" for n in range(1, 22)], [0] * 21).assign(BDI1=[0, 1, 2, 3] * 2)
        items.to_excel(book, sheet_name="Forms", index=False)
    assert (
        "bdi, regression; correlation, within_person, linear, random_forest\n  8 people"
        in moodtrace("init", "data")
    )


def test_check_lists_the_columns_that_nothing_reads(moodtrace):
    write("data", each("raw/{}.csv", COUNTS.assign(steps=AWAKE // 9, skin=31)))
    assert "that are not read: skin\n" in moodtrace("init", "data")


def test_a_file_a_wave_is_not_a_file_a_person(moodtrace):
    numbered = DAYS.assign(user=DAYS["user"].str[1:]).rename_axis("id").reset_index()
    waves = {
        f"forms/{wave}.csv": answers(["PHQ-9"], [0], day, range(1, 9)).assign(
            **{"PHQ-9": [3, 14] * 4}
        )
        for wave, day in (("middle", "2024-03-11"), ("last", "2024-03-21"))
    }
    write("data", {"watch.csv": numbered} | waves)
    said = moodtrace("init", "data")
    assert "8 participants" in said
    assert "10 and over: 4 people, 8 windows" in said


def test_logs_of_events_are_streams_and_never_daily_tables(tmp_path):
    hours = TIMES[::24]
    logs = {
        "phone": {"when": hours, "what": ["Outgoing", "Missed"] * 4, "duration": 60},
        "display": {"when": hours, "event": ["UNLOCK", "SCREEN_OFF"] * 4},
        "nights": {"bedtime": hours[3:4], "wake time": hours[5:6]},
        "coffee": {"when": hours, "cups": [1, 2] * 4},
    }
    files = {f"{who}/{name}.csv": pd.DataFrame(log) for name, log in logs.items() for who in IDS}
    draft = drafted(tmp_path, files)
    tables = {entry["stream"]: entry for entry in bare(draft.sources)[0]["tables"]}
    assert tables["calls"]["columns"] == {"time": "when", "kind": "what", "seconds": "duration"}
    assert tables["screen"]["values"] == {"SCREEN_OFF": "off", "UNLOCK": "unlocked"}
    assert tables["sleep_log"]["columns"] == {"time": "wake time", "start": "bedtime"}
    assert draft.notes == ["Not used: {participant}/coffee.csv."]
