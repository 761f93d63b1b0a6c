"""Which rows train and which test, under each protocol."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints
from moodtrace.config.evaluation import Folds
from moodtrace.errors import NotPossible

Fold = tuple[Ints, Ints]
# With fewer, an inner training fold could lack a class.
LEAST_IN_CLASS = 3
LEAST_FOR_SCORES = 6
# Day 0 was one; weeks start on Monday.
_THURSDAY = 3
_MOST_DROPPED = 3
_REPEAT_STRIDE = 1_000_003


def most_folds(y: Floats, unit: Ints, classes: int) -> int:
    """Each fold needs a unit of each class, or two units with scores."""
    if classes:
        return min(_distinct(unit[y == label]) for label in range(classes))
    return _distinct(unit) // 2


def _distinct(codes: Ints) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def _inner_count(y: Floats, unit: Ints, classes: int, wanted: int) -> int:
    return max(2, min(wanted, most_folds(y, unit, classes)))


def stratified(y: Floats, unit: Ints, folds: int, classes: bool, seed: int) -> list[Fold]:
    """Deal whole units (people, or single rows) to folds, in the order of their outcomes."""
    random = np.random.default_rng(seed)
    _, unit = np.unique(unit, return_inverse=True)
    mean = np.bincount(unit, y) / np.bincount(unit)
    # Those with both classes lie between the others, so that every fold gets both.
    stratum = np.ceil(mean) + np.floor(mean) if classes else mean
    if classes and y.max() > 1:
        # Of many classes, each unit goes by the rarest that it has.
        has = pd.crosstab(unit, y).to_numpy() > 0
        stratum = has[:, has.sum(axis=0).argsort(kind="stable")].argmax(axis=1)
    order = np.lexsort((random.random(len(mean)), stratum))
    rounds = np.tile(np.arange(folds), (-(-len(order) // folds), 1))
    fold = np.empty(len(order), dtype=int)
    fold[order] = (rounds if classes else random.permuted(rounds, axis=1)).ravel()[: len(order)]
    fold = fold[unit]
    return [(np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in range(folds)]


@dataclass(frozen=True)
class Splitter:
    """`how` is `people`, `time`, or one of the `published` splits."""

    how: str
    y: Floats
    person: Ints
    day: Ints
    classes: int
    """How many there are; 0 for scores."""
    seed: int

    @property
    def unit(self) -> Ints:
        return self.person if self.how == "people" else np.arange(len(self.y))

    def _enough(self, rows: Ints, least: int) -> bool:
        return most_folds(self.y[rows], self.unit[rows], self.classes) >= least

    def outer(self, settings: Folds, notes: list[str], group: Ints | None = None) -> list[Fold]:
        """With a `group` for each row, each is left out in turn."""
        folds, inner = settings.outer, settings.inner
        what = "people" if self.how == "people" else "rows"
        possible = most_folds(self.y, self.unit, self.classes)
        if possible < LEAST_IN_CLASS:
            raise NotPossible(
                f"each class needs {LEAST_IN_CLASS} {what}, and the rarer has {possible}"
                if self.classes
                else (
                    f"it needs {LEAST_FOR_SCORES} {what}, and there are {len(np.unique(self.unit))}"
                )
            )
        if self.how == "time":
            return self._trainable(self._later_blocks(settings), 2 * inner, notes)
        if self.how in ("dates", "row_by_row"):
            return self._trainable(self._each_date(), 2 * inner, notes)
        if self.how == "weeks":
            group = (self.day + _THURSDAY) // 7
        if group is not None:
            splits: list[Fold] = [
                (np.flatnonzero(group != each), np.flatnonzero(group == each))
                for each in np.unique(group)
            ]
            if np.array_equal(group, self.person):
                splits = [(self._rebalanced(train, test), test) for train, test in splits]
            return self._trainable(splits, 2, notes)
        used = min(folds, possible)
        # Two folds of three people would leave one to tune on.
        used += used == 2 and possible == LEAST_IN_CLASS
        if used != folds:
            cause = (
                f"the rarer class has {possible} {what}"
                if self.classes
                else f"there are few {what}"
            )
            notes.append(f"{used} outer folds are used in place of {folds}, since {cause}.")
        splits = [
            fold
            for repeat in range(settings.repeats)
            for fold in stratified(
                self.y, self.unit, used, bool(self.classes), self.seed + repeat * _REPEAT_STRIDE
            )
        ]
        fewest = min(
            _inner_count(self.y[train], self.unit[train], self.classes, inner)
            for train, _ in splits
        )
        if fewest < inner:
            notes.append(
                f"As few as {fewest} inner folds are used in place of {inner}, "
                f"since there are too few {what}."
            )
        return splits

    def _rebalanced(self, train: Ints, test: Ints) -> Ints:
        """The training rows less those of people unlike the one left out (Austin et al. 2025).

        Otherwise the training mean falls whenever that person's outcome is high, and pooled
        predictions rank people backwards.
        """
        pull = np.bincount(self.person, self.y - self.y.mean())
        own, random = self.person[test[0]], np.random.default_rng([self.seed, test[0]])
        others, dropped = random.permutation(np.unique(self.person[train])), []
        if self.classes:
            counts = pd.crosstab(self.person, self.y).to_numpy()
            usual = counts.argmax(axis=1)
            for label in set(usual) - {usual[own]}:
                alike = others[usual[others] == label]
                dropped += list(alike[: len(alike) >= LEAST_IN_CLASS])
        else:
            left = pull[own]
            for _ in range(min(_MOST_DROPPED, len(others) // LEAST_FOR_SCORES)):
                # Never past the mean, so that what bias remains counts against the model.
                fitting = others[(pull[others] * left < 0) & (np.abs(pull[others]) <= abs(left))]
                if len(fitting):
                    dropped.append(best := fitting[np.abs(pull[fitting]).argmax()])
                    left, others = left + pull[best], others[others != best]
        kept: Ints = train[~np.isin(self.person[train], dropped)]
        return kept

    def _later_blocks(self, settings: Folds) -> list[Fold]:
        """Blocks of dates, each after training on all before. A first row is no forecast."""
        known = self.day > pd.Series(self.day).groupby(self.person).transform("min").to_numpy()
        if not known.any():
            raise NotPossible("nobody has outcomes on two dates")
        shares = np.arange(settings.outer) / settings.outer
        starts = (
            np.quantile(self.day, [1 - settings.hold_out], method="higher")
            if settings.hold_out
            else np.unique(np.quantile(self.day[known], shares, method="higher"))
        )
        return [
            (
                np.flatnonzero(self.day < start),
                np.flatnonzero(known & (self.day >= start) & (self.day < end)),
            )
            for start, end in pairwise([*starts, np.inf])
        ]

    def _each_date(self) -> list[Fold]:
        splits: list[Fold] = []
        for day in np.unique(self.day):
            earlier, today = np.flatnonzero(self.day < day), np.flatnonzero(self.day == day)
            if self.how == "dates":
                splits.append((earlier, today))
            else:
                splits += [
                    (np.union1d(earlier, today[today != row]), np.array([row])) for row in today
                ]
        return splits

    def _trainable(self, splits: list[Fold], least: int, notes: list[str]) -> list[Fold]:
        splits = [
            (train, test) for train, test in splits if len(test) and self._enough(train, least)
        ]
        if not splits:
            rows = "rows of each class" if self.classes else "rows"
            raise NotPossible(f"no fold has enough {rows} to train on")
        if unscored := len(self.y) - sum(len(test) for _, test in splits):
            crossed = self.how in ("people", "weeks")
            cause = "are left to train on" if crossed else "come before them"
            notes.append(
                f"{unscored} of {len(self.y)} rows are not scored, since too few rows {cause}."
            )
        return splits

    def inner(self, train: Ints, folds: int) -> list[Fold]:
        y, unit = self.y[train], self.unit[train]
        if self.how == "time":
            starts = np.unique(
                np.quantile(self.day[train], np.arange(1, folds + 1) / (folds + 1), method="higher")
            )
            day = self.day[train]
            ahead = [
                (train[day < start], train[(day >= start) & (day < end)])
                for start, end in pairwise([*starts, np.inf])
            ]
            if ahead := [
                fold for fold in ahead if self._enough(fold[0], 2) and self._enough(fold[1], 1)
            ]:
                return ahead
            # Too few dates to tune in time, so people are held out.
            unit = (
                self.person[train] if most_folds(y, self.person[train], self.classes) > 1 else unit
            )
        used = _inner_count(y, unit, self.classes, folds)
        return [
            (train[fit], train[test])
            for fit, test in stratified(y, unit, used, bool(self.classes), self.seed)
        ]
