"""Figures that a config declares: a grid of panels of one kind, labelled in words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from moodtrace.config.paper import PaperFigure, in_words
from moodtrace.figures.drawing import (
    COLOURS,
    DASHES,
    WIDTH,
    Context,
    Drawing,
    heights,
    intervals,
    legend,
    panels,
    reference,
)
from moodtrace.figures.explanations import dependence_panel, swarm_key, swarm_panel
from moodtrace.figures.forecasts import days_from_first, panels_of_people, personal_forest
from moodtrace.labels import Labels

_SHAP = ["feature", "value", "shap", "row", "scale"]
_PREDICTIONS = ["protocol", "participant", "observed", "predicted", "outcome_name"]
COLUMNS = {
    "intervals": [],
    "swarm": _SHAP,
    "dependence": _SHAP,
    "scatter": _PREDICTIONS,
    "courses": [*_PREDICTIONS, "date"],
    "people": ["protocol", "model", "participant", "r", "low", "high"],
}
"""What each kind needs of its table."""
_PAPER_MARK: dict[str, Any] = {"color": "black", "marker": "x", "linestyle": "", "markersize": 4}
_MOST_PEOPLE = 40
_MOST_PANELS = 48


@dataclass(frozen=True)
class Asked:
    figure: PaperFigure
    own_words: Mapping[str, str]
    printed: pd.DataFrame
    """The paper's values, with their table, column and keys."""
    performance: pd.DataFrame
    labels: Labels = field(default_factory=Labels)

    def words(self, name: object) -> str:
        return in_words(str(name), {**self.own_words, **self.figure.words})

    def paper(self, column: str, /, **keys: object) -> pd.DataFrame:
        """A value that is declared without a protocol stands in every protocol's panel."""
        found = self.printed[self.printed["column"] == column]
        fixed = {key: own[0] for key, own in self.figure.where.items() if len(own) == 1}
        for key, value in (fixed | keys).items():
            if key in found:
                found = found[found[key].isna() | (found[key] == str(value))]
        return found


@dataclass(frozen=True)
class Panel:
    axes: Axes
    rows: pd.DataFrame
    keys: dict[str, Any]


def _levels(table: pd.DataFrame, keys: Sequence[str]) -> list[dict[str, Any]]:
    values = product(*(table[key].unique() for key in keys))
    return [dict(zip(keys, each, strict=True)) for each in values][:_MOST_PANELS]


def _grid(
    table: pd.DataFrame,
    asked: Asked,
    height: float,
    down: list[dict[str, Any]] | None = None,
    **sharing: Any,
) -> tuple[Figure, list[Panel]]:
    """`height` is that of one row of panels."""
    across, found = _levels(table, asked.figure.across), []
    lines = down or _levels(table, asked.figure.down)
    width = WIDTH if len(across) > 1 else 0.7 * WIDTH
    figure, axes = panels(len(lines), len(across), 0.5 + height * len(lines), width, **sharing)
    for panel, (line, column) in zip(axes.flat, product(lines, across), strict=True):
        keys = column if down else line | column
        rows = table[(table[list(keys)] == pd.Series(keys, dtype=object)).all(axis=1)]
        names = [asked.words(value) for value in keys.values()]
        if asked.figure.kind == "intervals" and not asked.figure.label and column:
            panel.set_xlabel(names.pop())
        letters = int(13 * (width - 2) / len(across))
        title = "\n".join(fill(name, letters + 4, break_long_words=False) for name in names)
        panel.set_title(title, fontsize=8.5 if len(across) < 5 else 6.5)
        found.append(Panel(panel, rows, line | column))
    return figure, found


def _drawn(rows: pd.DataFrame, figure: PaperFigure, *columns: str) -> pd.DataFrame:
    names = ["protocol", *figure.down, *figure.across, *columns]
    return rows.filter(list(dict.fromkeys(names)))


def _intervals(table: pd.DataFrame, asked: Asked) -> Drawing | None:
    own = asked.figure
    if (table := table.dropna(subset=own.value)).empty:
        return None
    names = list(table[own.rows].unique())
    if own.most:
        leading = table.drop_duplicates(own.rows).set_index(own.rows)[own.value]
        names = list(leading.sort_values(ascending=False, kind="stable").index[: own.most])
    ranks = {name: f" [{place}]" for place, name in enumerate(own.ranked, 1)}
    series = list(table[own.series].unique()) if own.series else [""]
    pitch = (0.1 if len(names) > 30 else 0.12) + 0.035 * len(series)
    one_scale = "all" if own.label else "col" if own.down == ["protocol"] else "none"
    figure, grid = _grid(table, asked, 0.65 + pitch * len(names), sharey=True, sharex=one_scale)
    for panel in grid if one_scale == "col" else []:
        panel.axes.tick_params(labelbottom=True)
    marked, across = False, len(_levels(table, own.across))
    for panel in grid:
        rows = panel.rows.assign(
            low=panel.rows[own.interval[0]],
            high=panel.rows[own.interval[1]],
            series=panel.rows[own.series].astype("str") if own.series else "",
            filled=panel.rows[own.filled].eq(True) if own.filled else True,
            line=panel.rows[own.rows].astype("str"),
        )
        lines = list(map(str, names))
        kinds, size = list(map(str, series)), 16 if across < 5 else 6
        handles = intervals(panel.axes, rows, "line", own.value, lines, kinds, size=size)
        shared = panel.rows.filter(list(asked.printed)).drop(columns=own.rows, errors="ignore")
        alike = {str(key): each.iloc[0] for key, each in shared.items() if each.nunique() == 1}
        alike |= panel.keys
        for index, name in enumerate(series if own.series in asked.printed else series[:1]):
            paper = asked.paper(own.value, **alike | ({own.series: name} if name else {}))
            paper = paper[paper["table"].isin(own.table)]
            if own.rows in paper and len(paper := paper[paper[own.rows].isin(lines)]):
                at = heights(paper[own.rows], lines, index, len(series))
                marked = bool(panel.axes.plot(paper["paper"], at, zorder=4, **_PAPER_MARK))
        labels = [asked.words(name) + ranks.get(name, "") for name in names]
        panel.axes.set_yticks(range(len(names)), labels, fontsize=6.5 if len(names) > 30 else 8)
        if across > 4:
            panel.axes.xaxis.set_major_locator(MaxNLocator(3))
            panel.axes.tick_params(axis="x", labelsize=6)
        if own.line is not None:
            reference(panel.axes, own.line)
    for panel in grid[-across:] if own.label else []:
        label = fill(own.label, 90 // across, break_long_words=False)
        panel.axes.set_xlabel(label, fontsize=8 if across < 5 else 6.5)
    for handle, name in zip(handles, series, strict=True):
        handle.set_label(asked.words(name))
    paper_key = [Line2D([], [], label="The paper", **_PAPER_MARK)] if marked else []
    legend(figure, [*(handles if own.series else []), *paper_key], 4)
    notes = ["A cross marks the paper's value."] if marked else []
    notes += ["A number in brackets is the feature's rank in the paper."] if ranks else []
    shown = table[table[own.rows].isin(names)]
    columns = [own.rows, own.series, own.value, *own.interval, own.filled]
    return Drawing(figure, _drawn(shown, own, *columns), " ".join(notes))


def _swarm(table: pd.DataFrame, asked: Asked) -> Drawing:
    most = min(asked.figure.most or 20, table["feature"].nunique())
    figure, grid = _grid(table, asked, 0.9 + 0.15 * most)
    drawn = []
    for panel in grid:
        if panel.rows.empty:
            panel.axes.set_visible(False)
        else:
            dots, rows = swarm_panel(panel.axes, panel.rows, most, asked.words)
            drawn.append(rows)
    swarm_key(figure, dots, [panel.axes for panel in grid])
    columns = ["row", "feature", "value", "shap"]
    caption = "Each dot is a held-out row, and the most influential features come first."
    return Drawing(figure, _drawn(pd.concat(drawn), asked.figure, *columns), caption)


def _dependence(table: pd.DataFrame, asked: Asked) -> Drawing | None:
    pairs, drawn = asked.figure.pairs, []
    figure, grid = _grid(table, asked, 2.1, [{"feature": name} for name in pairs])
    for place, panel in enumerate(grid):
        feature = panel.keys["feature"]
        if place >= len(grid) // len(pairs):
            panel.axes.set_title("")
        if feature in set(panel.rows["feature"]):
            drawn.append(
                dependence_panel(
                    panel.axes,
                    panel.rows,
                    feature,
                    pairs[feature],
                    asked.words,
                    asked.labels.is_clock,
                )
            )
        else:
            absent = f"{asked.words(feature)}\nwas not among the predictors."
            panel.axes.text(0.5, 0.5, absent, ha="center", va="center")
            panel.axes.set_axis_off()
    if not drawn:
        return None
    columns = ["feature", "value", "shap", "interacts_with", "other_value"]
    caption = "Each dot is a held-out row, shaded by a second feature."
    return Drawing(figure, _drawn(pd.concat(drawn), asked.figure, *columns), caption)


def _fitted_lines(rows: pd.DataFrame, by: str) -> Iterator[tuple[Any, Any]]:
    for _, own in rows.groupby(rows[by] if by else np.zeros(len(rows))):
        if own["predicted"].nunique() > 2:
            ends = own["predicted"].agg(["min", "max"]).to_numpy()
            yield ends, np.polyval(np.polyfit(own["predicted"], own["observed"], 1), ends)


def _scatter(table: pd.DataFrame, asked: Asked) -> Drawing:
    table, own = table.dropna(subset=["observed", "predicted"]), asked.figure
    figure, grid = _grid(table, asked, 3.2, sharex=True, sharey=True)
    outcome = asked.words(table["outcome_name"].iloc[0])
    for panel in grid:
        axes, rows = panel.axes, panel.rows
        x, y, colour = rows["predicted"], rows["observed"], "0.6" if own.series else COLOURS[0]
        axes.scatter(x, y, 8, color=colour, alpha=0.35, linewidths=0, rasterized=True)
        for ends, fitted in _fitted_lines(rows, own.series):
            axes.plot(ends, fitted, color=COLOURS[0] if own.series else COLOURS[1], linewidth=1)
        if not own.series and rows[["observed", "predicted"]].nunique().min() > 1:
            paper = asked.paper("estimate", metric="pearson", **panel.keys)["paper"]
            text = f"r = {y.corr(x):.3f}"
            text += "".join(f"\nThe paper: {value:.3f}" for value in paper[:1])
            axes.text(0.98, 0.02, text, transform=axes.transAxes, ha="right", va="bottom")
        axes.set(xlabel=f"{outcome}, predicted")
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set(ylabel=f"{outcome}, observed")
    if own.series == "participant":
        table = table.assign(person=pd.factorize(table["participant"])[0] + 1)
    columns = ["person" if own.series == "participant" else own.series, "observed", "predicted"]
    return Drawing(figure, _drawn(table, own, *columns), "Lines are least-squares fits.")


def _courses(table: pd.DataFrame, asked: Asked) -> Drawing:
    """People are numbered by their count of answers, so that the figure holds no id or date."""
    real = ~table["imputed"].eq(True) if "imputed" in table else pd.Series(True, table.index)
    counts = real.groupby(table["participant"]).sum().sort_values(ascending=False, kind="stable")
    table = table.assign(
        day=days_from_first(table),
        observed=table["observed"].where(real),
        person=counts.index.get_indexer(table["participant"]) + 1,
    )
    table, protocols = table[table["person"] <= _MOST_PEOPLE], list(table["protocol"].unique())
    people = table["person"].max()
    (figure, axes), handles = panels_of_people(people, 1, 0.85), {}
    for panel, (person, rows) in zip(axes.flat, table.groupby("person"), strict=False):
        style = {"color": "0.1", "markersize": 1.8, "markeredgewidth": 0, "zorder": 3}
        (handles["Answers"],) = panel.plot(rows["day"], rows["observed"], "o", **style)
        for protocol, own in rows.sort_values("day").groupby("protocol"):
            at = protocols.index(protocol)
            style = {"color": COLOURS[at], "linestyle": DASHES[at], "linewidth": 0.7}
            (handles[asked.words(protocol)],) = panel.plot(own["day"], own["predicted"], **style)
        panel.set_title(f"Person {person}", fontsize=7, pad=2)
    figure.supylabel(asked.words(table["outcome_name"].iloc[0]), fontsize=8)
    for label, handle in handles.items():
        handle.set_label(label)
    legend(figure, list(handles.values()))
    caption = "People are numbered from the one with the most answers."
    if len(counts) > people:
        caption += f" The first {people} of {len(counts)} are shown."
    return Drawing(figure, table[["protocol", "person", "day", "observed", "predicted"]], caption)


def _people(table: pd.DataFrame, asked: Asked) -> Drawing | None:
    table = table.astype({"protocol": pd.CategoricalDtype(table["protocol"].unique())})
    drawing = personal_forest(
        table, asked.performance, Context(table["model"].iloc[0], labels=asked.labels)
    )
    if drawing is None:
        return None
    paper = asked.paper("estimate", metric="within_person_r")["paper"][:1]
    for axes, protocol in zip(drawing.figure.axes, drawing.table["protocol"].unique(), strict=True):
        axes.set_title(asked.words(protocol))
        for value in paper:
            axes.axvline(value, color="black", linewidth=0.8)
    caption = (
        "Lines are 95% intervals. The dotted line and its band are the mean through Fisher's z."
    ) + "".join(f" The solid line is the paper's mean, {value:g}." for value in paper)
    return Drawing(drawing.figure, drawing.table, caption)


_KINDS: dict[str, Callable[[pd.DataFrame, Asked], Drawing | None]] = {
    "intervals": _intervals,
    "swarm": _swarm,
    "dependence": _dependence,
    "scatter": _scatter,
    "courses": _courses,
    "people": _people,
}


def draw(table: pd.DataFrame, asked: Asked) -> Drawing | None:
    return _KINDS[asked.figure.kind](table, asked)
