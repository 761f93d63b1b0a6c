"""A score's interval, which allows for the training rows that folds share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import stdtrit

from moodtrace.arrays import Floats
from moodtrace.models.scoring.metrics import LOWER_IS_BETTER
from moodtrace.statistics.fisher import fisher_interval


def _jackknife_variance(leaving_out: Floats) -> tuple[float, int]:
    values = leaving_out[np.isfinite(leaving_out)]
    return (float(values.var() * (len(values) - 1)) if len(values) > 1 else np.nan), len(values)


def wilson_interval(share: Any, spread: Any) -> tuple[Any, Any]:
    """`spread` is z squared over the number of cases. Both may be numbers or columns."""
    centre, reach = share + spread / 2, np.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return (centre - reach) / (1 + spread), (centre + reach) / (1 + spread)


@dataclass(frozen=True)
class Score:
    estimate: float
    by_block: Floats
    without_block: Floats
    without_person: Floats = field(default_factory=lambda: np.empty(0))
    least_error: float = 0
    repeats: int = 1
    crossed: bool = True
    """Each block's rows trained the models that score the others."""

    @classmethod
    def mean_of(cls, scores: Sequence["Score"]) -> "Score":
        arrays = zip(
            *((each.by_block, each.without_block, each.without_person) for each in scores),
            strict=True,
        )
        by_block, without_block, without_person = (np.mean(each, axis=0) for each in arrays)
        estimate = float(np.mean([each.estimate for each in scores]))
        least_error = float(np.linalg.norm([each.least_error for each in scores])) / len(scores)
        return cls(
            estimate, by_block, without_block, without_person, least_error, scores[0].repeats
        )

    def __sub__(self, other: "Score") -> "Score":
        return Score(
            self.estimate - other.estimate,
            self.by_block - other.by_block,
            self.without_block - other.without_block,
            self.without_person - other.without_person,
            max(self.least_error, other.least_error),
            self.repeats,
            self.crossed,
        )

    def half_width(self) -> float:
        """A jackknife over the k folds, widened as by Nadeau and Bengio (2003), with t on k - 1.

        Stratified folds are more alike than new samples would be, so the width is never less
        than leaving out people gives.
        """
        variance, blocks = _jackknife_variance(self.without_block)
        if (k := blocks / self.repeats) < 2:
            return np.nan
        widening = 1 + blocks / (k - 1) if self.crossed else 1
        over_folds = stdtrit(k - 1, 0.975) * np.sqrt(variance * widening)
        variance, people = _jackknife_variance(self.without_person)
        over_people = stdtrit(max(people - 1, 1), 0.975) * np.sqrt(variance)
        return float(np.nanmax([over_folds, over_people, 1.96 * self.least_error]))

    def interval(self, metric: str, cases: int) -> tuple[float, float]:
        """`cases` counts the people of the rarer class or, with scores, all the people."""
        share, half = self.estimate, self.half_width()
        if metric in ("pearson", "spearman"):
            # With skewed scores the folds can agree by chance; Fisher's z bounds the width below.
            least = 1.96 / np.sqrt(max(cases - len(self.by_block) / self.repeats - 2, 1))
            low, high = fisher_interval(share, np.maximum(half / max(1 - share**2, 1e-6), least))
            return float(low), float(high)
        if metric in LOWER_IS_BETTER:
            # Errors are skewed, so their interval is symmetric on the log scale.
            factor = float(np.exp(min(half / share, 50))) if share > 0 else 1.0
            return share / factor, share * factor
        if metric in ("kappa", "mcc", "r2"):
            return max(share - half, -np.inf if metric == "r2" else -1), min(share + half, 1)
        # Wilson's interval, at the number of cases that would give this width.
        spread = half**2 / (share * (1 - share)) if 0 < share < 1 else 1.96**2 / max(cases, 1)
        low, high = wilson_interval(share, spread)
        return min(share, max(0, low)), max(share, min(1, high))
