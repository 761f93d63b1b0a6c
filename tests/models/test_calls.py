"""Calls follow from `predicted` and a threshold that the training fold gave."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from moodtrace.config.evaluation import Folds
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.models.evaluate import cross_validate, scored
from moodtrace.models.validation.calibration import Calibration
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.models.validation.thresholds import with_threshold
from moodtrace.simulate.windows import draw_sample
from moodtrace.storage import read_result, write_csv

ONE = {"logistic": {"C": [0.01]}, "knn": {"n_neighbors": [4]}}
THREE_FOLDS = Procedure(folds=Folds(outer=3))


@pytest.mark.parametrize("protocol", ["participant", "forecast", "published"])
def test_a_reader_can_recompute_the_calls_from_the_file(protocol, tmp_path):
    sample = draw_sample(30, 4, 3, 0, 0, prevalence=0.3)
    results = cross_validate(sample, list(ONE), replace(THREE_FOLDS, protocol=protocol), ONE)
    write_csv(results.predictions, tmp_path / "predictions.csv")
    scores = results.performance.set_index(["model", "metric"])["estimate"]
    for model, rows in read_result(tmp_path / "predictions.csv").groupby("model"):
        called = rows["predicted"] > rows["threshold"]
        assert list(rows["called"]) == list(called)
        assert scores[model, "sensitivity"] == pytest.approx(called[rows["observed"] > 0].mean())
        assert scores[model, "mcc"] == pytest.approx(
            metrics.matthews_corrcoef(rows["observed"], called)
        )
        if protocol == "published":
            assert list(called) == list(rows["uncalibrated"] > 0.5)


def test_the_threshold_is_the_prevalence_of_the_training_rows_alone():
    sample = draw_sample(60, 1, 3, 1, 0, prevalence=0.3)
    label = sample.rows["label"].to_numpy()
    train = np.flatnonzero((label == 0) & (np.arange(60) % 2 == 0) | (label.cumsum() < 9))
    split = [(train, np.setdiff1d(np.arange(60), train))]
    design = Design(sample, {"sensors": (sample.features, [])}, THREE_FOLDS, split)
    rows = scored(design, ["logistic"], ONE, "auc").predictions
    assert abs(label[train].mean() - label.mean()) > 0.02
    np.testing.assert_allclose(rows["threshold"], label[train].mean())


def test_a_rare_class_is_called_without_smote():
    sample = draw_sample(300, 1, 2, 2, 0, prevalence=0.1)
    procedure = replace(THREE_FOLDS, preprocessing=Preprocessing(smote=False))
    scores = cross_validate(sample, ["logistic"], procedure, ONE).scores["sensors", "selected"]
    assert min(scores["sensitivity"].estimate, scores["specificity"].estimate) > 0.6


def test_a_flat_calibration_keeps_a_models_own_calls():
    output = np.array([0.4, 0.5, 0.5 + 1e-11, 0.6])
    found = with_threshold(output, Calibration(-1, 1e-3, 0.27), own_cut=True)
    called = found["predicted"].round(12) > round(found["threshold"], 12)
    assert list(called) == [False, False, True, True]
