from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from moodtrace.config.analysis import Analysis
from moodtrace.config.evaluation import Folds, Published
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.errors import NotPossible
from moodtrace.models.evaluate import cross_validate
from moodtrace.models.scoring.many_classes import over_classes
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.simulate.hours import draw_hours
from moodtrace.simulate.windows import draw_sample

ONE = {"logistic": {"C": [1]}, "linear": {"alpha": [1]}}


def score(results, model, metric):
    return results.performance.set_index(["model", "metric"]).loc[model, metric]


def test_leaving_one_participant_out_keeps_a_constant_at_chance():
    sample = draw_sample(24, 2, 2, 3, 0, prevalence=0.4)
    results = cross_validate(
        sample, ["logistic"], Procedure(folds=Folds(leave_out="participant", inner=2)), ONE
    )
    own = results.predictions.query("model == 'logistic'")
    assert (own.groupby("fold")["participant"].nunique() == 1).all()
    assert own["fold"].nunique() == 24
    assert score(results, "baseline_prevalence", "auc")["estimate"] == 0.5
    assert score(results, "logistic", "auc")["estimate"] == pytest.approx(
        metrics.roc_auc_score(own["observed"], own["uncalibrated"])
    )


@pytest.mark.parametrize("prevalence", [0.3, None])
def test_leaving_one_out_does_not_rank_noise_backwards(prevalence):
    procedure = Procedure(
        folds=Folds(leave_out="participant", inner=2), preprocessing=Preprocessing(smote=False)
    )
    model, metric, chance = ("logistic", "auc", 0.5) if prevalence else ("linear", "pearson", 0)
    grids = {"logistic": {"C": [0.01]}, "linear": {"alpha": [1000]}}
    samples = [draw_sample(38, 1, 20, 0, seed, prevalence=prevalence) for seed in range(5)]
    found = [
        score(cross_validate(each, [model], procedure, grids), model, metric)["estimate"]
        for each in samples
    ]
    assert np.mean(found) == pytest.approx(chance, abs=0.15 if prevalence else 0.3)


def test_leaving_out_a_site():
    sample = draw_sample(30, 2, 2, 1, 0, prevalence=None)
    sites = pd.DataFrame(
        {"site": np.tile(["x", "y", "z"], 10)}, sample.rows["participant"].unique()
    )
    procedure = Procedure(folds=Folds(leave_out="site"))
    rows = Design(replace(sample, people=sites), {}, procedure).test_rows()
    assert rows["left_out"].equals(rows["participant"].map(sites["site"]))
    assert rows["fold"].nunique() == 3
    with pytest.raises(NotPossible, match="1 people have no site"):
        Design(replace(sample, people=sites.iloc[1:]), {}, procedure)


def test_leaving_out_a_week():
    # The first date is a Monday.
    design = Design(
        draw_sample(6, 17, 2, 0, 0, prevalence=None),
        {},
        Procedure("published", published=Published(split="weeks")),
    )
    assert [(len(train), len(test)) for train, test in design.outer] == [
        (60, 42),
        (60, 42),
        (84, 18),
    ]


def test_repeats_draw_new_folds_and_buy_little_width():
    sample = draw_sample(40, 1, 2, 1, 0, prevalence=None)
    results = cross_validate(
        sample, ["linear"], Procedure(folds=Folds(outer=4, repeats=3, inner=2)), ONE
    )
    own = results.predictions.query("model == 'linear'")
    folds = own.pivot(index="participant", columns="repeat", values="fold")
    assert folds.shape == (40, 3)
    assert not (folds[2] - folds[1] == 4).all()
    by_fold = (own["predicted"] - own["observed"]).abs().groupby(own["fold"]).mean()
    # Nadeau and Bengio: 1 / (folds x repeats), and test rows over training rows; t on 3 df.
    half = replace(
        results.scores["sensors", "linear"]["mae"], without_person=np.empty(0)
    ).half_width()
    assert half == pytest.approx(3.182446 * by_fold.std() * np.sqrt(1 / 12 + 1 / 3))


@pytest.mark.parametrize("folds", [Folds(outer=3), Folds(hold_out=0.25)])
def test_a_forecast_trains_and_tunes_on_earlier_dates(folds):
    sample = draw_hours(6, 12, 2, 0, staggered_days=4)
    sample = replace(
        sample, rows=sample.rows.drop_duplicates(["participant", "date"]).reset_index(drop=True)
    )
    design, dates = Design(sample, {}, Procedure("forecast", folds)), sample.rows["date"].to_numpy()
    for train, test in design.outer:
        for earlier, later in [(train, test), *design._splitter.inner(train, 3)]:
            assert dates[earlier].max() < dates[later].min()
    rows, own = design.test_rows().set_index("row"), sample.rows.groupby("participant")["outcome"]
    np.testing.assert_allclose(rows["baseline_own_last"], own.shift()[rows.index])
    np.testing.assert_allclose(
        rows["baseline_own_earlier"],
        own.transform(lambda y: y.expanding().mean().shift())[rows.index],
    )
    if folds.hold_out:
        assert len(design.outer) == 1
        assert len(rows) == pytest.approx(18, abs=4)


@pytest.mark.parametrize("window", [{"rows": "day"}, {"span": "after"}, {"span": "study"}])
def test_rows_that_would_show_a_forecast_its_answer_are_refused(window):
    with pytest.raises(ValueError, match="a forecast needs a row for each answer"):
        Analysis(outcome={"survey": "phq9"}, window=window, protocols="forecast")


def test_many_classes_agree_with_scikit_learn():
    sample, names = draw_sample(90, 1, 2, 2, 0), ["low", "middle", "high"]
    label = pd.qcut(sample.rows["outcome"], [0, 0.3, 0.75, 1], labels=False)
    sample = replace(
        sample,
        rows=sample.rows.assign(label=label),
        classes=names,
        outcomes=dict.fromkeys(names, "outcome"),
    )
    by_class = {
        name: cross_validate(
            sample.with_outcome(name), ["logistic"], Procedure(folds=Folds(outer=3)), ONE
        )
        for name in names
    }
    rows = [
        each.predictions.query("model == 'logistic'").set_index("participant").sort_index()
        for each in by_class.values()
    ]
    assert rows[0]["fold"].equals(rows[2]["fold"])
    called, fold = (
        np.argmax([each["predicted"] / each["threshold"] for each in rows], axis=0),
        rows[0]["fold"].to_numpy(),
    )
    areas = [
        metrics.roc_auc_score(label[fold == k] == c, rows[c]["uncalibrated"][fold == k])
        for k in (1, 2, 3)
        for c in range(3)
    ]
    majority = [
        Design(sample.with_outcome(name), {}, Procedure()).test_rows()["baseline_majority"].mean()
        for name in names
    ]
    assert majority == [0, 1, 0]
    tables = over_classes(by_class, False)
    written = by_class["high"].predictions.query("model == 'logistic'").sort_values("participant")
    assert list(written["called_class"]) == [names[each] for each in called]
    found = tables["performance"].query("model == 'logistic'").set_index("metric")["estimate"]
    assert found.to_dict() == pytest.approx(
        {
            "auc": np.mean(areas),
            "auc_pooled": np.mean(
                [metrics.roc_auc_score(label == c, rows[c]["uncalibrated"]) for c in range(3)]
            ),
            "accuracy": metrics.accuracy_score(label, called),
            "balanced_accuracy": metrics.balanced_accuracy_score(label, called),
            "f1_micro": metrics.f1_score(label, called, average="micro"),
            "f1_macro": metrics.f1_score(label, called, average="macro"),
            "precision_macro": metrics.precision_score(label, called, average="macro"),
            "recall_macro": metrics.recall_score(label, called, average="macro"),
            "kappa": metrics.cohen_kappa_score(label, called),
            "mcc": metrics.matthews_corrcoef(label, called),
        }
    )
    assert list(tables["confusion"].query("model == 'logistic'")["rows"]) == list(
        metrics.confusion_matrix(label, called).ravel()
    )
