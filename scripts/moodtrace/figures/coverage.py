"""How much data there is, by day of the study."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from moodtrace.figures.drawing import COLOURS, DASHES, Context, Drawing, legend, panels, shortened
from moodtrace.localtime import as_days
from moodtrace.undated import NO_DAY

_MOST_PEOPLE_NAMED = 100
_DAY_LABEL = "Day since the person's first data"


def _with_study_day(table: pd.DataFrame) -> pd.DataFrame:
    table = table if "cohort" in table else table.assign(cohort="")
    # A row that sums up a person has no date, and is drawn on their first day.
    has_no_day = as_days(table["date"].to_numpy()) == NO_DAY
    first = table.groupby(["cohort", "participant", has_no_day])["date"].transform("min")
    table = table.assign(day=(table["date"] - first).dt.days + 1)
    # A stray timestamp must not squeeze the study into a corner.
    with_data = table.loc[table["has_features"] | (table["hours"] > 0), "day"]
    return table[~(table["day"] > 2 * with_data.quantile(0.98))]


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
        "People with features of each stream on each day. A day that was observed and quiet "
        "counts. A fall shows drop-out or lost sensing."
    )
    return Drawing(figure, pd.concat(drawn), caption)


def _hours_by_person(panel: Axes, rows: pd.DataFrame, names: pd.Index, days: int) -> AxesImage:
    hours = np.full((len(names), days), np.nan)
    place = names.get_indexer(rows["participant"]), rows["day"] - 1
    hours[place] = rows["observed_hours"].fillna(24.0 * rows["has_features"])
    shades = colormaps["viridis_r"].with_extremes(bad="white")
    extent = (0.5, days + 0.5, len(names) - 0.5, -0.5)
    panel.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    panel.set(title=rows["stream"].iloc[0], xlabel="Day", yticks=[])
    return panel.imshow(
        hours, shades, vmin=0, vmax=24, aspect="auto", interpolation="nearest", extent=extent
    )


def coverage_by_person(table: pd.DataFrame, context: Context) -> Drawing:
    table = _with_study_day(table)
    columns = min(table.groupby("cohort")["stream"].nunique().max(), 5)
    lines = []
    for cohort, own in table.groupby("cohort", sort=False):
        streams = [rows for _, rows in own.groupby("stream")]
        names = pd.Index(own["participant"].unique())
        lines += [
            (cohort, names, own["day"].max(), streams[at : at + columns])
            for at in range(0, len(streams), columns)
        ]
    heights = [
        0.085 * len(names) + 0.3 if len(names) <= _MOST_PEOPLE_NAMED else 3
        for _, names, _, _ in lines
    ]
    figure, axes = panels(
        len(lines), columns, 1 + sum(heights) + 0.5 * len(lines), height_ratios=heights
    )
    for line, (cohort, names, days, streams) in zip(axes, lines, strict=True):
        for panel, rows in zip(line, streams, strict=False):
            image = _hours_by_person(panel, rows, names, days)
        for panel in line[len(streams) :]:
            panel.set_visible(False)
        if len(names) <= _MOST_PEOPLE_NAMED:
            line[0].set_yticks(range(len(names)), [shortened(name, 24) for name in names])
        line[0].tick_params(axis="y", length=0, labelsize=5.5)
        line[0].set_ylabel(f"People of {cohort}" if cohort else "People")
    figure.colorbar(
        image,
        ax=axes,
        location="bottom",
        shrink=0.4,
        aspect=30,
        pad=0.02,
        ticks=range(0, 25, 6),
        label="Hours observed",
    )
    caption = (
        "Hours observed for each person, day since their first data, and stream. White is a day "
        "outside the person's time in the study, or a stream that they never had. A stream that "
        "cannot tell its hours, such as a daily summary, shows 24 if it has features and 0 if not."
    )
    return Drawing(figure, table, caption)
