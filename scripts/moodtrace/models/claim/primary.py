"""Context and behaviour against context alone, in repeated folds and under permutations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints
from moodtrace.errors import NotPossible
from moodtrace.models.claim.context import DISGUISED, Predictors, split_predictors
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
from moodtrace.models.claim.scores import (
    Estimate,
    Parts,
    error_saved,
    estimate_auc,
    estimate_r2,
    pairs_in_order,
    score,
)
from moodtrace.models.evaluate import Grids
from moodtrace.models.scoring.permutation import donors_alike, turned_in_time
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.models.validation.splits import Fold
from moodtrace.windows.sample import Sample

# The folds of a small study are drawn more often, as there they matter more and cost less.
_PEOPLE_OVER_REPEATS, _LEAST_REPEATS = 800, 2
_LEAST_PEOPLE = 5
_MOST_CELLS = 20_000_000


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
        most_repeats: int = 20,
    ) -> None:
        self.sample = sample = sample.with_outcome(sample.leading_outcome)
        sample.require_rows(_LEAST_PEOPLE)
        self.person, self.forecast = sample.person, procedure.split == "time"
        self.metric, self.chance = ("auc", 0.5) if sample.has_classes else ("r2", 0.0)
        self.predictors, self.roles = split_predictors(
            sample, features, as_context, vouched_for, forecast=self.forecast
        )
        self.disguised = list(self.roles["predictor"][self.roles["role"] == DISGUISED])
        self.outcomes = sample.values([sample.target])
        if sample.classes:
            self.outcomes = 1.0 * (sample.values(["class"]) == np.arange(len(sample.classes)))
        wanted = 0 if models else min(_PEOPLE_OVER_REPEATS // (self.person.max() + 1), most_repeats)
        repeats = int(max(procedure.folds.repeats, _LEAST_REPEATS, wanted))
        # A fold of one person has no pair of people to rank.
        leave_out = (
            None if procedure.folds.leave_out == "participant" else procedure.folds.leave_out
        )
        folds = procedure.folds.model_copy(update={"repeats": repeats, "leave_out": leave_out})
        self.procedure = procedure = replace(procedure, folds=folds)
        self.folds = Design(sample, {}, procedure).outer
        self.scored = np.unique(np.concatenate([test for _, test in self.folds]))
        if len(np.unique(self.person[self.scored])) < _LEAST_PEOPLE:
            raise NotPossible(f"fewer than {_LEAST_PEOPLE} people have a row that can be scored")
        self.weights = person_weights(self.person, self.scored)
        self._fits: Fits = (
            NestedFits(sample, procedure, self.folds, list(models), grids or {})
            if models
            else KernelFits(self.person, self.folds, procedure.seed)
        )
        self._all_at_once = not (models or self.forecast)

    def _parts(self, outcomes: Floats, fold: Fold, predicted: Floats, *, each_row: bool) -> Parts:
        train, test = fold
        weights = self.weights[test]
        if self.metric == "auc":
            return pairs_in_order(outcomes[test], predicted, weights, each_row=each_row)
        trained = person_weights(self.person, train)
        return error_saved(outcomes[test] - trained @ outcomes / trained.sum(), predicted, weights)

    @cached_property
    def _by_fold(self) -> dict[str, list[Floats]]:
        found = list(self._fits(self.predictors, self.outcomes, alone=True))
        return {name: [each[name] for each in found] for name in (BOTH, CONTEXT, BEHAVIOUR)}

    def _summed(self, by_fold: Sequence[Floats], unit: Ints) -> Floats:
        """Over the folds, for each scored row or each scored person."""
        sums = np.zeros((unit.max() + 1, self.outcomes.shape[1]))
        np.add.at(sums, unit[np.concatenate([test for _, test in self.folds])], np.vstack(by_fold))
        return np.take(sums, np.unique(unit[self.scored]), axis=0)

    def _row_means(self, by_fold: Sequence[Floats]) -> Floats:
        return self._summed(by_fold, np.arange(len(self.person))) / self.procedure.repeats

    def _instability(self, by_fold: Sequence[Floats]) -> float:
        """The share of the predictions' variance that another training sample would change."""
        if (repeats := self.procedure.repeats) == 1:
            return 1
        steady = max(float((self._row_means(by_fold) ** 2).sum()), 1e-30)
        scatter = ((np.vstack(by_fold) ** 2).sum() - repeats * steady) / (repeats - 1)
        # A row's models differ by a fold's share of the people, as in a jackknife.
        return float(np.clip((len(self.folds) / repeats - 1) * scatter / steady, 0, 1))

    def _estimate(self, by_fold: Sequence[Floats]) -> Estimate:
        parts = [
            self._parts(self.outcomes, fold, predicted, each_row=True)
            for fold, predicted in zip(self.folds, by_fold, strict=True)
        ]
        people = Parts(*(self._summed(each, self.person) for each in zip(*parts, strict=True)))
        if not people.possible.sum(axis=0).all():
            raise NotPossible("the outcome varies in no held-out fold")
        if self.metric == "r2":
            return estimate_r2(people, self._instability(by_fold))
        labels, person = self.outcomes[self.scored].T > 0, self.person[self.scored]
        rarer = min(len(np.unique(person[each])) for each in (*labels, *~labels))
        return estimate_auc(people, rarer, self._instability(by_fold))

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {name: self._estimate(each) for name, each in self._by_fold.items()}

    def _pooled_auc(self, by_fold: Sequence[Floats]) -> float:
        labels, weights = self.outcomes[self.scored], self.weights[self.scored]
        pairs = pairs_in_order(labels, self._row_means(by_fold), weights, each_row=False)
        return float(score(pairs).mean())

    def scores(self) -> pd.DataFrame:
        rows = {name: each.interval for name, each in self.estimates.items()}
        table = pd.DataFrame(rows, ["estimate", "low", "high"]).T
        if self.metric == "auc":
            table["auc_pooled"] = list(map(self._pooled_auc, self._by_fold.values()))
        about = {"metric": self.metric, "folds": len(self.folds), "repeats": self.procedure.repeats}
        return table.rename_axis("predictors").reset_index().assign(**about)

    def predictions(self) -> pd.DataFrame:
        """Each row's mean over the repeats. Of many classes, for the last against the rest."""
        usual = [
            (self.outcomes - centred(self.outcomes, person_weights(self.person, train)))[test]
            for train, test in self.folds
        ]
        rows = self.sample.rows.iloc[self.scored][["participant", "date"]].assign(
            observed=self.outcomes[self.scored, -1], training_mean=self._row_means(usual)[:, -1]
        )
        return pd.concat(
            rows.assign(predictors=name, departure=self._row_means(each)[:, -1])
            for name, each in self._by_fold.items()
        )

    def comparison(self) -> dict[str, str | float]:
        """Against the better of context and a constant, which noise can make the better."""
        both = self.estimates[BOTH]
        constant = Estimate((self.chance, self.chance, self.chance), 0 * both.influence)
        baselines = {
            "baseline_context": self.estimates[CONTEXT],
            "baseline_prevalence" if self.metric == "auc" else "baseline_mean": constant,
        }
        added = list(map(np.subtract, self._by_fold[BOTH], self._by_fold[CONTEXT]))
        gains = {
            name: both.gain_over(each, 0 if each is constant else self._instability(added))
            for name, each in baselines.items()
        }
        best = min(reversed(gains), key=lambda name: gains[name][0])
        gain, low, high = np.min(list(gains.values()), axis=0)
        return {
            "metric": self.metric,
            "estimate": both.interval[0],
            "baseline": best,
            "baseline_estimate": baselines[best].interval[0],
            "gain": gain,
            "low": max(low, -1) if self.metric == "auc" else low,
            "high": high,
        }

    def _gains(self, predictors: Predictors, outcomes: Floats) -> Floats:
        """One for each set of the outcome's columns."""
        sums = {name: np.zeros((2, 1, outcomes.shape[1])) for name in (BOTH, CONTEXT)}
        fits = self._fits(predictors, outcomes, alone=False)
        for fold, found in zip(self.folds, fits, strict=True):
            for name, own in sums.items():
                parts = self._parts(outcomes, fold, found[name], each_row=False)
                own += np.sum(parts, axis=1, keepdims=True)
        both, context = (
            score(Parts(*each)).reshape(-1, self.outcomes.shape[1]).mean(axis=1)
            for each in sums.values()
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
        real, as_good, done = float(self.comparison()["gain"]), 0, 0
        for predictors, outcomes in self._permuted(most):
            try:
                gains = self._gains(predictors, outcomes)
            except NotPossible:
                gains = np.array([np.inf])
            as_good, done = as_good + int((~(gains < real - 1e-9)).sum()), done + len(gains)
            if not self._all_at_once and done < most and as_good >= (most + 1) // 20:
                return as_good / done, done
        return (1 + as_good) / (1 + done), done
