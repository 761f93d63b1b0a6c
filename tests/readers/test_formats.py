"""Beiwe, mindLAMP, REDCap, Qualtrics, GLOBEM and Carat."""

import json

import pytest

from moodtrace.errors import InputError
from readers.samples import DAY, at, lines, reasons, rows_of, scores, unlocks
from support import Read

HOUR = "2024-03-04 07_00_00+00_00.csv"
QUESTIONS = "question id,question type,question text,question answer options,answer"
OPTIONS = "[Not at all;Several days;More than half the days;Nearly every day]"


def test_beiwe_streams(tmp_path):
    def events(header, *rows):
        return lines(
            f"timestamp,UTC time,{header}", *((at(time), "", *rest) for time, *rest in rows)
        )

    files = {
        f"and/power_state/{HOUR}": events(
            "event", ("09:50", "Screen turned on"), ("09:55", "Power connected")
        ),
        "and/power_state/2024-03-04 08_00_00+00_00.csv": events(
            "event", ("10:05", "Screen turned off")
        ),
        f"and/calls/{HOUR}": events(
            "hashed phone number,call type,duration in seconds",
            ("09:00", "x", "Outgoing Call", 42),
            ("09:30", "y", "Missed Call", 0),
        ),
        f"and/texts/{HOUR}": events(
            "hashed phone number,sent vs received,message length,time sent",
            ("09:00", "x", "sent SMS", 5, 1),
        ),
        f"ios/power_state/{HOUR}": events(
            "event,level", ("09:00", "Unlocked", 1), ("09:01", "Full", 1), ("09:03", "Locked", 1)
        ),
        f"ios/gps/{HOUR}": events("latitude,longitude,altitude,accuracy", ("09:00", 60, 25, 3, 8)),
    }
    study = Read(tmp_path, files, format="beiwe")
    assert (unlocks(study, "and"), unlocks(study, "ios")) == ((1, 15), (1, 3))
    names = ["calls_outgoing_seconds", "calls_missed_count", "messages_sent_count"]
    assert study.daily.loc[("and", DAY), names].tolist() == [42, 1, 1]
    fix = rows_of(tmp_path / "data", {}, "location", format="beiwe")
    assert fix[["latitude", "longitude", "accuracy"]].to_numpy().tolist() == [[60, 25, 8]]


@pytest.mark.parametrize("items", [[], ["q1", "Question 2"]])
def test_beiwe_surveys(tmp_path, items):
    def submission(*answers):
        rows = [
            (f"q{n}", "Radio Button Question", f"Question {n}", OPTIONS, answer)
            for n, answer in enumerate(answers, start=1)
        ]
        return lines(QUESTIONS, "q0,info_text_box,Welcome,,", *rows)

    files = {
        # 23:30 UTC is the next day in Helsinki.
        "P01/survey_answers/abc/2024-03-03 23_30_00+00_00.csv": submission("Several days", 3),
        "P01/survey_answers/abc/2024-03-10 10_00_00+00_00.csv": submission(1, "NOT_PRESENTED"),
        "P01/survey_answers/other/2024-03-11 10_00_00+00_00.csv": submission(0, 0, 0),
    }
    entry = {"survey": "phq2", "form": "abc", "items": items}
    study = Read(tmp_path, files, format="beiwe", tables=entry)
    assert scores(study, "phq2") == {("P01", DAY): 4}
    assert reasons(study, "phq2") == {"kept": 1, "items skipped": 1}


def test_mindlamp(tmp_path):
    def event(time, sensor, **data):
        return {"timestamp": at(time), "sensor": f"lamp.{sensor}", "data": data}

    events = [
        event("09:07", "device_state", value=1, representation="screen_off"),
        event("09:02", "steps", value=30),
        event("09:00", "device_state", value=3, representation="unlocked"),
    ]
    flat = [{"timestamp": each["timestamp"], **each["data"]} for each in events]
    files = {
        "P01.json": json.dumps({"data": events}),
        "P02/events.jsonl": "\n".join(map(json.dumps, flat)),
        "P03.json": json.dumps([event("09:00", "gps", latitude=60.5, longitude=25, accuracy=5)]),
        "P04.json": "[]",
    }
    study = Read(tmp_path, files, format="mindlamp")
    assert unlocks(study) == unlocks(study, "P02") == (1, 7)
    assert study.rows.to_dict() == {
        ("P01", "screen", "kept"): 2,
        ("P02", "screen", "kept"): 2,
        ("P03", "location", "kept"): 1,
    }
    numbers_only = {"P04.json": json.dumps([event("09:00", "screen_state", value=0)])}
    with pytest.raises(InputError, match="map it with `values`"):
        Read(tmp_path, numbers_only, format="mindlamp")


REDCAP = lines(
    "study_no,redcap_event_name,consent_timestamp,consent_complete,"
    "mood_timestamp,phq2_1,phq2_2,mood_complete,total",
    "007,base_arm_1,2024-01-01 10:00:00,2,2024-03-04 15:52:43,1,2,2,55",
    "007,week2_arm_1,,,2024-03-18 09:00:00,0,1,2,",
    "008,base_arm_1,2024-01-02 10:00:00,2,[not completed],3,,0,",
)


def test_redcap(tmp_path):
    study = Read(tmp_path, {"export.csv": REDCAP}, format="redcap", times_in="local")
    assert scores(study, "phq2") == {("007", DAY): 3, ("007", "2024-03-18"): 1}
    assert study.surveys["phq2"]["wave"].tolist() == ["base_arm_1", "week2_arm_1"]
    assert list(study.surveys) == ["phq2"]


def test_redcap_never_takes_another_forms_time(tmp_path):
    text = "id,consent_timestamp,consent_complete,phq2_date,phq2_1,phq2_2\n"
    text += f"1,2024-01-01 10:00:00,2,{DAY},1,1\n"
    assert scores(Read(tmp_path, {"a.csv": text}, format="redcap"), "phq2") == {("1", DAY): 2}
    with pytest.raises(InputError, match="no column 'phq2_timestamp'"):
        Read(tmp_path, {"a.csv": text.replace("phq2_date", "seen")}, format="redcap")


def test_redcap_with_a_misspelt_item(tmp_path):
    with pytest.raises(InputError, match="no column 'item_2'"):
        Read(tmp_path, {"a.csv": REDCAP.replace("phq2_2", "pqh2_2")}, format="redcap")


def qualtrics(*rows):
    return lines(
        "StartDate,EndDate,Status,ResponseId,RecipientEmail,ExternalReference,Q1_1,Q1_2",
        'Start Date,End Date,Response Type,Response ID,Email,Reference,"Over 2 weeks,\nhow",Down',
        '{},"{""ImportId"":""endDate"",""timeZone"":""America/Denver""}",{},{},{},{},{},{}',
        *(
            ("", "2024-03-03 20:00:00", status, "R_1", "a@example.org", *rest)
            for status, *rest in rows
        ),
    )


def test_qualtrics(tmp_path):
    entry = {"survey": "phq2", "items": ["Q1_1", "Q1_2"]}
    files = {"export.csv": qualtrics((0, "P01", 2, 4), (1, "", 0, 0))}
    with pytest.raises(InputError, match="first_code"):
        Read(tmp_path, files, format="qualtrics", tables=entry | {"files": "export.csv"})
    entry |= {"first_code": 1}
    study = Read(tmp_path, format="qualtrics", tables=entry, times_in="local")
    # The file's own zone holds: 20:00 in Denver is the next morning in Helsinki.
    assert scores(study, "phq2") == {("P01", DAY): 1 + 3}
    assert study.rows.to_dict() == {
        ("", "phq2", "preview, test or spam"): 1,
        ("P01", "phq2", "kept"): 1,
    }


def test_qualtrics_legacy_export(tmp_path):
    text = (
        "\ufeffV1,V4,V7,V9,PHQ2_1,PHQ2_2,\nResponseID,ExternalDataReference,Status,EndDate,a,b,\n"
    )
    text += f"R_1,P01,0,{DAY} 10:00:00,Several days,Nearly every day,\n"
    study = Read(tmp_path, {"a.csv": text}, format="qualtrics", times_in="local")
    assert scores(study, "phq2") == {("P01", DAY): 4}


def test_globem_leaves_out_columns_that_look_ahead(tmp_path):
    stem = "f_screen:phone_screen_rapids_countepisodeunlock"
    titles = f"{stem}:14dhist,{stem}:allday,{stem}_norm:allday,{stem}_dis:allday,{stem}:night"
    files = {
        "FeatureData/screen.csv": f",pid,date,{titles}\n0,W_1,{DAY},900,61,0.3,h,4\n",
        "SurveyData/dep_weekly.csv": f"pid,date,BDI2,dep\nW_1,{DAY},,False\n",
        "SurveyData/dep_endterm.csv": f"pid,date,BDI2,dep\nW_1,{DAY},18.0,True\n",
        "ParticipantsInfoData/platform.csv": "pid,platform\nW_1,ios\n",
    }
    study = Read(tmp_path, files, format="globem", timezone=None)
    assert study.daily.loc["W_1", DAY].to_dict() == {"screen_rapids_countepisodeunlock": 61}
    labels = [scores(study, name)["W_1", DAY] for name in ("dep_weekly", "dep_endterm", "bdi2")]
    assert labels == [0, 1, 18]


CARAT = lines(
    "timestamp,uuid,screenOn,timezone",
    *(
        (at(time) // 1000, "u1", state, "America/New_York")
        for time, state in (("01:00", "true"), ("01:02", "false"), ("01:04", "true"))
    ),
)


def test_carat(tmp_path):
    apps = lines(
        "timestamp,uuid,pName,importance",
        (at("12:00") // 1000, "u1", "mail", "Foreground app"),
        (at("12:00") // 1000, "u1", "sync", "service"),
    )
    study = Read(tmp_path, {"samples.csv": CARAT, "apps.csv": apps}, format="carat", timezone=None)
    assert study.daily["apps_count"].dropna().to_dict() == {("u1", DAY): 1}
    assert study.daily.index[0] == ("u1", "2024-03-03")
    states = rows_of(tmp_path / "data", {}, "screen", format="carat")["state"]
    assert states.tolist() == ["seen_on", "seen_off", "seen_on"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(CARAT.replace("screenOn", "screnOn"), "Did you mean 'screnOn'"), (b"\0\1\2", "not a text")],
)
def test_a_damaged_file_among_those_found_by_columns(tmp_path, content, message):
    with pytest.raises(InputError, match=f"b.csv.*{message}"):
        Read(tmp_path, {"a.csv": CARAT, "b.csv": content}, format="carat")
