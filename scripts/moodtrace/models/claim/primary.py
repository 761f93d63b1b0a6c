"""Context and behaviour against context alone, in repeated folds and under permutations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from moodtrace.arrays import Floats, Ints
from moodtrace.errors import NotPossible
from moodtrace.models.claim.context import Predictors, split_predictors
from moodtrace.models.claim.kernel_ridge import KernelRidge, Ranks
from moodtrace.models.claim.scores import Estimate, auc, estimate_auc, estimate_r2, r2
from moodtrace.models.scoring.permutation import donors_alike, turned_in_time
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.models.validation.splits import Fold
from moodtrace.windows.sample import Sample

BOTH, CONTEXT, BEHAVIOUR = "context and behaviour", "context", "behaviour"
_PEOPLE_OVER_REPEATS, _LEAST_REPEATS, _MOST_REPEATS = 500, 2, 10
# Context is fitted again to what it left, since a few columns may each matter much.
_CONTEXT_PASSES = 3
_MOST_CELLS = 3_000_000
Model = Callable[[Predictors, list[Fold], Floats, tuple[str, ...]], Iterator[dict[str, Floats]]]
"""For each fold, each of the named predictions of its test rows, less the training mean."""


def person_weights(person: Ints, rows: Ints) -> Floats:
    """Of all rows: 0 outside these, and 1 over those of each person."""
    weights = np.zeros(len(person))
    weights[rows] = 1 / np.bincount(person[rows])[person[rows]]
    return weights


def _centred(outcomes: Floats, weights: Floats) -> Floats:
    return np.asarray(outcomes - weights @ outcomes / weights.sum())


def _of_context(ranks: Ranks, weights: Floats, outcomes: Floats, seed: int) -> Floats:
    model, fitted = KernelRidge.of(ranks, weights, seed), np.zeros_like(outcomes)
    for _ in range(_CONTEXT_PASSES):
        fitted += model.fitted(outcomes - fitted)
    return fitted


def kernel_ridge(person: Ints, seed: int) -> Model:
    """Behaviour is fitted to what context leaves."""

    def predict(
        predictors: Predictors, folds: list[Fold], outcomes: Floats, wanted: tuple[str, ...]
    ) -> Iterator[dict[str, Floats]]:
        behaviour, context = (Ranks(each.to_numpy()) for each in predictors)
        for train, test in folds:
            centred = _centred(outcomes, weights := person_weights(person, train))
            known = _of_context(context, weights, centred, seed)
            model = KernelRidge.of(behaviour, weights, seed)
            found = {CONTEXT: known, BOTH: known + model.fitted(centred - known)}
            if BEHAVIOUR in wanted:
                found[BEHAVIOUR] = model.fitted(centred)
            yield {name: each[test] for name, each in found.items()}

    return predict


class HeldOut(NamedTuple):
    """Scored rows x outcomes, as means over the repeats, and from the training mean."""

    departures: Floats
    predicted: dict[str, Floats]
    instability: dict[str, float]
    """The share of the predictions' variance that another training sample would change."""


@dataclass
class Claim:
    """`sample` has the participant columns of the context. Its rows are sorted by participant."""

    sample: Sample
    features: list[str]
    procedure: Procedure
    as_context: list[str]
    model: Callable[["Claim"], Model] | None = None
    """In place of kernel ridge."""

    def __post_init__(self) -> None:
        self.sample = sample = self.sample.with_outcome(self.sample.leading_outcome)
        self.person, self.forecast = sample.person, self.procedure.split == "time"
        self.metric, self.chance = ("auc", 0.5) if sample.has_classes else ("r2", 0.0)
        self.predictors = split_predictors(sample, self.features, self.as_context, forecast=self.forecast)
        if not self.predictors.behaviour.nunique().gt(1).any():
            raise NotPossible("no feature of behaviour varies")
        self.outcomes = sample.values(["label" if sample.has_classes else "outcome"])
        if sample.classes:
            self.outcomes = 1.0 * (sample.values(["class"]) == np.arange(len(sample.classes)))
        wanted = np.clip(_PEOPLE_OVER_REPEATS // (self.person.max() + 1), _LEAST_REPEATS, _MOST_REPEATS)
        repeats = max(self.procedure.folds.repeats, _LEAST_REPEATS if self.model else int(wanted))
        self.procedure = replace(self.procedure, folds=self.procedure.folds.model_copy(update={"repeats": repeats}))
        self.folds = Design(sample, {}, self.procedure).outer
        self.scored = np.unique(np.concatenate([test for _, test in self.folds]))
        self.weights = person_weights(self.person, self.scored)[self.scored]
        self._predict = self.model(self) if self.model else kernel_ridge(self.person, self.procedure.seed)

    def _held_out(self, predictors: Predictors, outcomes: Floats, *wanted: str) -> HeldOut:
        repeats = self.procedure.repeats
        means, departures = {name: np.zeros_like(outcomes) for name in wanted}, np.zeros_like(outcomes)
        squares = dict.fromkeys(wanted, 0.0)
        predictions = self._predict(predictors, self.folds, outcomes, wanted)
        for (train, test), found in zip(self.folds, predictions, strict=True):
            weights = person_weights(self.person, train)
            departures[test] += (outcomes[test] - weights @ outcomes / weights.sum()) / repeats
            for name in wanted:
                means[name][test] += found[name] / repeats
                squares[name] += float((found[name] ** 2).sum()) / repeats
        instability = dict.fromkeys(wanted, 1.0)
        for name in wanted if repeats > 1 else ():
            # A row's models differ by a fold's share of the people, as in a jackknife.
            steady = max(float((means[name] ** 2).sum()), 1e-30)
            scatter = (squares[name] - steady) * repeats / (repeats - 1)
            instability[name] = float(np.clip((len(self.folds) / repeats - 1) * scatter / steady, 0, 1))
        return HeldOut(departures[self.scored], {name: means[name][self.scored] for name in wanted}, instability)

    @cached_property
    def held_out(self) -> HeldOut:
        return self._held_out(self.predictors, self.outcomes, BOTH, CONTEXT, BEHAVIOUR)

    def _estimate(self, predicted: Floats, instability: float) -> Estimate:
        person = np.unique(self.person[self.scored], return_inverse=True)[1]
        if self.metric == "auc":
            return estimate_auc(self.outcomes[self.scored], predicted, self.weights, person, instability)
        return estimate_r2(self.held_out.departures, predicted, self.weights, person, instability)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        _, predicted, instability = self.held_out
        return {name: self._estimate(predicted[name], instability[name]) for name in predicted}

    def comparison(self) -> dict[str, str | float]:
        """Against the better of context and a constant, which noise can make the better."""
        both = self.estimates[BOTH]
        baselines = {
            "baseline_context": self.estimates[CONTEXT],
            "baseline_prevalence" if self.metric == "auc" else "baseline_mean": self._estimate(0 * self.held_out.departures, 0),
        }
        gains = {name: both.gain_over(each) for name, each in baselines.items()}
        best = min(gains, key=lambda name: gains[name][0])
        gain, low, high = np.min(list(gains.values()), axis=0)
        estimates = {"estimate": both.interval[0], "baseline_estimate": baselines[best].interval[0]}
        return {"metric": self.metric, "baseline": best, **estimates, "gain": gain, "low": low, "high": high}

    def _gains(self, outcomes: Floats, found: HeldOut) -> Floats:
        """One for each set of the outcome's columns."""
        score, observed = (auc, outcomes[self.scored]) if self.metric == "auc" else (r2, found.departures)
        both, context = (
            score(observed, found.predicted[name], self.weights).reshape(-1, self.outcomes.shape[1]).mean(axis=1)
            for name in (BOTH, CONTEXT)
        )
        return np.asarray(both - np.maximum(context, self.chance))

    def _permuted_gains(self, count: int) -> Iterator[Floats]:
        seed, (behaviour, context) = self.procedure.seed, self.predictors
        if self.forecast:
            for number in range(1, count + 1):
                turned = Predictors(behaviour.iloc[turned_in_time(self.sample, seed, number)], context)
                yield self._gains(self.outcomes, self._held_out(turned, self.outcomes, BOTH, CONTEXT))
            return
        weights = person_weights(self.person, np.arange(len(self.person)))
        known = _of_context(Ranks(context.to_numpy()), weights, _centred(self.outcomes, weights), seed)
        donors = donors_alike(self.sample, known @ np.arange(1, known.shape[1] + 1), seed)
        at_once = 1 if self.model else max(_MOST_CELLS // self.outcomes.size, 1)
        for start in range(0, count, at_once):
            outcomes = np.hstack([self.outcomes[next(donors)] for _ in range(min(at_once, count - start))])
            yield self._gains(outcomes, self._held_out(self.predictors, outcomes, BOTH, CONTEXT))

    def p_value(self, permutations: int) -> float:
        """The share of refits, to data in which only context matters, that gain as much."""
        real = self._gains(self.outcomes, self.held_out)[0]
        as_good = sum(int((~(each < real - 1e-12)).sum()) for each in self._permuted_gains(permutations))
        return (1 + as_good) / (1 + permutations)
