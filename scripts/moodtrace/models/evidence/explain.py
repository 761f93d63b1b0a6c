"""What a fitted model leans on, judged on the rows that it was not trained on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel

from moodtrace.arrays import Floats, Ints
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters
from moodtrace.models.scoring.intervals import Score
from moodtrace.models.scoring.metrics import TUNING
from moodtrace.models.validation.folds import OuterFold

_BACKGROUND_ROWS = 10
_KERNEL_CELLS = 1 << 18


@dataclass(frozen=True)
class Tuned:
    learner: Learner
    task: Task
    estimator: Any

    @classmethod
    def refit(
        cls, learner: Learner, task: Task, parameters: Parameters, fold: OuterFold, seed: int
    ) -> "Tuned":
        return cls(learner, task, learner.fit(task, fold.split, parameters, seed))

    def predict(self, x: Floats, person: Ints | None = None) -> Floats:
        if getattr(self.estimator, "kernel", None) != "rbf" or not len(self.estimator.support_):
            return self.learner.predict(self.task, self.estimator, x, person)
        # Explaining asks for millions of rows, and libsvm takes them one at a time.
        svm = self.estimator
        blocks = np.array_split(x, 1 + len(x) * len(svm.support_vectors_) // _KERNEL_CELLS)
        kernels = (
            rbf_kernel(block, svm.support_vectors_, svm._gamma) for block in blocks if len(block)
        )
        margin: Floats = (
            np.concatenate([kernel @ svm.dual_coef_[0] for kernel in kernels]) + svm.intercept_[0]
        )
        return margin if self.task == "regression" else expit(margin)


def permutation_importance(tuned: Tuned, fold: OuterFold, shuffles: int, seed: int) -> pd.DataFrame:
    """The mean loss of AUC, or rise in absolute error, when a test column is shuffled."""
    split, random = fold.split, np.random.default_rng([seed, fold.number])
    score = TUNING["auc" if tuned.task == "classification" else "mae"]
    whole = score(split.test_y, tuned.predict(split.test_x, split.test_person))
    losses = []
    for column in range(len(split.columns)):
        copies = np.tile(split.test_x, (shuffles, 1, 1))
        copies[..., column] = random.permuted(copies[..., column], axis=1)
        predicted = tuned.predict(np.concatenate(copies), np.tile(split.test_person, shuffles))
        losses.append(whole - score(split.test_y, predicted.reshape(shuffles, -1)).mean())
    most = 1 if tuned.task == "classification" else np.inf
    return pd.DataFrame(
        {"feature": split.columns, "importance": np.array(losses, float), "most": most}
    )


def over_folds(importances: pd.DataFrame) -> pd.DataFrame:
    """A column that a fold did not use has no importance in it."""
    by_fold = (
        importances.dropna(subset="importance")
        .pivot(index="fold", columns="feature", values="importance")
        .fillna(0)
    )
    rows, most = [], importances["most"].max()
    for feature, values in by_fold.items():
        each = values.to_numpy()
        half = Score(each.mean(), each, (each.sum() - each) / max(len(each) - 1, 1)).half_width()
        low, high = np.clip([each.mean() - half, each.mean() + half], -most, most)
        rows.append((feature, each.mean(), low, high, values.std()))
    table = pd.DataFrame(rows, columns=["feature", "importance", "low", "high", "fold_sd"])
    return table.sort_values("importance", ascending=False, kind="stable")


def _attributions(
    tuned: Tuned, train: Floats, test: Floats, seed: int
) -> tuple[Floats, float, Floats, str]:
    """SHAP values, their base, the model's output that they add up to, and that output's scale."""
    import shap

    estimator: Any = tuned.estimator
    classes = tuned.task == "classification"
    if hasattr(estimator, "get_booster"):
        found = shap.TreeExplainer(estimator)(test)
        return (
            found.values,
            found.base_values[0],
            estimator.predict(test, output_margin=True),
            "log-odds" if classes else "outcome units",
        )
    scale = "uncalibrated probability" if classes else "outcome units"
    if hasattr(estimator, "estimators_") or hasattr(estimator, "tree_"):
        # Of a mixed model, the part that the features decide.
        is_mixed = hasattr(estimator, "fixed_part")
        explainer = shap.TreeExplainer(estimator.fixed_part() if is_mixed else estimator)
        values = explainer.shap_values(test, check_additivity=False)
        return (
            values[..., 1] if classes else values,
            np.ravel(explainer.expected_value)[-1],
            tuned.predict(test),
            scale,
        )
    if hasattr(estimator, "coef_"):
        explainer = shap.LinearExplainer(estimator, shap.maskers.Independent(train, len(train)))
        output = estimator.decision_function(test) if classes else estimator.predict(test)
        return (
            explainer.shap_values(test),
            explainer.expected_value,
            output,
            "log-odds" if classes else "outcome units",
        )
    np.random.seed(seed)  # noqa: NPY002 (shap draws from the global generator)
    explainer = shap.KernelExplainer(
        tuned.predict, shap.kmeans(train, min(_BACKGROUND_ROWS, len(np.unique(train, axis=0))))
    )
    values = explainer.shap_values(test, nsamples=6 * test.shape[1] + 20, l1_reg=False, silent=True)
    return values, explainer.expected_value, tuned.predict(test), scale


def shap_values(tuned: Tuned, fold: OuterFold, most_rows: int, seed: int) -> pd.DataFrame:
    """A row for each test row and column; `value` is the feature in its own unit."""
    split = fold.split
    rows = np.sort(
        np.random.default_rng([seed, fold.number]).permutation(len(split.test_x))[:most_rows]
    )
    values, base, output, scale = _attributions(tuned, split.train_x, split.test_x[rows], seed)
    width = len(split.columns)
    return pd.DataFrame(
        {
            "row": fold.rows[rows].repeat(width),
            "feature": np.tile(split.columns, len(rows)),
            "value": (split.test_x[rows] * split.unit + split.origin).ravel(),
            "shap": values.ravel(),
            "base": float(base),
            "output": np.repeat(output, width),
            "scale": scale,
        }
    )


def with_interactions(explained: pd.DataFrame) -> pd.DataFrame:
    """Adds, for each feature, the one that seems to change its effect the most."""
    from shap.utils import approximate_interactions

    values, shap = (
        explained.pivot(index="row", columns="feature", values=name) for name in ("value", "shap")
    )
    values = values.fillna(values.median())
    np.random.seed(0)  # noqa: NPY002
    partners = {
        name: values.columns[
            next(
                (
                    other
                    for other in approximate_interactions(
                        at, shap.fillna(0).to_numpy(), values.to_numpy()
                    )
                    if other != at
                ),
                at,
            )
        ]
        for at, name in enumerate(values.columns)
        if name in shap.abs().sum().nlargest(10)
    }
    return explained.assign(interacts_with=explained["feature"].map(partners))
