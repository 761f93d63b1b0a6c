"""One analysis as the rules see it: its files, and the settings that its jobs take."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from moodtrace.config.analysis import Analysis
from moodtrace.config.load import preset_settings
from moodtrace.errors import InputError
from moodtrace.plan.cohorts import CohortPlan


@dataclass
class AnalysisPlan:
    name: str
    settings: Analysis
    cohorts: list[CohortPlan]
    external: list[CohortPlan]
    results: str
    work: str
    statistics: dict[str, str] = field(default_factory=dict)
    """By table, the statistic that makes it."""
    fits: list[tuple[str, str, int]] = field(default_factory=list)
    """The protocol, model and part of each job that fits."""
    steps: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By step, the tables that it makes."""
    noting: set[str] = field(default_factory=set)
    """The steps that write notes."""
    sensor_specs: list[str] = field(default_factory=list)
    """Of the jobs whose raw files hourly forecasts read again."""
    permutations: list[tuple[str, str, int]] = field(default_factory=list)
    paper: list[str] = field(default_factory=list)
    """The tables that the preset's paper is compared with."""
    figures: dict[str, list[str]] = field(default_factory=dict)
    """By figure, the tables that it draws from."""

    @property
    def has_windows(self) -> bool:
        """Without features, as with a questionnaire alone, there are only its factors to find."""
        return all(cohort.feature_keys for cohort in self.cohorts)

    @property
    def factor_survey(self) -> str:
        baseline = f"{self.settings.outcome.survey}_baseline"
        return (
            baseline
            if baseline in self.cohort.names("survey")
            else str(self.settings.outcome.survey)
        )

    @property
    def factors_are_outcomes(self) -> bool:
        return self.settings.factors is not None and self.settings.outcome.task == "regression"

    @property
    def cohort(self) -> CohortPlan:
        return self.cohorts[0]

    @property
    def synthetic(self) -> bool:
        return any(cohort.synthetic for cohort in (*self.cohorts, *self.external))

    @property
    def by_moment(self) -> bool:
        return self.settings.rolling is not None and self.settings.rolling.step == "hour"

    @property
    def stacks(self) -> bool:
        return "published" in self.settings.protocols and self.settings.published.stack_imputations

    @property
    def pooled_protocols(self) -> list[str]:
        """Those whose folds are scored together."""
        settings = self.settings
        pooled = {
            "forecast": True,
            "participant": settings.folds.leave_out == "participant",
            "published": settings.published.split != "rows",
        }
        return [name for name in settings.protocols if pooled[name]]

    @property
    def claimed_set(self) -> dict[str, Any]:
        name = self.settings.claimed_set
        return {
            "set_name": name,
            "feature_set": self.settings.feature_sets[name].model_dump(exclude={"models"}),
        }

    def cohort_files(self, cohorts: list[CohortPlan]) -> dict[str, dict[str, Any]]:
        """By cohort, what `steps.cohort_data` reads."""

        def answers(cohort: CohortPlan, survey: str | None) -> list[str]:
            return cohort.parts(
                [("survey", str(survey))] if survey in cohort.names("survey") else []
            )

        return {
            cohort.name: {
                "daily": f"{cohort.folder}/daily.parquet",
                "dictionary": f"{cohort.folder}/dictionary.parquet",
                "coverage": f"{cohort.folder}/coverage.parquet",
                "people": f"{cohort.folder}/people.json",
                "answers": answers(cohort, self.settings.outcome.survey),
                "baselines": {
                    name: parts
                    for name in self.settings.baseline_surveys
                    if (parts := answers(cohort, name))
                },
            }
            for cohort in cohorts
        }

    def cohort_inputs(self, cohorts: list[CohortPlan]) -> list[str]:
        return [
            path
            for files in self.cohort_files(cohorts).values()
            for path in (
                files["daily"],
                files["dictionary"],
                files["coverage"],
                files["people"],
                *files["answers"],
                *chain(*files["baselines"].values()),
            )
        ]

    def is_own(self, key: str) -> bool:
        """What the user names must exist; a default or a preset takes what there is."""
        preset = preset_settings(self.settings.preset) if self.settings.preset else {}
        return bool(
            getattr(self.settings, key) != preset.get(key, Analysis.model_fields[key].default)
        )

    def among_models(self, key: str, wanted: list[str]) -> list[str]:
        """A preset's list may name models that the user has left out."""
        known = [*(self.settings.models or []), "selected"]
        preset = preset_settings(self.settings.preset).get(key, []) if self.settings.preset else []
        for model in (
            set(wanted) - set(known) - set(preset["models"] if isinstance(preset, dict) else preset)
        ):
            raise InputError(f"analyses.{self.name}: {key}: '{model}' is not among the models.")
        return [model for model in wanted if model in known]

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
        if "demographics" in keys and self.settings.folds.leave_out not in (None, "participant"):
            wanted["folds.leave_out"] = [[self.settings.folds.leave_out], True]
        return {"attributes": wanted, "bands": self.settings.bands}

    def table(self, name: str) -> str:
        return f"{self.results}/tables/{name}.csv"

    @property
    def tables(self) -> list[str]:
        return [table for step in self.steps.values() for table in step]

    @property
    def notes(self) -> list[str]:
        return [f"{self.work}/notes/{step}.json" for step in self.steps if step in self.noting]

    def makes(self, step: str, *tables: str, notes: bool = True) -> None:
        self.steps[step] = tables
        if notes:
            self.noting.add(step)

    def fold_files(self, suffix: str = "") -> list[str]:
        parts = range(1 if suffix else self.settings.folds.jobs)
        return [
            f"{self.work}/folds/{protocol}/{part}{suffix}.pickle"
            for protocol in self.settings.protocols
            for part in parts
        ]

    def fit_files(self, model: str | None = None) -> list[str]:
        return [
            f"{self.work}/fits/{protocol}/{name}/{part}.pickle"
            for protocol, name, part in self.fits
            if model in (None, name)
        ]
