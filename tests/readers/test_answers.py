"""Questionnaire files."""

import pytest

from moodtrace.errors import InputError
from readers.samples import DAY, ITEMS, PHQ9, at, lines, reasons, rows_of, scores
from support import Read

ROWS = PHQ9.splitlines()
DASS = ",".join(f"item_{n}" for n in range(1, 22))


def totals(folder, text, name="phq9", **source):
    rows = rows_of(folder, {f"P01/{name}.csv": text}, name, "survey", **source)
    return dict(zip(rows["date"].astype("str"), rows["score:total"], strict=True))


def spelled(*words):
    rows = [row.split(",") for row in ROWS[1:]]
    return lines(ROWS[0], *((day, *(words[int(n)] for n in items)) for day, *items in rows))


SAVED = {
    "words": spelled("Not at all", "several days", "More than half the days", "NEARLY EVERY DAY"),
    "full stops": spelled("Not at all.", "1.", "More than half the days.", "3."),
    "labels": spelled("0 - Not at all", "Several days (1)", "2.0", " 3 "),
    "remarks": lines(
        ROWS[0], "day" + ",points" * 9, ROWS[1], "# by phone", ROWS[2], "Total,1,3,0,4,2,0,2,2,0"
    ),
    "PHQ1 to PHQ9": PHQ9.replace("item_", "PHQ"),
    "total": "date,PHQ-9\n2024-03-04,10\n2024-03-18,4\n",
    "total and one item": "date,item_9,total\n2024-03-04,0,10\n2024-03-18,0,4\n",
    "day first": PHQ9.replace(DAY, "04/03/2024").replace("2024-03-18", "18/03/2024"),
    "day numbers": PHQ9.replace(DAY, "45355").replace("2024-03-18", "45369"),
    "UTC": PHQ9.replace(DAY, "2024-03-03T23:30:00Z"),
    "time, or else date": f"timestamp,date,total\n{at('00:30')},,10\n,2024-03-18,4\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_clean_result(tmp_path, form):
    assert totals(tmp_path, SAVED[form]) == {DAY: 10, "2024-03-18": 4}


@pytest.mark.parametrize("column", ["date", "timestamp"])
def test_times_in(tmp_path, column):
    text = f"{column},total\n2024-03-04 02:00,10\n2024-03-18,4\n"
    with pytest.raises(InputError, match="times_in"):
        totals(tmp_path, text)
    west = {"timezone": "America/New_York"}
    assert totals(tmp_path, text, times_in="local", **west) == {DAY: 10, "2024-03-18": 4}
    assert totals(tmp_path, text, times_in="UTC", **west) == {"2024-03-03": 10, "2024-03-18": 4}


def test_skipped_items_are_never_zero(tmp_path):
    rows = [f"{DAY},1,1,1,1,1,1,1,1,1,9", "2024-03-05,2,2,2,2,,2,2,2,2,16", "2024-03-06,,,,,,,,,,0"]
    files = {"P01/phq9.csv": lines(f"date,{ITEMS},total", *rows)}
    study = Read(tmp_path, files)
    assert scores(study) == {("P01", DAY): 9}
    assert reasons(study, "phq9") == {"kept": 1, "items skipped": 1, "no answers": 1}
    prorated = Read(tmp_path, config={"surveys": {"phq9": {"max_skipped": 1}}})
    assert scores(prorated) == {("P01", DAY): 9, ("P01", "2024-03-05"): 18}


def test_repeated_answers(tmp_path):
    rows = [(at("09:00"), 5), (at("09:00"), 5), (at("18:00"), 7), "2024-03-05,1", "2024-03-05,2"]
    study = Read(tmp_path, {"P01/phq9.csv": lines("timestamp,total", *rows)})
    assert scores(study) == {("P01", DAY): 7}
    assert reasons(study, "phq9") == {
        "kept": 1,
        "duplicate": 1,
        "answered again that day": 1,
        "different answers at the same time": 2,
    }


def test_remarks_make_no_participant(tmp_path):
    text = f"participant,date,total\nP01,{DAY},3\n# checked by AB,,\nTotal,,3\n"
    assert Read(tmp_path, {"phq9.csv": text}).rows.to_dict() == {
        ("", "phq9", "comment, units or total line"): 2,
        ("P01", "phq9", "kept"): 1,
    }


@pytest.mark.parametrize(("name", "most"), [("phq9", 27), ("phq8", 24), ("phq2", 6), ("gad7", 21)])
def test_the_range_of_a_total(tmp_path, name, most):
    assert totals(tmp_path, f"date,total\n{DAY},{most}\n", name) == {DAY: most}
    for wrong in (most + 1, -1):
        with pytest.raises(InputError, match=f"outside 0 to {most}"):
            totals(tmp_path, f"date,total\n{DAY},{wrong}\n", name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PHQ9.replace(",3,", ",4,"), "row 2, column 'item_4': '4' is outside 0 to 3"),
        (PHQ9.replace(",3,", ",1.5,"), "not a whole number"),
        (PHQ9.replace(",3,", ",often,"), "'often' is not an answer"),
        (PHQ9.replace("item_4", "itme_4"), "no column 'item_4'"),
        (PHQ9.replace(DAY, "2024-02-30"), "'2024-02-30' is not a date"),
        (lines(f"date,{ITEMS},total", ROWS[1] + ",11"), "total is 11, but the items give 10"),
        (f"date,total\n{DAY},1-2\n", "'1-2' is not an answer"),
        (f"date,total\n{DAY},>10\n", "'>10' is not an answer"),
        ("day,total\n14,10\n", "no time lies in 2001 to 2099"),
    ],
)
def test_faults(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        totals(tmp_path, text)


def test_codes_from_one_and_for_no_answer(tmp_path):
    text = lines(ROWS[0], f"{DAY},2,3,1,4,2,1,3,2,1", "2024-03-18,1,1,1,1,9,1,1,1,1")
    entry = {"survey": "phq9", "first_code": 1, "missing": [7, 9]}
    assert totals(tmp_path, text, tables=entry) == {DAY: 10}


def test_dass21_from_items_and_from_a_total(tmp_path):
    answers = [1 if n in (3, 5, 10, 13, 16) else 3 * (n == 2) for n in range(1, 22)]
    study = Read(tmp_path / "a", {"P01/dass21.csv": lines(f"date,{DASS}", (DAY, *answers))})
    parts = ("depression", "anxiety", "stress")
    assert [scores(study, "dass21", part)["P01", DAY] for part in parts] == [10, 6, 0]
    with pytest.raises(InputError, match="total_is"):
        Read(tmp_path, {"P01/dass21.csv": f"date,total\n{DAY},6\n"})
    for meaning, expected in (("sum", 12), ("score", 6)):
        study = Read(tmp_path, config={"surveys": {"dass21": {"total_is": meaning}}})
        assert scores(study, "dass21", "depression") == {("P01", DAY): expected}


def test_a_scale_of_ones_own(tmp_path):
    scale = {"items": 3, "range": [1, 5], "reversed": [2], "answers": {"always": 5}}
    files = {"P01/calm.csv": f"date,calm_1,calm_2,calm_3\n{DAY},2,1,Always\n"}
    study = Read(tmp_path, files, {"surveys": {"calm": scale}})
    assert scores(study, "calm") == {("P01", DAY): 2 + 5 + 5}
