"""The jobs that speak of the whole study: its joined tables, its report and its provenance."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from moodtrace.config.study import Study
from moodtrace.features import load_sensor
from moodtrace.figures import FIGURES
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.cohorts import CohortPlan
from moodtrace.plan.names import resolved_outcome
from moodtrace.plan.specs import Specs
from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.readers.discovery.enrolment import participant_tables
from moodtrace.readers.discovery.patterns import Finder
from moodtrace.readers.mapping import Scales

QUALITY_FIGURES = ("coverage", "coverage_by_person")
Cohorts = Mapping[str, CohortPlan]


def plan_summaries(study: Study, cohorts: Cohorts, specs: Specs) -> None:
    named = {"cohorts": list(cohorts), "named": bool(study.cohorts)}
    specs.add("features", ("all",), named)
    owners = [name for name, cohort in cohorts.items() for _ in cohort.parts(list(cohort.buckets))]
    specs.add("quality", ("all",), named | {"rows_of": owners})
    surveys = [
        [name, survey]
        for name, cohort in cohorts.items()
        for survey in cohort.names("survey")
        for _ in cohort.buckets["survey", survey]
    ]
    specs.add("surveys", ("all",), named | {"answers_of": surveys})
    synthetic = any(cohort.synthetic for cohort in cohorts.values())
    for figure in QUALITY_FIGURES:
        job = {"figure": figure, "synthetic": synthetic}
        specs.add("figure", ("quality", figure), job, FIGURES[figure])


def _resolved(plan: AnalysisPlan, scales: Scales) -> dict[str, Any]:
    settings = plan.settings.model_dump(mode="json")
    settings["window"]["min_days"] = plan.settings.window.least_days
    return settings | {"outcome": resolved_outcome(plan, scales)}


def _side_table(study: Study, cohort: str, sensor: str) -> Path | None:
    """The file, if the table is not written out in the config."""
    if not (table := load_sensor(sensor).side_table):
        return None
    if (given := study.features.get(sensor, {}).get(table.setting)) is not None:
        return Path(given).expanduser() if isinstance(given, str) else None
    usual = (
        Path(source.path or "", table.file).expanduser()
        for source in study.sources[cohort]
        if source.format == "aware"
    )
    return next(filter(Path.is_file, usual), None)


def _sensor_settings(study: Study, cohort: CohortPlan, sensor: str) -> dict[str, Any]:
    """A side table's rows hold coordinates, so only their count and their file are kept."""
    settings, table = cohort.settings[sensor], load_sensor(sensor).side_table
    if not table or isinstance(rows := settings[table.setting], str):
        return settings
    file = _side_table(study, cohort.name, sensor)
    return settings | {table.setting: {"file": file and str(file), "rows": len(rows)}}


def _other_files(study: Study, cohort: CohortPlan) -> Iterator[Path]:
    """The inputs that no reading job lists as its own."""
    yield from filter(None, (_side_table(study, cohort.name, name) for name in cohort.sensors))
    for source in study.sources[cohort.name] if cohort.inventory else []:
        yield from (path for path, _ in participant_tables(source, Finder()))


def plan_report(
    study: Study,
    cohorts: Cohorts,
    analyses: Mapping[str, AnalysisPlan],
    scales: Scales,
    specs: Specs,
    work: str,
) -> None:
    settings = {name: _resolved(plan, scales) for name, plan in analyses.items()}
    report = {
        "name": study.name,
        "seed": study.seed,
        "observed": study.observed.model_dump(),
        "synthetic": [name for name, cohort in cohorts.items() if cohort.synthetic],
        "formats": {name: [each.format for each in study.sources[name]] for name in cohorts},
        "analyses": {
            name: {
                "settings": settings[name],
                "cohorts": [cohort.name for cohort in plan.cohorts],
                "synthetic": plan.synthetic,
                "steps": plan.steps,
                "figures": plan.figures,
                "notes": plan.notes,
            }
            for name, plan in analyses.items()
        },
    }
    config = {
        **study.model_dump(mode="json", exclude={"data"}),
        "cohorts": {
            name: [
                each.model_dump(mode="json", exclude=None if each.synthetic else {"simulate"})
                for each in sources
            ]
            for name, sources in study.sources.items()
        },
        "features": {
            name: {each: _sensor_settings(study, cohort, each) for each in cohort.sensors}
            for name, cohort in cohorts.items()
        },
        "surveys": {
            name: scales[name].model_dump(mode="json")
            for cohort in cohorts.values()
            for name in cohort.names("survey")
            if name in scales
        },
        "analyses": settings,
    }
    # The digests cover the libraries' versions too, so an upgrade rewrites the record.
    codes = "".join(sorted({each["code"] for each in specs.by_path.values()}))
    others = (str(path) for cohort in cohorts.values() for path in _other_files(study, cohort))
    provenance = {
        "config": config,
        "all_code": hashlib.sha256(codes.encode()).hexdigest(),
        "files": {path: fingerprint(path) for path in others},
        "readings": [path for cohort in cohorts.values() for path in cohort.files_by_spec],
        "simulated": [folder for cohort in cohorts.values() for folder in cohort.raw],
        "hashes": f"{work}/hashes.json",
    }
    specs.add("report", ("all",), report | {"provenance": provenance})
