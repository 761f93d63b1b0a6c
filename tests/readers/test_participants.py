"""Participant tables as real studies keep them."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.readers.discovery.inventory import take_inventory
from moodtrace.surveys.scales import SCALES
from moodtrace.windows.attributes import chosen_attributes, people_frame
from readers.samples import SCREEN, lines, reasons
from support import Read, write

COUNTS = {"stream": "actigraphy", "files": "{group}/{participant}.csv"}


def inventory(folder, table, files=None, source=None, **entry):
    write(folder, {"people.csv": table, "P01/screen.csv": SCREEN} | (files or {}))
    usual = {"format": "aware", "participants": {"file": "people.csv", **entry}}
    return take_inventory([Source(path=str(folder), **usual | (source or {}))], SCALES)


def column(found, name, **how):
    chosen = chosen_attributes(
        people_frame(found.attributes), [name], {}, "covariates", required=True, **how
    )
    return [None if pd.isna(value) else value for value in chosen.iloc[:, 0]]


def numbered(header, values):
    return lines(f"participant,{header}", *(f"P{n:02},{v}" for n, v in enumerate(values, start=1)))


def noons(*days):
    return lines("timestamp,activity", *(f"2003-05-{day:02} 12:00:00,7" for day in days))


def test_other_names_labels_and_blanks(tmp_path):
    found = inventory(
        tmp_path,
        "SEQN,YRS,SX,type,age\nP01,30,1,2,x\nP02,41,2.0,NA,x\nP03,-99,3,-99,x\n",
        columns={"id": "SEQN", "age": "YRS", "gender": "SX"},
        values={"SX": {1: "Female", 2: "male"}, "type": {2: "unipolar", "blank": "control"}},
        missing=[-99],
    )
    assert found.attributes == {
        "P01": {"age": 30, "gender": "female", "type": "unipolar"},
        "P02": {"age": 41, "gender": "male", "type": "control"},
        "P03": {"gender": "3"},
    }


def test_a_blank_may_mean_a_number(tmp_path):
    found = inventory(tmp_path, numbered("madrs", [19, ""]), values={"madrs": {"blank": 0}})
    assert column(found, "madrs") == [19, 0]


def test_ages_in_bands_are_middles_in_models_and_bands_in_descriptions(tmp_path):
    bands = ["35-39", "40 to 44", "65+", "under 20", ""]
    found = inventory(tmp_path, numbered("age", bands))
    assert column(found, "age") == [37, 42, 67, 17, None]
    assert column(found, "age", described=True) == [*bands[:4], None]
    with pytest.raises(InputError, match="'P02' has the age 'oct-14'"):
        column(inventory(tmp_path, numbered("age", ["35-39", "Oct-14"])), "age")


@pytest.mark.parametrize("first", [1_000_001, 123_456_789_012, 10**18 + 1])
def test_long_codes_stay_apart(tmp_path, first):
    found = inventory(tmp_path, numbered("site", [first, first + 1]))
    assert column(found, "site") == [str(first), str(first + 1)]
    chosen = inventory(tmp_path, numbered("site", [first, first + 1]), where={"site": first})
    assert list(chosen.attributes) == ["P01"]


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        ("site", ["1.1", "1.10"], ["1.1", "1.10"]),
        ("site", ["01", "1.0"], ["1", "1"]),
        ("site", ["North", "north.", "St."], ["north", "north", "st."]),
        ("SiteID", [1, 2], ["1", "2"]),
        ("hospital", [1, 2], ["1", "2"]),
        ("days_in_hospital", [1, 2], [1, 2]),
        ("group_size", [1, 2], [1, 2]),
    ],
)
def test_codes_are_categories_and_amounts_numbers(tmp_path, name, written, expected):
    assert column(inventory(tmp_path, numbered(name, written)), name) == expected


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("status", ["active", "Withdrew consent on 3 May"]),
        ("status", ["completed", "opted out"]),
        ("notes", ["", "has withdrawn - delete data"]),
        ("group", ["control", "Excluded (no data)"]),
        ("Informed consent", ["Yes", "No"]),
        ("consent_status", ["given", "revoked"]),
        ("included_in_analysis", [1, 0]),
        ("do not use", ["", "x"]),
    ],
)
def test_a_withdrawal_in_other_words_is_asked_about(tmp_path, title, cells):
    with pytest.raises(InputError, match=r"row 3.*meant to be 'exclude'"):
        inventory(tmp_path, numbered(title, cells))
    assert list(inventory(tmp_path, numbered(title, cells), ignore=title).attributes) == [
        "P01",
        "P02",
    ]


@pytest.mark.parametrize(
    ("title", "cells", "taking_part"),
    [
        ("Withdrawn Y/N", ["N", "Y"], ["P01"]),
        ("notes", ["alcohol withdrawal", "socially withdrawn"], ["P01", "P02"]),
        ("consent_to_recontact", ["yes", "no"], ["P01", "P02"]),
        ("dropout", [0, 1], ["P01", "P02"]),
    ],
)
def test_words_near_withdrawal_that_leave_no_doubt(tmp_path, title, cells, taking_part):
    assert list(inventory(tmp_path, numbered(title, cells)).attributes) == taking_part


def test_words_in_another_encoding_do_not_merge(tmp_path):
    table = numbered("site", ["Mölle", "Mälle"]).encode("windows-1252")
    with pytest.raises(InputError, match="row 2, column 'site': the word is not UTF-8"):
        column(inventory(tmp_path, table), "site")
    found = inventory(tmp_path, table, source={"encoding": "windows-1252"})
    assert column(found, "site") == ["mölle", "mälle"]


VISITS = [
    "P01,2024-03-01,1,34,20,a",
    "P01,2024-04-01,2,,10,b",
    "P02,2024-03-02,1,50,,a",
    "P02,2024-04-02,2,,6,a",
]


@settings(derandomize=True, max_examples=6, deadline=None)
@given(rows=st.permutations(VISITS))
@pytest.mark.parametrize(
    ("entry", "scores"),
    [
        ({"repeated": "first"}, [20, None]),
        ({"repeated": "last"}, [10, 6]),
        ({"repeated": "mean"}, [15, 6]),
        ({"where": {"visit": 1}}, [20, None]),
    ],
)
def test_repeated_rows_in_any_order(tmp_path_factory, rows, entry, scores):
    table = lines("participant,date,visit,age,bdi,drug", *rows)
    found = inventory(tmp_path_factory.mktemp("study"), table, **entry)
    assert (column(found, "age"), column(found, "bdi")) == ([34, 50], scores)
    if entry == {"repeated": "mean"}:
        with pytest.raises(InputError, match="words have no mean"):
            column(found, "drug")


def test_several_tables_and_people_with_no_row(tmp_path):
    files = {"more.csv": "id,age,bmi\nP01,31,22\nP02,40,25\n", "P03/screen.csv": SCREEN}
    patients = {"file": "people.csv", "values": {"dx": {"blank": "none"}}, "unlisted": "keep"}
    source = {"participants": [patients, "more.csv"]}
    found = inventory(tmp_path, "participant,dx,age\nP01,MDD,30\n", files, source)
    assert column(found, "dx") == ["mdd", "none", "none"]
    assert column(found, "bmi") == [22, 25, None]
    with pytest.raises(InputError, match="give 'P01' different values of 'age'"):
        column(found, "age")


def test_groups_from_folders_and_first_days_from_a_column(tmp_path):
    files = {
        "scores.csv": "number,days\n1,2\n2,\n",
        "condition/01.csv": noons(7, 8, 9, 10),
        "control/02.csv": noons(1, 2, 3),
    }
    source = {
        "format": "table",
        "participants": {"file": "scores.csv", "columns": {"participant": "number"}},
        "tables": COUNTS | {"first_days": "days", "times_in": "local"},
    }
    study = Read(tmp_path, files, **source)
    assert reasons(study, "actigraphy", "1") == {"kept": 2, "after the first days": 2}
    assert reasons(study, "actigraphy", "2") == {"kept": 3}
    found = take_inventory([Source(path=str(tmp_path / "data"), **source)], SCALES)
    assert column(found, "group") == ["condition", "control"]


def test_first_days_count_from_a_persons_own_start(tmp_path):
    files = {"participants.csv": "id,start\nA,2003-05-06\n", "x/A.csv": noons(5, 7, 8, 9)}
    study = Read(tmp_path, files, format="table", tables=COUNTS, first_days=3, times_in="local")
    expected = {"before the start date": 1, "kept": 2, "after the first days": 1}
    assert reasons(study, "actigraphy", "A") == expected


def test_first_days_of_several_streams_need_one_start(tmp_path):
    with pytest.raises(InputError, match="may begin on different days"):
        inventory(tmp_path, "id\nP01\n", {"P01/actigraphy.csv": noons(1)}, {"first_days": 3})


def test_groups_with_no_participant_table(tmp_path):
    write(tmp_path, {"all.csv": "participant,date,x\nHC1,2024-03-04,1\nd7,2024-03-04,2\n"})
    source = {"format": "table", "path": str(tmp_path), "tables": {"daily": "w", "files": "*.csv"}}
    found = take_inventory([Source(**source, groups={"control": "hc*", "mdd": "D*"})], SCALES)
    assert found.attributes == {"HC1": {"group": "control"}, "d7": {"group": "mdd"}}
    for groups, message in (({"a": "*", "b": "d*"}, "fits both"), ({"a": "z*"}, "no id fits a")):
        with pytest.raises(InputError, match=message):
            take_inventory([Source(**source, groups=groups)], SCALES)


def test_one_id_in_two_groups_is_refused(tmp_path):
    write(tmp_path, {"a/1.csv": noons(1), "b/1.csv": noons(1)})
    with pytest.raises(InputError, match="in the groups 'a' and 'b'"):
        take_inventory([Source(format="table", path=str(tmp_path), tables=COUNTS)], SCALES)


@pytest.mark.parametrize(
    ("header", "values", "entry"),
    [
        ("Withdrawn (Y/N)", ["N", "Y"], {}),
        ("Withdrew?", ["", "yes"], {}),
        ("Excluded [1=yes]", [0, 1], {}),
        ("is_withdrawn", ["FALSE", "TRUE"], {}),
        ("exclude,withdrawn", ["no,no", "no,yes"], {}),
        ("withdrawn,Excluded (y/n)", [",n", ",y"], {}),
        ("exclude,exclusion reason", [",", "yes,moved"], {}),
        ("visit,withdrawn", ["1,", "1,\nP02,2,yes"], {"where": {"visit": 1}}),
        (
            "status",
            ["done", "left"],
            {"columns": {"exclude": "status"}, "values": {"status": {"done": "no", "left": "yes"}}},
        ),
        (
            "exclude,social_withdrawal",
            [",3", "1,2"],
            {"columns": {"social": "social_withdrawal"}},
        ),
    ],
)
def test_withdrawals_are_read(tmp_path, header, values, entry):
    found = inventory(tmp_path, numbered(header, values), **entry)
    assert list(found.attributes) == ["P01"]
    assert found.roster.person("P02").excluded


@pytest.mark.parametrize(
    ("header", "values", "meant"),
    [
        ("Withdrawn (0 = yes)", [0, 0], "exclude"),
        ("withdrawal_date", ["", "2024-03-01"], "exclude"),
        ("Withdrawn from study", ["no", "yes"], "exclude"),
        ("opted out", [0, 1], "exclude"),
        ("consent", ["yes", "no"], "exclude"),
        ("status", ["active", "Withdrew consent"], "exclude"),
        ("exclude,Reason for exclusion", [",", ",moved"], "exclude"),
        ("Home time zone", ["Asia/Tokyo"] * 2, "timezone"),
        ("timezone,tz", ["Asia/Tokyo,Asia/Tokyo", ",Asia/Seoul"], "timezone"),
        ("Study end date", ["2024-03-01"] * 2, "end"),
    ],
)
def test_what_may_be_a_setting_stops_the_run(tmp_path, header, values, meant):
    with pytest.raises(InputError, match=f"meant to be '{meant}'"):
        inventory(tmp_path, numbered(header, values))


def test_columns_that_only_look_like_settings(tmp_path):
    table = numbered("bdi_end,medication_start,BDI (pre),BDI (post)", ["4,2020-01-01,9,5"])
    expected = {"bdi_end": 4, "medication_start": "2020-01-01", "bdi_pre": 9, "bdi_post": 5}
    assert inventory(tmp_path, table).attributes == {"P01": expected}


@pytest.mark.parametrize("code", [-99, -9, 99, 999, 9998])
def test_a_suspicious_code_is_queried_where_it_is_used(tmp_path, code):
    table = numbered("bdi,age", [f"{score},30" for score in (*range(0, 40, 2), code)])
    found = inventory(tmp_path, table)
    assert column(found, "age") == [30] * 21
    with pytest.raises(InputError, match=f"row 22, column 'bdi': does {code} mean no value"):
        column(found, "bdi")
    assert column(inventory(tmp_path, table, missing={"bdi": code}), "bdi")[-1] is None
    assert column(inventory(tmp_path, table, missing={"bdi": "none"}), "bdi")[-1] == code


@pytest.mark.parametrize(
    ("table", "entry", "message"),
    [
        ("participant,a\nP01,1\np01,2\n", {}, "differ in more than case"),
        ("participant,a\nP01,1\n", {"values": {"b": {1: "x"}}}, "`values` names the column 'b'"),
        ("participant,a\nP01,1\n", {"columns": {"exlude": "a"}}, "meant to be 'exclude'"),
        ("participant,a\nP01,1\n", {"columns": {"age": "years"}}, "no column 'years'"),
    ],
)
def test_faults(tmp_path, table, entry, message):
    with pytest.raises(InputError, match=message):
        inventory(tmp_path, table, **entry)
