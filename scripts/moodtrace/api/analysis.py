"""The results of one analysis."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from moodtrace.api.names import chosen
from moodtrace.api.results import Figure, figures_of, read_figure, read_table
from moodtrace.api.workflow import Workflow
from moodtrace.errors import InputError
from moodtrace.steps.models.folds import PrepareFolds
from moodtrace.steps.study.analysis import AnalysisPlan
from moodtrace.steps.study.plan import Plan
from moodtrace.steps.windows.pool import PoolWindows
from moodtrace.storage import read_pickles
from moodtrace.tables import in_order
from moodtrace.windows.sample import Sample

if TYPE_CHECKING:
    from moodtrace.models.validation.design import Procedure


class Analysis:
    """An entry of the config's `analyses`. Get one from `Study.analysis`.

    Attributes:
        name: Its name in the config.
    """

    def __init__(self, workflow: Workflow, name: str) -> None:
        self._workflow, self.name = workflow, name

    def __repr__(self) -> str:
        return f"<moodtrace.Analysis '{self.name}'>"

    @contextmanager
    def _planned(self) -> Iterator[tuple[Plan, AnalysisPlan]]:
        with self._workflow.planned() as plan:
            yield plan, plan.analyses[chosen("analysis", self.name, plan.analyses)]

    def _pooled(self, plan: Plan, output: str) -> str:
        for step in plan.jobs.of(PoolWindows):
            if step.analysis == self.name:
                return plan.jobs.outputs(step)[output]
        raise InputError(
            f"The analysis '{self.name}' has no windows, as the data have no features."
        )

    def windows(self) -> pd.DataFrame:
        """The rows that are analysed: each outcome, with the features pooled over its days.

        Examples:
            >>> list(study.analysis("depression").windows().columns[:5])
            ['participant', 'date', 'outcome', 'days', 'label']
        """
        with self._planned() as (plan, _):
            return read_table(self._workflow.current(plan, self._pooled(plan, "windows")))

    def tables(self) -> list[str]:
        """The names of its tables, whether or not they have been made yet.

        Examples:
            >>> "performance" in study.analysis("depression").tables()
            True
        """
        with self._planned() as (_, own):
            return in_order(own.tables)

    def table(self, name: str) -> pd.DataFrame:
        """One of its [tables](outputs.md).

        Args:
            name: One of `tables()`.

        Examples:
            >>> scores = study.analysis("depression").table("performance")
            >>> auc = scores.query("model == 'selected' and metric == 'auc'")
            >>> auc[["estimate", "low", "high"]].shape
            (1, 3)
        """
        with self._planned() as (plan, own):
            name = chosen("table", name, in_order(own.tables))
            file = plan.jobs.any_table.format(analysis=self.name, table=name)
            return read_table(self._workflow.current(plan, file))

    def figures(self) -> list[str]:
        """The names of its figures.

        Examples:
            >>> "roc" in study.analysis("depression").figures()
            True
        """
        with self._planned() as (plan, _):
            return list(figures_of(plan, self.name))

    def figure(self, name: str) -> Figure:
        """One of its figures.

        Args:
            name: One of `figures()`.

        Examples:
            >>> study.analysis("depression").figure("roc").pdf.name
            'roc.pdf'
        """
        with self._planned() as (plan, _):
            return read_figure(self._workflow, plan, self.name, name)

    def sample(self, feature_set: str | None = None) -> Sample:
        """Its rows, ready for `cross_validate`.

        Args:
            feature_set: The entry of `feature_sets` whose features it has; by default, that of
                the primary claim. Participant columns, such as age, are in `people`.

        Examples:
            >>> sample = study.analysis("depression").sample()
            >>> sample.has_classes, "screen_on_minutes" in sample.features
            (True, True)
        """
        with self._planned() as (plan, own):
            sets = own.feature_sets
            name = chosen("feature set", feature_set or own.settings.claimed_set, sets)
            path = self._workflow.current(plan, self._pooled(plan, "sample"))
        sample: Sample = next(read_pickles(path))
        if not sample.classes:
            sample = sample.with_outcome(sample.leading_outcome)
        # As in the workflow, no measure of coverage is a predictor unless the set names it.
        return replace(sample, features=sample.of_set(sets[name]))

    def procedure(self, protocol: str | None = None) -> "Procedure":
        """Its folds, preprocessing and seed, so that another model meets the same test.

        Args:
            protocol: One of its `protocols`; by default the first that is not `published`.

        Examples:
            >>> study.analysis("depression").procedure().protocol
            'participant'
        """
        with self._planned() as (_, own):
            usual = own.settings.headline or "published"
            name = chosen("protocol", protocol or usual, own.settings.protocols)
            return PrepareFolds.under(name, own, part=0).procedure()
