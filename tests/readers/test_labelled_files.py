"""SPSS, Stata and SAS files."""

from datetime import date

import pandas as pd
import pyreadstat
import pytest

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.readers.discovery.inventory import take_inventory
from moodtrace.readers.text import blocks
from moodtrace.surveys.scales import SCALES
from readers.samples import DAY, SCREEN, at, rows_of, scores
from support import Read, write

WRITERS = {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta, "xpt": pyreadstat.write_xport}
OFTEN = {1: "Not at all", 2: "Several days", 3: "More than half the days", 4: "Nearly every day"}


def saved(path, columns, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    WRITERS[path.suffix[1:]](pd.DataFrame(columns), path, **options)


@pytest.mark.parametrize("kind", WRITERS)
def test_ids_dates_and_zeros(tmp_path, kind):
    columns = {"pid": [12345678901.0] * 2, "date": [date(2024, 3, 4), date(2024, 3, 5)]}
    saved(tmp_path / f"data/phq2.{kind}", columns | {"item_1": [0.0, 3], "item_2": [1.0, None]})
    assert scores(Read(tmp_path), "phq2") == {("12345678901", DAY): 1}


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("count", [8, 16, 19])
def test_a_stream_in_blocks(tmp_path, monkeypatch, kind, count):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 32)
    times = [at("09:00") + 60_000 * n for n in range(count)]
    saved(tmp_path / f"P01/steps.{kind}", {"time": map(float, times), "steps": range(count)})
    rows = rows_of(tmp_path, {}, "steps")
    assert (rows["time"].tolist(), rows["steps"].tolist()) == (times, list(range(count)))


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_labels_of_answers_outrank_codes_that_count_from_one(tmp_path, kind):
    columns = {"pid": ["A"], "date": [DAY], "item_1": [2], "item_2": [3]}
    labels = {"item_1": OFTEN, "item_2": OFTEN}
    saved(tmp_path / f"data/phq2.{kind}", columns, variable_value_labels=labels)
    assert scores(Read(tmp_path), "phq2") == {("A", DAY): 1 + 2}


@pytest.mark.parametrize(
    ("kind", "code", "declared"),
    [
        ("sav", 98, {"missing_ranges": {name: [{"lo": 97, "hi": 99}] for name in ("age", "dx")}}),
        ("dta", "a", {"missing_user_values": {"age": ["a"], "dx": ["a"]}}),
    ],
)
def test_the_participant_table(tmp_path, kind, code, declared):
    columns = {
        "id": ["P01", "P02", "P03", "P04"],
        "sex": [1, 2, 2, 1],
        "age": [30, 85, code, 20],
        "dx": [1, None, code, 1],
        "withdrawn": [1, 1, 1, 2],
    }
    labels = {
        "sex": {1: "Male", 2: "Female"},
        "age": {85: "85 or older"},
        "dx": {1: "MDD"},
        "withdrawn": {1: "No", 2: "Yes"},
    }
    saved(tmp_path / f"p.{kind}", columns, variable_value_labels=labels, **declared)
    write(tmp_path, {"P01/screen.csv": SCREEN})
    entry = {"file": f"p.{kind}", "values": {"dx": {"blank": "control"}, "sex": {2: "woman"}}}
    source = Source(format="aware", path=str(tmp_path), participants=entry)
    assert take_inventory([source], SCALES).attributes == {
        "P01": {"sex": "male", "age": 30, "dx": "mdd"},
        "P02": {"sex": "woman", "age": 85, "dx": "control"},
        "P03": {"sex": "woman"},
    }


def test_a_code_labelled_as_no_answer_is_queried(tmp_path):
    columns = {"pid": ["A", "B", "C"], "arm": [1, 1, 2], "hours": [7, 12, 3]}
    labels = {"hours": {12: "Don't know"}, "arm": {1: "Watch", 2: "Ring"}}
    saved(tmp_path / "data/w.sav", columns, variable_value_labels=labels)
    table = {"per_person": "w", "files": "w.sav", "features": "hours", "where": {"arm": "watch"}}
    with pytest.raises(InputError, match="does 12 mean no value"):
        Read(tmp_path, format="table", tables=table)
    study = Read(tmp_path, format="table", tables=table | {"missing": "Don't know"})
    assert study.daily["w_hours"].dropna().tolist() == [7]


@pytest.mark.parametrize("kind", WRITERS)
def test_a_damaged_file(tmp_path, kind):
    with pytest.raises(InputError, match="cannot be read"):
        Read(tmp_path, {f"phq9.{kind}": b"\0\1 no table" * 50})
