"""The participant table: who takes part, when, and on which clock."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from moodtrace.errors import InputError, raise_all
from moodtrace.localtime import DAY, checked_zone
from moodtrace.readers.cells import ATTRIBUTE, Cells
from moodtrace.readers.delimited import TOO_LONG, too_long_error
from moodtrace.readers.files import read_cells
from moodtrace.readers.numbers import is_blank, map_distinct, parse_numbers, tidy
from moodtrace.readers.remarks import NOT_DATA
from moodtrace.readers.requirements import require_columns
from moodtrace.readers.table import Table, plain, plain_value
from moodtrace.readers.times import is_possible, parse_times

MOST_ID_CHARACTERS = 200
_PLATFORMS = {"android": "android", "ios": "ios", "iphone": "ios", "infer": "", "unknown": ""}
_YES, _NO = (
    {"1", "true", "t", "yes", "y", "x", "excluded", "withdrawn"},
    {"0", "false", "f", "no", "n"},
)

Attributes = dict[str, dict[str, str | float]]


@dataclass(frozen=True)
class Person:
    """What reading someone's rows depends on. Dates are days since 1970."""

    timezone: str | None = None
    start: int | None = None
    end: int | None = None
    excluded: bool = False
    devices: list[str] = field(default_factory=list)
    platforms: list[str] = field(default_factory=list)

    def platform_of(self, device: str) -> str:
        if len(set(self.platforms)) == 1:
            return self.platforms[0]
        return dict(zip(self.devices, self.platforms, strict=False)).get(device, "")


def loose_id(name: str) -> str:
    """What is left of an id once a spreadsheet or a typist has had it."""
    return re.sub(r"\.0$|^0+(?=\d)", "", name.casefold())


@dataclass(frozen=True)
class Roster:
    people: dict[str, Person]
    anyone: Person | None = None
    """Without a participant table, the settings of whoever is found in the files."""

    @cached_property
    def _by_device(self) -> dict[str, str]:
        return {device: name for name, person in self.people.items() for device in person.devices}

    @cached_property
    def _by_loose_id(self) -> dict[str, str]:
        return {loose_id(name): name for name in (*self._by_device, *self.people)}

    def person(self, name: str) -> Person:
        return self.people.get(name) or self.anyone or Person()

    def listed_as(self, written: str) -> str | None:
        return written if written in self.people else self._by_device.get(written)

    def identify(self, written: str, path: Path | str) -> str | None:
        """The participant whom a folder's name, an id or a device id stands for."""
        if name := self.listed_as(written):
            return name
        if self.anyone:
            return checked_id(written, path) or None
        if listed := self._by_loose_id.get(loose_id(written)):
            raise InputError(
                f"{path}: participant '{written}' is '{listed}' in the participant table. "
                "Write the id the same way in both."
            )
        return None


def checked_id(name: str, place: Path | str) -> str:
    if re.search("[\ufffd\ud800-\udfff]", name):
        raise InputError(
            f"{place}: a participant id is not UTF-8 text. Save the file as UTF-8, or add "
            "`encoding: windows-1252` (or the file's own) to the source."
        )
    if len(name) > MOST_ID_CHARACTERS:
        raise InputError(f"{place}: a participant id is over {MOST_ID_CHARACTERS} characters long.")
    return name


def _days(cells: Cells, name: str, table: Table) -> list[int | None]:
    if name not in cells.columns:
        return [None] * len(cells)
    times = parse_times(cells, name, table.date_order)
    wrong = times.unreadable | np.isfinite(times.wall) & (times.is_unix | ~is_possible(times.wall))
    if wrong.any():
        at = int(np.argmax(wrong))
        raise cells.error(at, name, f"'{cells.columns[name][at]}' is not a date like 2024-03-31.")
    return [None if np.isnan(wall) else int(wall // DAY) for wall in times.wall]


def _listed(cell: str) -> list[str]:
    return [part.strip() for part in re.split("[;,]", cell) if not is_blank(part.strip())]


def _person(
    cells: Cells, at: int, row: dict[str, str], start: int | None, end: int | None
) -> Person:
    exclude = "no" if is_blank(row.get("exclude", "")) else plain_value(row["exclude"])
    if exclude not in _YES | _NO:
        raise cells.error(at, "exclude", f"'{row['exclude']}' is neither yes nor no.")
    devices = _listed(row.get("device", ""))
    if exclude in _YES:
        return Person(excluded=True, devices=devices)
    try:
        zone = None if is_blank(row.get("timezone", "")) else checked_zone(row["timezone"])
    except ValueError as error:
        raise cells.error(at, "timezone", str(error)) from None
    platforms = [plain(platform) for platform in _listed(row.get("platform", ""))]
    if not set(platforms) <= set(_PLATFORMS):
        raise cells.error(at, "platform", f"'{row['platform']}' is neither android nor ios.")
    if start is not None and end is not None and end < start:
        raise cells.error(at, "end", "the end is before the start.")
    return Person(zone, start, end, False, devices, [_PLATFORMS[name] for name in platforms])


def _attribute(cells: Cells, name: str, table: Table) -> list[str | float | None]:
    """Numbers if every cell is one; otherwise words, with one spelling for each."""
    try:
        numbers, unreadable = parse_numbers(cells, name, table.decimal)
        if not unreadable.any():
            return [None if np.isnan(number) else float(number) for number in numbers]
    except InputError:
        pass  # Such a column is refused if an analysis comes to use it.
    words = map_distinct(cells.columns[name], lambda word: " ".join(word.casefold().split()))
    # "None" is an answer to questions such as diagnosis.
    return [None if is_blank(word) and word != "none" else word for word in words]


def read_people(path: Path, table: Table) -> tuple[dict[str, Person], Attributes]:
    """Each participant's settings, and the other columns of those who are not excluded."""
    cells = read_cells(path, table)
    require_columns(cells, table)
    if NOT_DATA in cells.broken:
        cells = cells.take(~cells.broken[NOT_DATA])
    if cells.broken.get(TOO_LONG, np.array([])).any():
        raise too_long_error(cells)
    text = {
        name: [tidy(cell) for cell in column.to_pylist()] for name, column in cells.columns.items()
    }
    others = {
        name.removeprefix(ATTRIBUTE): _attribute(cells, name, table)
        for name in cells.columns
        if name.startswith(ATTRIBUTE) or name == "platform"
    }
    starts, ends = _days(cells, "start", table), _days(cells, "end", table)
    people: dict[str, Person] = {}
    attributes: Attributes = {}
    device_owner: dict[str, str] = {}
    problems = []
    for at, name in enumerate(text["participant"]):
        try:
            if not checked_id(name, f"{path}, row {cells.rows[at]}"):
                raise cells.error(at, "participant", "the id is empty.")
            person = _person(cells, at, {key: text[key][at] for key in text}, starts[at], ends[at])
            known = {key: value for key in others if (value := others[key][at]) is not None}
            earlier = people.setdefault(name, person), attributes.setdefault(name, known)
            if earlier != (person, known):
                raise cells.error(
                    at,
                    "participant",
                    f"'{name}' has an earlier row that differs. Keep one row a person, with "
                    "several devices as `a;b`.",
                )
            for device in person.devices:
                if device_owner.setdefault(device, name) != name:
                    raise cells.error(
                        at, "device", f"'{device_owner[device]}' has this device too."
                    )
        except InputError as error:
            problems.append(str(error))
    raise_all(problems)
    return people, {name: known for name, known in attributes.items() if not people[name].excluded}
