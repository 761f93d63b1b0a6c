"""Damaged input of every kind gives a result or a message, never a traceback."""

import gzip
import io
import json
import random
import re
from contextlib import suppress

import pandas as pd
import pytest

from moodtrace.config.load import load_study
from moodtrace.errors import InputError
from moodtrace.steps.study.plan import Plan
from readers import test_formats as formats
from readers import test_oura as oura
from readers.samples import PHQ9, SCREEN, at, lines, rows_of
from readers.test_aware import CALLS, IOS_CALLS
from readers.test_files import CLEAN, EUROPEAN, with_times
from readers.test_table import workbook
from support import write

ROUNDS = 100
PIECES = [
    *(
        "",
        " ",
        ",",
        ";",
        '"',
        '\\"',
        "\n",
        "\r",
        "\t",
        "\0",
        "#",
        "\ufeff",
        "é",
        "²",
        "٣",
        "-",
        ".",
    ),
    *("0", "-1", "4", "1e308", "-1e308", "1e999", "nan", "9" * 30, "1,234", "NA", "Total"),
    *("0001-01-01", "9999-12-31T23:59:59-23:59", "13/13/2024", "24:00", "20240230", "Mars/Olympus"),
    *("null", "true", "[]", "{}", "[[1]]", '"\\ud800"', ":", "~", "*a", "&a", "!!bool x", "../x"),
]
TABLE = pd.read_csv(io.StringIO(CLEAN))
LAMP = [{"timestamp": at("09:00"), "sensor": "lamp.gps", "data": {"latitude": 1, "longitude": 2}}]
PEOPLE = (
    "participant,device_id,timezone,platform,start,exclude,age\nP01,a;b,UTC,ios,2024-03-01,no,3\n"
)
ESM = lines("timestamp,esm_status,esm_user_answer,esm_trigger", (at("09:00"), 2, 1, "valence"))
PHQ2 = {"name": "phq2", "kind": "survey", "times_in": "local"}
CASES = {
    "P01/locations.csv": (EUROPEAN, {"name": "location"}),
    "P01/location.csv": (
        with_times("4.3.2024 9:00", "2024-03-04T12:00Z"),
        {"name": "location", "times_in": "local"},
    ),
    "P01/locations.csv.gz": (gzip.compress(CLEAN.encode(), mtime=0), {"name": "location"}),
    "P01/locations.parquet": (TABLE.to_parquet(), {"name": "location"}),
    "P01/locations.xlsx": (workbook(data=TABLE), {"name": "location"}),
    "P01/calls.csv": (lines(CALLS, *IOS_CALLS), {"name": "calls"}),
    "P01/esms.csv": (ESM, {"name": "mood"}),
    "P01/conversation.csv": (
        lines("start,end", "2024-03-04 09:00,2024-03-04 09:10", f"{at('10:00')},0"),
        {"name": "conversation", "times_in": "local"},
    ),
    "P01/timezone.csv": ("timestamp,timezone\n0,UTC\n2024-03-04T08:00Z,Asia/Tokyo\n", {}),
    "participants.csv": (PEOPLE, {"participants": None}),
    "P01/phq9.csv": (PHQ9, {"name": "phq9", "kind": "survey"}),
    "carat.csv": (formats.CARAT, {"format": "carat"}),
    "redcap.csv": (formats.REDCAP, {"format": "redcap", **PHQ2}),
    "qualtrics.csv": (
        formats.qualtrics((0, "P01", 0, 2)).replace("Q1", "phq2"),
        {"format": "qualtrics", **PHQ2},
    ),
    f"P01/survey_answers/a/{formats.HOUR}": (
        lines(formats.QUESTIONS, *[("q", "radio", "Q", formats.OPTIONS, 1)] * 2),
        {"format": "beiwe", "tables": {"survey": "phq2"}, **PHQ2},
    ),
    "P01.json": (json.dumps(LAMP), {"format": "mindlamp", "name": "location"}),
    "P01/sleep.json": (json.dumps({"data": [oura.NIGHT]}), {"format": "oura", "name": "sleep"}),
    "P01/sleepmodel.csv": (oura.SLEEPS, {"format": "oura", "name": "sleep"}),
    "days.csv": (
        "pid,date,a,b\nP01,2024-03-04,1,2\nP02,2024-03-04,3,\n",
        {
            "format": "table",
            "name": "x",
            "kind": "daily",
            "tables": {"daily": "x", "files": "days.csv"},
        },
    ),
}
CONFIG = """\
name: fuzz
seed: 1
data:
  format: aware
  path: data
  timezone: Europe/Helsinki
  start: 2024-03-01
  participants: none
  tables:
    - {survey: own, files: "{participant}/phq9.csv", items: [item_1, item_2], missing: [7]}
    - {stream: screen, columns: {state: screen_status}, values: {3: unlocked}}
surveys:
  own: {items: 2, range: [0, 3], reversed: [1], subscales: {a: [1, 2]}, cutoffs: {high: 3}}
features:
  screen: {max_session_hours: 2}
analyses:
  main:
    outcome: {survey: own, cutoff: high}
    window: {days: 14, min_days: 8}
    models: [logistic]
"""


def damaged(content, draw, words=rb"[^,;:\n{}\[\]]+"):
    data = content if isinstance(content, bytes) else content.encode()
    for _ in range(draw.randint(1, 3)):
        spans = [found.span() for found in re.finditer(words, data)] or [(0, 0)]
        start, piece = draw.randint(0, len(data)), draw.choice(PIECES).encode()
        start, end, new = draw.choice(
            [
                *[(*draw.choice(spans), piece)] * 5,
                (start, start, piece),
                (start, start + 1, draw.randbytes(1)),
                (start, start + draw.randint(1, 40), b""),
                (start, len(data), b""),
            ]
        )
        data = data[:start] + new + data[end:]
    return data


@pytest.mark.parametrize("path", CASES)
def test_files(tmp_path, path):
    content, source = CASES[path]
    source, draw = {"name": "screen", **source}, random.Random(path)
    assert len(rows_of(tmp_path, {"P01/screen.csv": SCREEN, path: content}, **source))
    for _ in range(ROUNDS):
        with suppress(InputError):
            rows_of(tmp_path, {path: damaged(content, draw)}, **source)


def test_configs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"data/P01/screen.csv": SCREEN, "data/P01/phq9.csv": PHQ9, "a.yaml": CONFIG})
    Plan(load_study([tmp_path / "a.yaml"]))
    draw = random.Random(1)
    for _ in range(5 * ROUNDS):
        write(tmp_path, {"a.yaml": damaged(CONFIG, draw, rb"(?<=: |, )[\w/-]+|\[[^\]]*\]")})
        with suppress(InputError):
            Plan(load_study([tmp_path / "a.yaml"]))
