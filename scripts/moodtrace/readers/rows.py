"""Rows on their way through a reader, and the count of those that are dropped."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools

KEPT = "kept"
NOBODY = ""
# How a parsed time is to be taken; the column `form` says which.
INSTANT, WALL_TIME, DATE = 0, 1, 2


@dataclass
class Tally:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    places: list[str] = field(default_factory=list)
    """Where in the files rows could not be used, for the log."""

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
        types = {"participant": "str", "stream": "str", "reason": "str", "rows": "int64"}
        return pd.DataFrame(rows, columns=list(types)).astype(types)


@dataclass
class Rows:
    """One person's rows, as arrays by column."""

    participant: str
    columns: dict[str, Array]
    tally: Tally

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def take(self, which: Array) -> None:
        self.columns = {name: values[which] for name, values in self.columns.items()}

    def drop(self, reason: str, unwanted: Bools) -> None:
        if unwanted.any():
            self.tally.add(self.participant, reason, int(unwanted.sum()))
            self.take(~unwanted)

    def sort_and_drop_copies(self, keys: list[str]) -> None:
        """Sort by the keys, so that the order of the file leaves no trace."""
        lead = self[keys[0]]
        if (lead[1:] > lead[:-1]).all():
            return
        self.take(np.argsort(lead, kind="stable"))
        same = self[keys[0]][1:] == self[keys[0]][:-1]
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
        ranks = np.array([pd.factorize(self[key][tied], sort=True)[0] for key in keys])
        within = np.lexsort([self["device"][tied], *ranks[::-1]])
        order = np.arange(len(self))
        order[tied] = tied[within]
        self.take(order)
        copy = np.zeros(len(self), dtype=bool)
        copy[tied[1:]] = (np.diff(ranks[:, within], axis=1) == 0).all(axis=0)
        self.drop("duplicate", copy)
