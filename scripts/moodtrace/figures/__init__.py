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
}
