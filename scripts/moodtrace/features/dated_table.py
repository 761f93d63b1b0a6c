"""One table of participants and dates, from each person's columns."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Ints
from moodtrace.localtime import as_dates

_PEOPLE_A_PACK = 256
_ALL = slice(None)


class DatedTable:
    """Gathers people's columns, of which each person may have only some."""

    def __init__(self) -> None:
        self._people: list[tuple[str, Ints, dict[str, Array]]] = []
        self._packed: list[pd.DataFrame] = []

    def __bool__(self) -> bool:
        return bool(self._people or self._packed)

    def add(
        self, who: str, days: Ints, columns: Mapping[str, Array], wanted: Bools | slice = _ALL
    ) -> None:
        if len(self._people) == _PEOPLE_A_PACK:
            self._pack()
        chosen = {name: values[wanted] for name, values in columns.items()}
        self._people.append((who, days[wanted], chosen))

    def _pack(self) -> None:
        """A table of many people takes half the memory of their separate columns."""
        names = np.array([who for who, *_ in self._people], object)
        days = [days for _, days, _ in self._people]
        table = {
            "participant": pd.array(names.repeat([len(each) for each in days]), "str"),
            "date": as_dates(np.concatenate([np.zeros(0, np.int64), *days])),
        }
        for name in dict.fromkeys(name for *_, columns in self._people for name in columns):
            table[name] = np.concatenate(
                [
                    columns[name] if name in columns else np.full(len(own), np.nan)
                    for _, own, columns in self._people
                ]
            )
        self._packed.append(pd.DataFrame(table))
        self._people = []

    def frame(self) -> pd.DataFrame:
        """All that was added, which it then forgets."""
        self._pack()
        packed, self._packed = self._packed, []
        return pd.concat(packed, ignore_index=True)
