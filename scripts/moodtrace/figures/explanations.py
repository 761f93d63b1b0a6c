"""What the models lean on: permutation importance and SHAP."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from moodtrace.arrays import Floats
from moodtrace.figures.drawing import (
    Context,
    Drawing,
    caution,
    clock_axis,
    first_of,
    intervals,
    name_rows,
    panels,
    reference,
    target_of,
)
from moodtrace.labels import Label

_MOST_FEATURES = 25
_MOST_IN_SWARM = 20
_SHADES = "cividis"
_NOT_CAUSES = (
    " This shows what the model uses, not what causes depression, and means little if the model "
    "is at chance."
)


def _subject(table: pd.DataFrame, context: Context) -> str:
    labels = context.labels
    model = labels.inline(labels.model(context.subject))
    predictors = labels.inline(labels.feature_set(table["feature_set"].iloc[0]))
    return f"the prediction of {target_of(table, labels)} ({model}; predictors: {predictors})"


def importance(table: pd.DataFrame, context: Context) -> Drawing:
    labels, table = context.labels, first_of(first_of(table, "outcome_name"), "feature_set")
    features = list(first_of(table, "protocol")["feature"][:_MOST_FEATURES])
    protocols = table["protocol"].unique()
    figure, axes = panels(1, len(protocols), 1 + 0.15 * len(features), sharey=True)
    unit = labels.outcome_unit(table["outcome_name"].iloc[0])
    label = Label("Added absolute error when shuffled", unit).written(unit=True)
    label = "Loss of AUC when shuffled" if context.classes else label
    for panel, protocol in zip(axes[0], protocols, strict=True):
        intervals(
            panel,
            table[table["protocol"] == protocol],
            "feature",
            "importance",
            features,
            words=labels.feature,
        )
        reference(panel, 0)
        panel.set(xlabel=label, title=labels.protocol(protocol))
    caption = (
        f"Each marker is a feature's permutation importance for {_subject(table, context)}, as a "
        "mean over the outer test folds. Lines are 95% intervals."
    )
    return Drawing(
        figure, table[table["feature"].isin(features)], caption + _NOT_CAUSES + caution(table)
    )


def _swarm(values: Floats, span: float) -> Floats:
    """Heights that spread the points which share a stretch of the axis."""
    stretch = pd.Series(np.round(80 * values / (span or 1)))
    place = stretch.groupby(stretch).cumcount().to_numpy()
    heights: Floats = (place + 1) // 2 * (-1.0) ** place
    return 0.38 * heights / max(np.abs(heights).max(), 3)


def _by_importance(rows: pd.DataFrame) -> list[str]:
    return list(
        rows["shap"]
        .abs()
        .groupby(rows["feature"])
        .sum()
        .sort_values(ascending=False, kind="stable")
        .index
    )


def _dots(count: int) -> dict[str, Any]:
    return {"s": 5 if count > 300 else 10, "cmap": _SHADES, "linewidths": 0, "rasterized": True}


def _scale(rows: pd.DataFrame) -> str:
    return f"SHAP value ({' or '.join(rows['scale'].unique())})"


def swarm_panel(
    panel: Axes, rows: pd.DataFrame, most: int, label: Callable[[str], str]
) -> tuple[PathCollection, pd.DataFrame]:
    """Returns dots for the key to the shades, and the rows that were drawn."""
    features, drawn = _by_importance(rows)[:most], []
    for line, feature in enumerate(features):
        drawn.append(own := rows[rows["feature"] == feature])
        heights = line + _swarm(own["shap"].to_numpy(), np.ptp(rows["shap"]))
        shades = 100 * own["value"].rank(pct=True)
        dots = panel.scatter(own["shap"], heights, c=shades, vmin=0, vmax=100, **_dots(len(own)))
    name_rows(panel, list(map(label, features)), 34, fontsize=7)
    reference(panel, 0)
    panel.set_xlabel(_scale(rows))
    return dots, pd.concat(drawn)


def swarm_key(figure: Figure, dots: PathCollection, axes: Any) -> None:
    label = "The feature's value (percentile)"
    figure.colorbar(dots, ax=axes, location="bottom", shrink=0.4, aspect=30, pad=0.02, label=label)


def _scale_of(axis: Axis, values: pd.Series, *, clock: bool) -> None:
    if clock:
        clock_axis(axis)
    elif set(values) == {0, 1}:
        axis.set_ticks([0, 1])


def dependence_panel(
    panel: Axes,
    rows: pd.DataFrame,
    feature: str,
    partner: str,
    label: Callable[[str], str],
    is_clock: Callable[[str], bool],
) -> pd.DataFrame:
    """Returns the rows that were drawn. With no value of the partner, they have one shade."""
    own = rows[rows["feature"] == feature]
    other = rows[rows["feature"] == partner].set_index("row")["value"]
    own = own.assign(
        interacts_with=partner, other_value=own["row"].map(other).fillna(other.median())
    )
    if other.empty:
        panel.scatter(own["value"], own["shap"], 8, color="0.3", linewidths=0)
    else:
        low, high = own["other_value"].quantile([0.02, 0.98])
        shades = {"c": own["other_value"], "vmin": low, "vmax": high}
        dots = panel.scatter(own["value"], own["shap"], **shades, **_dots(len(own)))
        key = panel.figure.colorbar(dots, ax=panel, aspect=25)
        key.set_label(label(partner), fontsize=7)
        _scale_of(key.ax.yaxis, own["other_value"], clock=is_clock(partner))
    panel.axhline(0, color="0.35", linewidth=0.7, linestyle="--")
    panel.set(xlabel=label(feature), ylabel=_scale(own))
    _scale_of(panel.xaxis, own["value"], clock=is_clock(feature))
    return own


def shap_swarm(table: pd.DataFrame, context: Context) -> Drawing:
    labels, table = context.labels, first_of(table, "feature_set")
    outcomes, protocols = table["outcome_name"].unique(), table["protocol"].unique()
    most = min(_MOST_IN_SWARM if len(outcomes) == 1 else 10, table["feature"].nunique())
    pitch = 0.19 if len(outcomes) < 3 else 0.135
    figure, axes = panels(
        len(outcomes), len(protocols), 0.7 + len(outcomes) * (0.75 + pitch * most)
    )
    drawn = []
    for (outcome, protocol), rows in table.groupby(["outcome_name", "protocol"], sort=False):
        panel = axes[list(outcomes).index(outcome), list(protocols).index(protocol)]
        dots, own = swarm_panel(panel, rows, most, labels.feature)
        drawn.append(own)
        panel.set_title(
            f"{labels.target(outcome)}\n" * (len(outcomes) > 1) + labels.protocol(protocol)
        )
    swarm_key(figure, dots, axes)
    caption = (
        f"SHAP values show how far each feature moved {_subject(table, context)}. Each dot is a "
        "held-out row, and the most influential features come first."
    )
    return Drawing(
        figure,
        pd.concat(drawn)[["protocol", "outcome_name", "row", "feature", "value", "shap"]],
        caption + _NOT_CAUSES + caution(table),
    )


def shap_dependence(table: pd.DataFrame, context: Context) -> Drawing:
    labels, table = context.labels, first_of(first_of(table, "outcome_name"), "feature_set")
    words = partial(labels.feature, unit=True)
    protocols, count = table["protocol"].unique(), min(3, table["feature"].nunique())
    figure, axes = panels(count, len(protocols), 0.3 + 2.2 * count)
    drawn = []
    for column, protocol in zip(axes.T, protocols, strict=True):
        rows = table[table["protocol"] == protocol]
        for panel, feature in zip(column, _by_importance(rows), strict=False):
            partner = rows.loc[rows["feature"] == feature, "interacts_with"].iloc[0]
            drawn.append(dependence_panel(panel, rows, feature, partner, words, labels.is_clock))
        column[0].set_title(labels.protocol(protocol))
    caption = (
        f"The panels show how the most influential features moved {_subject(table, context)}. Each "
        "dot is a held-out row, shaded by the feature that seems to interact most with the first."
    )
    kept = ["protocol", "feature", "value", "shap", "interacts_with", "other_value"]
    return Drawing(figure, pd.concat(drawn)[kept], caption + _NOT_CAUSES + caution(table))
