"""Actigraphs as studies have them: cut stamps, clocks that stay, typed diaries, failing sensors."""

import gzip

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import yaml

from device_files import actiware, agd, awd, cwa
from moodtrace.errors import InputError
from moodtrace.localtime import HOUR
from moodtrace.readers.notebook import read
from moodtrace.readers.text import blocks, typed_files
from support import HELSINKI, Read, ms, write
from wearables.test_scored_sleep import days, nights
from wearables.test_wrist import ENMO, GAIN, OFFSET, START, arm, daily


def table(times, counts, layout="%Y-%m-%d %H:%M:%S", **more):
    return pd.DataFrame({"timestamp": times.strftime(layout), "counts": counts, **more})


def frame(folder, files, stream="actigraphy", form="aware", **source):
    write(folder, files)
    source |= {"times_in": "local", "participants": "none"} if form == "aware" else {}
    (person,) = read(stream, format=form, path=folder, timezone=HELSINKI, **source)
    return person.frame


@pytest.mark.parametrize("seconds", [30, 15, 10])
@pytest.mark.parametrize("form", ["aware", "actigraph"])
def test_epochs_whose_seconds_were_cut_off_all_count(tmp_path, seconds, form):
    times = pd.date_range("2024-03-04 09:00:30", periods=200, freq=f"{seconds}s")
    rows = table(times, counts := np.arange(200) % 7 * 10, "%Y-%m-%d %H:%M")
    own = {"P.csv": rows.rename(columns={"counts": "Axis1"})}
    found = frame(tmp_path, {"P/actigraphy.csv": rows} if form == "aware" else own, form=form)
    assert found["counts"].tolist() == counts.tolist()
    assert (found["time"] - ms("2024-03-04 09:00:30")).tolist() == [
        1000 * seconds * n for n in range(200)
    ]


@pytest.mark.parametrize(("added", "more"), [(0, {}), (1, {"device": ["a", "b"] * 50})])
def test_copies_and_a_second_device_are_no_epochs(tmp_path, added, more):
    times = pd.date_range("2024-03-04 09:00", periods=50, freq="min").repeat(2)
    counts = np.arange(100) // 2 + added * (np.arange(100) % 2)
    rows = table(times, counts, "%Y-%m-%d %H:%M", **more)
    assert not (frame(tmp_path, {"P/actigraphy.csv": rows})["time"] % 60_000).any()


@pytest.mark.parametrize(("seconds", "total"), [(30, 50 * 90), (60, 50 * 50), (None, None)])
def test_two_rows_of_steps_a_minute_must_say_what_they_are(tmp_path, seconds, total):
    times = pd.date_range("2024-03-04 09:00", periods=50, freq="min").repeat(2)
    rows = pd.DataFrame({"timestamp": times.strftime("%F %H:%M"), "steps": [50, 40] * 50})
    config = {"features": {"steps": {"min_hours": 0}}}
    if seconds:
        study = Read(
            tmp_path, {"P/steps.csv": rows.assign(seconds=seconds)}, config, times_in="local"
        )
        assert study.daily["steps_count"].tolist() == [total]
    else:
        with pytest.raises(InputError, match="each minute has two rows"):
            Read(tmp_path, {"P/steps.csv": rows}, config, times_in="local")


@pytest.mark.parametrize("day", ["2024-03-30", "2024-10-26"])
@pytest.mark.parametrize("follows", [False, True], ids=["stays", "follows"])
@pytest.mark.parametrize("is_still", [False, True])
def test_rows_over_a_clock_change_are_a_minute_apart(tmp_path, day, follows, is_still):
    times = pd.date_range(f"{day} 22:00", periods=600, freq="min", tz=HELSINKI if follows else None)
    rows = table(times, 0 if is_still else np.arange(600))
    found = frame(tmp_path, {"P/actigraphy.csv": rows})
    assert found["time"].tolist() == (ms(f"{day} 22:00") + 60_000 * np.arange(600)).tolist()


def test_a_later_recording_has_the_clock_of_its_own_start(tmp_path):
    first, later = (
        pd.date_range(start, periods=600, freq="min")
        for start in ("2024-03-30 22:00", "2024-04-02")
    )
    rows = table(first.append(later), np.arange(1200)).sample(frac=1, random_state=0)
    time = frame(tmp_path, {"P/actigraphy.csv": rows})["time"]
    assert time[[599, 600]].tolist() == [ms("2024-03-31 08:59"), ms("2024-04-02")]


def test_steps_keep_the_clock_of_their_counts(tmp_path):
    rows = table(pd.date_range("2024-10-26", periods=4320, freq="min"), 500, steps=2)
    tables = [{"stream": each, "files": "{participant}.csv"} for each in ("actigraphy", "steps")]
    study = Read(tmp_path, {"P.csv": rows}, format="table", times_in="local", tables=tables)
    day = study.daily.loc["P", "2024-10-27"]
    assert [day["actigraphy_counts"], day["steps_count"]] == [1500 * 500, 1500 * 2]


@pytest.mark.parametrize("minutes", [2, 5])
def test_long_epochs_do_not_turn_sleep_into_time_not_worn(tmp_path, minutes):
    counts = np.where(days(3) == 500, 900, days(3)).reshape(-1, minutes).sum(axis=1)
    counts[(1440 + 600) // minutes : (1440 + 900) // minutes] = 3 * minutes
    times = pd.date_range("2024-03-04", periods=len(counts), freq=f"{minutes}min")
    study = Read(tmp_path, {"P/actigraphy.csv": table(times, counts)}, times_in="local")
    assert study.daily["actigraphy_worn_minutes"].tolist() == [1440, 1140, 1440]


@pytest.mark.parametrize(
    ("date_of", "row", "start", "end"),
    [
        ("morning", "22:30,07:10", "03-04 22:30", "03-05 07:10"),
        ("morning", "0:15,7.10", "03-05 00:15", "03-05 07:10"),
        ("morning", "12:30,6:00", "03-05 00:30", "03-05 06:00"),
        ("morning", "09:00,16:00", "03-05 09:00", "03-05 16:00"),
        ("evening", "10:30 pm,7:10am", "03-05 22:30", "03-06 07:10"),
        ("evening", "11:00,7:00", "03-05 23:00", "03-06 07:00"),
        ("evening", "24:00,0715", "03-06 00:00", "03-06 07:15"),
        ("evening", "12:30 AM,12:10 PM", "03-06 00:30", "03-06 12:10"),
    ],
)
def test_a_diary_of_times_of_day(tmp_path, date_of, row, start, end):
    files = {"P/sleep_diary.csv": f"date,bedtime,got up\n2024-03-05,{row}\n2024-03-09,23:00,\n"}
    tables = [{"stream": "sleep_diary", "date_of": date_of}]
    found = frame(tmp_path, files, "sleep_diary", tables=tables)
    assert found[["start", "time"]].to_numpy().tolist() == [
        [ms(f"2024-{start}"), ms(f"2024-{end}")]
    ]


def test_a_diarys_date_is_not_guessed(tmp_path):
    files = {"P/sleep_diary.csv": "date,start,end\n2024-03-05,23:00,07:00\n"}
    with pytest.raises(InputError, match=r"row 2, column 'start'.*date_of: morning"):
        frame(tmp_path, files, "sleep_diary")


def test_a_device_worn_only_in_bed_gives_the_diarys_nights():
    minute, counts = np.arange(4 * 1440), days()
    counts[(minute % 1440 >= 480) & (minute % 1440 < 1320)] = 0
    found = nights(counts, [(1440 * day - 90, 1440 * day + 450) for day in (1, 2)])
    np.testing.assert_array_equal(found.loc[1:3, "asleep_minutes"], [478, 478, np.nan])


def test_days_in_the_post_cost_no_night_of_wear():
    counts = np.append(np.tile(np.repeat([0, 200, 0], [480, 420, 540]), 3), days())
    assert nights(counts).loc[4:6, "asleep_minutes"].tolist() == [478] * 3


def test_one_long_run_costs_no_later_night():
    counts = days(6)
    counts[1440 + 600 : 1440 + 700] = 9000
    assert nights(counts).loc[3:5, "asleep_minutes"].tolist() == [478] * 3


@pytest.mark.parametrize(("count", "minutes"), [(65_535, 3), (21_000, 60)])
def test_a_counter_that_is_full_or_stuck_adds_nothing(tmp_path, count, minutes):
    counts = np.full(2880, 500)
    counts[2100 : 2100 + minutes] = count
    rows = table(pd.date_range("2024-03-04", periods=2880, freq="min"), counts)
    study = Read(tmp_path, {"P/actigraphy.csv": rows}, times_in="local")
    assert study.daily["actigraphy_mean_counts"].tolist() == [500, 500]
    assert study.rows["P", "actigraphy", "kept"] == 2880 - minutes


def test_a_night_does_not_make_its_day_usable(tmp_path):
    counts = days(3)[: 2 * 1440 + 540].astype(int)
    study = Read(tmp_path, {"P.awd": awd("2024-03-04", counts)}, format="actiwatch")
    assert study.daily.loc[("P", "2024-03-06"), "actigraphy_sleep_asleep_minutes"] == 478
    coverage = pd.read_parquet(study.folder / "coverage.parquet")
    assert coverage["has_features"].tolist() == [True, True, False]
    assert coverage["reason"].iloc[-1] == "not worn for enough of the day"


@pytest.mark.parametrize("flag", ["NaN", "17"])
def test_damage_does_not_make_actiwares_flag_the_counts(tmp_path, flag):
    counts = np.arange(100) + 5
    text = actiware(pd.date_range("2024-03-14", periods=100, freq="min"), counts)
    for count in (20, 30):
        text = text.replace(f'"0","{count}"', f'"{flag}","{count}"')
    found = frame(tmp_path, {"P.csv": text}, form="actiwatch")
    assert found["counts"].tolist() == [each for each in counts if each not in (20, 30)]


def test_an_awd_of_ten_seconds(tmp_path):
    found = frame(tmp_path, {"P.awd": awd("2024-03-04", [1, 2, 3], "C2")}, form="actiwatch")
    assert found["time"].diff().tolist()[1:] == [10_000] * 2


def test_the_epoch_in_a_files_name_is_no_part_of_the_id(tmp_path):
    names = ["P0160sec", "P02_15sec", "P03 (2024-03-11)10sec", "P115sec"]
    write(tmp_path, {f"{name}.agd": agd("2024-03-04", [1, 2]) for name in names})
    people = read("actigraphy", format="actigraph", path=tmp_path, timezone=HELSINKI)
    assert [each.participant for each in people] == ["P01", "P02", "P03", "P115sec"]


def test_a_stuck_axis_and_a_file_in_another_unit_are_dropped_and_counted(tmp_path):
    rows = arm().drop(columns="device").rename(columns={"time": "timestamp"})
    rows.loc[34 * 3600 : 35 * 3600 - 1, "x"] = 8
    rows.loc[48 * 3600 :, ["x", "y", "z"]] *= 9.81
    study = Read(tmp_path, {"P/wrist.parquet": rows.to_parquet()})
    assert study.daily["wrist_mean_enmo"].dropna().tolist() == pytest.approx([ENMO] * 2, abs=1)
    assert sorted(study.rows["P", "wrist"]) == [25 * 3600, 47 * 3600]


@pytest.mark.parametrize("value", [0, 0.5])
def test_an_axis_that_dies_for_some_hours_is_not_less_movement(value):
    rows = arm()
    rows.loc[34 * 3600 : 37 * 3600 - 1, "x"] = value
    day = daily(rows).iloc[1]
    assert day["mean_enmo"] == pytest.approx(ENMO, abs=1)
    assert day["worn_minutes"] == pytest.approx(21 * 60, abs=5)


def test_an_axis_that_stays_dead_gives_no_value_even_without_calibration():
    rows = arm(gain=1, offset=0)
    rows.loc[26 * 3600 :, "x"] = 0
    days = daily(rows, calibrate=False)
    assert days["mean_enmo"].dropna().tolist() == pytest.approx([ENMO], abs=1)


def _two_counters(second):
    """From 07:00 to 23:00 the wrist moves in 9 minutes of 10, and `second` gives the other's."""
    random = np.random.default_rng(0)
    awake = np.tile(np.arange(1440) // 60 % 23 >= 7, 2)
    wrist = awake * (random.random(2880) < 0.9) * random.integers(1, 3000, 2880)
    files = {"P/wrist.agd": agd("2024-03-04", wrist), "P/hip.agd": second(wrist, random)}
    return wrist, files


def test_counts_from_the_hip_and_the_wrist_are_not_mixed(tmp_path):
    wrist, files = _two_counters(
        lambda wrist, random: agd("2024-03-04", wrist // 4 * (random.random(2880) < 0.4))
    )
    with pytest.raises(
        InputError, match=r"hip.agd and .*wrist.agd are different recordings of 'P'"
    ):
        Read(tmp_path, files, format="actigraph")
    tables = [{"stream": "actigraphy", "files": "{participant}/*wrist*"}]
    study = Read(tmp_path, files, format="actigraph", tables=tables)
    assert study.daily["actigraphy_counts"].sum() == pytest.approx(wrist.sum(), rel=1e-3)


@pytest.mark.parametrize(
    "second",
    [
        lambda wrist, random: agd("2024-03-04", (wrist[:, None] + [0, 1]).ravel() // 2, seconds=30),
        lambda wrist, random: agd("2024-03-04", np.minimum(wrist, random.random(2880) < 0.03)),
    ],
    ids=["another export", "a spare that is bumped"],
)
def test_an_overlap_that_is_no_second_place_on_the_body_is_read(tmp_path, second):
    wrist, files = _two_counters(second)
    study = Read(tmp_path, files, format="actigraph")
    assert study.daily["actigraphy_counts"].sum() == pytest.approx(wrist.sum(), rel=1e-3)


def test_raw_samples_of_two_devices_are_refused_only_if_both_were_worn(tmp_path):
    def files(g, serial):
        return {f"P/{serial}.cwa": cwa("2024-03-04 07:00", g, serial=serial, hertz=12.5)}

    worn = arm(0.5, 12.5)[["x", "y", "z"]].to_numpy()[7 * 45_000 :]
    with pytest.raises(InputError, match="different recordings of 'P' over the same hours"):
        Read(tmp_path / "both", files(worn, 1) | files(worn[::-1], 2), format="axivity")
    on_a_shelf = np.tile([0, 0, 1.0], (3 * 45_000, 1))
    swapped = files(on_a_shelf, 1) | files(worn, 2)
    assert len(Read(tmp_path / "swap", swapped, format="axivity").daily) == 1


def restful():
    """By day, the arm moves for the last 5 minutes of each 15 and is otherwise still."""
    rows = arm(2)
    hour = (rows["time"] - START) / HOUR
    rest = (hour % 0.25 < 1 / 6) & (hour % 24 >= 7) & (hour % 24 < 23)
    rows.loc[rest, ["x", "y", "z"]] = np.array([0.6, 0, 0.8]) * GAIN + OFFSET
    return rows


RESTFUL_ENMO = 1000 * 5 * (0.03 + 0.03 + 0.2 + 1.5) / 60 / np.pi * 16 / 24


def test_a_device_that_sleeps_when_idle_gives_the_true_day():
    rows = restful()
    moves = rows[["x", "y", "z"]].diff().abs().max(axis=1).fillna(1) > 0.04
    day = daily(rows[moves.rolling(11, min_periods=1).max() > 0]).iloc[1]
    assert day["mean_enmo"] == pytest.approx(RESTFUL_ENMO, abs=1)
    assert day["mvpa_minutes"] == pytest.approx(16 * 5, abs=2)
    assert day["sleep_bedtime_minute"] == pytest.approx(-60, abs=1)


def test_the_gaps_of_a_schedule_are_not_taken_for_rest():
    rows = restful()
    day = daily(rows[(rows["time"] - START) % 30_000 < 10_000]).iloc[1]
    assert day["mean_enmo"] == pytest.approx(RESTFUL_ENMO, abs=1.5)


def test_init_asks_what_a_diarys_date_is(tmp_path, moodtrace):
    nights = "".join(f"P{n},2024-03-0{day},22:40,7:15\n" for n in (1, 2) for day in (5, 6, 7))
    files = {f"P{n}.agd": agd("2024-03-04", days()) for n in (1, 2)}
    write(tmp_path / "d", files | {"diary.csv": f"id,date,to bed,got up\n{nights}"})
    assert "Answer in `date_of: ???`" in moodtrace("init", "d", "--timezone", HELSINKI)


def test_the_flow_says_why_people_have_no_day(tmp_path, moodtrace):
    times, people = pd.date_range("2024-03-04", periods=2880, freq="min"), list("ABCDEFGHI")
    rows = pd.concat(
        table(times, 500 * (who != "G"), pid=who, sound=int(who != "H")) for who in people[:-1]
    )
    source = {"format": "table", "path": ".", "timezone": HELSINKI, "times_in": "local"}
    source["tables"] = [{"stream": "actigraphy", "files": "all.csv", "where": {"sound": 1}}]
    analysis = {"outcome": {"column": "score"}, "window": {"min_days": 1}, "models": []}
    study = yaml.safe_dump({"name": "s", "data": source, "analyses": {"a": analysis}})
    listed = pd.DataFrame({"id": people, "score": range(9)})
    write(tmp_path, {"all.csv": rows, "participants.csv": listed, "s.yaml": study})
    said = " ".join(moodtrace("check", "s.yaml").split())
    for why in ("left out by the value of sound", "no sensor data", "not worn for enough"):
        assert f"1 no usable day: {why}" in said


def test_a_long_sas_transport_file_is_read_in_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(typed_files, "_LONG_XPORT_BYTES", 0)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 32 * 40)
    counts = np.where(np.arange(101) == 7, np.nan, np.arange(101) % 3 * 1.5)
    rows = pd.DataFrame({"time": 1.7e9 + 60 * np.arange(101), "counts": counts})
    (tmp_path / "P").mkdir()
    pyreadstat.write_xport(rows, path := tmp_path / "P/actigraphy.xpt", file_format_version=5)
    assert frame(tmp_path, {})["counts"].tolist() == rows["counts"].dropna().tolist()
    files = {"P.gz": gzip.compress(path.read_bytes())}
    tables = [{"stream": "actigraphy", "files": "{participant}.gz"}]
    with pytest.raises(InputError, match="unpack it"):
        frame(tmp_path / "packed", files, form="table", tables=tables)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="cut short"):
        frame(tmp_path, {})
