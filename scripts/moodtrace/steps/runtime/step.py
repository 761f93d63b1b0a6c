"""A step's settings, and the files of one of its jobs."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict

from moodtrace.storage import read_pickles, write_csv, write_json

Key = Mapping[str, str]
"""The wildcards of the job that makes a file and, under `output`, the file's name."""


@dataclass(frozen=True)
class Job:
    files: dict[str, list[tuple[str, Key]]]
    """The inputs, by the names that the rule gives them."""
    outputs: dict[str, str]
    columns: dict[str, list[str]]
    """By output, the columns that come first, and that it has even when it is empty."""
    synthetic: bool
    log_file: Path

    def inputs(self, name: str, **key: str) -> list[Path]:
        found = self.files.get(name, [])
        return [Path(path) for path, own in found if key.items() <= own.items()]

    def input(self, name: str, **key: str) -> Path:
        return self.inputs(name, **key)[0]

    def grouped(self, name: str, by: str, **key: str) -> dict[str, list[Path]]:
        values = dict.fromkeys(own[by] for _, own in self.files.get(name, []))
        return {each: paths for each in values if (paths := self.inputs(name, **key, **{by: each}))}

    def pickles(self, name: str, **key: str) -> Iterator[Any]:
        for path in self.inputs(name, **key):
            yield from read_pickles(path)

    def output(self, name: str) -> Path:
        return Path(self.outputs[name])

    def log(self, lines: Iterable[str]) -> None:
        with self.log_file.open("a", encoding="utf-8") as log:
            log.writelines(f"{line}\n" for line in lines)

    def write_notes(self, notes: Iterable[str]) -> None:
        """What the reader of the results should know: for the report, the log and the terminal."""
        distinct = list(dict.fromkeys(notes))
        write_json(distinct, self.output("notes"))
        self.log(distinct)
        for note in distinct:
            print(f"moodtrace: {self.output('notes').parents[1].name}: {note}", file=sys.stderr)

    def write_table(self, name: str, pieces: Sequence[pd.DataFrame]) -> None:
        table = pd.concat(pieces, ignore_index=True) if pieces else pd.DataFrame()
        table = table.reindex(columns=list(dict.fromkeys([*self.columns[name], *table.columns])))
        write_csv(table.assign(synthetic=True) if self.synthetic else table, self.output(name))

    def write_tables(self, pieces: Sequence[tuple[str, pd.DataFrame]]) -> None:
        """Every table of the job, each from the pieces under its name."""
        for name in self.columns:
            self.write_table(name, [piece for table, piece in pieces if table == name])


class Step(BaseModel):
    """The settings of one job. It has only those that it depends on, so only they rerun it."""

    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="constants")
    wildcards: ClassVar[tuple[str, ...]] = ()
    """The fields that tell its jobs apart."""
    writes: ClassVar[dict[str, str]] = {}
    """Its intermediates, below work/<name>/. `tables.py` has its results."""
    notes_beside: ClassVar[str] = ""
    """If it writes notes, the table beside which the report shows them."""

    @classmethod
    def planned(cls, scope: Any) -> Iterator[Self]:
        """The jobs that a study, a cohort or an analysis needs."""
        yield cls.of(scope)

    @classmethod
    def of(cls, scope: Any, **own: Any) -> Self:
        """A required field that is not given is taken by name from the scope or its settings."""
        for name, field in cls.model_fields.items():
            if field.is_required() and name not in own:
                own[name] = getattr(scope if hasattr(scope, name) else scope.settings, name)
        return cls(**own)

    @property
    def key(self) -> Key:
        return {name: str(getattr(self, name)) for name in self.wildcards}

    def takes(self, name: str, key: Key) -> bool:
        """Whether it needs this file, of those that its rule offers under a name."""
        return all(key.get(wildcard, value) == value for wildcard, value in self.key.items())

    def uses(self) -> Iterable[str]:
        """The code that it loads by name, which the digest cannot find by its imports."""
        return ()

    def unwritten(self) -> Iterable[str]:
        """The results that this study does not ask for."""
        return ()

    def run(self, job: Job) -> None:
        raise NotImplementedError


class AnalysisStep(Step):
    wildcards: ClassVar[tuple[str, ...]] = ("analysis",)
    analysis: str
    seed: int
    synthetic: bool
