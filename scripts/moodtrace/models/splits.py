"""Which rows train and which test, under each protocol."""

from dataclasses import dataclass

import numpy as np

from moodtrace.arrays import Floats, Ints
from moodtrace.errors import NotPossible

Fold = tuple[Ints, Ints]
# With fewer, an inner training fold could lack a class.
LEAST_IN_CLASS = 3
LEAST_FOR_SCORES = 6


def most_folds(y: Floats, unit: Ints, classes: bool) -> int:
    """Each fold needs a unit of each class, or two units with scores."""
    if classes:
        return min(len(np.unique(unit[y == label])) for label in (0, 1))
    return len(np.unique(unit)) // 2


def stratified(y: Floats, unit: Ints, folds: int, classes: bool, seed: int) -> list[Fold]:
    """Deal whole units (people, or single rows) to folds, in the order of their outcomes."""
    random = np.random.default_rng(seed)
    _, unit = np.unique(unit, return_inverse=True)
    mean = np.bincount(unit, y) / np.bincount(unit)
    # Those with both classes lie between the others, so that every fold gets both.
    stratum = np.ceil(mean) + np.floor(mean) if classes else mean
    order = np.lexsort((random.random(len(mean)), stratum))
    rounds = np.tile(np.arange(folds), (-(-len(order) // folds), 1))
    fold = np.empty(len(order), dtype=int)
    fold[order] = (rounds if classes else random.permuted(rounds, axis=1)).ravel()[: len(order)]
    return [
        (np.flatnonzero(fold[unit] != each), np.flatnonzero(fold[unit] == each))
        for each in range(folds)
    ]


@dataclass(frozen=True)
class Splitter:
    """`how` is `people`, or one of the `published` splits."""

    how: str
    y: Floats
    person: Ints
    day: Ints
    classes: bool
    seed: int

    @property
    def unit(self) -> Ints:
        return self.person if self.how == "people" else np.arange(len(self.y))

    def _enough(self, rows: Ints, least: int) -> bool:
        return most_folds(self.y[rows], self.unit[rows], self.classes) >= least

    def outer(self, folds: int, inner: int, notes: list[str]) -> list[Fold]:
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
        if self.how in ("dates", "row_by_row"):
            return self._in_time(inner, notes)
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
        splits = stratified(self.y, self.unit, used, self.classes, self.seed)
        fewest = min(len(self.inner(train, inner)) for train, _ in splits)
        if fewest < inner:
            notes.append(
                f"As few as {fewest} inner folds are used in place of {inner}, for want of {what}."
            )
        return splits

    def _in_time(self, inner: int, notes: list[str]) -> list[Fold]:
        splits: list[Fold] = []
        for day in np.unique(self.day):
            earlier, today = np.flatnonzero(self.day < day), np.flatnonzero(self.day == day)
            if self.how == "dates":
                splits.append((earlier, today))
            else:
                splits += [
                    (np.union1d(earlier, today[today != row]), np.array([row])) for row in today
                ]
        splits = [(train, test) for train, test in splits if self._enough(train, 2 * inner)]
        if not splits:
            raise NotPossible("no date has enough rows of each class before it")
        if unscored := len(self.y) - sum(len(test) for _, test in splits):
            notes.append(
                f"{unscored} of {len(self.y)} rows are not scored, since too few rows come before "
                "them."
            )
        return splits

    def inner(self, train: Ints, folds: int) -> list[Fold]:
        y, unit = self.y[train], self.unit[train]
        used = max(2, min(folds, most_folds(y, unit, self.classes)))
        return [
            (train[fit], train[test])
            for fit, test in stratified(y, unit, used, self.classes, self.seed)
        ]
