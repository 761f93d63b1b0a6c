"""Which columns a file must have."""

from difflib import get_close_matches

from moodtrace.errors import InputError, suggestion
from moodtrace.readers.cells import FEATURE, FILTER, Cells
from moodtrace.readers.table import Table, plain

# A misspelling of one of these would let in a withdrawn person, or shift their days.
_GUARDED = ("exclude", "timezone")


def item_columns(table: Table) -> list[str]:
    return [f"item_{n}" for n in range(1, table.scale.items + 1)] if table.scale else []


def lacking_columns(found: set[str], table: Table) -> list[str]:
    needed = list(table.named)
    if table.kind == "participants":
        needed.append("participant")
    elif table.kind != "other" and not found & {"time", "date"}:
        needed.append("date" if table.dated else "time")
    needed += [column.name for column in table.schema_columns if column.required]
    if table.kind == "survey" and "total" not in found:
        needed += item_columns(table)
    if table.kind == "stream" and not any(column.name in found for column in table.schema_columns):
        needed.append(table.schema_columns[0].name)
    needed += [FILTER + title for title in (*table.where, *table.unless)]
    if isinstance(table.features, dict):
        needed += [FEATURE + name for name in table.features]
    return [name for name in dict.fromkeys(needed) if name not in found]


def _expected_title(name: str, table: Table) -> str:
    if name.startswith(FEATURE) and isinstance(table.features, dict):
        return table.features[name.removeprefix(FEATURE)]
    return (table.columns.get(name) or [name.removeprefix(FILTER)])[0]


def require_columns(cells: Cells, table: Table, *also: str) -> None:
    lacking = [*also, *lacking_columns(set(cells.columns), table)]
    if lacking:
        titles = [_expected_title(name, table) for name in dict.fromkeys(lacking)]
        # With no column found, the line may be data, which must not reach a log.
        spare = (
            set(map(str.strip, cells.header)) - set(cells.titles.values()) if cells.titles else ()
        )
        hint = suggestion(titles[0], sorted(spare), or_list=False)
        if table.kind == "survey" and lacking[-1].startswith("item_"):
            hint += " A questionnaire needs all its items, or a column 'total'."
        quoted = ", ".join(f"'{title}'" for title in titles)
        raise InputError(f"{cells.path}: there is no column {quoted}.{hint}")
    if table.kind == "participants":
        _refuse_near_misses(cells)


def _refuse_near_misses(cells: Cells) -> None:
    for name in _GUARDED:
        near = get_close_matches(name, map(plain, cells.header), n=1, cutoff=0.8)
        if near and name not in cells.columns:
            raise InputError(
                f"{cells.path}: is the column '{near[0]}' meant to be '{name}'? Rename it."
            )
