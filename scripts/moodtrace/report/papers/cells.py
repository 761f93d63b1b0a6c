"""The cells of a declared table: where each one's numbers are, and what the paper prints there."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from moodtrace.config.paper import (
    FIELD,
    LABEL,
    PaperTable,
    Rows,
    Where,
    fields_of,
    in_words,
    numbers_in,
)
from moodtrace.report.hyperparameters import settings_in_words
from moodtrace.report.papers.levels import LEVEL, level_in_words
from moodtrace.report.papers.results import Results, as_text
from moodtrace.report.words import p_cell


def _shown(value: Any, form: str | None) -> str:
    if isinstance(value, str) or not form:
        return as_text(value)
    if form == "p":
        return p_cell(value)
    return f"{value:z.{form}f}"


@dataclass(frozen=True)
class Cell:
    table: str
    where: Where
    if_there: Where
    """The row's keys, in a column with a table of its own, which may lack some."""
    form: str
    times: float
    combine: str | None
    printed: str

    @property
    def wanted(self) -> Where:
        return self.where | self.if_there

    def printed_numbers(self) -> Iterator[tuple[str, str]]:
        return zip(fields_of(self.form), numbers_in(self.printed, self.form) or (), strict=False)

    def takes_protocol(self, results: Results) -> bool:
        return "protocol" in results.table(self.table) and "protocol" not in self.wanted

    def rows(self, results: Results, protocol: str) -> pd.DataFrame:
        table = results.table(self.table)
        where = {key: own for key, own in self.wanted.items() if key in table or key in self.where}
        if self.takes_protocol(results):
            where["protocol"] = [protocol]
        return results.rows(self.table, where)

    def value(self, results: Results, rows: pd.DataFrame, name: str) -> Any:
        """None if the results have no such number, or several."""
        if not results.has(self.table, [name]) or (values := rows[name].dropna()).empty:
            return None
        if not self.combine and values.nunique() > 1:
            results.complain(
                f"{len(values)} rows of the table {self.table} give '{name}' for one cell. Narrow "
                "them with `where`, or set `combine`."
            )
            return None
        value = values.agg(self.combine) if self.combine else values.iloc[0]
        return value if isinstance(value, str) else value * self.times

    def text(self, results: Results, protocol: str) -> str:
        """Empty without its first number; a later one that is missing shows as NA."""
        rows = self.rows(results, protocol)
        values = {name: self.value(results, rows, name) for name in fields_of(self.form)}

        def filled(found: re.Match[str]) -> str:
            return "NA" if values[found[1]] is None else _shown(values[found[1]], found[2])

        return "" if next(iter(values.values()), "") is None else FIELD.sub(filled, self.form)


@dataclass(frozen=True)
class Row:
    labels: dict[str, str]
    cells: dict[str, Cell]
    """Both are by the titles of their columns."""
    optional: bool
    """It depends on the data, as a level does, and is left out where they have nothing."""


def _label(key: str, value: str, words: Mapping[str, str]) -> str:
    if key == "hyperparameters" and value.startswith("{"):
        return settings_in_words(value)
    return (level_in_words if key == LEVEL else in_words)(value, words)


def _row(table: PaperTable, rows: Rows, entry: list[str], words: Mapping[str, str]) -> Row:
    keys, forms = dict(zip(table.keys, entry, strict=False)), table.cells(rows)
    printed = dict(zip(forms, entry[len(keys) :], strict=False))
    labels, cells, of_row = {}, {}, {key: [value] for key, value in keys.items()}
    for title, column in table.columns.items():
        if column.key == LABEL:
            labels[title] = rows.label
        elif column.key:
            labels[title] = _label(column.key, keys[column.key], {**words, **table.words})
        else:
            cells[title] = Cell(
                column.table or rows.table or table.table,
                table.where | rows.where | column.where | ({} if column.table else of_row),
                of_row if column.table else {},
                forms[title],
                column.times or rows.times or table.times or 1,
                column.combine or rows.combine or table.combine,
                printed.get(title, ""),
            )
    return Row(labels, cells, optional=bool(rows.more))


def _declared(table: PaperTable, rows: Rows) -> list[list[str]]:
    return rows.printed if table.keys or rows.printed else [[]]


def declared_rows(table: PaperTable, words: Mapping[str, str]) -> list[Row]:
    return [_row(table, rows, own, words) for rows in table.rows for own in _declared(table, rows)]


def _further(
    table: PaperTable, rows: Rows, results: Results, protocol: str, used: set[tuple[str, int]]
) -> Iterator[list[str]]:
    """The keys of the rows that `more` asks for, of which no earlier row has shown a number."""
    name, where = rows.table or table.table, table.where | rows.where
    if "protocol" in results.table(name) and "protocol" not in (*where, *table.keys):
        where["protocol"] = [protocol]
    found = results.rows(name, where, table.keys).dropna(subset=table.keys)
    for column, values in rows.without.items() if results.has(name, rows.without) else ():
        found = found.drop(results.rows(name, {column: values}, table.keys).index, errors="ignore")
    found = found.drop([place for place in found.index if (name, place) in used])

    def fixed(row: list[str]) -> list[str]:
        pairs = zip(table.keys, row, strict=False)
        return [value.casefold() for key, value in pairs if key not in rows.more]

    kinds, size = list(map(fixed, rows.printed)), len(table.keys)
    listed = [[value.casefold() for value in row[:size]] for row in rows.printed]
    for values in found[table.keys].drop_duplicates().itertuples(index=False):
        row = list(map(as_text, values))
        if [value.casefold() for value in row] not in listed and (not kinds or fixed(row) in kinds):
            yield row


def rows_under(
    protocol: str, table: PaperTable, results: Results, words: Mapping[str, str]
) -> Iterator[Row]:
    """The declared rows, each run of them followed by any that only the results have."""
    used: set[tuple[str, int]] = set()
    for rows in table.rows:
        entries = list(_declared(table, rows))
        if rows.more and results.has(rows.table or table.table, table.keys):
            entries += _further(table, rows, results, protocol, used)
        for row in (_row(table, rows, entry, words) for entry in entries):
            for cell in row.cells.values():
                used |= {(cell.table, place) for place in cell.rows(results, protocol).index}
            yield row
