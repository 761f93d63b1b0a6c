"""A cohort's people, from the participant tables and settings of all its sources."""

import os
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from moodtrace.config.sources import ParticipantSettings, Source
from moodtrace.errors import InputError
from moodtrace.readers.files import read_header
from moodtrace.readers.formats import load_format
from moodtrace.readers.mapping import PERSON, renamed, spelled
from moodtrace.readers.patterns import Finder
from moodtrace.readers.people import Attributes, Person, Roster, read_people
from moodtrace.readers.requirements import belongs_by_columns
from moodtrace.readers.table import Table


def _day_number(day: date | None) -> int | None:
    return None if day is None else (day - date(1970, 1, 1)).days


def source_root(source: Source) -> tuple[str, str | None]:
    """The source's folder, and its one file if `path` names a file."""
    path = os.path.expanduser(source.path or "")
    if not os.path.exists(path):
        raise InputError(f"{path}: there is no such folder or file (path, in the config).")
    return (path, None) if os.path.isdir(path) else (os.path.dirname(path) or ".", path)


def participant_table(source: Source, finder: Finder) -> tuple[Path, Table] | None:
    folder, only_file = source_root(source)
    given = source.participants
    settings = ParticipantSettings(file=given) if isinstance(given, str) else given
    if (settings and settings.file.lower() == "none") or (only_file and not settings):
        return None
    form = load_format(source.format)
    usual = Table(kind="participants", name="participants", files=[], columns=PERSON)
    table = spelled(form.people(source) if form.people else usual, source)
    pattern = settings.file if settings else form.participants
    found = [path for path, _ in finder.find(folder, pattern)]
    if table.by_columns and not settings:
        found = [
            path for path in found if belongs_by_columns(read_header(Path(path), table), table)
        ]
    if len(found) > 1:
        raise InputError(
            f"{' and '.join(found)}: which is the participant table? Set participants."
        )
    if not found and settings:
        raise InputError(f"{os.path.join(folder, pattern)}: there is no such participant table.")
    return (Path(found[0]), renamed(table, settings.columns if settings else {})) if found else None


def _merged(name: str, first: Person, second: Person, path: Path) -> Person:
    if first.excluded or second.excluded:
        return Person(excluded=True, devices=first.devices + second.devices)
    for key in ("timezone", "start", "end"):
        if len({getattr(first, key), getattr(second, key)} - {None}) > 1:
            raise InputError(f"{path}: another source gives '{name}' a different {key}.")
    return replace(first, **{key: value for key, value in vars(second).items() if value})


def _shared(sources: list[Source], setting: str) -> Any:
    values = {getattr(source, setting) for source in sources} - {None}
    if len(values) > 1:
        raise InputError(
            f"Sources for the same people give different values of {setting}. Keep one."
        )
    return next(iter(values), None)


def enrol(sources: list[Source], finder: Finder) -> tuple[Roster, Attributes]:
    people: dict[str, Person] = {}
    attributes: Attributes = {}
    tables = [found for source in sources if (found := participant_table(source, finder))]
    for path, table in tables:
        listed, known = read_people(path, table)
        for name, person in listed.items():
            people[name] = _merged(name, people[name], person, path) if name in people else person
            attributes[name] = attributes.get(name, {}) | known.get(name, {})
    own_start = [
        date.fromisoformat(day) for source in sources if (day := load_format(source.format).start)
    ]
    usual = Person(
        _shared(sources, "timezone"),
        _day_number(_shared(sources, "start") or min(own_start, default=None)),
        _day_number(_shared(sources, "end")),
    )
    if usual.start and usual.end and usual.end < usual.start:
        raise InputError("The source's end is before its start.")
    people = {
        name: replace(usual, **{key: value for key, value in vars(person).items() if value})
        for name, person in sorted(people.items())
    }
    kept = {name: attributes[name] for name, person in people.items() if not person.excluded}
    return Roster(people, None if tables else usual), kept
