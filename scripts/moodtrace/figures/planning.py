"""What more people or more days would buy."""

import pandas as pd

from moodtrace.figures.drawing import (
    COLOURS,
    WIDTH,
    Context,
    Drawing,
    legend,
    line_style,
    metric_title,
    panels,
    target_of,
)
from moodtrace.labels.vocabulary import TERMS


def learning_curves(table: pd.DataFrame, context: Context) -> Drawing:
    labels, kinds, first = context.labels, table["varies"].unique(), table.iloc[0]
    figure, axes = panels(1, len(kinds), 3.2, min(WIDTH, 4.2 * len(kinds)), sharey=True)
    for panel, kind in zip(axes[0], kinds, strict=True):
        handles = []
        for index, (model, own) in enumerate(
            table[table["varies"] == kind].groupby("model", sort=False)
        ):
            handles += panel.plot(
                own["amount"], own["estimate"], label=labels.model(model), **line_style(index)
            )
            if not index:
                panel.fill_between(
                    own["amount"],
                    own["low"],
                    own["high"],
                    color=COLOURS[0],
                    alpha=0.15,
                    linewidth=0,
                )
        panel.set(xlabel=TERMS["varies"][kind], xticks=own["amount"].unique())
    axes[0, 0].set_ylabel(
        metric_title(labels, "auc" if context.classes else "mae", first["outcome_name"])
    )
    legend(figure, handles, 3)
    caption = (
        f"Markers are the scores for predicting {target_of(table, labels)} on the same held-out "
        f"rows ({labels.inline(labels.protocol(first['protocol']))}), after training on fewer "
        "people or with fewer days. The band is a 95% interval. A curve that is still improving "
        "suggests that more would help."
    )
    return Drawing(figure, table, caption)


def power(table: pd.DataFrame, context: Context) -> Drawing:
    figure, axes = panels(1, 1, 3.4, 4.6)
    panel, handles = axes[0, 0], []
    for index, (r, own) in enumerate(table.sort_values("people").groupby("correlation")):
        panel.vlines(
            own["people"], own["low"], own["high"], color=COLOURS[index % 8], linewidth=0.7
        )
        handles += panel.plot(
            own["people"], own["power"], label=f"r = {r:g}", clip_on=False, **line_style(index)
        )
    panel.axhline(0.8, color="0.6", linewidth=0.7)
    panel.set(
        xlabel="People",
        ylabel="Share of studies that beat the baseline",
        ylim=(0, 1),
        xticks=table["people"].unique(),
    )
    legend(figure, handles)
    caption = (
        f"Each marker is the power in {table['studies'].iloc[0]} simulated studies, where r is the "
        "true correlation of each linked feature with depression. Vertical lines are 95% "
        "intervals, and the grey line is a power of 0.8. A study counts if its primary claim is "
        "made."
    )
    return Drawing(figure, table, caption)
