"""Held-out predictions against what was observed."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.figures.drawing import (
    COLOURS,
    WIDTH,
    Context,
    Drawing,
    caution,
    first_of,
    legend,
    line_style,
    panels,
    target_of,
)

_RATES = np.linspace(0, 1, 201)


def _curve(rows: pd.DataFrame) -> Floats:
    """The true positive rate at each of _RATES; tied predictions make a slope."""
    by_threshold = rows.groupby("uncalibrated")["observed"].agg(["sum", "size"]).iloc[::-1].cumsum()
    hits = np.append(0, by_threshold["sum"])
    alarms = np.append(0, by_threshold["size"]) - hits
    curve: Floats = np.interp(_RATES, alarms / alarms[-1], hits / hits[-1])
    return curve


def roc(table: pd.DataFrame, context: Context) -> Drawing:
    labels, table = context.labels, first_of(table, "outcome_name")
    feature_set = table["feature_set"].iloc[0]
    table = table[
        (table["feature_set"] == feature_set) | (table["model"] == "baseline_demographics")
    ]
    protocols, models = table["protocol"].unique(), list(table["model"].unique())
    figure, axes = panels(1, len(protocols), 4, min(WIDTH, 4.2 * len(protocols)), sharey=True)
    curves, handles = [], {}
    for panel, protocol in zip(axes[0], protocols, strict=True):
        panel.plot([0, 1], [0, 1], color="0.75", linewidth=0.7)
        for model, rows in table[table["protocol"] == protocol].groupby("model", sort=False):
            if rows["observed"].nunique() < 2:
                continue
            rates = {
                "false_positive_rate": np.append(0, _RATES),
                "true_positive_rate": np.append(0, _curve(rows)),
            }
            curves.append(pd.DataFrame({"protocol": protocol, "model": model, **rates}))
            index = models.index(model)
            style = line_style(index) | {"markevery": (0.03 * (index + 1), 0.25), "markersize": 3}
            if model == "selected":
                style = {"color": "black", "linestyle": "-", "linewidth": 1.7}
            (handles[model],) = panel.plot(
                *rates.values(), label=labels.model(model), clip_on=False, **style
            )
        panel.set(
            xlabel="1 \N{MINUS SIGN} specificity",
            xlim=(0, 1),
            ylim=(0, 1),
            title=labels.protocol(protocol),
        )
    axes[0, 0].set_ylabel("Sensitivity")
    legend(figure, list(handles.values()))
    caption = (
        f"These ROC curves are for detecting {target_of(table, labels)} (predictors: "
        f"{labels.inline(labels.feature_set(feature_set))}). They take all held-out rows together, "
        "so the area under each is its pooled AUC. The grey diagonal is chance."
    )
    return Drawing(
        figure, pd.concat(curves) if curves else table.iloc[:0], caption + caution(table)
    )


def observed_predicted(table: pd.DataFrame, context: Context) -> Drawing:
    labels, model = context.labels, context.subject or "selected"
    table = first_of(first_of(table[table["model"] == model], "outcome_name"), "feature_set")
    protocols, name = table["protocol"].unique(), table["outcome_name"].iloc[0]
    outcome = labels.inline(labels.score(name, unit=True))
    figure, axes = panels(
        1, len(protocols), 3.7, min(WIDTH, 3.8 * len(protocols)), sharex=True, sharey=True
    )
    for panel, protocol in zip(axes[0], protocols, strict=True):
        own = table[table["protocol"] == protocol]
        panel.scatter(
            own["predicted"],
            own["observed"],
            12,
            color=COLOURS[0],
            alpha=min(0.8, 12 / len(own) ** 0.5),
            linewidths=0,
            rasterized=len(own) > 5000,
        )
        ends = (
            table[["observed", "predicted"]].min(axis=None),
            table[["observed", "predicted"]].max(axis=None),
        )
        panel.plot(ends, ends, color="0.35", linewidth=0.7, linestyle="--")
        panel.set(xlabel=f"Predicted {outcome}", aspect=1, title=labels.protocol(protocol))
    axes[0, 0].set_ylabel(f"Observed {outcome}")
    caption = (
        f"Each dot sets an observed value of {labels.inline(labels.score(name))} against the "
        f"held-out prediction of the {labels.inline(labels.model(model))}. Perfect predictions "
        "would lie on the dashed line."
    )
    return Drawing(
        figure, table[["protocol", "fold", "observed", "predicted"]], caption + caution(table)
    )
