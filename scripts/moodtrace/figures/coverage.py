"""How much data there is, by day of the study."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator

from moodtrace.figures.drawing import COLOURS, DASHES, Context, Drawing, legend, panels, shortened

_MOST_PEOPLE_NAMED = 100
_DAY_LABEL = "Day since the person's first data"


def _with_study_day(table: pd.DataFrame) -> pd.DataFrame:
    table = table if "cohort" in table else table.assign(cohort="")
    first = table.groupby(["cohort", "participant"])["date"].transform("min")
    table = table.assign(day=(table["date"] - first).dt.days + 1)
    # A stray timestamp must not squeeze the study into a corner.
    return table[table["day"] <= 2 * table["day"].quantile(0.98)]


def coverage(table: pd.DataFrame, context: Context) -> Drawing:
    table = _with_study_day(table)
    cohorts, streams = table["cohort"].unique(), sorted(table["stream"].unique())
    figure, axes = panels(len(cohorts), 1, 0.7 + 1.9 * len(cohorts))
    drawn, handles = [], {}
    for panel, cohort in zip(axes[:, 0], cohorts, strict=True):
        own = table[table["cohort"] == cohort]
        people = (
            own.pivot_table("has_features", "day", "stream", "sum")
            .reindex(range(1, own["day"].max() + 1))
            .fillna(0)
        )
        drawn.append(
            people.melt(value_name="people", ignore_index=False).reset_index().assign(cohort=cohort)
        )
        for stream in people:
            index = streams.index(stream)
            style = {
                "color": COLOURS[index % len(COLOURS)],
                "linestyle": DASHES[(index + index // len(DASHES)) % len(DASHES)],
            }
            (handles[stream],) = panel.plot(
                people[stream],
                label=stream,
                linewidth=1.2,
                marker="o" if len(people) == 1 else "",
                **style,
            )
        panel.set(
            ylabel="People",
            xlabel=_DAY_LABEL,
            ylim=(0, None),
            title=cohort or (streams[0] if len(streams) == 1 else ""),
        )
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True))
    legend(figure, list(handles.values()), 5)
    caption = (
        "People with usable rows of each stream on each day. A fall shows drop-out or lost "
        "sensing; for calls and messages, a day with no rows may simply be a quiet one."
    )
    return Drawing(figure, pd.concat(drawn), caption)


def coverage_by_person(table: pd.DataFrame, context: Context) -> Drawing:
    table = _with_study_day(table)
    who = (table["cohort"] + ": ").where(table["cohort"] != "", "") + table["participant"]
    person, names = pd.factorize(who)
    streams, named = sorted(table["stream"].unique()), len(names) <= _MOST_PEOPLE_NAMED
    columns = min(len(streams), 5)
    lines = -(-len(streams) // columns)
    figure, axes = panels(
        lines, columns, 0.9 + lines * (0.5 + (0.085 * len(names) if named else 4)), sharey=True
    )
    shades = colormaps["viridis_r"].with_extremes(bad="white")
    for panel, stream in zip(axes.flat, streams, strict=False):
        own = (table["stream"] == stream).to_numpy()
        hours = np.full((len(names), table["day"].max()), np.nan)
        hours[person[own], table["day"][own] - 1] = table["hours"][own].fillna(
            24.0 * table["has_features"][own]
        )
        extent = (0.5, hours.shape[1] + 0.5, len(names) - 0.5, -0.5)
        image = panel.imshow(
            hours, shades, vmin=0, vmax=24, aspect="auto", interpolation="nearest", extent=extent
        )
        panel.set(title=stream, xlabel="Day")
        panel.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        panel.tick_params(axis="y", length=0, labelsize=5.5)
    for panel in axes.flat[len(streams) :]:
        panel.set_visible(False)
    if named:
        axes[0, 0].set_yticks(range(len(names)), [shortened(name, 24) for name in names])
    axes[0, 0].set_ylabel("Participant")
    figure.colorbar(
        image,
        ax=axes,
        location="bottom",
        shrink=0.4,
        aspect=30,
        pad=0.02,
        ticks=range(0, 25, 6),
        label="Clock hours with a row",
    )
    caption = (
        "Hours with data for each person, day since their first data, and stream. White is a day "
        "with no rows; a stream with one row a day shows as 24 hours."
    )
    return Drawing(figure, table, caption)
