"""The count of what each step of an analysis leaves out."""

import pandas as pd

COLUMNS = ["unit", "step", "dropped", "left", "people_left"]
_UNITS = ("people", "answers", "days", "rows", "features")


class Flow:
    def __init__(self) -> None:
        self._steps: list[tuple[str, str, int, int, int | None]] = []

    def add(self, unit: str, step: str, dropped: int, left: int, people: int | None = None) -> None:
        self._steps.append((unit, step, dropped, left, people))

    def start(self, unit: str, rows: pd.DataFrame) -> None:
        self.add(unit, "at the start", 0, len(rows), rows["participant"].nunique())

    def record(self, unit: str, step: str, before: pd.DataFrame, after: pd.DataFrame) -> None:
        if len(after) < len(before):
            self.add(
                unit, step, len(before) - len(after), len(after), after["participant"].nunique()
            )

    def keep(
        self, unit: str, step: str, rows: pd.DataFrame, wanted: "pd.Series[bool]"
    ) -> pd.DataFrame:
        kept = rows[wanted]
        self.record(unit, step, rows, kept)
        return kept

    def table(self) -> pd.DataFrame:
        steps = sorted(self._steps, key=lambda step: _UNITS.index(step[0]))
        table = pd.DataFrame(steps, columns=COLUMNS).astype({"people_left": "Int64"})
        return table.assign(
            people_left=table["people_left"].mask(table["unit"] == "people", table["left"])
        )
