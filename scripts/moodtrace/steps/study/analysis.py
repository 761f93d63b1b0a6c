"""One analysis, with the settings that its steps derive from the config."""

from typing import Any

from moodtrace.config.analysis import Analysis
from moodtrace.config.load import preset_settings
from moodtrace.config.methods import FeatureSet
from moodtrace.errors import InputError
from moodtrace.features.variants import Declared
from moodtrace.labels import Labels
from moodtrace.readers.mapping import Scales
from moodtrace.statistics import Statistic
from moodtrace.steps.study.cohort import CohortPlan
from moodtrace.steps.study.factor_cohorts import factor_surveys
from moodtrace.steps.study.names import (
    check_names,
    covariate_surveys,
    requested_coverage,
    resolved_baselines,
    resolved_outcome,
)
from moodtrace.steps.windows.sample import Attributes
from moodtrace.tables import STATISTICS
from moodtrace.windows.outcomes import outcome_name


class AnalysisPlan:
    def __init__(
        self, name: str, cohorts: dict[str, CohortPlan], scales: Scales, results: str
    ) -> None:
        study = next(iter(cohorts.values())).settings
        self.name = self.analysis = name
        self.settings = settings = study.analyses[name]
        self.seed, self.scales, self.results = study.seed, scales, f"{results}/{name}"
        self.cohort_names = study.cohorts_of(name)
        self.cohorts = [cohorts[each] for each in self.cohort_names]
        self.cohort, self.external = self.cohorts[0], list(dict.fromkeys(settings.external))
        self.factor_surveys = factor_surveys(name, cohorts)
        self.synthetic = any(
            cohorts[each].synthetic
            for each in (*self.cohort_names, *self.external, *self.factor_surveys)
        )
        self.preset: dict[str, Any] = preset_settings(settings.preset) if settings.preset else {}
        self.labels = Labels()
        """The study's plan sets them, once it knows every analysis."""
        self.tables: list[str] = []
        """Those of the steps that have been planned so far."""
        self.has_windows = all(cohort.feature_keys for cohort in self.cohorts)
        self.by_moment = settings.by_moment
        self.stacks = "published" in settings.protocols and settings.published.stack_imputations
        self.max_feature_missing = settings.cleaning.max_feature_missing
        self.outcome, self.baseline_surveys = resolved_outcome(self), resolved_baselines(self)
        self.task, self.has_classes = self.outcome.task, self.outcome.has_classes
        self.outcome_name = outcome_name(self.outcome)
        self.covariate_surveys = covariate_surveys(self)
        check_names(self)
        self.requested = requested_coverage(self)
        if not (self.has_windows or settings.factors):
            raise InputError(
                "the data have no sensor or daily features, so only `factors` can be analysed."
            )

    def declared(self) -> list[Declared]:
        return [
            each
            for cohort in self.cohorts
            for each in (cohort.declared_before() if self.by_moment else cohort.declared())
        ]

    @property
    def resolved(self) -> Analysis:
        """The settings, with those that depend on others spelled out."""
        window = self.settings.window
        window = window.model_copy(update={"min_days": window.least_days})
        test = self.settings.permutation_test
        test = test.model_copy(update={"claim": self.settings.claim_permutations})
        spelled_out = {"outcome": self.outcome, "window": window, "permutation_test": test}
        if factors := self.settings.factors:
            cohorts = list(self.factor_surveys)
            spelled_out["factors"] = factors.model_copy(update={"cohorts": cohorts})
        return self.settings.model_copy(update=spelled_out)

    @property
    def statistics(self) -> dict[str, Statistic]:
        """By table."""
        return dict(STATISTICS[name] for name in self.settings.statistics or [])

    @property
    def feature_sets(self) -> dict[str, FeatureSet]:
        """Without their models, on which their folds do not depend."""
        sets = self.settings.feature_sets.items()
        return {name: each.model_copy(update={"models": []}) for name, each in sets}

    @property
    def feature_set(self) -> FeatureSet:
        return self.feature_sets[self.settings.claimed_set]

    def models_of(self, feature_set: str) -> list[str]:
        """A preset's set whose own models the user has left out takes the user's."""
        models, own = self.settings.models or [], self.settings.feature_sets[feature_set].models
        preset = (self.preset.get("feature_sets", {}).get(feature_set) or {}).get("models", [])
        return (
            self._among(f"feature_sets.{feature_set}", own, models, preset, order=models) or models
        )

    def among_models(self, key: str, wanted: list[str]) -> list[str]:
        preset = self.preset.get(key, [])
        listed = preset["models"] if isinstance(preset, dict) else preset
        return self._among(
            key, wanted, [*(self.settings.models or []), "selected"], listed, order=wanted
        )

    @staticmethod
    def _among(
        key: str, wanted: list[str], known: list[str], preset: list[str], order: list[str]
    ) -> list[str]:
        """A preset's list may name models that the user has left out."""
        if absent := [model for model in wanted if model not in (*known, *preset)]:
            raise InputError(f"{key}: '{absent[0]}' is not among the models.")
        return [model for model in order if model in wanted and model in known]

    def is_own(self, key: str) -> bool:
        """What the user names must exist; a default or a preset takes what there is."""
        usual = self.preset.get(key, Analysis.model_fields[key].default)
        return bool(getattr(self.settings, key) != usual)

    def columns(self, *keys: str) -> Attributes:
        """The participant columns under these settings."""
        return {key: (getattr(self.settings, key), self.is_own(key)) for key in keys}

    @property
    def attributes(self) -> Attributes:
        """Those that the models need."""
        group = self.settings.folds.leave_out
        if group is None or group == "participant":
            return self.columns("demographics")
        return self.columns("demographics") | {"folds.leave_out": ([group], True)}
