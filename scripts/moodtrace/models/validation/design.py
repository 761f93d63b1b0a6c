"""The folds of one outcome under one protocol, prepared once for all models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints, ratio
from moodtrace.config.evaluation import Folds, Published, is_pooled
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.errors import NotPossible
from moodtrace.localtime import as_days
from moodtrace.models import DEMOGRAPHICS
from moodtrace.models.learner import Split
from moodtrace.models.scoring.metrics import OWN_CUT
from moodtrace.models.validation.folds import OuterFold
from moodtrace.models.validation.preprocessing import prepare
from moodtrace.models.validation.splits import Fold, Splitter
from moodtrace.windows.attributes import attribute_name
from moodtrace.windows.sample import Sample


@dataclass(frozen=True)
class Procedure:
    """How `cross_validate` splits rows and prepares them.

    Args:
        protocol: `"participant"` holds people out, `"forecast"` holds later dates out, and
            `"published"` splits as a paper did, which may leak.
        folds: A `Folds`.
        preprocessing: As `preprocessing` in a config.
        published: As `published` in a config.
        max_feature_missing: A feature that is missing in more than this share of a training
            fold's rows is dropped there.
        seed: The same seed gives the same folds and fits.

    Examples:
        >>> moodtrace.Procedure("participant", moodtrace.Folds(outer=5, repeats=2)).repeats
        2
    """

    protocol: str = "participant"
    folds: Folds = field(default_factory=Folds)
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    published: Published = field(default_factory=Published)
    max_feature_missing: float = 1
    seed: int = 1

    @property
    def split(self) -> str:
        return {"participant": "people", "forecast": "time"}.get(
            self.protocol, self.published.split
        )

    @property
    def leave_out(self) -> str | None:
        return self.folds.leave_out if self.split == "people" else None

    @property
    def repeats(self) -> int:
        """Only folds drawn at random can be drawn again."""
        return 1 if self.pooled or self.leave_out else self.folds.repeats

    @property
    def pooled(self) -> bool:
        return is_pooled(self.protocol, self.folds, self.published)


def stacked(sample: Sample, imputations: Floats) -> Sample:
    """Every imputed copy of every row, less the copies that are the same."""
    copies = [
        sample.rows.assign(**dict(zip(sample.usable, copy.T, strict=True))) for copy in imputations
    ]
    rows = pd.concat(copies).drop_duplicates(["participant", "date", *sample.usable])
    return replace(
        sample, rows=rows.sort_values(["participant", "date"], kind="stable", ignore_index=True)
    )


class Design:
    """`feature_sets` gives each set's features, and its columns of the participant table."""

    def __init__(
        self,
        sample: Sample,
        feature_sets: Mapping[str, tuple[list[str], list[str]]],
        procedure: Procedure,
        outer: list[Fold] | None = None,
    ) -> None:
        self._matrices: dict[str, tuple[Floats, list[str]]] = {}
        self.sample, self.feature_sets, self.procedure = sample, feature_sets, procedure
        self.notes: list[str] = []
        self.y = sample.values([sample.target])[:, 0]
        self._day = as_days(sample.rows["date"].to_numpy())
        # The models of each of many classes must share their folds.
        strata = sample.values(["class"])[:, 0] if sample.classes else self.y
        classes = len(sample.classes) or (2 if sample.has_classes else 0)
        self._splitter = Splitter(
            procedure.split, strata, sample.person, self._day, classes, procedure.seed
        )
        self._left_out = None if outer else self._groups()
        group = None if self._left_out is None else pd.factorize(self._left_out, sort=True)[0]
        self.outer = outer or self._splitter.outer(procedure.folds, self.notes, group)
        sample.require_rows(1)
        for train, _ in self.outer if sample.classes else []:
            for fit, _ in self._splitter.inner(train, procedure.folds.inner):
                if len(np.unique(strata[fit])) < classes:
                    raise NotPossible("a class has too few people to be in every training fold")

    def _groups(self) -> pd.Series | None:
        column, who = self.procedure.leave_out, self.sample.rows["participant"]
        if column in (None, "participant"):
            return who if column else None
        groups = self.sample.people[
            attribute_name(str(column), self.sample.people, "folds.leave_out")
        ].reindex(who)
        if groups.isna().any():
            raise NotPossible(f"{groups[groups.isna()].index.nunique()} people have no {column}")
        if groups.nunique() < 2:
            raise NotPossible(f"everyone has the same {column}")
        return groups

    def with_outcomes_of(self, sample: Sample) -> "Design":
        """For the same rows and features, whose folds are drawn anew."""
        design = Design(sample, self.feature_sets, self.procedure)
        design._matrices = self._matrices
        return design

    def _predictors(self, name: str) -> tuple[Floats, list[str]]:
        if name in self._matrices:
            return self._matrices[name]
        features, attributes = self.feature_sets[name]
        if self.procedure.protocol == "published":
            features = [feature for feature in features if feature not in self.sample.unusable]
        table = pd.concat([self.sample.rows[features], self.sample.attributes(attributes)], axis=1)
        self._matrices[name] = np.ascontiguousarray(table.to_numpy(float)), list(table.columns)
        return self._matrices[name]

    def _prepared(self, x: Floats, columns: list[str], fold: Fold, name: str) -> Split:
        (train, test), person, procedure = fold, self._splitter.person, self.procedure
        raw = Split(
            x[train], self.y[train], x[test], self.y[test], person[train], person[test], columns
        )
        # The published procedure has chosen its columns on all rows already.
        chosen = procedure.protocol == "published" or name == DEMOGRAPHICS
        max_missing = 1 if chosen else procedure.max_feature_missing
        return prepare(
            raw, procedure.preprocessing, max_missing, self.sample.has_classes, procedure.seed
        )

    def prepared_folds(
        self, part: int = 0, parts: int = 1, *, inner: bool = True
    ) -> Iterator[OuterFold]:
        """Where there is nothing to choose, the `inner` folds can be spared."""
        published = self.procedure.protocol == "published"
        for name in self.feature_sets:
            x, columns = self._predictors(name)
            for number, (train, test) in list(enumerate(self.outer, start=1))[part::parts]:
                tuning = self._splitter.inner(train, self.procedure.folds.inner) if inner else []
                splits = [
                    self._prepared(x, columns, fold, name) for fold in [(train, test), *tuning]
                ]
                yield OuterFold(name, number, test, splits[0], splits[1:], published)

    def _own_earlier(self, train: Ints, test: Ints) -> tuple[Floats, Floats]:
        """The mean and the last of the person's outcomes dated before; else the training mean."""
        person, y = self._splitter.person, self.y
        key = person.astype(np.int64) * 2**20 + self._day
        # On the day of a forecast all earlier answers are known, whenever the model was fitted.
        known = np.arange(len(y)) if self.procedure.split == "time" else train
        order = known[np.argsort(key[known], kind="stable")]
        first, end = (
            np.searchsorted(key[order], edge) for edge in (key[test] - self._day[test], key[test])
        )
        running = np.append(0, y[order].cumsum())
        usual = y[train].mean()
        return ratio(running[end] - running[first], end - first, usual), np.where(
            end > first, y[order[end - 1]], usual
        )

    def _majority(self, train: Ints) -> float:
        """1 if the positive class is the commonest; of equals, the lowest is."""
        labels = self._splitter.y[train].astype(int)
        return float(self.y[train][labels == np.bincount(labels).argmax()][0])

    def error_of_the_mean(self) -> float:
        """The held-out absolute error of the training mean."""
        errors = [self.y[test] - self.y[train].mean() for train, test in self.outer]
        return float(np.abs(np.concatenate(errors)).mean())

    def test_rows(self) -> pd.DataFrame:
        """Each scored row, with the predictions of the baselines that need no fitting."""
        parts = []
        for number, (train, test) in enumerate(self.outer, start=1):
            mean, person = self.y[train].mean(), self._splitter.person
            rows = self.sample.rows.iloc[test][["participant", "date"]].assign(
                row=test, fold=number, observed=self.y[test]
            )
            rows["baseline_prevalence" if self.sample.has_classes else "baseline_mean"] = mean
            if self.sample.has_classes:
                rows["baseline_majority"] = self._majority(train)
                rows["threshold"] = OWN_CUT if self.procedure.protocol == "published" else mean
            else:
                # With skewed scores the median has the smaller absolute error, with no signal.
                rows["baseline_median"] = np.median(self.y[train])
            if self.procedure.split != "people":
                rows["baseline_own_earlier"], last = self._own_earlier(train, test)
                if self.procedure.split == "time":
                    rows["baseline_own_last"] = last
            if self._left_out is not None and not self.procedure.pooled:
                rows["left_out"] = self._left_out.iloc[test[0]]
            elif (repeats := self.procedure.repeats) > 1:
                rows["repeat"] = 1 + (number - 1) * repeats // len(self.outer)
            if self.procedure.split in ("rows", "weeks"):
                own = pd.Series(self.y[train]).groupby(person[train]).mean()
                rows["baseline_own_mean"] = own.reindex(person[test]).fillna(mean).to_numpy()
            parts.append(rows)
        return pd.concat(parts, ignore_index=True)
