"""Some rows of a family of files, read by the readers that a run uses."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from moodtrace.arrays import Floats
from moodtrace.decoding import decode
from moodtrace.errors import InputError
from moodtrace.readers.formats.qualtrics import REFERENCES, TIMES, is_qualtrics
from moodtrace.readers.formats.redcap import is_redcap
from moodtrace.readers.mapping import IDENTITY
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import Cells
from moodtrace.readers.text.delimited import split_cells
from moodtrace.readers.text.files import WORKBOOKS, read_chunks, read_header, read_plain
from moodtrace.readers.text.numbers import is_blank, map_distinct, parse_numbers
from moodtrace.readers.text.typed_files import BYTES_A_TYPED_ROW, TYPED_FILES, typed_blocks
from moodtrace.starter.document import Settings, guess
from moodtrace.starter.families import ANY_TABLE, Family

_MOST_FILES = 40
_BYTES = 4 << 20
_LEAST_BYTES_A_FILE = 1 << 18
_MOSTLY = 0.8
_MOST_RUNS = 64
_BYTES_A_RUN = 1 << 15
_ROWS_A_RUN, _LEAST_ROWS_A_RUN = 500, 20


def _later_lines(pieces: Iterator[str], file_size: int) -> Iterator[str]:
    """Runs of whole lines from all through a file whose first piece has been taken."""
    stride = max(1, file_size // _BYTES // _MOST_RUNS)
    for piece in islice(pieces, 0, stride * _MOST_RUNS, stride):
        for start in range(0, len(piece), max(_LEAST_BYTES_A_FILE, file_size // _MOST_RUNS)):
            run = piece[start : start + _BYTES_A_RUN]
            # A cut through quoted text would run on into the rows that follow.
            lines = [line for line in run.split("\n")[1:-1] if line.count('"') % 2 == 0]
            if len(lines) >= _LEAST_ROWS_A_RUN:
                yield "\n".join([*lines, ""])


def _some_rows(path: Path, table: Table, size: int, *, all_through: bool) -> list[Cells]:
    """The first rows and, as those may be only the first few people's, some from `all_through`."""
    if path.suffix.lower() in TYPED_FILES:
        blocks = typed_blocks(path, table, size // BYTES_A_TYPED_ROW)
        first, later = next(blocks), islice(blocks, _MOST_RUNS if all_through else 0)
        ends = (each.take(np.arange(len(each)) >= len(each) - _ROWS_A_RUN) for each in later)
        return [first, *ends]
    if path.suffix.lower() in WORKBOOKS:
        return [read_plain(path, table)]
    pieces = decode(read_chunks(path, size), table.encoding)
    text = next(pieces, "")
    if second := next(pieces, ""):
        text = text[: max(text.rfind("\n"), text.rfind("\r")) + 1]
        if all_through:
            text += "".join(_later_lines(chain([second], pieces), path.stat().st_size))
    return [split_cells(path, text, table)]


@dataclass
class Sample:
    family: Family
    text: pd.DataFrame
    """Tidied cells by title, with "" for none; indexed by the file."""
    separator: str = ","
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    questions: dict[str, str] = field(default_factory=dict)
    """By title, the wording that a form's export has in a second header."""
    settings: Settings = field(default_factory=dict)
    """What any entry for these files needs."""
    stacked: tuple[str, str] | None = None
    """For one variable of a table that stacks them: its name, and the column with its values."""
    _numbers: dict[str, Floats] = field(default_factory=dict)

    @property
    def titles(self) -> list[str]:
        return list(self.text.columns)

    def in_file(self, title: str) -> str:
        return self.stacked[1] if self.stacked and title == self.stacked[0] else title

    @cached_property
    def form(self) -> str:
        """The format of the tool that exported it."""
        if is_qualtrics(self.family.header) and self._first_of(TIMES):
            return "qualtrics"
        return "redcap" if is_redcap(self.family.header) else "table"

    def _first_of(self, usual: list[str]) -> str | None:
        return next(
            (own for each in usual for own in self.titles if plain(own) == plain(each)), None
        )

    @property
    def usual_id(self) -> str | None:
        """The column that the reader of a form's export takes for the ids."""
        if self.form == "qualtrics":
            return self._first_of([*IDENTITY["participant"], *REFERENCES])
        return self.titles[0] if self.form == "redcap" else None

    @property
    def usual_time(self) -> str | None:
        return self._first_of(TIMES) if self.form == "qualtrics" else None

    def cells(self, title: str) -> Cells:
        column = {title: pa.array(self.text[title].to_numpy(object), pa.large_string())}
        path, rows = self.family.folder / self.family.files[0], np.arange(len(self.text))
        return Cells(path, [title], column, {title: title}, rows, separator=self.separator)

    def filled(self, title: str) -> "pd.Series[str]":
        return self.text[title][self.text[title] != ""]

    def words(self, title: str) -> "pd.Series[str]":
        """With the file's own labels in place of codes."""
        return self.filled(title).replace(self.labels.get(title, {}))

    def numbers(self, title: str) -> Floats:
        if title not in self._numbers:
            try:
                self._numbers[title] = parse_numbers(self.cells(title), title, None)[0]
            except InputError:
                self._numbers[title] = parse_numbers(self.cells(title), title, "point")[0]
        return self._numbers[title]

    def is_number(self, title: str) -> bool:
        return bool(np.isfinite(self.numbers(title)).sum() > _MOSTLY * len(self.filled(title)))


def _as_frame(cells: Cells, file: str, titles: dict[str, str]) -> pd.DataFrame:
    whole = cells.take(~np.any([np.zeros(len(cells), bool), *cells.broken.values()][:2], axis=0))
    columns = {
        title: map_distinct(
            whole.text(key),
            lambda word: "" if is_blank(word) and word.lower() != "none" else word,
        )
        for key, title in titles.items()
    }
    return pd.DataFrame(columns, index=[file] * len(whole), dtype=object)


def _without_form_headers(sample: Sample) -> Sample:
    if not (when := sample.usual_time) or not len(sample.text):
        return sample
    is_answer = sample.text[when].str.match(r"\d").to_numpy(bool)
    wording = {} if is_answer[0] else sample.text.iloc[0].to_dict()
    return Sample(sample.family, sample.text[is_answer], sample.separator, {}, wording)


def sample_of(family: Family, encoding: str = "utf-8") -> Sample | None:
    """None if no rows can be read."""
    uses = Counter(map(plain, family.header))
    named = [title.strip() for title in family.header if title.strip() and uses[plain(title)] == 1]
    titles = {f"column {at}": title for at, title in enumerate(named)}
    columns = {key: [title] for key, title in titles.items()}
    table = Table(kind="other", name="any", files=[], columns=columns, sheet=family.sheet)
    table = table.model_copy(update={"encoding": encoding})
    files = family.files[:: -(-len(family.files) // _MOST_FILES)]
    size = max(_BYTES // len(files), _LEAST_BYTES_A_FILE)
    read: list[tuple[str, Cells]] = []
    for file in files:
        with suppress(InputError, StopIteration):
            parts = _some_rows(family.folder / file, table, size, all_through=len(files) == 1)
            read += [(file, cells) for cells in parts if len(cells)]
        if sum(len(cells) for _, cells in read) > _BYTES // BYTES_A_TYPED_ROW and len(read) > 2:
            break
    if not read or not titles:
        return None
    text = pd.concat(_as_frame(cells, file, titles) for file, cells in read)
    first = read[0][1]
    words = (word for title in text for word in (title, *text[title].unique()))
    if encoding == "utf-8" and any("\ufffd" in str(word) for word in words):
        return _as_windows_text(family)
    labels = {titles[key]: each for key, each in first.labels.items()}
    sample = _without_form_headers(Sample(family, text, first.separator, labels))
    if family.sheet:
        sample.settings["sheet"] = family.sheet
    return sample if len(sample.text) else None


def _as_windows_text(family: Family) -> Sample | None:
    encoding = "windows-1252"
    table = ANY_TABLE.model_copy(update={"encoding": encoding, "sheet": family.sheet})
    header = read_header(family.folder / family.files[0], table)
    if sample := sample_of(replace(family, header=header), encoding):
        sample.settings["encoding"] = guess(encoding, "the text is not UTF-8")
    return sample
