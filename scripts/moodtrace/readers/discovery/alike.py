"""Files that look like many sound ones, which a first check of a large study need not parse."""

import re
from contextlib import suppress
from pathlib import Path

from moodtrace.errors import InputError
from moodtrace.readers.rows.parsing import RawFile
from moodtrace.readers.table import Table
from moodtrace.readers.text.files import WORKBOOKS, read_chunks
from moodtrace.readers.text.typed_files import TYPED_FILES

_HEAD_BYTES = 4096
_CELL = re.compile(rb"[^,;\t|]+")
_NUMBER_OR_TIME = re.compile(rb'[\d\s".:/+TZ-]+')
# A number of nine digits or more keeps its length, which tells the unit of a Unix time.
_SHORT_DIGITS = re.compile(rb"(?<=\.)\d+|(?<!\d)\d{1,8}(?!\d)")
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def _form(cell: re.Match[bytes]) -> bytes:
    if not _NUMBER_OR_TIME.fullmatch(cell[0]):
        return b"text"
    return _SHORT_DIGITS.sub(b"0", cell[0]).translate(_AS_ZEROS)


def look_of(raw: RawFile, table: Table) -> tuple[bytes, bytes] | None:
    """Of a person's text file: its first line, and the form of each cell in its second."""
    path = Path(raw.path)
    is_text = not table.loader and path.suffix.lower() not in (*WORKBOOKS, *TYPED_FILES)
    if raw.participant and is_text:
        with suppress(InputError, ValueError):
            header, row, _ = next(read_chunks(path, _HEAD_BYTES), b"").split(b"\n", 2)
            return header, _CELL.sub(_form, row)
    return None
