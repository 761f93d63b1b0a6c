"""The table that sets a preset's paper beside this study's results."""

import csv
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import pandas as pd

from moodtrace.resources import PRESETS
from moodtrace.steps.runtime.step import AnalysisStep, Job, Key
from moodtrace.storage import read_result

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan


class CompareWithPaper(AnalysisStep):
    figures: list[dict[str, str]]
    """The paper's, each with the table and the keys of ours."""
    protocols: list[str]

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if plan.settings.preset:
            with (PRESETS / f"{plan.settings.preset}.csv").open(encoding="utf-8") as file:
                rows = csv.DictReader(file, restval="")
                if figures := [row for row in rows if row["table"] in plan.tables]:
                    yield cls.of(plan, figures=figures)

    def takes(self, name: str, key: Key) -> bool:
        return super().takes(name, key) and any(
            key["output"] == each["table"] for each in self.figures
        )

    def run(self, job: Job) -> None:
        from moodtrace.report.papers import side_by_side

        tables = {path.stem: read_result(path) for path in job.inputs("tables")}
        job.write_table(
            "side_by_side", [side_by_side(pd.DataFrame(self.figures), tables, self.protocols)]
        )
