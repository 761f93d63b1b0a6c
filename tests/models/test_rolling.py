from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.tree import DecisionTreeRegressor

from moodtrace.config.evaluation import Rolling
from moodtrace.localtime import HOUR
from moodtrace.models.rolling import agreement
from moodtrace.models.rolling.forecast import forecast
from moodtrace.models.rolling.forests import Rule, cross_validated_errors, draw_bags, grow
from moodtrace.models.rolling.scoring import baselines, score_forecasts
from moodtrace.models.rolling.series import Series
from moodtrace.models.scoring.performance import score_rows
from moodtrace.models.scoring.permutation import shifted
from moodtrace.simulate.hours import draw_hours
from moodtrace.windows.sample import Sample


def scored(sample, tuned=True, folds=None, **given):
    series = Series.of(sample, sample.features, Rolling(**{"trees": 10} | given))
    made = forecast(series, series.scored(), 1, tuned=tuned, folds=folds)
    return score_forecasts(series, made, "sensors")


def predictions(sample, **given):
    return scored(sample, **given).predictions.set_index(["model", "participant", "time"])[
        "predicted"
    ]


@settings(max_examples=3)
@given(st.integers(0, 999), st.sampled_from(["enrolment", "calendar"]), st.none())
@example(1, "calendar", 2)
def test_nothing_later_changes_a_forecast(seed, align, folds):
    sample = draw_hours(5, 3, 3, seed, common=1, staggered_days=2)
    rows = sample.rows.copy()
    cut = rows["time"].quantile(0.65, interpolation="lower")
    rows.loc[rows["time"] >= cut, "outcome"] = 999 - rows["outcome"]
    rows.loc[rows["time"] > cut, sample.features] = -rows[sample.features]
    rows = rows[(rows["time"] <= cut) | (rows.index % 3 > 0)]
    before, after = (
        predictions(each, align=align, folds=folds, trees=3)
        for each in (sample, replace(sample, rows=rows))
    )
    so_far = before.index[before.index.get_level_values("time") <= cut]
    assert len(so_far) > 50
    pd.testing.assert_series_equal(before[so_far], after[so_far])
    assert (after.drop(so_far) - before).abs().max() > 100


def test_baselines_by_hand():
    hours = np.array([1, 2, 4, 4, 6])
    rows = pd.DataFrame(
        {
            "participant": "a",
            "time": hours * HOUR + np.arange(5),
            "hour": hours,
            "outcome": [10.0, 20, 60, 30, 0],
            "x": 0.0,
        }
    )
    series = Series.of(Sample(rows, ["x"]), ["x"], Rolling(train_steps=2))
    found = pd.DataFrame(baselines(series, np.arange(1, 5))).rename(
        columns=lambda name: name.split("_")[-1]
    )
    # The two answers of hour 4 do not see each other.
    assert found.drop(columns="blend").to_dict("list") == {
        "last": [10, 20, 20, 30],
        "earlier": [10, 15, 15, 30],
        "median": [10, 15, 15, 25],
        "window": [10, 20, 20, 45],
    }


def test_a_planted_personal_effect_is_found():
    results = scored(draw_hours(8, 6, 3, 1, personal=1.5), train_steps=48, warm_up=24)
    error = results.performance.set_index(["metric", "model"])["estimate"]["mae"]
    assert results.comparisons["low"].iloc[0] > 0
    # The slopes cancel in the group, so weighting is what finds them.
    assert error["weighted_forest"] < 0.9 * error["group_xgboost"]
    assert error["personal_forest"] < 0.8 * error["group_xgboost"]


def test_with_no_signal_the_best_baseline_is_not_beaten():
    found = [scored(draw_hours(10, 4, 4, seed), tuned=False) for seed in range(3)]
    assert max(each.comparisons["gain"].iloc[0] for each in found) < 0
    # Knowing the person is enough for the kind of correlation that the paper reports.
    pooled = [
        each.performance.set_index(["model", "metric"])["estimate"]["weighted_forest", "pearson"]
        for each in found
    ]
    assert min(pooled) > 0.5


@pytest.mark.parametrize(("rule", "splitter"), [("variance", "best"), ("extratrees", "random")])
def test_trees_are_those_of_scikit_learn(rule, splitter):
    random = np.random.default_rng(0)
    x, y, test = random.normal(size=(80, 5)), random.normal(size=80), random.normal(size=(9, 5))
    bags = draw_bags(np.repeat([1, 0.2], 40), 200, random)
    assert bags[:, :40].sum() / bags.sum() == pytest.approx(1 / 1.2, abs=0.01)
    tree = DecisionTreeRegressor(
        splitter=splitter,
        max_features=3,
        min_samples_split=6,
        random_state=np.random.RandomState(4),
    )
    expected = [tree.fit(x, y, bag).predict(test) for bag in bags[:5]]
    np.testing.assert_allclose(grow(x, y, test, Rule(3, rule), bags[:5], 4), expected)


def test_cross_validation_scores_rows_that_the_forest_did_not_see():
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(300, 20)), random.normal(size=300)
    rules = [Rule(1, "variance"), Rule(20, "variance")]
    few, every = cross_validated_errors(
        x, 5 * np.sign(x[:, 0]) + noise, rules, 3, 100, random
    ).mean(axis=1)
    # Nothing can predict the noise, and one feature in twenty seldom finds the step.
    assert noise.var() < every < 2 < few


def test_the_interval_of_r_over_twelve_people_covers_and_says_something():
    """Levels with a skewness of 1.4 and unit variance; the truth follows from the variances."""
    random, person, found = np.random.default_rng(11), np.arange(12).repeat(30), []
    for _ in range(100):
        level = random.gamma(2, 0.5**0.5, 12)[person]
        sensed, noise = random.normal(size=(2, 360))
        predicted = level + 0.5 * sensed
        rows = {"participant": person, "predicted": predicted, "observed": predicted + noise}
        found.append(score_rows(pd.DataFrame(rows), False, True)["pearson"].interval("pearson"))
    (low, high), truth = np.transpose(found), (1.25 / 2.25) ** 0.5
    assert np.mean((low < truth) & (truth < high)) >= 0.92
    assert np.median(low) > 0.2


def test_shifting_keeps_each_persons_features_and_outcomes():
    sample = draw_hours(4, 2, 2, 0)
    turned = shifted(sample, 1, 1).rows
    assert turned["outcome"].equals(sample.rows["outcome"])
    assert not turned["feature_1"].equals(sample.rows["feature_1"])
    own = [rows.groupby("participant")["feature_1"].apply(sorted) for rows in (turned, sample.rows)]
    assert own[0].equals(own[1])


@pytest.fixture
def rows():
    random, person = np.random.default_rng(2), np.arange(12).repeat(25)
    predicted, last = random.normal(size=(2, 300))
    observed = (
        random.normal(size=12)[person]
        + (0.3 + 0.8 * (person % 3 == 0)) * predicted
        + 0.2 * last
        + random.normal(size=300)
    )
    return pd.DataFrame(
        {
            "participant": person,
            "observed": observed,
            "predicted": predicted,
            "last": last,
            "kind": np.array(list("abc"))[person % 3],
        }
    )


def test_personal_correlations_and_their_mean_agree_with_scipy(rows):
    found = agreement.personal_correlations(rows, independent=True)
    tests = [
        stats.pearsonr(own["observed"], own["predicted"]) for _, own in rows.groupby("participant")
    ]
    np.testing.assert_allclose(
        found[["r", "low", "high"]],
        [(test.statistic, *test.confidence_interval()) for test in tests],
        atol=1e-6,
    )
    z = np.arctanh(found["r"])
    expected = np.tanh([z.mean(), *stats.ttest_1samp(z, 0).confidence_interval()])
    np.testing.assert_allclose(list(agreement.mean_correlation(found).values()), expected)


def test_sensitivity_models_agree_with_statsmodels(rows):
    lagged = smf.mixedlm("observed ~ predicted + last", rows, groups="participant").fit()
    found = agreement.beyond_last_answer(rows, independent=True)
    np.testing.assert_allclose(found["estimate"], lagged.fe_params[1:], rtol=1e-3)
    np.testing.assert_allclose(found["se"], lagged.bse_fe[1:], rtol=1e-2)
    kinds = rows.groupby("participant")["kind"].first()
    fit = smf.mixedlm("observed ~ predicted * kind", rows, groups="participant").fit()
    wald = fit.wald_test(np.eye(7)[4:6], scalar=True).statistic
    assert agreement.moderation(rows, kinds, independent=True, seed=1)[
        "statistic"
    ] == pytest.approx(wald / 2, rel=0.02)
    slopes = pd.Series(
        {
            who: stats.linregress(own["predicted"], own["observed"]).slope
            for who, own in rows.groupby("participant")
        }
    )
    over_people = agreement.moderation(rows, kinds, independent=False, seed=1)
    assert over_people["statistic"] == pytest.approx(
        stats.f_oneway(*(each for _, each in slopes.groupby(kinds))).statistic
    )
    assert over_people["p"] < 0.02
