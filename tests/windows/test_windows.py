import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodtrace.config.rows import Cleaning, Outcome, Window
from moodtrace.errors import InputError
from moodtrace.windows.attributes import chosen_attributes, people_frame
from moodtrace.windows.cleaning import clean
from moodtrace.windows.flow import Flow
from moodtrace.windows.outcomes import column_outcomes, survey_outcomes
from moodtrace.windows.pooling import pool_windows


def dates(days):
    return np.datetime64("2024-04-30", "s") + np.array(days, dtype=int) * np.timedelta64(1, "D")


def pooled(surveys, flow=None, **window):
    """May's days 1 to 20, on which x is the day's number; y is known on even days only."""
    day = np.arange(1, 21)
    daily = pd.DataFrame(
        {
            "participant": "P",
            "date": dates(day),
            "x": day * 1.0,
            "y": np.where(day % 2, np.nan, day),
        }
    )
    daily = pd.concat([daily, daily.assign(participant="Q", x=-99.0)])
    outcomes = pd.DataFrame(
        {"participant": "P", "date": dates(list(surveys)), "outcome": list(surveys.values())}
    )
    return pool_windows(
        daily, outcomes, {"x": "mean", "y": "pooled_sd"}, Window(**window), flow or Flow()
    )


@pytest.mark.parametrize(
    ("span", "mean", "days"),
    [("before", 7.5, 4), ("after", 12.5, 4), ("study", 10.5, 20), ("same_day", 10, 1)],
)
def test_spans(span, mean, days):
    assert pooled({10: 5}, span=span, days=4)[["x", "days"]].to_numpy().tolist() == [[mean, days]]


def test_min_days_holds_for_each_feature_and_sds_pool_as_variances():
    assert np.isnan(pooled({10: 5}, days=4, min_days=3)["y"][0])
    assert pooled({10: 5}, days=4, min_days=2)["y"][0] == pytest.approx(((6**2 + 8**2) / 2) ** 0.5)


@given(st.integers(2, 40), st.integers(1, 25))
def test_a_window_is_the_whole_days_before_the_survey(survey, days):
    inside = [day for day in range(1, 21) if survey - days <= day < survey]
    assert list(pooled({survey: 1}, days=days, min_days=1)["x"]) == (
        [np.mean(inside)] if inside else []
    )


def test_what_is_dropped_is_counted():
    flow = Flow()
    rows = pooled({2: 1, 10: 2, 12: 3}, flow, days=4, min_days=3, skip_days_from={"x": 11})
    assert rows[["outcome", "days", "new_days"]].to_numpy().tolist() == [[2, 4, 4], [3, 3, 1]]
    dropped = flow.table().set_index("step")["dropped"]
    assert dropped["x is 11 or more"] == 10
    assert dropped["no feature has 3 days in the window"] == 1
    assert dropped["in no window that is used"] == 40 - 10 - 5


def test_days_as_rows_take_the_nearest_survey():
    rows = pooled({5: 1, 7: 2}, days=4, rows="day")
    assert dict(zip(rows["x"], rows["outcome"], strict=True)) == {
        1: 1,
        2: 1,
        3: 1,
        4: 1,
        5: 2,
        6: 2,
    }


def test_labels_at_the_cutoff_and_the_commonest_class():
    scores = {"a": [10, 9, 10], "b": [9, 30, 9], "c": [12, 2], "d": [2, 30]}
    answers = pd.DataFrame(
        [
            (name, dates(day), "", score)
            for name, own in scores.items()
            for day, score in enumerate(own)
        ],
        columns=["participant", "date", "wave", "outcome"],
    )
    assert list(survey_outcomes(answers, Outcome(survey="s", cutoff=10), Flow())["label"][:3]) == [
        1,
        0,
        1,
    ]
    assert list(
        survey_outcomes(answers, Outcome(survey="s", cutoff=10, per_person="commonest"), Flow())[
            "label"
        ]
    ) == [1, 0, 1, 0]


def test_a_diagnosis_as_the_outcome():
    people = people_frame({"a": {"diagnosis": "mdd"}, "b": {"diagnosis": "none"}, "c": {}})
    last = pd.Series(dates([3, 4]), ["a", "b"])
    outcomes = column_outcomes(people, last, Outcome(column="Diagnosis", positive="MDD"), Flow())
    assert outcomes[["participant", "label"]].to_numpy().tolist() == [["a", 1], ["b", 0]]
    with pytest.raises(InputError, match="holds words"):
        column_outcomes(people, last, Outcome(column="diagnosis"), Flow())


def test_cleaning_in_the_papers_order():
    nan = np.nan
    rows = pd.DataFrame(
        {
            "participant": list("aaaabbbbcc"),
            "date": dates(range(10)),
            "flat": 1.0,
            "gappy": [nan, nan, *range(8)],
            "x": [*range(9), 9.0],
            "y": [0, 1, 2, nan, *range(6)],
        }
    )
    flow = Flow()
    kept, unusable = clean(
        rows,
        ["flat", "gappy", "x", "y"],
        Cleaning(max_feature_missing=0.15, min_person_rows=3, max_row_missing=0.3),
        flow,
    )
    assert unusable == {"flat": "no variance", "gappy": "over 15% missing"}
    assert list(kept["x"]) == [0, 1, 2, 4, 5, 6, 7]
    assert list(flow.table()["dropped"]) == [0, 2, 1, 0, 1, 1]


def test_attributes_are_banded_and_codes_are_categories():
    people = people_frame(
        {
            "a": {"age": 24.0, "site": 1.0, "sex": "f"},
            "b": {"age": 25.0, "site": 3.0, "sex": "female"},
        }
    )
    chosen = chosen_attributes(
        people, ["age", "site", "gender", "race"], {"age": [25, 35]}, "demographics", required=False
    )
    assert chosen.to_dict("list") == {
        "age": ["0 to under 25", "25 to under 35"],
        "site": ["1", "3"],
        "sex": ["female"] * 2,
    }


def test_a_word_among_ages_is_refused():
    people = people_frame({"a": {"age": "24"}, "b": {"age": "31"}, "c": {"age": "forty"}})
    with pytest.raises(InputError, match="'c' has 'forty'"):
        chosen_attributes(people, ["age"], {}, "covariates", required=True)


def test_thinly_sensed_days_can_be_skipped():
    assert pooled({10: 5}, days=4, min_days=2, skip_days_under={"x": 8})["x"][0] == 8.5


def test_an_unknown_diagnosis_is_no_control():
    people = people_frame({"a": {"dx": "mdd"}, "b": {"dx": "none"}, "c": {"dx": "not assessed"}})
    last = pd.Series(dates([3, 4, 5]), list("abc"))
    with pytest.raises(InputError, match="also holds none, not assessed"):
        column_outcomes(people, last, Outcome(column="dx", positive="mdd"), Flow())
    outcomes = column_outcomes(
        people, last, Outcome(column="dx", positive="mdd", negative="None"), Flow()
    )
    assert list(outcomes["label"]) == [1, 0]


def test_long_codes_of_a_diagnosis_stay_apart():
    people = people_frame({"a": {"dx": 370143000.0}, "b": {"dx": 370143001.0}})
    last = pd.Series(dates([3, 4]), list("ab"))
    outcomes = column_outcomes(people, last, Outcome(column="dx", positive="370143000"), Flow())
    assert list(outcomes["label"]) == [1, 0]


def test_a_code_for_a_missing_age_is_refused_and_site_codes_are_no_trend():
    people = people_frame({"a": {"age": -99.0, "site_id": 1.0}, "b": {"age": 31.0, "site_id": 2.0}})
    with pytest.raises(InputError, match="'a' has the age -99"):
        chosen_attributes(people, ["age"], {}, "covariates", required=True)
    assert list(
        chosen_attributes(people, ["site_id"], {}, "covariates", required=True)["site_id"]
    ) == ["1", "2"]
