"""The grids that were searched, and the shortcuts that were taken, as the folds record them."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from moodtrace.report.description import models_words
from moodtrace.report.hyperparameters import hyperparameter, setting
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import listed

# Repeated from models/, whose import would cost this step a second; a test keeps them equal.
RACING_PEOPLE, EXACT_SVM_ROWS, EXACT_PROCESS_ROWS = 100, 5000, 400
_TUNED_FOR = {
    "auc": "AUC",
    "accuracy": "accuracy",
    "f1_macro": "macro-averaged F1",
    "mae": "mean absolute error",
    "mse": "mean squared error",
}


def _grid(grid: dict[str, list[Any]]) -> str:
    return listed(
        f"the {hyperparameter(name)} was "
        + listed((setting(name, each) for each in values), 100, "or")
        for name, values in grid.items()
    )


def _tuned(run: AnalysisRun) -> pd.DataFrame:
    folds = run.table("folds").reindex(
        columns=["model", "grid", "raced", "shortcuts", "training_rows"]
    )
    return folds[folds["model"] != "selected"].dropna(subset="grid")


def tuning_sentences(run: AnalysisRun) -> Iterator[str]:
    folds, settings = _tuned(run), run.settings
    grids = {
        model: grid
        for model, text in folds[["model", "grid"]].drop_duplicates().itertuples(index=False)
        if (grid := json.loads(text)) and not model.startswith("baseline_")
    }
    if grids:
        yield (
            f"Hyperparameters were chosen by grid search in up to {settings.folds.inner} inner "
            f"folds, for the best {_TUNED_FOR[str(settings.tune)]}."
        )
    for model, grid in grids.items():
        yield f"For {models_words(run, [model])}, {_grid(grid)}."
    if len(raced := folds.loc[folds["raced"].eq(True), "model"]):
        yield (
            f"For {models_words(run, raced)}, candidates that were far behind were dropped once "
            f"the inner folds had scored them on {RACING_PEOPLE} participants."
        )
    for shortcuts, own in folds.groupby("shortcuts"):
        if shortcuts:
            yield f"For {models_words(run, own['model'])}, the inner folds used {shortcuts}."
    most_rows = folds.groupby("model")["training_rows"].max()
    if most_rows.get("svm", 0) > EXACT_SVM_ROWS:
        yield (
            f"With over {EXACT_SVM_ROWS:,} training observations, the support vector machine's "
            "kernel was approximated by Nyström's method."
        )
    if "gaussian_process" in most_rows:
        yield (
            "The Gaussian process had linear and radial kernels on the features' normal scores, "
            "with variances from the marginal likelihood of the training data"
            + (", and regressed classes as 0 and 1." if run.has_classes else ".")
        )
        if most_rows["gaussian_process"] > EXACT_PROCESS_ROWS:
            yield (
                f"With over {EXACT_PROCESS_ROWS} training observations, that likelihood was taken "
                "in blocks of participants, and larger samples approximated the shared kernel by "
                "Nyström's method."
            )
