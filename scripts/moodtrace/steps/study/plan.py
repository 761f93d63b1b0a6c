"""All the jobs of a study."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from moodtrace.config.study import Study
from moodtrace.errors import InputError, suggestion
from moodtrace.features import ADDED_FEATURES, SENSORS
from moodtrace.steps.evidence.adaptation import TraceAdaptation
from moodtrace.steps.evidence.audit import Audit
from moodtrace.steps.evidence.curves import LearningCurves, SimulatePower
from moodtrace.steps.evidence.external import MeasureShift, ValidateExternally
from moodtrace.steps.evidence.usefulness import JudgeUsefulness
from moodtrace.steps.features.daily import JoinDays
from moodtrace.steps.features.gathered import GatherFeatures
from moodtrace.steps.features.sensor import MeasureSensor
from moodtrace.steps.features.simulate import Simulate
from moodtrace.steps.features.split import SplitFiles
from moodtrace.steps.features.surveys import GatherSurveys
from moodtrace.steps.features.table import ReadTable
from moodtrace.steps.models.claim import JudgeClaim
from moodtrace.steps.models.explain import Explain
from moodtrace.steps.models.fit import Fit
from moodtrace.steps.models.folds import PrepareFolds
from moodtrace.steps.models.permutations import GatherPermutations
from moodtrace.steps.models.permute import Permute
from moodtrace.steps.models.scores import ScoreBaselinesOverPeople, ScoreModels
from moodtrace.steps.quality.counts import CountQuality
from moodtrace.steps.quality.enrol import Enrol
from moodtrace.steps.quality.movement import ChartMovement
from moodtrace.steps.report.figure import DrawFigure, DrawPeople
from moodtrace.steps.report.paper import CompareWithPaper, DrawPaperFigure, FillPaperTable
from moodtrace.steps.report.report import WriteReport
from moodtrace.steps.rolling.forecasts import PermuteForecasts, RollForecasts, ScoreForecasts
from moodtrace.steps.rolling.moments import ReadMoments
from moodtrace.steps.runtime.jobs import Jobs
from moodtrace.steps.runtime.step import Step
from moodtrace.steps.statistics.average_day import AverageDay
from moodtrace.steps.statistics.bayesian import FitBayesian, GatherBayesian
from moodtrace.steps.statistics.cohort import PoolCohort
from moodtrace.steps.statistics.statistic import ComputeStatistic, Impute
from moodtrace.steps.study.analysis import AnalysisPlan
from moodtrace.steps.study.cohort import CohortPlan, check_people_named, study_scales
from moodtrace.steps.study.labels import labels_of
from moodtrace.steps.study.own_labels import checked_labels
from moodtrace.steps.study.segments import check_time
from moodtrace.steps.windows.factors import FindFactors
from moodtrace.steps.windows.pool import PoolWindows
from moodtrace.tables import Figure, in_order, result_of

Steps = tuple[type[Step], ...]
_OF_A_COHORT: Steps = (
    Simulate,
    SplitFiles,
    MeasureSensor,
    ReadTable,
    Enrol,
    JoinDays,
    ChartMovement,
)
_OF_A_PAPER: Steps = (FillPaperTable, DrawPaperFigure, CompareWithPaper)
# In the order of their notes. A step may ask for the tables of those before it.
_OF_AN_ANALYSIS: Steps = (
    *(ReadMoments, PoolWindows, FindFactors, PoolCohort, Impute, ComputeStatistic),
    *(AverageDay, FitBayesian, GatherBayesian),
    *(RollForecasts, PermuteForecasts, ScoreForecasts, PrepareFolds, Fit, Permute, JudgeClaim),
    *(ScoreModels, GatherPermutations, Explain, ScoreBaselinesOverPeople, Audit, JudgeUsefulness),
    TraceAdaptation,
    *(MeasureShift, ValidateExternally, LearningCurves, SimulatePower),
    *_OF_A_PAPER,
)
_WITHOUT_FEATURES: Steps = (FindFactors, *_OF_A_PAPER)
_OF_THE_STUDY: Steps = (
    *(GatherFeatures, GatherSurveys, CountQuality),
    *(DrawFigure, DrawPeople, WriteReport),
)


@contextmanager
def _in_analysis(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"analyses.{name}: {error}") from None


class Plan:
    def __init__(self, study: Study, root: Path = Path()) -> None:
        self.study = self.settings = study
        self.results, self.work = (str(root / each / study.name) for each in ("results", "work"))
        self.names_cohorts, self.hourly = bool(study.cohorts), study.time.hourly
        self.scales, self.jobs = study_scales(study), Jobs(self.results, self.work)
        self._check_settings()
        self.cohorts = {
            name: CohortPlan(name, study, self.scales, self.work) for name in study.sources
        }
        cohorts = list(self.cohorts.values())
        check_people_named(cohorts)
        declared = [each for cohort in cohorts for each in cohort.declared()]
        check_time(study.time, declared, [name for each in cohorts for name in each.names("daily")])
        for cohort in cohorts:
            self._add(_OF_A_COHORT, cohort)
        self.analyses: dict[str, AnalysisPlan] = {}
        for name in study.analyses:
            with _in_analysis(name):
                self.analyses[name] = AnalysisPlan(name, self.cohorts, self.scales, self.results)
        self.own_labels = checked_labels(self)
        for name, own in self.analyses.items():
            own.labels = labels_of(self, name)
            with _in_analysis(name):
                self._add(_OF_AN_ANALYSIS if own.has_windows else _WITHOUT_FEATURES, own)
        self._add(_OF_THE_STUDY, self)

    def _add(self, kinds: Steps, scope: object) -> None:
        for step in (step for kind in kinds for step in kind.planned(scope)):
            self.jobs.add(step)
            if isinstance(scope, AnalysisPlan):
                scope.tables = self.jobs.tables(scope.name)

    def figures(self) -> Iterator[tuple[str, str, Figure, list[str]]]:
        """The folder and name of each figure, its declaration, and the tables that it draws."""
        for figure in result_of("coverage").figures:
            yield "quality", figure.name, figure, ["coverage_copy"]
        for analysis in self.analyses.values():
            for table in in_order(analysis.tables):
                result = result_of(table)
                for figure in (each for each in result.figures if each.when(analysis.settings)):
                    name = figure.name + table.removeprefix(result.name)
                    also = [each for each in figure.also if each in analysis.tables]
                    yield analysis.name, name, figure, [table, *also]

    def _check_settings(self) -> None:
        for name in self.study.features:
            if name not in SENSORS:
                raise InputError(f"features: unknown sensor '{name}'.{suggestion(name, SENSORS)}")
        for name, (stream, _) in ADDED_FEATURES.items():
            if stream not in SENSORS:
                hint = suggestion(stream, SENSORS)
                raise InputError(f"a plug-in's feature {name} is of no known stream.{hint}")
        ours = [f"results/{self.study.name}", f"work/{self.study.name}"]
        for path in (each.path for own in self.study.sources.values() for each in own if each.path):
            if any(Path(path).resolve().is_relative_to(Path(each).resolve()) for each in ours):
                raise InputError(
                    f"{path}: raw data cannot lie in {' or '.join(ours)}. Change name, or move "
                    "them."
                )
