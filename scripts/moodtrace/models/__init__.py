"""Nested cross-validation. Each model is one module, and one line here."""

from dataclasses import dataclass
from typing import Literal

from moodtrace.errors import suggestion

Task = Literal["classification", "regression"]
_CLASSES: tuple[Task, ...] = ("classification",)
_SCORES: tuple[Task, ...] = ("regression",)
DEMOGRAPHICS_BASELINES = ("baseline_demographics", "baseline_demographics_forest")


@dataclass(frozen=True)
class Entry:
    learner: str
    tasks: tuple[Task, ...]


MODELS = {
    "logistic": Entry("moodtrace.models.learners.linear:LOGISTIC", _CLASSES),
    "linear": Entry("moodtrace.models.learners.linear:RIDGE", _SCORES),
    "random_forest": Entry("moodtrace.models.learners.forest:FOREST", _CLASSES + _SCORES),
    "xgboost": Entry("moodtrace.models.learners.boosting:XGBOOST", _CLASSES + _SCORES),
    "svm": Entry("moodtrace.models.learners.svm:SVM", _CLASSES + _SCORES),
    "knn": Entry("moodtrace.models.learners.neighbours:KNN", _CLASSES + _SCORES),
    "ard": Entry("moodtrace.models.learners.linear:ARD", _SCORES),
    "gradient_boosting": Entry(
        "moodtrace.models.learners.gradient_boosting:GRADIENT_BOOSTING", _SCORES
    ),
    "mixed_forest": Entry("moodtrace.models.learners.mixed_forest:MIXED_FOREST", _SCORES),
    "decision_tree": Entry("moodtrace.models.learners.forest:TREE", _CLASSES + _SCORES),
}


def model_entry(name: str) -> Entry:
    """Raises a ValueError that suggests a name."""
    if name not in MODELS:
        raise ValueError(f"unknown model '{name}'.{suggestion(name, MODELS)}")
    return MODELS[name]
