"""A finished run, as the report reads it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from moodtrace.config.analysis import Analysis
from moodtrace.config.observed import Observed
from moodtrace.labels import Labels
from moodtrace.models import DEMOGRAPHICS
from moodtrace.report.claim import primary_row
from moodtrace.storage import read_result


class Definition(NamedTuple):
    feature: str
    stream: str
    description: str
    source: str


@dataclass
class AnalysisRun:
    name: str
    folder: Path
    settings: Analysis
    """With the outcome's score and cut-offs spelled out."""
    cohorts: list[str] = field(default_factory=list)
    synthetic: bool = False
    tables: list[str] = field(default_factory=list)
    figures: dict[str, list[str]] = field(default_factory=dict)
    """By figure, the tables that it draws."""
    labels: Labels = field(default_factory=Labels)
    of_prompts: list[Definition] = field(default_factory=list)
    """For an hourly forecast, its features, which the dictionary of daily ones may lack."""
    notes: dict[str, list[str]] = field(default_factory=dict)
    """By the table beside which they are shown."""
    paper: list[Path] = field(default_factory=list)
    """The tables and pictures in its `paper/`."""
    _read: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    def path(self, table: str) -> Path:
        return self.folder / "tables" / f"{table}.csv"

    def source(self, table: str) -> str:
        """Below results/<name>/."""
        return f"{self.name}/tables/{table}.csv"

    def table(self, name: str) -> pd.DataFrame:
        """Empty if this run has no such table, whatever an earlier run left."""
        if name not in self._read:
            self._read[name] = (
                read_result(self.path(name)) if name in self.tables else pd.DataFrame()
            )
        return self._read[name]

    def has(self, table: str) -> bool:
        return len(self.table(table)) > 0

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        found = self.table(table)
        for name, value in wanted.items() if len(found) else []:
            found = found[found[name] == value]
        return found

    @cached_property
    def windows(self) -> pd.DataFrame:
        columns = ["participant", "date", "outcome", "label"]
        if "flow" not in self.tables:
            return pd.DataFrame(columns=columns)
        return read_result(self.folder / "windows.csv", columns)

    @cached_property
    def people(self) -> int:
        return int(self.windows["participant"].nunique())

    @cached_property
    def people_scored(self) -> int:
        """By the primary model. A forecast scores nobody who has only one answer."""
        if self.primary is None or self.primary["protocol"] != "forecast":
            return self.people
        name = "primary_predictions" if self.has("primary_scores") else "predictions"
        rows = read_result(self.path(name), ["protocol", "participant"])
        return int(rows.loc[rows["protocol"] == "forecast", "participant"].nunique())

    @cached_property
    def primary(self) -> pd.Series | None:
        return primary_row(self.table("comparisons"))

    def includes_demographics(self, feature_set: str) -> bool:
        """They were asked for, and the participant table has some."""
        found = self.rows("feature_sets", feature_set=DEMOGRAPHICS)
        return bool(self.settings.feature_sets[feature_set].demographics and len(found))

    def unless_published(self, word: str) -> str:
        """The start of a sentence that does not hold of the published procedure."""
        if "published" in self.settings.protocols:
            return f"Except under the published procedure, {word}"
        return word.capitalize()

    @property
    def has_classes(self) -> bool:
        return self.settings.outcome.has_classes

    @property
    def many_classes(self) -> bool:
        return self.settings.outcome.many_classes

    @property
    def by_moment(self) -> bool:
        return self.settings.by_moment


@dataclass
class Run:
    name: str
    folder: Path
    seed: int
    observed: Observed
    synthetic: list[str]
    """The cohorts that are."""
    formats: dict[str, list[str]]
    """By cohort."""
    analyses: list[AnalysisRun]
    versions: dict[str, str]
    plugged_in: list[tuple[str, str, str]]
    """The kind, name and description of what plug-ins add."""
    labels: Labels = field(default_factory=Labels)
    sensors: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    """By cohort and stream, the settings."""
    _read: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    @property
    def title(self) -> str:
        return f"{self.name} (with synthetic data)" if self.synthetic else self.name

    @property
    def synthetic_labels(self) -> list[str]:
        return list(map(self.labels.cohort, self.synthetic))

    @cached_property
    def dictionary(self) -> pd.DataFrame:
        texts = ["feature", "stream", "unit", "description", "source", "pooling", "needs"]
        table = self.table("features/dictionary").reindex(columns=[*texts, "days_a_week"])
        return table.astype(dict.fromkeys(texts, "str")).fillna(dict.fromkeys(texts, ""))

    def table(self, path: str) -> pd.DataFrame:
        if path not in self._read:
            self._read[path] = read_result(self.folder / f"{path}.csv")
        return self._read[path]
