from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_t, norm, rankdata
from sklearn.metrics import r2_score, roc_auc_score

from moodtrace.config.evaluation import Folds
from moodtrace.errors import NotPossible
from moodtrace.models.claim import kernel_ridge
from moodtrace.models.claim.fits import BEHAVIOUR, BOTH, CONTEXT, KernelFits
from moodtrace.models.claim.kernel_ridge import KernelRidge, Ranks
from moodtrace.models.claim.primary import Claim
from moodtrace.models.claim.scores import error_saved, pairs_in_order, score
from moodtrace.models.scoring.permutation import donors_alike
from moodtrace.models.validation.design import Procedure
from moodtrace.simulate.windows import draw_sample

SEEDS = st.integers(0, 10**6)


def judged(sample, protocol="participant", **options):
    return Claim(sample, sample.features, Procedure(protocol), most_repeats=3, **options)


def with_columns(sample, **columns):
    features = list(dict.fromkeys([*sample.features, *columns]))
    return replace(sample, rows=sample.rows.assign(**columns), features=features)


@given(SEEDS, st.booleans())
def test_the_scores_are_scikit_learns(seed, each_row):
    random = np.random.default_rng(seed)
    labels, tied = np.arange(12.0)[:, None] % 2, random.integers(4, size=(12, 1)) / 3
    weights, observed = random.uniform(0.1, 1, 12), random.normal(size=(12, 1))
    assert score(pairs_in_order(labels, tied, weights, each_row=each_row)) == pytest.approx(
        roc_auc_score(labels, tied, sample_weight=weights)
    )
    observed -= np.average(observed[:, 0], weights=weights)
    assert score(error_saved(observed, tied, weights)) == pytest.approx(
        r2_score(observed, tied, sample_weight=weights)
    )


@given(SEEDS)
def test_normal_scores_come_from_the_training_rows_ranks(seed):
    values = np.random.default_rng(seed).integers(50, size=(15, 1)).astype(float)
    scores, _ = Ranks(values).normal_scores(1.0 * (np.arange(15) < 11))
    expected = norm.ppf(rankdata(values[:11, 0]) / 12)
    np.testing.assert_allclose(
        scores[:11, 0], (expected - expected.mean()) / expected.std(), atol=1e-9
    )


def test_candidates_are_averaged_as_gaussian_processes_written_out_in_full():
    random, people = np.random.default_rng(3), 14
    x = random.normal(size=(people + 4, 2))
    y = np.append(x[:people, 0] + random.normal(size=people), np.zeros(4))
    y[:people] -= y[:people].mean()
    model = KernelRidge.of(Ranks(x), 1.0 * (np.arange(len(x)) < people), 1)
    one_column = [np.outer(each, each) for each in model.singles.T]
    kinds = [
        [0 * one_column[0]],
        [signal * each for signal in kernel_ridge._SINGLE_SIGNALS for each in one_column],
        *([signal * c @ c.T for signal in kernel_ridge._SIGNALS] for c, _ in model.kernels),
    ]
    # With the mean taken out and the noise's scale unknown, the outcome's direction is all.
    contrasts = np.linalg.svd(np.ones((1, people)))[2][1:]
    weights, fits = [], []
    for kind in kinds:
        for covariance in kind:
            among = covariance[:people, :people] + np.eye(people)
            density = multivariate_t(shape=contrasts @ among @ contrasts.T, df=1e-9)
            weights.append(density.pdf(contrasts @ y[:people]) / len(kind))
            fits.append(covariance[:, :people] @ np.linalg.solve(among, y[:people]))
    expected = np.average(fits, axis=0, weights=weights)
    np.testing.assert_allclose(model.fitted(y[:, None])[:, 0], expected, atol=1e-5)


def test_held_out_outcomes_and_other_held_out_rows_change_no_prediction():
    claim = judged(draw_sample(30, 2, 4, 1, 1))
    (train, test), behaviour = claim.folds[0], claim.predictors.behaviour
    fits = KernelFits(claim.person, [(train, test)], 1)
    before = next(fits(claim.predictors, claim.outcomes, True))
    outcomes, behaviour = claim.outcomes.copy(), behaviour.copy()
    outcomes[test], behaviour.iloc[test[1:]] = 1 - outcomes[test], 1e6
    after = next(fits(claim.predictors._replace(behaviour=behaviour), outcomes, True))
    for name in (BOTH, CONTEXT, BEHAVIOUR):
        np.testing.assert_allclose(before[name][0], after[name][0], atol=1e-9)


def test_a_person_weighs_the_same_however_often_their_rows_come():
    x, random = np.arange(24.0)[:, None] % 7, np.random.default_rng(1)
    y = x + random.normal(size=(24, 1))
    again, weights = np.r_[0:24, 0, 0, 0], np.r_[0.25, np.ones(23), 0.25, 0.25, 0.25]
    once = KernelRidge.of(Ranks(x), np.ones(24), 1).fitted(y - y.mean())
    often = KernelRidge.of(Ranks(x[again]), weights, 1).fitted(y[again] - y.mean())
    np.testing.assert_allclose(once, often[:24], atol=1e-5)


def test_permutations_fitted_together_are_those_fitted_one_by_one():
    claim = judged(draw_sample(30, 2, 4, 1, 1))
    predictors, outcomes = next(claim._permuted(3))
    apart = [claim._gains(predictors, each[:, None]).item() for each in outcomes.T]
    np.testing.assert_allclose(claim._gains(predictors, outcomes), apart)
    assert claim._gains(predictors, claim.outcomes) == pytest.approx(claim.comparison()["gain"])


def test_outcomes_are_exchanged_among_people_of_like_context():
    sample, expected = draw_sample(200, 2, 1, 0, 1), np.repeat(np.arange(200) % 2, 2)
    donors = next(donors_alike(sample, expected, 1))
    assert sorted(donors) == list(range(400)) and (donors != np.arange(400)).mean() > 0.8
    assert (expected[donors] == expected).mean() > 0.95


@pytest.mark.parametrize("prevalence", [0.3, None])
def test_a_real_link_to_a_skewed_outcome_is_claimed(prevalence):
    claim = judged(draw_sample(400, 1, 10, 0.6, 2, prevalence=prevalence))
    assert claim.comparison()["low"] > 0 and claim.test(999) == (0.001, 999)


def test_features_that_only_tell_the_platform_add_nothing_to_it():
    sample, random = draw_sample(400, 1, 5, 0, 1), np.random.default_rng(1)
    ios = random.random(400) < 0.5
    label = 1 * (random.random(400) < 0.15 + 0.5 * ios)
    rows = sample.rows.assign(label=label, feature_1=random.normal(3 * ios))
    people = pd.DataFrame({"platform": np.where(ios, "ios", "android")}, rows["participant"])
    assert judged(replace(sample, rows=rows)).comparison()["low"] > 0
    claim = judged(replace(sample, rows=rows, people=people))
    assert claim.estimates[BEHAVIOUR].interval[1] > 0.6
    assert claim.comparison()["low"] < 0 and claim.test(199)[0] > 0.05


def test_coverage_is_context_and_gaps_are_no_behaviour():
    sample, random = draw_sample(200, 1, 6, 0, 1), np.random.default_rng(1)
    depressed = sample.values(["label"])
    sample.rows[sample.features] = sample.rows[sample.features].mask(
        random.random((200, 6)) < 0.4 * depressed
    )
    sample = with_columns(sample, fixes=random.normal(-depressed[:, 0]))
    claim = judged(replace(sample, coverage_features=["fixes"]))
    assert "fixes" in claim.predictors.context and "fixes" not in claim.predictors.behaviour
    assert claim.estimates[CONTEXT].interval[0] > 0.9 and claim.comparison()["low"] < 0


def test_ready_made_columns_are_context_where_their_names_say_so():
    context = ["phone_data_yield_rapids_ratio", "w_wear_time", "w_age", "w_age_window_slope"]
    behaviour = ["w_app_usage", "w_average", "w_site_visits"]
    columns = np.random.default_rng(1).random((7, 30))
    sample = with_columns(
        draw_sample(30, 1, 1, 0, 1), **dict(zip(context + behaviour, columns, strict=True))
    )
    assert list(judged(sample).predictors.context) == context
    assert "w_age" in judged(sample, vouched_for=["w_age"]).predictors.behaviour


def test_a_copy_of_the_outcome_and_a_self_report_count_only_when_vouched_for():
    sample = draw_sample(60, 1, 3, 0, 1)
    sample = with_columns(sample, copy=-sample.rows["outcome"], mood_mean=np.arange(60.0))
    claim, vouched = judged(sample), judged(sample, vouched_for=["copy", "mood_mean"])
    assert claim.disguised == ["copy"] and "mood_mean" not in claim.predictors.behaviour
    assert not vouched.disguised and "mood_mean" in vouched.predictors.behaviour
    with pytest.raises(NotPossible, match="list them in vouched_for"):
        judged(replace(sample, features=["mood_mean"]))


def test_a_forecast_knows_earlier_outcomes_and_no_later_ones():
    sample = draw_sample(8, 12, 2, 0, 1, prevalence=None, stable_share=0.5)
    context, first = judged(sample, "forecast").predictors.context[:12], sample.rows[:12]
    np.testing.assert_allclose(context["last outcome"], first["outcome"].shift())
    np.testing.assert_allclose(
        context["mean earlier outcome"], first["outcome"].expanding().mean().shift()
    )


def test_another_model_finds_the_link_and_its_test_of_noise_stops_early():
    procedure = Procedure(folds=Folds(outer=3, inner=2))
    link, noise = (
        Claim(each, each.features, procedure, models=["linear"], grids={"linear": {"alpha": [9]}})
        for each in (draw_sample(150, 1, 3, effect, 1, prevalence=None) for effect in (1.2, 0))
    )
    assert link.comparison()["low"] > 0 and link.test(19) == (0.05, 19)
    p, done = noise.test(19)
    assert done < 19 and p == 1 / done


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("effect", [0, 1, 30])
def test_intervals_are_possible_and_a_gain_needs_a_score_above_chance(seed, effect):
    claim = judged(draw_sample(16, 1, 3, effect, seed))
    scores, gain = claim.scores(), claim.comparison()
    assert scores.eval("0 <= low <= estimate <= high <= 1").all()
    assert -1 <= gain["low"] <= gain["gain"] <= gain["high"] <= 1
    assert gain["low"] <= scores["low"][0] - 0.5 + 1e-12
