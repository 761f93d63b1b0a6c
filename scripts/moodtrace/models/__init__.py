"""Nested cross-validation. Each model is one module, and one line here."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Literal

from moodtrace.errors import InputError, suggestion

Task = Literal["classification", "regression"]
_CLASSES: tuple[Task, ...] = ("classification",)
_SCORES: tuple[Task, ...] = ("regression",)
_IMPORTED = "moodtrace.models.learners.imported"
KERNEL_RIDGE, GAUSSIAN_PROCESS, ENSEMBLE = "kernel_ridge", "gaussian_process", "ensemble"
DEMOGRAPHICS = "demographics only"
DEMOGRAPHICS_BASELINES = ("baseline_demographics", "baseline_demographics_forest")


@dataclass(frozen=True)
class Entry:
    learner: str
    """The `module:name` of a Learner, or of a function that makes one from the model's name."""
    tasks: tuple[Task, ...]
    label: str = ""


MODELS = {
    "logistic": Entry("moodtrace.models.learners.linear:LOGISTIC", _CLASSES, "Logistic regression"),
    "linear": Entry("moodtrace.models.learners.linear:RIDGE", _SCORES, "Ridge regression"),
    "random_forest": Entry(
        "moodtrace.models.learners.forest:FOREST", _CLASSES + _SCORES, "Random forest"
    ),
    "xgboost": Entry("moodtrace.models.learners.boosting:XGBOOST", _CLASSES + _SCORES, "XGBoost"),
    "svm": Entry("moodtrace.models.learners.svm:SVM", _CLASSES + _SCORES, "Support vector machine"),
    "knn": Entry(
        "moodtrace.models.learners.neighbours:KNN", _CLASSES + _SCORES, "Nearest neighbours"
    ),
    "ard": Entry("moodtrace.models.learners.ard:ARD", _SCORES, "ARD regression"),
    "gradient_boosting": Entry(
        "moodtrace.models.learners.gradient_boosting:GRADIENT_BOOSTING",
        _SCORES,
        "Gradient boosting",
    ),
    "mixed_forest": Entry(
        "moodtrace.models.learners.mixed_forest:MIXED_FOREST", _SCORES, "Mixed-effects forest"
    ),
    "decision_tree": Entry(
        "moodtrace.models.learners.forest:TREE", _CLASSES + _SCORES, "Decision tree"
    ),
    "lasso": Entry("moodtrace.models.learners.lasso:LASSO", _CLASSES + _SCORES, "Lasso"),
    "glm": Entry("moodtrace.models.learners.glm:GLM", _SCORES, "Generalised linear model"),
    "naive_bayes": Entry(
        "moodtrace.models.learners.naive_bayes:NAIVE_BAYES", _CLASSES, "Naive Bayes"
    ),
    "personal": Entry(
        "moodtrace.models.learners.people:PERSONAL", _CLASSES + _SCORES, "Personal models"
    ),
    "clustered": Entry(
        "moodtrace.models.learners.people:CLUSTERED",
        _CLASSES + _SCORES,
        "Models by cluster of people",
    ),
    "multitask": Entry(
        "moodtrace.models.learners.people:MULTITASK", _CLASSES + _SCORES, "Multitask model"
    ),
    GAUSSIAN_PROCESS: Entry(
        "moodtrace.models.learners.gaussian_process:GAUSSIAN_PROCESS",
        _CLASSES + _SCORES,
        "Gaussian process",
    ),
    ENSEMBLE: Entry("moodtrace.models.learners.ensemble:ENSEMBLE", _CLASSES + _SCORES, "Ensemble"),
}


def fitted_among(models: Sequence[str]) -> list[str]:
    """All but the ensemble, which is the mean of two or more of those."""
    fitted = [name for name in dict.fromkeys(models) if name != ENSEMBLE]
    if ENSEMBLE in models and len(fitted) < 2:
        raise InputError("ensemble is the mean of the other models; list at least two beside it.")
    return fitted


def models_behind(name: str, listed: Sequence[str]) -> list[str]:
    """What must be run for the predictions of one model, of `selected` or of the ensemble."""
    if name == ENSEMBLE:
        return [*fitted_among([*listed, ENSEMBLE]), ENSEMBLE]
    return fitted_among(listed) if name == "selected" else [name]


def model_entry(name: str) -> Entry:
    """For a name above, or a scikit-learn import path. Raises a ValueError that suggests a name."""
    if "." in name:
        return Entry(f"{_IMPORTED}:imported_learner", (resolve_name(f"{_IMPORTED}:task_of")(name),))
    if name not in MODELS:
        raise ValueError(f"unknown model '{name}'.{suggestion(name, MODELS)}")
    return MODELS[name]
