"""The jobs that fit, test and explain an analysis's models."""

from collections.abc import Iterable
from typing import Any

from moodtrace.config.load import preset_settings
from moodtrace.errors import InputError
from moodtrace.models import DEMOGRAPHICS_BASELINES, model_entry
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.specs import Specs

CLAIM = "claim"
SCORE_TABLES = (
    "performance",
    "predictions",
    "folds",
    "comparisons",
    "paired_differences",
    "feature_sets",
)


def claim_test(plan: AnalysisPlan) -> dict[str, Any]:
    """Stopping once p must exceed 0.05 costs nothing in power."""
    most = plan.settings.permutation_test.claim
    test = {
        "most": most,
        "stop_after": min((most + 1) // 20, 10),
        "jobs": max(plan.settings.permutation_test.jobs, 2),
    }
    return {"permutation_test": test, "model": "selected", "primary": True}


def plan_permutation_table(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    metric = "auc" if plan.settings.outcome.task == "classification" else "mae"
    if plan.permutations:
        specs.add(
            "permutation_tests",
            (plan.name,),
            common | {"metric": metric, "parts": plan.permutations},
        )
        plan.makes("permutation_tests", "permutation_tests", notes=False)


def _plan_permutations(plan: AnalysisPlan, specs: Specs, design: dict[str, Any]) -> None:
    settings, tests = plan.settings, {}
    if design["protocol"] == settings.headline and settings.permutation_test.claim:
        claimed = {settings.claimed_set: design["feature_sets"][settings.claimed_set]}
        # The other sets follow in case the data have no feature of the claimed one.
        about = {
            "models": models_by_set(plan)[settings.claimed_set],
            "feature_sets": claimed | design["feature_sets"],
        }
        tests[CLAIM] = claim_test(plan) | about
    for model in plan.among_models("permutation_test", settings.permutation_test.models):
        test = plan.pick(
            "permutation_test.most", "permutation_test.stop_after", "permutation_test.jobs"
        )
        tests[model] = test | {
            "model": model,
            "models": settings.models if model == "selected" else [model],
            "primary": False,
        }
    for name, test in tests.items():
        grids = {model: grid for model, grid in settings.grids.items() if model in test["models"]}
        for part in range(test["permutation_test"]["jobs"] + 1):
            key = design["protocol"], name, part
            job = design | test | plan.pick("tune") | {"grids": grids, "part": part}
            specs.add("permute", (plan.name, *key), job, *learners_of(test["models"]))
            plan.permutations.append(key)


def learners_of(models: Iterable[str | None]) -> list[str]:
    return [model_entry(str(model)).learner for model in models]


def design_settings(plan: AnalysisPlan, protocol: str, seed: int) -> dict[str, Any]:
    """What `steps.designs` takes."""
    keys = [
        "folds",
        "preprocessing",
        "cleaning.max_feature_missing",
        *["published"] * (protocol == "published"),
    ]
    sets = {
        name: each.model_dump(exclude={"models"})
        for name, each in plan.settings.feature_sets.items()
    }
    return {
        "seed": seed,
        "protocol": protocol,
        "feature_sets": sets,
        **plan.pick(*keys),
        **plan.attributes("demographics"),
    }


def models_by_set(plan: AnalysisPlan) -> dict[str, list[str]]:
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
    sets, models_of = list(settings.feature_sets), models_by_set(plan)
    for protocol in settings.protocols:
        design = design_settings(plan, protocol, common["seed"])
        _plan_permutations(plan, specs, design | {"outcome_name": common["outcome_name"]})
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
                specs.add("fit", (plan.name, protocol, name, part), job, *learners_of([model]))
                plan.fits.append((protocol, name, part))
    scoring = {
        "classes": task == "classification",
        "headline": settings.headline,
        "models": settings.models,
        "feature_sets": sets,
        "primary_set": settings.claimed_set,
        "fits": plan.fits,
    }
    specs.add("scores", (plan.name,), common | scoring | plan.pick("protocols", "baselines"))
    plan.makes("models", *SCORE_TABLES, "confusion")
    plan_permutation_table(plan, specs, common)
    plan.figures["model_scores"] = ["performance"]
    if len(sets) > 2 or (len(sets) > 1 and plan.factors_are_outcomes):
        plan.figures["subsets"] = ["performance"]
    plan.figures["roc" if task == "classification" else "observed_predicted"] = ["predictions"]


def plan_explanations(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    settings = plan.settings
    models = settings.models or []
    learners = learners_of(models)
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
            table = f"{method}_{model}"
            plan.makes(table, table, notes=False)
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
        specs.add(
            "person_baselines",
            (plan.name,),
            common | job | plan.attributes("demographics"),
            *learners_of([settings.demographics_model]),
        )
        plan.makes("person_baselines", "baselines_over_people", notes=False)
