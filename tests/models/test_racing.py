"""A race drops candidates only in a large study, and still finds the best."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodtrace.models.learner import Learner, Split, load_learner
from moodtrace.models.scoring.metrics import TUNING
from moodtrace.models.validation.racing import race
from moodtrace.models.validation.shortcuts import stand_ins

FEWER = [(1, 10), (1, 40), (2, 10), (2, 40)]


def run(errors, people, **options):
    """A candidate's error on each split is given, and so is known. Also counts the fits."""
    tried = []

    def sweep(learner, task, split, candidates, seed):
        tried.append(len(candidates))
        number = split.test_person[0] // people
        return np.array([np.full(people, errors[number][each["at"]]) for each in candidates])

    zeros = np.zeros(people)
    inner = [
        Split(None, zeros, None, zeros, None, np.arange(people) + number * people, [])
        for number in range(len(errors))
    ]
    candidates = [{"at": at} for at in range(len(errors[0]))]
    learner = Learner(None, {"at": []}, sweep)
    return *race(learner, "regression", inner, candidates, TUNING["mae"], 1, **options), tried


@pytest.mark.parametrize(
    ("candidates", "people", "fits"),
    [(27, 100, [27, 9, 3]), (27, 50, [27, 27, 9]), (27, 49, [27, 27, 27]), (9, 100, [9, 9, 9])],
)
def test_cuts_wait_for_enough_people(candidates, people, fits):
    errors = np.outer([1, 2, 6], np.abs(np.arange(candidates) - 5) + 1)
    best, score, predictions, tried = run(errors, people)
    assert (best, score, tried) == (5, -3, fits)
    assert [each[0] for each in predictions] == [1, 2, 6]
    assert run(errors, people, exhaustive=True)[3] == [candidates] * 3


def test_a_candidate_that_is_close_behind_can_still_win():
    errors = np.array([[*np.linspace(1, 1.03, 10), 2, 2]] * 3)
    errors[1:, 9] = 0.5
    best, _, _, tried = run(errors, 100)
    assert (best, tried) == (9, [12, 10, 3])


@given(st.integers(0, 999))
def test_a_small_study_takes_the_first_of_the_best_means(seed):
    errors = np.random.default_rng(seed).integers(1, 4, (3, 12)).astype(float)
    errors[1, seed % 12] = np.nan
    assert run(errors, 10)[0] == np.nanargmin(errors.sum(axis=0))


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_trees_cut_back_are_the_shallow_trees(task):
    """With one column there are no features to draw, so the trees must be the very same."""
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 1))
    y = x[:, 0] + random.normal(size=300)
    y = (y > 0).astype(float) if task == "classification" else y
    split = Split(x[:200], y[:200], x[200:], y[200:], None, None, ["x"])
    forest = load_learner("random_forest")
    candidates = forest.candidates(task, {"n_estimators": [2, 5], "max_depth": [1, 4, None]})[:-1]
    np.testing.assert_allclose(
        forest.when_large[0](forest, task, split, candidates, 3),
        replace(forest, shared=None).sweep(task, split, candidates, 3),
    )


@pytest.mark.parametrize(
    ("people", "rows", "grown", "best"),
    [(100, 9, FEWER, 2), (10, 500, FEWER, 2), (10, 499, None, 1)],
)
def test_in_a_large_study_a_small_forest_speaks_for_the_largest(people, rows, grown, best):
    """Here trees beyond the first 40 change nothing, and shallow ones are better."""
    tried = []

    def sweep(learner, task, split, candidates, seed):
        tried.append([(each["max_depth"], each["n_estimators"]) for each in candidates])
        return np.array([[depth + 1 / min(trees, 40)] * people for depth, trees in tried[-1]])

    grid = {"max_depth": [1, 2], "n_estimators": [10, 50, 500]}
    forest = replace(load_learner("random_forest"), shared=sweep, when_large=None, inner_trees=40)
    inner = [Split(None, np.zeros(rows), None, np.zeros(people), None, np.arange(people), [])] * 2
    candidates = forest.candidates("regression", grid)
    assert race(forest, "regression", inner, candidates, TUNING["mae"], 1)[0] == best
    assert tried == [grown or list(product(*grid.values()))] * 2


@pytest.mark.parametrize(
    ("model", "grid", "rows", "words"),
    [
        ("random_forest", {}, 500, ["100 trees", "shallower trees"]),
        ("random_forest", {"n_estimators": [10, 100]}, 500, ["shallower trees"]),
        ("random_forest", {"min_samples_leaf": [5]}, 500, ["100 trees"]),
        ("random_forest", {}, 499, []),
        ("xgboost", {}, 500, ["32 cut"]),
    ],
)
def test_the_shortcuts_that_are_named_are_those_taken(model, grid, rows, words):
    learner = load_learner(model)
    inner = [Split(None, np.zeros(rows), None, np.zeros(9), None, np.arange(9), [])] * 2
    found = stand_ins(learner, "regression", inner, learner.candidates("regression", grid))
    assert [" ".join(each.split()[:2]) for each in found.shortcuts] == words
