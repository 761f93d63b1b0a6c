"""The participant table's own columns, such as age or a diagnosis, as numbers or words."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.errors import InputError, suggestion
from moodtrace.readers.discovery.people import ENCODING_ADVICE
from moodtrace.readers.rows.codes import for_column
from moodtrace.readers.table import Table, plain_value
from moodtrace.readers.text.cells import ATTRIBUTE, Cells, text_array
from moodtrace.readers.text.numbers import (
    DECLARED_MISSING,
    distinct,
    is_blank,
    is_number,
    map_distinct,
    parse_numbers,
)

BLANK = "blank"
# A float holds 15 digits, and a longer code would merge with its neighbours.
_LONG_CODE = r"^\s*\d{16,}\s*$"
_CODED = (
    "gender|sex|cohort|site|centre|center|clinic|country|race|ethnicity|arm|group|occupation"
    "|marital"
)
_CODED_AT_THE_END = "hospital|school|ward|practice|region|city|language|religion|diagnosis|team"
_OF_AN_AMOUNT = re.compile(
    r"\b(size|length|circumference|distance|km|years|months|weeks|days|hours|minutes|count|n"
    r"|number of|visits|admissions|sessions|score|total|frequency|drive)\b"
)
_OF_A_CODE = re.compile(
    rf"\b({_CODED})(id|code|no|nr|number|\d+)?\b|\b({_CODED_AT_THE_END}) ?(id|no|nr|number|\d+)?$"
    r"|code$|\bid$"
)


def is_coded(name: str) -> bool:
    """Whether the numbers in a column of this name stand for categories, and not amounts."""
    words = name.replace("_", " ")
    return bool(_OF_A_CODE.search(words)) and not _OF_AN_AMOUNT.search(words)


def as_word(text: str) -> str:
    return " ".join(text.casefold().split())


def as_code(number: float) -> str:
    return f"{number:.15g}"


def _key(code: str) -> str:
    return plain_value(code) if is_number(code.replace(",", ".")) else as_word(code)


def _is_empty(word: str) -> bool:
    # "None" is an answer to questions such as diagnosis.
    return is_blank(word) and word.lower() != "none"


def _labels(cells: Cells, name: str, table: Table) -> dict[str, str]:
    keys = for_column(table.labels, cells, name)
    return {_key(code): label for key in keys for code, label in table.labels[key].items()}


def _unknown_columns(cells: Cells, table: Table) -> Iterator[str]:
    used = {key for name in cells.columns for key in for_column(table.labels, cells, name)}
    for key in table.labels.keys() - used:
        hint = suggestion(key, [name.removeprefix(ATTRIBUTE) for name in cells.columns])
        yield f"{cells.path}: `values` names the column '{key}', which is not there.{hint}"


def with_labels(cells: Cells, table: Table) -> Cells:
    """With the user's labels in place of codes. An attribute's blanks wait for a person's row."""
    for problem in _unknown_columns(cells, table):
        raise InputError(problem)
    columns = dict(cells.columns)
    for name in columns:
        if labels := _labels(cells, name, table):
            if BLANK in labels and not name.startswith(ATTRIBUTE):
                labels[""] = labels[BLANK]
            words, which = distinct(cells.text(name))
            keys = (
                "" if _is_empty(word) and _key(word) not in labels else _key(word) for word in words
            )
            columns[name] = text_array(map(labels.get, keys, words)).take(which)
    return replace(cells, columns=columns)


def blank_value(cells: Cells, name: str, table: Table) -> str | float | None:
    """What the user says that an empty cell means."""
    label = _labels(cells, name, table).get(BLANK)
    return label and (float(label) if is_number(label) else as_word(label))


def is_declared_missing(cells: Cells, name: str) -> pd.Series:
    return pd.Series(map_distinct(cells.text(name), DECLARED_MISSING.__eq__, bool))


def _has_codes_that_merge(cells: Cells, name: str, numbers: Floats) -> bool:
    """Sites 1.1 and 1.10, or 1E2 and 10E1."""
    if not is_coded(name.removeprefix(ATTRIBUTE)):
        return False
    known = np.isfinite(numbers)
    written = map_distinct(cells.text(name), lambda word: re.sub(r"^0+|[.,]0+$", "", word))
    return len(set(written[known])) > len(set(numbers[known]))


def _without_slips(words: pd.Series) -> pd.Series:
    """Beside "female", "female." is the same word."""
    bare = words.str.normalize("NFKC").str.rstrip(".\0")
    return bare.where(bare.isin(words), words)


def typed(cells: Cells, name: str, table: Table) -> pd.Series:
    """Numbers if every cell is one; otherwise words, with one spelling for each."""
    text = cells.text(name)
    try:
        numbers, unreadable = parse_numbers(cells, name, table.decimal)
        has_long_codes = (np.abs(numbers) >= 1e15).any() and any(
            re.match(_LONG_CODE, word) for word in distinct(text)[0]
        )
        is_text = has_long_codes or _has_codes_that_merge(cells, name, numbers)
        if not (unreadable.any() or is_text or np.isnan(numbers).all()):
            return pd.Series(numbers)
    except InputError:
        pass  # Such a column is refused if an analysis comes to use it.
    words = map_distinct(text, lambda word: None if _is_empty(word) else as_word(word))
    return _without_slips(pd.Series(words, dtype="str"))


def garbled(cells: Cells, name: str) -> str | None:
    """Words whose accented letters were lost, and which may have merged."""
    lost = map_distinct(cells.text(name), lambda word: "\ufffd" in word, bool)
    problem = f"the word is not UTF-8 text. {ENCODING_ADVICE}"
    return str(cells.error(int(np.argmax(lost)), name, problem)) if lost.any() else None
