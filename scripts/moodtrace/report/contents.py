"""What each section of the supplement holds, with its figures and tables numbered."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import pandas as pd

import moodtrace.report.layouts as layouts
from moodtrace.report.description import note_words
from moodtrace.report.formatted import Formatted, formatted
from moodtrace.report.papers.documents import paper_tables
from moodtrace.report.run import AnalysisRun, Run
from moodtrace.report.words import paragraph
from moodtrace.tables import SECTIONS, Result, in_order, names_people, result_of
from moodtrace.windows.flow import EMPTY

MOST_ROWS = 600
_BY_GROUP = Result(
    "folds", "", "Scores of the selected model in each held-out group", layout="by_group"
)


@dataclass(frozen=True)
class Figure:
    source: str
    """Its path below results/<name>/, with no suffix."""
    label: str = ""

    def caption(self, results: Path) -> str:
        return (results / f"{self.source}.txt").read_text(encoding="utf-8").replace("`", "").strip()


@dataclass
class Part:
    """Of one analysis or, with no name, of the study."""

    analysis: str = ""
    paragraphs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[Formatted] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any((self.paragraphs, self.notes, self.figures, self.tables))


Contents = dict[str, list[Part]]
"""By section."""


def _show(run: AnalysisRun, name: str, view: Result) -> Formatted:
    table = run.table(name)
    if "step" in table and "dropped" in table:
        table = table.assign(step=[note_words(run, step) for step in table["step"]])
    if view.layout:
        table = getattr(layouts, view.layout)(table)
    elif view.show:
        table = layouts.columns(view.show)(table)
    if not (run.many_classes or run.settings.factors):
        table = table.drop(columns="outcome_name", errors="ignore")
    if len(run.settings.feature_sets) == 1:
        table = table.drop(columns="feature_set", errors="ignore")
    explanation = paragraph(
        note_words(run, view.explanation),
        len(table) > MOST_ROWS and f"These are the first {MOST_ROWS} of {len(table):,} rows.",
        (run.synthetic or name == "power") and "Synthetic data.",
    )
    if model := name.removeprefix(view.name).removeprefix("_"):
        model = f": {run.labels.inline(run.labels.model(model))}"
    # A heading for each row or two would only make the table longer.
    by = [key for key in (*layouts.GROUPS, *view.by) if key in table]
    while by and table.groupby(by, dropna=False).ngroups > max(len(table) / 2, 1):
        by.pop()
    found = formatted(
        view.title + model, explanation, table[:MOST_ROWS], by, run.source(name), run.labels
    )
    return replace(found, folded=view.folded)


def _identification(run: AnalysisRun) -> list[str]:
    if not run.has("audit_verdict"):
        return []
    audit = run.table("audit_verdict").iloc[0]
    found, chance = audit["identified_share"], audit["identified_by_chance"]
    return [
        paragraph(
            audit["verdict"],
            pd.notna(found)
            and f"For {found:.0%} of observations, the most similar other observation came from "
            f"the same participant, against {chance:.1%} by chance.",
            run.has("audit")
            and not run.has("suspect_predictors")
            and "No predictor looked like the outcome in disguise.",
        )
    ]


def _parts(run: AnalysisRun) -> dict[str, Part]:
    parts = {section: Part(run.name) for section in SECTIONS}
    parts["audit"].paragraphs += _identification(run)
    said: set[str] = set()
    for table, notes in run.notes.items():
        parts[result_of(table).section].notes += [
            note_words(run, each) for each in notes if each not in said
        ]
        said.update(notes)
    for name, tables in run.figures.items():
        view = result_of(tables[0])
        # The flow diagram is in the analysis's opening.
        if run.has(tables[0]) and not (names_people(name) or name == "flow"):
            parts[view.section].figures.append(Figure(f"{run.name}/figures/{name}"))
    for name in filter(run.has, in_order(run.tables)):
        # A plug-in's table may name participants.
        if (view := result_of(name)).show is not None and (
            view.layout or "participant" not in run.table(name)
        ):
            parts[view.section].tables.append(_show(run, name, view))
    parts["papers"].tables += paper_tables(run)
    if "left_out" in run.table("folds"):
        parts["cohorts"].tables.insert(0, _show(run, "folds", _BY_GROUP))
    return parts


def _days_by_reason(run: Run) -> Formatted:
    coverage = run.table("quality/coverage")
    why = coverage["reason"].astype("str").fillna("")
    fate = (EMPTY + why).mask(coverage["has_features"], "some features empty: " + why)
    keys = [key for key in ("cohort", "stream", "reason") if key in coverage]
    counts = (
        coverage.assign(reason=fate.mask(why == "", "kept"))
        .groupby(keys, as_index=False)
        .agg(days=("participant", "size"), people=("participant", "nunique"))
    )
    explanation = "Every day from a person's first data to their last, for each of their streams."
    return formatted(
        "Days observed", explanation, counts, ["cohort"], "quality/coverage.csv", run.labels
    )


def study_parts(run: Run) -> dict[str, Part]:
    people, rows = run.table("quality/people"), run.table("quality/rows")
    keys = [key for key in ("cohort", "stream", "reason") if key in rows]
    by_reason = rows.groupby(keys, as_index=False).agg(
        rows=("rows", "sum"), people=("participant", "nunique")
    )
    if "cohort" in people:
        people = people.pivot_table("people", "who", "cohort", sort=False).reset_index()
    quality = [
        formatted(
            "Rows read",
            "Every row of every file is either kept or dropped for one reason.",
            by_reason,
            ["cohort"],
            "quality/rows.csv",
            run.labels,
        ),
        _days_by_reason(run),
    ]
    if len(copies := run.table("surveys/identical_items")):
        warning = (
            "These items agree in every row, which usually means that an export copied a column. "
            "The scores may be wrong."
        )
        title, source = "Identical questionnaire items", "surveys/identical_items.csv"
        quality.insert(0, formatted(title, warning, copies, source=source, labels=run.labels))
    return {
        "participants": Part(
            tables=[formatted("People", "", people, [], "quality/people.csv", run.labels)]
        ),
        "quality": Part(figures=[Figure("quality/figures/coverage")], tables=quality),
    }


def contents(run: Run) -> Contents:
    owners = [study_parts(run), *map(_parts, run.analyses)]
    found = {name: [each[name] for each in owners if each.get(name)] for name in SECTIONS}
    figures, tables = count(1), count(1)
    for part in (part for parts in found.values() for part in parts):
        part.figures = [replace(each, label=f"Figure S{next(figures)}") for each in part.figures]
        part.tables = [replace(each, label=f"Table S{next(tables)}") for each in part.tables]
    return {name: parts for name, parts in found.items() if parts}


def titled_tables(run: Run, parts: Iterable[Part]) -> list[Formatted]:
    """For a document of tables alone, where each title must say its analysis."""
    return [
        replace(table, title=f"{table.title} ({run.labels.analysis(part.analysis)})")
        if part.analysis
        else table
        for part in parts
        for table in part.tables
    ]
