"""What changes with the outcome within people, in words."""

import pandas as pd

from moodtrace.counting import counted
from moodtrace.report.description import features_words, score_words
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import was

FALSE_DISCOVERIES = 0.05


def slopes_within(run: AnalysisRun) -> pd.DataFrame:
    """Those of the first outcome that were tested, with the smallest p-value first."""
    table = run.table("within_person")
    if table.empty:
        table = run.rows("mixed_models", effect="within")
    if table.empty:
        return table
    return table.merge(table[["outcome_name"]][:1]).dropna(subset="p_bh").sort_values("p")


def within_sentence(run: AnalysisRun) -> str:
    """Empty where no outcome repeats."""
    if (table := slopes_within(run)).empty:
        return ""
    found = table[table["p_bh"] <= FALSE_DISCOVERIES]
    sides = [
        f"{side} for {features_words(run, names, 3)}"
        for side, sign in (("higher", 1), ("lower", -1))
        if len(names := found.loc[sign * found["estimate"] > 0, "feature"])
    ]
    return (
        f"Within participants, and allowing for time in the study, {len(found) or 'none'} of "
        f"{counted(len(table), 'feature')} {was(len(found))} significantly associated with "
        f"{score_words(run)} at a false discovery rate of 5%."
    ) + (
        f" When a participant's score was higher, values were {', and '.join(sides)}."
        if sides
        else ""
    )
