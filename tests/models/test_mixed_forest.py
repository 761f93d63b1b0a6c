import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from moodtrace.models.learners.mixed_forest import MixedEffectsForest

PEOPLE, ROWS_EACH = 150, 6


def simulate(person_sd, seed=1):
    """The same people, with the same intercepts, whatever the seed."""
    intercepts = person_sd * np.random.default_rng(0).normal(size=PEOPLE)
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(PEOPLE), ROWS_EACH)
    X = rng.normal(size=(len(person), 3))
    y = 2 * X[:, 0] + np.abs(X[:, 1]) + intercepts[person] + rng.normal(size=len(person))
    return X, y, person, intercepts


def new_model():
    return MixedEffectsForest(30, min_samples_leaf=5, random_state=0)


@pytest.fixture(scope="module")
def model():
    return new_model().fit(*simulate(2)[:3])


@parametrize_with_checks([MixedEffectsForest(5)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_recovers_intercepts_and_variances(model):
    intercepts = simulate(2)[3]
    assert np.corrcoef(model.intercepts_, intercepts[model.groups_])[0, 1] > 0.96
    assert model.group_variance_ == pytest.approx(intercepts.var(), rel=0.15)
    assert model.residual_variance_ == pytest.approx(1, abs=0.25)


def test_without_features_it_is_the_one_way_analysis_of_variance():
    _, y, person, _ = simulate(2)
    fitted = MixedEffectsForest(200, random_state=0).fit(np.zeros((len(y), 1)), y, person)
    by_person = y.reshape(PEOPLE, ROWS_EACH)
    means, within = by_person.mean(axis=1), by_person.var(axis=1, ddof=1).mean()
    between = means.var() - within / ROWS_EACH
    assert fitted.residual_variance_ == pytest.approx(within, rel=0.01)
    assert fitted.group_variance_ == pytest.approx(between, rel=0.01)
    shrunk = between / means.var() * (means - y.mean())
    np.testing.assert_allclose(fitted.intercepts_, shrunk, atol=0.02)


def test_finds_no_intercepts_where_there_are_none():
    assert new_model().fit(*simulate(0)[:3]).intercepts_.std() < 0.1


def test_a_small_forest_leaves_to_the_features_what_they_explain():
    """With one tree a round, most rows are in its bag, and nothing is known of their residuals."""
    person = np.repeat(np.arange(PEOPLE), ROWS_EACH)
    random = np.random.default_rng(0)
    X = random.normal(size=(PEOPLE, 1))[person] + 0.1 * random.normal(size=(len(person), 1))
    y = 5 * X[:, 0] + random.normal(size=len(person))
    fitted = MixedEffectsForest(5, min_samples_leaf=5, random_state=0).fit(X, y, person)
    assert fitted.intercepts_.std() < 0.3


def test_beats_a_plain_forest_on_known_people_and_on_new_ones(model):
    plain = RandomForestRegressor(30, min_samples_leaf=5, random_state=0).fit(*simulate(2)[:2])
    X, y, person, _ = simulate(2, seed=2)
    assert np.std(y - model.predict(X, person)) < 0.6 * np.std(y - plain.predict(X))
    assert np.std(y - model.predict(X, person + PEOPLE)) < np.std(y - plain.predict(X))


def test_unseen_and_absent_groups_get_the_fixed_part(model):
    X = simulate(2)[0][:3]
    fixed = np.mean([tree.predict(X) for tree in model.estimators_], axis=0)
    np.testing.assert_array_equal(model.predict(X), fixed)
    np.testing.assert_allclose(
        model.predict(X, [-1, 4, np.nan]) - fixed, [0, model.intercepts_[4], 0]
    )
    assert len(model.estimators_) == 30


def test_a_clone_with_other_labels_predicts_the_same(model):
    X, y, person, _ = simulate(2)
    names = [f"P{code}" for code in person]
    np.testing.assert_array_equal(
        clone(model).fit(X, y, names).predict(X, names), model.predict(X, person)
    )


@pytest.mark.parametrize("groups", [None, np.zeros(40), np.arange(40)])
def test_is_a_plain_forest_when_groups_tell_nothing(groups):
    X, y = (values[:40] for values in simulate(2)[:2])
    plain = RandomForestRegressor(400, min_samples_leaf=5, random_state=0).fit(X, y)
    # Other draws of rows, so the two agree only as closely as two forests do.
    found = new_model().set_params(n_estimators=400).fit(X, y, groups).predict(X, groups)
    np.testing.assert_allclose(found, plain.predict(X), atol=0.15 * y.std())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[3, 3, 3, 3], [0, 0, 5, 5]])
def test_tiny_noiseless_data(y):
    X, groups = [[0.0], [1.0], [2.0], [3.0]], [0, 0, 1, 1]
    predicted = MixedEffectsForest(3, random_state=0).fit(X, y, groups).predict(X, groups)
    assert np.isfinite(predicted).all()


def test_a_pipeline_can_route_groups_to_it():
    X, y, person, _ = simulate(2)
    with config_context(enable_metadata_routing=True):
        forest = new_model().set_fit_request(groups=True).set_predict_request(groups=True)
        pipeline = make_pipeline(StandardScaler(), forest).fit(X, y, groups=person)
        added = pipeline.predict(X, groups=person) - pipeline.predict(X)
    np.testing.assert_allclose(added, forest.intercepts_[person])


@pytest.mark.parametrize(
    ("groups", "message"), [([0, 1], "one label for each"), ([0, None, 1], "some are missing")]
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(ValueError, match=message):
        new_model().fit([[0], [1], [2]], [0, 1, 2], groups)
