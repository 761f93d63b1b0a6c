"""Whether an analysis makes its one primary claim."""

import pandas as pd

ALPHA = 0.05


def primary_row(table: pd.DataFrame | None) -> pd.Series | None:
    if table is None or "primary" not in table:
        return None
    rows = table[table["primary"].eq(True)]
    return rows.iloc[0] if len(rows) else None


def is_claimed(comparisons: pd.DataFrame, permutation_tests: pd.DataFrame | None) -> bool:
    """The gain over the best baseline has an interval above 0, and the test has p <= 0.05.

    Pass None for the tests where `permutation_test.claim` is 0: the interval then decides alone.
    A table with no primary row is a test that could not be made, so it supports no claim.
    """
    gain, test = primary_row(comparisons), primary_row(permutation_tests)
    if gain is None or not gain["low"] > 0:
        return False
    return permutation_tests is None or (test is not None and bool(test["p"] <= ALPHA))
