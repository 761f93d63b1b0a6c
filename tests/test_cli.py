"""`moodtrace init` and `moodtrace check`, and the reading of a config."""

import json
from pathlib import Path

import pytest

from moodtrace.cli import CONFIG
from moodtrace.config.load import load_study, read_yaml
from moodtrace.errors import InputError
from readers import test_formats as formats
from readers.samples import PHQ9, SCREEN, at, lines
from readers.test_oura import NIGHT, TRENDS
from support import HELSINKI, Read, command, write

GPS = lines("timestamp,latitude,longitude", (at("09:00"), 60, 25))
LAMP = {"timestamp": at("09:00"), "sensor": "lamp.gps", "data": {"latitude": 1, "longitude": 2}}
AWARE = {
    "participants.csv": "participant\nP01\nP02\n",
    "P01/screen.csv": SCREEN,
    "P01/phq9.csv": PHQ9,
}


def kept_rows(moodtrace, path, expected_format):
    assert f"format is {expected_format}" in moodtrace("init", path, "--timezone", HELSINKI)
    assert "No problems found" in moodtrace("check", "--quick")
    return Read(Path(), config=read_yaml(CONFIG)).rows[:, :, "kept"].sum()


@pytest.mark.parametrize(
    ("name", "files", "rows"),
    [
        ("aware", AWARE, 6),
        ("aware", {"P01/screen.csv": SCREEN}, 4),
        ("beiwe", {f"P01/gps/{formats.HOUR}": GPS}, 1),
        ("carat", {"samples.csv": formats.CARAT}, 6),
        ("mindlamp", {"P01.json": json.dumps([LAMP])}, 1),
        ("oura", {"P01/trends.csv": TRENDS}, 2),
        ("oura", {"P01/oura.json": json.dumps({"sleep": [NIGHT]})}, 1),
        ("redcap", {"a.csv": "id,redcap_event_name,phq2_date,phq2_total\n1,a,2024-03-04,2\n"}, 1),
        ("qualtrics", {"a.csv": formats.qualtrics((0, "P01", 0, 2)).replace("Q1", "phq2")}, 1),
        ("table", {"P01/track.csv": GPS, "watch.csv": "Id,Day,Steps\nP01,2024-03-04,5\n"}, 2),
    ],
)
def test_init_writes_a_working_config(moodtrace, name, files, rows):
    write("my données", files)
    assert kept_rows(moodtrace, "my données", name) == rows


@pytest.mark.parametrize(
    ("archive", "folder", "name"),
    [
        ("format_samples", "aware_niimpy", "aware"),
        ("format_samples", "beiwe_forest/poplar/test_data", "beiwe"),
        ("format_samples", "fitabase", "fitabase"),
        ("globem_sample", "INS-W-sample_2", "globem"),
        ("rapids_cases", "input", "rapids"),
        ("rapids_cases", "expected/android/phone_screen.csv", "table"),
    ],
)
def test_init_on_public_samples(moodtrace, outside_data, archive, folder, name):
    assert kept_rows(moodtrace, outside_data(archive) / folder, name) > 0


def test_init_asks_for_the_zone_and_keeps_an_analysis_with_nobody_in_a_comment(moodtrace):
    write("data", AWARE)
    assert "line 7: In which time zone" in moodtrace("init", "data")
    assert "#     outcome: {survey: phq9, cutoff: 10}" in CONFIG.read_text()
    assert "analyses" not in read_yaml(CONFIG)
    assert "exists already" in moodtrace("init", fails=True)


def test_init_looks_into_folders_and_asks_which_of_several_is_meant(moodtrace):
    calls = "pid,date,f_call:count:allday\na,2024-03-04,1\n"
    write("data", {"year1/FeatureData/call.csv": calls})
    moodtrace("init", "data", "--output", "one.yaml")
    assert read_yaml(Path("one.yaml"))["data"] == {"format": "globem", "path": "data/year1"}
    write("data", {"year2/FeatureData/call.csv": calls})
    moodtrace("init", "data")
    assert "data/year1 (globem); data/year2 (globem)" in moodtrace("check", fails=True)


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"notes.txt": "x"}, "format: table"),
        ({"features.csv": "f1,f2\n0.5,1.5\n2.5,1.1\n"}, "features.csv (no ids were found)"),
        ({f"P01/survey_answers/abc/{formats.HOUR}": formats.QUESTIONS}, "form: abc"),
    ],
)
def test_init_where_no_format_fits(moodtrace, files, advice):
    write("data", files)
    assert advice in moodtrace("init", "data", fails=True)


def test_check_says_what_was_found_and_left_out(moodtrace):
    files = AWARE | {
        "P01/screen.csv": SCREEN + "1709",
        "P09/screen.csv": SCREEN,
        "calls.csv": lines("timestamp,device_id,call_type,call_duration", (at("09:00"), "z", 1, 5)),
        "P01/trends.csv": TRENDS,
        "P02/trends.csv": "<html>403 Forbidden</html>",
    }
    write("data", files)
    sources = [{"format": name, "path": "data", "timezone": HELSINKI} for name in ("aware", "oura")]
    CONFIG.write_text(json.dumps({"name": "a", "data": sources}))
    said = moodtrace("check", fails=True)
    assert (
        "80% of 5 rows kept, 1 of 1 day usable\n    dropped: 1 row cut short\n    none for P02"
        in said
    )
    assert "Not in the participant table, so left out: P09" in said
    assert "1 row whose id or device is not in the participant table" in said
    assert "Not read, as their columns fit no table: data/P02/trends.csv\n" in said
    assert "data/P01/screen.csv, row 6: row cut short" in said
    assert sorted(path.name for path in Path().iterdir()) == ["data", CONFIG.name]


def test_the_command_as_a_user_runs_it(tmp_path):
    assert command(tmp_path, "moodtrace", "init").returncode == 0
    assert "No problems found" in command(tmp_path, "moodtrace", "check").stdout
    planned = command(tmp_path, "moodtrace", "run", "-n", "--configfile", CONFIG, "surveys").stdout
    assert "gather_surveys" in planned and "write_report" not in planned
    write(tmp_path, {CONFIG: "name: a\n\tseed: 1\n"})
    done = command(tmp_path, "moodtrace", "run", "--cores", 1)
    assert done.returncode == 1
    assert done.stdout.startswith("moodtrace: moodtrace.yaml, line 2: not valid YAML")


SOURCE = "name: a\ndata: {format: aware, path: x, %s}\n"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SOURCE % "timezon: UTC", "Did you mean 'timezone'"),
        (SOURCE % "start: 04/03/2024", "data.start: write the date as 2024-03-31"),
        (SOURCE % "path: y", "line 2.*'path' is given twice"),
        (SOURCE % "end: !!bool x", "not valid YAML"),
        ('name: "data\\trial"', "write paths with /"),
        ("name: &a [*a]", "refers to itself"),
        (ALIASES, "over 200,000 values"),
        ("#" * (2 << 20), "limit of 1 MB"),
        ("", "a config is a list of settings"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_config(tmp_path, text, message):
    write(tmp_path, {CONFIG: text})
    with pytest.raises(InputError, match=message):
        load_study([tmp_path / CONFIG])


def test_a_config_keeps_text_as_typed(tmp_path):
    text = (SOURCE % "participant: 007, tables: {stream: screen, values: {NO: off}}").encode(
        "utf-16"
    )
    write(tmp_path, {CONFIG: text})
    source = load_study([tmp_path / CONFIG]).data[0]
    assert (source.participant, source.tables[0].values) == ("007", {"NO": "off"})
