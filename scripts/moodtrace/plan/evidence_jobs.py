"""The jobs that ask how far an analysis's scores can be trusted, and what they would be worth."""

from typing import Any

from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.model_jobs import design_settings, learners_of, models_by_set
from moodtrace.plan.specs import Specs

AUDIT_TABLES = ("audit", "audit_verdict", "suspect_predictors")
USEFULNESS_TABLES = (
    "calibration",
    "calibration_curves",
    "decision_curves",
    "subgroups",
    "added_value",
)
EXTERNAL_TABLES = tuple(
    f"external_{name}" for name in ("performance", "comparisons", "predictions", "flow", "shift")
)
_FITTING = (
    "folds",
    "preprocessing",
    "cleaning.max_feature_missing",
    "grids",
    "tune",
    "demographics_model",
)


def _plan_audit(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    job = (
        plan.pick("published", "resamples.swaps")
        | plan.attributes("demographics")
        | plan.claimed_set
    )
    specs.add(
        "audit",
        (plan.name,),
        common
        | job
        | {
            "stacks": plan.stacks,
            "forecasts": plan.by_moment or plan.settings.window.precedes_outcome,
        },
        *learners_of(["random_forest"]),
    )
    plan.makes("audit", *AUDIT_TABLES)
    plan.figures = {
        "audit": ["audit", "audit_verdict", *["performance"] * ("performance" in plan.tables)]
    } | plan.figures


def _plan_usefulness(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    settings = plan.settings
    about = {
        "headline": None if settings.rolling else settings.headline,
        "pooled": settings.protocols if settings.rolling else plan.pooled_protocols,
    }
    job = (
        about
        | plan.pick(*_FITTING)
        | plan.attributes("demographics", "subgroups")
        | plan.claimed_set
    )
    specs.add("usefulness", (plan.name,), common | job, *learners_of([settings.demographics_model]))
    plan.makes("usefulness", *USEFULNESS_TABLES, notes=False)
    if settings.outcome.task == "classification":
        plan.figures |= {
            "calibration": ["calibration_curves", "calibration"],
            "decision_curves": ["decision_curves"],
        }
    plan.figures["subgroups"] = ["subgroups"]


def _plan_external(
    plan: AnalysisPlan, specs: Specs, common: dict[str, Any], rows: dict[str, Any]
) -> None:
    settings = plan.settings
    models = models_by_set(plan)[settings.claimed_set]
    job = plan.pick(*_FITTING) | rows | plan.attributes("demographics") | plan.claimed_set
    job["attributes"].pop("folds.leave_out", None)
    job |= {"models": models, "cohorts": plan.cohort_files(plan.external)}
    specs.add(
        "external", (plan.name,), common | job, *learners_of([*models, settings.demographics_model])
    )
    plan.makes("external", *EXTERNAL_TABLES)
    plan.figures |= {
        "external_scores": ["external_performance"],
        "external_shift": ["external_shift"],
    }


def _plan_planning(
    plan: AnalysisPlan, specs: Specs, common: dict[str, Any], rows: dict[str, Any]
) -> None:
    settings, planning = plan.settings, plan.settings.planning
    assert planning
    model = models_by_set(plan)[settings.claimed_set][0]
    design = design_settings(plan, settings.headline or "participant", common["seed"])
    design["feature_sets"] = {settings.claimed_set: design["feature_sets"][settings.claimed_set]}
    job = design | rows | plan.pick("grids", "tune", "planning.shares", "planning.days")
    job |= {"model": model, "cohorts": plan.cohort_files(plan.cohorts)}
    specs.add("curves", (plan.name,), common | job, *learners_of([model]))
    plan.makes("curves", "learning_curves")
    plan.figures["learning_curves"] = ["learning_curves"]
    if planning.power:
        job = {
            "power": planning.power.model_dump(),
            "classes": settings.outcome.task == "classification",
        }
        specs.add(
            "power", (plan.name,), common | job | {"synthetic": True}, *learners_of(["logistic"])
        )
        plan.makes("power", "power", notes=False)
        plan.figures["power"] = ["power"]


def plan_evidence(
    plan: AnalysisPlan, specs: Specs, common: dict[str, Any], rows: dict[str, Any]
) -> None:
    """`rows` has the settings by which the analysis's rows are made."""
    settings = plan.settings
    if settings.audit:
        _plan_audit(plan, specs, common)
    if "predictions" in plan.tables:
        _plan_usefulness(plan, specs, common)
    if settings.folds.leave_out not in (None, "participant"):
        specs.add("shift", (plan.name,), common | plan.attributes("demographics"))
        plan.makes("shift", "feature_shift", notes=False)
        plan.figures["feature_shift"] = ["feature_shift"]
    if plan.external:
        _plan_external(plan, specs, common, rows)
    if settings.planning:
        _plan_planning(plan, specs, common, rows)
