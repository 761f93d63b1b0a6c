"""The column `group`, from a person's folder or their id."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from moodtrace.errors import InputError
from moodtrace.readers.discovery.attributes import as_word
from moodtrace.readers.discovery.participants import Listing
from moodtrace.readers.discovery.patterns import group_in
from moodtrace.readers.discovery.people import Attributes, Roster
from moodtrace.readers.rows.parsing import RawFile
from moodtrace.readers.table import Table
from moodtrace.readers.text.blocks import read_blocks
from moodtrace.readers.text.cells import Cells, NeedsWholeFile
from moodtrace.readers.text.files import read_cells
from moodtrace.readers.text.numbers import distinct

GROUP_COLUMN = "group"


def people_in(raw: RawFile, table: Table, roster: Roster) -> set[str]:
    """Whose rows a file holds. Where its path does not say, that takes reading it."""
    if raw.participant:
        return {raw.participant}

    def written(blocks: Iterable[Cells]) -> Iterator[str]:
        for cells in blocks:
            yield from distinct(cells.ids.filter(cells.unbroken))[0]

    try:
        ids = set(written(read_blocks(Path(raw.path), table)))
    except NeedsWholeFile:
        ids = set(written([read_cells(Path(raw.path), table)]))
    names = filter(None, (roster.identify(each, raw.path) for each in sorted(ids)))
    return {name for name in names if not roster.person(name).excluded}


def _listing(place: str, groups: dict[str, str]) -> Listing:
    known: Attributes = {name: {GROUP_COLUMN: as_word(group)} for name, group in groups.items()}
    return Listing(Path(place), {}, known, {})


def groups_by_path(files: Iterable[tuple[RawFile, Table]], roster: Roster) -> Listing:
    groups: dict[str, str] = {}
    for raw, table in files:
        group = group_in(raw.path, table.files)
        for name in sorted(people_in(raw, table, roster)) if group else []:
            if as_word(groups.setdefault(name, str(group))) != as_word(str(group)):
                raise InputError(
                    f"{raw.path}: '{name}' is in the groups '{groups[name]}' and '{group}'. If "
                    "each group numbers its own people, make them `cohorts`, and use the column "
                    "`cohort`."
                )
    return _listing("the files' paths", groups)


def groups_by_id(patterns: dict[str, list[str]], names: Iterable[str]) -> Listing:
    groups = {}
    for name in names:
        fitting = [
            group
            for group, own in patterns.items()
            if any(fnmatchcase(name.casefold(), pattern.casefold()) for pattern in own)
        ]
        if len(fitting) > 1:
            raise InputError(f"groups: the id '{name}' fits both {fitting[0]} and {fitting[1]}.")
        if fitting:
            groups[name] = fitting[0]
    for group in (group for group in patterns if group not in groups.values()):
        raise InputError(f"groups: no id fits {group}, which is {', '.join(patterns[group])}.")
    return _listing("`groups`", groups)
