"""Whether predicted probabilities can be taken at their word, and acted on."""

import pandas as pd

from moodtrace.figures.drawing import (
    COLOURS,
    DASHES,
    MARKERS,
    PROTOCOL_TITLES,
    WIDTH,
    Context,
    Drawing,
    caution,
    first_of,
    legend,
    panels,
)


def calibration(table: pd.DataFrame, scores: pd.DataFrame, context: Context) -> Drawing:
    table = first_of(table, "outcome_name")
    protocols = table["protocol"].unique()
    figure, axes = panels(1, len(protocols), 3.9, min(WIDTH, 3.9 * len(protocols)), sharey=True)
    for panel, protocol in zip(axes[0], protocols, strict=True):
        panel.plot([0, 1], [0, 1], color="0.6", linewidth=0.7)
        for index, (kind, own) in enumerate(
            table[table["protocol"] == protocol].groupby("predictions")
        ):
            keys = own[["protocol", "outcome_name", "feature_set", "model", "predictions"]].iloc[:1]
            found = scores.merge(keys).set_index("metric")["estimate"]
            label = (
                f"{kind}: slope {found.get('slope', float('nan')):.2f}, Brier {found['brier']:.3f}"
            )
            panel.vlines(
                own["predicted"],
                own["low"],
                own["high"],
                color=COLOURS[index],
                linewidth=0.6,
                alpha=0.6,
            )
            style = {
                "color": COLOURS[index],
                "marker": MARKERS[index],
                "linestyle": DASHES[index],
                "markersize": 4,
                "linewidth": 1,
            }
            panel.plot(own["predicted"], own["observed"], label=label, clip_on=False, **style)
        panel.set(
            xlabel="Predicted probability",
            xlim=(0, 1),
            ylim=(0, 1),
            title=PROTOCOL_TITLES[protocol],
        )
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15))
    axes[0, 0].set_ylabel("Observed share of positives")
    caption = (
        f"Calibration of the selected model for {table['outcome_name'].iloc[0]}, before and after "
        "recalibration inside the folds, with 95% intervals. "
        "Perfect probabilities lie on the grey line, with a slope of 1; a lower Brier score is "
        "better."
    )
    return Drawing(figure, table, caption + caution(table))


def decision_curves(table: pd.DataFrame, context: Context) -> Drawing:
    table = first_of(table, "outcome_name")
    protocols, models, handles = table["protocol"].unique(), list(table["model"].unique()), {}
    figure, axes = panels(1, len(protocols), 3.4, min(WIDTH, 4.6 * len(protocols)), sharey=True)
    for panel, protocol in zip(axes[0], protocols, strict=True):
        handles["act on none"] = panel.axhline(0, color="0.6", linewidth=0.9, label="act on none")
        for model, own in table[table["protocol"] == protocol].groupby("model", sort=False):
            index = (
                0
                if model == "selected"
                else 1 + [name for name in models if name != "selected"].index(model)
            )
            (handles[model],) = panel.plot(
                own["threshold"],
                own["net_benefit"],
                color=COLOURS[index],
                linestyle=DASHES[index],
                linewidth=1.2,
                label=model,
            )
            if model == "selected":
                panel.fill_between(
                    own["threshold"],
                    own["low"],
                    own["high"],
                    color=COLOURS[0],
                    alpha=0.15,
                    linewidth=0,
                )
        top = max(table["net_benefit"].max(), 0.05)
        panel.set(
            xlabel="Probability at which one would act",
            ylim=(-0.25 * top, 1.25 * top),
            title=PROTOCOL_TITLES[protocol],
        )
    axes[0, 0].set_ylabel("Net benefit (true positives per row)")
    legend(figure, list(handles.values()), 3)
    caption = (
        f"Decision curves for {table['outcome_name'].iloc[0]}. The model is worth acting on only "
        "at thresholds where it lies above every other line. "
        "The band is a 95% interval over people, with the fitted models held fixed."
    )
    return Drawing(figure, table, caption + caution(table))
