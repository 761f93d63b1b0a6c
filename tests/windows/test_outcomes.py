import numpy as np
import pandas as pd
import pytest

from moodtrace.config.rows import Cleaning, Outcome, Window
from moodtrace.windows.cleaning import clean
from moodtrace.windows.cohort import baseline_columns
from moodtrace.windows.flow import Flow
from moodtrace.windows.outcomes import class_names, survey_outcomes, unknown_outcomes
from moodtrace.windows.pooling import pool_windows
from moodtrace.windows.selection import select_features


def days(*numbers):
    return (np.datetime64("2024-03-01") + np.array(numbers)).astype("datetime64[s]")


def answers(scores, who="a"):
    return pd.DataFrame(
        {
            "participant": who,
            "date": days(*range(len(scores))),
            "wave": "",
            "outcome": np.array(scores, float),
        }
    )


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("previous", [4, -2, 9]),
        ("first", [4, 2, 11]),
        ("earlier_mean", [4, 0, 9]),
        ("earlier_median", [4, 0, 9]),
        ("earlier_z", [4.5]),
    ],
)
def test_change_from_a_persons_own_earlier_scores(reference, expected):
    both = pd.concat([answers([2, 6, 4, 13]), answers([20], "b")], ignore_index=True)
    found = survey_outcomes(both, Outcome(survey="phq9", relative_to=reference, cutoff=4), Flow())
    assert list(found["outcome"]) == expected
    assert list(found["label"]) == [change >= 4 for change in expected]


def test_change_is_taken_before_a_wave_is_chosen():
    given = answers([20, 12, 10]).assign(wave=["pre", "mid", "post"])
    assert list(
        survey_outcomes(given, Outcome(survey="phq9", relative_to="first", waves="post"), Flow())[
            "outcome"
        ]
    ) == [-10]


def test_several_cutoffs_make_classes():
    outcome = Outcome(survey="phq9", cutoff=["5", "10"])
    assert list(survey_outcomes(answers([4, 5, 9, 10]), outcome, Flow())["label"]) == [0, 1, 1, 2]
    assert class_names(outcome) == ["under 5", "5 to under 10", "10 and over"]


def test_a_days_momentary_answers_become_their_mean():
    given = answers([1, 2, 6]).assign(date=days(0, 0, 1), time=[1, 2, 3], hour=9)
    assert list(survey_outcomes(given, Outcome(survey="pam"), Flow())["outcome"]) == [1.5, 6]


def test_windows_pool_by_mean_median_sd_and_slope():
    daily = pd.DataFrame({"participant": "a", "date": days(0, 1, 2, 4), "x": [1, np.nan, 3, 11]})
    outcomes = pd.DataFrame({"participant": "a", "date": days(5), "outcome": 1.0})
    window = Window(days=5, pool=["mean", "median", "sd", "slope"])
    row = pool_windows(daily, outcomes, {"x": "mean"}, window, Flow()).iloc[0]
    assert row.filter(regex="^x").to_dict() == pytest.approx(
        {"x": 5, "x_window_median": 3, "x_window_sd": 28**0.5, "x_window_slope": 2.5}
    )
    assert (
        pool_windows(daily, outcomes, {"x": "mean"}, Window(days=5, pool="median"), Flow())["x"][0]
        == 3
    )
    assert pool_windows(daily, outcomes, {"x": "mean"}, Window(days=1), Flow())["x"][0] == 11
    assert select_features({"x": "s", "x_window_sd": "s", "xy": "s", "z": "t"}, ["x", "*z"]) == [
        "x",
        "x_window_sd",
        "z",
    ]


def test_a_weekend_feature_needs_its_share_of_the_days():
    daily = pd.DataFrame({"participant": "a", "date": days(1, 2, 8), "weekend": 3.0, "any": 3.0})
    outcomes = pd.DataFrame({"participant": "a", "date": days(14), "outcome": 1.0})
    rows = pool_windows(
        daily, outcomes, {"weekend": "mean", "any": "mean"}, Window(), Flow(), np.array([2, 7])
    )
    np.testing.assert_array_equal(rows[["weekend", "any"]], [[3, np.nan]])


def test_inclusion_by_the_spread_of_a_persons_mood():
    rows = pd.concat(
        [answers([0, 10, 20, 30, 40]), answers([0, 10, 20, 29, 90], "b")], ignore_index=True
    ).assign(x=np.arange(10))
    assert set(clean(rows, ["x"], Cleaning(min_person_iqr=20), Flow())[0]["participant"]) == {"a"}


def test_a_baseline_survey_becomes_a_score_and_a_level():
    given = pd.concat([answers([21, 3]), answers([9], "b")], ignore_index=True)
    found = baseline_columns(given, "dass14", {"severe": 21, "mild": 10})
    assert found.to_dict("list") == {"dass14": [21, 9], "dass14_level": ["severe", "under mild"]}


def test_predictions_without_outcomes_end_with_the_last_day():
    daily = pd.DataFrame({"participant": "a", "date": days(*range(16))})
    assert list(unknown_outcomes(daily, Window(days=7))["date"]) == list(days(2, 9, 16))
