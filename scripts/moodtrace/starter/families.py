"""A folder's tables, sorted into families of files that hold the same kind of rows."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from moodtrace.errors import InputError
from moodtrace.readers.discovery.patterns import Finder
from moodtrace.readers.formats.qualtrics import is_qualtrics
from moodtrace.readers.mapping import IDENTITY, WHEN
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import match_columns
from moodtrace.readers.text.files import WORKBOOKS, read_header
from moodtrace.readers.text.opening import opening
from moodtrace.starter.vocabulary import topic_of
from moodtrace.steps.runtime.ledger import LEDGER

_TABLE_FILE = re.compile(
    r".*\.(csv|tsv|txt|xls[xm]?|ods|parquet|z?sav|dta|xpt|sas7bdat)(\.(gz|bz2|xz|zst|zip))?", re.I
)
_DEEPEST = 6
_MOST_ENTRIES = 500_000
_HEADERS_A_SHAPE = 200
# A day in steps of five minutes, one or a half; and a week of minutes.
_EPOCHS_ACROSS = {288, 1440, 2880, 10080}
# By these a header is found below a title or a device's own lines.
_USUAL_TITLES = [*IDENTITY["participant"], *WHEN["time"], *WHEN["date"]]
_USUAL_TITLES += [
    "id",
    "subject",
    "subject_id",
    "age",
    "sex",
    "gender",
    "group",
    "steps",
    "activity",
]
ANY_TABLE = Table(
    kind="other", name="any", files=[], columns={title: [title] for title in _USUAL_TITLES}
)
_QUALTRICS = ANY_TABLE.model_copy(
    update={"columns": {title: [title] for title in ("ResponseId", "V1", "V2")}}
)


@dataclass
class Family:
    folder: Path
    files: list[str]
    """Below the folder."""
    header: list[str]
    sheet: str | None = None

    def usual_titles(self, table: Table) -> dict[str, str]:
        """By our name, the columns that the table's reader finds by itself."""
        found = match_columns(self.header, table)
        return {name: self.header[at[0]].strip() for name, at in found.items()}

    @property
    def need(self) -> str:
        """What moodtrace would need to read it, where the header shows that it cannot."""
        if not _EPOCHS_ACROSS.isdisjoint(Counter(map(_shape, self.header)).values()):
            return "a row for each minute, not a column"
        if not any(re.search(r"[^\W\dTZ]", title) for title in self.header):
            return "a first row with the columns' titles"
        return ""


def is_table(file: str) -> bool:
    return bool(_TABLE_FILE.fullmatch(file))


def files_below(folder: Path, finder: Finder) -> list[str]:
    files, waiting, seen = [], [(str(folder), "")], set()
    for place, below in waiting:
        real = os.path.realpath(place)
        if real in seen or below.count("/") > _DEEPEST or os.path.exists(f"{place}/{LEDGER}"):
            continue
        seen.add(real)
        for name, path, is_folder in finder.entries(place):
            if is_folder:
                waiting.append((path, f"{below}{name}/"))
            else:
                files.append(below + name)
        if len(files) + len(waiting) > _MOST_ENTRIES:
            raise InputError(f"{folder}: too many files to sort. Name a folder within it.")
    return files


def _sheets(path: Path) -> list[str | None]:
    if path.suffix.lower() not in WORKBOOKS:
        return [None]
    from python_calamine import CalamineError, CalamineWorkbook

    with opening(path, CalamineError):
        names = CalamineWorkbook.from_path(path).sheet_names
    return [*names] if len(names) > 1 else [None]


def _headers(path: Path) -> Iterator[tuple[str | None, list[str]]]:
    with suppress(InputError):
        for sheet in _sheets(path):
            header = read_header(path, ANY_TABLE.model_copy(update={"sheet": sheet}))
            # Qualtrics' second header may hold more of the usual titles than its first.
            if is_qualtrics(header):
                header = read_header(path, _QUALTRICS.model_copy(update={"sheet": sheet}))
            if len(header) > 1 and not any("\0" in title for title in header):
                yield sheet, header


def _shape(file: str) -> str:
    return re.sub(r"\d+", "0", file.lower())


def _are_alike(one: Family, other: Family) -> bool:
    """One person's file may have a column more than another's."""
    first, second = ({*map(plain, each.header)} for each in (one, other))
    if one.sheet != other.sheet or topic_of(one.files[0]) != topic_of(other.files[0]):
        return False
    if one.files[0].count("/") != other.files[0].count("/"):
        return False
    is_nested = first <= second or second <= first
    return first == second or (is_nested and _shape(one.files[0]) == _shape(other.files[0]))


def families_of(folder: Path, files: list[str]) -> list[Family]:
    by_shape: dict[str, list[str]] = {}
    for file in files:
        by_shape.setdefault(_shape(file), []).append(file)
    families: list[Family] = []
    for alike in by_shape.values():
        joined: list[Family] = []
        for file in alike[:_HEADERS_A_SHAPE]:
            for sheet, header in _headers(folder / file):
                new = Family(folder, [file], header, sheet)
                if family := next((each for each in families if _are_alike(each, new)), None):
                    family.files.append(file)
                else:
                    families.append(family := new)
                joined.append(family)
        if joined:
            max(joined, key=lambda each: len(each.files)).files += alike[_HEADERS_A_SHAPE:]
    return families
