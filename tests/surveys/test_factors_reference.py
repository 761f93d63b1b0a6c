"""Agreement with R 4.5.3, lavaan 0.7.2 and psych 2.6.1. factors_reference.R gave the answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from moodtrace.surveys.factors.analysis import analyse_factors
from moodtrace.surveys.factors.confirmatory import fit_confirmatory
from moodtrace.surveys.factors.exploratory import fit_exploratory
from moodtrace.surveys.factors.items import describe_items
from moodtrace.surveys.factors.model import Sample, Status
from moodtrace.surveys.factors.parallel import parallel_analysis, suggested_count
from moodtrace.surveys.factors.scores import factor_scores, scoring_of

pytestmark = pytest.mark.filterwarnings("error")

R = json.loads(Path(__file__).with_name("factors_reference.json").read_text())
ITEMS = [f"item_{number}" for number in range(1, 10)]
NEW_ROWS = pd.DataFrame(R["new_rows"], columns=ITEMS)
STUDIES = ["synthetic", "nhanes"]
TESTABLE = [(s, name) for s in STUDIES for name in R[s]["confirmatory"] if name != "saturated"]
TOLERANCE = {"atol": 2e-4, "rtol": 0}


@pytest.fixture
def synthetic():
    rows = [list(map(int, row)) for row in R["synthetic_answers"].split()]
    return pd.DataFrame(rows, columns=ITEMS)


@pytest.fixture
def nhanes(outside_data):
    table = pd.read_csv(outside_data("nhanes_phq9") / "Questionnaire" / "DPQ_J.csv")
    answers = table[[f"DPQ0{number}0" for number in range(1, 10)]].set_axis(ITEMS, axis=1).round()
    return answers[(answers <= 3).all(axis=1)]


def pattern(structure):
    columns = {
        f"factor_{factor}": {f"item_{item}": 1.0 for item in items}
        for factor, items in enumerate(structure, start=1)
    }
    return pd.DataFrame(columns).fillna(0).sort_index()


def assert_estimates_match(fit, expected):
    assert_allclose(fit.standardised_loadings, expected["loadings"], **TOLERANCE)
    assert_allclose(fit.model.correlations, expected["correlations"], **TOLERANCE)
    assert_allclose(factor_scores(scoring_of(fit), NEW_ROWS), expected["scores"], **TOLERANCE)


@pytest.mark.parametrize("study", STUDIES)
def test_items_match_psych(request, study):
    described = describe_items(request.getfixturevalue(study))
    for ours, theirs in {"mean": "mean", "sd": "sd", "skewness": "skew"}.items():
        assert_allclose(described[ours], R[study]["items"][theirs], **TOLERANCE)


# The counts are those that fa.parallel prints.
@pytest.mark.parametrize("study, factors, components", [("synthetic", 3, 3), ("nhanes", 3, 1)])
def test_parallel_analysis_matches_psych(request, study, factors, components):
    sample = Sample.of(request.getfixturevalue(study))
    scree = parallel_analysis(sample.correlation, sample.rows, seed=1)
    for method, eigenvalues in R[study]["eigenvalues"].items():
        assert_allclose(scree.loc[scree["method"] == method, "observed"], eigenvalues, **TOLERANCE)
    assert (suggested_count(scree), suggested_count(scree, "components")) == (factors, components)


@pytest.mark.parametrize("factors", [1, 2, 3])
@pytest.mark.parametrize("study", STUDIES)
def test_exploratory_models_match_lavaan(request, study, factors):
    fit = fit_exploratory(Sample.of(request.getfixturevalue(study)), factors, seed=1)
    expected = R[study]["exploratory"][factors - 1]
    assert fit.indices == pytest.approx(expected["indices"], abs=2e-4)
    assert_estimates_match(fit, expected)


@pytest.mark.parametrize("study, name", TESTABLE)
def test_confirmatory_models_match_lavaan(request, study, name):
    expected = R[study]["confirmatory"][name]
    fit = fit_confirmatory(request.getfixturevalue(study), pattern(expected["structure"]))
    assert fit.indices == pytest.approx(expected["indices"], abs=2e-4)
    assert_estimates_match(fit, expected)


def test_a_saturated_model_matches_lavaan_and_has_no_test(synthetic):
    expected = R["synthetic"]["confirmatory"]["saturated"]
    fit = fit_confirmatory(synthetic, pattern(expected["structure"]))
    assert_estimates_match(fit, expected)
    for name, value in fit.indices.items():
        if name == "p" or "scal" in name or "robust" in name:
            assert np.isnan(value)
        else:
            assert value == pytest.approx(expected["indices"][name], abs=2e-4)


@pytest.mark.parametrize(
    "structure",
    [[[1, 2]], [[1, 2, 3], []], [[1, 2, 3, 4], [4], [7, 8, 9]], [range(1, 7), range(1, 7)]],
    ids=["two items", "an empty factor", "a shared single item", "twin factors"],
)
def test_models_that_are_not_identified(synthetic, structure):
    assert fit_confirmatory(synthetic, pattern(structure)).status == Status.NOT_IDENTIFIED


def test_the_fits_on_all_of_nhanes(nhanes):
    fits = analyse_factors(nhanes, factors=[2, 3, 4], thresholds=[0.5], split=True, seed=1).fits
    everyone = fits[fits["sample"] == "all"]
    assert everyone["n"].tolist() == [5068] * 4
    # With four factors, lavaan too ends with a residual variance at its bound of 0.
    assert everyone["status"].tolist() == ["ok", "ok", "ok", "inadmissible"]
    expected = pd.DataFrame([model["indices"] for model in R["nhanes"]["exploratory"]])
    assert_allclose(everyone[expected.columns][:3].astype(float), expected, **TOLERANCE)
