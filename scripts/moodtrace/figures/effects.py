"""Each feature's link with the outcome."""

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

_MOST_FEATURES = 40


def effect_plot(
    table: pd.DataFrame,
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
        own = own.assign(filled=own[adjusted_p] < 0.05, series=own[series] if series else "")
        handles = intervals(panel, own, "feature", value, features, names)
        reference(panel, 0)
        panel.set(xlabel=label, title=PROTOCOL_TITLES.get(protocol, ""))
    legend(figure, handles)
    chosen = (
        f" The {len(features)} largest of {len(leading)} are shown, so they overstate."
        if len(leading) > len(features)
        else ""
    )
    caption = (
        f"{what}, with 95% intervals. A filled marker has an adjusted p under 0.05; the intervals "
        f"are not adjusted.{chosen}"
    )
    return Drawing(figure, table, caption + caution(table))


def correlations(table: pd.DataFrame, context: Context) -> Drawing | None:
    outcome = table["outcome_name"].iloc[0]
    return effect_plot(
        table,
        "r",
        f"Correlation with {outcome} (r)",
        f"Correlation of each feature with {outcome}",
        "p_holm",
        "method",
    )


def group_differences(table: pd.DataFrame, context: Context) -> Drawing | None:
    what = "Difference in each feature between the positive class and the rest, in pooled SDs"
    return effect_plot(table, "d", "Positive minus negative (Cohen's d)", what, "p_holm")


def mixed_models(table: pd.DataFrame, context: Context) -> Drawing | None:
    label = f"Points of {table['outcome_name'].iloc[0]} for one SD"
    what = "Each feature's slope in a model with a random intercept a person"
    return effect_plot(table, "estimate", label, what, "p_bh", "effect")


def within_person(table: pd.DataFrame, context: Context) -> Drawing | None:
    label = f"Points of {table['outcome_name'].iloc[0]} for one SD"
    what = "Each feature's slope within people, apart from time in the study"
    return effect_plot(table, "estimate", label, what, "p_bh")


def lagged(table: pd.DataFrame, context: Context) -> Drawing | None:
    what = "Whether each feature predicts a person's next answer given their last, and the reverse"
    return effect_plot(
        table, "estimate", "Slope (SD per SD, within people)", what, "p_bh", "effect"
    )


def forest(table: pd.DataFrame, context: Context) -> Drawing | None:
    own_models = table[table["protocol"] != "published"]
    table = own_models if len(own_models) else table
    table = table[table["status"] == "ok"]
    if table.empty:
        return None
    outcomes, features = table["outcome_name"].unique(), list(table["feature"].unique())
    figure, axes = panels(1, len(outcomes), 1.3 + 0.19 * len(features), sharex=True, sharey=True)
    for panel, outcome in zip(axes[0], outcomes, strict=True):
        own = table[table["outcome_name"] == outcome]
        own = own.assign(series=own["effect"] + " people", filled=own["finding"])
        handles = intervals(
            panel, own, "feature", "median", features, ["between people", "within people"]
        )
        reference(panel, 0)
        panel.set(title=outcome, xlabel="Slope (SD per SD)")
    legend(figure, handles)
    caption = (
        f"Posterior medians and {table['interval'].iloc[0]:.0%} highest-density intervals of the "
        f"standardised slopes, {'apart from' if len(own_models) else 'with no allowance for'} time "
        "in the study. A filled marker's 95% interval excludes 0, with no allowance for "
        "the number of models. Fits that fail their diagnostics are not drawn."
    )
    return Drawing(figure, table, caption)


def feature_shift(table: pd.DataFrame, context: Context) -> Drawing | None:
    group = "cohort" if "cohort" in table else "left_out"
    table = table.dropna(subset="shift")
    if table.empty:
        return None
    largest = table["shift"].abs().groupby(table["feature"]).max().sort_values(ascending=False)
    features, groups = list(largest.index[: _MOST_FEATURES // 2]), list(table[group].unique())
    table = table[table["feature"].isin(features)]
    figure, axes = panels(1, 1, 1.2 + len(features) * (0.12 + 0.04 * min(len(groups), 6)))
    handles = intervals(
        axes[0, 0], table.assign(series=table[group]), "feature", "shift", features, groups
    )
    reference(axes[0, 0], 0)
    against = "the training cohort" if group == "cohort" else "the rest"
    axes[0, 0].set(
        xlabel=f"{groups[0] if len(groups) == 1 else 'Each'} minus {against} (SDs between people)"
    )
    legend(figure, handles)
    caption = (
        f"The {len(features)} of {len(largest)} features that shift the most from {against}, with "
        "unadjusted 95% intervals. "
        "A model meets shifted features at values that it has seldom seen."
    )
    return Drawing(figure, table, caption)
