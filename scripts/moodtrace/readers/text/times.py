"""Instants and dates from text cells."""

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.localtime import DAY, SECOND
from moodtrace.readers.text.cells import Cells, NeedsWholeFile, holds_numbers
from moodtrace.readers.text.numbers import distinct, is_blank, parse_numbers

# 2001-09-09 to 2100-01-01. Clocks that have been reset read 1970, 1980 or 2000.
EARLIEST, LATEST = 10**12, 4_102_444_800_000
_EPOCH = datetime(1970, 1, 1)
SPREADSHEET_DAYS_TO_1970 = 25_569
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for length in range(3, 10)
}
# Python's own parser takes more, but reads 14.30 as a fraction of a second after 14:00.
_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?|$)|\d{8}(T\d{6}|$))(Z|[+-][\d:]+)?"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d.])(.*)")
_DAY_MONTH_NAME = re.compile(r"(\d\d?)\.?[- ]?([a-z]{3,})\.?[-, ]*(\d{4}|\d\d)(?!\d)(.*)", re.I)
_MONTH_NAME_DAY = re.compile(r"([a-z]{3,})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(.*)", re.I)
_WHICH_END = (
    "could have the year first or last. Add `date_order: year_first` to the source, or else "
    "`day_first` or `month_first`."
)
_STAMP = (
    r"^(?P<date>.{4,}?\d\d)[T ,]+(?P<minute>\d\d?[:.]\d\d)"
    r"(?:[:.](?P<seconds>\d\d(?:[.,]\d+)?))?(?P<rest>[^\d:.,].*|)$"
)
_TIME_OF_DAY = re.compile(
    r"[T ,]*(\d\d?)[:.](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(Z|UTC|GMT)? ?([+-][\d:]+)?",
    re.I,
)


@dataclass(frozen=True)
class Times:
    wall: Floats
    """Milliseconds since 1970 on the clock that wrote the cell; NaN where there are none."""
    offset: Floats
    """That clock's offset from UTC; NaN where the cell does not say."""
    is_unix: Bools
    unreadable: Bools

    @property
    def at_midnight(self) -> Bools:
        at_midnight: Bools = self.wall % DAY == 0
        return at_midnight


def is_possible(time: Floats) -> Bools:
    return (time >= EARLIEST) & (time <= LATEST)


def _from_numbers(numbers: Floats) -> tuple[Floats, Bools]:
    """Unix time in any unit from s to ns, a spreadsheet's day number, or YYYYMMDD."""
    scale = np.array([1e3, 1, 1e-3, 1e-6])[np.searchsorted([1e11, 1e14, 1e17], numbers)]
    wall = np.round(numbers.clip(-1e20, 1e20) * scale)
    is_unix = np.ones(len(numbers), dtype=bool)
    # One small number among Unix times is a cut or reset one.
    if not (numbers > 1e8).any():
        serial = (numbers > 36_526) & (numbers < 73_051)
        wall[serial] = (
            np.round((numbers[serial] - SPREADSHEET_DAYS_TO_1970) * (DAY / SECOND)) * SECOND
        )
        packed = (numbers > 20_000_000) & (numbers < 21_000_000)
        wall[packed] = [_from_text(f"{number:.0f}", None)[0] for number in numbers[packed]]
        is_unix = ~serial & ~packed
    return wall, is_unix


def _as_iso(word: str, order: str | None) -> str:
    if found := _YEAR_FIRST.fullmatch(word):
        year, month, day, rest = found.groups()
    elif found := _YEAR_LAST.fullmatch(word):
        day, _, month, year, rest = found.groups()
        if order == "month_first":
            day, month = month, day
        elif order == "year_first":
            day, year = year, day
    elif found := _DAY_MONTH_NAME.fullmatch(word):
        day, month, year, rest = found.groups()
        if order == "year_first":
            day, year = year, day
    elif found := _MONTH_NAME_DAY.fullmatch(word):
        month, day, year, rest = found.groups()
    else:
        raise ValueError(word)
    month_number = _MONTHS.get(month.lower()) or int(month)
    date = f"{year if len(year) == 4 else '20' + year}-{month_number:02}-{int(day):02}"
    if not rest:
        return date
    if not (clock := _TIME_OF_DAY.fullmatch(rest)):
        raise ValueError(word)
    hour, minute, second, half, utc, offset = clock.groups()
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return f"{date}T{hours:02}:{minute}:{second or '00'}{offset or ('Z' if utc else '')}"


def _from_text(word: str, order: str | None) -> tuple[float, float]:
    try:
        iso = word if _ISO.fullmatch(word) else _as_iso(unicodedata.normalize("NFKC", word), order)
        moment = datetime.fromisoformat(iso)
    except ValueError:
        return np.nan, np.nan
    millisecond, offset = timedelta(milliseconds=1), moment.utcoffset()
    wall = round((moment.replace(tzinfo=None) - _EPOCH) / millisecond)
    return wall, np.nan if offset is None else offset / millisecond


def _proven_order(date: re.Match[str]) -> str | None:
    first, second = int(date[1]), int(date[3])
    return {(True, False): "day_first", (False, True): "month_first"}.get(
        (12 < first <= 31, 12 < second <= 31)
    )


def _refuse_unclear_years(cells: Cells, name: str, words: list[str], which: Ints) -> None:
    """24-Mar-04 is a spreadsheet's way of writing 24 March, unless the column speaks against it."""
    found = {at: _DAY_MONTH_NAME.fullmatch(word) for at, word in enumerate(words)}
    dates = {at: date for at, date in found.items() if date and len(date[3]) == 2}
    if dates and not cells.is_whole:
        raise NeedsWholeFile
    firsts, lasts = ({date[part] for date in dates.values()} for part in (1, 3))
    if len(lasts) > len(firsts):
        at, date = next(iter(dates.items()))
        shown = date[0].removesuffix(date[4])
        raise cells.error(int(np.argmax(which == at)), name, f"{shown} {_WHICH_END}")


def _date_order(
    cells: Cells, name: str, words: list[str], which: Ints, given: str | None
) -> str | None:
    """The order that each layout of the column proves. Dates with points have the day first."""
    dates = {at: found for at, word in enumerate(words) if (found := _YEAR_LAST.fullmatch(word))}

    def refuse(index: int, problem: str) -> NoReturn:
        shown = dates[index][2].join(dates[index].group(1, 3, 4))
        raise cells.error(int(np.argmax(which == index)), name, f"{shown} {problem}")

    if given == "year_first":
        return given
    if not given:
        _refuse_unclear_years(cells, name, words, which)
    if dates and not given and not cells.is_whole:
        raise NeedsWholeFile
    layouts: dict[tuple[str, int], list[int]] = {}
    for index, date in dates.items():
        layouts.setdefault((date[2], len(date[4])), []).append(index)
    order = given
    for (mark, year_digits), own in layouts.items():
        firsts, lasts = ({dates[index][part] for index in own} for part in (1, 4))
        if not given and year_digits == 2 and (mark == "-" or len(lasts) > len(firsts)):
            refuse(
                own[0],
                _WHICH_END,
            )
        proofs = {each: index for index in reversed(own) if (each := _proven_order(dates[index]))}
        open_ = [index for index in own if int(dates[index][1]) != int(dates[index][3])]
        if open_ and not proofs and not given:
            if mark != ".":
                refuse(
                    open_[0],
                    "could have the day or the month first. Add `date_order: day_first` or "
                    "`date_order: month_first` to the source.",
                )
            proofs = {"day_first": open_[0]}
        for proven, index in sorted(proofs.items(), key=lambda proof: proof[1]):
            if (order := order or proven) != proven:
                other = "`date_order` says" if given else "other dates of the column have"
                refuse(
                    index,
                    f"has the {proven.replace('_', ' ')}, but {other} the "
                    f"{order.replace('_', ' ')}. Write them all one way, best as 2024-03-31.",
                )
    return order


def _refuse_rounded(cells: Cells, name: str) -> None:
    """A spreadsheet saves 1583481030385 as 1.58348E+12, which is up to 83 minutes off."""
    first_rows = cells.text(name)[:200]
    rounded = pc.match_substring_regex(first_rows, r"^\s*\d[.,]\d{0,6}[eE]\+?(09|1\d)\s*$")
    if 2 * (pc.sum(rounded).as_py() or 0) > len(first_rows):
        raise cells.error(
            pc.index(rounded, True).as_py(),
            name,
            "a spreadsheet has rounded the times to a form such as 1.58E+12. "
            "Use the original export.",
        )


def _refuse_half_converted(
    cells: Cells, name: str, wall: Floats, year_last: Bools, is_unix: Bools
) -> None:
    """A spreadsheet that expects the other order swaps 03/04, and leaves 13/04 as text."""
    converted = is_possible(wall) & ~year_last & ~is_unix
    if not (converted.any() and (left := year_last & is_possible(wall)).any()):
        return
    own, text = (pd.to_datetime(wall[rows], unit="ms") for rows in (converted, left))
    if (own.day <= 12).all() and (text.day > 12).all():
        swapped = pd.to_datetime(
            pd.DataFrame({"year": own.year, "month": own.day, "day": own.month})
        )
        as_read, mended = (
            np.ptp(text.append(pd.Index(each)).normalize()) for each in (own, swapped)
        )
        if mended < as_read:
            raise cells.error(
                int(np.argmax(converted)),
                name,
                "the dates have two layouts, and a spreadsheet seems to have swapped the day and "
                "the month of some. Use the original export, or write them all as 2024-03-31.",
            )


def parse_clock_times(cells: Cells, name: str) -> tuple[Floats, Bools]:
    """Milliseconds since midnight, and which cells could not be read."""
    words, which = distinct(cells.text(name))
    time = np.array([_from_text(f"1970-01-01 {word}", None)[0] for word in words], float)
    unreadable = np.isnan(time) & ~np.array([is_blank(word) for word in words], bool)
    return time[which], unreadable[which]


def _split_stamps(text: pa.Array) -> tuple[pa.Array, pa.Array, Floats]:
    """Dates, minutes with any zone, and any seconds. Apart, few are different and need parsing."""
    parts = pc.extract_regex(text, _STAMP)
    date, minute, seconds, rest = (pc.struct_field(parts, at).fill_null("") for at in range(4))
    clock = pc.binary_join_element_wise(minute, rest, pa.scalar("", text.type))
    seconds = pc.replace_substring(pc.if_else(pc.equal(seconds, ""), "nan", seconds), ",", ".")
    return pc.if_else(parts.is_valid(), date, text), clock, seconds.cast(pa.float64()).to_numpy()


def _from_texts(cells: Cells, name: str, order: str | None) -> tuple[Floats, Floats, Bools]:
    """The times, their offsets, and which have the year last and were not rewritten."""
    dates, clocks, seconds = _split_stamps(cells.text(name))
    words, which = distinct(dates)
    order = _date_order(cells, name, words, which, order)
    wall, offset = np.array([_from_text(word, order) for word in words])[which].T
    year_last = np.array([bool(_YEAR_LAST.fullmatch(word)) for word in words])[which]
    # A spreadsheet drops the seconds of the times that it rewrites.
    if (year_last & ~np.isnan(seconds)).any():
        year_last &= ~np.isnan(seconds)
    seconds = np.nan_to_num(seconds)
    words, which = distinct(clocks)
    on_day_zero = [_from_text(f"1970-01-01 {word}".strip(), None) for word in words]
    time, own_offset = np.array(on_day_zero)[which].T
    time += np.where(seconds < 60, np.round(seconds * SECOND), np.nan)
    offset[np.isnan(offset)] = own_offset[np.isnan(offset)]
    return wall + time, offset, year_last


def parse_times(cells: Cells, name: str, order: str | None) -> Times:
    is_text = np.zeros(len(cells), dtype=bool)
    if not holds_numbers(cells.columns[name]):
        if cells.starts_file:
            _refuse_rounded(cells, name)
        is_text = pc.match_substring(cells.text(name), ":").to_numpy(False)
    column = replace(cells, columns={name: cells.columns[name]}, broken={})
    numbers, others = np.full(len(cells), np.nan), ~is_text
    numbers[others], is_text[others] = parse_numbers(
        column if others.all() else column.take(others),
        name,
        "comma" if cells.separator == ";" else "point",
    )
    wall, is_unix = _from_numbers(numbers)
    if not cells.is_whole and not is_unix.all():
        raise NeedsWholeFile
    offset = np.where(is_unix, 0.0, np.nan)
    if is_text.any():
        year_last = np.zeros(len(cells), dtype=bool)
        found = _from_texts(column.take(is_text), name, order)
        wall[is_text], offset[is_text], year_last[is_text] = found
        is_unix[is_text] = False
        _refuse_half_converted(cells, name, wall, year_last, is_unix)
    return Times(wall, offset, is_unix, is_text & np.isnan(wall))
