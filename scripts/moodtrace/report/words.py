"""Numbers and lists as a sentence has them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from moodtrace.counting import counted

LEAST_P = 0.001


def number(value: float, digits: int = 2) -> str:
    return "" if pd.isna(value) else f"{value:z,.{digits}f}".replace("-", "\N{MINUS SIGN}")


def decimals(size: float, figures: int) -> int:
    """Those that show so many significant figures."""
    return int(np.clip(figures - 1 - np.floor(np.log10(size)), 0, 8)) if size > 0 else 0


def interval(row: pd.Series, digits: int = 2) -> str:
    low, high = (number(row[name], digits) for name in ("low", "high"))
    return f"95% CI {low} to {high}" if low else "no interval"


def estimate(row: pd.Series, value: str = "estimate", digits: int = 2) -> str:
    return f"{number(row[value], digits)} ({interval(row, digits)})"


def p_cell(p: float) -> str:
    return f"<{LEAST_P}" if p < LEAST_P else number(p, 3)


def p_value(p: float) -> str:
    return f"p < {LEAST_P}" if p < LEAST_P else f"p = {p:.3f}"


def listed(items: Iterable[object], most: int = 12, joint: str = "and") -> str:
    """Semicolons part the items if any has a comma of its own."""
    names = [str(each) for each in dict.fromkeys(items)]
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    mark = ";" if any(", " in name for name in names) else ","
    last = f"{mark * (mark == ';')} {joint} "
    return last.join(filter(None, [f"{mark} ".join(names[:-1]), *names[-1:]]))


def participants(count: float) -> str:
    return counted(count, "participant")


def times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(int(count), f"{count:,.0f} times")


def was(count: float) -> str:
    return "was" if count == 1 else "were"


def quoted(label: str) -> str:
    return f"\N{LEFT DOUBLE QUOTATION MARK}{label}\N{RIGHT DOUBLE QUOTATION MARK}"


def paragraph(*sentences: object) -> str:
    """Leaves out what is no sentence, so that a caller can write `condition and "..."`."""
    return " ".join(each for each in sentences if isinstance(each, str) and each)
