"""Files as people save them, and files that cannot be read."""

import bz2
import gzip
import io
import lzma
import zipfile
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pytest

from moodtrace.errors import InputError
from moodtrace.readers.text.opening import MOST_BYTES
from readers.samples import DAY, PHQ9, SCREEN, at, lines, rows_of, screen
from support import Read, write

HEADER = "timestamp,double_latitude,double_longitude,accuracy"
TIMES = [at("09:00"), at("14:30")]
ROWS = [f"{TIMES[0]},60.1699,24.9384,12.5", f"{TIMES[1]},-33.8688,-70.6693,1250"]
CLEAN = lines(HEADER, *ROWS)
FIXES = [[TIMES[0], 60.1699, 24.9384, 12.5], [TIMES[1], -33.8688, -70.6693, 1250]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def fixes(folder, content, name="locations.csv", **source):
    rows = rows_of(folder, {f"P01/{name}": content}, "location", **source)
    return rows[["time", "latitude", "longitude", "accuracy"]].to_numpy().tolist()


def with_times(*times):
    return CLEAN.replace(str(TIMES[0]), times[0]).replace(str(TIMES[1]), times[1])


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/", "")
        archive.writestr("export/table.csv", data)
    return packed.getvalue()


COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
    "zip": zipped,
}
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "a point between thousands": EUROPEAN.replace("1250", "1.250"),
    "a comma between thousands": CLEAN.replace("1250", '"1,250"'),
    "tabs": CLEAN.replace(",", "\t"),
    "BOM": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank rows": lines("", HEADER, "", ROWS[0], ",,,", ROWS[1], " "),
    "title": "Export of 4 March, site 2\n\n" + CLEAN,
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "header case and spaces": lines(
        "TIMESTAMP , Double Latitude,double_longitude ,Accuracy", *ROWS
    ),
    "spaces": CLEAN.replace(",", " , "),
    "trailing comma": CLEAN.replace("\n", ",\n"),
    "trailing comma below the header": lines(HEADER, *(row + "," for row in ROWS)),
    "all quoted": lines(*('"' + row.replace(",", '","') + '"' for row in (HEADER, *ROWS))),
    "files joined": lines(HEADER, ROWS[0], HEADER, ROWS[1]),
    "remarks": lines(HEADER, "ms,deg,deg,m", ROWS[0], "# a, b, c, d, e", ROWS[1], "Total,1,1,1"),
    "typeset minus": CLEAN.replace("-", "\u2212"),
    "seconds": with_times(*(str(time // 1000) for time in TIMES)),
    "nanoseconds": with_times(*(f"{time}000000" for time in TIMES)),
    "ISO": with_times("2024-03-04T07:00:00Z", "2024-03-04 14:30:00.000+02:00"),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_clean_result(tmp_path, form):
    assert fixes(tmp_path, SAVED[form]) == FIXES


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compression(tmp_path, suffix):
    pack = COMPRESSORS[suffix]
    assert fixes(tmp_path, pack(CLEAN.encode()), f"Locations.CSV.{suffix}") == FIXES
    files = {
        f"participants.csv.{suffix}": pack(b"participant,device_id\nP01,d\n"),
        f"phq9.csv.{suffix}": pack(b"device_id,date,total\nd,2024-03-04,7\n"),
    }
    answers = rows_of(tmp_path, files, "phq9", "survey", participants=None)
    assert answers[["participant", "score:total"]].to_numpy().tolist() == [["P01", 7]]


@pytest.mark.parametrize(
    ("times", "setting"),
    [
        (("2024-03-04 09:00", "2024-03-04 14:30"), {"times_in": "local"}),
        (("2024-03-04 07:00", "2024-03-04 12:30"), {"times_in": "UTC"}),
        (("2024-03-04 02:00", "2024-03-04 7:30 AM"), {"times_in": "America/New_York"}),
        (("2024-03-04 09.00", "4.3.2024 14.30"), {"times_in": "local"}),
        (("4 Mar 2024 9:00", '"March 4, 2024 2:30 pm"'), {"times_in": "local"}),
        (("04/03/2024 07:00Z", "04/03/2024 12:30Z"), {"date_order": "day_first"}),
        (("3/4/24 07:00Z", "3/4/24 12:30Z"), {"date_order": "month_first"}),
        (("04-03-24 07:00Z", "04-03-24 12:30Z"), {"date_order": "day_first"}),
    ],
)
def test_an_ambiguous_time_names_the_setting_that_settles_it(tmp_path, times, setting):
    with pytest.raises(InputError, match=f"row 2, column 'timestamp'.*{next(iter(setting))}"):
        fixes(tmp_path, with_times(*times))
    assert fixes(tmp_path, with_times(*times), **setting) == FIXES


def test_an_ambiguous_mark_names_the_setting(tmp_path):
    text = EUROPEAN.replace("12,5", "12").replace("1250", "1.250")
    with pytest.raises(InputError, match=r"row 3, column 'accuracy'.*decimal: comma"):
        fixes(tmp_path, text)
    assert fixes(tmp_path, text, decimal="comma")[1][3] == 1250
    assert fixes(tmp_path, text, decimal="point")[1][3] == 1.25


def test_date_and_time_in_two_columns(tmp_path):
    text = with_times(f"{DAY},09:00", f"{DAY},14:30:00").replace("timestamp", "date,time")
    assert fixes(tmp_path, text, times_in="local") == FIXES


def test_a_date_deep_in_the_file_shows_the_order(tmp_path):
    rows = [f"03/04/2024 10:{n % 60:02}:{n // 60:02}Z,3" for n in range(2000)]
    rows[1000] = "03/13/2024 10:00Z,3"
    study = Read(tmp_path, {"P01/screen.csv": lines("timestamp,screen_status", *rows)})
    assert study.daily.dropna(how="all").index.tolist() == [("P01", DAY), ("P01", "2024-03-13")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_times("1.70954E+12", "1.70956E+12"), "a spreadsheet has rounded"),
        (with_times("morning", "noon"), "not a time"),
        (CLEAN.replace("double_latitude", "double_latitud"), "Did you mean 'double_latitud'"),
        (CLEAN.replace("accuracy", "double_latitude"), "both called"),
        (EUROPEAN.replace(";", ","), "more cells than the header"),
        (lines(HEADER, *[f"{TIMES[0]},24.9384,12.5"] * 5), "fewer cells than the header"),
        (lines(HEADER, ROWS[0] + ',"open', ROWS[1], ROWS[1]), "row 2: a quotation mark"),
        (lines(*ROWS), "no column 'timestamp'"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not a text table"),
    ],
)
def test_a_misread_file_is_refused_without_quoting_a_coordinate(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as caught:
        fixes(tmp_path, content)
    assert "9384" not in str(caught.value).replace(str(tmp_path), "")


@pytest.mark.parametrize("cell", ["60.169912", "+358 40 1234567", "ann@example.org", "ab12" * 10])
def test_a_message_quotes_no_coordinate_or_contact(tmp_path, cell):
    files = {
        "P01/phq9.csv": f"date,total\n{DAY},{cell}x\n",
        "P02/phq9.csv": f"date,total\n{cell}x,3\n",
        "P01/timezone.csv": f"timestamp,timezone\n0,{cell}\n",
    }
    with pytest.raises(InputError, match="3 problems") as caught:
        Read(tmp_path, files)
    assert cell[-7:] not in str(caught.value)


def test_all_damaged_files_are_named_before_any_job(tmp_path):
    many = [(at("00:00") + 1000 * n, 3) for n in range(3000)]
    zones = [(time, "Europe/Helsinki") for time, _ in many]
    zones[1500] = (at("12:00"), "Mars/Olympus")
    damaged = {
        "P01/screen.csv.gz": gzip.compress(screen(*many).encode())[:-20],
        "P02/screen.csv": "<html>403 Forbidden</html>",
        "P03/calls.xlsx": b"PK\x03\x04",
        "P04/screen.parquet": b"PAR1",
        "P05/timezone.csv": lines("timestamp,timezone", *zones),
        "P06/screen.csv": screen(*many, *((time + 1, "dim") for time, _ in many)),
        "P07/phq9.csv": f"date,total\n{DAY},28\n",
    }
    with pytest.raises(InputError, match="7 problems") as caught:
        Read(tmp_path, damaged | {"P08/screen.csv": SCREEN})
    assert all(name in str(caught.value) for name in damaged)
    assert not list(tmp_path.glob("job*"))


def test_limits(tmp_path):
    write(tmp_path, {"big/P01/screen.csv": SCREEN})
    with (tmp_path / "big/P01/screen.csv").open("ab") as sparse:
        sparse.truncate(MOST_BYTES + 1)
    with pytest.raises(InputError, match="limit of 16 GB"):
        rows_of(tmp_path / "big", {}, "screen")
    (tmp_path / "big/P01/screen.csv").unlink()
    bomb = gzip.compress(CLEAN.encode()) + gzip.compress((b" " * 1023 + b"\n") * (1 << 14)) * 100
    with pytest.raises(InputError, match="200 times its size"):
        fixes(
            tmp_path / "bomb",
            bomb,
            "locations.csv.gz",
        )
    with pytest.raises(InputError, match="million characters"):
        fixes(tmp_path / "line", CLEAN + "1" * (9 << 20))
    with pytest.raises(InputError, match="million characters"):
        fixes(tmp_path / "header", "x" * (2 << 20))


def test_parquet_times_with_a_zone(tmp_path):
    table = pd.read_csv(io.StringIO(CLEAN))
    table["timestamp"] = [datetime.fromtimestamp(time / 1000, UTC) for time in TIMES]
    assert fixes(tmp_path, table.to_parquet(), "locations.parquet") == FIXES


@pytest.mark.parametrize("source", [{}, {"decimal": "comma"}, {"missing": [-99]}])
def test_a_parquet_files_numbers_are_taken_as_they_are_stored(tmp_path, source):
    """As text, 60.125 would be sixty thousand under `decimal: comma`, and 0.1 would be rounded."""
    table = pd.read_csv(io.StringIO(CLEAN)).assign(
        double_latitude=[60.125, 0.1 + 0.2], accuracy=pd.array([0.1, 1250], "float32")
    )
    assert fixes(tmp_path, table.to_parquet(), "locations.parquet", **source) == [
        [TIMES[0], 60.125, 24.9384, 13421773 / 2**27],
        [TIMES[1], 0.1 + 0.2, -70.6693, 1250],
    ]


def test_a_code_for_no_value_is_found_in_single_precision(tmp_path):
    days = pd.date_range("2024-03-01", periods=12).date
    table = pd.DataFrame({"date": days, "kg": pd.array([70.5] * 11 + [999.9], "float32")})
    files = {"P01/weight.parquet": table.to_parquet()}
    tables = [{"daily": "weight", "files": "{participant}/weight.parquet"}]
    source = {"format": "table", "tables": tables}
    with pytest.raises(InputError, match=r"does 999\.9 mean no value"):
        rows_of(tmp_path, files, "weight", "daily", **source)
    rows = rows_of(tmp_path, files, "weight", "daily", **source, missing=[999.9])
    assert rows.filter(like="kg").dropna().to_numpy().ravel().tolist() == [70.5] * 11


def test_limits_of_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("moodtrace.readers.text.opening.MOST_ROWS_A_PERSON", 7)
    monkeypatch.setattr("moodtrace.readers.text.opening.MOST_CELLS", 5)
    monkeypatch.setattr("moodtrace.readers.text.files.MOST_WHOLE_BYTES", 50)
    files = {"P01/screen.csv": SCREEN, "P01/screen.tsv": SCREEN, "P01/phq9.csv": PHQ9}
    with pytest.raises(InputError, match="rows of screen for one person"):
        rows_of(tmp_path, files, "screen")
    with pytest.raises(InputError, match="a file that is read whole"):
        rows_of(tmp_path, {}, "phq9", "survey")
    with pytest.raises(InputError, match="cells for a table"):
        fixes(tmp_path / "wide", pd.read_csv(io.StringIO(CLEAN)).to_parquet(), "locations.parquet")


def test_an_endless_line_is_refused_before_it_is_read(tmp_path):
    write(tmp_path, {"P01/screen.csv": SCREEN, "P01/phq9.csv": PHQ9})
    for name, kind in (("screen", "stream"), ("phq9", "survey")):
        with (tmp_path / f"P01/{name}.csv").open("ab") as sparse:
            sparse.truncate(MOST_BYTES)
        with pytest.raises(InputError, match="a line is over the limit"):
            rows_of(tmp_path, {}, name, kind)
