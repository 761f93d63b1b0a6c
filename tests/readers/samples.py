"""Small files whose right values can be worked out by hand."""

from pathlib import Path

import pandas as pd

from moodtrace.readers.notebook import read
from support import HELSINKI, ms, write

DAY = "2024-03-04"
ITEMS = ",".join(f"item_{n}" for n in range(1, 10))


def at(clock, day=DAY, zone=HELSINKI):
    return ms(f"{day} {clock}", zone)


def lines(header, *rows):
    rows = [row if isinstance(row, str) else ",".join(map(str, row)) for row in rows]
    return "\n".join([header, *rows]) + "\n"


def screen(*events):
    """From (clock time or Unix ms, AWARE's code)."""
    rows = [(at(time) if isinstance(time, str) else time, code) for time, code in events]
    return lines("timestamp,screen_status", *rows)


# Two sessions, of 10 and 5 minutes.
EVENTS = [("09:00", 3), ("09:10", 0), ("20:00", 3), ("20:05", 0)]
SCREEN = screen(*EVENTS)
# 10 and 4.
PHQ9 = lines(f"date,{ITEMS}", "2024-03-04,1,2,0,3,1,0,2,1,0", "2024-03-18,0,1,0,1,1,0,0,1,0")


def unlocks(study, participant="P01", day=DAY):
    row = study.daily.loc[participant, day]
    return row["screen_unlock_count"], row["screen_unlock_minutes"]


def reasons(study, stream, participant="P01"):
    return study.rows[participant, stream].to_dict()


def scores(study, survey="phq9", score="total"):
    answers = study.surveys[survey].astype({"date": "str"})
    return answers.set_index(["participant", "date"])[f"score:{score}"].to_dict()


def rows_of(folder, files, name, kind="stream", **source):
    """Everyone's rows as the reader yields them, before any feature."""
    write(folder, files)
    usual = {"format": "aware", "timezone": HELSINKI, "participants": "none"}
    people = read(name, kind, **usual | {"path": str(Path(folder))} | source)
    frames = [person.frame.assign(participant=person.participant) for person in people]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
