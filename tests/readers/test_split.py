"""A large file of everyone is parsed once and dealt into buckets, which changes no result."""

import numpy as np
import pandas as pd
import pytest

from moodtrace.errors import InputError
from moodtrace.readers.discovery import buckets
from moodtrace.readers.discovery.check import Findings
from moodtrace.readers.rows.stored import StoredRows
from moodtrace.readers.rows.tally import Tally
from moodtrace.readers.text import blocks, delimited
from readers.samples import at
from support import AsLogged

PEOPLE = [f"P{number}" for number in range(7)]
MINUTES = 90
TABLES = [
    {"stream": "steps", "files": "all.*", "columns": {"participant": "who", "steps": "paces"}},
    {"stream": "heart_rate", "files": "all.*", "columns": {"participant": "who", "bpm": "pulse"}},
]


def everyone():
    """Person n takes n + 1 steps a minute. The rows are shuffled; three are not to be used."""
    person, minute = np.divmod(np.arange(len(PEOPLE) * MINUTES), MINUTES)
    rows = pd.DataFrame(
        {
            "who": np.array(PEOPLE)[person],
            "timestamp": at("09:00") + 60_000 * minute,
            "paces": (person + 1).astype(str),
            "pulse": 60 + person,
        }
    )
    odd = rows[:3].assign(who=["stranger", "P1", "P2"], paces=["1", "many", "3"])
    return pd.concat([rows, odd]).sample(frac=1, random_state=0)


@pytest.fixture
def as_large(monkeypatch):
    monkeypatch.setattr(buckets, "LARGE_BYTES", 100)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 2000)


def read(folder, rows, kind="csv", people=None):
    if people is None:
        people = pd.DataFrame({"participant": PEOPLE, "exclude": [0] * 6 + [1]})
    content = rows.to_parquet() if kind == "parquet" else rows
    files = {f"all.{kind}": content, "participants.csv": people}
    source = {"format": "table", "participants": "participants.csv", "tables": TABLES}
    return AsLogged(
        folder, files, {"buckets": 3, "features": {"steps": {"min_hours": 1}}}, **source
    )


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_buckets_of_one_file_give_each_person_their_own_rows(tmp_path, request, kind):
    whole = read(tmp_path / "whole", everyone(), kind)
    request.getfixturevalue("as_large")
    split = read(tmp_path / "split", everyone(), kind)
    assert list(split.daily["steps_count"]) == [MINUTES * number for number in range(1, 7)]
    assert split.rows["", "steps", "participant is excluded"] == MINUTES
    assert split.rows["", "steps", "not a known participant"] == 1
    assert split.rows["P1", "steps", "unreadable steps"] == 1
    assert split.rows["P2", "steps", "duplicate"] == 1
    pd.testing.assert_frame_equal(split.daily, whole.daily)
    pd.testing.assert_series_equal(split.rows, whole.rows)
    assert len(list(split.folder.glob("stream/steps/?.pickle"))) == 3
    assert b"P6" not in (split.folder / "split/heart_rate+steps/0.pickle").read_bytes()


def test_each_row_is_cut_into_cells_once(tmp_path, as_large, monkeypatch):
    lines, grid = [], delimited._grid

    def counting(header, positions, body):
        lines.append(body.count("\n"))
        return grid(header, positions, body)

    monkeypatch.setattr("support.check_files", lambda inventory: Findings())
    monkeypatch.setattr(delimited, "_grid", counting)
    read(tmp_path, everyone())
    assert sum(lines) == len(everyone()) + len(PEOPLE)


def test_a_fault_of_one_stream_is_named_as_in_a_small_file(tmp_path, as_large, monkeypatch):
    monkeypatch.setattr("support.raise_all", lambda problems: None)
    with pytest.raises(InputError, match=r"all\.csv, row 2, column 'pulse': not a number"):
        read(tmp_path, everyone().assign(pulse="quick"))


@pytest.mark.parametrize("in_one_file", [False, True])
def test_a_job_is_told_only_of_its_own_peoples_places(tmp_path, as_large, in_one_file):
    """Everyone sits at their own place for three hours; only P0's is a gym."""
    hours = at("09:00") + 60_000 * np.arange(181)
    fixes = {
        name: pd.DataFrame({"timestamp": hours, "latitude": 50.5 + number, "longitude": 25})
        for number, name in enumerate(PEOPLE)
    }
    files = {f"{name}/locations.csv": own for name, own in fixes.items()}
    if in_one_file:
        files = {"locations.csv": pd.concat(fixes, names=["participant"]).reset_index(level=0)}
    kinds = ["gym"] + ["shop"] * 6
    places = {"participant": PEOPLE, "kind": kinds, "lat": 50.5 + np.arange(7), "lon": 25}
    config = {"buckets": 3, "features": {"location": {"min_hours": 0}}}
    study = AsLogged(tmp_path, files | {"places.csv": pd.DataFrame(places)}, config)
    assert list(study.daily["location_at_gym_minutes"]) == pytest.approx([180] + [0] * 6, abs=2)
    specs = [path.read_text() for path in tmp_path.glob("**/measure_sensor/**/location/*.json")]
    assert [spec.count("50.5") for spec in specs].count(0) == len(specs) - 1 > 0


def test_rows_long_after_a_persons_end_are_counted_and_not_stored(tmp_path, request):
    rows = everyone()
    rows = pd.concat([rows, rows.assign(timestamp=rows["timestamp"] + 3 * 86_400_000)])
    people = pd.DataFrame({"participant": PEOPLE, "end": "2024-03-04"})
    whole = read(tmp_path / "whole", rows, people=people)
    request.getfixturevalue("as_large")
    split = read(tmp_path / "split", rows, people=people)
    assert split.rows["P0", "steps", "after the end date"] == MINUTES
    pd.testing.assert_series_equal(split.rows, whole.rows)
    stored = StoredRows(split.folder / "split/heart_rate+steps/0.pickle")
    assert sum(len(part) for _, part in stored.rows("steps", "P0", Tally())) == MINUTES


def test_two_listed_people_with_alike_ids_may_be_in_different_buckets(tmp_path, monkeypatch):
    monkeypatch.setattr(buckets, "LARGE_BYTES", 1000)
    names = ["7", "07", "007", "0007"]
    assert len({buckets.bucket_of(name, 3) for name in names}) > 1
    rows = everyone().replace({"who": dict(zip(PEOPLE, names, strict=False))})
    zones = pd.DataFrame(
        {"participant": names, "timestamp": at("00:00"), "zone": "Europe/Helsinki"}
    )
    people = pd.DataFrame({"participant": names})
    files = {"all.csv": rows, "zones.csv": zones, "participants.csv": people}
    tables = [*TABLES, {"stream": "timezone", "files": "zones.csv"}]
    config = {"buckets": 3, "features": {"steps": {"min_hours": 1}}}
    study = AsLogged(
        tmp_path, files, config, format="table", participants="participants.csv", tables=tables
    )
    assert study.daily["steps_count"].droplevel("date")[names].tolist() == [
        MINUTES * number for number in range(1, 5)
    ]
