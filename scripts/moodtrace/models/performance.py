"""Scores over the outer folds, with intervals that allow for the folds' shared training rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from moodtrace.arrays import Floats, Ints, ratio
from moodtrace.models.metrics import auc, co_moments, confusion, correlation, from_confusion

RANDOM_DRAWS = 10_000
_BLOCKS_OF_PEOPLE = 10
_RANGES = {
    "kappa": (-1, 1),
    "mae": (0, np.inf),
    "mse": (0, np.inf),
}


@dataclass(frozen=True)
class Score:
    estimate: float
    by_block: Floats
    without_block: Floats

    def __sub__(self, other: "Score") -> "Score":
        return Score(
            self.estimate - other.estimate,
            self.by_block - other.by_block,
            self.without_block - other.without_block,
        )

    def half_width(self) -> float:
        """A jackknife over the k folds, widened as by Nadeau and Bengio (2003), with t on k - 1."""
        values = self.without_block[np.isfinite(self.without_block)]
        k = len(values)
        if k < 2:
            return np.nan
        return float(stdtrit(k - 1, 0.975) * np.sqrt(values.var() * (k - 1) * (1 + k / (k - 1))))

    def interval(self, metric: str, cases: int) -> tuple[float, float]:
        """`cases` counts the people of the rarer class or, with scores, all the people."""
        share, half = self.estimate, self.half_width()
        if metric in ("pearson", "spearman"):
            # With skewed scores the folds can agree by chance; Fisher's z bounds the width below.
            folds = len(self.by_block)
            least = 1.96 * np.sqrt((1 + folds / max(folds - 1, 1)) / max(cases - folds - 2, 1))
            middle = np.arctanh(np.clip(share, -0.999999, 0.999999))
            reach = np.maximum(half / max(1 - share**2, 1e-6), least)
            return float(np.tanh(middle - reach)), float(np.tanh(middle + reach))
        if metric in _RANGES:
            low, high = np.clip([share - half, share + half], *_RANGES[metric])
            return float(low), float(high)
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


def score_predictions(
    observed: Floats, predicted: Floats, block: Ints, classes: bool, within: bool = True
) -> dict[str, Score]:
    """AUC and correlations are taken `within` blocks, which are then the folds."""
    blocks = [block == each for each in np.unique(block)]
    pairs = [(observed[rows], predicted[rows]) for rows in blocks]
    if within:
        subsets = []
    else:
        everything = np.ones(len(block), dtype=bool)
        subsets = [
            (observed[rows], predicted[rows])
            for rows in (everything, *blocks, *(~rows for rows in blocks))
        ]
    if classes:
        if within:
            areas = np.array([auc(*pair) for pair in pairs])
            area = ratio(*_from_sums(np.column_stack([np.nan_to_num(areas), np.isfinite(areas)])))
        else:
            area = np.array([auc(*pair) for pair in subsets])
        values = {
            "auc": area,
            **from_confusion(_from_sums(np.array([confusion(*pair) for pair in pairs]))),
        }
    else:
        errors = _from_sums(
            np.array([[len(y), np.abs(p - y).sum(), ((p - y) ** 2).sum()] for y, p in pairs])
        )
        values = {"mae": ratio(errors[1], errors[0]), "mse": ratio(errors[2], errors[0])}
        for name in ("pearson", "spearman"):
            moments = np.array(
                [co_moments(*pair, of_ranks=name == "spearman") for pair in subsets or pairs]
            )
            values[name] = correlation(_from_sums(moments) if within else moments.T)
    k = len(blocks)
    return {
        name: Score(float(each[0]), each[1 : k + 1], each[k + 1 :]) for name, each in values.items()
    }


def score_rows(rows: pd.DataFrame, classes: bool, in_time: bool) -> dict[str, Score]:
    """Folds in time may hold a single row, so there the rows are pooled, and people are left out."""
    person = pd.factorize(rows["participant"], sort=True)[0]
    block = person % _BLOCKS_OF_PEOPLE if in_time else rows["fold"].to_numpy()
    within = not in_time or block.max() == 0
    return score_predictions(
        rows["observed"].to_numpy(), rows["predicted"].to_numpy(), block, classes, within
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
