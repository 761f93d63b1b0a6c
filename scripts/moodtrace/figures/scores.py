"""The models' scores beside the baselines."""

import pandas as pd

from moodtrace.figures.drawing import (
    PROTOCOL_TITLES,
    Context,
    Drawing,
    caution,
    first_of,
    intervals,
    legend,
    panels,
    reference,
)

_METRICS = {
    "auc": ("AUC (0.5 is chance)", 0.5),
    "mcc": ("MCC (0 is chance)", 0),
    "f1_macro": ("Macro F1", None),
    "mae": ("Mean absolute error (points)", None),
    "pearson": ("Pearson's r", 0),
    "within_person_r": ("Mean r within people", 0),
}


def model_scores(table: pd.DataFrame, context: Context) -> Drawing:
    table = table[table["metric"].isin(_METRICS)]
    outcomes, metrics = (
        table["outcome_name"].unique(),
        [name for name in _METRICS if name in set(table["metric"])],
    )
    is_baseline = table["model"].str.startswith("baseline_")
    rolling = "within_person_r" in metrics
    sets = table.loc[~is_baseline, "feature_set"].unique()
    # The figure `subsets` has room for more sets.
    table = table[
        is_baseline
        | table["feature_set"].isin(sets[: 1 if len(outcomes) > 1 or len(sets) > 2 else None])
    ]
    is_baseline = table["model"].str.startswith("baseline_")
    several = table.loc[~is_baseline, "feature_set"].nunique() > 1
    labels = table["model"].where(
        is_baseline | (not several), table["feature_set"] + ": " + table["model"]
    )
    table = table.assign(label=labels, series=table["protocol"])
    ordered = table.assign(
        last=is_baseline, place=pd.factorize(table["feature_set"])[0]
    ).sort_values(["last", "place"], kind="stable")
    rows, protocols = list(ordered["label"].unique()), list(table["protocol"].unique())
    figure, axes = panels(
        len(outcomes), len(metrics), 0.4 + len(outcomes) * (0.7 + 0.17 * len(rows)), sharey=True
    )
    for line, outcome in zip(axes, outcomes, strict=True):
        for panel, metric in zip(line, metrics, strict=True):
            own = table[(table["outcome_name"] == outcome) & (table["metric"] == metric)]
            handles = intervals(panel, own, "label", "estimate", rows, protocols)
            label, chance = _METRICS[metric]
            panel.set(
                xlabel=label,
                title=f"{outcome}, {protocols[0]}" if len(protocols) == 1 else outcome,
            )
            panel.axhline(
                ordered.loc[~ordered["last"], "label"].nunique() - 0.5, color="0.6", linewidth=0.6
            )
            if metric in ("auc", "f1_macro"):
                panel.set_xlim(0, 1)
            elif metric == "mcc":
                panel.set_xlim(-1, 1)
            if chance is not None:
                reference(panel, chance)
    legend(figure, handles)
    caption = (
        "Scores on held-out folds, with 95% intervals that allow for the folds' shared training "
        "data. `selected` is the model that the inner folds chose. The baselines, below the line, "
        "use no sensor: a model is of use only as far as it beats them."
    )
    if rolling:
        caption = (
            "Scores of the forecasts, with 95% intervals. `selected` is the model with the least "
            "error so far. The baselines, below the line, use "
            "only earlier answers. Pearson's r over all rows mostly reflects who answered, so the "
            "r within people says more."
        )
    return Drawing(figure, table.drop(columns=["label", "series"]), caption + caution(table))


def subsets(table: pd.DataFrame, context: Context) -> Drawing:
    metric = "auc" if context.classes else "mae"
    table = first_of(table[table["metric"] == metric], "outcome_name")
    is_baseline = table["model"].str.startswith("baseline_")
    sets_of = table[~is_baseline].groupby("model", sort=False)["feature_set"].nunique()
    models = [model for model in sets_of[sets_of > 1].index if model != "selected"] or ["selected"]
    table = table[is_baseline | table["model"].isin(models)]
    is_baseline = is_baseline[table.index]
    table = table.assign(
        label=table["feature_set"].mask(is_baseline, table["model"]),
        series=table["model"].mask(is_baseline, "no sensor"),
    )
    rows, protocols = (
        [*table["label"][~is_baseline].unique(), *table["label"][is_baseline].unique()],
        table["protocol"].unique(),
    )
    figure, axes = panels(1, len(protocols), 1.2 + 0.27 * len(rows), sharex=True, sharey=True)
    for panel, protocol in zip(axes[0], protocols, strict=True):
        handles = intervals(
            panel,
            table[table["protocol"] == protocol],
            "label",
            "estimate",
            rows,
            [*models, "no sensor"],
        )
        panel.set(xlabel=_METRICS[metric][0], title=PROTOCOL_TITLES[protocol])
    legend(figure, handles)
    caption = (
        f"Scores for {table['outcome_name'].iloc[0]} from each set of features, with 95% "
        "intervals, beside the baselines."
    )
    return Drawing(figure, table.drop(columns=["label", "series"]), caption + caution(table))


def external_scores(table: pd.DataFrame, context: Context) -> Drawing:
    metrics = ["auc", "brier"] if context.classes else ["mae", "pearson"]
    table = table[table["metric"].isin(metrics)]
    rows, cohorts = list(table["model"].unique()), list(table["cohort"].unique())
    figure, axes = panels(1, 2, 1.2 + 0.2 * len(rows), sharey=True)
    for panel, metric in zip(axes[0], metrics, strict=True):
        own = table[table["metric"] == metric]
        handles = intervals(
            panel, own.assign(series=own["cohort"]), "model", "estimate", rows, cohorts
        )
        label, chance = _METRICS.get(metric, ("Brier score (lower is better)", None))
        panel.set(xlabel=label, title=", ".join(cohorts))
        if chance is not None:
            reference(panel, chance)
    legend(figure, handles)
    caption = (
        "Scores in other cohorts of the models trained on all of this one, with 95% intervals "
        "over their people."
    )
    return Drawing(figure, table, caption)


def subgroups(table: pd.DataFrame, context: Context) -> Drawing:
    metric = "auc" if context.classes else "mae"
    table = first_of(first_of(table[table["metric"] == metric], "protocol"), "outcome_name")
    labels = (
        table["variable"]
        + ": "
        + table["level"].astype("str")
        + " ("
        + table["people"].astype("str")
        + ")"
    )
    figure, axes = panels(1, 1, 1.1 + 0.19 * len(table), 5.2)
    intervals(
        axes[0, 0],
        table.assign(label=labels, filled=~table["too_small"]),
        "label",
        "estimate",
        list(labels),
    )
    axes[0, 0].set(xlabel=_METRICS[metric][0], title=PROTOCOL_TITLES[table["protocol"].iloc[0]])
    if context.classes:
        axes[0, 0].set_xlim(0, 1)
        reference(axes[0, 0], 0.5)
    caption = (
        f"The selected model's score for {table['outcome_name'].iloc[0]} in each subgroup (people "
        "in brackets), over its pooled rows, with 95% intervals. "
        "A hollow marker is a group too small to judge; a group of under five has none."
    )
    return Drawing(figure, table, caption + caution(table))
