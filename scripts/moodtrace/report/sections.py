"""The report's sections, and how it shows each table of an analysis."""

from dataclasses import dataclass

from moodtrace.report.layouts import (
    Layout,
    bayesian,
    by_group,
    calibration,
    choices,
    columns,
    confusion,
    coverage_differences,
    decision_curves,
    demographics,
    external_scores,
    feature_sets,
    importance,
    scores,
    side_by_side,
    spread,
    whole,
)

SECTIONS = {
    "participants": "Participants",
    "quality": "Data quality",
    "statistics": "Statistics",
    "models": "Models",
    "audit": "Leakage audit",
    "usefulness": "Usefulness",
    "cohorts": "Other cohorts",
    "planning": "Planning",
    "papers": "Beside the paper",
}


@dataclass(frozen=True)
class View:
    title: str
    explanation: str = ""
    cut: Layout = whole
    by: tuple[str, ...] = ()
    """More columns that become headings within the table."""
    folded: bool = False
    """Detail that the page shows only when asked."""


_INTERVALS = "Estimates with 95% intervals."
_GAIN = "A positive gain favours the features."
_COMPARED = "metric estimate baseline baseline_estimate gain[]"
_SHIFT = columns("feature shift[] mean_reference mean missing_reference missing")
_IN_SDS = "The shift of people's means, in SDs; `missing` is a share of rows."
_FLOW = "What each step left out, counted in people, answers, days, rows and features."

# By section, then by table, in the order shown. A table with None has a figure alone.
_VIEWS: dict[str, dict[str, View | None]] = {
    "participants": {
        "flow": View("From enrolled to analysed", _FLOW),
        "demographics": View(
            "Characteristics",
            "People (%), or the mean (SD). A p-value compares the classes.",
            demographics,
        ),
        "participation": View(
            "Participation",
            "How many rows and days each person gave, and the outcome over all rows.",
            by=("quantity",),
        ),
        "compliance": View("Answers to the prompts"),
    },
    "quality": {
        "coverage_differences": View(
            "Coverage against the outcome",
            "Means over people of how much of their windows was observed, counting windows too "
            "empty to analyse. r is the rank correlation with the class or the score, and p comes "
            "from permuting people. There is no test where everyone is alike.",
            coverage_differences,
        ),
        "missingness": View("Missing features"),
    },
    "statistics": {
        "correlations": View(
            "Correlations",
            "Except under published, people's means are compared, and p-values come from "
            "permuting people.",
            columns("feature r[] p p_holm n"),
        ),
        "group_differences": View(
            "Group differences",
            "Rank tests, and Cohen's d (positive minus negative) with its bootstrap interval.",
            columns("feature d[] p p_holm mean_positive mean_negative n_positive n_negative"),
        ),
        "normality": View("Normality", "Shapiro-Wilk tests.", folded=True),
        "icc": View(
            "Intraclass correlation",
            "The share of the outcome's variance that lies between people.",
        ),
        "mixed_models": View(
            "Mixed models",
            "Points of the outcome for one SD of the feature. The combined slope mixes "
            "differences between people with change within them.",
            columns("feature estimate[] se df p p_bh"),
        ),
        "factor_items": View("Questionnaire items"),
        "factor_fits": View(
            "Factor models",
            "BIC compares only models of the same items and sample.",
            columns(
                "kind sample factors threshold items status chi_square df cfi_robust "
                "tli_robust rmsea_robust srmr bic chosen"
            ),
            by=("kind", "sample"),
        ),
        **dict.fromkeys(f"factor_{name}" for name in ("halves", "scree", "loadings")),
        "factor_correlations": None,
        "bayesian": View(
            "Bayesian models",
            "Standardised slopes with highest-density intervals. A finding passes its "
            "diagnostics, and its 95% interval excludes 0.",
            bayesian,
        ),
    },
    "models": {
        "comparisons": View(
            "The selected model against its best baseline", _GAIN, columns(f"{_COMPARED} primary")
        ),
        "permutation_tests": View(
            "Permutation tests",
            "Each permutation refits the models. A test stops once its answer is clear.",
            columns("model metric estimate p permutations primary"),
        ),
        "performance": View(
            "Model scores",
            f"{_INTERVALS} Only `selected` is free of the optimism of picking the best row. A "
            "constant prediction has no correlation.",
            scores,
        ),
        "confusion": View(
            "Calls of the selected model", "Held-out rows, by their observed class.", confusion
        ),
        "folds": View("Which model was selected", "", choices, folded=True),
        "paired_differences": View(
            "Each model against each baseline", _GAIN, columns(f"model {_COMPARED}"), folded=True
        ),
        "baselines_over_people": View("Baselines on one row a person", _INTERVALS, scores),
        "sensitivity": View(
            "What the forecasts add, and for whom",
            "Whether a forecast says more than the last answer, and whether a participant "
            "column changes how well it holds.",
            columns("question term estimate[] test statistic p"),
        ),
        "importance": View(
            "Permutation importance",
            "The ten features whose shuffling costs most, in AUC or absolute error.",
            importance,
        ),
        "feature_sets": View("Feature sets", "", feature_sets),
    },
    "audit": {
        "audit": View(
            "One small forest under each protocol",
            "With outcomes `swapped` among people, all that is above chance (an AUC of 0.5, a "
            "correlation of 0) comes from recognising the person.",
            columns("scored metric estimate[] rows"),
        ),
        "audit_verdict": None,
        "suspect_predictors": View(
            "Predictors that may be the outcome in disguise",
            "Agreement is the predictor's own AUC or rank correlation, in either direction.",
        ),
    },
    "usefulness": {
        "added_value": View(
            "What sensors add to demographics",
            "One kind of model in the same folds, with the sensors and without.",
            columns(f"model {_COMPARED}"),
        ),
        "calibration": View(
            "Calibration of the selected model",
            f"{_INTERVALS} Well calibrated, the slope is 1 and observed minus predicted is 0.",
            calibration,
        ),
        "calibration_curves": None,
        "decision_curves": View(
            "Net benefit at each threshold of probability",
            "True positives per row, less false ones weighted by the threshold's odds. Acting on "
            "nobody gives 0.",
            decision_curves,
        ),
        "subgroups": View(
            "Scores of the selected model by subgroup",
            f"{_INTERVALS} A group marked too small cannot be judged, and one of under five "
            "people gets no score.",
            spread("metric", "variable", "level", "people", "too_small"),
        ),
    },
    "cohorts": {
        "external_comparisons": View(
            "The selected model against its best baseline, in other cohorts",
            _GAIN,
            columns(_COMPARED),
        ),
        "external_performance": View("Scores in other cohorts", _INTERVALS, external_scores),
        "external_flow": View("From enrolled to analysed, in other cohorts", _FLOW),
        "external_shift": View("Features against the training cohort's", _IN_SDS, _SHIFT),
        "feature_shift": View("Features of each group against the rest", _IN_SDS, _SHIFT),
    },
    "planning": {
        "learning_curves": View(
            "Scores against people and days",
            "The amount is the people trained on, or the days of sensing in a window.",
            columns("varies amount model metric estimate[]"),
            by=("varies",),
        ),
        "power": View(
            "Power in simulated studies",
            "The share of studies in which the interval of the gain lay above 0. The "
            "permutation test, which a claim also needs, is not simulated.",
            columns("people correlation power[] studies metric mean_score mean_gain"),
        ),
    },
    "papers": {
        "side_by_side": View(
            "The paper beside this study",
            "The paper's figures are from its own data, so they need not agree with these. "
            "Compare the two protocols with each other.",
            side_by_side,
            by=("place",),
        )
    },
}
BY_GROUP = View("The selected model in each group that was left out", "", by_group)
VIEWS = {name: view for views in _VIEWS.values() for name, view in views.items()}
_SECTION_OF = {name: section for section, views in _VIEWS.items() for name in views}


def kind_of(table: str) -> str:
    return "importance" if table.startswith("importance_") else table


def section_of(table: str) -> str:
    return _SECTION_OF.get(kind_of(table), "models")
