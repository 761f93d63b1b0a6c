"""Telling a folder's format from its files, for `moodtrace init`."""

import os
import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.readers.cells import match_columns, snake_case
from moodtrace.readers.files import read_cells, read_header
from moodtrace.readers.formats import FORMATS, load_format
from moodtrace.readers.inventory import Inventory, Key, take_inventory
from moodtrace.readers.mapping import STREAM_COLUMNS, daily_table, stream_table, survey_table
from moodtrace.readers.patterns import Finder
from moodtrace.readers.requirements import lacking_columns
from moodtrace.readers.table import Table, plain
from moodtrace.readers.wearable_names import WEARABLE_FILE_NAMES
from moodtrace.surveys.scales import SCALES

_ANY = ("*.{table}", "{participant}/*.{table}")
# These formats take any file name, so a column of their own must vouch for them.
_MARKS = {
    "brighten": ("dtpassive", "dtyesterday", "baselinephq9date", "studyarm"),
    "redcap": ("redcap", "complete"),
    "qualtrics": ("responseid",),
    "carat": ("uuid", "screenon"),
}
_IDS, _DATES = ("id", "subject", "subjectid", "recordid"), ("date", "day")
_COULD_BE_ID = re.compile("id$|subj|user|person|partic|device|name|code")
_RAPIDS = {
    "columns": {"date": "local_segment_start_datetime"},
    "where": {"local_segment_label": "daily"},
    "features": ["phone_*", "fitbit_*", "empatica_*"],
}


def _header(path: str, table: Table) -> list[str]:
    try:
        return [title.strip() for title in read_header(Path(path), table)]
    except InputError:
        return []


def _examples(path: Path) -> dict[str, tuple[str, str | None]]:
    """For each pattern of table files, one of them and its participant."""
    if path.is_file():
        return {path.name: (str(path), None)}
    finder = Finder()
    found = (each for pattern in _ANY for each in finder.find(str(path), pattern))
    return {
        "{participant}/" * bool(owner) + os.path.basename(file): (file, owner)
        for file, owner in found
    }


def _inventory(name: str, path: Path) -> Inventory | None:
    source = Source(format=name, path=str(path), participants="none")
    try:
        return take_inventory([source], SCALES | load_format(name).scales)
    except InputError:
        return None


def _is_a_namesake(path: str, table: Table) -> bool:
    """Many devices call a file steps.csv or sleep.csv."""
    if table.loader or table.kind != "stream" or table.name not in WEARABLE_FILE_NAMES:
        return False
    found = set(match_columns(_header(path, table), table))
    return bool(lacking_columns(found, table)) or not (table.dated or "time" in found)


def _has_rows(inventory: Inventory, key: Key) -> bool:
    """Two formats are any JSON file by name, so a loader must find its rows there."""
    for raw in inventory.files[key][:5]:
        table = inventory.tables[key][raw.table]
        if _is_a_namesake(raw.path, table):
            continue
        try:
            if not table.loader or len(read_cells(Path(raw.path), table)):
                return True
        except InputError:
            return True
    return False


def _score(name: str, path: Path, titles: set[str]) -> int:
    """How many of the format's tables are there."""
    if name in _MARKS and not any(mark in title for mark in _MARKS[name] for title in titles):
        return 0
    inventory = _inventory(name, path)
    found = [key for key in inventory.files if _has_rows(inventory, key)] if inventory else []
    # Any watch's table has steps.
    return 0 if name == "oura" and ("stream", "sleep") not in found else len(found)


def _has_nameless_file(path: Path) -> bool:
    """niimpy writes one person's tables with no id."""
    inventory = _inventory("aware", path)
    return inventory is not None and any(
        header and not any(_COULD_BE_ID.search(plain(title)) for title in header)
        for key, files in inventory.files.items()
        for raw in files
        if raw.participant is None
        for header in [_header(raw.path, inventory.tables[key][raw.table])]
    )


def beiwe_surveys(path: Path) -> str:
    """Advice on Beiwe's surveys, whose files do not say which questionnaire they are."""
    files = Finder().find(str(path), "*/survey_answers/*/*.csv") if path.is_dir() else ()
    forms = sorted({Path(file).parent.name for file, _ in files})
    if not forms:
        return ""
    return (
        f"To read the Beiwe surveys ({', '.join(forms)}), say what each is, as in "
        f"`format: beiwe` with `tables: [{{survey: phq9, form: {forms[0]}}}]`."
    )


def _nothing_fits(path: Path) -> InputError:
    entries = Finder().entries(str(path)) if path.is_dir() else []
    folders = [each for _, each, is_folder in entries if is_folder]
    inner = (
        each for each in folders[:10] if any(_score(name, Path(each), set()) for name in FORMATS)
    )
    advice = beiwe_surveys(path) or next(
        (f"Try the folder {each}." for each in inner),
        "Describe the files with `format: table` (docs/formats.md).",
    )
    return InputError(f"{path}: no known format fits as it stands. {advice}")


def _entries(pattern: str, file: str, owner: str | None) -> Iterator[dict[str, Any]]:
    """What a file could be, by its name and columns, the likeliest first."""
    stem = os.path.basename(file).partition(".")[0]
    candidates = [
        ({"survey": name}, survey_table(name, scale))
        for name, scale in SCALES.items()
        if name in plain(stem)
    ]
    candidates += [
        ({"stream": name}, stream_table(name))
        for name in STREAM_COLUMNS
        if name not in ("timezone", "battery", *WEARABLE_FILE_NAMES)
    ]
    for entry, table in [*candidates, ({"daily": snake_case(stem) or "daily"}, daily_table(stem))]:
        header = _header(file, table)
        if table.kind == "daily" and "local_segment_label" in header:
            whose = {} if owner or "pid" in header else {"participant": Path(file).parent.name}
            yield {"files": pattern, "daily": "rapids", **deepcopy(_RAPIDS), **whose}
        found, columns = set(match_columns(header, table)), {}
        if not owner and not found & {"participant", "device"}:
            columns["participant"] = next((t for t in header if plain(t) in _IDS), "")
        if table.kind != "stream" and not found & {"date", "time"}:
            columns["date"] = next((t for t in header if plain(t).endswith(_DATES)), "")
        columns = {name: title for name, title in columns.items() if title}
        found |= set(columns)
        has_owner = owner or found & {"participant", "device"}
        if (
            has_owner
            and not lacking_columns(found, table)
            and (table.kind != "daily" or "date" in found)
        ):
            yield {"files": pattern, **entry, **({"columns": columns} if columns else {})}


def recognise(path: Path) -> dict[str, Any]:
    """The settings of a source for the folder or file."""
    if not path.exists():
        raise InputError(f"{path}: there is no such folder or file.")
    examples = _examples(path)
    titles = {
        plain(title)
        for file, _ in list(examples.values())[:50]
        for title in _header(file, daily_table("any"))
    }
    scores = {name: _score(name, path, titles) for name in FORMATS}
    best = max(scores, key=scores.__getitem__)
    source: dict[str, Any] = {
        "format": best,
        "path": str(path),
        "timezone": load_format(best).timezone,
    }
    if best == "aware" and not any(
        pattern.lower().startswith("participants.") for pattern in examples
    ):
        source["participants"] = "none"
    if best == "aware" and _has_nameless_file(path):
        source["participant"] = "unnamed"
    entries = [
        entry
        for pattern, (file, owner) in examples.items()
        if not pattern.lower().startswith("participants.")
        and (entry := next(_entries(pattern, file, owner), None))
    ]
    # A few files with AWARE's names may lie among others that only `table` would read.
    kinds = {entry.get("stream") or entry.get("survey") for entry in entries} - {None}
    if scores[best] and (best != "aware" or scores[best] >= len(kinds)):
        return source
    if not entries:
        raise _nothing_fits(path)
    return {"format": "table", "path": str(path), "tables": entries}
