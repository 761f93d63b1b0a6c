"""The user's own tables that sort things into kinds: places, and apps."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from moodtrace.errors import InputError
from moodtrace.readers.rows.requirements import require_columns
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells, snake_case
from moodtrace.readers.text.delimited import without_stray_lines
from moodtrace.readers.text.files import read_plain
from moodtrace.readers.text.numbers import map_distinct


def _kind(name: str) -> str:
    if not snake_case(name):
        raise ValueError(f"'{name}' is part of a feature's name, so it needs a letter or a digit")
    return snake_case(name)


Kind = Annotated[str, AfterValidator(_kind)]


def read_side_table(path: str, columns: dict[str, list[str]], needed: list[str]) -> Cells:
    """The table's rows, each with every `needed` cell filled."""
    table = Table(kind="other", name=Path(path).stem, files=[], columns=columns, named=needed)
    cells = read_plain(Path(path).expanduser(), table)
    require_columns(cells, table)
    cells = without_stray_lines(cells)
    if not len(cells):
        raise InputError(f"{path}: the table has no rows.")
    for name in needed:
        if (blank := map_distinct(cells.text(name), snake_case) == "").any():
            raise cells.error(int(blank.argmax()), name, "the cell is empty.")
    return cells


def words(cells: Cells, name: str) -> list[str]:
    return list(map_distinct(cells.text(name), str))
