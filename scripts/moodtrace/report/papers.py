"""A paper's own figures beside ours."""

from collections.abc import Mapping, Sequence

import pandas as pd

_ABOUT = ("place", "table", "column", "paper", "source")


def _ours(table: pd.DataFrame, entry: pd.Series, protocol: str) -> pd.Series:
    wanted = {key: value for key, value in entry.drop(list(_ABOUT)).items() if value} | {
        "protocol": protocol
    }
    for key, value in wanted.items():
        if key in table:
            table = table[table[key].astype("str") == value]
        elif key != "protocol":
            return pd.Series()
    return table.iloc[0] if len(table) else pd.Series()


def side_by_side(
    figures: pd.DataFrame, tables: Mapping[str, pd.DataFrame], protocols: Sequence[str]
) -> pd.DataFrame:
    """`figures` has a row a published number: its place, and the table, column and keys of ours."""
    rows = []
    for _, entry in figures.iterrows():
        keys = [value for value in entry.drop(list(_ABOUT)) if value]
        column = [] if entry["column"] == "estimate" else [entry["column"]]
        row = {
            "place": entry["place"],
            "quantity": ", ".join(keys + column),
            "paper": float(entry["paper"]),
        }
        for protocol in sorted(protocols, key=lambda name: name != "published"):
            found = _ours(tables.get(entry["table"], pd.DataFrame()), entry, protocol)
            has_interval = entry["column"] in ("estimate", "r", "d", "size")
            row[protocol] = found.get(entry["column"])
            row |= {
                f"{protocol}_{end}": found.get(end) if has_interval else None
                for end in ("low", "high")
            }
        rows.append(row | {"table": entry["table"], "source": entry["source"]})
    return pd.DataFrame(rows)
