"""Each feature's link with the outcome."""

import pandas as pd
from matplotlib.axes import Axes

from moodtrace.figures.drawing import (
    Context,
    Drawing,
    caution,
    first_of,
    intervals,
    legend,
    panels,
    reference,
    target_of,
)
from moodtrace.labels import Labels
from moodtrace.labels.vocabulary import TERMS

_MOST_FEATURES = 40
_CORRECTIONS = {"p_holm": "Holm's", "p_bh": "Benjamini and Hochberg's"}


def _limit_axis(panel: Axes, table: pd.DataFrame, value: str) -> str:
    """So that one wild interval cannot squeeze the others. Returns a sentence if any is cut."""
    ends = table[["low", "high"]].stack().dropna()
    reach = max(3 * ends.abs().median(), 1.5 * table[value].abs().max())
    if not ends.abs().max() > 1.5 * reach:
        return ""
    within = pd.concat([ends.clip(-reach, reach), table[value]])
    panel.set_xlim(min(within.min(), 0) - 0.03 * reach, max(within.max(), 0) + 0.03 * reach)
    return " An interval that reaches the edge goes on beyond it; the table has its end."


def effect_plot(
    table: pd.DataFrame,
    labels: Labels,
    value: str,
    label: str,
    what: str,
    adjusted_p: str,
    series: str | None = None,
) -> Drawing | None:
    """A panel a protocol, with the features in the order of the first."""
    table = first_of(table, "outcome_name").dropna(subset=value)
    if table.empty:
        return None
    if "protocol" not in table:
        table = table.assign(protocol="")
    leading = first_of(table, "protocol").drop_duplicates("feature").set_index("feature")[value]
    features = list(
        leading[leading.abs().nlargest(_MOST_FEATURES).index].sort_values(ascending=False).index
    )
    table = table[table["feature"].isin(features)]
    names = list(table[series].unique()) if series else [""]
    protocols = table["protocol"].unique()
    figure, axes = panels(
        1,
        len(protocols),
        1.2 + len(features) * (0.12 + 0.035 * len(names)),
        sharex=True,
        sharey=True,
    )
    for panel, protocol in zip(axes[0], protocols, strict=True):
        own = table[table["protocol"] == protocol]
        own = own.assign(filled=own[adjusted_p] <= 0.05, series=own[series] if series else "")
        own = own.assign(alone=own["series"].nunique() == 1)
        handles = intervals(
            panel,
            own,
            "feature",
            value,
            features,
            names,
            labels.feature,
            labels.of(series or "") or str,
        )
        reference(panel, 0)
        panel.set_xlabel(label)
        if len(protocols) > 1 or protocol == "published":
            panel.set_title(labels.protocol(protocol, of_statistic=True))
    cut = _limit_axis(axes[0, 0], table, value)
    legend(figure, handles)
    chosen = (
        f" The {len(features)} largest of {len(leading)} estimates are shown, so they tend to "
        "overstate the true sizes."
        if len(leading) > len(features)
        else ""
    )
    caption = (
        f"{what}. Lines are 95% intervals. A filled marker has a p-value of 0.05 or less after "
        f"{_CORRECTIONS[adjusted_p]} correction; the intervals are not corrected.{cut}{chosen}"
    )
    return Drawing(figure, table, caption + caution(table))


def correlations(table: pd.DataFrame, context: Context) -> Drawing | None:
    labels, methods = context.labels, table["method"].unique()
    score = labels.inline(labels.score(table["outcome_name"].iloc[0]))
    what = f"Each marker is a feature's correlation with {score}"
    if len(methods) == 1:
        what += f" ({TERMS['method'][methods[0]]})"
    return effect_plot(table, labels, "r", f"Correlation with {score}", what, "p_holm", "method")


def group_differences(table: pd.DataFrame, context: Context) -> Drawing | None:
    labels = context.labels
    target = target_of(first_of(table, "outcome_name"), labels)
    what = (
        f"Each marker is the difference in a feature, in pooled SDs, between {target} and "
        f"{labels.inline(labels.class_('negative'))}"
    )
    return effect_plot(
        table, labels, "d", f"Cohen's d (above 0: higher with {target})", what, "p_holm"
    )


def _slopes(table: pd.DataFrame, labels: Labels, how: str, series: str | None) -> Drawing | None:
    name = table["outcome_name"].iloc[0]
    label = f"{labels.score(name, unit=True)} for one SD of the feature"
    what = f"Each marker is the slope of {labels.inline(labels.score(name))} on a feature, {how}"
    return effect_plot(table, labels, "estimate", label, what, "p_bh", series)


def mixed_models(table: pd.DataFrame, context: Context) -> Drawing | None:
    how = "from a model with a random intercept for each person"
    return _slopes(table, context.labels, how, "effect")


def within_person(table: pd.DataFrame, context: Context) -> Drawing | None:
    return _slopes(table, context.labels, "within people and apart from time in the study", None)


def lagged(table: pd.DataFrame, context: Context) -> Drawing | None:
    labels, label = context.labels, "Standardised slope within people"
    what = (
        "The markers show whether a feature predicts a person's next "
        f"{labels.inline(labels.score(table['outcome_name'].iloc[0]))} given their last, and the "
        "reverse"
    )
    return effect_plot(table, labels, "estimate", label, what, "p_bh", "effect")


def forest(table: pd.DataFrame, context: Context) -> Drawing | None:
    labels = context.labels
    own_models = table[table["protocol"] != "published"]
    table = own_models if len(own_models) else table
    table = table[table["status"] == "ok"]
    if table.empty:
        return None
    outcomes, features = table["outcome_name"].unique(), list(table["feature"].unique())
    figure, axes = panels(1, len(outcomes), 1.3 + 0.19 * len(features), sharex=True, sharey=True)
    for panel, outcome in zip(axes[0], outcomes, strict=True):
        own = table[table["outcome_name"] == outcome]
        own = own.assign(series=own["effect"], filled=own["finding"])
        handles = intervals(
            panel,
            own,
            "feature",
            "median",
            features,
            ["between", "within"],
            labels.feature,
            TERMS["effect"].__getitem__,
        )
        reference(panel, 0)
        panel.set(title=labels.score(outcome), xlabel="Standardised slope")
    legend(figure, handles)
    caption = (
        "Markers are the posterior medians of the standardised slopes, "
        f"{'apart from' if len(own_models) else 'with no allowance for'} time in the study. Lines "
        f"are {table['interval'].iloc[0]:.0%} highest-density intervals. A filled marker's 95% "
        "interval excludes 0, with no allowance for the number of models. Fits that fail their "
        "diagnostics are not drawn."
    )
    return Drawing(figure, table, caption)


def feature_shift(table: pd.DataFrame, context: Context) -> Drawing | None:
    labels, group = context.labels, "cohort" if "cohort" in table else "left_out"
    named = labels.cohort if group == "cohort" else labels.left_out
    table = table.dropna(subset="shift")
    if table.empty:
        return None
    largest = table["shift"].abs().groupby(table["feature"]).max().sort_values(ascending=False)
    features, groups = list(largest.index[: _MOST_FEATURES // 2]), list(table[group].unique())
    table = table[table["feature"].isin(features)]
    figure, axes = panels(1, 1, 1.2 + len(features) * (0.12 + 0.04 * min(len(groups), 6)))
    handles = intervals(
        axes[0, 0],
        table.assign(series=table[group]),
        "feature",
        "shift",
        features,
        groups,
        labels.feature,
        named,
    )
    reference(axes[0, 0], 0)
    against = "the training cohort" if group == "cohort" else "the rest"
    who = named(groups[0]) if len(groups) == 1 else "Each group"
    axes[0, 0].set_xlabel(f"{who} minus {against} (SDs between people)")
    legend(figure, handles)
    caption = (
        f"These {len(features)} of {len(largest)} features differ the most from {against}. Lines "
        "are 95% intervals, which are not corrected. "
        "A model meets shifted features at values that it has seldom seen."
    )
    return Drawing(figure, table, caption)
