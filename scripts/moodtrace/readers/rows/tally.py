"""Rows on their way through a reader, and the count of those that are dropped."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools

KEPT = "kept"
NOBODY = ""
# How a parsed time is to be taken; the column `form` says which.
INSTANT, WALL_TIME, DATE, IN_NAMED_ZONE = 0, 1, 2, 3
"""The last is an instant that was written as the time in a table's `times_in`."""
SLICE_ROWS = 1 << 19
"""Work that needs scratch arrays takes this many rows at a time."""


def is_form(name: str) -> bool:
    """Whether a column gives the forms of `time` or of another column of times."""
    return name.endswith("form") and ":" not in name


@dataclass
class Tally:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    places: list[str] = field(default_factory=list)
    """Where in the files rows could not be used, for the log."""
    unread: set[tuple[str, str]] = field(default_factory=set)
    """The table's name and the title of each column that was passed over."""
    reported: bool = True
    """False where the rows are those of another stream, which reports them."""

    def add(self, participant: str, reason: str, rows: int) -> None:
        if rows:
            self.counts[participant, reason] += int(rows)

    def by_reason(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for (_, reason), rows in self.counts.items():
            totals[reason] += rows
        return totals

    def table(self, stream: str) -> pd.DataFrame:
        rows = [(who, stream, why, count) for (who, why), count in sorted(self.counts.items())]
        rows = rows if self.reported else []
        types = {"participant": "str", "stream": "str", "reason": "str", "rows": "int64"}
        return pd.DataFrame(rows, columns=list(types)).astype(types)


@dataclass
class Rows:
    """One person's rows, as arrays by column."""

    participant: str
    columns: dict[str, Array]
    tally: Tally
    devices: list[str]
    """The ids that the column `device` points to."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def take(self, which: Array) -> None:
        # A column at a time, so that the rows are never in memory twice.
        for name in self.columns:
            self.columns[name] = self.columns[name][which]

    def drop(self, reason: str, unwanted: Bools) -> None:
        if unwanted.any():
            self.tally.add(self.participant, reason, int(unwanted.sum()))
            self.take(~unwanted)

    def sort_and_drop_copies(self, keys: list[str]) -> None:
        """Sort by the keys, so that the order of the file leaves no trace."""
        if (self[keys[0]][1:] > self[keys[0]][:-1]).all():
            return
        if (self[keys[0]][1:] < self[keys[0]][:-1]).any():
            self.take(np.argsort(self[keys[0]], kind="stable"))
        cuts = np.searchsorted(self[keys[0]], self[keys[0]][::SLICE_ROWS])
        copy = np.zeros(len(self), dtype=bool)
        for start, end in pairwise([*cuts, len(self)]):
            copy[self._sort_ties(keys, start, end)] = True
        self.drop("duplicate", copy)

    def _sort_ties(self, keys: list[str], start: int, end: int) -> Array:
        """Order the rows that share the first key, and give the positions of the copies."""
        same = np.diff(self[keys[0]][start:end]) == 0
        tied: Array = start + np.flatnonzero(np.append(same, False) | np.append(False, same))
        ranks = np.array([pd.factorize(self[key][tied], sort=True)[0] for key in keys])
        within = np.lexsort([self["device"][tied], *ranks[::-1]])
        for name, values in self.columns.items():
            if not values.flags.writeable:
                self.columns[name] = values = values.copy()
            values[tied] = values[tied[within]]
        return np.extract((np.diff(ranks[:, within], axis=1) == 0).all(axis=0), tied[1:])
