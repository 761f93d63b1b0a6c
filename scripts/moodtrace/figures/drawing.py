"""What all figures share: their style, their panels, and the plot of estimates with intervals."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MultipleLocator

from moodtrace.arrays import Floats
from moodtrace.figures.fitting import fit, wrap
from moodtrace.figures.fonts import lend_fonts, plain_fonts
from moodtrace.labels import Labels
from moodtrace.labels.text import clock_time
from moodtrace.storage import replacing

WIDTH = 7.2
"""Inches: two columns of a journal."""
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.dpi": 300,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,
    # An id with a dollar sign is not a formula.
    "text.parse_math": False,
}
# Okabe and Ito's colours. Marker or dashes always say the same as the colour.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "os^DvPX*"
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)), (0, (1, 3)), (0, (3, 3)))
ROW_LETTERS = 44
_LEGEND_LETTERS = 46
Words = Callable[[str], str]


class Heading(str):
    """The label of a row that heads those below it."""


@dataclass(frozen=True)
class Context:
    subject: str = ""
    """The model that the figure is about, if any."""
    classes: bool = False
    feature_set: str = ""
    """That of the primary claim."""
    labels: Labels = field(default_factory=Labels)


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    table: pd.DataFrame
    caption: str


def panels(
    rows: int, columns: int, height: float, width: float = WIDTH, **sharing: Any
) -> tuple[Figure, Any]:
    figure = FigureCanvasAgg(Figure((width, height), layout="constrained")).figure
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def first_of(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table[table[column] == table[column].iloc[0]]


def target_of(table: pd.DataFrame, labels: Labels) -> str:
    """What its rows are about, for the middle of a sentence."""
    first, *others = table["outcome_name"].unique()
    return "each outcome" if others else labels.inline(labels.target(first))


def caution(table: pd.DataFrame) -> str:
    return (
        " Under the published procedure, one person's rows count as independent, so it cannot "
        "tell depression from recognising the person."
    ) * bool((table["protocol"] == "published").any())


def metric_title(labels: Labels, metric: str, outcome: str = "") -> str:
    hints = {"auc": " (0.5 is chance)", "mcc": " (0 is chance)", "brier": " (lower is better)"}
    return labels.metric(metric, unit=True, outcome=outcome) + hints.get(metric, "")


def line_style(index: int) -> dict[str, Any]:
    """Marker and dashes tell the series apart without their colour."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "marker": MARKERS[(index + index // len(MARKERS)) % len(MARKERS)],
        "linestyle": DASHES[index % len(DASHES)],
        "markersize": 4,
        "linewidth": 1,
    }


def name_rows(axes: Axes, labels: Sequence[str], letters: int = ROW_LETTERS, **style: Any) -> None:
    """From the top down. A long label is wrapped, never cut."""
    wrapped = [wrap(each, letters - 4 * isinstance(each, Heading)) for each in labels]
    ticks = axes.set_yticks(range(len(labels)), wrapped, **style)
    for tick, label in zip(ticks, labels, strict=False):
        if isinstance(label, Heading):
            tick.label1.set_fontweight("bold")
            tick.gridline.set_alpha(0)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(labels) - 0.4, -0.6)


def clock_axis(axis: Axis) -> None:
    """For minutes from midnight, once they are drawn."""
    low, high = axis.get_view_interval()
    steps = (1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 240, 360, 720)
    step = next((each for each in steps if high - low < 4 * each), 1440)
    axis.set_major_locator(MultipleLocator(step))
    axis.set_major_formatter(FuncFormatter(lambda minutes, _: clock_time(minutes)))


def heights(names: pd.Series, rows: Sequence[str], index: int, series: int) -> Floats:
    """Where `intervals` puts one of several series."""
    offset = (index - (series - 1) / 2) * 0.75 / max(series, 2)
    return np.asarray(pd.Index(rows).get_indexer(names) + offset)


def intervals(
    axes: Axes,
    table: pd.DataFrame,
    row: str,
    value: str,
    rows: Sequence[str],
    series: Sequence[str] = ("",),
    words: Words = str,
    series_words: Words = str,
    size: float = 16,
) -> list[Line2D]:
    """A line a row, from `low` to `high`, by `series`; hollow where a `filled` column is false.

    A row with only one series, which `alone` marks, has it on the row's own line.
    """
    handles = []
    for index, name in enumerate(series):
        own = table[table["series"] == name] if name else table
        own = own[own[row].isin(rows)]
        y = heights(own[row], rows, index, len(series))
        y = np.where(own["alone"], y.round(), y) if "alone" in own else y
        colour, marker = line_style(index)["color"], line_style(index)["marker"]
        faces = np.where(own["filled"], colour, "white") if "filled" in own else colour
        axes.hlines(y, own["low"], own["high"], color=colour, linewidth=0.9)
        axes.scatter(
            own[value],
            y,
            size,
            marker=marker,
            facecolors=faces,
            edgecolors=colour,
            linewidths=0.9,
            zorder=3,
            clip_on=False,
        )
        key: dict[str, Any] = line_style(index) | {
            "linestyle": "-",
            "label": name and series_words(name),
        }
        handles.append(Line2D([], [], **key))
    axes.grid(axis="y", color="0.93", linewidth=0.6)
    axes.set_axisbelow(True)
    name_rows(axes, list(map(words, rows)))
    return handles


def reference(axes: Axes, value: float) -> None:
    axes.axvline(value, color="0.35", linewidth=0.7, linestyle="--", zorder=1)


def legend(figure: Figure, handles: Sequence[Any], columns: int = 4) -> None:
    """Below the figure, in as many of `columns` as fit. The figure grows for lines past one."""
    names = [fill(each.get_label(), _LEGEND_LETTERS) for each in handles]
    for across in range(min(len(handles), columns), 0, -1) if len(handles) > 1 else ():
        key = figure.legend(handles, names, loc="outside lower center", ncols=across)
        box = key.get_window_extent()
        if box.width < 0.98 * figure.bbox.width or across == 1:
            figure.set_figheight(figure.get_figheight() + max(box.height / figure.dpi - 0.25, 0))
            return
        key.remove()


def nothing_to_draw(table: pd.DataFrame) -> Drawing:
    caption = (
        "There is nothing to draw, since the data cannot support this part. The notes say why."
    )
    figure = Figure((WIDTH, 0.8))
    figure.text(0.5, 0.4, caption, ha="center", va="center")
    return Drawing(figure, table.iloc[:0], caption)


def mark_synthetic(drawing: Drawing) -> Drawing:
    drawing.figure.suptitle("SYNTHETIC DATA", x=0.995, ha="right", fontsize=7, color="0.15")
    return replace(drawing, caption=f"Synthetic data. {drawing.caption}")


@contextmanager
def styled() -> Iterator[None]:
    """For drawing and saving. `lend_fonts` says once which letters are missing."""
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def save(drawing: Drawing, png: Path, pdf: Path) -> None:
    lend_fonts(drawing.figure)
    fit(drawing.figure)
    with replacing(png) as scratch:
        drawing.figure.savefig(scratch, format="png")
    # Without a date, the same figure is the same file.
    with replacing(pdf) as scratch, plain_fonts():
        drawing.figure.savefig(scratch, format="pdf", metadata={"CreationDate": None})
