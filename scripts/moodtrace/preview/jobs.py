"""The workflow's own steps up to the windows, run here without Snakemake's cost for each job."""

import io
import json
import multiprocessing
import os
import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from pathlib import Path

from moodtrace.errors import InputError, raise_all
from moodtrace.progress import progress
from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.steps.features.daily import JoinDays
from moodtrace.steps.features.reading import Reading
from moodtrace.steps.features.sensor import MeasureSensor
from moodtrace.steps.features.split import SplitFiles
from moodtrace.steps.features.table import ReadTable
from moodtrace.steps.quality.enrol import Enrol
from moodtrace.steps.rolling.moments import ReadMoments
from moodtrace.steps.runtime.jobs import is_done
from moodtrace.steps.runtime.step import Job, Step
from moodtrace.steps.study.analysis import AnalysisPlan
from moodtrace.steps.study.plan import Plan
from moodtrace.steps.windows.factors import FindFactors
from moodtrace.steps.windows.pool import PoolWindows
from moodtrace.storage import read_json, write_json

# Below this, starting more processes costs more than it saves.
_LEAST_BYTES_TO_SHARE = 50 << 20


def _job(plan: Plan, step: Step) -> Job:
    spec, content = plan.jobs.spec(step), plan.jobs.content(step)
    write_json(content, spec)
    return Job(**content["job"], log_file=spec.with_suffix(".log"))


def _run(step: Step, job: Job) -> None:
    with redirect_stderr(io.StringIO()):
        step.run(job)


def _read(step: Step, job: Job) -> list[str]:
    """Returns the problems."""
    try:
        _run(step, job)
    except InputError as error:
        return error.problems
    return []


def _is_made(plan: Plan, step: Step) -> bool:
    """Here or by the last run, from which it is then copied."""
    ours, content = plan.jobs.files(step), plan.jobs.content(step)
    for files in (
        ours,
        [Path("work", plan.study.name, each.relative_to(plan.work)) for each in ours],
    ):
        if is_done(*files) and read_json(files[0]) | {"job": content["job"]} == json.loads(
            json.dumps(content)
        ):
            for source, copy in zip(files, ours, strict=True) if files != ours else ():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
            return True
    return False


def raw_bytes(steps: Iterable[Reading]) -> int:
    paths = {raw.path for step in steps for _, raw in step.raw_files()}
    return sum(fingerprint(path)[0] for path in paths)


def waiting_readings(plan: Plan) -> list[Reading]:
    """The readings of real data that have not been made."""
    return [step for step in plan.jobs.of(Reading) if step.found and not _is_made(plan, step)]


def _read_all(plan: Plan, steps: Sequence[Step], cores: int) -> None:
    jobs, cores = [_job(plan, step) for step in steps], min(cores, len(steps), os.cpu_count() or 1)
    if cores > 1:
        with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
            problems = list(progress(pool.map(_read, steps, jobs), "reading", len(jobs)))
    else:
        problems = list(progress(map(_read, steps, jobs), "reading", len(jobs)))
    raise_all([problem for each in problems for problem in each])


def _split_for(plan: Plan, takers: Sequence[Step], cores: int = 1) -> None:
    splits = plan.jobs.of(SplitFiles)
    needed = [each for each in splits if any(step.takes("stored", each.key) for step in takers)]
    _read_all(plan, [each for each in needed if not _is_made(plan, each)], cores)


def make_days(plan: Plan, cores: int = 1) -> None:
    """Of each real cohort."""
    steps, made = waiting_readings(plan), plan.jobs.patterns
    cores = cores if raw_bytes(steps) > _LEAST_BYTES_TO_SHARE else 1
    for kind in (MeasureSensor, ReadTable):
        plan.jobs.offer(kind, stored=made(SplitFiles)["stored"])
    _split_for(plan, steps, cores)
    _read_all(plan, steps, cores)
    plan.jobs.offer(
        JoinDays, measured=made(MeasureSensor)["measured"], ready_made=made(ReadTable)["table"]
    )
    for step in (*plan.jobs.of(Enrol), *plan.jobs.of(JoinDays)):
        if plan.cohorts[step.key["cohort"]].inventory:
            _run(step, _job(plan, step))


def make_windows(plan: Plan, analysis: AnalysisPlan) -> None:
    jobs, made = plan.jobs, plan.jobs.patterns
    answers = made(ReadTable)["table"]
    jobs.offer(FindFactors, answers=answers)
    sensors, stored = jobs.spec_pattern(MeasureSensor), made(SplitFiles)["stored"]
    jobs.offer(ReadMoments, answers=answers, sensors=sensors, stored=stored)
    _split_for(plan, [each for each in jobs.of(ReadMoments) if each.analysis == analysis.name])
    jobs.offer(
        PoolWindows,
        rows=made(MeasureSensor)["rows"],
        answers=answers,
        days=list(made(JoinDays).values()),
        people=made(Enrol)["people"],
        scoring=made(FindFactors)["scoring"],
        moments=made(ReadMoments)["moments"],
    )
    factors = jobs.of(FindFactors) if analysis.settings.factors_are_outcomes else []
    for step in (*factors, *jobs.of(ReadMoments), *jobs.of(PoolWindows)):
        if step.key["analysis"] == analysis.name:
            _run(step, _job(plan, step))
