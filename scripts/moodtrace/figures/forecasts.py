"""Rolling forecasts, person by person."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from moodtrace.figures.drawing import (
    COLOURS,
    Context,
    Drawing,
    caution,
    first_of,
    intervals,
    legend,
    panels,
    reference,
)
from moodtrace.undated import dates_from_labels

_MOST_PEOPLE = 60
_COLUMNS = 4


def days_from_first(forecasts: pd.DataFrame) -> pd.Series:
    when = dates_from_labels(forecasts["time" if "time" in forecasts else "date"])
    first = when.groupby(forecasts["participant"]).transform("min")
    return (when - first).dt.total_seconds() / 86400


def panels_of_people(people: int, margin: float, pitch: float) -> tuple[Figure, Any]:
    """`pitch` is the height of a row of panels, in inches."""
    lines = -(-people // _COLUMNS)
    figure, axes = panels(lines, _COLUMNS, margin + pitch * lines, sharex=True, sharey=True)
    for panel in axes.flat[people:]:
        panel.set_visible(False)
    for panel in axes.flat[:people][-_COLUMNS:]:
        panel.set_xlabel("Days from first forecast")
        panel.tick_params(labelbottom=True)
    return figure, axes


def time_courses(table: pd.DataFrame, context: Context) -> Drawing:
    labels = context.labels
    table = first_of(table[table["model"] == context.subject], "protocol")
    everyone = sorted(table["participant"].unique())
    table = table[table["participant"].isin(people := everyone[:_MOST_PEOPLE])]
    table = table.assign(day=days_from_first(table))
    figure, axes = panels_of_people(len(people), 0.9, 0.95)
    for panel, (who, own) in zip(axes.flat, table.groupby("participant"), strict=False):
        handles = panel.plot(
            own["day"],
            own["observed"],
            "o",
            color="0.15",
            markersize=1.6,
            markeredgewidth=0,
            label="Answer",
        )
        handles += panel.plot(
            own["day"], own["predicted"], color=COLOURS[1], linewidth=0.8, label="Forecast"
        )
        panel.set_title(str(who), fontsize=7, pad=2)
    score = labels.score(table["outcome_name"].iloc[0], unit=True)
    figure.supylabel(fill(score, 14 + 14 * len(axes)), fontsize=8)
    legend(figure, handles)
    some = (
        f" The first {len(people)} of {len(everyone)} people are shown."
        if len(everyone) > len(people)
        else ""
    )
    caption = (
        f"Each panel shows one person's answers and the forecasts of the "
        f"{labels.inline(labels.model(context.subject))} "
        f"({labels.inline(labels.protocol(table['protocol'].iloc[0]))}).{some} This figure names "
        "participants."
    )
    return Drawing(figure, table[["participant", "day", "observed", "predicted"]], caption)


def personal_forest(
    table: pd.DataFrame, performance: pd.DataFrame, context: Context
) -> Drawing | None:
    labels = context.labels
    table = table[table["model"] == context.subject].dropna(subset="r")
    if table.empty:
        return None
    table = table.sort_values("r", ascending=False, kind="stable").sort_values(
        "protocol", kind="stable"
    )
    table = table.assign(rank=table.groupby("protocol").cumcount() + 1).drop(columns="participant")
    ranks, protocols = np.arange(1, table["rank"].max() + 1), table["protocol"].unique()
    means = performance[performance["metric"] == "within_person_r"].set_index(["protocol", "model"])
    figure, axes = panels(
        1,
        len(protocols),
        min(1.6 + 0.11 * len(ranks), 8.5),
        3.6 * max(len(protocols), 1.4),
        sharex=True,
        sharey=True,
    )
    for panel, protocol in zip(axes[0], protocols, strict=True):
        own, mean = table[table["protocol"] == protocol], means.loc[protocol, context.subject]
        intervals(
            panel,
            own.assign(label=own["rank"].astype("str")),
            "label",
            "r",
            [str(rank) for rank in ranks],
        )
        reference(panel, 0)
        panel.axvspan(mean["low"], mean["high"], color=COLOURS[1], alpha=0.15, linewidth=0)
        panel.axvline(mean["estimate"], color=COLOURS[1], linestyle=":", linewidth=1.3)
        shown = ranks[:: -(-len(ranks) // 20)]
        panel.set_yticks(shown - 1, shown)
        panel.set(
            xlim=(-1, 1),
            title=labels.protocol(protocol),
            xlabel=(
                f"Correlation of forecast and answer (r)\nMean {mean['estimate']:z.2f} "
                f"[{mean['low']:z.2f}, {mean['high']:z.2f}]"
            ).replace("-", "\N{MINUS SIGN}"),
        )
    axes[0, 0].set_ylabel("People, in order of r")
    caption = (
        "Each marker is one person's correlation between their answers and the forecasts of the "
        f"{labels.inline(labels.model(context.subject))}. Lines are 95% intervals. "
        "The dotted line and its band are the mean through Fisher's z. A forecast can follow a "
        "drifting mood with no sensor, so compare this with the baselines' scores."
    )
    return Drawing(figure, table, caption + caution(table))
