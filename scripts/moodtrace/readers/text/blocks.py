"""A large sensor file a block of rows at a time, so that its text is never in memory at once."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from moodtrace.decoding import decode
from moodtrace.errors import InputError
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells, NeedsWholeFile
from moodtrace.readers.text.delimited import split_cells, splitters_for_each
from moodtrace.readers.text.files import WORKBOOKS, read_cells, read_lines
from moodtrace.readers.text.typed_files import BYTES_A_TYPED_ROW, TYPED_FILES, typed_for_each

BLOCK_BYTES = 8 << 20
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


def _text_blocks(
    path: Path, tables: Sequence[Table], pieces: Iterator[str]
) -> Iterator[list[Cells]]:
    # The last two pieces make one block, so that the notes below a table stay together.
    text, ahead = next(pieces, ""), next(pieces, "")
    splitters = splitters_for_each(path, text, tables)
    start = splitters[0].header.end
    for piece in pieces:
        cut = _last_row_end(text)
        if cut < start:
            raise NeedsWholeFile
        body = text[start:cut]
        yield [each.split(body, ends_file=False) for each in splitters]
        text, ahead, start = text[cut:] + ahead, piece, 0
    body = text[start:] + ahead
    yield [each.split(body) for each in splitters]


def is_read_whole(path: Path, table: Table) -> bool:
    is_plain = not table.loader and path.suffix.lower() not in WORKBOOKS
    return table.kind != "stream" or table.dated or not is_plain


def blocks_for_each(
    path: Path, tables: Sequence[Table], *, sample: bool = False
) -> Iterator[list[Cells]]:
    """Each block's cells for each table. With `sample`, some rows of the first block may do."""
    encodings = {table.encoding for table in tables}
    if len(encodings) > 1 or any(is_read_whole(path, table) for table in tables):
        raise NeedsWholeFile
    most = 1 if sample else None
    if path.suffix.lower() in TYPED_FILES:
        yield from islice(typed_for_each(path, tables, BLOCK_BYTES // BYTES_A_TYPED_ROW), most)
        return
    pieces = decode(read_lines(path, BLOCK_BYTES), tables[0].encoding)
    head = list(islice(pieces, 3))
    if len(head) < 3:
        text = "".join(head)
        yield [split_cells(path, text, table, sample=sample) for table in tables]
        return
    try:
        yield from islice(_text_blocks(path, tables, chain(head, pieces)), most)
    except InputError:
        # A stray quotation mark may have led to a cut in the wrong place.
        raise NeedsWholeFile from None


def read_blocks(path: Path, table: Table, *, sample: bool = False) -> Iterator[Cells]:
    """Most files are one block."""
    if is_read_whole(path, table):
        yield read_cells(path, table, sample=sample)
    else:
        yield from (cells for (cells,) in blocks_for_each(path, [table], sample=sample))
