"""The models' scores beside the baselines."""

from functools import partial

import numpy as np
import pandas as pd

from moodtrace.figures.drawing import (
    Context,
    Drawing,
    Heading,
    caution,
    first_of,
    intervals,
    legend,
    metric_title,
    panels,
    reference,
    target_of,
)
from moodtrace.labels import Labels

_CHANCE = {"auc": 0.5, "mcc": 0, "f1_macro": None, "mae": None, "pearson": 0, "within_person_r": 0}
"""By metric, in the order of their panels."""
_KEY = "{}\t{}".format


def _grouped(groups: pd.Series, members: pd.Series) -> tuple[pd.Series, list[str]]:
    """The key of each estimate's row, and all rows in order, with a heading for each group."""
    keys = pd.Series(list(map(_KEY, groups, members)), groups.index)
    by_group = keys.groupby(groups, sort=False).unique()
    return keys, [row for group, own in by_group.items() for row in (str(group), *own)]


def _model_row(labels: Labels, row: str) -> str:
    group, _, model = row.partition("\t")
    if model:
        return labels.model(model)
    return Heading(labels.feature_set(group) if group else "Baselines")


def _is_baseline(table: pd.DataFrame) -> pd.Series:
    return table["model"].str.startswith("baseline_")


def model_scores(table: pd.DataFrame, context: Context) -> Drawing:
    labels, table = context.labels, table[table["metric"].isin(_CHANCE)]
    outcomes = table["outcome_name"].unique()
    metrics = [name for name in _CHANCE if name in set(table["metric"])]
    sets = table.loc[~_is_baseline(table), "feature_set"].unique()
    # The figure `subsets` has room for more sets.
    sets = sets[: 1 if len(outcomes) > 1 or len(sets) > 2 else None]
    table = table[_is_baseline(table) | table["feature_set"].isin(sets)]
    groups = table["feature_set"].mask(_is_baseline(table), "")
    last = _is_baseline(table).sort_values(kind="stable").index
    keys, rows = _grouped(groups[last], table["model"][last])
    drawn, protocols = (
        table.assign(row=keys, series=table["protocol"]),
        list(table["protocol"].unique()),
    )
    # The more numerous go across, so that the figure fits a page.
    by_metric, (lines, columns) = (
        len(outcomes) > len(metrics),
        sorted(map(len, (outcomes, metrics))),
    )
    figure, axes = panels(lines, columns, 0.4 + lines * (0.6 + 0.17 * len(rows)), sharey=True)
    words = partial(_model_row, labels)
    for line, outcome in zip(axes.T if by_metric else axes, outcomes, strict=True):
        for panel, metric in zip(line, metrics, strict=True):
            own = drawn[(drawn["outcome_name"] == outcome) & (drawn["metric"] == metric)]
            handles = intervals(
                panel, own, "row", "estimate", rows, protocols, words, labels.protocol
            )
            panel.set(
                xlabel=metric_title(labels, metric, outcome),
                title=labels.target(outcome) * (len(outcomes) > 1),
            )
            if metric in ("auc", "f1_macro", "mcc"):
                panel.set_xlim(-1 if metric == "mcc" else 0, 1)
            if (chance := _CHANCE[metric]) is not None:
                reference(panel, chance)
    legend(figure, handles)
    what = target_of(table, labels)
    whom = f" ({labels.inline(labels.protocol(protocols[0]))})" * (len(protocols) == 1)
    caption = (
        f"Markers are the scores for predicting {what} on held-out folds{whom}. Lines are 95% "
        "intervals that allow for the folds' shared training data. The selected model is the one "
        "that the inner folds chose. The baselines use no sensor, and a model is of use only as "
        "far as it beats them."
    )
    if "within_person_r" in metrics:
        caption = (
            f"Markers are the scores of the forecasts of {what}{whom}, and lines are 95% "
            "intervals. The selected model is the one with the least error so far. The baselines "
            "use only earlier answers. Pearson's r over all rows mostly reflects who answered, so "
            "the within-person r says more."
        )
    return Drawing(figure, table, caption + caution(table))


def subsets(table: pd.DataFrame, context: Context) -> Drawing:
    labels, metric = context.labels, "auc" if context.classes else "mae"
    table = first_of(table[table["metric"] == metric], "outcome_name")
    sets_of = table[~_is_baseline(table)].groupby("model", sort=False)["feature_set"].nunique()
    models = [model for model in sets_of[sets_of > 1].index if model != "selected"] or ["selected"]
    table = table[_is_baseline(table) | table["model"].isin(models)]
    is_baseline, outcome = _is_baseline(table), table["outcome_name"].iloc[0]
    drawn = table.assign(
        row=table["feature_set"].mask(is_baseline, "\t" + table["model"]),
        series=table["model"].mask(is_baseline, "baselines"),
        alone=is_baseline,
    )
    rows = [*drawn["row"][~is_baseline].unique(), *drawn["row"][is_baseline].unique()]
    protocols, series = table["protocol"].unique(), [*models, "baselines"]
    figure, axes = panels(1, len(protocols), 1.2 + 0.27 * len(rows), sharex=True, sharey=True)

    def words(row: str) -> str:
        return labels.model(row[1:]) if row.startswith("\t") else labels.feature_set(row)

    for panel, protocol in zip(axes[0], protocols, strict=True):
        own = drawn[drawn["protocol"] == protocol]
        handles = intervals(panel, own, "row", "estimate", rows, series, words, labels.model)
        panel.set(xlabel=metric_title(labels, metric, outcome), title=labels.protocol(protocol))
    legend(figure, handles)
    caption = (
        f"Markers are the scores for predicting {target_of(table, labels)} from each "
        "set of features, and from the baselines, which use no sensor. Lines are 95% intervals."
    )
    return Drawing(figure, table, caption + caution(table))


def external_scores(table: pd.DataFrame, context: Context) -> Drawing:
    labels, metrics = context.labels, ["auc", "brier"] if context.classes else ["mae", "pearson"]
    table = table[table["metric"].isin(metrics)]
    rows, cohorts = list(table["model"].unique()), list(table["cohort"].unique())
    figure, axes = panels(1, 2, 1.2 + 0.2 * len(rows), sharey=True)
    for panel, metric in zip(axes[0], metrics, strict=True):
        own = table[table["metric"] == metric]
        own = own.assign(series=own["cohort"])
        handles = intervals(
            panel, own, "model", "estimate", rows, cohorts, labels.model, labels.cohort
        )
        panel.set_xlabel(metric_title(labels, metric))
        if (chance := _CHANCE.get(metric)) is not None:
            reference(panel, chance)
    legend(figure, handles)
    where = (
        f"another cohort ({labels.cohort(cohorts[0])})" if len(cohorts) == 1 else "other cohorts"
    )
    caption = (
        f"Markers are the scores for predicting {labels.inline(labels.target())} in {where}, by "
        "models that were trained on all of this one. Lines are 95% intervals over people."
    )
    return Drawing(figure, table, caption)


def subgroups(table: pd.DataFrame, context: Context) -> Drawing:
    labels, metric = context.labels, "auc" if context.classes else "mae"
    table = first_of(first_of(table[table["metric"] == metric], "protocol"), "outcome_name")
    order = [
        pd.factorize(table["variable"])[0],
        ~table["level"].astype("str").str.startswith("up to"),
    ]
    table = table.iloc[np.lexsort(order[::-1])]
    first, (keys, rows) = table.iloc[0], _grouped(table["variable"], table["level"])
    words: dict[str, str] = {
        name: Heading(labels.column(name, unit=True)) for name in table["variable"]
    }
    for key, (variable, level, people) in zip(
        keys, table[["variable", "level", "people"]].itertuples(index=False), strict=True
    ):
        words[key] = (
            f"{labels.level(variable, level)} (n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{people:,})"
        )
    figure, axes = panels(1, 1, 0.9 + 0.17 * len(rows), 5.2)
    drawn = table.assign(row=keys, filled=~table["too_small"])
    intervals(panel := axes[0, 0], drawn, "row", "estimate", rows, words=words.__getitem__)
    panel.set(
        xlabel=metric_title(labels, metric, first["outcome_name"]),
        title=labels.protocol(first["protocol"]),
    )
    if context.classes:
        panel.set_xlim(0, 1)
        reference(panel, 0.5)
    caption = (
        f"Markers are the selected model's scores for predicting {target_of(table, labels)} in "
        "each subgroup of n people, over its pooled rows. Lines are 95% intervals. A hollow marker "
        "is a group too small to judge, and a group of under five people has no marker."
    )
    return Drawing(figure, table, caption + caution(table))
