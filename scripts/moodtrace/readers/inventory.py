"""What a cohort's sources hold: the people, and the files of each stream and questionnaire."""

import os
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any

from moodtrace.config.sources import ParticipantSettings, Source
from moodtrace.errors import InputError, raise_all
from moodtrace.readers.cells import match_columns
from moodtrace.readers.files import read_header
from moodtrace.readers.formats import load_format
from moodtrace.readers.mapping import PERSON, Scales, renamed, spelled, user_table
from moodtrace.readers.parsing import RawFile
from moodtrace.readers.patterns import PARTICIPANT, Finder
from moodtrace.readers.people import Attributes, Person, Roster, read_people
from moodtrace.readers.requirements import lacking_columns
from moodtrace.readers.table import Table

Key = tuple[str, str]
"""A table's kind and name."""


@dataclass
class Inventory:
    roster: Roster
    attributes: Attributes
    tables: dict[Key, list[Table]] = field(default_factory=lambda: defaultdict(list))
    files: dict[Key, list[RawFile]] = field(default_factory=lambda: defaultdict(list))
    companions: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))
    unlisted: set[str] = field(default_factory=set)
    """Ids in paths that the participant table lacks; their files are not read."""

    def names(self, kind: str) -> list[str]:
        return sorted(
            name for (of_kind, name), files in self.files.items() if files and of_kind == kind
        )

    def enrolment(self) -> dict[str, Any]:
        """Who is listed, without the ids of those who are excluded."""
        return {
            "attributes": self.attributes,
            "has_table": self.roster.anyone is None,
            "excluded": sum(person.excluded for person in self.roster.people.values()),
            "unlisted": len(self.unlisted),
        }


def _day_number(day: date | None) -> int | None:
    return None if day is None else (day - date(1970, 1, 1)).days


def _root(source: Source) -> tuple[str, str | None]:
    """The source's folder, and its one file if `path` names a file."""
    path = os.path.expanduser(source.path or "")
    if not os.path.exists(path):
        raise InputError(f"{path}: there is no such folder or file (path, in the config).")
    return (path, None) if os.path.isdir(path) else (os.path.dirname(path) or ".", path)


def _participant_table(source: Source, finder: Finder) -> tuple[Path, Table] | None:
    folder, only_file = _root(source)
    given = source.participants
    settings = ParticipantSettings(file=given) if isinstance(given, str) else given
    if (settings and settings.file.lower() == "none") or (only_file and not settings):
        return None
    pattern = settings.file if settings else load_format(source.format).participants
    found = [path for path, _ in finder.find(folder, pattern)]
    if len(found) > 1:
        raise InputError(
            f"{' and '.join(found)}: which is the participant table? Set participants."
        )
    if not found and settings:
        raise InputError(f"{os.path.join(folder, pattern)}: there is no such participant table.")
    table = spelled(
        Table(kind="participants", name="participants", files=[], columns=PERSON), source
    )
    return (Path(found[0]), renamed(table, settings.columns if settings else {})) if found else None


def _merged(name: str, first: Person, second: Person, path: Path) -> Person:
    if first.excluded or second.excluded:
        return Person(excluded=True, devices=first.devices + second.devices)
    for key in ("timezone", "start", "end"):
        if len({getattr(first, key), getattr(second, key)} - {None}) > 1:
            raise InputError(f"{path}: another source gives '{name}' a different {key}.")
    return replace(first, **{key: value for key, value in vars(second).items() if value})


def _enrol(sources: list[Source], finder: Finder) -> tuple[Roster, Attributes]:
    people: dict[str, Person] = {}
    attributes: Attributes = {}
    tables = [table for source in sources if (table := _participant_table(source, finder))]
    for path, table in tables:
        listed, known = read_people(path, table)
        for name, person in listed.items():
            people[name] = _merged(name, people[name], person, path) if name in people else person
            attributes[name] = attributes.get(name, {}) | known.get(name, {})
    own_start = [
        date.fromisoformat(day) for source in sources if (day := load_format(source.format).start)
    ]
    zones = {source.timezone for source in sources} - {None}
    if len(zones) > 1:
        raise InputError("Sources for the same people give different values of timezone. Keep one.")
    usual = Person(
        next(iter(zones), None),
        _day_number(
            next((source.start for source in sources if source.start), min(own_start, default=None))
        ),
        _day_number(next((source.end for source in sources if source.end), None)),
    )
    people = {
        name: replace(usual, **{key: value for key, value in vars(person).items() if value})
        for name, person in sorted(people.items())
    }
    kept = {name: attributes[name] for name, person in people.items() if not person.excluded}
    return Roster(people, None if tables else usual), kept


def _tables(source: Source, scales: Scales) -> list[tuple[Table, bool]]:
    """The source's tables, and whether the user asked for each."""
    form = load_format(source.format)
    built_in = form.tables(source, scales)
    own = [
        spelled(user_table(entry, form, built_in, scales), source, entry) for entry in source.tables
    ]
    replaced = {(table.kind, table.name) for table in own}
    usual = [
        spelled(table, source) for table in built_in if (table.kind, table.name) not in replaced
    ]
    return [(table, True) for table in own] + [(table, False) for table in usual]


def _has_columns(path: str, table: Table) -> bool:
    try:
        header = read_header(Path(path), table)
    except InputError:
        return True  # The check of the files names it with the others.
    # Among other forms' columns, only the questionnaire's own name marks its items.
    marked = {
        name: [title for title in titles if table.kind != "survey" or table.name in title]
        for name, titles in table.columns.items()
    }
    found = set(match_columns(header, table.model_copy(update={"columns": marked})))
    # A file that lacks only its time is this table's, and damaged.
    return not lacking_columns(found | {"time"}, table)


def _find(source: Source, table: Table, asked: bool, finder: Finder) -> dict[str, str | None]:
    folder, only_file = _root(source)
    if only_file and (asked or table.by_columns):
        found: dict[str, str | None] = {only_file: None}
    else:
        found = {
            path: name for pattern in table.files for path, name in finder.find(folder, pattern)
        }
        if only_file:
            found = {
                path: name for path, name in found.items() if os.path.samefile(path, only_file)
            }
    if table.by_columns and not (asked and len(found) == 1):
        people = _participant_table(source, finder)
        found = {
            path: name
            for path, name in found.items()
            if not (people and people[0] == Path(path)) and _has_columns(path, table)
        }
    if asked and not found:
        what = " or ".join(table.files) if table.files else "its `files`, which are not given"
        raise InputError(f"{folder}: no file of {table.name} matches {what}.")
    return found


def _add_source(inventory: Inventory, source: Source, scales: Scales, finder: Finder) -> None:
    any_found = False
    taken: set[tuple[Key, str]] = set()
    for table, asked in _tables(source, scales):
        key, found = (table.kind, table.name), _find(source, table, asked, finder)
        any_found |= bool(found)
        for path, written in found.items():
            if not asked and (key, path) in taken:
                continue
            taken.add((key, path))
            written = written or table.participant
            name = inventory.roster.identify(written, Path(path)) if written else None
            if written and name is None:
                inventory.unlisted.add(written)
            elif name is None or not inventory.roster.person(name).excluded:
                inventory.files[key].append(RawFile(path, len(inventory.tables[key]), name))
        if found:
            inventory.tables[key].append(table)
            root = _root(source)[0]
            inventory.companions[key] += [
                path for each in table.companions for path, _ in finder.find(root, each)
            ]
        by_folder = any(found.values()) and table.files[0].startswith(PARTICIPANT)
        if (
            source.format == "aware"
            and by_folder
            and inventory.roster.anyone
            and not source.participants
        ):
            raise InputError(
                f"{os.path.join(source.path or '', 'participants.csv')}: there is no such file. Add "
                "it, or set `participants: none` to take every folder as a participant."
            )
    if not any_found:
        raise InputError(
            f"{source.path}: no file of the format '{source.format}' was found. "
            "`moodtrace init PATH` tells which format fits."
        )


def take_inventory(sources: list[Source], scales: Scales) -> Inventory:
    finder = Finder()
    inventory = Inventory(*_enrol(sources, finder))
    problems = []
    for source in sources:
        try:
            _add_source(inventory, source, scales, finder)
        except InputError as error:
            problems.append(str(error))
    raise_all(problems)
    if not any(inventory.files.values()):
        example = (
            f" The paths hold ids such as '{min(inventory.unlisted)}'."
            if inventory.unlisted
            else ""
        )
        raise InputError(
            f"{sources[0].path}: no file belongs to a listed participant who is not excluded.{example}"
        )
    return inventory
