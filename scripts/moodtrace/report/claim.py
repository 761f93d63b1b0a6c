"""Whether an analysis makes its one primary claim."""

import pandas as pd

ALPHA = 0.05


def primary_row(table: pd.DataFrame | None) -> pd.Series | None:
    if table is None or "primary" not in table:
        return None
    rows = table[table["primary"].eq(True)]
    return rows.iloc[0] if len(rows) else None


def withheld_by(comparison: pd.Series) -> str:
    """The predictors that are the outcome in disguise."""
    return "" if pd.isna(names := comparison.get("withheld")) else str(names)


def is_claimed(comparisons: pd.DataFrame, permutation_tests: pd.DataFrame | None) -> bool:
    """The gain has an interval above 0, the test has p <= 0.05, and nothing withholds the claim.

    Pass None for the tests where `permutation_test.claim` is 0: the interval then decides alone.
    A table with no primary row is a test that could not be made, so it supports no claim.
    """
    gain, test = primary_row(comparisons), primary_row(permutation_tests)
    if gain is None or not gain["low"] > 0 or withheld_by(gain):
        return False
    return permutation_tests is None or (test is not None and bool(test["p"] <= ALPHA))
