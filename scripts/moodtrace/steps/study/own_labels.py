"""Checking that each of the user's labels is for something that the study has."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

import pandas as pd

from moodtrace.config.labels import OwnLabels
from moodtrace.errors import InputError, raise_all, suggestion
from moodtrace.features.variants import SENSING
from moodtrace.labels import NOT_KNOWN
from moodtrace.labels.vocabulary import BASELINES, METRICS, OTHER_MODELS, PROTOCOLS
from moodtrace.models import MODELS
from moodtrace.readers.discovery.attributes import as_code, as_word
from moodtrace.readers.text.cells import DOUBT, snake_case
from moodtrace.windows.attributes import GENDERS, attribute_key, chosen_attributes, people_frame
from moodtrace.windows.outcomes import class_names
from moodtrace.windows.pooling import pooled_names

if TYPE_CHECKING:
    from moodtrace.steps.study.plan import Plan


def _features(plan: "Plan", given: Collection[str]) -> list[str]:
    """Ready-made ones are known only once their files are read."""
    cohorts = plan.cohorts.values()
    names = [
        each.feature.name for own in cohorts for each in own.declared() + own.declared_before()
    ]
    windows = [each.settings.window for each in plan.analyses.values()]
    pooled = [each for name in names for at in windows for each in pooled_names(name, at).values()]
    ready_made = tuple(f"{name}_" for own in cohorts for name in own.names("daily"))
    return [*names, *pooled, *(name for name in given if name.startswith(ready_made))]


def _outcomes(plan: "Plan", given: Collection[str]) -> list[str]:
    surveys = [name for each in plan.cohorts.values() for name in each.names("survey")]
    scales = [(name, plan.scales[name]) for name in surveys if name in plan.scales]
    analyses = plan.analyses.values()
    factors = any(each.settings.factors for each in analyses)
    return [
        *surveys,
        *(f"{name}_{part}" for name, scale in scales for part in scale.subscales),
        *(each.outcome_name for each in analyses),
        *(name for name in given if factors and re.fullmatch(r"factor_[1-9]\d*", name)),
    ]


def _people(plan: "Plan") -> list[pd.DataFrame] | None:
    """None if a cohort's table is yet to be simulated."""
    inventories = [each.inventory for each in plan.cohorts.values()]
    if not all(inventories):
        return None
    return [people_frame(each.attributes) for each in inventories if each]


def _made_columns(plan: "Plan") -> dict[str, list[str]]:
    """Those that the run adds to the participant table, with their levels."""
    made = {"cohort": list(plan.cohorts)} if plan.names_cohorts else {}
    for analysis in plan.analyses.values():
        for name, (_, cutoffs) in analysis.baseline_surveys.items():
            made |= {name: [], f"{name}_level": [*cutoffs, *(f"under {each}" for each in cutoffs)]}
    return made


def _levels(plan: "Plan", tables: list[pd.DataFrame], column: str) -> Iterator[str]:
    """Under any analysis's bands. An amount has none, unless it has only two values."""
    analyses = plan.analyses.values()
    classed = any(
        snake_case(each.outcome.column or "") == column
        and (each.outcome.positive or each.outcome.classes)
        for each in analyses
    )
    for people in (each for each in tables if column in each):
        for bands in ({}, *(each.settings.bands for each in analyses if each.settings.bands)):
            found = chosen_attributes(
                people, [column], bands, "labels.levels", required=True, described=True
            )
            values = found.iloc[:, 0].dropna()
            if not pd.api.types.is_numeric_dtype(values):
                yield from sorted(values.unique())
            elif classed or values.nunique() <= 2:
                yield from map(as_code, sorted(values.unique()))


def _problems(place: str, given: Mapping[str, str], known: Collection[str]) -> Iterator[str]:
    for name in given:
        if name not in known:
            yield f"labels.{place}: the study has no '{name}'.{suggestion(name, known)}"


def _doubled(place: str, given: Mapping[str, str]) -> Iterator[str]:
    first: dict[str, str] = {}
    for name, label in given.items():
        if (other := first.setdefault(label.casefold(), name)) != name:
            yield f"labels.{place}: '{other}' and '{name}' are both called '{label}'."


def _as_in_results(plan: "Plan", tables: list[pd.DataFrame] | None) -> OwnLabels:
    """The participant table's headings and values are tidied when it is read, so these are too."""
    own, present = plan.study.labels, {name for each in tables or [] for name in each}

    def column(name: str) -> str:
        return attribute_key(name, present)

    def level(of: str, value: str) -> str:
        word = value if of == "cohort" else as_word(value)
        return GENDERS.get(word, word) if of in ("gender", "sex") else word

    columns = {column(name): label for name, label in own.columns.items()}
    levels = {
        column(name): {level(column(name), value): label for value, label in labels.items()}
        for name, labels in own.levels.items()
    }
    return own.model_copy(update={"columns": columns, "levels": levels})


def _of_people(plan: "Plan", own: OwnLabels, tables: list[pd.DataFrame]) -> Iterator[str]:
    made = _made_columns(plan)
    columns = [*made, *(name for each in tables for name in each if not name.startswith(DOUBT))]
    yield from _problems("columns", own.columns, columns)
    yield from _problems("levels", dict.fromkeys(own.levels, ""), columns)
    for column in (name for name in own.levels if name in columns):
        if known := [*made.get(column, []), *_levels(plan, tables, column)]:
            yield from _problems(f"levels.{column}", own.levels[column], [*known, NOT_KNOWN])
        else:
            yield (
                f"labels.levels.{column}: this column is analysed as an amount, so it has no "
                "levels. To make its codes categories, give them `values` under `participants`."
            )


def _of_classes(plan: "Plan", own: OwnLabels) -> Iterator[str]:
    yield from _problems("classes", dict.fromkeys(own.classes, ""), plan.analyses)
    for name in (each for each in own.classes if each in plan.analyses):
        if not (outcome := plan.analyses[name].outcome).has_classes:
            yield f"labels.classes.{name}: the outcome of this analysis has no classes."
        else:
            known = class_names(outcome) or ["positive", "negative"]
            yield from _problems(f"classes.{name}", own.classes[name], known)


def checked_labels(plan: "Plan") -> OwnLabels:
    """The user's labels, under the names that the results use."""
    given, settings = plan.study.labels, [each.settings for each in plan.analyses.values()]
    if given == OwnLabels():
        return given
    tables = _people(plan) if given.columns or given.levels else None
    own, cohorts = _as_in_results(plan, tables), plan.cohorts.values()
    imported = (name for each in settings for name in (*(each.models or []), each.primary_model))
    known: dict[str, Collection[str]] = {
        "features": _features(plan, own.features),
        "outcomes": _outcomes(plan, own.outcomes),
        "analyses": plan.analyses,
        "cohorts": plan.cohorts,
        "feature_sets": [name for each in settings for name in each.feature_sets],
        "streams": [SENSING, *(name for each in cohorts for _, name in each.feature_keys)],
        "segments": plan.study.time.segments,
        "models": [*MODELS, *OTHER_MODELS, *BASELINES, *imported],
        "protocols": PROTOCOLS,
        "metrics": METRICS,
    }
    problems = [each for kind in known for each in _problems(kind, getattr(own, kind), known[kind])]
    problems += _of_classes(plan, own)
    for kind, labels in own:
        nested = kind in ("levels", "classes")
        for place, each in labels.items() if nested else [("", labels)]:
            problems += _doubled(f"{kind}.{place}" if nested else kind, each)
    try:
        problems += _of_people(plan, own, tables) if tables is not None else []
    except InputError as error:
        problems += error.problems
    raise_all(problems)
    return own
