"""What the report says of an analysis, and how it shows each table."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from moodtrace.report.tables import Shown, number, shown, with_interval
from moodtrace.statistics import STATISTICS

_HEADLINE_METRICS = [
    "auc",
    "accuracy",
    "precision",
    "recall",
    "f1",
    "kappa",
    "mae",
    "pearson",
    "spearman",
]


def _effects(value: str, *columns: str) -> Callable[[pd.DataFrame], pd.DataFrame]:
    def cut(table: pd.DataFrame) -> pd.DataFrame:
        keys = [
            key
            for key in ("outcome_name", "protocol", "method", "effect", "feature")
            if key in table
        ]
        return (
            table[keys]
            .assign(**{f"{value} [95% interval]": with_interval(table, value)})
            .join(table[list(columns)])
        )

    return cut


def _performance(table: pd.DataFrame) -> pd.DataFrame:
    keys = ["outcome_name", "protocol", "feature_set", "model"]
    table = table.assign(cell=with_interval(table, "estimate"))
    wide = table.pivot(index=keys, columns="metric", values="cell").reindex(
        pd.MultiIndex.from_frame(table[keys].drop_duplicates())
    )
    return wide[[metric for metric in _HEADLINE_METRICS if metric in wide]].reset_index()


def _comparisons(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=["gain", "low", "high"]).assign(
        **{"gain [95% interval]": with_interval(table, "gain")}
    )


def _side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    protocols = [name.removesuffix("_low") for name in table if name.endswith("_low")]
    table = table.astype(dict.fromkeys(protocols, float))
    ours = {name: with_interval(table, name, f"{name}_low", f"{name}_high") for name in protocols}
    return table[["place", "quantity", "paper"]].assign(
        **ours, source=table["source"].mask(table["source"].duplicated())
    )


def _factor_fits(table: pd.DataFrame) -> pd.DataFrame:
    columns = (
        "kind sample factors threshold items status chi_square df cfi_robust tli_robust "
        "rmsea_robust srmr bic chosen"
    )
    return table[columns.split()]


def _bayesian(table: pd.DataFrame) -> pd.DataFrame:
    sound = table.where(table["status"] == "ok")
    slopes = {
        "median [interval]": with_interval(sound, "median"),
        "pd": sound["probability_of_direction"],
    }
    return table[["outcome_name", "feature", "effect"]].assign(
        **slopes, finding=table["finding"], status=table["status"]
    )


def _whole(table: pd.DataFrame) -> pd.DataFrame:
    return table


TABLES: dict[str, tuple[str, str, Callable[[pd.DataFrame], pd.DataFrame]]] = {
    "flow": (
        "From enrolled to analysed",
        "What each step left out, counted in people, answers, days, rows and features.",
        _whole,
    ),
    "correlations": (
        "Correlations",
        "Under participant, people's means are compared and p-values come from permuting people.",
        _effects("r", "p", "p_holm", "n"),
    ),
    "group_differences": (
        "Group differences",
        "Mann-Whitney tests, and Cohen's d (positive minus negative) with its bootstrap interval.",
        _effects(
            "d",
            "p",
            "p_holm",
            "mean_positive",
            "mean_negative",
            "n_positive",
            "n_negative",
            "notable",
        ),
    ),
    "demographics": ("Participants", "Counts are of people; a test compares the classes.", _whole),
    "participation": (
        "Participation",
        "How many rows and days each person gave, and the outcome over all rows.",
        _whole,
    ),
    "normality": ("Normality", "Shapiro-Wilk tests.", _whole),
    "icc": (
        "Intraclass correlation",
        "The share of the outcome's variance that lies between people.",
        _whole,
    ),
    "mixed_models": (
        "Mixed models",
        "Points of the outcome for one SD of the feature. The combined slope mixes differences "
        "between people with change within them.",
        _effects("estimate", "se", "df", "p", "p_bh"),
    ),
    "side_by_side": (
        "The paper beside this study",
        "The paper's figures are from its own data, so they need not agree with these. Compare "
        "the two protocols with each other.",
        _side_by_side,
    ),
    "missingness": ("Missing features", "", _whole),
    "factor_items": ("Items", "", _whole),
    "factor_fits": (
        "Factor models",
        "AIC and BIC compare only models of the same items and sample.",
        _factor_fits,
    ),
    "bayesian": (
        "Bayesian models",
        "Standardised slopes with highest-density intervals. A finding passes its diagnostics, "
        "and its 95% interval excludes 0.",
        _bayesian,
    ),
    "permutation_tests": (
        "Permutation tests",
        "Each permutation refits the whole nested cross-validation.",
        _whole,
    ),
    "feature_sets": ("Feature sets", "", _whole),
    "performance": (
        "Model scores",
        "Estimates with 95% intervals. A constant prediction has no correlation.",
        _performance,
    ),
    "comparisons": (
        "The selected model against its best baseline",
        "A positive gain favours the features.",
        _comparisons,
    ),
}


def show_table(name: str, table: pd.DataFrame) -> Shown:
    title, explanation, cut = TABLES[name]
    return shown(title, explanation, cut(table))


def description(settings: dict[str, Any], flow: pd.DataFrame) -> str:
    outcome, window = settings["outcome"], settings["window"]
    name = outcome["survey"] or outcome["column"]
    classes = "" if outcome["cutoff"] is None else f", positive at or above {outcome['cutoff']}"
    days = {
        "before": f"the {window['days']} days before each answer",
        "after": f"the {window['days']} days after each answer",
        "study": "the whole study",
        "same_day": "the day of each answer",
    }[window["span"]]
    if outcome["per_person"]:
        days = days.replace("each", "the first" if outcome["per_person"] == "first" else "the last")
    left = flow.groupby("unit")["left"].last()
    unit = "days" if window["rows"] == "day" else "windows"
    tables = [
        STATISTICS[name].table
        for name in settings["statistics"]
        if "covariates" in STATISTICS[name].settings
    ]
    tables += ["bayesian"] if settings["bayesian"] else []
    adjusted = (
        f" These tables are adjusted for {', '.join(settings['covariates'])}: "
        f"{', '.join(tables) or 'none'}."
        if settings["covariates"]
        else ""
    )
    return (
        f"The outcome is {name}{classes}. Features come from {days}. The analysis has "
        f"{left['people']:,} people, {left['rows']:,} {unit} and {left['features']} usable "
        f"features.{adjusted}"
    )


def claim(comparisons: pd.DataFrame | None, sets: pd.DataFrame | None) -> str | None:
    """The analysis's one primary claim, in words."""
    if comparisons is None or sets is None or not comparisons["primary"].any():
        return None
    row = comparisons[comparisons["primary"]].iloc[0]
    if row["low"] > 0:
        verdict = "The features predict better than the best baseline that uses no sensor."
    else:
        verdict = (
            "These data do not show that the features predict better than a baseline that uses no "
            "sensor."
        )
    features = sets.loc[sets["feature_set"] == row["feature_set"], "feature"]
    if features.str.startswith(("mood_", "ema_")).any():
        verdict += (
            " The features include self-reported mood, so this says nothing of sensors alone."
        )
    metric = "an AUC" if row["metric"] == "auc" else "a mean absolute error"
    return (
        f"{verdict} Under the {row['protocol']} protocol the selected model of "
        f"'{row['feature_set']}' has {metric} of "
        f"{number(row['estimate'])}, against {number(row['baseline_estimate'])} for "
        f"{row['baseline']}: "
        f"a gain of {number(row['gain'])} (95% interval {number(row['low'])} to "
        f"{number(row['high'])})."
    )
