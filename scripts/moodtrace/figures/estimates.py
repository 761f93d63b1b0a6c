"""Means by group, and odds ratios."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from moodtrace.figures.drawing import (
    Context,
    Drawing,
    Heading,
    Words,
    caution,
    clock_axis,
    first_of,
    intervals,
    legend,
    panels,
    reference,
    target_of,
)
from moodtrace.figures.fitting import wrap
from moodtrace.labels import Labels
from moodtrace.labels.text import from_name
from moodtrace.labels.vocabulary import TERMS

_MOST_PANELS, _MOST_FEATURES, _MOST_BY_QUARTILE = 12, 40, 8
_WIDEST_RATIO = 50
_TICKS = (
    (0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2),
    (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10),
    (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50),
    (0.03, 0.1, 0.3, 1, 3, 10, 30),
    (0.1, 1, 10),
)


def means(table: pd.DataFrame, context: Context) -> Drawing | None:
    labels, table = context.labels, table.dropna(subset="mean")
    table = table[~table["feature"].str.fullmatch("outcome|percent .*")]
    everything, groups = table["feature"].unique(), list(table["group"].unique())
    if not len(features := everything[:_MOST_PANELS]):
        return None
    table, columns = table[table["feature"].isin(features)], min(len(features), 3)
    lines = -(-len(features) // columns)
    figure, axes = panels(lines, columns, 0.2 + lines * (0.65 + 0.17 * len(groups)), sharey=True)
    figure.set_layout_engine("constrained", hspace=0.1)
    for panel, feature in zip(axes.flat, features, strict=False):
        own = table[table["feature"] == feature]
        intervals(
            panel, own, "group", "mean", groups, words=lambda name: wrap(labels.group(name), 26)
        )
        panel.set_title(labels.feature(feature, unit=True))
        if labels.is_clock(feature):
            clock_axis(panel.xaxis)
        else:
            panel.xaxis.set_major_locator(MaxNLocator(3))
            panel.xaxis.set_major_formatter(FuncFormatter(_plain))
    for panel in axes.flat[len(features) :]:
        panel.set_visible(False)
    weighted = table["weighting"].iloc[0] == "survey"
    caption = (
        f"Markers are means over people{', allowing for the survey design' * weighted}, and lines "
        "are 95% intervals. Each panel has its feature's own unit and range. No mean is adjusted "
        "for covariates."
    )
    if len(everything) > len(features):
        caption += f" These are the first {len(features)} of {len(everything)} features."
    return Drawing(figure, table, caption)


def _plain(value: float, place: int) -> str:
    return f"{value:,.10g}".replace("-", "\N{MINUS SIGN}")


def _ratio_axis(panel: Axes, table: pd.DataFrame, most_ticks: int) -> None:
    ends = (
        table[["odds_ratio", "low", "high"]].to_numpy(float).clip(1 / _WIDEST_RATIO, _WIDEST_RATIO)
    )
    low, high = min(np.nanmin(ends), 0.8) / 1.08, max(np.nanmax(ends), 1.25) * 1.08
    panel.set(xscale="log", xlim=(low, high))
    for ticks in _TICKS:
        within = [each for each in ticks if low <= each <= high]
        spans = ticks[0] <= 1.5 * low and high <= 1.5 * ticks[-1]
        if spans and np.diff(np.log(within)).min(initial=9) * most_ticks > np.log(high / low):
            break
    panel.set_xticks(within, [f"{each:g}" for each in within])
    panel.xaxis.set_minor_locator(NullLocator())
    reference(panel, 1)


def _strongest(table: pd.DataFrame, most: int) -> tuple[list[str], str]:
    """The features with the least p, in the table's order, and a sentence if that is a choice."""
    tests = first_of(first_of(table, "protocol"), "weighting").groupby("feature", sort=False)
    ranking = tests[["p", "p_usual"]].last().sort_values(["p", "p_usual"])
    features = [name for name in table["feature"].unique() if name in ranking.index[:most]]
    chosen = (
        f" Of {len(ranking)} features, the {most} with the least p-values are shown, so they tend "
        "to overstate the true ratios."
    )
    return features, chosen * (len(ranking) > most)


def _ratios(
    table: pd.DataFrame, labels: Labels, rows: list[str], words: Words, label: str, caption: str
) -> Drawing:
    """A panel a protocol. `row` says where each estimate goes."""
    series, protocols = (
        list(table["weighting"].unique()),
        table["protocol"].unique(),
    )
    height = 1.1 + len(rows) * (0.11 + 0.04 * len(series))
    figure, axes = panels(1, len(protocols), height, sharex=True, sharey=True)
    for panel, protocol in zip(axes[0], protocols, strict=True):
        own = table[table["protocol"] == protocol]
        shown = own["odds_ratio"].where(own["odds_ratio"].between(1 / _WIDEST_RATIO, _WIDEST_RATIO))
        own = own.assign(series=own["weighting"], shown=shown)
        own = own.assign(**own[["low", "high"]].clip(1e-3, 1e3))
        handles = intervals(
            panel, own, "row", "shown", rows, series, words, TERMS["weighting"].__getitem__
        )
        _ratio_axis(panel, table, 16 // len(protocols))
        panel.set(
            xlabel=label, title=labels.protocol(protocol, of_statistic=True) * (len(protocols) > 1)
        )
    legend(figure, handles)
    if len(covariates := table["covariates"].dropna()):
        names = (labels.inline(labels.feature(each)) for each in covariates.iloc[0].split(", "))
        caption += f" The ratios are adjusted for these covariates: {'; '.join(names)}."
    if series == ["survey"]:
        caption += " All allow for the survey design."
    if table["odds_ratio"].isna().any():
        caption += " A ratio that cannot be estimated is not drawn."
    if not table[["low", "high"]].stack().dropna().between(1 / _WIDEST_RATIO, _WIDEST_RATIO).all():
        caption += (
            f" The axis ends at 1/{_WIDEST_RATIO} or {_WIDEST_RATIO}; the table has the rest."
        )
    return Drawing(figure, table.drop(columns=["row", "filled"]), caption + caution(table))


def _estimated(table: pd.DataFrame, per: str) -> pd.DataFrame:
    table = first_of(table, "outcome_name")
    table = table[table["per"] == per]
    return table[table["low"].notna().groupby(table["feature"]).transform("any")]


def odds_ratios(table: pd.DataFrame, context: Context) -> Drawing | None:
    if (table := _estimated(table, "sd")).empty:
        return None
    features, chosen = _strongest(table, _MOST_FEATURES)
    table = table[table["feature"].isin(features)]
    table = table.assign(row=table["feature"], filled=table["p_holm"] <= 0.05)
    rows = list(table.drop_duplicates("feature").sort_values("odds_ratio", ascending=False)["row"])
    caption = (
        f"Markers are odds ratios of {target_of(table, context.labels)} for one SD more of each "
        "feature, and lines are 95% intervals. A filled marker has p of 0.05 or less after Holm's "
        f"correction; the intervals are not corrected.{chosen}"
    )
    return _ratios(
        table,
        context.labels,
        rows,
        context.labels.feature,
        "Odds ratio for one SD (log scale)",
        caption,
    )


def quartiles(table: pd.DataFrame, context: Context) -> Drawing | None:
    if (table := _estimated(table, "quartile")).empty:
        return None
    features, chosen = _strongest(table, _MOST_BY_QUARTILE)
    trend = table.groupby(["protocol", "weighting", "feature"])["p_holm"].transform("last")
    table = table.assign(row=table["feature"] + "\t" + table["term"], filled=trend <= 0.05)
    table = table[table["feature"].isin(features) & (table["term"] != "trend")]
    rows = []
    for feature in features:
        own = table.loc[table["feature"] == feature, "row"].unique()
        rows += [feature, *sorted(own, key=lambda row: row.partition("\t")[2].split()[1:])]
    caption = (
        f"Markers are odds ratios of {target_of(table, context.labels)} for each quartile of a "
        "feature against its lowest, and lines are 95% intervals. Markers are filled where the "
        "feature's trend has p of 0.05 or less after Holm's correction; the intervals are not "
        f"corrected.{chosen}"
    )

    def words(row: str) -> str:
        feature, _, term = row.partition("\t")
        return from_name(term) if term else Heading(context.labels.feature(feature))

    label = "Odds ratio against the lowest quartile (log scale)"
    return _ratios(table, context.labels, rows, words, label, caption)
