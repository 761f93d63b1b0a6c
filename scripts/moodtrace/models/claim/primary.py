"""Context and behaviour against context alone, in repeated folds and under permutations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.errors import NotPossible
from moodtrace.models.claim.context import Predictors, split_predictors
from moodtrace.models.claim.fits import (
    BEHAVIOUR,
    BOTH,
    CONTEXT,
    Fits,
    KernelFits,
    NestedFits,
    centred,
    from_context,
    person_weights,
)
from moodtrace.models.claim.kernel_ridge import Ranks
from moodtrace.models.claim.scores import Estimate, auc, estimate_auc, estimate_r2, r2
from moodtrace.models.evaluate import Grids
from moodtrace.models.scoring.permutation import donors_alike, turned_in_time
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.windows.sample import Sample

# The folds of a small study are drawn more often, as there they matter more and cost less.
_PEOPLE_OVER_REPEATS, _LEAST_REPEATS, _MOST_REPEATS = 800, 2, 20
_LEAST_PEOPLE = 5
_MOST_CELLS = 3_000_000


class HeldOut(NamedTuple):
    """Scored rows x outcomes, as means over the repeats, and from the training mean."""

    departures: Floats
    predicted: dict[str, Floats]
    instability: dict[str, float]
    """The share of the predictions' variance that another training sample would change."""


class Claim:
    """The sample's participant columns are context, and its rows are sorted by participant.

    With `models`, their nested cross-validation takes the place of kernel ridge.
    """

    def __init__(
        self,
        sample: Sample,
        features: list[str],
        procedure: Procedure,
        *,
        as_context: Sequence[str] = (),
        vouched_for: Sequence[str] = (),
        models: Sequence[str] = (),
        grids: Grids | None = None,
    ) -> None:
        self.sample = sample = sample.with_outcome(sample.leading_outcome)
        sample.require_rows(_LEAST_PEOPLE)
        self.person, self.forecast = sample.person, procedure.split == "time"
        self.metric, self.chance = ("auc", 0.5) if sample.has_classes else ("r2", 0.0)
        self.predictors, self.disguised, self.self_reports = split_predictors(
            sample, features, as_context, vouched_for, forecast=self.forecast
        )
        self.outcomes = sample.values(["label" if sample.has_classes else "outcome"])
        if sample.classes:
            self.outcomes = 1.0 * (sample.values(["class"]) == np.arange(len(sample.classes)))
        wanted = 0 if models else min(_PEOPLE_OVER_REPEATS // (self.person.max() + 1), _MOST_REPEATS)
        repeats = int(max(procedure.folds.repeats, _LEAST_REPEATS, wanted))
        folds = procedure.folds.model_copy(update={"repeats": repeats})
        self.procedure = procedure = replace(procedure, folds=folds)
        self.folds = Design(sample, {}, procedure).outer
        self.scored = np.unique(np.concatenate([test for _, test in self.folds]))
        if len(np.unique(self.person[self.scored])) < _LEAST_PEOPLE:
            raise NotPossible(f"fewer than {_LEAST_PEOPLE} people have a row that can be scored")
        self.weights = person_weights(self.person, self.scored)[self.scored]
        self._fits: Fits = (
            NestedFits(sample, procedure, self.folds, list(models), grids or {})
            if models
            else KernelFits(self.person, self.folds, procedure.seed)
        )
        self._all_at_once = not (models or self.forecast)

    def _held_out(self, outcomes: Floats, by_fold: Iterator[dict[str, Floats]]) -> HeldOut:
        repeats, departures = self.procedure.repeats, np.zeros_like(outcomes)
        means: dict[str, Floats] = defaultdict(lambda: np.zeros_like(outcomes))
        squares: dict[str, float] = defaultdict(float)
        for (train, test), found in zip(self.folds, by_fold, strict=True):
            departures[test] += centred(outcomes, person_weights(self.person, train))[test] / repeats
            for name, predicted in found.items():
                means[name][test] += predicted / repeats
                squares[name] += float((predicted**2).sum()) / repeats
        instability = dict.fromkeys(means, 1.0)
        for name in means if repeats > 1 else ():
            # A row's models differ by a fold's share of the people, as in a jackknife.
            steady = max(float((means[name] ** 2).sum()), 1e-30)
            scatter = (squares[name] - steady) * repeats / (repeats - 1)
            share = (len(self.folds) / repeats - 1) * scatter / steady
            instability[name] = float(np.clip(share, 0, 1))
        predicted_rows = {name: each[self.scored] for name, each in means.items()}
        return HeldOut(departures[self.scored], predicted_rows, instability)

    @cached_property
    def _by_fold(self) -> list[dict[str, Floats]]:
        return list(self._fits(self.predictors, self.outcomes, alone=True))

    @cached_property
    def held_out(self) -> HeldOut:
        return self._held_out(self.outcomes, iter(self._by_fold))

    def _estimate(self, predicted: Floats, instability: float) -> Estimate:
        person = np.unique(self.person[self.scored], return_inverse=True)[1]
        if self.metric == "auc":
            labels = self.outcomes[self.scored]
            return estimate_auc(labels, predicted, self.weights, person, instability)
        return estimate_r2(self.held_out.departures, predicted, self.weights, person, instability)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        _, predicted, instability = self.held_out
        return {
            name: self._estimate(predicted[name], instability[name])
            for name in (BOTH, CONTEXT, BEHAVIOUR)
        }

    def _auc_by_fold(self, name: str) -> float:
        """The mean over the folds that have every class."""
        areas = [
            auc(self.outcomes[test], found[name], person_weights(self.person, test)[test]).mean()
            for (_, test), found in zip(self.folds, self._by_fold, strict=True)
            if np.ptp(self.outcomes[test], axis=0).all()
        ]
        return float(np.mean(areas)) if areas else np.nan

    def scores(self) -> pd.DataFrame:
        rows = {name: each.interval for name, each in self.estimates.items()}
        table = pd.DataFrame(rows, ["estimate", "low", "high"]).T
        if self.metric == "auc":
            table["fold_wise"] = list(map(self._auc_by_fold, rows))
        table = table.rename_axis("predictors").reset_index()
        return table.assign(metric=self.metric, folds=len(self.folds), repeats=self.procedure.repeats)

    def predictions(self) -> pd.DataFrame:
        """On the outcome's scale. Of many classes, they are of the last against the rest."""
        departures, predicted, _ = self.held_out
        observed = self.outcomes[self.scored, -1]
        rows = self.sample.rows.iloc[self.scored][["participant", "date"]].assign(observed=observed)
        usual = observed - departures[:, -1]
        return pd.concat(
            rows.assign(predictors=name, training_mean=usual, departure=predicted[name][:, -1])
            for name in self.estimates
        )

    def comparison(self) -> dict[str, str | float]:
        """Against the better of context and a constant, which noise can make the better."""
        both, constant = self.estimates[BOTH], self._estimate(0 * self.held_out.departures, 0)
        baselines = {
            "baseline_context": self.estimates[CONTEXT],
            "baseline_prevalence" if self.metric == "auc" else "baseline_mean": constant,
        }
        gains = {name: both.gain_over(each) for name, each in baselines.items()}
        best = min(reversed(gains), key=lambda name: gains[name][0])
        gain, low, high = np.min(list(gains.values()), axis=0)
        return {
            "metric": self.metric,
            "estimate": both.interval[0],
            "baseline": best,
            "baseline_estimate": baselines[best].interval[0],
            "gain": gain,
            "low": low,
            "high": high,
        }

    def _gains(self, outcomes: Floats, found: HeldOut) -> Floats:
        """One for each set of the outcome's columns."""
        score, observed = (
            (auc, outcomes[self.scored]) if self.metric == "auc" else (r2, found.departures)
        )
        both, context = (
            score(observed, found.predicted[name], self.weights)
            .reshape(-1, self.outcomes.shape[1])
            .mean(axis=1)
            for name in (BOTH, CONTEXT)
        )
        return np.asarray(both - np.maximum(context, self.chance))

    def _permuted(self, count: int) -> Iterator[tuple[Predictors, Floats]]:
        """Data in which behaviour adds nothing, and context still tells what it did."""
        seed, (behaviour, context) = self.procedure.seed, self.predictors
        if self.forecast:
            for number in range(1, count + 1):
                turned = behaviour.iloc[turned_in_time(self.sample, seed, number)]
                yield Predictors(turned, context), self.outcomes
            return
        weights = person_weights(self.person, np.arange(len(self.person)))
        # Here it is safer to take a chance link to context for real than to miss a real one.
        known = from_context(Ranks(context.to_numpy()), weights, self.outcomes, seed, doubt=1)
        donors = donors_alike(self.sample, known @ np.arange(1, known.shape[1] + 1), seed)
        at_once = max(_MOST_CELLS // self.outcomes.size, 1) if self._all_at_once else 1
        for start in range(0, count, at_once):
            columns = [self.outcomes[next(donors)] for _ in range(min(at_once, count - start))]
            yield self.predictors, np.hstack(columns)

    def test(self, most: int) -> tuple[float, int]:
        """The p-value of the gain, and the permutations that it took.

        Those that are fitted one by one stop once p must exceed 0.05 (Besag and Clifford 1991).
        """
        real, as_good, done = self._gains(self.outcomes, self.held_out)[0], 0, 0
        for predictors, outcomes in self._permuted(most):
            try:
                found = self._held_out(outcomes, self._fits(predictors, outcomes, alone=False))
                gains = self._gains(outcomes, found)
            except NotPossible:
                gains = np.array([np.inf])
            as_good, done = as_good + int((~(gains < real - 1e-12)).sum()), done + len(gains)
            if not self._all_at_once and done < most and as_good >= (most + 1) // 20:
                return as_good / done, done
        return (1 + as_good) / (1 + done), done
