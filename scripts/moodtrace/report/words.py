"""Numbers and lists as a sentence has them."""

from collections.abc import Iterable

import pandas as pd


def number(value: float, digits: int = 2) -> str:
    return "" if pd.isna(value) else f"{value:z,.{digits}f}".replace("-", "\N{MINUS SIGN}")


def estimate(row: pd.Series, value: str = "estimate", digits: int = 2) -> str:
    middle, low, high = (number(row[name], digits) for name in (value, "low", "high"))
    return f"{middle} (95% interval {low} to {high})" if low else f"{middle} (with no interval)"


def listed(items: Iterable[object], most: int = 12) -> str:
    names = [str(each) for each in dict.fromkeys(items)]
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: float, one: str, many: str = "") -> str:
    return f"{count:,.0f} {one if count == 1 else many or one + 's'}"


def people(count: float) -> str:
    return counted(count, "person", "people")


def paragraph(*sentences: object) -> str:
    """Leaves out what is no sentence, so that a caller can write `condition and "..."`."""
    return " ".join(each for each in sentences if isinstance(each, str) and each)
