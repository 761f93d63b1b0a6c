"""What follows for analyses from tables that have one row a person and no date."""

from typing import Any

from moodtrace.config.sources import NO_DATE, Source, TableSettings
from moodtrace.config.study import Study
from moodtrace.errors import InputError


def _undated_input(study: Study, name: str) -> str | None:
    analysis = study.analyses[name]
    for cohort in (*study.cohorts_of(name), *analysis.external):
        for entry in (entry for source in study.sources[cohort] for entry in source.tables):
            if entry.dated == NO_DATE and entry.survey == analysis.outcome.survey:
                return entry.survey
            own = (f"{entry.per_person}_", "*")
            named = any(f"{feature}_".startswith(own) for feature in analysis.features)
            if entry.per_person and (named or not analysis.features):
                return entry.per_person
    return None


def _has_no_days(sources: list[Source]) -> bool:
    entries = [entry for source in sources for entry in source.tables]
    only_tables = all(source.format == "table" for source in sources)
    return only_tables and not any(entry.stream or entry.daily for entry in entries)


def whole_study_windows(study: Study, given: dict[str, Any]) -> dict[str, Any]:
    """The settings to add to those `given`: nothing lies before or after a row with no date."""
    changed = {}
    for name, analysis in study.analyses.items():
        if not (table := _undated_input(study, name)):
            continue
        own = given["analyses"][name].get("window", {})
        if analysis.window.span != "study" and own.keys() & {"span", "days"}:
            raise InputError(
                f"analyses.{name}.window: {table} has no dates, so the window must be the whole "
                "study. Set `span: study`."
            )
        window: dict[str, Any] = {"span": "study"}
        if all(_has_no_days(study.sources[cohort]) for cohort in study.cohorts_of(name)):
            window["min_days"] = 1
        changed[name] = {"window": window}
    return {"analyses": changed} if changed else {}


def _source_without(source: Source, outcomes: list[str]) -> Source:
    titles = outcomes + [
        title
        for table in source.participants
        for name, title in table.columns.items()
        if name.lower() in outcomes
    ]

    def narrowed(entry: TableSettings) -> TableSettings:
        if not (titles and (entry.per_person or entry.daily)):
            return entry
        return entry.model_copy(update={"ignore": [*entry.ignore, *titles]})

    return source.model_copy(update={"tables": list(map(narrowed, source.tables))})


def without_outcomes_as_features(study: Study) -> Study:
    """A table of ready-made features often holds the diagnosis too, which would predict itself."""
    columns = (analysis.outcome.column for analysis in study.analyses.values())
    outcomes = sorted({column.lower() for column in columns if column})
    if not outcomes:
        return study
    cohorts = {
        name: [_source_without(source, outcomes) for source in sources]
        for name, sources in study.sources.items()
    }
    own = {"cohorts": cohorts} if study.cohorts else {"data": next(iter(cohorts.values()))}
    return study.model_copy(update=own)
