"""The jobs that fit, test and explain an analysis's models."""

from typing import Any

from moodtrace.models import DEMOGRAPHICS_BASELINE, MODELS
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.specs import Specs


def _plan_permutations(plan: AnalysisPlan, specs: Specs, design: dict[str, Any]) -> None:
    models = plan.settings.models or []
    for model in plan.among_models("permutation_test", plan.settings.permutation_test.models):
        fitted = models if model == "selected" else [model]
        grids = {name: grid for name, grid in plan.settings.grids.items() if name in fitted}
        test = plan.pick(
            "permutation_test.most", "permutation_test.stop_after", "permutation_test.jobs", "tune"
        )
        for part in range(plan.settings.permutation_test.jobs + 1):
            key = design["protocol"], model, part
            job = design | test | {"model": model, "models": fitted, "grids": grids, "part": part}
            specs.add("permute", (plan.name, *key), job, *(MODELS[name].learner for name in fitted))
            plan.permutations.append(key)


def plan_models(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    settings, task = plan.settings, plan.settings.outcome.task
    sets = {
        name: each.model_dump(exclude={"models"}) for name, each in settings.feature_sets.items()
    }
    for protocol in settings.protocols:
        keys = [
            "folds",
            "preprocessing",
            "cleaning.max_feature_missing",
            *(["published"] if protocol == "published" else []),
        ]
        design = {
            "seed": common["seed"],
            "protocol": protocol,
            "feature_sets": sets,
            **plan.pick(*keys),
            **plan.attributes("demographics"),
        }
        _plan_permutations(plan, specs, design)
        for part in range(settings.folds.jobs):
            specs.add("folds", (plan.name, protocol, part), design | {"part": part})
            for name in (*(settings.models or []), DEMOGRAPHICS_BASELINE):
                model = str(settings.demographics_model) if name == DEMOGRAPHICS_BASELINE else name
                search = {
                    "model": model,
                    "task": task,
                    "metric": settings.tune,
                    "grid": settings.grids.get(model, {}),
                    "seed": common["seed"],
                }
                chosen = [
                    key
                    for key, each in settings.feature_sets.items()
                    if model in (each.models or [model])
                ]
                job = {"name": name, "protocol": protocol, "search": search, "feature_sets": chosen}
                specs.add("fit", (plan.name, protocol, name, part), job, MODELS[model].learner)
                plan.fits.append((protocol, name, part))
    scoring = {
        "classes": task == "classification",
        "headline": settings.headline,
        "models": settings.models,
        "feature_sets": list(sets),
    }
    specs.add("scores", (plan.name,), common | scoring | plan.pick("protocols", "baselines"))
    test = {
        "metric": "auc" if task == "classification" else "mae",
        "stop_after": settings.permutation_test.stop_after,
    }
    specs.add("permutation_tests", (plan.name,), common | test)
    plan.figures["model_scores"] = ["performance"]
    if len(sets) > 2 or (len(sets) > 1 and plan.factors_are_outcomes):
        plan.figures["subsets"] = ["performance"]
    plan.figures["roc" if task == "classification" else "observed_predicted"] = ["predictions"]


def plan_explanations(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    settings = plan.settings
    models = settings.models or []
    learners = [MODELS[model].learner for model in models]
    for method, size, figures in (
        ("importance", "shuffles", ["importance"]),
        ("shap", "shap_rows", ["shap", "dependence"]),
    ):
        for model in plan.among_models(method, getattr(settings, method)):
            job = {
                "method": method,
                "model": model,
                "task": settings.outcome.task,
                "feature_sets": [
                    name for name, each in settings.feature_sets.items() if not each.models
                ],
                "protocol_of": [
                    name for name in settings.protocols for _ in range(settings.folds.jobs)
                ],
            }
            plan.explanations.append(table := f"{method}_{model}")
            specs.add(
                "explain",
                (plan.name, table),
                common | job | plan.pick(f"resamples.{size}"),
                *learners,
            )
            plan.figures |= {f"{figure}_{model}": [table] for figure in figures}
    if "over_people" in settings.baselines:
        job = plan.pick(
            "demographics_model", "folds", "preprocessing", "grids", "tune", "baselines"
        )
        learner = MODELS[str(settings.demographics_model)].learner
        specs.add(
            "person_baselines",
            (plan.name,),
            common | job | plan.attributes("demographics"),
            learner,
        )
        plan.explanations.append("baselines_over_people")
