import numpy as np
import pandas as pd
import pytest

from moodtrace.report.claim import is_claimed


def gains(low):
    return pd.DataFrame({"low": [0.3, low], "primary": [False, True]})


def permutations(p):
    return pd.DataFrame({"p": [0.001, p], "primary": [False, True]})


@pytest.mark.parametrize(
    ("low", "p", "claimed"),
    [
        (0.01, 1 / 20, True),
        (0.01, 1 / 19, False),
        (0.0, 0.001, False),
        (-0.1, 0.001, False),
        (np.nan, 0.001, False),
        (0.01, np.nan, False),
    ],
)
def test_a_claim_needs_both_its_interval_and_its_test(low, p, claimed):
    assert is_claimed(gains(low), permutations(p)) is claimed


def test_the_interval_decides_alone_only_where_no_test_was_asked_for():
    assert is_claimed(gains(0.01), None)
    assert not is_claimed(gains(-0.01), None)
    assert not is_claimed(gains(0.01), permutations(0.01)[:1])
    assert not is_claimed(gains(0.01)[:1], permutations(0.01))
