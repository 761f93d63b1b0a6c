"""The participant table, and ids."""

import pytest

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.readers.discovery.inventory import take_inventory
from moodtrace.surveys.scales import SCALES
from readers.samples import DAY, EVENTS, PHQ9, SCREEN, at, lines, reasons, scores, screen, unlocks
from support import Read, write


def attributes(folder, table, **source):
    write(folder, {"participants.csv": table, "P01/screen.csv": SCREEN})
    return take_inventory([Source(format="aware", path=str(folder), **source)], SCALES).attributes


def test_start_and_end_are_whole_local_days(tmp_path):
    times = [at("23:59", "2024-03-03"), at("00:00"), at("23:59"), at("00:00", "2024-03-05")]
    events = screen(*((time, 3) for time in times))
    files = {
        "participants.csv": f"participant,start,end\nP01,{DAY},{DAY}\nP02,,\n",
        "P01/screen.csv": events,
        "P01/phq9.csv": PHQ9,
        "P02/screen.csv": events,
    }
    study = Read(tmp_path, files, start="2024-03-05")
    assert reasons(study, "screen") == {
        "before the start date": 1,
        "kept": 2,
        "after the end date": 1,
    }
    assert reasons(study, "screen", "P02") == {"before the start date": 3, "kept": 1}
    assert scores(study) == {("P01", DAY): 10}


def test_an_excluded_id_leaves_every_table(tmp_path):
    files = {
        "participants.csv": "participant,device_id,exclude,age\nP01,a,,30\nGONE,b,Yes,40\n",
        "GONE/calls.csv": b"\x00damaged",
        "screen.csv": lines(
            "timestamp,device_id,screen_status",
            *((at(time), device, code) for time, code in EVENTS for device in "ab"),
        ),
        "phq9.csv": f"participant,date,total\nP01,{DAY},3\nGONE,{DAY},20\n",
    }
    study = Read(tmp_path, files)
    assert scores(study) == {("P01", DAY): 3}
    assert reasons(study, "screen", "") == {"participant is excluded": 4}
    logs = "".join(path.read_text() for path in tmp_path.glob("job*/log"))
    assert "GONE" not in study.daily.to_csv() + study.rows.to_csv() + logs
    assert list(attributes(tmp_path / "data", files["participants.csv"])) == ["P01"]


@pytest.mark.parametrize("name", ["007", "NA", "1e5", "Zoë Ö", "#12", "<b>x", "$(x) ;", "=1+1"])
def test_ids_stay_text(tmp_path, name):
    files = {
        "participants.csv": f"participant,age\n{name},30\n",
        f"{name}/screen.csv": SCREEN,
        "phq9.csv": f"participant,date,total\n{name},{DAY},3\n",
    }
    study = Read(tmp_path / "my étude", files)
    assert unlocks(study, name) == (2, 15)
    assert scores(study) == {(name, DAY): 3}


@pytest.mark.parametrize("table", [True, False])
@pytest.mark.parametrize(("folder", "written"), [("007", "7"), ("P01", "p01"), ("7", "7.0")])
def test_one_person_spelled_two_ways_is_refused(tmp_path, folder, written, table):
    files = {
        f"{folder}/screen.csv": SCREEN,
        "phq9.csv": f"participant,date,total\n{written},{DAY},3\n",
    }
    files |= {"participants.csv": f"participant\n{folder}\n"} if table else {}
    with pytest.raises(InputError, match="Write the id the same way"):
        Read(tmp_path, files)


def test_like_ids_in_one_table_are_two_people(tmp_path):
    study = Read(tmp_path, {"007/screen.csv": SCREEN, "7/screen.csv": screen(*EVENTS[:2])})
    assert (unlocks(study, "007"), unlocks(study, "7")) == ((2, 15), (1, 10))


@pytest.mark.parametrize(
    "table",
    [
        "participant,age,income\nP01,34,2500.5\n",
        "Participant ;Age (years);Income\r\nP01;34;2.500,5\r\n;;\r\n",
        'Enrolment\n\nid,age,income\n,years,EUR\n# left, moved, away, early\nP01,34,"2,500.5"\n',
        "```\nparticipant,age,income\nP01,34,2500.5\nTotal,34,2500.5\n```\n",
    ],
)
def test_the_table_as_people_save_it(tmp_path, table):
    assert attributes(tmp_path, table) == {"P01": {"age": 34, "income": 2500.5}}


def test_columns_under_other_names(tmp_path):
    settings = {"file": "participants.csv", "columns": {"participant": "code", "exclude": "out"}}
    table = "code,out,diagnosis\nP01,0,None\nP02,1,MDD\n"
    assert attributes(tmp_path, table, participants=settings) == {"P01": {"diagnosis": "none"}}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("participant,exclude\nP01,maybe\n", "row 2, column 'exclude'.*neither yes nor no"),
        ("participant,exlude\nP01,yes\n", "meant to be 'exclude'"),
        ("participant,timezone\nP01,Europe/Helsinky\n", "Did you mean 'Europe/Helsinki'"),
        ("participant,start,end\nP01,2024-03-04,2024-03-01\n", "end is before the start"),
        ("participant,start\nP01,03/04/2024\n", "date_order"),
        ("participant,age\nP01,30\nP01,31\n", "earlier row that differs"),
        ("participant,device_id\nP01,a\nP02,a\n", "'P01' has this device too"),
        ("participant,age\nP01,30\n,31\n", "row 3.*id is empty"),
        ("participant\nZoë\n".encode("cp1252"), "encoding: windows-1252"),
        ("participant\n" + "x" * 201, "over 200 characters"),
        ("", "no column 'participant'"),
    ],
)
def test_faults_in_the_table(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        attributes(tmp_path, table)


def test_sources_must_agree_on_the_dates(tmp_path):
    write(tmp_path, {"screen.csv": SCREEN})
    sources = [Source(format="aware", path=str(tmp_path), end=day) for day in (DAY, "2024-04-01")]
    with pytest.raises(InputError, match="different values of end"):
        take_inventory(sources, SCALES)
