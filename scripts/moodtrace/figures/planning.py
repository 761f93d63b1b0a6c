"""What more people or more days would buy."""

import pandas as pd

from moodtrace.figures.drawing import (
    COLOURS,
    DASHES,
    MARKERS,
    WIDTH,
    Context,
    Drawing,
    legend,
    panels,
)

_AMOUNTS = {"people": "People trained on", "days": "Days of sensing in a window"}


def _line(index: int) -> dict[str, object]:
    return {
        "color": COLOURS[index % 8],
        "marker": MARKERS[index % 8],
        "linestyle": DASHES[index % 8],
        "markersize": 4,
        "linewidth": 1,
    }


def learning_curves(table: pd.DataFrame, context: Context) -> Drawing:
    kinds = table["varies"].unique()
    figure, axes = panels(1, len(kinds), 3.2, min(WIDTH, 4.2 * len(kinds)), sharey=True)
    for panel, kind in zip(axes[0], kinds, strict=True):
        handles = []
        for index, (model, own) in enumerate(
            table[table["varies"] == kind].groupby("model", sort=False)
        ):
            handles += panel.plot(own["amount"], own["estimate"], label=model, **_line(index))
            if not index:
                panel.fill_between(
                    own["amount"],
                    own["low"],
                    own["high"],
                    color=COLOURS[0],
                    alpha=0.15,
                    linewidth=0,
                )
        panel.set(xlabel=_AMOUNTS[kind], xticks=own["amount"].unique())
    axes[0, 0].set_ylabel(
        "AUC (0.5 is chance)" if context.classes else "Mean absolute error (points)"
    )
    legend(figure, handles, 3)
    caption = (
        f"The score for {table['outcome_name'].iloc[0]} on the same held-out rows, under "
        f"{table['protocol'].iloc[0]}, after training on fewer people or with fewer days. "
        "The band is a 95% interval. A curve that is still improving suggests that more would help."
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
            own["people"], own["power"], label=f"r = {r:g}", clip_on=False, **_line(index)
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
        f"Power in {table['studies'].iloc[0]} simulated studies a point, by the true correlation r "
        "of each linked feature with depression, "
        "with 95% intervals. A study counts if its primary claim is made."
    )
    return Drawing(figure, table, caption)
