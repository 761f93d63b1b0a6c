"""Entries for what devices measured: streams, daily tables, and a row of features a person."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.localtime import DAY, HOUR, MINUTE, SECOND
from moodtrace.readers.mapping import STREAM_COLUMNS, daily_table, stream_table
from moodtrace.readers.rows.requirements import lacking_columns
from moodtrace.readers.table import plain, plain_value
from moodtrace.readers.text.cells import snake_case
from moodtrace.readers.text.titles import words_of
from moodtrace.readers.wearable_names import WEARABLE_FILE_NAMES
from moodtrace.starter.document import Settings, bare, guess, question
from moodtrace.starter.entries import LOCAL, Reading
from moodtrace.starter.vocabulary import (
    ANY_VALUE,
    BOOKKEEPING,
    DAYS_WORN,
    ID,
    SENSED,
    STREAMS_BY_TITLE,
    describes_the_person,
    is_a,
    is_self_report,
)
from moodtrace.streams import STREAMS

_LEAST_ROWS_A_DAY = 3
_WEARABLES_BY_PATH = {"steps": "step", "heart_rate": r"heart|\bhr\b|pulse", "actigraphy": "acti"}
_SIGNS = {"screen": "unlocked", "calls": "outgoing", "messages": "sent"}
_SECONDS = re.compile(r"(call)?(duration|length|seconds)(s|secs?|seconds)?")
_DATE_AND_TIME = r"\d[-/.]\d+[T ]+\d\d?:\d\d"
_SLEEP_EDGES = ("start|onset|bed|asleep", "end|wake|woke|offset|g[eo]tup|outof|rise")
_TIME_OF_DAY = r"(?i)\d\d?[:.]\d\d(:\d\d)? ?([ap]m)?"
_EVENT_WORDS = {
    **dict.fromkeys(("unlock", "screenunlocked", "userpresent"), "unlocked"),
    **dict.fromkeys(("lock", "screenlocked"), "locked"),
    "screenon": "on",
    "screenoff": "off",
}
_RAPIDS = {
    "where": {"local_segment_label": "daily"},
    "features": ["phone_*", "fitbit_*", "empatica_*"],
}
_NIGHT_HOURS = 5
_HIGHEST_CODE = 10
_NHANES_FLAGS = {"PAXSTAT": 1, "PAXCAL": 1}
_MOST_WAVES = 60
_RATINGS = set(map(str, range(11)))


def _every(milliseconds: float) -> str:
    for name, length in (("days", DAY), ("h", HOUR), ("min", MINUTE), ("s", SECOND)):
        if milliseconds >= length:
            return f"a row every {milliseconds / length:.3g} {name}"
    return "several rows a second" if milliseconds > 0 else "one row"


def _is_quiet_by_day(reading: Reading, title: str) -> bool:
    """Then the times are hardly those of the wearer's clock."""
    assert reading.timeline
    hours = pd.Series(reading.sample.numbers(title)).groupby(reading.timeline.wall % DAY // HOUR)
    if len(by_hour := hours.mean().dropna().to_numpy()) < 24:
        return False
    spells = sum(np.roll(by_hour, -later) for later in range(_NIGHT_HOURS))
    return bool(8 <= np.argmin(spells) <= 18 and 2 * np.min(spells) < np.median(spells))


def _is_code_or_share(reading: Reading, title: str) -> bool:
    """As a phone's `activity` is, unlike an actigraph's."""
    return bool(0 < np.nanmax(reading.sample.numbers(title)) <= _HIGHEST_CODE)


def _wearable_columns(reading: Reading) -> Iterator[tuple[str, str, str]]:
    numbers = [title for title in reading.values if reading.sample.is_number(title)]
    words = " ".join(words_of(reading.sample.family.files[0]))
    for (stream, column), pattern in STREAMS_BY_TITLE.items():
        titles = [title for title in numbers if is_a(pattern, title)]
        named = [name for name, mark in _WEARABLES_BY_PATH.items() if re.search(mark, words)]
        if named:
            titles = [title for title in titles if not is_a(ANY_VALUE, title)]
        if named[:1] == [stream]:
            titles += [title for title in numbers if is_a(ANY_VALUE, title)]
        if stream == "actigraphy":
            titles = [title for title in titles if not _is_code_or_share(reading, title)]
        if titles:
            yield stream, column, titles[0]


def _by_words(reading: Reading) -> Iterator[Settings]:
    """Logs whose events are named, under any title."""
    lengths = [title for title in reading.values if is_a(_SECONDS, title)][:1]
    for title in reading.values:
        words = sorted(set(reading.sample.filled(title)))
        meant = {word: _EVENT_WORDS.get(plain(word), plain(word)) for word in words[:9]}
        for name, sign in _SIGNS.items():
            column = STREAMS[name].columns[0]
            fits = sign in meant.values() and set(meant.values()) <= set(column.levels)
            if fits and (name != "calls" or lengths):
                values = {word: level for word, level in meant.items() if plain(word) != level}
                columns = {column.name: title} | (
                    {"seconds": lengths[0]} if name == "calls" else {}
                )
                what = {"stream": guess(name, f"from the words under {title}")}
                more = {"values": values} if values else {}
                yield reading.entry(what, stream_table(name), columns, **more)


def _edges_of_sleep(reading: Reading, timed: list[str]) -> tuple[list[str], list[str]]:
    """Of these titles, those that may give a sleep's start, and its end."""
    if not re.search("sleep|bed", " ".join([reading.name, *reading.sample.titles]), re.IGNORECASE):
        return [], []
    starts, ends = (
        [title for title in timed if re.search(words, plain(title))] for words in _SLEEP_EDGES
    )
    return [title for title in starts if title not in ends], ends


def _sleep_log(reading: Reading) -> Iterator[Settings]:
    """A start and an end, and no figures that would be lost by reading only those."""
    sample = reading.sample
    timed = [
        title
        for title in sample.titles
        if sample.filled(title)[:20].str.contains(_DATE_AND_TIME).any()
    ]
    starts, ends = _edges_of_sleep(reading, timed)
    if starts and ends and (reading.has_events or not _measures(reading, [])):
        name = "sleep_diary" if "diar" in reading.name.lower() else "sleep_log"
        what = {"stream": guess(name, "a row a sleep, with its start and end")}
        yield reading.entry(what, stream_table(name), {"start": starts[0], "time": ends[0]})


def _typed_diary(reading: Reading, date: str) -> Iterator[Settings]:
    """A date and two times of day, and again no figures that would be lost."""
    sample = reading.sample
    timed = [
        title
        for title in reading.values
        if sample.filled(title).str.fullmatch(_TIME_OF_DAY).mean() > 0.5
    ]
    starts, ends = _edges_of_sleep(reading, timed)
    if starts and ends and not _measures(reading, timed):
        what = {"stream": guess("sleep_diary", "a row a night, with two times of day")}
        asked = f"Is {date} the day of getting up (morning), or of the night's start (evening)?"
        columns = {"start": starts[0], "time": ends[0]}
        more = {"date_of": question(asked, "morning"), "times_in": LOCAL}
        yield reading.entry(what, stream_table("sleep_diary"), columns, **more)


def _phone_streams(reading: Reading) -> Iterator[Settings]:
    """Those whose columns have the usual names, and hold the usual codes."""
    for name in STREAM_COLUMNS:
        table = stream_table(name)
        found = reading.sample.family.usual_titles(table)
        if name in ("timezone", *WEARABLE_FILE_NAMES) or lacking_columns({*found, "time"}, table):
            continue
        own = [
            (column, found[column.name]) for column in table.schema_columns if column.name in found
        ]
        is_distinct = any(
            (plain(title) != column.name and plain(title) not in ("level", "status"))
            or column.name in ("latitude", "lux", "x", "app", "received")
            or set(map(plain_value, reading.sample.filled(title))) <= set(column.levels)
            for column, title in own
            if title in reading.values
        )
        if is_distinct:
            why = f"from the columns {', '.join(title for _, title in own)}"
            yield reading.entry({"stream": guess(name, why)}, table, {})
            return


def is_stream(reading: Reading) -> bool:
    timeline = reading.timeline
    return bool(timeline and timeline.rows_a_day(reading.people) >= _LEAST_ROWS_A_DAY)


def stream_entries(reading: Reading) -> list[Settings]:
    timeline = reading.timeline
    if timeline and timeline.columns.keys() == {"date"}:
        return list(_typed_diary(reading, timeline.columns["date"]))
    if not timeline or not timeline.has_clock:
        return []
    entries = list(_by_words(reading)) or list(_phone_streams(reading)) or list(_sleep_log(reading))
    worn = list(_wearable_columns(reading)) if is_stream(reading) else []
    # An actigraph's light is not a phone's.
    entries = [entry for entry in entries if not (worn and bare(entry["stream"]) == "light")]
    for stream, column, title in worn:
        why = f"{_every(timeline.spacing(reading.people))}, with the column {title}"
        more = reading.missing([title], by_hand=False, with_zeros=[title])
        if timeline.is_zoneless and stream != "beats" and _is_quiet_by_day(reading, title):
            asked = "The quietest hours are by day. Are the times local, UTC, or of which zone?"
            more["times_in"] = question(asked, "local")
        if _NHANES_FLAGS.keys() <= set(reading.values):
            more["where"] = guess(_NHANES_FLAGS, "only monitors that NHANES found sound")
        entry = reading.entry({"stream": guess(stream, why)}, stream_table(stream), {column: title})
        entries.append(entry | more)
    return entries


def unknown_stream(reading: Reading) -> Settings | None:
    numbers = [title for title in _measures(reading, []) if title not in reading.dates]
    if not (numbers and reading.timeline and reading.timeline.has_clock):
        return None
    asked = question(
        f"Which stream has several rows a day of {', '.join(numbers[:6])}? Name it and its "
        "`columns` as docs/formats.md does, such as actigraphy with {counts: TITLE}. If it is none "
        "of them, remove this entry."
    )
    return reading.entry({"stream": asked}, stream_table("actigraphy"), {})


def _measures(reading: Reading, taken: list[str]) -> list[str]:
    """Not the outcome, which would predict itself, and nothing else that no device measured."""

    def is_measure(title: str) -> bool:
        is_other = any(is_a(pattern, title) for pattern in (BOOKKEEPING, ID, DAYS_WORN))
        is_other |= words_of(title)[-1:] == ["id"]
        return not (is_other or is_self_report(title) or describes_the_person(title))

    def is_rating(title: str) -> bool:
        """In a diary, beside the questionnaire."""
        if not taken or (SENSED.search(plain(title)) and "quality" not in plain(title)):
            return False
        return set(map(plain_value, reading.sample.filled(title).unique())) <= _RATINGS

    numbers = (title for title in reading.values if reading.sample.is_number(title))
    return [
        title
        for title in numbers
        if title not in taken and is_measure(title) and not is_rating(title)
    ]


def _ready_made(reading: Reading, kind: str, why: str, features: list[str]) -> Settings:
    path = reading.sample.family.sheet or reading.identity.patterns[0].rpartition("/")[2]
    name = snake_case(re.sub(r"(^\w\W?)?\{\w+\}|\..*", "", path)) or "features"
    others = [title for title in reading.values if title not in features]
    more: Settings = reading.missing(features, by_hand=False)
    if stacked := reading.sample.stacked:
        more["features"] = {snake_case(stacked[0]): stacked[1]}
    elif len(others) > len(features) or (kind == "per_person" and len(features) <= 8):
        more["features"] = guess(features, "the columns that a device measured")
    elif others:
        more["ignore"] = guess(others, "these seem not to come from a device")
    return reading.entry({kind: guess(name, why)}, daily_table(name), {}, **more)


def daily_entry(reading: Reading, taken: list[str]) -> Settings | None:
    """`taken` are a questionnaire's columns."""
    timeline = reading.timeline
    if "local_segment_label" in reading.sample.titles:
        entry = reading.entry({"daily": "rapids"}, daily_table("rapids"), {})
        columns = entry.get("columns", {}) | {"date": "local_segment_start_datetime"}
        return entry | {"columns": columns} | _RAPIDS
    if not timeline or reading.has_events or not (features := _measures(reading, taken)):
        return None
    is_daily = timeline.spacing(reading.people) <= 1.5 * DAY
    if taken or not is_daily:
        features = [title for title in features if is_daily and not reading.is_constant(title)] or [
            title for title in features if not taken and SENSED.search(plain(title))
        ]
    # One row a person, with the date of a visit, is no diary.
    is_dated_once = not reading.has_repeats and len(reading.identity.people) > 1
    if not features or is_dated_once:
        return None
    return _ready_made(reading, "daily", "ready-made features, a row a day", features)


def per_person_entry(reading: Reading, taken: list[str]) -> Settings | None:
    features = _measures(reading, taken)
    sensed = [title for title in features if SENSED.search(plain(title))]
    is_named = "feat" in reading.name.lower()
    are_sensed = len(sensed) == len(features) or 2 * len(sensed) >= max(len(features), 4)
    is_log = reading.has_repeats and (reading.timeline or reading.rows_a_person > _MOST_WAVES)
    if is_log or not features or not (is_named or are_sensed):
        return None
    entry = _ready_made(reading, "per_person", "ready-made features, a row a person", features)
    if reading.has_repeats:
        entry["where"] = question(
            "People have several rows, and no column has dates. Which row counts? Write "
            "{COLUMN: WAVE}. For a row a day, write `daily` above and name a `day_number` under "
            "`columns`."
        )
    return entry
