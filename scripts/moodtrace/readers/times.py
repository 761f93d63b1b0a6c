"""Instants and dates from text cells."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import pyarrow.compute as pc

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.localtime import DAY, SECOND
from moodtrace.readers.cells import Cells, NeedsWholeFile
from moodtrace.readers.numbers import distinct, parse_numbers

# 2001-09-09 to 2100-01-01. Clocks that have been reset read 1970, 1980 or 2000.
EARLIEST, LATEST = 10**12, 4_102_444_800_000
_EPOCH = datetime(1970, 1, 1)
_EXCEL_DAYS_TO_1970 = 25_569
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
# Python's own parser takes more, but reads 14.30 as a fraction of a second after 14:00.
_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?|$)|\d{8}(T\d{6}|$))(Z|[+-][\d:]+)?"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d.])(.*)")
_DAY_MONTH_NAME = re.compile(
    r"(\d\d?)\.?[- ]?([a-z]{3})[a-z]*\.?[-, ]*(\d{4}|\d\d)(?!\d)(.*)", re.I
)
_MONTH_NAME_DAY = re.compile(r"([a-z]{3})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(.*)", re.I)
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
        wall[serial] = np.round((numbers[serial] - _EXCEL_DAYS_TO_1970) * (DAY / SECOND)) * SECOND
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
    elif found := _DAY_MONTH_NAME.fullmatch(word):
        day, month, year, rest = found.groups()
    elif found := _MONTH_NAME_DAY.fullmatch(word):
        month, day, year, rest = found.groups()
    else:
        raise ValueError(word)
    month_number = _MONTHS.index(month.lower()) + 1 if month.isalpha() else int(month)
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


def _date_order(cells: Cells, name: str, words: list[str], which: Ints) -> str | None:
    """The order that the column's own dates prove. Dates with points have the day first."""
    dates = {at: found for at, word in enumerate(words) if (found := _YEAR_LAST.fullmatch(word))}
    if dates and not cells.is_whole:
        raise NeedsWholeFile
    for index, date in dates.items():
        if date[2] == "-" and len(date[4]) == 2:
            raise cells.error(
                int(np.argmax(which == index)),
                name,
                f"{'-'.join(date.group(1, 3, 4))} could have the year first or last. Write the "
                "year in full, or add `date_order` to the source if it is last.",
            )
    day_first = any(int(date[1]) > 12 for date in dates.values())
    month_first = any(int(date[3]) > 12 for date in dates.values())
    if day_first != month_first:
        return "day_first" if day_first else "month_first"
    for index, date in dates.items():
        if int(date[1]) != int(date[3]) and (date[2] != "." or month_first):
            raise cells.error(
                int(np.argmax(which == index)),
                name,
                f"{date[2].join(date.group(1, 3, 4))} could have the day or the month first. "
                "Add `date_order: day_first` or `date_order: month_first` to the source.",
            )
    return None


def _refuse_rounded(cells: Cells, name: str) -> None:
    """A spreadsheet saves 1583481030385 as 1.58348E+12, which is up to 83 minutes off."""
    first_rows = cells.columns[name][:200]
    rounded = pc.match_substring_regex(first_rows, r"^\s*\d[.,]\d{0,6}[eE]\+?(09|1\d)\s*$")
    if 2 * (pc.sum(rounded).as_py() or 0) > len(first_rows):
        raise cells.error(
            pc.index(rounded, True).as_py(),
            name,
            "a spreadsheet has rounded the times to a form such as 1.58E+12. "
            "Use the original export.",
        )


def parse_times(cells: Cells, name: str, order: str | None) -> Times:
    if cells.starts_file:
        _refuse_rounded(cells, name)
    numbers, is_text = parse_numbers(cells, name, "comma" if cells.separator == ";" else "point")
    wall, is_unix = _from_numbers(numbers)
    if not cells.is_whole and not is_unix.all():
        raise NeedsWholeFile
    offset = np.where(is_unix, 0.0, np.nan)
    unreadable = np.zeros(len(cells), dtype=bool)
    if is_text.any():
        texts = cells.take(is_text)
        words, which = distinct(texts.columns[name])
        order = order or _date_order(texts, name, words, which)
        wall[is_text], offset[is_text] = np.array([_from_text(w, order) for w in words])[which].T
        is_unix[is_text] = False
        unreadable = is_text & np.isnan(wall)
    return Times(wall, offset, is_unix, unreadable)
