"""What is wrong with a study whose files could be read, and what a run says as it ends."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from moodtrace.errors import in_one_message
from moodtrace.preview.analyses import SampleSummary, off_the_scale
from moodtrace.preview.streams import StreamSummary, summaries
from moodtrace.steps.study.plan import Plan
from moodtrace.storage import read_result
from moodtrace.tables import RESULTS
from moodtrace.windows.flow import large_losses


def stream_problems(plan: Plan, cohort: str, streams: Iterable[StreamSummary]) -> Iterator[str]:
    for problem in filter(None, (stream.problem() for stream in streams)):
        yield f"cohort {cohort}, {problem}" if plan.study.cohorts else problem


def _findings(plan: Plan) -> Iterator[str]:
    for row in read_result(Path(plan.results, "findings.csv")).to_dict("records"):
        analysis = plan.analyses[str(row["analysis"])]
        name = f"{analysis.name} (synthetic data)" if analysis.synthetic else analysis.name
        yield f"{name}: {row['finding']}"
        if "flow" in analysis.tables:
            flow = read_result(Path(analysis.results, "tables", "flow.csv"))
            yield from (f"{name}: {loss}" for loss in large_losses(flow))


def end_run(plan: Plan, jobs: Iterable[Any]) -> None:
    """Says the findings and problems of what these jobs, which are all up to date, have made."""
    current = {str(path) for job in jobs for path in job.output}
    problems = [
        problem
        for name, cohort in plan.cohorts.items()
        for problem in stream_problems(plan, name, summaries(cohort, current))
    ]
    for analysis in plan.analyses.values():
        if f"{analysis.results}/windows.csv" in current:
            found = off_the_scale(analysis) or SampleSummary.read(analysis).problem()
            problems += [found] if found else []
    report = f"{plan.results}/{RESULTS['report'].path}"
    if report in current and (findings := [f"\n- {each}" for each in _findings(plan)]):
        print("moodtrace: what was found.", *findings, sep="", file=sys.stderr)
    if problems:
        print(
            f"moodtrace: the run finished, but there is a problem. {in_one_message(problems)}",
            file=sys.stderr,
        )
    if report in current:
        print(f"moodtrace: the report is {report}", file=sys.stderr)
