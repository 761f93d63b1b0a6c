"""Whether predicted probabilities can be taken at their word, and acted on."""

import pandas as pd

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
from moodtrace.labels.text import from_name


def calibration(table: pd.DataFrame, scores: pd.DataFrame, context: Context) -> Drawing:
    labels, table = context.labels, first_of(table, "outcome_name")
    target = target_of(table, labels)
    protocols = table["protocol"].unique()
    figure, axes = panels(1, len(protocols), 3.9, min(WIDTH, 3.9 * len(protocols)), sharey=True)
    for panel, protocol in zip(axes[0], protocols, strict=True):
        panel.plot([0, 1], [0, 1], color="0.6", linewidth=0.7)
        for index, (kind, own) in enumerate(
            table[table["protocol"] == protocol].groupby("predictions")
        ):
            keys = own[["protocol", "outcome_name", "feature_set", "model", "predictions"]].iloc[:1]
            found = scores.merge(keys).set_index("metric")["estimate"]
            slope = f"slope {found['slope']:z.2f}, " if pd.notna(found.get("slope")) else ""
            label = (f"{from_name(kind)}: {slope}Brier score {found['brier']:.3f}").replace(
                "-", "\N{MINUS SIGN}"
            )
            panel.vlines(
                own["predicted"],
                own["low"],
                own["high"],
                color=COLOURS[index],
                linewidth=0.6,
                alpha=0.6,
            )
            style = line_style(index)
            panel.plot(own["predicted"], own["observed"], label=label, clip_on=False, **style)
        panel.set(
            xlabel="Predicted probability",
            xlim=(0, 1),
            ylim=(0, 1),
            title=labels.protocol(protocol),
        )
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15))
    axes[0, 0].set_ylabel(f"Observed share with {target}")
    caption = (
        f"The selected model's probabilities of {target} are set against how often it was "
        "observed, before and after recalibration inside the folds. Vertical lines are 95% "
        "intervals. Perfect probabilities lie on the grey line, with a slope of 1; a lower Brier "
        "score is better."
    )
    return Drawing(figure, table, caption + caution(table))


def decision_curves(table: pd.DataFrame, context: Context) -> Drawing:
    labels, table = context.labels, first_of(table, "outcome_name")
    protocols, models, handles = table["protocol"].unique(), list(table["model"].unique()), {}
    figure, axes = panels(1, len(protocols), 3.4, min(WIDTH, 4.6 * len(protocols)), sharey=True)
    for panel, protocol in zip(axes[0], protocols, strict=True):
        handles["act on none"] = panel.axhline(0, color="0.6", linewidth=0.9, label="Act on none")
        for model, own in table[table["protocol"] == protocol].groupby("model", sort=False):
            index = (
                0
                if model == "selected"
                else 1 + [name for name in models if name != "selected"].index(model)
            )
            (handles[model],) = panel.plot(
                own["threshold"],
                own["net_benefit"],
                label=labels.model(model),
                **line_style(index) | {"marker": "", "linewidth": 1.2},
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
            title=labels.protocol(protocol),
        )
    axes[0, 0].set_ylabel("Net benefit (true positives per row)")
    legend(figure, list(handles.values()), 3)
    caption = (
        f"These decision curves are for detecting {target_of(table, labels)}. The model is worth "
        "acting on only at thresholds where it lies above every other line. The band is a 95% "
        "interval over people, with the fitted models held fixed."
    )
    return Drawing(figure, table, caption + caution(table))
