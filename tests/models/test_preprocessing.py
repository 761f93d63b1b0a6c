"""Reduction and oversampling are learned from training rows alone."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from moodtrace.config.preprocessing import Preprocessing
from moodtrace.models.learner import Split
from moodtrace.models.validation import preprocessing
from moodtrace.models.validation.preprocessing import prepare


def raw(x, y):
    person, names = np.arange(len(y)), list(map(str, range(x.shape[1])))
    return Split(x[100:], y[100:], x[:100], y[:100], person[100:], person[:100], names)


def mixed(rows=300):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 6)) @ random.normal(size=(6, 6))
    return raw(x, (x[:, 0] > 1).astype(float))


def test_pca_projects_on_the_eigenvectors_of_the_real_training_rows():
    given = mixed()
    split = prepare(given, Preprocessing(reduce="pca", components=2), 1, True, 1)
    axes = np.linalg.eigh(np.corrcoef(given.train_x.T))[1][:, [-1, -2]]
    expected = (given.test_x - given.train_x.mean(axis=0)) / given.train_x.std(axis=0) @ axes
    np.testing.assert_allclose(split.test_x * np.sign(split.test_x[0] * expected[0]), expected)
    assert split.columns == ["component 1", "component 2"]
    assert split.train_x.shape == (len(split.train_y), 2)
    assert (split.train_person == -1).any()


def test_an_autoencoder_follows_a_curve_that_one_principal_component_cannot():
    place = np.random.default_rng(0).uniform(-1, 1, 500)
    given = raw(np.column_stack([place, np.sin(2 * place), place**2, np.cos(2 * place)]), place)
    explained = {}
    for method in ("pca", "autoencoder"):
        split = prepare(given, Preprocessing(reduce=method, components=1), 1, False, 1)
        decoder = KNeighborsRegressor().fit(split.train_x, given.train_x)
        explained[method] = decoder.score(split.test_x, given.test_x)
    assert explained["pca"] < 0.6 < 0.85 < explained["autoencoder"]


@pytest.mark.parametrize("method", ["pca", "autoencoder"])
def test_other_test_rows_change_no_component(method):
    given, settings = mixed(), Preprocessing(reduce=method, components=3)
    changed = replace(given, test_x=np.vstack([given.test_x[:1], 100 * given.test_x[1:]]))
    before, after = (prepare(each, settings, 1, True, 1) for each in (given, changed))
    np.testing.assert_array_equal(before.train_x, after.train_x)
    np.testing.assert_array_equal(before.test_x[0], after.test_x[0])


def test_components_are_no_more_than_the_data_allows():
    assert (
        prepare(mixed(), Preprocessing(reduce="pca", components=6), 1, False, 1).columns[0] == "0"
    )
    few = prepare(mixed(103), Preprocessing(reduce="pca", components=5), 1, False, 1)
    assert few.test_x.shape == (100, 2)
    with pytest.raises(ValueError, match="give both reduce and components"):
        Preprocessing(components=3)


def test_smote_in_blocks_still_balances_within_the_rarer_class(monkeypatch):
    monkeypatch.setattr(preprocessing, "_SMOTE_BLOCK", 20)
    given = mixed()
    split = prepare(given, Preprocessing(), 1, True, 1)
    made = split.train_person == -1
    assert given.train_y.sum() > 40
    assert split.train_y.mean() == 0.5
    assert split.train_y[made].all()
    assert (split.train_x[made, 0] * split.unit[0] + split.origin[0] > 1).all()
