"""Which columns a file must have."""

from difflib import get_close_matches

from moodtrace.errors import InputError, suggestion
from moodtrace.readers.cells import FEATURE, FILTER, Cells, feature_key, match_columns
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
    if lacking := lacking_columns(set(cells.columns), table):
        titles = [_expected_title(name, table) for name in lacking]
        # With no column found, the line may be data, which must not reach a log.
        spare = (
            set(map(str.strip, cells.header)) - set(cells.titles.values()) if cells.titles else ()
        )
        hint = suggestion(titles[0], sorted(spare), or_list=False)
        if table.kind == "survey" and lacking[-1].startswith("item_"):
            hint += " A questionnaire needs all its items, or a column 'total'."
        quoted = ", ".join(f"'{title}'" for title in titles)
        raise InputError(f"{cells.path}: there is no column {quoted}.{hint}")
    if table.kind == "daily" and not any(name.startswith(FEATURE) for name in cells.columns):
        raise InputError(f"{cells.path}: no column is among the `features` of {table.name}.")
    if table.kind == "participants":
        _refuse_near_misses(cells)


def _refuse_near_misses(cells: Cells) -> None:
    for name in _GUARDED:
        near = get_close_matches(name, map(plain, cells.header), n=1, cutoff=0.8)
        if near and name not in cells.columns:
            raise InputError(
                f"{cells.path}: is the column '{near[0]}' meant to be '{name}'? Rename it."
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
