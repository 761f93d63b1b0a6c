"""Scores over the outer folds, with intervals that allow for the folds' shared training rows."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from moodtrace.arrays import Floats, Ints, ratio
from moodtrace.models.metrics import LOWER_IS_BETTER, auc, co_moments, correlation, from_confusion

RANDOM_DRAWS = 10_000
_BLOCKS_OF_PEOPLE = 10


def _jackknife_variance(leaving_out: Floats) -> tuple[float, int]:
    values = leaving_out[np.isfinite(leaving_out)]
    return (float(values.var() * (len(values) - 1)) if len(values) > 1 else np.nan), len(values)


@dataclass(frozen=True)
class Score:
    estimate: float
    by_block: Floats
    without_block: Floats
    without_person: Floats = field(default_factory=lambda: np.empty(0))
    least_error: float = 0

    def __sub__(self, other: "Score") -> "Score":
        return Score(
            self.estimate - other.estimate,
            self.by_block - other.by_block,
            self.without_block - other.without_block,
            self.without_person - other.without_person,
            max(self.least_error, other.least_error),
        )

    def half_width(self) -> float:
        """A jackknife over the k folds, widened as by Nadeau and Bengio (2003), with t on k - 1.

        Stratified folds are more alike than new samples would be, so the width is never less
        than leaving out people gives.
        """
        variance, k = _jackknife_variance(self.without_block)
        if k < 2:
            return np.nan
        over_folds = stdtrit(k - 1, 0.975) * np.sqrt(variance * (1 + k / (k - 1)))
        variance, people = _jackknife_variance(self.without_person)
        over_people = stdtrit(max(people - 1, 1), 0.975) * np.sqrt(variance)
        return float(np.nanmax([over_folds, over_people, 1.96 * self.least_error]))

    def interval(self, metric: str, cases: int) -> tuple[float, float]:
        """`cases` counts the people of the rarer class or, with scores, all the people."""
        share, half = self.estimate, self.half_width()
        if metric in ("pearson", "spearman"):
            # With skewed scores the folds can agree by chance; Fisher's z bounds the width below.
            least = 1.96 / np.sqrt(max(cases - len(self.by_block) - 2, 1))
            middle = np.arctanh(np.clip(share, -0.999999, 0.999999))
            reach = np.maximum(half / max(1 - share**2, 1e-6), least)
            return float(np.tanh(middle - reach)), float(np.tanh(middle + reach))
        if metric in LOWER_IS_BETTER:
            # Errors are skewed, so their interval is symmetric on the log scale.
            factor = float(np.exp(min(half / share, 50))) if share > 0 else 1.0
            return share / factor, share * factor
        if metric == "kappa":
            return max(share - half, -1), min(share + half, 1)
        # Wilson's interval, at the number of cases that would give this width.
        spread = half**2 / (share * (1 - share)) if 0 < share < 1 else 1.96**2 / max(cases, 1)
        centre, reach = share + spread / 2, np.sqrt(spread * share * (1 - share) + spread**2 / 4)
        return min(share, max(0, (centre - reach) / (1 + spread))), max(
            share, min(1, (centre + reach) / (1 + spread))
        )


def _from_sums(sums: Floats) -> Floats:
    """Sums by block become: the total, then each block's own, then the total without each."""
    total = sums.sum(axis=0, keepdims=True)
    return np.vstack([total, sums, total - sums]).T


def _by_row(observed: Floats, predicted: Floats, group: Ints, classes: bool) -> dict[str, Floats]:
    """The metrics that add up over rows, laid out as `_from_sums` lays out groups."""
    if classes:
        called = predicted > 0.5
        terms = [
            called * observed,
            called * (1 - observed),
            ~called * observed,
            ~called * (1 - observed),
        ]
    else:
        error = predicted - observed
        terms = [np.ones(len(error)), np.abs(error), error**2]
    group = np.unique(group, return_inverse=True)[1]
    sums = _from_sums(np.column_stack([np.bincount(group, term) for term in terms]))
    return (
        from_confusion(sums)
        if classes
        else {"mae": ratio(sums[1], sums[0]), "mse": ratio(sums[2], sums[0])}
    )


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


def score_predictions(
    observed: Floats,
    predicted: Floats,
    block: Ints,
    classes: bool,
    within: bool = True,
    person: Ints | None = None,
) -> dict[str, Score]:
    """AUC and correlations are taken `within` blocks, which are then the folds."""
    ranking, by_row = (
        _by_ranking(observed, predicted, block, classes, within),
        _by_row(observed, predicted, block, classes),
    )
    by_person = {} if person is None else _by_row(observed, predicted, person, classes)
    scores = {}
    for name, values in (ranking | by_row if classes else by_row | ranking).items():
        without_person = np.split(by_person[name][1:], 2)[1] if name in by_person else np.empty(0)
        by_block, without_block = np.split(values[1:], 2)
        scores[name] = Score(float(values[0]), by_block, without_block, without_person)
    if classes and person is not None and (pd.Series(predicted).groupby(block).nunique() > 1).any():
        scores["auc"] = replace(
            scores["auc"], least_error=_hanley_mcneil(scores["auc"].estimate, observed, person)
        )
    return scores


def score_rows(rows: pd.DataFrame, classes: bool, in_time: bool) -> dict[str, Score]:
    """A fold in time may be one row, so those are pooled, and blocks are of people."""
    person = pd.factorize(rows["participant"], sort=True)[0]
    block = person % _BLOCKS_OF_PEOPLE if in_time else rows["fold"].to_numpy()
    within = not in_time or block.max() == 0
    return score_predictions(
        rows["observed"].to_numpy(), rows["predicted"].to_numpy(), block, classes, within, person
    )


def summarise(scores: dict[str, Score], rows: pd.DataFrame) -> pd.DataFrame:
    people = rows.groupby((rows["observed"] > 0) & ("auc" in scores))["participant"].nunique()
    table = []
    for metric, score in scores.items():
        by_fold = pd.Series(score.by_block)
        table.append(
            (
                metric,
                score.estimate,
                *score.interval(metric, int(people.min())),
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
