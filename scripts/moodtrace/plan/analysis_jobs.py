"""The jobs of one analysis. Each gets only the settings that it depends on."""

import csv
from typing import Any

from moodtrace.config.analysis import Bayesian
from moodtrace.errors import InputError
from moodtrace.figures import FIGURES
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.model_jobs import plan_explanations, plan_models
from moodtrace.plan.names import check_names, resolved_outcome
from moodtrace.plan.specs import Specs
from moodtrace.readers.mapping import Scales
from moodtrace.resources import PRESETS
from moodtrace.statistics import STATISTICS


def _plan_statistics(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    for name in plan.settings.statistics or []:
        statistic = STATISTICS[name]
        plan.statistics[statistic.table] = name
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
        plan.figures["forest"] = ["bayesian"]


def _plan_paper(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    with (PRESETS / f"{plan.settings.preset}.csv").open(encoding="utf-8") as file:
        figures = [row for row in csv.DictReader(file) if row["table"] in plan.tables]
    plan.paper = list(dict.fromkeys(row["table"] for row in figures))
    specs.add("paper", (plan.name,), common | {"figures": figures} | plan.pick("protocols"))


def plan_analysis(plan: AnalysisPlan, scales: Scales, specs: Specs, seed: int) -> AnalysisPlan:
    try:
        outcome = resolved_outcome(plan, scales)
        check_names(plan)
    except InputError as error:
        raise InputError(f"analyses.{plan.name}: {error}") from None
    settings = plan.settings
    common = {"seed": seed, "synthetic": plan.cohort.synthetic}
    windows = {
        "outcome": outcome,
        "own_features": plan.is_own("features"),
        **plan.pick("window", "features", "cleaning"),
    }
    if settings.factors:
        specs.add(
            "factors",
            (plan.name,),
            common
            | plan.pick("factors")
            | {"survey": plan.factor_survey, "cohort": plan.cohort.name},
        )
        plan.figures |= {"scree": ["factor_scree"], "loadings": ["factor_loadings"]}
    if plan.has_windows:
        skip_first = plan.factors_are_outcomes and plan.factor_survey == settings.outcome.survey
        specs.add(
            "windows",
            (plan.name,),
            windows
            | {
                "synthetic": plan.cohort.synthetic,
                "skip_first": skip_first,
                "cohort": plan.cohort.name,
                "factors": plan.factors_are_outcomes,
            },
        )
        _plan_statistics(plan, specs, common)
        _plan_bayesian(plan, specs, common)
    elif not settings.factors:
        raise InputError(
            f"analyses.{plan.name}: the data have no sensor or daily features, so only `factors` "
            "can be analysed."
        )
    if settings.models and plan.has_windows:
        plan_models(plan, specs, common)
        plan_explanations(plan, specs, common)
    if settings.preset:
        _plan_paper(plan, specs, common)
    in_time = ["published"] if settings.published.split != "rows" else []
    for figure in plan.figures:
        kind, _, subject = (figure, "", "") if figure in FIGURES else figure.partition("_")
        context = {
            "subject": subject,
            "in_time": in_time if kind == "roc" else [],
            "classes": settings.outcome.task == "classification",
        }
        specs.add(
            "figure",
            (plan.name, figure),
            {"figure": kind, "synthetic": plan.cohort.synthetic, "context": context},
            FIGURES[kind],
        )
    return plan
