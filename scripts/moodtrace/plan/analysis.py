"""One analysis as the rules see it: its files, and the settings that its jobs take."""

from dataclasses import dataclass, field
from typing import Any

from moodtrace.config.analysis import Analysis
from moodtrace.config.load import preset_settings
from moodtrace.errors import InputError
from moodtrace.plan.cohorts import CohortPlan

MODEL_TABLES = ("performance", "predictions", "folds", "comparisons", "feature_sets")
FACTOR_TABLES = ("items", "halves", "scree", "fits", "loadings", "correlations")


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
    permutations: list[tuple[str, str, int]] = field(default_factory=list)
    paper: list[str] = field(default_factory=list)
    """The tables that the preset's paper is compared with."""
    figures: dict[str, list[str]] = field(default_factory=dict)
    """By figure, the tables that it draws from."""

    @property
    def has_windows(self) -> bool:
        """Without features, as with a questionnaire alone, there are only its factors to find."""
        return bool(self.cohort.feature_keys)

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
    def _further_steps(self) -> list[str]:
        """Each makes the table of its name."""
        bayesian = ["bayesian"] if self.settings.bayesian and self.has_windows else []
        return [*self.statistics, *bayesian, *(["permutation_tests"] if self.permutations else [])]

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
        return {"attributes": wanted, "bands": self.settings.bands}

    def table(self, name: str) -> str:
        return f"{self.results}/tables/{name}.csv"

    @property
    def tables(self) -> list[str]:
        models = [*MODEL_TABLES, *self.explanations] if self.fits else []
        factors = [f"factor_{name}" for name in FACTOR_TABLES] if self.settings.factors else []
        return [
            *["flow"] * self.has_windows,
            *factors,
            *self._further_steps,
            *models,
            *["side_by_side"] * bool(self.paper),
        ]

    def fold_files(self, suffix: str = "") -> list[str]:
        parts = range(1 if suffix else self.settings.folds.jobs)
        return [
            f"{self.work}/folds/{protocol}/{part}{suffix}.pickle"
            for protocol in self.settings.protocols
            for part in parts
        ]

    @property
    def notes(self) -> list[str]:
        steps = [
            *["factors"] * bool(self.settings.factors),
            *["windows"] * self.has_windows,
            *self._further_steps,
            *["models"] * bool(self.fits),
        ]
        return [f"{self.work}/notes/{step}.json" for step in steps]

    def fit_files(self, model: str | None = None) -> list[str]:
        return [
            f"{self.work}/fits/{protocol}/{name}/{part}.pickle"
            for protocol, name, part in self.fits
            if model in (None, name)
        ]
