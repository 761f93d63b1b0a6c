"""The jobs of an analysis's rolling forecasts."""

from typing import Any

from moodtrace.features import SENSORS
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.model_jobs import CLAIM, SCORE_TABLES, claim_test, plan_permutation_table
from moodtrace.plan.specs import Specs
from moodtrace.windows.selection import named_or_all

_ALWAYS_LOGGING = ("screen", "location", "battery", "light")


def _plan_moments(plan: AnalysisPlan, specs: Specs) -> None:
    cohort, wanted = plan.cohort, plan.settings.features
    declared = list(cohort.declared_before())
    streams = {entry["name"]: entry["stream"] for entry in declared}
    sensors = dict.fromkeys(streams[name] for name in named_or_all(streams, wanted))
    # These show that the phone was sensing while a log was quiet.
    if any(entry["zero_when_quiet"] for entry in declared if entry["stream"] in sensors):
        sensors |= dict.fromkeys(
            entry["stream"] for entry in declared if entry["stream"] in _ALWAYS_LOGGING
        )
    plan.sensor_specs = [
        specs.path("sensor", cohort.name, name, bucket)
        for name in sensors
        for bucket in cohort.buckets["stream", name]
    ]
    job = {
        "survey": plan.settings.outcome.survey,
        "unanswered": "published" in plan.settings.protocols,
        "declared": [entry for entry in declared if entry["stream"] in sensors],
        "sensors": plan.sensor_specs,
        "observed": cohort.observed.model_dump(),
    }
    specs.add("moments", (plan.name,), job, *(SENSORS[name] for name in sensors))


def plan_rolling(plan: AnalysisPlan, specs: Specs, common: dict[str, Any]) -> None:
    settings, rolling = plan.settings, plan.settings.rolling
    assert rolling
    if plan.by_moment:
        _plan_moments(plan, specs)
    fitting = {
        "seed": common["seed"],
        "rolling": rolling.model_dump(exclude={"moderators"}),
        **plan.claimed_set,
    }
    for protocol in settings.protocols:
        for part in range(rolling.jobs):
            specs.add(
                "roll", (plan.name, protocol, part), fitting | {"protocol": protocol, "part": part}
            )
    moderators = {
        "rolling.moderators": [rolling.moderators, rolling.moderators != type(rolling)().moderators]
    }
    scoring = {
        "attributes": moderators,
        "protocol_of": [name for name in settings.protocols for _ in range(rolling.jobs)],
    }
    specs.add("rolling_scores", (plan.name,), common | fitting | scoring | plan.pick("bands"))
    plan.makes("rolling", *SCORE_TABLES, "personal_correlations", "sensitivity", "compliance")
    if settings.headline and settings.permutation_test.claim:
        test = claim_test(plan)
        for part in range(test["permutation_test"]["jobs"] + 1):
            plan.permutations.append(key := ("forecast", CLAIM, part))
            job = fitting | test | {"protocol": "forecast", "part": part}
            specs.add("permute", (plan.name, *key), job, module="permute_rolling")
    plan_permutation_table(plan, specs, common)
    plan.figures |= {
        "model_scores": ["performance"],
        "observed_predicted": ["predictions"],
        "time_courses": ["predictions"],
        "personal_forest": ["personal_correlations", "performance"],
    }
