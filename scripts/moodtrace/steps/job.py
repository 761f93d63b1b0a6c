"""What a step is given: its settings, and its rule's files by name."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from moodtrace.storage import write_csv, write_json


@dataclass(frozen=True)
class Job:
    settings: dict[str, Any]
    files: dict[str, list[Path]]

    def inputs(self, name: str) -> list[Path]:
        return self.files.get(f"input:{name}", [])

    def input(self, name: str) -> Path:
        return self.inputs(name)[0]

    def output(self, name: str) -> Path:
        return self.files[f"output:{name}"][0]

    def log(self, lines: Iterable[str]) -> None:
        with self.output("log").open("a", encoding="utf-8") as log:
            log.writelines(f"{line}\n" for line in lines)

    def write_notes(self, notes: Iterable[str]) -> None:
        """What the reader of the results should know: for the report, the log and the terminal."""
        distinct = list(dict.fromkeys(notes))
        write_json(distinct, self.output("notes"))
        self.log(distinct)
        for note in distinct:
            print(f"moodtrace: {self.output('notes').parents[1].name}: {note}", file=sys.stderr)

    def write_table(
        self, name: str, pieces: Sequence[pd.DataFrame], first: Sequence[str] = ()
    ) -> None:
        """A result with these columns first, which it has even when there are no pieces."""
        table = pd.concat(pieces, ignore_index=True) if pieces else pd.DataFrame()
        table = table.reindex(columns=list(dict.fromkeys([*first, *table.columns])))
        write_csv(
            table.assign(synthetic=True) if self.settings.get("synthetic") is True else table,
            self.output(name),
        )

    def by_cohort(
        self, tables: Iterable[pd.DataFrame], cohorts: Sequence[str] | None = None
    ) -> list[pd.DataFrame]:
        """With a `cohort` column, if the config names its cohorts."""
        pairs = zip(tables, self.settings["cohorts"] if cohorts is None else cohorts, strict=True)
        return [
            table.assign(cohort=name) if self.settings["named"] else table for table, name in pairs
        ]
