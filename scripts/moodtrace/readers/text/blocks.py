"""A large sensor file a block of rows at a time, so that its text is never in memory at once."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from moodtrace.decoding import decode
from moodtrace.errors import InputError
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells, NeedsWholeFile
from moodtrace.readers.text.delimited import Splitter, split_cells
from moodtrace.readers.text.files import WORKBOOKS, read_cells, read_lines
from moodtrace.readers.text.typed_files import TYPED_FILES, typed_blocks

BLOCK_BYTES = 8 << 20
_BYTES_A_PARQUET_ROW = 32
_MOST_LINES_IN_A_CELL = 1000


def _last_row_end(text: str) -> int:
    """Just past the last line end that is not within quotes."""
    mark = "\n" if "\n" in text else "\r"

    def quotes(start: int, end: int) -> int:
        return text.count('"', start, end) - text.count('\\"', start, end)

    end = len(text)
    before = quotes(0, end) if '"' in text else 0
    for _ in range(_MOST_LINES_IN_A_CELL):
        cut = text.rfind(mark, 0, end - 1) + 1
        before, end = before - quotes(cut, end), cut
        if not cut:
            break
        if before % 2 == 0:
            return cut
    raise NeedsWholeFile


def _text_blocks(path: Path, table: Table, pieces: Iterator[str]) -> Iterator[Cells]:
    # The last two pieces make one block, so that the notes below a table stay together.
    text, ahead = next(pieces, ""), next(pieces, "")
    splitter = Splitter(path, text, table)
    start = splitter.header.end
    for piece in pieces:
        cut = _last_row_end(text)
        if cut < start:
            raise NeedsWholeFile
        yield splitter.split(text[start:cut], ends_file=False)
        text, ahead, start = text[cut:] + ahead, piece, 0
    yield splitter.split(text[start:] + ahead)


def read_blocks(path: Path, table: Table, *, sample: bool = False) -> Iterator[Cells]:
    """Most files are one block. With `sample`, some rows of the first may do."""
    suffix = path.suffix.lower()
    if table.kind != "stream" or table.dated or table.loader or suffix in WORKBOOKS:
        yield read_cells(path, table, sample=sample)
    elif suffix in TYPED_FILES:
        blocks = typed_blocks(path, table, BLOCK_BYTES // _BYTES_A_PARQUET_ROW)
        yield from islice(blocks, 1 if sample else None)
    else:
        pieces = decode(read_lines(path, BLOCK_BYTES), table.encoding)
        head = list(islice(pieces, 3))
        if len(head) < 3:
            yield split_cells(path, "".join(head), table, sample=sample)
            return
        try:
            yield from islice(_text_blocks(path, table, chain(head, pieces)), 1 if sample else None)
        except InputError:
            # A stray quotation mark may have led to a cut in the wrong place.
            raise NeedsWholeFile from None
