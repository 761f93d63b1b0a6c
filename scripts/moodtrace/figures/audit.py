"""The leakage audit."""

import pandas as pd

from moodtrace.figures.drawing import (
    Context,
    Drawing,
    intervals,
    legend,
    panels,
    reference,
    target_of,
)
from moodtrace.labels.vocabulary import TERMS

_SERIES = (
    "sensors",
    "swapped",
    "baseline_demographics",
    "selected",
    "baseline_own_mean",
    "baseline_own_earlier",
)


def audit(
    table: pd.DataFrame, verdict: pd.DataFrame, *performance: pd.DataFrame, context: Context
) -> Drawing:
    first = table.iloc[0]
    for scores in performance:
        wanted = {
            "model": "selected",
            "feature_set": context.feature_set,
            **first[["metric", "outcome_name"]],
        }
        if len(scores):
            own = scores.merge(pd.DataFrame([wanted])).merge(
                table[["protocol", "split"]].drop_duplicates()
            )
            table = pd.concat([table, own.assign(scored="selected").reindex(columns=table.columns)])
    labels, drawn = context.labels, table.assign(row=table["protocol"] + "\t" + table["split"])
    rows, names = (
        list(drawn["row"].unique()),
        [each for each in _SERIES if each in set(drawn["scored"])],
    )
    figure, axes = panels(1, 1, 1.2 + 0.62 * len(rows), 6.2)

    def words(row: str) -> str:
        protocol, split = row.split("\t")
        published = f"\n({labels.inline(labels.protocol(protocol))})" * (protocol == "published")
        return TERMS["split"][split] + published

    drawn, scored = drawn.assign(series=drawn["scored"]), labels.of("scored") or str
    handles = intervals(panel := axes[0, 0], drawn, "row", "estimate", rows, names, words, scored)
    reference(panel, 0.5 if context.classes else 0)
    panel.grid(False)
    for line in range(1, len(rows)):
        panel.axhline(line - 0.5, color="0.85", linewidth=0.6)
    target = target_of(table, labels)
    panel.set(
        xlabel=f"AUC for {target} (0.5 is chance)"
        if context.classes
        else f"Pearson's r with {target} (0 is chance)",
        xlim=(min(drawn["low"].min() - 0.02, 0.3 if context.classes else -0.2), 1.005),
        title=verdict["verdict"].iloc[0].partition(":")[0].partition(";")[0],
    )
    legend(figure, handles, 2)
    caption = (
        f"{verdict['verdict'].iloc[0]} The audit fits one small forest under each way of splitting "
        "the data. Swapped outcomes have no link to the features, so what they score above chance "
        "comes from recognising the person. Lines are 95% intervals, which for swapped outcomes "
        "are those of the mean over swaps."
    )
    return Drawing(figure, table, caption)
