import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

from moodtrace.errors import NotPossible
from moodtrace.surveys.factors import estimation
from moodtrace.surveys.factors.analysis import analyse_factors
from moodtrace.surveys.factors.confirmatory import fit_confirmatory
from moodtrace.surveys.factors.exploratory import fit_exploratory
from moodtrace.surveys.factors.indices import INDICES
from moodtrace.surveys.factors.items import describe_items, identical_items
from moodtrace.surveys.factors.model import Sample, Status
from moodtrace.surveys.factors.parallel import parallel_analysis, suggested_count
from moodtrace.surveys.factors.scores import factor_scores, scoring_of
from moodtrace.surveys.factors.split import split_alike

pytestmark = pytest.mark.filterwarnings("error")

LOADINGS = np.array([[0.8, 0], [0.7, 0], [0.7, 0], [0.45, 0], [0, 0.8], [0, 0.7], [0, 0.7]])
CORRELATIONS = np.array([[1, 0.4], [0.4, 1]])
SEEDS = st.integers(0, 2**32 - 1)


def as_items(values):
    return pd.DataFrame(values).rename(columns=lambda column: f"item_{column + 1}")


def population(loadings=LOADINGS, correlations=CORRELATIONS):
    matrix = loadings @ correlations @ loadings.T
    np.fill_diagonal(matrix, 1)
    return matrix


def drawn(rows, seed=1):
    noise = np.random.default_rng(seed).normal(size=(rows, len(LOADINGS)))
    return as_items(noise @ np.linalg.cholesky(population()).T)


def exact(correlation, rows=1000):
    """Answers with means of 0, SDs of 1 and just these correlations."""
    noise = np.random.default_rng(1).normal(size=(rows, len(correlation)))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(rows)
    return as_items(white @ np.linalg.cholesky(correlation).T)


def analyse(answers, **changes):
    defaults = {"factors": [1, 2], "thresholds": [0.4, 0.5], "split": False, "seed": 1}
    return analyse_factors(answers, **defaults | changes)


def mentions(result, words):
    return any(words in note for note in result.notes)


@pytest.fixture(scope="module")
def halved():
    return analyse(drawn(4001), split=True)


def test_items_by_hand():
    # Deviations -1, -1, -1, 3: variance 12 / 3, third moment 24 / 4, skewness 6 / 8.
    described = describe_items(as_items([[0, 2], [0, 2], [0, 2], [4, 2]]))
    assert_allclose(described[["mean", "sd", "skewness"]], [[1, 2, 0.75], [2, 0, np.nan]])


def test_identical_items_agree_in_every_row():
    assert identical_items(as_items([[0, 0, 0], [1, 1, 1], [2, 3, 2]])) == [("item_1", "item_3")]


@pytest.mark.parametrize("rows", [501, 50_000])
def test_the_halves_are_far_more_alike_than_random_ones(rows):
    values = np.digitize(drawn(rows), [0.3, 1, 1.6]).astype(float)
    first = split_alike(values, seed=1)
    gaps = values[first].mean(axis=0) - values[~first].mean(axis=0)
    spread_gaps = values[first].std(axis=0) - values[~first].std(axis=0)
    random_gap = 2 * values.std(axis=0) / np.sqrt(rows)
    assert (np.abs([gaps, spread_gaps]) < random_gap / 4).all()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(SEEDS, st.integers(1, 60), st.integers(1, 4))
def test_the_split_is_even_and_repeatable(seed, rows, levels):
    values = np.random.default_rng(seed).integers(levels, size=(rows, 3)).astype(float)
    first = split_alike(values, seed)
    assert first.sum() == (rows + 1) // 2
    assert_array_equal(first, split_alike(values, seed))


def test_simulated_eigenvalues_of_two_items():
    # The larger is 1 + |r|, and r is nearly normal with variance 1 / (n - 1).
    screes = pd.concat(parallel_analysis(np.eye(2), rows=401, seed=seed) for seed in range(10))
    first = screes.query("method == 'components' and number == 1")
    assert first["simulated"].mean() == pytest.approx(1 + np.sqrt(2 / np.pi) / 20, abs=0.0015)
    assert first["simulated_high"].mean() == pytest.approx(1 + 1.96 / 20, abs=0.005)


@pytest.mark.parametrize("correlation, count", [(np.eye(7), 0), (population(), 2)])
def test_parallel_analysis_counts_the_true_factors(correlation, count):
    assert suggested_count(parallel_analysis(correlation, rows=1000, seed=1)) == count


def test_the_true_model_is_recovered_exactly():
    result = analyse(exact(population()))
    chosen = result.loadings.query("chosen and kind == 'confirmatory'")
    assert_allclose(chosen["loading"], LOADINGS.sum(axis=1), atol=1e-7)
    assert_allclose(chosen["uniqueness"], 1 - LOADINGS.sum(axis=1) ** 2, atol=1e-7)
    assert chosen["factor"].tolist() == ["factor_1"] * 4 + ["factor_2"] * 3
    assert_allclose(result.correlations.query("chosen and kind == 'confirmatory'")["r"], [0.4])


def test_one_half_explores_and_the_other_confirms(halved):
    chosen = halved.fits.loc[halved.fits["chosen"], ["kind", "sample", "factors", "n"]]
    assert chosen.to_numpy().tolist() == [
        ["exploratory", "explore", 2, 2001],
        ["confirmatory", "confirm", 2, 2000],
    ]
    assert halved.fits.query("sample == 'all'")["n"].tolist() == [4001, 4001]
    means = halved.halves.query("sample == 'confirm'").set_index("item")["mean"]
    assert halved.scoring["means"] == pytest.approx(means.to_dict())


def test_the_same_seed_gives_the_same_result(halved):
    again = analyse(drawn(4001), split=True)
    assert_frame_equal(again.fits, halved.fits, check_exact=True)
    assert again.scoring == halved.scoring


@pytest.mark.parametrize("thresholds, items", [([0.4, 0.5], 7), ([0.5, 0.4], 6), ([0.95, 0.4], 7)])
def test_the_first_usable_threshold_wins_whatever_its_bic(thresholds, items):
    result = analyse(exact(population()), factors=[2], thresholds=thresholds)
    assert len(result.scoring["means"]) == items
    assert mentions(result, "do not use item_4") == (items == 6)


def test_only_the_numbers_asked_for_can_be_chosen():
    fits = analyse(exact(0.5 + 0.5 * np.eye(6)), factors=[2]).fits
    assert fits["status"].tolist() == ["ok", "not identified"]
    assert not fits["chosen"].any()


def test_without_a_confirmatory_model_the_exploratory_one_scores():
    result = analyse(exact(population()), thresholds=[0.95])
    assert result.fits.loc[result.fits["chosen"], "kind"].tolist() == ["exploratory"]
    assert list(result.scoring["weights"]) == ["factor_1", "factor_2"]
    assert mentions(result, "no usable confirmatory model")


def test_a_heywood_case_gives_no_estimates_and_no_scores():
    # The first loading squared would be 0.8 * 0.8 / 0.5, which is over 1.
    answers = exact(np.array([[1, 0.8, 0.8], [0.8, 1, 0.5], [0.8, 0.5, 1]]))
    result = analyse(answers)
    assert result.fits["status"].tolist() == ["inadmissible", "not identified"]
    assert result.fits[INDICES].isna().all(axis=None)
    assert result.loadings.empty
    assert mentions(result, "item_1 is zero or less")
    assert factor_scores(result.scoring, answers).shape == (1000, 0)
    confirmed = fit_confirmatory(answers, pd.DataFrame({"factor_1": 1.0}, index=answers.columns))
    assert confirmed.status == Status.INADMISSIBLE


def test_factors_that_correlate_over_one_are_inadmissible():
    # Pairs correlate 0.3 within and 0.4 between, so their factors would correlate 0.4 / 0.3.
    answers = exact(0.4 - 0.1 * np.kron(np.eye(2), np.ones((2, 2))) + 0.7 * np.eye(4))
    pairs = pd.DataFrame(np.kron(np.eye(2), [[1], [1]]), index=answers.columns)
    assert "correlations" in fit_confirmatory(answers, pairs).reason


def test_a_search_that_runs_out_of_steps_is_not_converged(monkeypatch):
    monkeypatch.setattr(estimation, "MOST_STEPS", 1)
    answers = drawn(300)
    outcome = fit_confirmatory(answers, pd.DataFrame(LOADINGS, index=answers.columns))
    assert outcome.status == Status.NOT_CONVERGED


def test_scores_survive_json_and_rise_with_symptoms(halved):
    scoring = json.loads(json.dumps(halved.scoring, sort_keys=True))
    rows = as_items([[0] * 7, [3] * 7]).set_axis(["well", "ill"])
    scores = factor_scores(scoring, rows)
    assert_frame_equal(scores, factor_scores(halved.scoring, rows), check_exact=True)
    assert (scores.loc["ill"] > scores.loc["well"] + 2).all()


def test_a_score_is_missing_only_without_an_item_that_it_needs():
    answers = exact(population())
    pattern = pd.DataFrame([[1, 0], [1, 0], [1, 0], [0, 1]], index=answers.columns[[0, 1, 2, 4]])
    scoring = scoring_of(fit_confirmatory(answers, pattern))
    rows = as_items(np.where(np.eye(7)[[0, 4, 6]], np.nan, 2)).astype("Int64")
    scores = factor_scores(scoring, rows)
    assert scores["factor_1"].isna().tolist() == [True, True, False]
    assert_allclose(scores["factor_2"], [2, np.nan, 2])


def test_copied_and_constant_items_are_reported_and_left_out():
    result = analyse(drawn(500).assign(item_8=lambda table: table["item_2"], item_9=0.1))
    assert result.items["left_out"].tolist()[6:] == [
        "",
        "is identical to item_2 in every row",
        "never varies",
    ]
    assert mentions(result, "item_8, which is identical to item_2")
    assert result.fits["items"].max() == 7


def test_an_item_that_one_person_endorses_fails_in_a_half_without_raising():
    result = analyse(drawn(300).assign(item_8=np.arange(300) == 0), split=True)
    assert (result.halves["sd"] == 0).sum() == 1


@pytest.mark.parametrize(
    "answers, reason",
    [
        (drawn(0), "at least 14 complete"),
        (drawn(13), "at least 14 complete"),
        (drawn(100).iloc[:, :2], "at least 3 items"),
        (drawn(100).mask(np.eye(100, 7, dtype=bool)), "lack an item"),
        (drawn(100).assign(item_8=lambda table: table.sum(axis=1)), "follows exactly"),
    ],
)
def test_data_that_cannot_be_analysed(answers, reason):
    with pytest.raises(NotPossible, match=reason):
        analyse(answers)


@settings(derandomize=True, deadline=None, max_examples=3)
@given(SEEDS)
def test_row_order_and_the_items_units_change_no_fit(seed):
    rng = np.random.default_rng(seed)
    answers = drawn(1000, seed)
    changed = answers.iloc[rng.permutation(1000)] * rng.uniform(0.1, 50, size=7) + 3
    one, other = (fit_exploratory(Sample.of(table), 2, seed=1) for table in (answers, changed))
    assert_allclose(one.standardised_loadings, other.standardised_loadings, atol=1e-5)
    assert one.indices["chi_square_scaled"] == pytest.approx(other.indices["chi_square_scaled"])


@settings(derandomize=True, deadline=None, max_examples=10)
@given(SEEDS, st.integers(28, 80), st.integers(3, 7), st.booleans())
def test_a_small_study_gives_sound_fits_or_says_why_not(seed, rows, items, split):
    answers = as_items(np.digitize(drawn(rows, seed).iloc[:, :items], [0.5, 1.2, 1.8]))
    result = analyse(answers, split=split, seed=seed)
    usable = result.fits["status"] == "ok"
    assert usable.equals(result.fits["chi_square"].notna())
    assert usable.equals(result.fits["reason"] == "")
    assert usable[result.fits["chosen"]].all()
    assert result.loadings["uniqueness"].between(0, 1).all()
    assert result.correlations["r"].between(-1, 1).all()
    json.dumps(result.scoring, allow_nan=False)
