"""Everything that the Snakefile asks: which jobs there are, and what each takes."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from moodtrace.config.study import Study
from moodtrace.errors import InputError
from moodtrace.models import DEMOGRAPHICS_BASELINES, MODELS
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.analysis_jobs import plan_analysis
from moodtrace.plan.cohorts import plan_cohorts, study_scales
from moodtrace.plan.command import JobCommand
from moodtrace.plan.report_jobs import QUALITY_FIGURES, plan_report, plan_summaries
from moodtrace.plan.specs import Specs
from moodtrace.statistics import STATISTICS

FIGURE_FILES = ("png", "pdf", "csv", "txt")


class Plan:
    command: JobCommand
    """Set for a run, by `plan_workflow`."""

    def __init__(self, study: Study, root: Path = Path()) -> None:
        self.study = study
        self.results, self.work = (str(root / each / study.name) for each in ("results", "work"))
        self.specs = Specs(f"{self.work}/specs")
        scales = study_scales(study)
        self.cohorts = plan_cohorts(study, scales, self.specs, self.work)
        self.analyses = {
            name: plan_analysis(
                AnalysisPlan(
                    name,
                    settings,
                    [self.cohorts[each] for each in study.cohorts_of(name)],
                    [self.cohorts[each] for each in dict.fromkeys(settings.external)],
                    f"{self.results}/{name}",
                    f"{self.work}/analyses/{name}",
                ),
                scales,
                self.specs,
                study.seed,
            )
            for name, settings in study.analyses.items()
        }
        plan_summaries(study, self.cohorts, self.specs)
        plan_report(study, self.cohorts, self.analyses, scales, self.specs, self.work)
        self._refuse_to_write_among_raw_files()

    def _refuse_to_write_among_raw_files(self) -> None:
        results, work = f"results/{self.study.name}", f"work/{self.study.name}"
        ours = [Path(results).resolve(), Path(work).resolve()]
        for source in (source for sources in self.study.sources.values() for source in sources):
            if source.path and any(
                Path(source.path).resolve().is_relative_to(folder) for folder in ours
            ):
                raise InputError(
                    f"{source.path}: raw data cannot lie in {results} or {work}. Change name, or "
                    "move them."
                )

    def over_cohorts(self, file: str) -> list[str]:
        return [f"{cohort.folder}/{file}" for cohort in self.cohorts.values()]

    def parts(
        self, kind: str | None = None, name: str | None = None, suffix: str = ""
    ) -> list[str]:
        """What the reading jobs write, over all cohorts."""
        return [
            path
            for cohort in self.cohorts.values()
            for path in cohort.parts(
                [
                    key
                    for key in cohort.buckets
                    if kind in (None, key[0]) and name in (None, key[1])
                ],
                suffix,
            )
        ]

    def over_analyses(self, files: Callable[[AnalysisPlan], Iterable[str]]) -> list[str]:
        return [path for plan in self.analyses.values() for path in files(plan)]

    def raw(self, wildcards: Any) -> list[str]:
        return self.cohorts[wildcards.cohort].raw

    def feature_parts(self, wildcards: Any) -> list[str]:
        cohort = self.cohorts[wildcards.cohort]
        return cohort.parts(cohort.feature_keys)

    def cohort_inputs(self, wildcards: Any) -> list[str]:
        plan = self.analyses[wildcards.analysis]
        return plan.cohort_inputs(plan.cohorts)

    def external_inputs(self, wildcards: Any) -> list[str]:
        plan = self.analyses[wildcards.analysis]
        return plan.cohort_inputs(plan.external)

    def window_inputs(self, wildcards: Any) -> dict[str, Any]:
        plan = self.analyses[wildcards.analysis]
        return {
            "scoring": [f"{plan.work}/scoring.json"] * plan.factors_are_outcomes,
            "moments": [f"{plan.work}/moments.pickle"] * plan.by_moment,
        }

    def moment_inputs(self, wildcards: Any) -> dict[str, Any]:
        plan = self.analyses[wildcards.analysis]
        answers = plan.cohort.parts([("survey", str(plan.settings.outcome.survey))])
        return {"answers": answers, "sensors": plan.sensor_specs, "raw": plan.cohort.raw}

    def forecasts(self, wildcards: Any) -> list[str]:
        plan = self.analyses[wildcards.analysis]
        assert plan.settings.rolling
        return [
            f"{plan.work}/forecasts/{protocol}/{part}.pickle"
            for protocol in plan.settings.protocols
            for part in range(plan.settings.rolling.jobs)
        ]

    def imputations(self, wildcards: Any) -> list[str]:
        plan = self.analyses[wildcards.analysis]
        if table := wildcards.get("table"):
            needed = STATISTICS[plan.statistics[table]].needs_imputations
        else:
            needed = plan.stacks and wildcards.get("protocol", "published") == "published"
        return [f"{plan.work}/imputations.pickle"] if needed else []

    def table_patterns(self, *names: str) -> dict[str, str]:
        return {name: f"{self.results}/{{analysis}}/tables/{name}.csv" for name in names}

    def analyses_with(self, step: str) -> str:
        """A pattern of their names."""
        names = (re.escape(name) for name, plan in self.analyses.items() if step in plan.steps)
        return "|".join(names) or "(?!)"

    @property
    def fitted_models(self) -> list[str]:
        """The built-in ones, and those that the config names by import path."""
        named = self.over_analyses(lambda plan: (model for _, model, _ in plan.fits))
        return list(dict.fromkeys([*MODELS, *DEMOGRAPHICS_BASELINES, *named]))

    def baseline_answers(self, wildcards: Any) -> list[str]:
        plan = self.analyses[wildcards.analysis]
        return plan.cohort.parts([("survey", plan.factor_survey)])

    def bayesian_parts(self, wildcards: Any) -> list[str]:
        plan = self.analyses[wildcards.analysis]
        assert plan.settings.bayesian
        return [
            f"{plan.work}/bayesian/{part}.pickle" for part in range(plan.settings.bayesian.jobs)
        ]

    def permutations(self, wildcards: Any) -> list[str]:
        plan = self.analyses[wildcards.analysis]
        return [
            f"{plan.work}/permutations/{protocol}/{model}/{part}.pickle"
            for protocol, model, part in plan.permutations
        ]

    def first_permutations(self, wildcards: Any) -> list[str]:
        work = self.analyses[wildcards.analysis].work
        folder = f"{work}/permutations/{wildcards.protocol}/{wildcards.model}"
        return [f"{folder}/0.pickle"] if int(wildcards.part) else []

    def fits(self, wildcards: Any) -> list[str]:
        return self.analyses[wildcards.analysis].fit_files()

    def test_rows(self, wildcards: Any) -> list[str]:
        return self.analyses[wildcards.analysis].fold_files(".rows")

    def folds(self, wildcards: Any) -> list[str]:
        return self.analyses[wildcards.analysis].fold_files()

    def paper_tables(self, wildcards: Any) -> list[str]:
        plan = self.analyses[wildcards.analysis]
        return [plan.table(name) for name in plan.paper]

    def figure_tables(self, wildcards: Any) -> list[str]:
        if wildcards.section == "quality":
            return [f"{self.work}/coverage.parquet"]
        plan = self.analyses[wildcards.section]
        return [plan.table(name) for name in plan.figures[wildcards.figure]]

    @property
    def figures(self) -> list[str]:
        stems = [f"{self.results}/quality/figures/{name}" for name in QUALITY_FIGURES]
        stems += self.over_analyses(
            lambda plan: (f"{plan.results}/figures/{name}" for name in plan.figures)
        )
        return [f"{stem}.{suffix}" for stem in stems for suffix in FIGURE_FILES]

    @property
    def windows(self) -> list[str]:
        return self.over_analyses(lambda plan: [f"{plan.results}/windows.csv"] * plan.has_windows)

    @property
    def statistics(self) -> list[str]:
        return self.over_analyses(lambda plan: map(plan.table, plan.statistics))

    @property
    def performance(self) -> list[str]:
        return self.over_analyses(
            lambda plan: [plan.table("performance")] * ("performance" in plan.tables)
        )

    @property
    def tables(self) -> list[str]:
        return self.over_analyses(lambda plan: map(plan.table, plan.tables))

    @property
    def notes(self) -> list[str]:
        return self.over_analyses(lambda plan: plan.notes)

    def fits_of(self, model: str) -> list[str]:
        return self.over_analyses(lambda plan: plan.fit_files(model))
