"""Scores of held-out predictions: over all folds, and without each fold or person."""

from dataclasses import replace

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Floats, Ints, ratio
from moodtrace.models.scoring.intervals import Score
from moodtrace.models.scoring.metrics import auc, co_moments, correlation, from_confusion

RANDOM_DRAWS = 10_000
CONSTANT_BASELINES = (
    "baseline_prevalence",
    "baseline_majority",
    "baseline_mean",
    "baseline_median",
)
_BLOCKS_OF_PEOPLE = 10


def _from_sums(sums: Floats) -> Floats:
    """Sums by block become: the total, then each block's own, then the total without each."""
    total = sums.sum(axis=0, keepdims=True)
    return np.vstack([total, sums, total - sums]).T


def sums_by(group: Ints, terms: list[Array]) -> Floats:
    group = np.unique(group, return_inverse=True)[1]
    return _from_sums(np.column_stack([np.bincount(group, term) for term in terms]))


def _by_row(
    observed: Floats, predicted: Floats, group: Ints, probability: Floats | None
) -> dict[str, Floats]:
    """The metrics that add up over rows, laid out as `_from_sums` lays out groups."""
    if probability is not None:
        called = predicted > 0.5
        cells = [
            called * observed,
            called * (1 - observed),
            ~called * observed,
            ~called * (1 - observed),
        ]
        sums = sums_by(group, [*cells, (probability - observed) ** 2])
        return from_confusion(sums[:4]) | {"brier": ratio(sums[4], sums[:4].sum(axis=0))}
    error, centred = predicted - observed, observed - observed.mean()
    terms: list[Array] = [np.ones(len(error)), np.abs(error), error**2, centred, centred**2]
    count, absolute, squared, total, squares = sums_by(group, terms)
    mse = np.maximum(ratio(squared, count), 0)
    spread = (squares - ratio(total**2, count)).round(9)
    return {
        "mae": ratio(absolute, count),
        "mse": mse,
        "rmse": np.sqrt(mse),
        "r2": 1 - ratio(squared, spread),
    }


def _by_ranking(
    observed: Floats, predicted: Floats, block: Ints, classes: bool, within: bool
) -> dict[str, Floats]:
    """AUC or the correlations, laid out likewise."""
    subsets = [block == each for each in np.unique(block)]
    if not within:
        subsets = [np.ones(len(block), dtype=bool), *subsets, *(~rows for rows in subsets)]
    pairs = [(observed[rows], predicted[rows]) for rows in subsets]
    if classes:
        areas = np.array([auc(*pair) for pair in pairs])
        sums = np.column_stack([np.nan_to_num(areas), np.isfinite(areas)])
        return {"auc": ratio(*_from_sums(sums)) if within else areas}
    moments = {
        name: np.array([co_moments(*pair, of_ranks=name == "spearman") for pair in pairs])
        for name in ("pearson", "spearman")
    }
    return {
        name: correlation(_from_sums(each) if within else each.T) for name, each in moments.items()
    }


def _hanley_mcneil(area: float, observed: Floats, person: Ints) -> float:
    """The standard error of an AUC from this many people, which few folds can hide by agreeing."""
    positives, negatives = (len(np.unique(person[observed == label])) for label in (1, 0))
    # Drawn towards chance, since a few people can all be ranked right by luck.
    area = (area * min(positives, negatives) + 1) / (min(positives, negatives) + 2)
    alike = (positives - 1) * (area / (2 - area) - area**2) + (negatives - 1) * (
        2 * area**2 / (1 + area) - area**2
    )
    return float(np.sqrt((area * (1 - area) + alike) / max(positives * negatives, 1)))


def as_score(by_block: Floats, by_person: Floats | None, repeats: int = 1) -> Score:
    """From values laid out by `sums_by`."""
    without_person = np.empty(0) if by_person is None else np.split(by_person[1:], 2)[1]
    own, without = np.split(by_block[1:], 2)
    return Score(float(by_block[0]), own, without, without_person, repeats=repeats)


def blocks_of(rows: pd.DataFrame, pooled: bool) -> tuple[Ints, Ints, int]:
    """Each row's person and block, and the repeats. Pooled folds give way to blocks of people."""
    person = pd.factorize(rows["participant"], sort=True)[0]
    block = person % _BLOCKS_OF_PEOPLE if pooled else rows["fold"].to_numpy()
    return person, block, max(rows["repeat"].nunique(), 1) if "repeat" in rows else 1


def score_rows(rows: pd.DataFrame, classes: bool, pooled: bool = False) -> dict[str, Score]:
    """AUC and correlations are taken within folds, unless these are too small and are `pooled`.

    A classifier's ranks and calls are its own `uncalibrated` ones, where the rows have those.
    """
    person, block, repeats = blocks_of(rows, pooled)
    observed, predicted = rows["observed"].to_numpy(float), rows["predicted"].to_numpy(float)
    output = rows["uncalibrated"].to_numpy(float) if "uncalibrated" in rows else predicted
    probability = predicted if classes else None
    # Pooled over folds, a training mean would seem to rank people backwards.
    constant = "model" in rows and rows["model"].iloc[0] in CONSTANT_BASELINES
    ranked = np.zeros(len(rows)) if constant else output
    ranking = _by_ranking(observed, ranked, block, classes, not pooled or block.max() == 0)
    by_row, by_person = (_by_row(observed, output, group, probability) for group in (block, person))
    scores = {
        name: as_score(values, by_person.get(name), repeats)
        for name, values in (ranking | by_row if classes else by_row | ranking).items()
    }
    if classes and (pd.Series(ranked).groupby(block).nunique() > 1).any():
        scores["auc"] = replace(
            scores["auc"], least_error=_hanley_mcneil(scores["auc"].estimate, observed, person)
        )
    return scores


def summarise(scores: dict[str, Score], rows: pd.DataFrame) -> pd.DataFrame:
    cases = rows["participant"].nunique()
    if "auc" in scores:
        cases = rows.groupby("observed")["participant"].nunique().min()
    table = []
    for metric, score in scores.items():
        by_fold = pd.Series(score.by_block)
        table.append(
            (
                metric,
                score.estimate,
                *score.interval(metric, int(cases)),
                by_fold.mean(),
                by_fold.std(),
            )
        )
    return pd.DataFrame(
        table, columns=["metric", "estimate", "low", "high", "fold_mean", "fold_sd"]
    )


def random_weighted(observed: Floats, seed: int) -> pd.DataFrame:
    """Guesses drawn at the classes' own rates: the mean, 95% range and SD of their scores."""
    random, positives = np.random.default_rng(seed), int(observed.sum())
    negatives = len(observed) - positives
    hits, alarms = (
        random.binomial(count, observed.mean(), RANDOM_DRAWS) for count in (positives, negatives)
    )
    scores = from_confusion(np.array([hits, alarms, positives - hits, negatives - alarms]))
    draws = pd.DataFrame({"auc": (scores["recall"] + scores["recall_negative"]) / 2, **scores})
    summary = {
        "estimate": draws.mean(),
        "low": draws.quantile(0.025),
        "high": draws.quantile(0.975),
    }
    return (
        pd.DataFrame(summary | {"fold_mean": draws.mean(), "fold_sd": draws.std()})
        .rename_axis("metric")
        .reset_index()
    )
