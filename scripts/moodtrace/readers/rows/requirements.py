"""Which columns a file must have."""

import re
from difflib import get_close_matches

import numpy as np
import pyarrow.compute as pc

from moodtrace.errors import InputError, suggestion
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import (
    ATTRIBUTE,
    FEATURE,
    FILTER,
    Cells,
    feature_key,
    match_columns,
)
from moodtrace.readers.text.numbers import is_blank, map_distinct
from moodtrace.readers.text.titles import (
    is_misspelling,
    is_named,
    resembles,
    split_brackets,
    words_of,
)

_ITEMS_OF_A_PHQ = 10
"""With its question on difficulty. Its short forms may be scored from a longer one's file."""
_STUDY_DATE = re.compile(
    r"(study|date|day|time|of|the|recording|monitoring|participation|data|collection|sensing"
    r"|tracking|start|end)+"
)
_DATE = r"\d[-/.]\w+[-/.]\d"


def item_columns(table: Table) -> list[str]:
    return [f"item_{n}" for n in range(1, table.scale.items + 1)] if table.scale else []


def lacking_columns(found: set[str], table: Table) -> list[str]:
    needed = list(table.named)
    if table.kind == "participants":
        needed.append("participant")
    elif table.kind != "other" and not table.undated and not found & {"time", "date"}:
        needed.append("date" if table.dated else "time")
    elif table.undated and "time" in table.columns:
        needed.append("time")
    needed += [column.name for column in table.schema_columns if column.required]
    if table.kind == "survey" and "total" not in found:
        needed += item_columns(table)
    if table.kind == "stream" and not any(column.name in found for column in table.schema_columns):
        needed.append(table.schema_columns[0].name)
    needed += [FILTER + title for title in (*table.where, *table.unless)]
    if isinstance(table.features, dict):
        needed += [feature_key(name, table) for name in table.features]
    return [name for name in dict.fromkeys(needed) if name not in found]


def _expected_title(name: str, table: Table) -> str:
    named = table.features if isinstance(table.features, dict) else {}
    features = {feature_key(feature, table): title for feature, title in named.items()}
    return features.get(name) or (table.columns.get(name) or [name.removeprefix(FILTER)])[0]


def require_owner(cells: Cells, table: Table) -> None:
    if not {"participant", "device"} & set(cells.columns):
        raise InputError(
            f"{cells.path}: there is no column '{_expected_title('participant', table)}'. Name the "
            "id's column with `columns: {participant: ...}` under `tables`; or, if the file is "
            "one person's, add `participant: ID` to the source."
        )


def require_columns(cells: Cells, table: Table) -> None:
    _refuse_other_numbering(cells, table)
    if lacking := lacking_columns(set(cells.columns), table):
        titles = [_expected_title(name, table) for name in lacking]
        # With no column found, the line may be data, which must not reach a log.
        spare = (
            set(map(str.strip, cells.header)) - set(cells.titles.values()) if cells.titles else ()
        )
        hint = suggestion(titles[0], sorted(spare), or_list=False)
        if table.kind == "survey" and lacking[-1].startswith("item_"):
            hint += " A questionnaire needs all its items, or a column 'total'."
        if lacking[0] in ("time", "date") and lacking[0] not in table.named:
            hint += " For a table with no dates, see docs/formats.md."
        quoted = ", ".join(f"'{title}'" for title in titles)
        raise InputError(f"{cells.path}: there is no column {quoted}.{hint}")
    if table.kind == "daily" and not any(name.startswith(FEATURE) for name in cells.columns):
        raise InputError(f"{cells.path}: no column is among the `features` of {table.name}.")
    if table.kind in ("stream", "survey") and not table.loader:
        _refuse_lookalikes(cells, table)


def _refuse_other_numbering(cells: Cells, table: Table) -> None:
    """Items from 0, many more than the scale has, or two sets would be scored as other items."""
    if not table.scale or "item_1" in table.named or "item_1" not in cells.titles:
        return
    if not table.scale.columns and not plain(cells.titles["item_1"]).startswith(plain(table.name)):
        for title in _spare(cells, table):
            if is_named(title, table.columns["item_1"]):
                raise InputError(
                    f"{cells.path}: is the first item of {table.name} '{cells.titles['item_1']}' "
                    f"or '{title}'? List its columns in order as `items` under `tables`."
                )
    stem, one, _ = plain(cells.titles["item_1"]).rpartition("1")
    numbered = (
        re.fullmatch(rf"{re.escape(stem.rstrip('0'))}(\d+)", plain(each))
        for each in _spare(cells, table)
    )
    for number in (int(found[1]) for found in numbered if found and one):
        if not 0 < number <= max(table.scale.items + 1, _ITEMS_OF_A_PHQ):
            raise InputError(
                f"{cells.path}: there is an item {number}, and those of {table.name} run from 1 to "
                f"{table.scale.items}. List its columns in order as `items` under `tables`."
            )


def _spare(cells: Cells, table: Table) -> list[str]:
    return [title for title in cells.unread if not is_named(title, table.ignore)]


def _refuse_lookalikes(cells: Cells, table: Table) -> None:
    """Without an optional column, such as a fix's accuracy, the run would go on and be wrong."""
    optional = [column.name for column in table.schema_columns]
    if table.kind == "survey":
        optional.append("wave")
    elif not table.dated and "date" in cells.columns and "date" not in table.named:
        optional.append("time")
    spare = _spare(cells, table)
    for name in (name for name in optional if name not in cells.columns):
        for title in spare:
            if any(resembles(title, ours) for ours in table.columns.get(name, [])):
                raise InputError(
                    f"{cells.path}: is the column '{title}' our '{name}'? If so, and in the unit "
                    f'that docs/formats.md gives, add `columns: {{{name}: "{title}"}}` to '
                    f'{table.name} under `tables`; if not, add `ignore: ["{title}"]` to the source.'
                )


def _is_like_setting(cells: Cells, name: str, setting: str) -> bool:
    title = cells.titles[name]
    if setting == "timezone":
        return (
            "timezone" in plain(title) or "tz" in words_of(title) or is_misspelling(title, setting)
        )
    is_study_date = _STUDY_DATE.fullmatch(plain(split_brackets(title)[0]))
    has_dates = pc.any(pc.match_substring_regex(cells.text(name), _DATE)).as_py()
    return bool(is_study_date and setting in plain(title) and has_dates)


def refuse_unread_settings(cells: Cells, table: Table) -> None:
    """In the participant table, a column that would shift or cut someone's days."""
    for name in cells.columns:
        for setting in ("timezone", "start", "end"):
            is_open = name.startswith(ATTRIBUTE) and not {name, setting} & set(table.named)
            if is_open and _is_like_setting(cells, name, setting):
                own, ours = (map_distinct(cells.text(each), str) for each in (name, setting))
                differs = (own != ours) & ~map_distinct(cells.text(name), is_blank, bool)
                if differs.any():
                    raise cells.error(
                        int(np.argmax(differs)),
                        name,
                        f"is this column meant to be '{setting}'? Under `participants`, add "
                        f"`columns: {{{setting}: ...}}`, or list it in `ignore`.",
                    )


def belongs_by_columns(header: list[str], table: Table) -> bool:
    """Whether a file is the table's. One that is nearly so counts, so that its fault is named."""
    found = match_columns(header, table)
    if "mark" in table.columns:
        return "mark" in found
    if table.kind == "survey":
        # Among other forms' columns, only the questionnaire's own name marks its answers.
        answers = [at for name in (*item_columns(table), "total") for at in found.get(name, [])]
        return any(plain(header[at]).startswith(plain(table.name)) for at in answers)
    lacking = lacking_columns({*found, "time"}, table)
    if not lacking or not {"time", "date"} & set(found):
        return not lacking
    titles = list(map(plain, header))
    return all(
        any(get_close_matches(plain(each), titles, 1, 0.85) for each in table.columns.get(name, []))
        for name in lacking
    )
