"""Permutation importance or SHAP of one model, refitted with the settings that tuning chose."""

import json
import warnings
from collections.abc import Iterator
from typing import Any

import pandas as pd

from moodtrace.models.evidence.explain import (
    Tuned,
    over_folds,
    permutation_importance,
    shap_values,
    with_interactions,
)
from moodtrace.models.learner import load_learner
from moodtrace.models.validation.folds import OuterFold
from moodtrace.progress import progress
from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles

_KEYS = ["protocol", "outcome_name", "feature_set"]
COLUMNS = {
    "importance": [*_KEYS, "model", "feature", "importance", "low", "high"],
    "shap": [
        *_KEYS,
        "model",
        "fold",
        "participant",
        "date",
        "feature",
        "value",
        "shap",
        "base",
        "output",
    ],
}


def _refitted(job: Job, chosen: pd.DataFrame) -> Iterator[tuple[dict[str, Any], Tuned, OuterFold]]:
    settings = job.settings
    for protocol, path in zip(settings["protocol_of"], job.inputs("folds"), strict=True):
        for outcome, fold in read_pickles(path):
            if (key := (protocol, outcome, fold.feature_set, fold.number)) in chosen.index:
                row = chosen.loc[key]
                learner = load_learner(
                    row["chosen_model"] if row["model"] == "selected" else row["model"]
                )
                parameters = json.loads(row["hyperparameters"])
                tuned = Tuned.refit(learner, settings["task"], parameters, fold, settings["seed"])
                yield dict(zip([*_KEYS, "fold"], key, strict=True)), tuned, fold


def run(job: Job) -> None:
    settings, method = job.settings, job.settings["method"]
    tuning = pd.read_csv(job.input("tuning"), dtype=dict.fromkeys(_KEYS, "str")).reindex(
        columns=[
            *_KEYS,
            "fold",
            "model",
            "chosen_model",
            "hyperparameters",
            "repeat",
        ]
    )
    chosen = tuning[
        (tuning["model"] == settings["model"])
        & tuning["feature_set"].isin(settings["feature_sets"])
        # The first repeat holds each row out once, which is enough to explain it.
        & ~(tuning["repeat"] > 1)
    ]
    folds_of = chosen.groupby(_KEYS).size()
    pieces = []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn|scipy|shap|numpy")
        for keys, tuned, fold in progress(
            _refitted(job, chosen.set_index([*_KEYS, "fold"])),
            f"{method} of {settings['model']}",
            len(chosen),
        ):
            if method == "importance":
                piece = permutation_importance(
                    tuned, fold, settings["resamples"]["shuffles"], settings["seed"]
                )
            else:
                most = -(
                    -settings["resamples"]["shap_rows"]
                    // folds_of[tuple(keys[key] for key in _KEYS)]
                )
                piece = shap_values(tuned, fold, most, settings["seed"])
            pieces.append(piece.assign(**keys))
        summaries = {
            each["protocol"]: each["rows"]
            for path in job.inputs("rows")
            for each in read_pickles(path)
        }
        tables = []
        for key, own in pd.concat(pieces).groupby(_KEYS, sort=False) if pieces else []:
            own = own.sort_values("fold", kind="stable")
            if method == "importance":
                table = over_folds(own)
            else:
                table = with_interactions(own).merge(
                    summaries[key[0]][key[1]][["row", "participant", "date"]].drop_duplicates()
                )
            tables.append(
                table.assign(**dict(zip(_KEYS, key, strict=True)), model=settings["model"])
            )
    job.write_table("table", tables, COLUMNS[method])
