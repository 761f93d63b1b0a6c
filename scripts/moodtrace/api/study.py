"""A study, for notebooks and scripts."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from moodtrace.api.analysis import Analysis
from moodtrace.api.names import chosen
from moodtrace.api.results import Figure, figures_of, read_figure, read_table
from moodtrace.api.streams import read_stream
from moodtrace.api.workflow import Workflow, as_config
from moodtrace.cli import CONFIG
from moodtrace.errors import InputError
from moodtrace.steps.features.simulate import Simulate
from moodtrace.steps.study.plan import Plan
from moodtrace.tables import RESULTS

Config = str | os.PathLike[str] | Mapping[str, Any]


def _tables(plan: Plan) -> dict[str, str]:
    """The files of the study's own tables."""
    files = {name: f"{plan.results}/{each.path}" for name, each in RESULTS.items()}
    return {
        name: file
        for name, file in files.items()
        if file.endswith(".csv") and "{" not in RESULTS[name].path and plan.jobs.made.get(file)
    }


class Study:
    """A study's config, its raw data and its results.

    Args:
        configs: Config files, dicts of the same [settings](settings.md), or both. Later ones
            override earlier ones. The default is `moodtrace.yaml`.
        directory: The folder at which relative paths start, those of the configs too, and in
            which `results/` and `work/` lie. The default is the present working directory.
        cores: How many to run on. The default is all.
        update: Whether reading a result that is missing or out of date makes it. With `False`
            that raises a `RunError`, and only `run` runs anything.

    Examples:
        >>> study = moodtrace.Study("moodtrace.yaml")
        >>> study.name
        'example'

        A variant needs a `name` of its own, or its results take the place of the study's.

        >>> one_week = {"analyses": {"depression": {"window": {"days": 7}}}}
        >>> moodtrace.Study("moodtrace.yaml", one_week, {"name": "one_week"}).name
        'one_week'
    """

    def __init__(
        self,
        *configs: Config | Sequence[Config],
        directory: str | os.PathLike[str] = ".",
        cores: int | None = None,
        update: bool = True,
    ) -> None:
        folder = Path(directory).expanduser().resolve()
        if not folder.is_dir():
            raise InputError(f"{folder}: there is no such folder.")
        given = [
            each
            for config in configs
            for each in ([config] if isinstance(config, str | os.PathLike | Mapping) else config)
        ]
        layers = [
            as_config(each) if isinstance(each, Mapping) else folder / Path(each).expanduser()
            for each in given or [CONFIG]
        ]
        self._workflow = Workflow(list(layers), folder, cores, update)
        self._name = self.name

    def __repr__(self) -> str:
        return f"<moodtrace.Study '{self._name}' in {self.directory}>"

    @property
    def name(self) -> str:
        """The config's `name`. Results lie in `results/<name>/`."""
        self._name = self._workflow.settings().name
        return self._name

    @property
    def directory(self) -> Path:
        """The folder that holds `results/` and `work/`."""
        return self._workflow.directory

    def check(self, *, quick: bool = False) -> None:
        """Prints who and what a run would analyse, as `moodtrace check` does, and keeps no file.

        Args:
            quick: Only look for files that cannot be read.

        Raises:
            RunError: With every problem that was found.

        Examples:
            >>> study.check()
            Study example:
            ...
            No problems found.
        """
        self._workflow.check(quick=quick)

    def run(self, *targets: str, cores: int | None = None, options: Sequence[str] = ()) -> None:
        """Runs the jobs whose results are missing or out of date, as `moodtrace run` does.

        Args:
            targets: [Targets](../config/README.md#running-part-of-it), such as `"features"` or
                `"models"`, or files. With none, it makes everything.
            cores: How many to run on; by default, as the study was given.
            options: More arguments for Snakemake, such as `["--keep-going"]`.

        Raises:
            RunError: With the workflow's own message.

        Examples:
            >>> study.run("features", cores=2)
        """
        self._workflow.run(list(map(os.fspath, targets)), cores, options)

    def daily(self) -> pd.DataFrame:
        """A row for each participant and local date, and a column for each [feature](features.md).

        Examples:
            >>> minutes = study.daily().groupby("participant")["screen_on_minutes"].mean()
            >>> len(minutes)
            24
        """
        return self.table("daily")

    def hourly(self) -> pd.DataFrame:
        """The features by `participant`, `date` and `hour`. It needs `time: {hourly: true}`.

        Examples:
            >>> by_hour = study.hourly().groupby("hour")["screen_on_minutes"].mean()
            >>> len(by_hour)
            24
        """
        return self.table("hourly")

    def dictionary(self) -> pd.DataFrame:
        """Each feature's stream, unit and meaning.

        Examples:
            >>> study.dictionary().set_index("feature").loc["screen_on_minutes", "stream"]
            'screen'
        """
        return self.table("dictionary")

    def coverage(self) -> pd.DataFrame:
        """For each person, stream and day, the hours observed and why any value is empty.

        Examples:
            >>> empty_days = study.coverage()["reason"].value_counts()
        """
        return self.table("coverage")

    def scores(self) -> pd.DataFrame:
        """The scores of each answered questionnaire, with a row for each of its scales.

        Examples:
            >>> study.scores()["survey"].unique().tolist()
            ['phq9']
        """
        return self.table("scores")

    def findings(self) -> pd.DataFrame:
        """Each analysis's primary claim, with its interval and limits. It needs the whole run.

        Examples:
            >>> study.findings()["analysis"].tolist()
            ['depression']
        """
        return self.table("findings")

    def tables(self) -> list[str]:
        """The names of the study's own tables. Each analysis has more.

        Examples:
            >>> {"daily", "rows", "people"} <= set(study.tables())
            True
        """
        with self._workflow.planned() as plan:
            return list(_tables(plan))

    def table(self, name: str) -> pd.DataFrame:
        """One of the study's own [tables](outputs.md).

        Args:
            name: One of `tables()`.

        Examples:
            >>> rows_dropped = study.table("rows").query("reason != 'kept'")
        """
        with self._workflow.planned() as plan:
            if name == "hourly" and not plan.hourly:
                raise InputError("For hourly features, add `time: {hourly: true}` to the config.")
            tables = _tables(plan)
            for own in plan.analyses.values() if name not in tables else ():
                if name in own.tables:
                    call = f"study.analysis('{own.name}').table('{name}')"
                    raise InputError(f"'{name}' is a table of an analysis: use {call}.")
            return read_table(self._workflow.current(plan, tables[chosen("table", name, tables)]))

    def figures(self) -> list[str]:
        """The names of the figures of data quality. Each analysis has more.

        Examples:
            >>> study.figures()
            ['coverage', 'coverage_by_person']
        """
        with self._workflow.planned() as plan:
            return list(figures_of(plan, "quality"))

    def figure(self, name: str) -> Figure:
        """A figure of data quality.

        Args:
            name: One of `figures()`.

        Examples:
            >>> study.figure("coverage").path.name
            'coverage.png'
        """
        with self._workflow.planned() as plan:
            return read_figure(self._workflow, plan, "quality", name)

    def streams(self, cohort: str | None = None) -> list[str]:
        """The names of the sensors' streams that the data have.

        Args:
            cohort: An entry of `cohorts`, where the config has several.

        Examples:
            >>> study.streams()
            ['screen']
        """
        with self._workflow.planned() as plan:
            return plan.cohorts[chosen("cohort", cohort, plan.cohorts)].sensors

    def stream(self, name: str, participant: str, cohort: str | None = None) -> pd.DataFrame:
        """The rows from which one person's features are computed, read from the raw files.

        They are in time order and within the person's dates, without copies and without the rows
        that the sensor cannot use. `date` and `local_time` are what the person's own clock showed,
        wherever they travelled; `time` is in UTC, and is the one to subtract. Unlike a result, a
        stream can hold coordinates and contacts.

        Args:
            name: One of `streams()`.
            participant: Their id. Asking for someone who is excluded is an error.
            cohort: An entry of `cohorts`, where the config has several.

        Examples:
            >>> first = study.daily()["participant"][0]
            >>> list(study.stream("screen", first).columns)
            ['date', 'local_time', 'time', 'device', 'state']
        """
        with self._workflow.planned() as plan:
            own = plan.cohorts[chosen("cohort", cohort, plan.cohorts)]
            name = chosen("stream", name, own.sensors)
            for step in plan.jobs.of(Simulate):
                if step.cohort == own.name:
                    self._workflow.current(plan, plan.jobs.outputs(step)["raw"])
            inventory = own.simulated.inventory() if own.simulated else own.inventory
            assert inventory
            return read_stream(own, inventory, name, str(participant))

    def analyses(self) -> list[str]:
        """The names of the config's analyses.

        Examples:
            >>> study.analyses()
            ['depression']
        """
        return list(self._workflow.settings().analyses)

    def analysis(self, name: str | None = None) -> Analysis:
        """The way to an analysis's windows, tables and figures.

        Args:
            name: One of `analyses()`. It may be left out where there is only one.

        Examples:
            >>> study.analysis()
            <moodtrace.Analysis 'depression'>
        """
        return Analysis(self._workflow, chosen("analysis", name, self.analyses()))

    def report(self) -> Path:
        """The path of the [report](report.md), to open in a browser. It needs the whole run.

        Examples:
            >>> study.report().name
            'report.html'
        """
        with self._workflow.planned() as plan:
            return self._workflow.current(plan, f"{plan.results}/{RESULTS['report'].path}")
