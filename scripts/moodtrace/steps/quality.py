"""What became of every row and person, and how each day was covered."""

from typing import Any

import pandas as pd

from moodtrace.readers.rows.tally import KEPT
from moodtrace.steps.job import Job
from moodtrace.storage import read_json, read_parquet, write_parquet
from moodtrace.windows.selection import is_personal


def _personal(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["stream"].isin(list(filter(is_personal, table["stream"].unique())))]


def _enrolment(people: dict[str, Any], rows: pd.DataFrame, coverage: pd.DataFrame) -> pd.DataFrame:
    own_rows, own_days = _personal(rows), _personal(coverage)
    with_rows = own_rows.loc[own_rows["reason"] == KEPT, "participant"].nunique()
    taking_part = (
        len(people["attributes"]) if people["has_table"] else len(set(rows["participant"]) - {""})
    )
    counts = {
        "enrolled": taking_part + people["excluded"],
        "excluded": people["excluded"],
        "with no usable rows": taking_part - with_rows,
        "with usable rows": with_rows,
        "with daily features": own_days.loc[own_days["has_features"], "participant"].nunique(),
        "with files but not in the participant table": people["unlisted"],
    }
    return pd.DataFrame({"who": list(counts), "people": list(counts.values())})


def run(job: Job) -> None:
    keys = ["participant", "stream", "reason"]
    counted: dict[str, list[pd.DataFrame]] = {}
    for cohort, path in zip(job.settings["rows_of"], job.inputs("rows"), strict=True):
        counted.setdefault(cohort, []).append(read_parquet(path))
    rows = [
        pd.concat(tables).groupby(keys, as_index=False)["rows"].sum() for tables in counted.values()
    ]
    coverage = list(map(read_parquet, job.inputs("coverage")))
    people = map(_enrolment, map(read_json, job.inputs("people")), rows, coverage)
    job.write_table("rows", job.by_cohort(rows))
    job.write_table("coverage", job.by_cohort(coverage))
    job.write_table("people", job.by_cohort(people))
    write_parquet(pd.concat(job.by_cohort(coverage)), job.output("coverage_copy"))
