"""The primary model's predictions in each fold: from context, from behaviour, and from both."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from moodtrace.arrays import Floats, Ints
from moodtrace.models.claim.context import Predictors
from moodtrace.models.claim.kernel_ridge import KernelRidge, Ranks
from moodtrace.models.evaluate import Grids, as_one, fit_models
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.models.validation.splits import Fold
from moodtrace.windows.sample import Sample

BOTH, CONTEXT, BEHAVIOUR = "context and behaviour", "context", "behaviour"
# Context is fitted again to what it left, since a few columns may each matter much.
_CONTEXT_PASSES = 3
# Most of context's columns matter in no study, and in a small one their noise drowns behaviour.
_DOUBT_OF_CONTEXT = 20
_CELLS_AT_ONCE = 2_000_000
Predictions = Iterator[dict[str, Floats]]
"""For each fold, by what they know, those of its test rows less the training mean."""


def person_weights(person: Ints, rows: Ints) -> Floats:
    """Of all rows: 0 outside these, and 1 over those of each person."""
    weights = np.zeros(len(person))
    weights[rows] = 1 / np.bincount(person[rows])[person[rows]]
    return weights


def centred(outcomes: Floats, weights: Floats) -> Floats:
    return np.asarray(outcomes - weights @ outcomes / weights.sum())


def from_context(
    context: Ranks, weights: Floats, outcomes: Floats, seed: int, doubt: float = _DOUBT_OF_CONTEXT
) -> Floats:
    return _in_passes(KernelRidge.of(context, weights, seed), centred(outcomes, weights), doubt)


def _in_passes(model: KernelRidge, left: Floats, doubt: float) -> Floats:
    fitted = np.zeros_like(left)
    for _ in range(_CONTEXT_PASSES):
        fitted += model.fitted(left - fitted, doubt)
    return fitted


class Fits(Protocol):
    def __call__(self, predictors: Predictors, outcomes: Floats, alone: bool) -> Predictions:
        """Each column of `outcomes` is fitted by itself. With `alone`, so is behaviour."""


@dataclass(frozen=True)
class KernelFits:
    """Behaviour is fitted to what context leaves."""

    person: Ints
    folds: list[Fold]
    seed: int

    def __call__(self, predictors: Predictors, outcomes: Floats, alone: bool) -> Predictions:
        behaviour, context = (Ranks(each.to_numpy()) for each in predictors)
        for seed, (train, test) in enumerate(self.folds, start=self.seed * len(self.folds)):
            weights = person_weights(self.person, train)
            of_context, model = (
                KernelRidge.of(each, weights, seed) for each in (context, behaviour)
            )
            parts = []
            for some in np.array_split(outcomes, 1 + outcomes.size // _CELLS_AT_ONCE, axis=1):
                known = _in_passes(of_context, left := centred(some, weights), _DOUBT_OF_CONTEXT)
                found = {
                    CONTEXT: known[test],
                    BOTH: known[test] + model.fitted(left - known, rows=test),
                }
                parts.append(found | ({BEHAVIOUR: model.fitted(left, rows=test)} if alone else {}))
            yield {name: np.hstack([each[name] for each in parts]) for name in parts[0]}


@dataclass(frozen=True)
class NestedFits:
    """A tuned model, or the selected one of several, on context and behaviour together.

    Context alone is still fitted by kernel ridge, so a weak model gets no weak baseline.
    """

    sample: Sample
    procedure: Procedure
    folds: list[Fold]
    models: list[str]
    grids: Grids

    def _of_one(self, predictors: Predictors, outcome: Floats, alone: bool) -> Predictions:
        classes, (behaviour, context) = self.sample.has_classes, predictors
        rows = self.sample.rows[["participant", "date"]].assign(outcome=outcome)
        rows = rows.assign(label=outcome.astype(int)) if classes else rows
        rows = rows.join(behaviour.set_axis(rows.index)).join(context.add_prefix("context: "))
        both = [*behaviour, *context.add_prefix("context: ")]
        sets: dict[str, tuple[list[str], list[str]]] = {BOTH: (both, [])}
        if alone:
            sets[BEHAVIOUR] = list(behaviour), []
        sample = replace(self.sample, rows=rows, features=both, classes=[])
        design = Design(sample, sets, self.procedure, self.folds)
        fits = fit_models(design, self.models, self.grids, "auc" if classes else "mse")
        predicted = as_one(*fits)
        by_fold = predicted.set_index(["fold", "feature_set", "row"])["predicted"].sort_index()
        for number, (train, test) in enumerate(self.folds, start=1):
            usual = outcome[train].mean()
            yield {name: by_fold[number, name][test].to_numpy() - usual for name in sets}

    def __call__(self, predictors: Predictors, outcomes: Floats, alone: bool) -> Predictions:
        context, person = Ranks(predictors.context.to_numpy()), self.sample.person
        columns = [self._of_one(predictors, outcome, alone) for outcome in outcomes.T]
        for (train, test), *found in zip(self.folds, *columns, strict=True):
            weights = person_weights(person, train)
            known = from_context(context, weights, outcomes, self.procedure.seed)[test]
            yield {CONTEXT: known} | {
                name: np.column_stack([each[name] for each in found]) for name in found[0]
            }
