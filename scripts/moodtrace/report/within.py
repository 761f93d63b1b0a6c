"""What changes with the outcome within people, in words."""

import pandas as pd

from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import counted, listed, paragraph

_FALSE_DISCOVERIES = 0.05


def _tested(run: AnalysisRun) -> pd.DataFrame:
    table = run.table("within_person")
    if table.empty:
        table = run.rows("mixed_models", effect="within")
    if table.empty:
        return table
    return table.merge(table[["outcome_name"]][:1]).dropna(subset="p_bh").sort_values("p")


def within_sentence(run: AnalysisRun) -> str:
    """Empty where no outcome repeats."""
    if (table := _tested(run)).empty:
        return ""
    found = table[table["p_bh"] <= _FALSE_DISCOVERIES]
    sides = [
        f"{listed(names, 5)} {'was' if len(names) == 1 else 'were'} {side}"
        for side, sign in (("higher", 1), ("lower", -1))
        if len(names := found.loc[sign * found["estimate"] > 0, "feature"])
    ]
    return paragraph(
        "Within people, and apart from time in the study,",
        f"{len(found)} of {counted(len(table), 'feature')} changed with the score"
        if sides
        else f"no feature of the {len(table):,} tested was shown to change with the score",
        "at a false discovery rate of 5%"
        + (f": when a person's score was higher, {', and '.join(sides)}." if sides else "."),
    )
