"""Tables that could be read wrongly in silence give the right value, or a message."""

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.errors import InputError
from moodtrace.readers.rows.codes import suspicious_codes
from readers.samples import DAY, SCREEN, at, lines, reasons, rows_of, scores
from support import Read

PEOPLE = {"participants.csv": "participant,device_id,exclude\nP01,a,\nP02,b,\nGONE,c,yes\n"}


def accuracies(folder, title, **source):
    text = lines(f"timestamp,Latitude (deg),lon,{title}", (at("09:00"), 60, 25, 12))
    return rows_of(folder, {"P01/locations.csv": text}, "location", **source)["accuracy"].tolist()


@pytest.mark.parametrize(
    "title", ["Accuracy (m)", "accuracy_m", "Accuracy in metres", "horizontalAccuracy [m]"]
)
def test_a_title_with_our_unit_is_read(tmp_path, title):
    assert accuracies(tmp_path, title) == [12]


@pytest.mark.parametrize(
    "title",
    ["Accuracy (ft)", "acuracy", "locaccuracy", "hAcc", "Precision (m)", "horizontal_error"],
)
def test_a_title_like_ours_stops_the_run(tmp_path, title):
    with pytest.raises(InputError, match="our 'accuracy'"):
        accuracies(tmp_path, title)
    assert np.isnan(accuracies(tmp_path, title, ignore=title)).all()
    assert accuracies(
        tmp_path, title, tables={"stream": "location", "columns": {"accuracy": title}}
    ) == [12]


def test_a_time_beside_a_date_is_not_passed_over(tmp_path):
    text = f"date,Time (UTC),steps\n{DAY},09:00,5\n"
    with pytest.raises(InputError, match="our 'time'"):
        rows_of(tmp_path, {"P01/steps.csv": text}, "steps", times_in="local")


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("participant", ["P01", "P02"]),
        ("participant", ["P01", "GONE"]),
        ("participant", ["P01", "stranger"]),
        ("participant", ["P07", "P07"]),
        ("Subject", ["1", "2"]),
        ("ID", ["P01", "P07"]),
        ("uuid", ["a", "b"]),
        ("device_id", ["a", "b"]),
        ("device_id", ["c", "c"]),
    ],
)
def test_rows_of_someone_else_stop_the_run(tmp_path, title, cells):
    text = lines(f"{title},date,total", *zip(cells, (DAY, "2024-03-05"), (3, 20), strict=True))
    with pytest.raises(InputError, match="names someone else") as caught:
        rows_of(tmp_path, PEOPLE | {"P01/phq9.csv": text}, "phq9", "survey", participants=None)
    assert "GONE" not in str(caught.value)


@pytest.mark.parametrize(("title", "cell"), [("participant", "2"), ("Study ID", "GONE")])
def test_rows_that_only_the_participant_table_shows_to_be_anothers(tmp_path, title, cell):
    with pytest.raises(InputError, match="names someone else"):
        Read(tmp_path, PEOPLE | {"P01/phq9.csv": f"{title},date,total\n{cell},{DAY},3\n"})


def test_a_job_knows_the_devices_of_other_buckets(tmp_path):
    rows = [(at("09:00") + 1000 * n, "b" if n == 2000 else "a", 3) for n in range(4000)]
    files = PEOPLE | {"P01/screen.csv": lines("timestamp,device_id,screen_status", *rows)}
    with pytest.raises(InputError, match="row 2002, column 'device_id'"):
        Read(tmp_path, files, {"buckets": 8})


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("participant", ["p01", "1"]),
        ("user", ["f81d4fae"] * 2),
        ("device_id", ["a", "new"]),
        ("name", ["Baseline", "Week 1"]),
    ],
)
def test_other_names_for_the_owner(tmp_path, title, cells):
    text = lines(f"{title},date,total", *zip(cells, (DAY, "2024-03-05"), (3, 20), strict=True))
    assert list(scores(Read(tmp_path, PEOPLE | {"P01/phq9.csv": text})).values()) == [3, 20]


def test_numbers_under_id_count_rows_unless_most_are_the_owners(tmp_path):
    def totals(*ids):
        rows = [(each, f"2024-03-0{day}", day) for day, each in enumerate(ids, start=1)]
        files = {"participants.csv": "id\n1\n2\n", "1/phq9.csv": lines("id,date,total", *rows)}
        return list(scores(Read(tmp_path, files)).values())

    assert totals(1, 2, 3) == [1, 2, 3]
    with pytest.raises(InputError, match=r"row 4.*names someone else"):
        totals(1, 1, 2)


@pytest.mark.parametrize("other", ["p01", "P_01", "P 01", "\uff3001"])
def test_ids_that_differ_in_spelling_within_a_table(tmp_path, other):
    text = f"participant,date,total\nP01,{DAY},3\n{other},2024-03-05,4\n"
    with pytest.raises(InputError, match=f"'{other}' is 'P01'"):
        Read(tmp_path, {"phq9.csv": text})


def test_a_zero_left_out_in_one_row(tmp_path):
    text = f"participant,date,total\nP01,{DAY},3\nP1,2024-03-05,4\n"
    with pytest.raises(InputError, match="the same person as 'P1'"):
        Read(tmp_path, {"phq9.csv": text, "P01/screen.csv": SCREEN})
    two = Read(tmp_path / "two", {"phq9.csv": f"pid,date,total\n1-12,{DAY},3\n11-2,{DAY},4\n"})
    assert scores(two) == {("1-12", DAY): 3, ("11-2", DAY): 4}


def test_a_withdrawal_noted_among_the_answers(tmp_path):
    files = {"phq9.csv": f"pid,date,total,Withdrawn\nA,{DAY},3,no\nB,{DAY},4,yes\n"}
    with pytest.raises(InputError, match=r"row 3.*marked as withdrawn"):
        Read(tmp_path, files)
    table = {"survey": "phq9", "unless": {"withdrawn": "yes"}}
    assert scores(Read(tmp_path, tables=table)) == {("A", DAY): 3}


@pytest.mark.parametrize(
    "titles",
    [
        [f"item_{n}" for n in range(10)],
        [*(f"phq9_{n}" for n in range(9)), "total"],
        [f"item_{n:02}" for n in range(9)],
        [f"item_{n}" for n in range(1, 22)],
    ],
)
def test_items_that_are_numbered_otherwise(tmp_path, titles):
    files = {"P01/phq9.csv": lines(",".join(["date", *titles]), [DAY, *[0] * len(titles)])}
    with pytest.raises(InputError, match="run from 1 to 9"):
        Read(tmp_path, files)
    study = Read(tmp_path, tables={"survey": "phq9", "items": titles[:9]})
    assert scores(study) == {("P01", DAY): 0}


def test_two_sets_of_items(tmp_path):
    titles = [f"{stem}_{n}" for stem in ("item", "phq9") for n in range(1, 10)]
    files = {"P01/phq9.csv": lines(",".join(["date", *titles]), [DAY, *[0] * 9, *[1] * 9])}
    with pytest.raises(InputError, match="'item_1' or 'phq9_1'"):
        Read(tmp_path, files)
    study = Read(tmp_path, tables={"survey": "phq9", "items": titles[9:]})
    assert scores(study) == {("P01", DAY): 9}


def dates(folder, *written, **source):
    files = {"P01/phq9.csv": lines("date,total", *((f'"{day}"', 3) for day in written))}
    return rows_of(folder, files, "phq9", "survey", **source)["date"].astype("str").tolist()


def test_months_by_name(tmp_path):
    assert dates(tmp_path, "4 MARCH 2024", "Sept. 5, 2024") == [DAY, "2024-09-05"]
    for word in ("4 marraskuuta 2024", "Decade 4, 2024"):
        with pytest.raises(InputError, match="is not a date"):
            dates(tmp_path, word)


@pytest.mark.parametrize(
    ("written", "source", "message"),
    [
        (["13/03/2024", "03/14/2024"], {}, "other dates of the column have the day first"),
        (["13.03.2024", "03/04/2024"], {}, "could have the day or the month first"),
        (["03/14/2024", "03.04.2024"], {}, "other dates of the column have the month first"),
        (["13/03/2024", "3/4/24"], {}, "could have the day or the month first"),
        (["03/04/2024", "03/14/2024"], {"date_order": "day_first"}, "`date_order` says"),
        (["24/03/04", "24/03/05", "24/03/06"], {}, "year first or last"),
        (["2024-11-03", "2024-12-03", "13/03/2024"], {}, "swapped the day and the month"),
    ],
)
def test_two_layouts_of_dates(tmp_path, written, source, message):
    with pytest.raises(InputError, match=message):
        dates(tmp_path, *written, **source)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    first=st.dates(date(2020, 1, 1), date(2030, 1, 1)),
    layouts=st.lists(st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%m-%Y"]), min_size=1),
)
def test_mixed_layouts_are_right_or_refused(tmp_path_factory, first, layouts):
    days = [first + timedelta(5 * n) for n in range(len(layouts))]
    try:
        found = dates(tmp_path_factory.mktemp("study"), *map(date.strftime, days, layouts))
    except InputError as error:
        assert "first" in str(error)
    else:
        assert found == list(map(str, days))


@pytest.mark.parametrize(
    ("written", "message"),
    [(["20240304", "05032024"], "not a date"), (["24/03/04", "24/03/05"], "year first or last")],
)
def test_short_dates_that_hide_their_order(tmp_path, written, message):
    with pytest.raises(InputError, match=message):
        dates(tmp_path, *written)


def test_a_code_among_ready_made_features(tmp_path):
    days = [date(2024, 3, 1) + timedelta(n) for n in range(12)]
    hours = [6, 7.5, 8, 999, 5, 6.5, 7, 9, 6, 7, 8, 7]
    files = {"A.csv": lines("date,sleep,steps", *zip(days, hours, range(990, 1002), strict=True))}
    table = {"daily": "w", "files": "{participant}.csv"}
    with pytest.raises(InputError, match="row 5, column 'sleep': does 999 mean no value"):
        Read(tmp_path, files, format="table", tables=table)
    study = Read(tmp_path, format="table", tables=table | {"missing": {"sleep": 999}})
    assert study.daily[["w_sleep", "w_steps"]].count().tolist() == [11, 12]


def test_missing_on_the_source_spares_ids_and_totals(tmp_path):
    files = {
        "phq9.csv": f"pid,date,total\n9,{DAY},9\n9,2024-03-05,99\n",
        "9/screen.csv": lines("timestamp,screen_status", (at("09:00"), 3), (at("09:05"), 99)),
    }
    study = Read(tmp_path, files, missing=[9, 99])
    assert scores(study) == {("9", DAY): 9}
    assert reasons(study, "screen", "9") == {"kept": 1, "no state": 1}


def test_codes_are_found_and_real_numbers_seldom_queried():
    random = np.random.default_rng(5)
    makers = [
        lambda size: random.normal(25, 4, size).round(1),
        lambda size: random.poisson(3, size),
        lambda size: random.integers(18, 90, size),
        lambda size: random.lognormal(3, 1, size).round(),
        lambda size: random.normal(0, 8, size).round(),
    ]
    columns = [make(size) * 1.0 for make in makers for size in (15, 60, 2000) for _ in range(40)]
    assert np.mean([bool(suspicious_codes(column)) for column in columns]) < 0.02
    for code in (-99, -999, 9999):
        assert all(code in suspicious_codes(np.append(column, code)) for column in columns)
    steps = np.append(random.integers(0, 20_000, 3000), [999] * 30) * 1.0
    assert suspicious_codes(steps) == [999]


@pytest.mark.parametrize("by_hand", [True, False])
@pytest.mark.parametrize("code", [-2, -5, -100, 88, 255, 555, 995, 32767, 9999999, -(2**31)])
def test_rarer_codes_among_hours_of_sleep(code, by_hand):
    hours = np.linspace(4, 10, 41)
    assert suspicious_codes(np.append(hours, code), by_hand=by_hand) == [code]
    assert not suspicious_codes(np.append(hours * code / 7, code), by_hand=by_hand)
