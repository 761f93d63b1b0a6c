from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodtrace.config.evaluation import Folds
from moodtrace.models.evaluate import cross_validate, held_out_score
from moodtrace.models.scoring.permutation import permuted, run_permutations, sequential_p
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.simulate.windows import draw_sample
from moodtrace.steps.models.permute import Permute

PROCEDURE = Procedure(folds=Folds(outer=3, inner=2))
ONE_RIDGE = {"linear": {"alpha": [10]}}


def design_of(sample):
    return Design(sample, {"sensors": (sample.features, [])}, PROCEDURE)


def p_value(sample, most, stop_after):
    def score(number):
        shuffled = permuted(sample, True, 1, number) if number else sample
        return held_out_score(design_of(shuffled), ["linear"], ONE_RIDGE, "mae")

    return sequential_p(run_permutations(score, range(1, most + 1), {}, stop_after), stop_after)


def test_besag_and_cliffords_p_values():
    assert sequential_p(
        run_permutations([5, 1, 6, 1, 5, 9, 9].__getitem__, range(1, 7), {}, 2), 2
    ) == (2 / 4, 4)
    assert sequential_p(run_permutations([5, 1, 6, 1, 1].__getitem__, range(1, 5), {}, 2), 2) == (
        2 / 5,
        4,
    )


@given(st.lists(st.floats(0, 1), min_size=12, max_size=40), st.integers(1, 5))
def test_spreading_permutations_over_jobs_changes_no_p_value(values, jobs):
    numbers = range(1, len(values))
    first = run_permutations(values.__getitem__, numbers[:4], {}, 3)
    parts = [
        run_permutations(values.__getitem__, numbers[4:][part::jobs], first, 3)
        for part in range(jobs)
    ]
    together = {number: score for part in parts for number, score in part.items()}
    assert sequential_p(together, 3) == sequential_p(
        run_permutations(values.__getitem__, numbers, {}, 3), 3
    )


def test_a_persons_outcomes_move_together_to_someone_with_about_as_many_rows():
    sample = draw_sample(30, 31, 1, 0, 1, prevalence=None)
    person, place = np.divmod(np.arange(30 * 31), 31)
    rows = sample.rows.assign(outcome=100.0 * person + place)[place < person + 2]
    moved = permuted(replace(sample, rows=rows), True, 1, 1).rows.groupby("participant")["outcome"]
    donors = (moved.first() // 100).to_numpy()
    assert sorted(donors) == list(range(30))
    assert (donors != np.arange(30)).mean() > 0.5
    assert np.array_equal(np.minimum(donors // 4, 6), np.minimum(np.arange(30) // 4, 6))
    for donor, (_, own) in zip(donors, moved, strict=True):
        assert list(own) == list(100 * donor + np.arange(len(own)) % (donor + 2))


@pytest.mark.parametrize(("models", "grids"), [(["linear"], ONE_RIDGE), (["linear", "knn"], {})])
def test_the_tested_score_is_the_reported_one(models, grids):
    sample = draw_sample(30, 2, 3, 1, 1, prevalence=None)
    reported = cross_validate(sample, models, PROCEDURE, grids).comparisons["estimate"][0]
    assert held_out_score(design_of(sample), models, grids, "mae") == pytest.approx(-reported)


def test_a_signal_uses_every_permutation_and_noise_stops_early():
    sample = draw_sample(80, 2, 3, 2, 1, prevalence=None)
    sample.rows[sample.features] = np.log(sample.rows[sample.features])
    assert p_value(sample, 19, 2) == (0.05, 19)
    p, used = np.array(
        [p_value(draw_sample(30, 3, 3, 0, seed, prevalence=None), 19, 2) for seed in range(40)]
    ).T
    assert (p <= 0.05).mean() <= 0.125
    assert used.mean() < 10


def test_few_rows_from_those_who_score_high_do_not_make_noise_beat_its_permutations():
    beaten = 0
    for seed in range(16):
        sample = draw_sample(40, 10, 3, 0, seed, prevalence=None)
        kept = (sample.rows["outcome"] < 8) | ~sample.rows["participant"].duplicated()
        sample = replace(sample, rows=sample.rows[kept].reset_index(drop=True))
        design = Design(sample, {"s": (sample.features, [])}, PROCEDURE)
        step = Permute.model_construct(models=["linear"], grids=ONE_RIDGE, tune="mae", seed=seed)
        beaten += step._score(design, 0) > step._score(design, 1)
    assert 3 <= beaten <= 13
