"""Who was analysed: the flow diagram, Table 1 and their paragraph."""

from collections.abc import Iterator

import pandas as pd

from moodtrace.counting import counted
from moodtrace.labels.text import capitalised
from moodtrace.report.contents import Figure
from moodtrace.report.description import class_words, classes_of, score_words
from moodtrace.report.formatted import Formatted
from moodtrace.report.opening.section import Numbering, Section, main_table
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import decimals, listed, number, paragraph, participants, was
from moodtrace.statistics.characteristics import EVERYONE
from moodtrace.windows.stages import stages

_WHOLE_FROM = 30
_INDENT = "\N{EM SPACE}"


def _means(rows: pd.DataFrame) -> list[str]:
    """One decimal, or as many as a small SD needs."""
    digits = max(decimals(rows["sd"].iloc[0], 2), 1)
    return [
        number(mean, digits) + (f" ({number(sd, digits)})" if pd.notna(sd) else "")
        for mean, sd in zip(rows["mean"], rows["sd"], strict=True)
    ]


def _medians(rows: pd.DataFrame) -> list[str]:
    quartiles = rows[["median", "lower_quartile", "upper_quartile"]].to_numpy(float)
    digits = int((quartiles % 1 != 0).any() and quartiles.max() < _WHOLE_FROM)
    return [
        "{} ({}\N{EN DASH}{})".format(*(number(each, digits) for each in row)) for row in quartiles
    ]


def _counts(rows: pd.DataFrame) -> list[str]:
    return [f"{n:,.0f} ({share:.1f})" for n, share in zip(rows["n"], rows["percent"], strict=True)]


def _of_column(run: AnalysisRun, name: str, rows: pd.DataFrame) -> Iterator[list[str]]:
    title, amounts = run.labels.column(name, unit=True), rows[rows["percent"].isna()]
    if len(amounts):
        yield [f"{title}, mean (SD)", *_means(amounts)]
    else:
        yield [f"{title}, n (%)", *[""] * rows["group"].nunique()]
    for level, own in rows.dropna(subset="percent").groupby("level", sort=False):
        label = run.labels.level(name, level)
        yield [_INDENT + label + ", n (%)" * bool(len(amounts)), *_counts(own)]


def _of_rows(run: AnalysisRun, table: pd.DataFrame) -> Iterator[list[str]]:
    outcome, rows, days = (table[table["variable"] == name] for name in ("outcome", "rows", "days"))
    if not (run.settings.outcome.positive or run.settings.outcome.classes):
        yield [f"{run.labels.outcome()}, mean (SD)", *_means(outcome)]
    if len(run.windows) > run.people:
        yield ["Observations, median (IQR)", *_medians(rows)]
    if not (run.by_moment or list(rows["mean"]) == list(days["mean"])):
        yield ["Days with data, median (IQR)", *_medians(days)]


def _table_one(run: AnalysisRun, numbering: Numbering) -> Formatted | None:
    if (table := run.table("characteristics")).empty:
        return None
    header = [
        f"{'All' if group == EVERYONE else run.labels.class_(group)} (n\N{NBSP}=\N{NBSP}{count:,})"
        for group, count in table[["group", "people"]].drop_duplicates().itertuples(index=False)
    ]
    columns = table[table["source"] == "people"].groupby("variable", sort=False)
    rows = [row for name, own in columns for row in _of_column(run, str(name), own)]
    if not (rows := [*rows, *_of_rows(run, table[table["source"] == "rows"])]):
        return None
    note = paragraph(
        len(run.windows) > run.people
        and "Each participant counts once, with the mean of their outcomes"
        + (" and in their most frequent class." if run.has_classes else "."),
        run.settings.survey_design and "The values are not weighted.",
        "IQR, interquartile range; SD, standard deviation.",
    )
    title, rows = "Characteristics of the participants", [["Characteristic", *header], *rows]
    return main_table(run, "characteristics", numbering.table(), title, note, rows)


def _outcomes(run: AnalysisRun) -> str:
    rows, repeated = run.windows, len(run.windows) > run.people
    if run.has_classes:
        sizes = rows["label"].value_counts()
        shares = [
            f"{count:,} ({count / len(rows):.1%}) {was(count)} in {class_words(run, name)}"
            for label, name in enumerate(classes_of(run))
            for count in [sizes.get(label, 0)]
            if run.many_classes or name == "positive"
        ]
        return f"Of {'the observations' if repeated else 'these'}, {listed(shares)}."
    summary = _means(rows["outcome"].agg(["mean", "std"]).rename({"std": "sd"}).to_frame().T)[0]
    return f"{capitalised(score_words(run))} had a mean of {summary.replace('(', '(SD ')}" + (
        " over the observations." if repeated else "."
    )


def participants_section(run: AnalysisRun, numbering: Numbering) -> Section:
    if not run.has("flow"):
        return Section("The data had no features, so only the questionnaire was analysed.")
    first, table = stages(run.table("flow"))[0], _table_one(run, numbering)
    figure = Figure(f"{run.name}/figures/flow", numbering.figure())
    start = f"{participants(first.people)} {first.title.lower()}"
    who = f"Of {start}, {f'{run.people:,}' if run.people else 'none'}"
    text = paragraph(
        f"{f'All {start}' if run.people == first.people > 1 else who} {was(run.people)} analysed "
        f"({figure.label}).",
        len(run.windows) > run.people and f"They gave {counted(len(run.windows), 'observation')}.",
        run.people and _outcomes(run),
        table and f"{table.label} describes the participants.",
    )
    return Section(text, figure, table)
