"""A questionnaire file's answers, checked against the scale and scored."""

import numpy as np

from moodtrace.arrays import Array, Bools, Floats
from moodtrace.errors import InputError
from moodtrace.readers.rows.codes import missing_codes
from moodtrace.readers.rows.requirements import item_columns
from moodtrace.readers.table import IGNORE, Table, plain, plain_value
from moodtrace.readers.text.cells import Cells
from moodtrace.readers.text.numbers import distinct, is_blank, map_distinct
from moodtrace.surveys.scales import Scale

SCORE = "score:"


def _value(word: str, words: dict[str, str], shift: float) -> float:
    """NaN for no answer; ValueError for an answer that is not known."""
    key = plain_value(word)
    # Without its marks, "1-2" or ">10" would pass for a number.
    if _is_number(key) and not _is_number(word.replace(",", ".")):
        raise ValueError(word)
    if key in words:
        return np.nan if words[key] == IGNORE else float(words[key])
    if is_blank(word):
        return np.nan
    # Forms export labels such as "1 - Several days" and "Several days (1)".
    label = plain(word).strip("0123456789")
    if label in words and words[label] != IGNORE and not _is_number(key):
        return float(words[label])
    if not np.isfinite(number := float(key)):
        raise ValueError(word)
    return number + shift


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def _column(
    cells: Cells,
    name: str,
    words: dict[str, str],
    shift: float,
    bounds: tuple[float, float],
    whole: bool,
) -> Floats:
    if name not in cells.columns:
        return np.full(len(cells), np.nan)
    written, which = distinct(cells.text(name))
    values = np.full(len(written), np.nan)
    for index, word in enumerate(written):
        problem = None
        try:
            values[index] = value = _value(word, words, shift)
            if value < bounds[0] or value > bounds[1]:
                problem = f"is outside {bounds[0] - shift:g} to {bounds[1] - shift:g}"
            elif whole and value % 1 > 0:
                problem = "is not a whole number"
        except ValueError:
            problem = "is not an answer of this questionnaire"
        if problem:
            raise cells.error(
                int(np.argmax(which == index)),
                name,
                f"{word[:60]!r} {problem}. If that is how the file is coded, say so under "
                "`tables`, with `missing`, `first_code` or `values`.",
            )
    return values[which]


def _total(cells: Cells, table: Table, scale: Scale, shift: float) -> Floats:
    """The default score as the `total` column gives it."""
    items = len(next(iter(scale.parts.values())))
    if scale.multiplier != 1 and scale.total_is is None:
        raise InputError(
            f"{cells.path}: is 'total' the sum of the {next(iter(scale.parts))} items, or that "
            f"sum times {scale.multiplier:g}? Add `surveys: {{{table.name}: {{total_is: sum}}}}` "
            "or `total_is: score` to the config."
        )
    applied = scale.multiplier if scale.total_is == "score" else 1
    low, high = (edge * items * applied for edge in scale.range)
    # 7 and 9 may mean no answer to an item, and are still real totals.
    words = {
        word: IGNORE
        for word in map(plain_value, missing_codes(cells, "total", table))
        if items == scale.items == 1 or not (_is_number(word) and low <= float(word) <= high)
    }
    total = _column(cells, "total", words, shift * items * applied, (low, high), whole=False)
    return total * (scale.multiplier / applied)


def _summed_blanks(total: Floats, unanswered: Bools) -> Bools:
    """A spreadsheet adds up empty items to 0. Among real totals with no items, 0 is real too."""
    summed: Bools = unanswered & (total == 0) & ~(unanswered & (total > 0)).any()
    return summed


def read_answers(cells: Cells, table: Table) -> dict[str, Array]:
    """The items, the wave and each score, with NaN where too many items were skipped."""
    scale = table.scale
    assert scale is not None
    given = {**scale.answers, **table.values}
    words = {plain_value(word): str(value) for word, value in given.items()}
    shift = 0 if table.first_code is None else scale.range[0] - table.first_code
    columns: dict[str, Array] = {
        name: _column(cells, name, words, shift, scale.range, scale.whole_numbers)
        for name in item_columns(table)
    }
    answers = np.column_stack(list(columns.values()))
    scores = scale.score(answers)
    default = next(iter(scores))
    has_items = all(f"item_{n}" in cells.columns for n in scale.parts[default])
    unanswered = np.isnan(answers).all(axis=1) | (not has_items)
    plain_sum = scale.multiplier == 1 and not scale.subscales and not scale.reversed
    if "total" in cells.columns and (plain_sum or unanswered.all() or scale.total_is):
        total = _total(cells, table, scale, shift)
        if has_items:
            total[_summed_blanks(total, unanswered)] = np.nan
        differs = np.isfinite(answers).all(axis=1) & (np.abs(total - scores[default]) > 0.01)
        if differs.any():
            at = int(np.argmax(differs))
            problem = f"the total is {total[at]:g}, but the items give {scores[default][at]:g}."
            raise cells.error(at, "total", problem)
        scores[default] = np.where(unanswered, total, scores[default])
    columns["wave"] = map_distinct(cells.text("wave"), str)
    return columns | {SCORE + name: score for name, score in scores.items()}
