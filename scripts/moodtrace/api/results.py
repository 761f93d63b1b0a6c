"""Results as a notebook wants them."""

from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import pandas as pd

from moodtrace.api.names import chosen
from moodtrace.api.workflow import Workflow
from moodtrace.steps.report.figure import DrawFigure
from moodtrace.steps.study.plan import Plan
from moodtrace.storage import read_result

# Names that a user chose, which may look like numbers; and words that most rows lack.
_TEXT = ("analysis", "survey", "scale", "wave", "stream", "feature", "variable", "reason")


def read_table(path: Path) -> pd.DataFrame:
    """Days that have no date, such as "day 3", stay text."""
    table = read_result(path, text=_TEXT, marked=True)
    for name in table.columns.intersection(["date", "time"]):
        values = table[name].astype("str")
        if values.dropna().str.match(r"\d{4}-\d\d-\d\d").all():
            table[name] = pd.to_datetime(values, format="ISO8601", utc=name == "time")
    return table


@dataclass(frozen=True, eq=False)
class Figure:
    """A figure of the report. As the last line of a notebook's cell, it is shown with its caption.

    Attributes:
        path: The PNG file, at 300 dpi.
        pdf: The same as a vector drawing.
        caption: What it shows.
        table: The numbers that it draws.
        png: The picture itself.
    """

    path: Path
    pdf: Path = field(repr=False)
    caption: str
    table: pd.DataFrame = field(repr=False)
    png: bytes = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png

    def _repr_html_(self) -> str:
        return (
            '<figure style="max-width: 45em; margin: 0">'
            f'<img src="data:image/png;base64,{b64encode(self.png).decode()}" '
            f'alt="{escape(self.path.stem)}" style="max-width: 100%">'
            f"<figcaption>{escape(self.caption)}</figcaption></figure>"
        )


def figures_of(plan: Plan, section: str) -> dict[str, DrawFigure]:
    return {step.figure: step for step in plan.jobs.of(DrawFigure) if step.section == section}


def read_figure(workflow: Workflow, plan: Plan, section: str, name: str) -> Figure:
    figures = figures_of(plan, section)
    files = plan.jobs.outputs(figures[chosen("figure", name, figures)])
    path = workflow.current(plan, files["png"])
    pdf, caption, drawn = (workflow.directory / files[each] for each in ("pdf", "caption", "drawn"))
    return Figure(
        path, pdf, caption.read_text("utf-8").strip(), read_table(drawn), path.read_bytes()
    )
