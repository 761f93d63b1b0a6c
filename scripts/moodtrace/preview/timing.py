"""Where the sensed days lie around the answers, and so which window would find them."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.config.rows import Window
from moodtrace.features.sensing import KEYS
from moodtrace.preview.streams import coverage_path
from moodtrace.steps.study.cohort import CohortPlan
from moodtrace.storage import read_parquet, read_parts
from moodtrace.windows.flow import Flow
from moodtrace.windows.pooling import pool_windows


def _usable_days(cohort: CohortPlan) -> pd.DataFrame:
    coverage = read_parquet(Path(coverage_path(cohort)))
    return coverage.loc[coverage["has_features"], KEYS].drop_duplicates()


def _days_in(window: Window, days: pd.DataFrame, answers: pd.DataFrame) -> "pd.Series[int]":
    """For each answer with any."""
    return pool_windows(days.assign(seen=1.0), answers, {"seen": "mean"}, window, Flow())["days"]


def fitting_window(cohort: CohortPlan, survey: str | None, length: int = 14) -> dict[str, Any]:
    """Settings under which most answers that have any days get a window; else none.

    The days before an answer are what it asks about, so they win unless others give twice the rows.
    """
    days = _usable_days(cohort)
    answers = (
        read_parts(cohort.parts(("survey", survey)))[KEYS]
        if survey
        else days.groupby(KEYS[0]).tail(1)
    )
    answers = answers[answers["participant"].isin(days["participant"])]
    if not len(answers):
        return {}
    found = {
        span: _days_in(Window(span=span, days=length, min_days=1), days, answers)
        for span in (("before", "after", "study") if survey else ("study",))
    }
    # A day or two beside an answer are the fringe of a record that lies on its other side.
    fringe = min(2, days.groupby("participant").size().median() // 2)
    rows = {span: (counts > fringe).sum() for span, counts in found.items()}
    near = max(rows.get("before", 0), rows.get("after", 0))
    if 4 * near < answers["participant"].nunique():
        span = "study"
    else:
        span = "before" if 2 * rows["before"] >= rows["after"] else "after"
    usual = np.quantile(found[span][found[span] > fringe], 0.5, method="lower")
    window: dict[str, Any] = {} if span == "before" or not survey else {"span": span}
    if span != "study":
        window["days"] = length
    return window | {"min_days": int(min(usual, length)) // 2 + 1}
