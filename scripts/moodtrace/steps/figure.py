"""One figure, as PNG and PDF, with its caption and the table that it draws."""

from pkgutil import resolve_name

import pandas as pd
from matplotlib import rc_context

from moodtrace.figures import FIGURES
from moodtrace.figures.drawing import STYLE, Context, mark_synthetic, nothing_to_draw
from moodtrace.steps.job import Job
from moodtrace.storage import read_parquet, replacing, write_text


def run(job: Job) -> None:
    settings = job.settings
    tables = [
        read_parquet(path)
        if path.suffix == ".parquet"
        else pd.read_csv(
            path,
            dtype={
                "participant": "str",
                "feature_set": "str",
                "outcome_name": "str",
                "cohort": "str",
                "level": "str",
                "left_out": "str",
            },
            keep_default_na=False,
            na_values=[""],
        )
        for path in job.inputs("tables")
    ]
    with rc_context(STYLE):
        context = Context(**settings.get("context", {}))
        drawing = (
            resolve_name(FIGURES[settings["figure"]])(*tables, context=context)
            if len(tables[0])
            else None
        )
        drawing = drawing or nothing_to_draw(tables[0])
        if settings["synthetic"]:
            drawing = mark_synthetic(drawing)
        # Without a date, the same figure is the same file.
        for suffix, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
            with replacing(job.output(suffix)) as scratch:
                drawing.figure.savefig(scratch, format=suffix, metadata=metadata)
            drawing.figure.set_layout_engine("none")
    job.write_table("table", [drawing.table])
    write_text(drawing.caption + "\n", job.output("caption"))
