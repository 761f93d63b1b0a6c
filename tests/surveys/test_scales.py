import numpy as np
import pandas as pd
import pytest

from moodtrace.config.load import checked
from moodtrace.config.rows import Outcome
from moodtrace.errors import InputError
from moodtrace.surveys.scales import SCALES, Scale
from moodtrace.windows.flow import Flow
from moodtrace.windows.outcomes import survey_outcomes


def score(scale, answers):
    return {name: value[0] for name, value in scale.score(np.array([answers], float)).items()}


@pytest.mark.parametrize(
    ("name", "answers", "level", "cutoff"),
    [
        ("phq9", [1, 2, 0, 3, 1, 0, 2, 0, 1], "moderate", 10),
        ("phq8", [1, 2, 0, 3, 1, 0, 2, 1], "moderate", 10),
        ("phq2", [1, 2], "positive", 3),
        ("gad7", [3, 3, 3, 3, 2, 1, 0], "severe", 15),
        ("dass21", [3, 3, 3, 3, 2, 3, 3, 3, 3] + [0] * 12, "mild", 10),
    ],
)
def test_a_score_at_the_cutoff_is_positive(name, answers, level, cutoff):
    total = next(iter(score(SCALES[name], answers).values()))
    assert total == SCALES[name].cutoffs[level] == cutoff
    outcomes = pd.DataFrame(
        {"participant": ["a", "b"], "date": 0, "wave": "", "outcome": [total, total - 1]}
    )
    labelled = survey_outcomes(outcomes, Outcome(survey=name, cutoff=cutoff), Flow())
    assert labelled["label"].tolist() == [1, 0]


def test_dass21_follows_the_manuals_key():
    key = "SADADSASADSSDSADDSAAD"
    for item, letter in enumerate(key):
        scores = score(SCALES["dass21"], np.eye(21)[item])
        assert {name[0].upper(): value for name, value in scores.items() if value} == {letter: 2}


def test_a_skipped_item_is_missing_unless_prorated():
    assert np.isnan(score(SCALES["phq2"], [3, np.nan])["total"])
    scale = Scale(items=4, range=(1, 5), reversed=[1], max_skipped=1)
    assert score(scale, [2, 1, np.nan, 4]) == {"total": (4 + 1 + 4) / 3 * 4}
    assert np.isnan(score(scale, [2, np.nan, np.nan, 4])["total"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"range": [3, 0]}, "from low to high"),
        ({"reversed": [0]}, "no item 0"),
        ({"subscales": {"a": [1, 4]}}, "no item 4"),
        ({"max_skipped": 3}, "must leave an item"),
        ({"subscales": {"a": [1, 1]}}, "listed twice"),
    ],
)
def test_a_wrong_scale(settings, message):
    with pytest.raises(InputError, match=message):
        checked(Scale, {"items": 3, "range": [0, 3]} | settings)
