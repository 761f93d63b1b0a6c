"""The pages, built from the files of results/<name>/."""

import base64
import io
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from moodtrace import __version__
from moodtrace.figures import NAMING_PEOPLE
from moodtrace.report.sections import TABLES, claim, description, show_table
from moodtrace.report.tables import Shown, read_result, shown

_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _figure(folder: Path, name: str) -> dict[str, Any]:
    """At half the resolution of print, so that the report is small enough to send."""
    with Image.open(folder / "figures" / f"{name}.png") as full:
        image = (
            full.convert("RGB")
            .reduce(2)
            .quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        )
    image.save(data := io.BytesIO(), "png")
    caption = (folder / "figures" / f"{name}.txt").read_text(encoding="utf-8").replace("`", "")
    return {
        "name": name,
        "data": base64.b64encode(data.getvalue()).decode(),
        "width": round(image.width * 0.8),
        "caption": caption,
    }


def _analysis(folder: Path, analysis: dict[str, Any]) -> dict[str, Any]:
    tables = {
        name: read_result(folder / "tables" / f"{name}.csv")
        for name in analysis["tables"]
        if name in TABLES
    }
    return analysis | {
        "description": description(analysis["settings"], tables["flow"])
        if "flow" in tables
        else "",
        "claim": claim(tables.get("comparisons"), tables.get("feature_sets")),
        "shown": {name: show_table(name, table) for name, table in tables.items() if len(table)},
        "figures": [
            _figure(folder, name) for name in analysis["figures"] if name not in NAMING_PEOPLE
        ],
    }


def _keys(table: pd.DataFrame, *keys: str) -> list[str]:
    return [key for key in ("cohort", *keys) if key in table]


def _data_tables(results: Path) -> list[Shown]:
    people, rows = (read_result(results / "quality" / f"{name}.csv") for name in ("people", "rows"))
    by_reason = rows.groupby(_keys(rows, "stream", "reason"), as_index=False).agg(
        rows=("rows", "sum"), people=("participant", "nunique")
    )
    copies = read_result(results / "surveys" / "identical_items.csv")
    warning = (
        "These items agree in every row, which usually means that an export copied a column. The "
        "scores may be wrong."
    )
    return [
        *([shown("Identical questionnaire items", warning, copies)] if len(copies) else []),
        shown("People", "", people[[*_keys(people, "who"), "people"]]),
        shown(
            "Rows read",
            "Every row of every file is either kept or dropped for one reason.",
            by_reason,
        ),
    ]


def _render(page: str, study: dict[str, Any], **content: Any) -> str:
    return _PAGES.get_template(page).render(study=study, version=__version__, **content)


def report_page(results: Path, study: dict[str, Any]) -> str:
    return _render(
        "report.html",
        study,
        data=_data_tables(results),
        coverage=_figure(results / "quality", "coverage"),
        analyses={
            name: _analysis(results / name, each) for name, each in study["analyses"].items()
        },
        dictionary=shown("Features", "", read_result(results / "features" / "dictionary.csv")),
    )


def quality_page(results: Path, study: dict[str, Any]) -> str:
    coverage, rows = (
        read_result(results / "quality" / f"{name}.csv") for name in ("coverage", "rows")
    )
    days = (
        coverage.groupby(_keys(coverage, "participant", "stream"))["has_features"]
        .sum()
        .unstack(fill_value=0)
        .reset_index()
    )
    flows = [
        shown(
            f"{name}: from enrolled to analysed",
            "",
            read_result(results / name / "tables" / "flow.csv"),
        )
        for name, analysis in study["analyses"].items()
        if "flow" in analysis["tables"]
    ]
    by_person = [
        shown(
            "Days with features, by person",
            "Days on which the stream has rows, and enough of them.",
            days,
        ),
        shown(
            "Rows dropped, by person",
            "The logs under work/ give the file and row of those that could not be read.",
            rows[rows["reason"] != "kept"],
        ),
    ]
    figures = [_figure(results / "quality", name) for name in ("coverage", "coverage_by_person")]
    return _render(
        "quality.html", study, figures=figures, tables=[*_data_tables(results), *flows, *by_person]
    )
