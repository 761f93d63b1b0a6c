"""The jobs of one analysis. Each gets only the settings that it depends on."""

import csv
from dataclasses import dataclass, field
from typing import Any

from moodtrace.config.analysis import Analysis
from moodtrace.config.load import preset_settings
from moodtrace.errors import InputError, suggestion
from moodtrace.features import SENSORS, load_sensor
from moodtrace.figures import FIGURES
from moodtrace.models import DEMOGRAPHICS_BASELINE, MODELS
from moodtrace.plan.cohorts import CohortPlan
from moodtrace.plan.specs import Specs
from moodtrace.readers.mapping import Scales
from moodtrace.resources import PRESETS
from moodtrace.statistics import STATISTICS
from moodtrace.windows.attributes import attribute_name, chosen_attributes, people_frame

MODEL_TABLES = ("performance", "predictions", "folds", "comparisons")


@dataclass
class AnalysisPlan:
    name: str
    settings: Analysis
    cohort: CohortPlan
    results: str
    work: str
    statistics: dict[str, str] = field(default_factory=dict)
    """By table, the statistic that makes it."""
    fits: list[tuple[str, str, int]] = field(default_factory=list)
    """The protocol, model and part of each job that fits."""
    explanations: list[str] = field(default_factory=list)
    """Further tables about the models."""
    paper: list[str] = field(default_factory=list)
    """The tables that the preset's paper is compared with."""
    figures: dict[str, list[str]] = field(default_factory=dict)
    """By figure, the tables that it draws from."""

    def is_own(self, key: str) -> bool:
        """The user set it, so what it names must exist; a default or a preset takes what there is."""
        preset = preset_settings(self.settings.preset) if self.settings.preset else {}
        return bool(
            getattr(self.settings, key) != preset.get(key, Analysis.model_fields[key].default)
        )

    def pick(self, *keys: str) -> dict[str, Any]:
        """Settings by name; `a.b` takes one entry of a group."""
        everything = self.settings.model_dump(mode="json")
        picked: dict[str, Any] = {}
        for group, _, key in (key.partition(".") for key in keys):
            picked[group] = (
                picked.get(group, {}) | {key: everything[group][key]} if key else everything[group]
            )
        return picked

    def attributes(self, *keys: str) -> dict[str, Any]:
        wanted = {key: [getattr(self.settings, key), self.is_own(key)] for key in keys}
        return {"attributes": wanted, "bands": self.settings.bands}

    def table(self, name: str) -> str:
        return f"{self.results}/tables/{name}.csv"

    @property
    def tables(self) -> list[str]:
        models = [*MODEL_TABLES, *self.explanations] if self.fits else []
        return ["flow", *self.statistics, *models, *(["side_by_side"] if self.paper else [])]

    def fold_files(self, suffix: str = "") -> list[str]:
        parts = range(1 if suffix else self.settings.folds.jobs)
        return [
            f"{self.work}/folds/{protocol}/{part}{suffix}.pickle"
            for protocol in self.settings.protocols
            for part in parts
        ]

    @property
    def notes(self) -> list[str]:
        steps = ["windows", *self.statistics, *(["models"] if self.fits else [])]
        return [f"{self.work}/notes/{step}.json" for step in steps]

    def fit_files(self, model: str | None = None) -> list[str]:
        return [
            f"{self.work}/fits/{protocol}/{name}/{part}.pickle"
            for protocol, name, part in self.fits
            if model in (None, name)
        ]


def _outcome(plan: AnalysisPlan, scales: Scales) -> dict[str, Any]:
    """The outcome's settings, with its score and cut-off spelled out."""
    outcome, cohort = plan.settings.outcome, plan.cohort
    score, cutoff, named = outcome.score, outcome.cutoff, {}
    if outcome.survey:
        if outcome.survey not in scales:
            hint = suggestion(outcome.survey, scales)
            raise InputError(
                f"outcome.survey: unknown survey '{outcome.survey}'.{hint} Others are defined under `surveys`."
            )
        if outcome.survey not in (found := cohort.names("survey")):
            where = (
                "Add it to simulate.surveys."
                if cohort.synthetic
                else f"The data have: {', '.join(found) or 'no survey'}."
            )
            raise InputError(
                f"outcome.survey: no file of {outcome.survey} (such as {outcome.survey}.csv) was found. {where}"
            )
        parts = scales[outcome.survey].parts
        score = score or next(iter(parts))
        if score not in parts:
            raise InputError(
                f"outcome.score: {outcome.survey} has no '{score}'.{suggestion(score, parts)}"
            )
        named = scales[outcome.survey].cutoffs if score == next(iter(parts)) else {}
    if isinstance(cutoff, str | bool | list | dict) or cutoff != cutoff:
        if str(cutoff) not in named:
            raise InputError(
                f"outcome.cutoff: '{cutoff}' is not a number or a named cut-off.{suggestion(str(cutoff), named)}"
            )
        cutoff = named[str(cutoff)]
    return outcome.model_dump() | {"score": score, "cutoff": cutoff}


def _check_names(plan: AnalysisPlan) -> None:
    settings, cohort = plan.settings, plan.cohort
    ready_made = cohort.names("daily")
    present = [
        name for entry in cohort.declared() for name in (entry["stream"], entry["name"])
    ] + ready_made
    possible = [
        name
        for sensor in SENSORS
        for name in (sensor, *(each.name for each in load_sensor(sensor).features))
    ]
    in_sets = [
        name for each in settings.feature_sets.values() for name in (*each.only, *each.without)
    ]
    named = {
        "features": settings.features,
        "feature_sets": in_sets,
        "window": list(settings.window.skip_days_from),
    }
    for key, names in named.items():
        for name in (
            names if settings.preset is None or (key == "features" and plan.is_own(key)) else []
        ):
            if name not in present and not name.startswith(
                tuple(f"{stream}_" for stream in ready_made)
            ):
                if name in possible:
                    raise InputError(
                        f"{key}: no file gives '{name}'. The data have: {', '.join(cohort.sensors + ready_made)}."
                    )
                raise InputError(
                    f"{key}: unknown stream or feature '{name}'.{suggestion(name, present)}"
                )
    if cohort.inventory:
        people = people_frame(cohort.inventory.attributes)
        for key in ("covariates", "demographics", "describe"):
            chosen_attributes(
                people, getattr(settings, key), settings.bands, key, required=plan.is_own(key)
            )
        if settings.outcome.column:
            attribute_name(settings.outcome.column, people, "outcome.column")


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


def _plan_models(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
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
    plan.figures["model_scores"] = ["performance"]
    plan.figures["roc" if task == "classification" else "observed_predicted"] = ["predictions"]


def _plan_explanations(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    settings = plan.settings
    models = settings.models or []
    learners = [MODELS[model].learner for model in models]
    for method, size, figures in (
        ("importance", "shuffles", ["importance"]),
        ("shap", "shap_rows", ["shap", "dependence"]),
    ):
        for model in getattr(settings, method):
            if model not in (*models, "selected"):
                if plan.is_own(method):
                    raise InputError(
                        f"analyses.{plan.name}: {method}: '{model}' is not among the models."
                    )
                continue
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


def _plan_paper(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    with (PRESETS / f"{plan.settings.preset}.csv").open(encoding="utf-8") as file:
        figures = [row for row in csv.DictReader(file) if row["table"] in plan.tables]
    plan.paper = list(dict.fromkeys(row["table"] for row in figures))
    specs.add("paper", (plan.name,), common | {"figures": figures} | plan.pick("protocols"))


def plan_analysis(plan: AnalysisPlan, scales: Scales, specs: Specs, seed: int) -> AnalysisPlan:
    try:
        outcome = _outcome(plan, scales)
        _check_names(plan)
    except InputError as error:
        raise InputError(f"analyses.{plan.name}: {error}") from None
    settings = plan.settings
    common = {"seed": seed, "synthetic": plan.cohort.synthetic}
    windows = {
        "outcome": outcome,
        "own_features": plan.is_own("features"),
        **plan.pick("window", "features", "cleaning"),
    }
    specs.add("windows", (plan.name,), windows | {"synthetic": plan.cohort.synthetic})
    _plan_statistics(plan, specs, common)
    if settings.models:
        _plan_models(plan, specs, common)
        _plan_explanations(plan, specs, common)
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
