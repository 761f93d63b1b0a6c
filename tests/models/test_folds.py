"""Nothing about a test row reaches its fold's training, and folds are as the protocol says."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import BayesianRidge

from moodtrace.config.evaluation import Folds, Published
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.errors import InputError, NotPossible
from moodtrace.models.evaluate import cross_validate
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.models.validation.imputer import bayesian_ridge, impute_by_person
from moodtrace.models.validation.splits import most_folds, stratified
from moodtrace.simulate.windows import draw_sample

EVERYTHING = Preprocessing(impute="iterative_per_person", scale="minmax", select=4)


def design(sample, **procedure):
    return Design(sample, {"sensors": (sample.features, [])}, Procedure(**procedure))


def with_gaps(sample):
    values = sample.rows[sample.features]
    sample.rows[sample.features] = values.mask(np.random.default_rng(0).random(values.shape) < 0.1)
    return sample


@given(st.lists(st.tuples(st.integers(0, 15), st.booleans()), min_size=8), st.integers(0, 99))
def test_every_fold_has_both_classes_and_whole_people(rows, seed):
    person, y = np.array(rows).T
    if (folds := most_folds(y, person, 2)) < 2:
        return
    splits = stratified(y, person, folds, True, seed)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(y)))
    for train, test in splits:
        assert set(y[test]) == {0, 1}
        assert not set(person[train]) & set(person[test])


def test_inner_folds_hold_people_out_too_and_only_training_rows_are_oversampled():
    for fold in design(draw_sample(30, 4, 3, 0, 1)).prepared_folds():
        for split in (fold.split, *fold.inner):
            assert not set(split.train_person) & set(split.test_person)
            assert split.train_y.mean() == 0.5
            assert (split.test_person >= 0).all()
        for split in fold.inner:
            assert not {*split.train_person, *split.test_person} & set(fold.split.test_person)


def test_fewer_folds_are_used_and_said():
    made = design(draw_sample(38, 2, 2, 0, 1, prevalence=7 / 38))
    assert len(made.outer) == 7
    assert made.notes == [
        "7 outer folds are used in place of 10, since the rarer class has 7 people."
    ]
    with pytest.raises(NotPossible, match="the rarer has 2"):
        design(draw_sample(20, 9, 2, 0, 1, prevalence=0.1))


@pytest.mark.parametrize(
    "preprocessing", [Preprocessing(), Preprocessing(impute="zero_with_indicator"), EVERYTHING]
)
def test_other_held_out_people_change_nobodys_prediction(preprocessing):
    """Imputation, dropped columns, scaling, selection, tuning and the choice of model."""
    sample = with_gaps(draw_sample(24, 5, 6, 1, 2, prevalence=0.4))
    procedure = Procedure(
        folds=Folds(outer=3, inner=2), preprocessing=preprocessing, max_feature_missing=0.15
    )
    test = design(sample, folds=procedure.folds).outer[0][1]
    others = test[sample.person[test] != sample.person[test[0]]]
    changed = sample.rows.copy()
    changed.loc[others, sample.features] *= 1000
    changed.loc[others, "feature_1"] = np.nan
    before, after = (
        cross_validate(
            each, ["logistic", "svm", "knn"], procedure, {"svm": {"C": [1, 10]}}
        ).predictions.query(f"participant == '{sample.rows.participant[test[0]]}'")
        for each in (sample, replace(sample, rows=changed))
    )
    assert "selected" in set(before["model"])
    pd.testing.assert_frame_equal(before, after)


@pytest.mark.parametrize("split", ["dates", "row_by_row"])
def test_no_fold_in_time_sees_a_later_row(split):
    sample = with_gaps(draw_sample(10, 6, 6, 1, 3, prevalence=0.4))
    settings = {
        "protocol": "published",
        "published": Published(split=split),
        "preprocessing": EVERYTHING,
        "folds": Folds(inner=2),
    }
    made, date = design(sample, **settings), sample.rows["date"].to_numpy()
    for train, test in made.outer:
        assert date[train].max() < date[test].min() or (
            split == "row_by_row" and date[train].max() == date[test[0]]
        )
        assert not set(train) & set(test)
    scored = sum(len(test) for _, test in made.outer)
    assert made.notes == [
        f"{60 - scored} of 60 rows are not scored, since too few rows come before them."
    ]
    cut = np.unique(date)[2]
    changed = sample.rows.copy()
    changed.loc[date > cut, [*sample.features, "label"]] = [*[50.0] * 6, 1]
    pairs = zip(
        made.prepared_folds(),
        design(replace(sample, rows=changed), **settings).prepared_folds(),
        strict=True,
    )
    for before, after in pairs:
        if date[before.rows[0]] > cut:
            break
        for one, other in zip(
            (before.split, *before.inner), (after.split, *after.inner), strict=True
        ):
            np.testing.assert_array_equal(one.train_x, other.train_x)
            np.testing.assert_array_equal(one.test_x, other.test_x)
    assert date[before.rows[0]] > cut


def test_the_persons_own_baselines():
    sample = draw_sample(6, 4, 1, 0, 1, prevalence=None)
    sample.rows["outcome"] = np.arange(24.0) ** 2
    made = design(sample, protocol="published", folds=Folds(outer=4))
    rows = made.test_rows().set_index("row")
    for train, test in made.outer:
        for row in test:
            own = train[train // 4 == row // 4]
            for name, known in (
                ("baseline_own_mean", own),
                ("baseline_own_earlier", own[own < row]),
            ):
                assert rows.loc[row, name] == pytest.approx(
                    np.mean((known if len(known) else train) ** 2)
                )


@pytest.mark.parametrize("shape", [(40, 5), (15, 30)])
def test_bayesian_ridge_is_scikit_learns(shape):
    random = np.random.default_rng(0)
    x = random.normal(size=shape)
    y, known = x[:, 0] + random.normal(size=len(x)), np.arange(len(x)) > 3
    expected = BayesianRidge().fit(x[known], y[known]).predict(x)
    np.testing.assert_allclose(
        bayesian_ridge(x[None], y[None], known[None])[0], expected, atol=0.01
    )


def test_each_person_is_imputed_from_their_own_rows():
    x = np.tile(np.arange(10.0), 3)
    values = np.column_stack([x, np.concatenate([x[:10], 9 - x[:10], np.full(10, np.nan)])])
    values[[2, 12], 1] = np.nan
    filled = impute_by_person(values, np.repeat([0, 1, 2], 10))
    assert filled[[2, 12, 25], 1] == pytest.approx([2, 7, 4.5], abs=0.01)


@pytest.mark.parametrize(
    ("model", "prevalence", "message"),
    [
        ("logistic", None, "'logistic' predicts classes, and this sample has none"),
        ("sklearn.naive_bayes.GaussianNB", None, "predicts classes, and this sample has none"),
        ("linear", 0.5, "'linear' predicts scores, and this sample has classes"),
    ],
)
def test_a_model_for_the_other_kind_of_outcome_is_refused(model, prevalence, message):
    with pytest.raises(InputError, match=message):
        cross_validate(draw_sample(30, 1, 2, 0, 1, prevalence=prevalence), ["knn", model])
