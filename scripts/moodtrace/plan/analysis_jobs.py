"""The jobs of one analysis. Each gets only the settings that it depends on."""

import csv
from typing import Any

from moodtrace.config.methods import Bayesian
from moodtrace.config.rows import Outcome
from moodtrace.errors import InputError
from moodtrace.figures import FIGURES
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.evidence_jobs import plan_evidence
from moodtrace.plan.model_jobs import plan_explanations, plan_models
from moodtrace.plan.names import (
    check_names,
    requested_coverage,
    resolved_baselines,
    resolved_outcome,
)
from moodtrace.plan.rolling_jobs import plan_rolling
from moodtrace.plan.specs import Specs
from moodtrace.readers.mapping import Scales
from moodtrace.resources import PRESETS
from moodtrace.statistics import STATISTICS
from moodtrace.windows.outcomes import outcome_name

_FACTOR_TABLES = ("items", "halves", "scree", "fits", "loadings", "correlations")


def _plan_statistics(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    for name in plan.settings.statistics or []:
        statistic = STATISTICS[name]
        plan.statistics[statistic.table] = name
        plan.makes(statistic.table, statistic.table)
        attributes = [
            key for key in statistic.settings if key in ("covariates", "demographics", "describe")
        ]
        settings = plan.pick("protocols", *statistic.settings) | plan.attributes(*attributes)
        specs.add(
            "statistic",
            (plan.name, statistic.table),
            common | settings | {"statistic": name},
            statistic.function,
        )
        for figure in statistic.figures:
            plan.figures[figure] = [statistic.table]
    specs.add(
        "impute", (plan.name,), {"seed": common["seed"], **plan.pick("resamples.imputations")}
    )


def _plan_bayesian(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    if bayesian := plan.settings.bayesian:
        own = [bayesian.covariates, bayesian.covariates != Bayesian().covariates]
        covariates = {"bayesian.covariates": own, "covariates": [plan.settings.covariates, True]}
        job = {"seed": common["seed"], "attributes": covariates, **plan.pick("bayesian", "bands")}
        for part in range(bayesian.jobs):
            specs.add("bayes", (plan.name, part), job | {"part": part})
        specs.add("bayes_table", (plan.name,), common | {"jobs": bayesian.jobs})
        plan.makes("bayesian", "bayesian")
        plan.figures["forest"] = ["bayesian"]


def _plan_paper(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    with (PRESETS / f"{plan.settings.preset}.csv").open(encoding="utf-8") as file:
        figures = [row for row in csv.DictReader(file) if row["table"] in plan.tables]
    plan.paper = list(dict.fromkeys(row["table"] for row in figures))
    plan.makes("paper", *["side_by_side"] * bool(plan.paper), notes=False)
    specs.add("paper", (plan.name,), common | {"figures": figures} | plan.pick("protocols"))


def _plan_factors(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    about = {"survey": plan.factor_survey, "cohort": plan.cohort.name}
    specs.add("factors", (plan.name,), common | plan.pick("factors") | about)
    plan.makes("factors", *(f"factor_{name}" for name in _FACTOR_TABLES))
    plan.figures |= {"scree": ["factor_scree"], "loadings": ["factor_loadings"]}


def _plan_figures(plan: AnalysisPlan, specs: Specs) -> None:
    for figure in plan.figures:
        kind, _, subject = (figure, "", "") if figure in FIGURES else figure.partition("_")
        context = {
            "subject": "weighted_forest" if plan.settings.rolling else subject,
            "pooled": plan.pooled_protocols if kind == "roc" else [],
            "classes": plan.settings.outcome.task == "classification",
            "feature_set": plan.settings.claimed_set if kind == "audit" else "",
        }
        job = {"figure": kind, "synthetic": plan.synthetic or kind == "power", "context": context}
        specs.add("figure", (plan.name, figure), job, FIGURES[kind])


def plan_analysis(plan: AnalysisPlan, scales: Scales, specs: Specs, seed: int) -> AnalysisPlan:
    try:
        outcome = resolved_outcome(plan, scales)
        baselines = resolved_baselines(plan, scales)
        check_names(plan)
    except InputError as error:
        raise InputError(f"analyses.{plan.name}: {error}") from None
    settings = plan.settings
    common = {"seed": seed, "synthetic": plan.synthetic}
    rows = {
        "outcome": outcome,
        "baseline_surveys": baselines,
        "requested": requested_coverage(plan),
        **plan.pick("window", "features", "cleaning"),
    }
    if plan.has_windows:
        own = {
            "cohorts": plan.cohort_files(plan.cohorts),
            "own_features": plan.is_own("features"),
            "skip_first": plan.factors_are_outcomes
            and plan.factor_survey == settings.outcome.survey,
            "factors": plan.factors_are_outcomes,
            "by_moment": plan.by_moment,
        }
        specs.add("windows", (plan.name,), rows | own | common)
        plan.makes("windows", "flow", "coverage_differences")
    elif not settings.factors:
        raise InputError(
            f"analyses.{plan.name}: the data have no sensor or daily features, so only `factors` "
            "can be analysed."
        )
    if settings.factors:
        _plan_factors(plan, specs, common)
    if plan.has_windows:
        _plan_statistics(plan, specs, common)
        _plan_bayesian(plan, specs, common)
        if settings.rolling:
            plan_rolling(plan, specs, common)
        elif settings.models:
            plan_models(plan, specs, common | {"outcome_name": outcome_name(Outcome(**outcome))})
            plan_explanations(plan, specs, common)
        plan_evidence(plan, specs, common, rows)
    if settings.preset:
        _plan_paper(plan, specs, common)
    _plan_figures(plan, specs)
    return plan
