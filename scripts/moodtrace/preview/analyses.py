"""One analysis's sample, from the tables that its windows job wrote."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml

from moodtrace.config.rows import Outcome
from moodtrace.counting import counted
from moodtrace.models.validation.splits import LEAST_FOR_SCORES, LEAST_IN_CLASS
from moodtrace.preview.mending import for_windows
from moodtrace.preview.streams import sensing_summaries
from moodtrace.preview.timing import fitting_window
from moodtrace.steps.study.analysis import AnalysisPlan
from moodtrace.storage import read_result
from moodtrace.windows.outcomes import class_names


def off_the_scale(plan: AnalysisPlan) -> str:
    """Needs no data: a cut-off that no score, or every score, must reach."""
    outcome = plan.outcome
    if not outcome.survey or outcome.relative_to == "earlier_z":
        return ""
    scale = plan.scales[outcome.survey]
    items = len(scale.parts[str(outcome.score)])
    low, high = (edge * items * scale.multiplier for edge in scale.range)
    if outcome.relative_to:
        low, high = low - high, high - low
    for cutoff in (each for each in outcome.cutoffs if not low < each <= high):
        named = ", ".join(f"{value:g} ({name})" for name, value in scale.cutoffs.items())
        usual = f", such as {named}" if named and not outcome.relative_to else ""
        return (
            f"analyses.{plan.name}: the cut-off {cutoff:g} is off the scale of {outcome.survey}, "
            f"which runs from {low:g} to {high:g}. Set `outcome.cutoff` within it{usual}."
        )
    return ""


@dataclass(frozen=True)
class SampleSummary:
    plan: AnalysisPlan
    outcome: Outcome
    rows: pd.DataFrame
    flow: pd.DataFrame

    @classmethod
    def read(cls, plan: AnalysisPlan) -> "SampleSummary":
        rows = read_result(Path(plan.results, "windows.csv"), ["participant", "outcome", "label"])
        return cls(plan, plan.outcome, rows, read_result(Path(plan.results, "tables", "flow.csv")))

    @property
    def people(self) -> int:
        return int(self.rows["participant"].nunique())

    @property
    def _on_new_people(self) -> bool:
        return bool(self.plan.settings.models) and "participant" in self.plan.settings.protocols

    def classes(self) -> dict[str, pd.DataFrame]:
        outcome = self.outcome
        if outcome.task == "regression":
            return {}
        if outcome.many_classes:
            names = class_names(outcome)
        elif outcome.positive:
            names = [" or ".join(outcome.negative) or "the others", " or ".join(outcome.positive)]
            names = [f"{outcome.column} {name}" if name.isdecimal() else name for name in names]
        else:
            names = [f"under {outcome.cutoffs[0]:g}", f"{outcome.cutoffs[0]:g} and over"]
        return {name: self.rows[self.rows["label"] == label] for label, name in enumerate(names)}

    def _losses(self, *units: str) -> pd.DataFrame:
        flow = self.flow[self.flow["unit"].isin(units) & (self.flow["dropped"] > 0)]
        return flow[~flow["step"].str.match("folded|in no window")]

    def lines(self) -> Iterator[str]:
        def size(rows: pd.DataFrame) -> str:
            people = counted(rows["participant"].nunique(), "person")
            return f"{people}, {counted(len(rows), 'window')}"

        yield size(self.rows)
        for name, rows in self.classes().items():
            yield f"  {name}: {size(rows)}"
        for unit in ("people", "answers", "rows"):
            if len(lost := self._losses(unit)):
                steps = zip(lost["dropped"], lost["step"], strict=True)
                yield f"{unit} left out: " + "; ".join(f"{count:,} {step}" for count, step in steps)

    def _why_so_few(self) -> str:
        lost, survey = self._losses("answers", "rows", "days"), self.outcome.survey
        if not len(lost):
            return (
                f"Few or none have a value of {survey or self.outcome.column}; correct `outcome`."
            )
        worst = lost.loc[(lost["dropped"] / (lost["dropped"] + lost["left"])).idxmax()]
        step, unit = str(worst["step"]), worst["unit"]
        cause = f"{worst['dropped']:,} {unit} are lost at this step: {step}."
        if advice := for_windows(step, str(survey)):
            return f"{cause} {advice}"
        sensed = sensing_summaries(self.plan.cohort)
        if sensed and all(each.lacks_most_days for each in sensed):
            return f"{cause} The cause lies in {sensed[0].why_few_days()}"
        window = self.plan.settings.window
        if not (better := fitting_window(self.plan.cohort, survey, window.days)):
            return (
                f"{cause} Nobody has both an outcome and a usable day. See whether the ids agree; "
                "`columns: {participant: ...}` names the column that has them."
            )
        same_span = better.get("span", "before" if survey else "study") == window.span
        if same_span and better["min_days"] >= window.least_days:
            return f"{cause} Lower `window.min_days`, or name more `features`."
        return f"{cause} Try `window: {yaml.safe_dump(better, default_flow_style=True).strip()}`."

    def _small_class(self) -> str:
        least = LEAST_IN_CLASS if self._on_new_people else 1
        for name, rows in self.classes().items():
            if (people := rows["participant"].nunique()) >= least:
                continue
            found = (
                f"the class '{name}' has {counted(people, 'person')}, and models need {least}."
                if people
                else f"the class '{name}' is empty."
            )
            if not self.outcome.cutoffs:
                lost = f" {self._why_so_few()}" if len(self._losses("answers", "rows")) else ""
                return f"{found} Join words into a larger class under `outcome.positive`.{lost}"
            scores = self.rows["outcome"]
            return (
                f"{found} The scores run from {scores.min():g} to {scores.max():g}, with a median "
                f"of {scores.median():g}. Change `outcome.cutoff`, or leave it out to predict the "
                "score."
            )
        return ""

    def _problem(self) -> str:
        if not self.people:
            return f"nobody is left. {self._why_so_few()}"
        if small := self._small_class():
            return small
        if self._on_new_people and self.people < LEAST_FOR_SCORES:
            why = self._why_so_few() if len(self._losses("answers", "rows")) else ""
            return (
                f"models need {LEAST_FOR_SCORES} people, and there are {self.people}. "
                f"{why or 'Set `models: []` until there are more.'}"
            )
        if len(self.rows) > 1 and self.rows["outcome"].nunique() == 1:
            return f"every outcome is {self.rows['outcome'].iloc[0]:g}. Correct `outcome`."
        return ""

    def problem(self) -> str:
        found = self._problem()
        return found and f"analyses.{self.plan.name}: {found}"
