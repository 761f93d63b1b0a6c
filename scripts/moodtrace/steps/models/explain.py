"""Permutation importance or SHAP of one model, refitted with the settings that tuning chose."""

import json
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import pandas as pd

from moodtrace.models import Task
from moodtrace.progress import progress
from moodtrace.steps.models.designing import learners_of
from moodtrace.steps.runtime.step import AnalysisStep, Job, Key
from moodtrace.storage import read_result

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan

_KEYS = ["protocol", "outcome_name", "feature_set"]


class Explain(AnalysisStep):
    wildcards = ("analysis", "table")
    table: str
    task: Task
    models: list[str]
    sets: list[str]
    size: int
    """The shuffles of a feature, or the rows to explain."""

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        settings = plan.settings
        sets = [name for name, each in settings.feature_sets.items() if not each.models]
        sizes = {"importance": settings.resamples.shuffles, "shap": settings.resamples.shap_rows}
        for method, size in sizes.items() if settings.models else []:
            for model in plan.among_models(method, getattr(settings, method)):
                yield cls.of(plan, table=f"{method}_{model}", sets=sets, size=size)

    def takes(self, name: str, key: Key) -> bool:
        return super().takes(name, key) and (name != "rows" or key["part"] == "0")

    def uses(self) -> list[str]:
        return learners_of(*self.models)

    def _of_each_fold(self, job: Job, method: str, chosen: pd.DataFrame) -> Iterator[pd.DataFrame]:
        from moodtrace.models.evidence.explain import Tuned, permutation_importance, shap_values
        from moodtrace.models.learner import load_learner

        folds_of, chosen = chosen.groupby(_KEYS).size(), chosen.set_index([*_KEYS, "fold"])
        for protocol in job.grouped("folds", "protocol"):
            for outcome, fold in job.pickles("folds", protocol=protocol):
                if (key := (protocol, outcome, fold.feature_set, fold.number)) in chosen.index:
                    row = chosen.loc[key]
                    learner = load_learner(
                        row["chosen_model" if row["model"] == "selected" else "model"]
                    )
                    parameters = json.loads(row["hyperparameters"])
                    tuned = Tuned.refit(learner, self.task, parameters, fold, self.seed)
                    if method == "importance":
                        piece = permutation_importance(tuned, fold, self.size, self.seed)
                    else:
                        piece = shap_values(
                            tuned, fold, -(-self.size // folds_of[key[:3]]), self.seed
                        )
                    yield piece.assign(**dict(zip([*_KEYS, "fold"], key, strict=True)))

    def run(self, job: Job) -> None:
        from moodtrace.models.evidence.explain import over_folds, with_interactions

        method, _, model = self.table.partition("_")
        wanted = [*_KEYS, "fold", "model", "chosen_model", "hyperparameters", "repeat"]
        tuning = read_result(job.input("tuning")).reindex(columns=wanted)
        # The first repeat holds each row out once, which is enough to explain it.
        tuning = tuning[~(tuning["repeat"] > 1) & tuning["feature_set"].isin(self.sets)]
        chosen, tables = tuning[tuning["model"] == model], []
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="sklearn|scipy|shap|numpy")
            pieces = list(
                progress(self._of_each_fold(job, method, chosen), self.table, len(chosen))
            )
            for key, own in pd.concat(pieces).groupby(_KEYS, sort=False) if pieces else []:
                own = own.sort_values("fold", kind="stable")
                if method == "importance":
                    table = over_folds(own)
                else:
                    rows = next(job.pickles("rows", protocol=key[0])).rows[key[1]]
                    table = with_interactions(own).merge(
                        rows[["row", "participant", "date"]].drop_duplicates()
                    )
                tables.append(table.assign(**dict(zip(_KEYS, key, strict=True)), model=model))
        job.write_table("table", tables)
