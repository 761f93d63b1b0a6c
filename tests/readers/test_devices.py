"""Actigraphs' own files: their values and clocks, whose they are, and what damage does."""

import gzip

import numpy as np
import pandas as pd
import pytest

from device_files import NAME, actilife, actiware, agd, awd, cwa, geneactiv
from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.localtime import HOUR, MINUTE
from moodtrace.readers.discovery.buckets import readings
from moodtrace.readers.discovery.check import check_files
from moodtrace.readers.discovery.inventory import take_inventory
from moodtrace.readers.discovery.patterns import Finder
from moodtrace.readers.discovery.recognise import recognise
from moodtrace.readers.file_sets import open_reading
from moodtrace.readers.formats import geneactiv as geneactiv_format
from moodtrace.readers.rows import pieces
from moodtrace.readers.streams import read_people_data
from moodtrace.surveys.scales import SCALES
from support import HELSINKI, ms, write

START = "2024-03-04 09:00"
G = np.random.default_rng(1).uniform(-1.9, 1.9, (3600, 3)) * np.resize([1, 1, 4], 3600)[:, None]
FILES = {
    "P1.agd": ("actigraph", agd(START, np.arange(400), np.arange(400))),
    "P1.csv": ("actigraph", actilife([f"{n},1,2,3" for n in range(40)]).encode()),
    "P1.AWD": ("actiwatch", awd(START, range(40)).encode()),
    "P2.csv": (
        "actiwatch",
        actiware(pd.date_range("2024-03-14", periods=40, freq="min"), range(40)).encode(),
    ),
    "P1.cwa": ("axivity", cwa(START, G)),
    "P1.bin": ("geneactiv", geneactiv(START, G)),
}


def inventory_of(folder, files, form, **more):
    write(folder, files)
    source = {"format": form, "path": str(folder), "timezone": HELSINKI} | more
    return take_inventory([Source.model_validate(source)], SCALES)


def read(folder, files, form, stream=None, reduce=None, **more):
    """The first person's rows, and the tally."""
    inventory = inventory_of(folder, files, form, **more)
    key = "stream", stream or ("actigraphy" if form.startswith("acti") else "wrist")
    own, beside = open_reading(readings(inventory, key, (), 1)[0])
    people = list(read_people_data(own, beside, reduce))
    return people[0].frame if people else None, own.tally


@pytest.mark.parametrize(
    ("name", "content", "step"),
    [
        ("P1.cwa", cwa(START, G), 1 / 64),
        ("P1.cwa", cwa(START, G, gyroscope=True), 1 / 4096),
        ("P1.CWA.gz", gzip.compress(cwa(START, G)), 1 / 64),
        ("P1.bin", geneactiv(START, G), 1 / 250),
        ("P1.bin", geneactiv(START, G).replace(b"\r", b"").replace(b"100.0", b"100,0"), 1 / 250),
    ],
    ids=["ax3", "ax6", "gzip", "geneactiv", "decimal_comma"],
)
def test_raw_samples_come_back_as_they_were_written(tmp_path, monkeypatch, name, content, step):
    monkeypatch.setattr(geneactiv_format, "CHUNK_BYTES", 9001)
    rows, tally = read(tmp_path, {name: content}, "geneactiv" if "bin" in name else "axivity")
    np.testing.assert_allclose(rows[["x", "y", "z"]], G, atol=0.501 * step)
    np.testing.assert_allclose(rows["time"] - ms(START), 10 * np.arange(3600), atol=1)
    assert not tally.counts


def test_samples_follow_the_clock_and_not_the_nominal_rate(tmp_path):
    rows, _ = read(tmp_path, {"P1.cwa": cwa(START, G, true_hertz=97)}, "axivity")
    np.testing.assert_allclose(rows["time"] - ms(START), np.arange(3600) / 0.097, atol=45)
    assert (np.diff(rows["time"]) <= 11).all()


def test_damaged_blocks_are_counted_and_placed(tmp_path):
    content = bytearray(cwa(START, G)[:-100])
    content[1024 + 2 * 512 + 99] ^= 1
    rows, tally = read(tmp_path, {"P1.cwa": bytes(content)}, "axivity")
    assert len(rows) == 3600 - 240
    assert tally.by_reason() == {"damaged in the device's file": 120, "the file is cut short": 120}
    assert "P1.cwa, block 3: damaged" in tally.places[0]


def test_damaged_pages_are_counted(tmp_path):
    pages = geneactiv(START, G)[: -2 - 12 * 100].split(b"Recorded Data")
    pages[2] = pages[2][:-9] + b"?" + pages[2][-8:]
    pages[5] = pages[5].replace(b"Page Time:2024", b"Page Time:2029")
    pages[8] = pages[8][:1000]
    rows, tally = read(tmp_path, {"P1.bin": b"Recorded Data".join(pages)}, "geneactiv")
    kept = np.setdiff1d(np.arange(3500), 300 * np.array([[1], [4], [7]]) + np.arange(300))
    np.testing.assert_allclose(rows["x"], G[kept, 0], atol=0.003)
    assert tally.by_reason() == {"damaged in the device's file": 900, "the file is cut short": 100}


@pytest.mark.parametrize("name", FILES)
def test_no_damage_gives_a_traceback_or_a_name(tmp_path, name):
    form, whole = FILES[name]
    random = np.random.default_rng(0)
    cuts = [0, 1, *random.integers(0, len(whole), 8), *random.integers(0, 1500, 8)]
    changed = np.tile(np.frombuffer(whole, np.uint8), (12, 1))
    changed[np.arange(12), random.integers(0, min(len(whole), 3000), (6, 12))] = random.integers(
        0, 256, (6, 12)
    )
    for content in [*(whole[:cut] for cut in cuts), *map(bytes, changed), random.bytes(3000)]:
        try:
            rows, tally = read(tmp_path, {name: content}, form)
            said = f"{tally.places} {rows.attrs}"
        except InputError as error:
            assert str(tmp_path) in (said := str(error))
        assert NAME not in said and "1980" not in said


@pytest.mark.parametrize(
    "content",
    [
        actilife(["5,1,2,7", "6,1,2,8", "0,1,2,9"]),
        actilife(["5,7", "6,8", "0,9"], mode=1),
        actilife(["5;1;2;7;0", "6;1;2;8;0", "0;1;2;9;0"], "04.03.2024", "05.03.2024", "dd.MM.yyyy"),
        actilife(["5,1,2,7", "6,1,2,8", "0,1,2,9"], "03-04-2024", "03-19-2024", "dd/MM/yyyy"),
        actilife([f"3/4/2024,09:0{n}:00,{c},1,2,{7 + n}" for n, c in enumerate((5, 6, 0))]),
        actilife(["Axis1,VM,Steps", '5,"1,5",7', '6,"1,5",8', "0,0,9"]),
        "TimeStamp,steps,axis1\n"
        + "".join(f"2024-03-04T09:0{n}:00Z,{7 + n},{c}\n" for n, c in enumerate((5, 6, 0))),
        agd(START, [5, 6, 0], [7, 8, 9]),
    ],
    ids=["bare", "one_axis", "german", "wrong_order", "timed", "titled", "no_header", "agd"],
)
def test_each_form_of_actigraph_file(tmp_path, content):
    files = {"P1.agd" if isinstance(content, bytes) else "P1.csv": content}
    counts, steps = (
        read(tmp_path, files, "actigraph", name)[0] for name in ("actigraphy", "steps")
    )
    assert (counts["counts"].tolist(), steps["steps"].tolist()) == ([5, 6, 0], [7, 8, 9])
    assert counts["time"].tolist() == [ms(START) + n * MINUTE for n in range(3)]
    assert set(counts["seconds"]) == {60}


def test_seconds_that_a_spreadsheet_cut_off_are_put_back(tmp_path):
    rows = ["Date,Time,Axis1", *(f"3/4/2024,9:0{n // 4},{n}" for n in range(12))]
    found, _ = read(tmp_path, {"P1.csv": actilife(rows, epoch="00:15")}, "actigraph")
    assert (found["time"] - ms(START)).tolist() == list(range(0, 180_000, 15_000))


def test_a_bad_row_keeps_its_place_in_time(tmp_path):
    content = actilife(["5,1,2,7", "x,1,2,8", "6,1,2,9", "12,1"]).rstrip()
    rows, tally = read(tmp_path, {"P1.csv": content}, "actigraph")
    assert dict(zip(rows["time"] - ms(START), rows["counts"], strict=True)) == {0: 5, 120_000: 6}
    assert tally.by_reason() == {"damaged in the device's file": 1, "the file is cut short": 1}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("P1.csv", actilife(["0.1,0.2,0.9"], epoch="00:00"), "raw acceleration, not epochs"),
        ("P1.csv", actilife(["5,1,2,7"], stated=""), "day or the month first"),
        ("P1.csv", actilife([]), "no epochs"),
        ("P1.agd", agd(START, np.arange(900))[:-5000], "damaged, cut short"),
        ("P1.awd", awd(START, [1, 2], code=7), "line 4: the epoch's code"),
        ("P1.awd", awd("2000-01-01", [1, 2]), "The clock was not set"),
        ("P1.awd", awd(START, ["a"] * 9), "row 8: .* 100% of the rows"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, name, content, message):
    inventory = inventory_of(
        tmp_path, {name: content}, "actiwatch" if "awd" in name else "actigraph"
    )
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        raise InputError(*check_files(inventory).problems)


def test_a_file_that_is_no_export_is_named_as_unread(tmp_path):
    files = {"A.csv": "sep=,\n" + actilife(["1,2,3"], mode=12), "B.csv": ""}
    assert inventory_of(tmp_path, files, "actigraph").unread == {str(tmp_path / "B.csv")}


def test_only_devices_that_counted_steps_give_them(tmp_path):
    files = {"A.agd": agd(START, [1]), "B.csv": actilife(["1,2,3"], mode=12)}
    assert inventory_of(tmp_path, files, "actigraph").names("stream") == ["actigraphy"]


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"layout": "%m/%d/%Y|%I:%M:%S %p", "senses_wrist": False},
        {"layout": "%d.%m.%Y|%H:%M", "separator": ";"},
        {"layout": "%Y/%m/%d|%p %I:%M:%S"},
    ],
)
def test_actiware_in_any_language(tmp_path, how):
    # Midnight shows which of 3 and 4 is the day.
    times = pd.date_range("2024-03-04 23:58", periods=16, freq="30s")
    content = actiware(times, [None, *range(15)], **how)
    content = content.replace('"AM ', '"上午 ').replace('"PM ', '"下午 ')
    rows, tally = read(tmp_path, {"P1.csv": content}, "actiwatch")
    assert rows["counts"].tolist() == list(range(15)) and set(rows["seconds"]) == {30}
    assert rows["time"].tolist() == [ms(each) for each in times[1:]]
    assert tally.by_reason() == {"the watch marks it as off the wrist or excluded": 1}


def test_awd_with_light_and_markers(tmp_path):
    rows, _ = read(tmp_path, {"P1.awd": awd(START, ["5 , 1,50", "6 M", "7M"], 2)}, "actiwatch")
    assert rows["counts"].tolist() == [5, 6, 7]
    assert rows["time"].iloc[-1] == ms(START) + MINUTE


@pytest.mark.parametrize("day", ["2024-03-31", "2024-10-27"])
@pytest.mark.parametrize("kind", ["agd", "awd", "csv"])
def test_a_device_keeps_its_clock_over_a_change_of_time(tmp_path, day, kind):
    counts, shown = np.arange(360), pd.date_range(day, periods=360, freq="min", tz=HELSINKI)
    content = {"agd": agd(day, counts), "awd": awd(day, counts), "csv": actiware(shown, counts)}
    form = "actigraph" if kind == "agd" else "actiwatch"
    rows, _ = read(tmp_path, {f"P1.{kind}": content[kind]}, form)
    assert rows["time"].tolist() == list(ms(day) + MINUTE * counts)


@pytest.mark.parametrize(
    ("name", "content", "more", "utc_hour"),
    [
        ("P1.cwa", cwa("2024-04-02 09:00", G), {}, 6),
        ("P1.cwa", cwa("2024-04-02 09:00", G, set_at="2024-03-28"), {}, 7),
        ("P1.cwa", cwa("2024-04-02 09:00", G), {"times_in": "UTC"}, 9),
        ("P1.bin", geneactiv("2024-04-02 09:00", G, zone="-05:00"), {}, 14),
        ("P1.bin", geneactiv("2024-04-02 09:00", G, zone="+02:00"), {}, 6),
    ],
    ids=["local", "set_in_winter", "named_zone", "stated_offset", "offset_of_winter"],
)
def test_which_zone_a_clock_was_set_to(tmp_path, name, content, more, utc_hour):
    rows, _ = read(tmp_path, {name: content}, FILES[name][0], **more)
    assert rows["time"].iloc[0] == ms("2024-04-02", "UTC") + utc_hour * HOUR


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (["A.agd", "B (2024-03-05)60sec.agd"], "AB"),
        (["A/first.agd", "A/second.agd", "B/first.agd"], "AB"),
        ([f"{who}/visit{n}.agd" for who in "ABCDE" for n in range(4)], "ABCDE"),
        ([f"control/{who}.agd" for who in "ABCD"] + ["patient/E.agd"], "ABCDE"),
    ],
)
def test_whose_file_it_is(tmp_path, names, people):
    inventory = inventory_of(tmp_path, dict.fromkeys(names, agd(START, [1])), "actigraph")
    assert {raw.participant for raw, _ in inventory.raw_files()} == set(people)


def test_a_pattern_for_the_counts_holds_for_the_steps(tmp_path):
    tables = [{"stream": "actigraphy", "files": "{participant}_hip.agd"}]
    inventory = inventory_of(
        tmp_path, {"A_hip.agd": FILES["P1.agd"][1]}, "actigraph", tables=tables
    )
    assert [(raw.participant, table.name) for raw, table in inventory.raw_files()] == [
        ("A", "actigraphy"),
        ("A", "steps"),
    ]


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_recognised_beside_other_tables(tmp_path, name):
    others = {"scores.csv": "id,date,total\nP1,2024-03-04,3\n", "log.bin": b"\0\1"}
    write(tmp_path, {name: FILES[name][1], **others, "all.csv": "id,timestamp,axis1\nP1,1,2\n"})
    (found,) = recognise(tmp_path, Finder())
    assert (found.source["format"], found.files) == (FILES[name][0], {str(tmp_path / name)})


def test_pieces_hold_the_rows_that_a_whole_reading_does(tmp_path, monkeypatch):
    """Local times over the repeated hour, copies, two devices, and a limit on the days."""
    monkeypatch.setattr(pieces, "PIECE_ROWS", 50)
    local = pd.date_range("2024-10-26 20:00", periods=2000, freq="min", tz=HELSINKI)
    rows = pd.DataFrame(
        {"time": local.tz_localize(None), "x": np.arange(2000) / 1e3, "y": 0, "z": 1}
    )
    old, new = rows.assign(device_id="z"), rows[900:1000].assign(device_id="a", y=1)
    files = {"P1/wrist.csv": pd.concat([old, old[1200:1300], new[::-1]])}
    given = {"participants": "none", "times_in": "local", "first_days": "2"}
    sizes = []

    def reduce(frames, clock):
        return pd.concat([sizes.append(len(each)) or each for each in frames], ignore_index=True)

    found, tally = read(tmp_path, files, "aware", reduce=reduce, **given)
    assert max(sizes) <= 240
    # Four hours, and then a day of 25.
    assert found["time"].tolist() == [ms(local[0], None) + n * MINUTE for n in range(29 * 60)]
    assert found["device"].tolist() == [0] * 900 + [1] * 100 + [0] * 740
    assert tally.by_reason() == {
        "after the first days": 260,
        "duplicate": 100,
        "a newer device was reporting": 100,
    }
    pd.testing.assert_frame_equal(found, read(tmp_path, files, "aware", **given)[0])


def test_two_downloads_of_one_device_count_once(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_ROWS", 50)
    whole = cwa("2024-03-04 09:59:41", G)
    files = {"P1/early.cwa": whole[: 1024 + 20 * 512], "P1/late.cwa": whole}
    rows, tally = read(tmp_path, files, "axivity", reduce=lambda each, clock: pd.concat(each))
    assert len(rows) == 3600 and rows["time"].is_monotonic_increasing
    assert tally.by_reason() == {"duplicate": 2400}
