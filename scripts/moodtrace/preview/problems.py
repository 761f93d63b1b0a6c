"""What is wrong with a study whose files could be read."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

from moodtrace.errors import listed
from moodtrace.preview.analyses import SampleSummary, off_the_scale
from moodtrace.preview.streams import StreamSummary, summaries
from moodtrace.steps.study.plan import Plan


def stream_problems(plan: Plan, cohort: str, streams: Iterable[StreamSummary]) -> Iterator[str]:
    for problem in filter(None, (stream.problem() for stream in streams)):
        yield f"cohort {cohort}, {problem}" if plan.study.cohorts else problem


def end_run(plan: Plan, jobs: Iterable[Any]) -> None:
    """Says the problems of what these jobs, which are all up to date, have made."""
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
    if problems:
        print(f"moodtrace: the run has ended, but see to this. {listed(problems)}", file=sys.stderr)
