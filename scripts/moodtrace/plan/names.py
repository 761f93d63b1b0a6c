"""Checking that what an analysis names is in its cohort, before any job runs."""

from typing import Any

from moodtrace.config.analysis import Analysis
from moodtrace.config.load import preset_settings
from moodtrace.errors import InputError, suggestion
from moodtrace.features import SENSORS, load_sensor
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.cohorts import CohortPlan
from moodtrace.readers.mapping import Scales
from moodtrace.windows.attributes import attribute_name, chosen_attributes, people_frame


def resolved_outcome(plan: AnalysisPlan, scales: Scales) -> dict[str, Any]:
    """The outcome's settings, with its score and cut-off spelled out."""
    outcome, cohort = plan.settings.outcome, plan.cohort
    score, cutoff, named = outcome.score, outcome.cutoff, {}
    if outcome.survey:
        if outcome.survey not in scales:
            hint = suggestion(outcome.survey, scales)
            raise InputError(
                f"outcome.survey: unknown survey '{outcome.survey}'.{hint} Others are defined "
                "under `surveys`."
            )
        if outcome.survey not in (found := cohort.names("survey")):
            where = (
                "Add it to simulate.surveys."
                if cohort.synthetic
                else f"The data have: {', '.join(found) or 'no survey'}."
            )
            raise InputError(
                f"outcome.survey: no file of {outcome.survey} (such as {outcome.survey}.csv) was "
                f"found. {where}"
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
                f"outcome.cutoff: '{cutoff}' is not a number or a named "
                f"cut-off.{suggestion(str(cutoff), named)}"
            )
        cutoff = named[str(cutoff)]
    return outcome.model_dump() | {"score": score, "cutoff": cutoff}


def _named_features(settings: Analysis) -> dict[str, list[str]]:
    sets = settings.feature_sets.values()
    return {
        "features": settings.features,
        "feature_sets": [name for each in sets for name in (*each.only, *each.without)],
        "window": settings.window.skip_features,
        "bayesian": settings.bayesian.features if settings.bayesian else [],
    }


def _check_feature(name: str, setting: str, cohort: CohortPlan) -> None:
    ready_made = cohort.names("daily")
    present = [entry[key] for entry in cohort.declared() for key in ("stream", "name")] + ready_made
    # Ready-made features are known only once their files are read.
    if name in present or any(name.startswith(f"{stream}_") for stream in ready_made):
        return
    features = (feature.name for sensor in SENSORS for feature in load_sensor(sensor).features)
    if name in SENSORS or name in features:
        found = ", ".join(cohort.sensors + ready_made)
        raise InputError(f"{setting}: no file gives '{name}'. The data have: {found}.")
    raise InputError(f"{setting}: unknown stream or feature '{name}'.{suggestion(name, present)}")


def check_names(plan: AnalysisPlan) -> None:
    """What only the preset names may be absent: a preset takes what there is."""
    settings = plan.settings
    preset = (
        _named_features(Analysis.model_validate(preset_settings(settings.preset)))
        if settings.preset
        else {}
    )
    for setting, names in _named_features(settings).items():
        for name in names:
            if name not in preset.get(setting, []) or (
                setting == "features" and plan.is_own(setting)
            ):
                _check_feature(name, setting, plan.cohort)
    if plan.cohort.inventory:
        people = people_frame(plan.cohort.inventory.attributes)
        for key in ("covariates", "demographics", "describe"):
            chosen_attributes(
                people, getattr(settings, key), settings.bands, key, required=plan.is_own(key)
            )
        if settings.outcome.column:
            attribute_name(settings.outcome.column, people, "outcome.column")
