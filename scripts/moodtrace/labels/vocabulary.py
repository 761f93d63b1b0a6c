"""The labels of what has a name in the results and no declaration of its own."""

PROTOCOLS = {
    "participant": "New people",
    "forecast": "Later answers of known people",
    "published": "Published procedure",
    "random_rows": "Rows split at random",
}
STATISTIC_PROTOCOLS = PROTOCOLS | {
    "participant": "People as the unit",
    "forecast": "People as the unit, for the forecast",
}
UNDER = {
    "participant": "for new participants",
    "forecast": "for later answers",
    "published": "under the published procedure",
}
"""The protocols as a sentence has them."""
GROUPS = {
    "whole cohort": "Whole cohort",
    "analysed": "People analysed",
    "everyone": "Everyone",
    "all": "All",
}
BASELINES = {
    "baseline_context": "Context alone",
    "baseline_prevalence": "Guessing by the prevalence",
    "baseline_majority": "Guessing the commoner class",
    "baseline_mean": "Guessing the mean",
    "baseline_median": "Guessing the median",
    "baseline_random": "Guessing at random",
    "baseline_demographics": "Demographics alone",
    "baseline_demographics_forest": "Forest on demographics alone",
    "baseline_own_earlier": "Mean of own earlier outcomes",
    "baseline_own_mean": "Mean of own other outcomes",
    "baseline_own_last": "Own last outcome",
    "baseline_own_median": "Median of own earlier outcomes",
    "baseline_own_window": "Mean of own recent outcomes",
    "baseline_own_answers": "Own answers without behaviour",
    "baseline_own_blend": "Blend of earlier outcomes",
}
OTHER_MODELS = {
    "selected": "Selected model",
    "kernel_ridge": "Kernel ridge regression",
    "weighted_forest": "Person-weighted forest",
    "group_xgboost": "Group XGBoost model",
    "personal_forest": "Personal forest",
}
"""Those that `models` cannot list."""
FEATURE_SETS = {
    "sensors": "Sensor features",
    "all": "All features",
    "none": "No predictors",
    "demographics only": "Demographics only",
}
METRICS = {
    "auc": "AUC",
    "auc_pooled": "Pooled AUC",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "precision_negative": "Precision, other class",
    "recall_negative": "Recall, other class",
    "f1_negative": "F1, other class",
    "precision_macro": "Macro precision",
    "recall_macro": "Macro recall",
    "f1_macro": "Macro F1",
    "f1_micro": "Micro F1",
    "kappa": "Cohen's kappa",
    "mcc": "MCC",
    "diagnostic_odds_ratio": "Diagnostic odds ratio",
    "brier": "Brier score",
    "slope": "Slope",
    "calibration_slope": "Calibration slope",
    "observed_minus_predicted": "Observed minus predicted",
    "mae": "Mean absolute error",
    "mse": "Mean squared error",
    "rmse": "RMSE",
    "r2": "R²",
    "pearson": "Pearson's r",
    "spearman": "Spearman's r",
    "within_person_r": "Within-person r",
}
IN_OUTCOME_UNITS = ("mae", "rmse")
POOLS = {
    "median": "median over days",
    "sd": "SD over days",
    "slope": "trend over days",
    "autocorrelation": "autocorrelation",
    "successive_difference": "day-to-day change",
}
SCALINGS = {"zscore": "personal z-score", "minmax": "share of personal range"}
CLOCK_UNITS = ("minute of day", "minutes after midnight")
UNITS = {
    "minutes": "min",
    **dict.fromkeys(CLOCK_UNITS, "min"),
    "hours": "h",
    "seconds": "s",
    "percent": "%",
    "counts a minute": "counts/min",
    "steps a minute": "steps/min",
    "beats a minute": "beats/min",
    "kcal a minute": "kcal/min",
    "points an hour": "points/h",
    "per second": "1/s",
    "m/s2": "m/s²",
    **dict.fromkeys(("degrees Celsius", "degrees C"), "°C"),
    "microsiemens": "µS",
    **dict.fromkeys(("count", "ratio", "rating", "as supplied", "0 or 1", "0 to 1"), ""),
    **dict.fromkeys(("-1 to 1", "-0.25 to 0.25", "-100 to 100"), ""),
}
"""The dictionary's units as a label has them. Any other stays as it is."""
COLUMNS = {"platform": "Phone platform", "age_band": "Age"}
COLUMN_UNITS = {"age": "years"}
TERMS = {
    "method": {
        "pearson": "Pearson's r",
        "spearman": "Spearman's r",
        "pearson_fiml": "Pearson's r, FIML",
    },
    "effect": {
        "within": "Within people",
        "between": "Between people",
        "combined": "Combined",
        "d": "d",
    },
    "test": {"chi_square": "Chi-square", "mann_whitney": "Mann\N{EN DASH}Whitney", "t": "t"},
    "weighting": {"survey": "Survey weighting", "none": "No weighting"},
    "per": {"sd": "For one SD", "quartile": "By quartile"},
    "sample": {"explore": "First half", "confirm": "Second half", "all": "Everyone"},
    "status": {"ok": "Acceptable"},
    "split": {
        "people": "People held out",
        "time": "Later dates held out",
        "rows": "Rows split at random",
        "row_by_row": "One row held out at a time",
        "dates": "Date by date",
        "weeks": "Weeks held out",
    },
    "scored": {
        "sensors": "Sensors, real outcomes",
        "swapped": "Sensors, outcomes swapped among people",
        "selected": "The analysis's selected model",
    },
    "varies": {"people": "People trained on", "days": "Days of sensing in a window"},
}
"""By column of the results, its codes."""
