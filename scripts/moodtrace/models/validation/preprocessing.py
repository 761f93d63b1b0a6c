"""Everything that is learned from a fold's training rows before a model sees them."""

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.feature_selection import mutual_info_classif, mutual_info_regression

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.models.learner import Split
from moodtrace.models.validation.imputer import impute_by_person
from moodtrace.models.validation.reduction import reduced

_SMOTE_NEIGHBOURS = 5
_SMOTE_BLOCK = 10_000
_INFORMATION_NEIGHBOURS = 3


def _with_marks(x: Floats, gappy: Bools) -> Floats:
    missing = np.isnan(x)
    return np.hstack([np.where(missing, 0, x), missing.compress(gappy, axis=1)])


def _impute(
    train: Floats, test: Floats, person: Ints, names: list[str], how: str
) -> tuple[Floats, Floats, list[str]]:
    if how == "zero_with_indicator":
        gappy = np.isnan(train.sum(axis=0))
        names = names + [
            f"{name} is missing" for name, gap in zip(names, gappy, strict=True) if gap
        ]
        return _with_marks(train, gappy), _with_marks(test, gappy), names
    usual = np.nanmedian(train, axis=0) if how == "median" else np.nanmean(train, axis=0)
    if how == "iterative_per_person":
        train = impute_by_person(train, person)
    return np.where(np.isnan(train), usual, train), np.where(np.isnan(test), usual, test), names


def _oversample(x: Floats, y: Floats, person: Ints, seed: int) -> tuple[Floats, Floats, Ints]:
    rarer = int(min(y.sum(), (1 - y).sum()))
    if rarer < 2 or 2 * rarer == len(y):
        return x, y, person
    smote = SMOTE(k_neighbors=min(_SMOTE_NEIGHBOURS, rarer - 1), random_state=seed)
    # The search for neighbours is quadratic, so a large class is dealt into blocks.
    blocks, by_class = -(-rarer // _SMOTE_BLOCK), np.argsort(y, kind="stable")
    made = []
    for block in range(blocks):
        rows = np.sort(by_class[block::blocks])
        made.append([values[len(rows) :] for values in smote.fit_resample(x[rows], y[rows])])
    x, y = (np.concatenate(parts) for parts in zip((x, y), *made, strict=True))
    return x, y, np.append(person, np.full(len(y) - len(person), -1))


def _most_informative(x: Floats, y: Floats, count: int | None, classes: bool, seed: int) -> Ints:
    if count is None or count >= x.shape[1] or len(y) <= _INFORMATION_NEIGHBOURS + 1:
        return np.arange(x.shape[1])
    information = mutual_info_classif if classes else mutual_info_regression
    scores = information(x, y, n_neighbors=_INFORMATION_NEIGHBOURS, random_state=seed)
    return np.sort(np.argsort(scores, kind="stable")[-count:])


def _columns(chosen: Ints, *tables: Floats) -> list[Floats]:
    return [x if len(chosen) == x.shape[1] else x.take(chosen, axis=1) for x in tables]


def prepare(
    raw: Split, settings: Preprocessing, max_missing: float, classes: bool, seed: int
) -> Split:
    train = raw.train_x
    highest, lowest = np.fmax.reduce(train), np.fmin.reduce(train)
    kept = highest - lowest > 1e-12 * np.maximum(np.abs(highest), np.abs(lowest))
    if max_missing < 1:
        kept &= np.isnan(train).mean(axis=0) <= max_missing
    names = [name for name, keep in zip(raw.columns, kept, strict=True) if keep]
    train, test = _columns(np.flatnonzero(kept), train, raw.test_x)
    train, test, names = _impute(train, test, raw.train_person, names, settings.impute)
    if not names:
        # Models need a column; with this one they give the mean.
        train, test, names = np.zeros((len(train), 1)), np.zeros((len(test), 1)), ["nothing"]
    standard = settings.scale == "standard"
    train -= (origin := train.mean(axis=0) if standard else train.min(axis=0))
    unit = (
        np.sqrt(np.einsum("ij,ij->j", train, train) / len(train)) if standard else train.max(axis=0)
    )
    unit[unit == 0] = 1
    train /= unit
    test = (test - origin) / unit
    y, person = raw.train_y, raw.train_person
    if classes and settings.smote:
        train, y, person = _oversample(train, y, person, seed)
    best = _most_informative(train, y, settings.select, classes, seed)
    train, test = _columns(best, train, test)
    names = [names[index] for index in best]
    split = Split(
        train, y, test, raw.test_y, person, raw.test_person, names, origin[best], unit[best]
    )
    if settings.reduce and settings.components:
        return reduced(split, settings.reduce, settings.components, seed)
    return split
