"""The workflow's own steps up to the windows, run here without Snakemake's cost for each job."""

import io
import multiprocessing
import os
import shutil
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from importlib import import_module
from pathlib import Path

from moodtrace.errors import InputError, raise_all
from moodtrace.plan.analysis import AnalysisPlan
from moodtrace.plan.cohorts import CohortPlan
from moodtrace.plan.readings import ReadingJob, reading_jobs
from moodtrace.plan.study import Plan
from moodtrace.progress import progress
from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.steps.job import Job
from moodtrace.storage import read_json, write_text

# Below this, starting more processes costs more than it saves.
_LEAST_BYTES_TO_SHARE = 50 << 20


class _Job(Job):
    def output(self, name: str) -> Path:
        """Those that nothing here reads go beside the spec."""
        unread = self.input("spec").with_suffix(f".{name}")
        return self.files.get(f"output:{name}", [unread])[0]


def _run(spec: str | Path, inputs: dict[str, list[str]], **outputs: str | Path) -> None:
    files = {f"input:{name}": list(map(Path, paths)) for name, paths in inputs.items()}
    files |= {f"output:{name}": [Path(path)] for name, path in outputs.items()}
    job = _Job(read_json(Path(spec)), files | {"input:spec": [Path(spec)]})
    with redirect_stderr(io.StringIO()):
        import_module(f"moodtrace.steps.{job.settings['step']}").run(job)


def _read(job: ReadingJob) -> list[str]:
    """Returns the problems."""
    try:
        _run(job.spec, {}, table=job.table, rows=job.rows)
    except InputError as error:
        return error.problems
    return []


def _copied_from_last_run(job: ReadingJob, plan: Plan) -> bool:
    paths = [job.spec, job.table, job.rows]
    theirs = [Path("work", plan.study.name, path.relative_to(plan.work)) for path in paths]
    try:
        if theirs[0].read_bytes() != job.spec.read_bytes():
            return False
        if not ReadingJob(job.cohort, job.key, *theirs).is_done:
            return False
        job.table.parent.mkdir(parents=True, exist_ok=True)
        for source, copy in zip(theirs[1:], paths[1:], strict=True):
            shutil.copyfile(source, copy)
    except FileNotFoundError:
        return False
    return True


def raw_bytes(plan: Plan, jobs: Iterable[ReadingJob]) -> int:
    files = (plan.cohorts[job.cohort].files_by_spec[str(job.spec)] for job in jobs)
    return sum(fingerprint(path)[0] for path in {raw.path for each in files for _, raw in each})


def waiting_readings(plan: Plan) -> list[ReadingJob]:
    """Writes the specs, and gives the readings of real data that the last run has not made."""
    for path, text in plan.specs.changed({}).items():
        write_text(text, path)
    real = (job for job in reading_jobs(plan) if plan.cohorts[job.cohort].inventory)
    return [job for job in real if not (job.is_done or _copied_from_last_run(job, plan))]


def _join_days(plan: Plan, cohort: CohortPlan) -> None:
    _run(plan.specs.path("people", cohort.name), {}, people=f"{cohort.folder}/people.json")
    _run(
        plan.specs.path("daily", cohort.name),
        {"parts": cohort.parts(cohort.feature_keys)},
        **{name: f"{cohort.folder}/{name}.parquet" for name in ("daily", "coverage", "dictionary")},
    )


def make_days(plan: Plan, cores: int = 1) -> None:
    """Of each real cohort."""
    jobs = waiting_readings(plan)
    cores = min(cores, len(jobs), os.cpu_count() or 1)
    if cores > 1 and raw_bytes(plan, jobs) > _LEAST_BYTES_TO_SHARE:
        with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
            problems = list(progress(pool.map(_read, jobs), "reading", len(jobs)))
    else:
        problems = [_read(job) for job in progress(jobs, "reading")]
    raise_all([problem for each in problems for problem in each])
    for cohort in plan.cohorts.values():
        if cohort.inventory:
            _join_days(plan, cohort)


def make_windows(plan: Plan, analysis: AnalysisPlan) -> None:
    cohort, before = analysis.cohort, {}
    if analysis.factors_are_outcomes:
        before["scoring"] = [scoring := f"{analysis.work}/scoring.json"]
        answers = cohort.parts([("survey", analysis.factor_survey)])
        _run(plan.specs.path("factors", analysis.name), {"answers": answers}, scoring=scoring)
    if analysis.by_moment:
        before["moments"] = [moments := f"{analysis.work}/moments.pickle"]
        answers = cohort.parts([("survey", str(analysis.settings.outcome.survey))])
        inputs = {"answers": answers, "sensors": analysis.sensor_specs}
        _run(plan.specs.path("moments", analysis.name), inputs, moments=moments)
    _run(
        plan.specs.path("windows", analysis.name),
        before,
        windows=f"{analysis.results}/windows.csv",
        flow=analysis.table("flow"),
        coverage_differences=analysis.table("coverage_differences"),
    )
