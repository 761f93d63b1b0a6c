"""Small synthetic studies, each laid out as some other group would, with what is true of them."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from support import write

HOW_OFTEN = np.array(["Not at all", "Several days", "More than half the days", "Nearly every day"])
WORDING = [
    "Less interest in things",
    *(f"Bothered by {what}" for what in ("mood", "nights", "energy", "food", "guilt", "focus")),
    "Slow or restless",
    "Dark thoughts",
]


@dataclass(frozen=True)
class Truth:
    participants: int
    classes: dict[str, tuple[int, int]]
    """The people and the windows of each; for a score, of `all`."""
    answers: dict[str, str] = field(default_factory=dict)
    """By setting, what the user must type in place of the question."""


def _movement(rng, minutes, is_low, size=300):
    """Counts at these minutes from a midnight: restless nights, and less by day when low."""
    by_day = (minutes % 1440 >= 420) & (minutes % 1440 < 1380)
    usual = np.where(by_day, size * rng.uniform(0.8, 1.2) * (0.6 if is_low else 1), 6)
    return rng.poisson(usual * rng.exponential(size=len(minutes)))


def _items(rng, is_low):
    """Nine answers that add up to 12 to 20 when low, and to 0 to 7 when not."""
    points = rng.choice(27, rng.integers(12, 21) if is_low else rng.integers(8), replace=False)
    return np.bincount(points // 3, minlength=9)


def folders_of_groups(folder, rng):
    """A file of minute counts a person, which runs on after the watch came off."""
    rows = []
    for group, count in (("condition", 5), ("control", 7)):
        for number in range(1, count + 1):
            name, is_low, days = f"{group}_{number}", group == "condition", 5 + number % 2
            minutes = np.arange(720, 9 * 1440)
            time = pd.Timestamp("2004-05-03") + pd.to_timedelta(minutes + 4320 * number, "min")
            counts = np.where(minutes < days * 1440, _movement(rng, minutes, is_low), 3)
            table = {"timestamp": time, "date": time.date, "activity": counts}
            write(folder, {f"{group}/{name}.csv": pd.DataFrame(table)})
            clinical = f"2,{15 + number},{25 - number}" if is_low else "NA,NA,"
            age = 25 + 5 * (number % 4)
            rows.append(f"{name},{days},{1 + number % 2},{age}-{age + 4},{clinical}\n")
    write(folder, {"scores.csv": "number,days,gender,age,afftype,madrs1,madrs2\n" + "".join(rows)})
    return Truth(12, {"control": (7, 7), "condition": (5, 5)})


def numbered_patients(folder, rng):
    """Semicolons, the month first, padded ids in the names, and two patients with no watch."""
    rows = []
    for number in range(1, 14):
        is_low = number % 3 == 0
        minutes = np.arange(960, 5 * 1440)
        time = pd.Timestamp("2009-02-01") + pd.to_timedelta(minutes + 2880 * number, "min")
        table = {
            "TIMESTAMP": time.strftime("%m-%d-%Y %H:%M"),
            "ACTIVITY": _movement(rng, minutes, is_low),
        }
        if number not in (4, 5):
            text = pd.DataFrame(table).to_csv(sep=";", index=False)
            write(folder, {f"activity_data/patient_activity_{number:02}.csv": text})
        clinical = f"{number % 2};{is_low:d};{number + 9 * is_low}"
        rows.append(f"{number};{number % 2};{1 + number % 4};16:00:00;{clinical}\n")
    write(folder, {"patient_info.csv": "ID;SEX;AGE;ACC_TIME;ADHD;UNIPOLAR;MADRS\n" + "".join(rows)})
    write(
        folder, {"features.csv": "ID;ACC__mean\n" + "".join(f"{n};{n}.5\n" for n in range(1, 14))}
    )
    return Truth(13, {"unipolar 0": (7, 7), "unipolar 1": (4, 4)})


def one_long_file(folder, rng):
    """Everyone's steps in Unix time; a web form in words, filled in the day before the watch."""
    minutes, parts, forms = np.arange(0, 8 * 1440, 15), [], []
    for number in range(10):
        name, is_low = f"w{number}x{number * 7}", number < 4
        start = pd.Timestamp("2023-09-04", tz="America/Chicago") + pd.Timedelta(days=number)
        steps = _movement(rng, minutes, is_low, 120)
        parts.append(
            {"Wearer": name, "ts": int(start.timestamp()) + 60 * minutes, "StepCount": steps}
        )
        filled = (start - pd.Timedelta(hours=9)).strftime("%Y/%m/%d %H:%M:%S")
        forms.append([filled, name, 20 + number, *HOW_OFTEN[_items(rng, is_low)]])
    titles = ["Timestamp", "Your code", "Age", *(f"Lately: [{each}]" for each in WORDING)]
    everyone = pd.concat(map(pd.DataFrame, parts)).sort_values("ts")
    write(
        folder,
        {"export/all.csv": everyone, "Form (Responses).csv": pd.DataFrame(forms, columns=titles)},
    )
    classes = {"under 10": (6, 6), "10 and over": (4, 4)}
    return Truth(10, classes, {"timezone": "America/Chicago"})


def days_and_an_export(folder, rng):
    """Daily tables with decimal commas; Qualtrics' answers from 1; a workbook of people."""
    days, answers = pd.date_range("2024-02-01", periods=28), []
    for number in range(1, 11):
        name, is_low = f"S-{number:03}", number <= 4
        hours = rng.normal(7 + is_low, 0.5, len(days)).round(1)
        steps = rng.integers(3000, 9000, len(days)) + 3000 * (not is_low)
        for kind, columns in (("night", {"Hours asleep": hours}), ("move", {"Steps": steps})):
            table = pd.DataFrame({"Datum": days.strftime("%d/%m/%Y"), **columns})
            text = table.to_csv(sep=";", decimal=",", index=False)
            write(folder, {f"watch/{name}_{kind}.csv": text})
        for day in ("2024-02-15", "2024-02-29"):
            row = [f"{day} 10:00:00", 0, f"R_{number}{day[-2:]}", name, *(_items(rng, is_low) + 1)]
            answers.append(row)
    titles = ["EndDate", "Status", "ResponseId", "Q1", *(f"Q2_{n}" for n in range(1, 10))]
    wording = ["End Date", "Response Type", "Response ID", "Your study code", *WORDING]
    imports = ['{"ImportId":"endDate","timeZone":"Europe/Berlin"}', *['{"ImportId":"x"}'] * 12]
    write(folder, {"Mood_March 1.csv": pd.DataFrame([wording, imports, *answers], columns=titles)})
    people = {
        "Subject ID": [f"S-{number:03}" for number in range(1, 11)],
        "Age (years)": [*range(31, 40), -99],
        "Sex": ["f", "m"] * 5,
        "Withdrawn (Y/N)": ["N"] * 9 + ["Y"],
    }
    pd.DataFrame(people).to_excel(Path(folder, "Enrolment.xlsx"), index=False)
    return Truth(9, {"under 10": (5, 10), "10 and over": (4, 8)}, {"timezone": "Europe/Berlin"})


def a_row_a_person(folder, rng):
    """One SPSS file, where the diagnosis and a score lie among the features."""
    is_low = np.arange(16) < 6
    table = {
        "SubjNr": np.arange(101.0, 117),
        "sex": np.arange(16) % 2 + 1.0,
        "age": rng.integers(20, 60, 16).astype(float),
        "diagnosis": is_low + 1.0,
        "BDI_total": rng.integers(2, 10, 16) + 20.0 * is_low,
        "steps_mean": rng.normal(8000, 900, 16) - 3000 * is_low,
        "sleep_h": rng.normal(7, 0.6, 16),
        "screen_min": [999.0, *rng.normal(200, 30, 15)],
    }
    labels = {"diagnosis": {1: "healthy", 2: "MDD"}, "sex": {1: "male", 2: "female"}}
    Path(folder).mkdir(exist_ok=True)
    pyreadstat.write_sav(pd.DataFrame(table), f"{folder}/final.sav", variable_value_labels=labels)
    return Truth(16, {"healthy": (10, 10), "mdd": (6, 6)})


def no_dates(folder, rng):
    """A folder a person, with a weekday's number and a minute; items with 9 for no answer."""
    minutes, answers = np.arange(4 * 1440), []
    for number in range(9):
        name, is_low = f"{2001 + number}", number < 4
        table = {
            "dow": (minutes // 1440 + number) % 7 + 1,
            "minute": minutes % 1440,
            "cpm": _movement(rng, minutes, is_low),
        }
        write(folder, {f"raw/{name}/hip.csv": pd.DataFrame(table)})
        answers.append([name, *(_items(rng, is_low) if number < 8 else [9] * 9)])
    titles = ["id", *(f"item{n}" for n in range(1, 10))]
    write(folder, {"interview.csv": pd.DataFrame(answers, columns=titles)})
    return Truth(9, {"all": (8, 8)}, {"weekday_1": "monday", "survey": "phq9"})


STUDIES = [
    folders_of_groups,
    numbered_patients,
    one_long_file,
    days_and_an_export,
    a_row_a_person,
    no_dates,
]
