"""The jobs that fit, test and explain an analysis's models."""

from typing import Any

from moodtrace.config.load import preset_settings
from moodtrace.errors import InputError
from moodtrace.models import DEMOGRAPHICS_BASELINES, MODELS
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


def _models_by_set(plan: AnalysisPlan) -> dict[str, list[str]]:
    """A preset's set whose own models the user has left out takes the user's."""
    models, sets = plan.settings.models or [], plan.settings.feature_sets
    preset = preset_settings(plan.settings.preset) if plan.settings.preset else {}
    for name, each in sets.items():
        listed = (preset.get("feature_sets", {}).get(name) or {}).get("models", [])
        if absent := [model for model in each.models if model not in (*models, *listed)]:
            raise InputError(
                f"analyses.{plan.name}: feature_sets.{name}: '{absent[0]}' is not among the models."
            )
    return {
        name: [model for model in models if model in each.models] or models
        for name, each in sets.items()
    }


def _fitted(plan: AnalysisPlan, protocol: str) -> dict[str, str]:
    """By its name in the tables, each model to fit."""
    settings, (usual, flexible) = plan.settings, DEMOGRAPHICS_BASELINES
    fitted = {model: model for model in settings.models or []} | {
        usual: str(settings.demographics_model)
    }
    # Otherwise a curve in age alone could be credited to the features beside it.
    if protocol == settings.headline and settings.feature_sets[settings.claimed_set].demographics:
        fitted[flexible] = "random_forest"
    return fitted


def plan_models(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    settings, task = plan.settings, plan.settings.outcome.task
    sets = {
        name: each.model_dump(exclude={"models"}) for name, each in settings.feature_sets.items()
    }
    models_of = _models_by_set(plan)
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
            for name, model in _fitted(plan, protocol).items():
                search = {
                    "model": model,
                    "task": task,
                    "metric": settings.tune,
                    "grid": settings.grids.get(model, {}),
                    "seed": common["seed"],
                }
                chosen = [key for key, models in models_of.items() if model in models]
                job = {"name": name, "protocol": protocol, "search": search, "feature_sets": chosen}
                specs.add("fit", (plan.name, protocol, name, part), job, MODELS[model].learner)
                plan.fits.append((protocol, name, part))
    scoring = {
        "classes": task == "classification",
        "headline": settings.headline,
        "models": settings.models,
        "feature_sets": list(sets),
        "primary_set": settings.claimed_set,
        "fits": plan.fits,
    }
    specs.add("scores", (plan.name,), common | scoring | plan.pick("protocols", "baselines"))
    test = {
        "metric": "auc" if task == "classification" else "mae",
        "stop_after": settings.permutation_test.stop_after,
        "parts": plan.permutations,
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
