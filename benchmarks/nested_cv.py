"""Nested cross-validation against GridSearchCV on an imbalanced-learn pipeline, in CPU seconds.

Both sides get the same folds, grids, estimators and one core.

python benchmarks/nested_cv.py asare2021 --outer-folds 3
python benchmarks/nested_cv.py asare2022 --outer-folds 1
"""

import argparse
import time
import warnings

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.impute import SimpleImputer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from moodtrace.config.preprocessing import Preprocessing
from moodtrace.models.learner import load_learner
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.models.validation.imputer import impute_by_person
from moodtrace.models.validation.nested import Search, run_model
from moodtrace.models.validation.splits import stratified
from moodtrace.simulate.windows import draw_sample

MODELS = ["logistic", "knn", "svm", "xgboost", "random_forest"]
SEED = 1


class ByPersonImputer(SimpleImputer):
    """Our imputer as a pipeline step, so that the peer pays no more for a fit than we do."""

    def fit_transform(self, x, y=None):
        self.fit(x)
        return np.column_stack([x[:, 0], impute_by_person(x[:, 1:], x[:, 0])])


def peer_steps(paper: str) -> list:
    without_person = FunctionTransformer(lambda x: x[:, 1:])
    if paper == "asare2021":
        steps = [
            without_person,
            SimpleImputer(strategy="median"),
            StandardScaler(),
            SMOTE(random_state=SEED),
        ]
    else:
        select = SelectKBest(lambda x, y: mutual_info_classif(x, y, random_state=SEED), k=45)
        steps = [
            ByPersonImputer(),
            without_person,
            MinMaxScaler(),
            SMOTE(random_state=SEED),
            select,
        ]
    return [(f"step{number}", step) for number, step in enumerate(steps)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper", choices=["asare2021", "asare2022"])
    parser.add_argument("--outer-folds", type=int, default=10, help="how many of the ten to run")
    parser.add_argument("--people", type=int, help="default: the paper's size")
    parser.add_argument("--seed", type=int, default=7, help="of the simulated study")
    options = parser.parse_args()
    if options.paper == "asare2021":
        sample = draw_sample(options.people or 687, 2, 22, 1, seed=options.seed, prevalence=0.17)
        preprocessing = Preprocessing()
    else:
        sample = draw_sample(options.people or 54, 29, 52, 1, seed=options.seed)
        preprocessing = Preprocessing(impute="iterative_per_person", scale="minmax", select=45)
    values = sample.rows[sample.features]
    sample.rows[sample.features] = values.mask(
        np.random.default_rng(SEED).random(values.shape) < 0.05
    )

    started = time.process_time()
    design = Design(
        sample,
        {"sensors": (sample.features, [])},
        Procedure(preprocessing=preprocessing, seed=SEED),
    )
    design.outer = design.outer[: options.outer_folds]
    folds = list(design.prepared_folds())
    ours_total, peer_total = time.process_time() - started, 0.0
    print(
        f"{len(sample.rows)} rows, {len(folds)} outer folds; preparing them took {ours_total:.1f} s"
    )

    x, y, person = (
        np.column_stack([sample.person, sample.values(sample.features)]),
        design.y,
        sample.person,
    )
    warnings.simplefilter("ignore")
    for model in MODELS:
        learner = load_learner(model)
        started = time.process_time()
        predicted = run_model(Search(model, "classification", "f1_macro", seed=SEED), folds, model)[
            "predicted"
        ]
        ours = time.process_time() - started
        labels = []
        for train, test in design.outer:
            pipeline = Pipeline(
                [*peer_steps(options.paper), ("model", learner.build("classification", SEED))]
            )
            grid = {f"model__{name}": list(tried) for name, tried in learner.grid.items()}
            inner = stratified(y[train], person[train], 3, True, SEED)
            search = GridSearchCV(pipeline, grid, scoring="f1_macro", cv=inner, error_score="raise")
            labels.append(search.fit(x[train], y[train]).predict(x[test]))
        peer = time.process_time() - started - ours
        called = predicted["uncalibrated"] > 0.5, np.concatenate(labels)
        scores = [f1_score(y[predicted["row"]], each, average="macro") for each in called]
        print(
            f"{model:14} ours {ours:6.1f} s  peer {peer:6.1f} s  {peer / ours:5.1f}x  same "
            f"predictions {np.mean(called[0] == called[1]):6.1%}  held-out F1 {scores[0]:.3f} "
            f"and {scores[1]:.3f}"
        )
        ours_total, peer_total = ours_total + ours, peer_total + peer
    print(
        f"{'all':14} ours {ours_total:6.1f} s  peer {peer_total:6.1f} s  "
        f"{peer_total / ours_total:5.1f}x"
    )


if __name__ == "__main__":
    main()
