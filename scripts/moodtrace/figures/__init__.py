"""One function a figure: tables in; a figure, its caption and the table that it draws out."""

FIGURES = {
    "coverage": "moodtrace.figures.coverage:coverage",
    "coverage_by_person": "moodtrace.figures.coverage:coverage_by_person",
    "correlations": "moodtrace.figures.effects:correlations",
    "group_differences": "moodtrace.figures.effects:group_differences",
    "mixed_models": "moodtrace.figures.effects:mixed_models",
    "importance": "moodtrace.figures.explanations:importance",
    "shap": "moodtrace.figures.explanations:shap_swarm",
    "dependence": "moodtrace.figures.explanations:shap_dependence",
    "forest": "moodtrace.figures.effects:forest",
    "scree": "moodtrace.figures.factors:scree",
    "loadings": "moodtrace.figures.factors:loadings",
    "subsets": "moodtrace.figures.scores:subsets",
    "model_scores": "moodtrace.figures.scores:model_scores",
    "roc": "moodtrace.figures.predictions:roc",
    "observed_predicted": "moodtrace.figures.predictions:observed_predicted",
    "time_courses": "moodtrace.figures.forecasts:time_courses",
    "personal_forest": "moodtrace.figures.forecasts:personal_forest",
    "audit": "moodtrace.figures.audit:audit",
    "calibration": "moodtrace.figures.usefulness:calibration",
    "decision_curves": "moodtrace.figures.usefulness:decision_curves",
    "subgroups": "moodtrace.figures.scores:subgroups",
    "external_scores": "moodtrace.figures.scores:external_scores",
    "external_shift": "moodtrace.figures.effects:feature_shift",
    "feature_shift": "moodtrace.figures.effects:feature_shift",
    "learning_curves": "moodtrace.figures.planning:learning_curves",
    "power": "moodtrace.figures.planning:power",
}
NAMING_PEOPLE = ("coverage_by_person", "time_courses")
"""These stay out of the report that is sent out."""
