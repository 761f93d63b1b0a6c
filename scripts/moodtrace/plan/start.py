"""What happens before the first job of a run."""

import fcntl
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from moodtrace.config.load import load_study
from moodtrace.errors import InputError, raise_all
from moodtrace.plan.command import JobCommand
from moodtrace.plan.study import Plan
from moodtrace.readers.check import check_files
from moodtrace.resources import WORKFLOW
from moodtrace.storage import read_json, read_pickles, write_json, write_pickles, write_text

ENVIRONMENT = WORKFLOW / "envs" / "moodtrace.yaml"
_SAVED_PLAN = "MOODTRACE_PLAN"


def _warn(message: str) -> None:
    print(f"moodtrace: {message}", file=sys.stderr)


def _lock(plan: Plan) -> int:
    """Snakemake's own lock outlives a killed run; the system drops this one with the process."""
    os.makedirs(plan.work, exist_ok=True)
    descriptor = os.open(f"{plan.work}/lock", os.O_CREAT | os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"Another run of '{plan.study.name}' is under way in this folder."
        ) from None
    except OSError:
        _warn("this file system has no locks; do not start a second run.")
    return descriptor


def _write_specs(plan: Plan) -> None:
    """Under the lock, as a run's waiting jobs must find the specs that it planned."""
    shared = {"environment": ENVIRONMENT.read_text()} if plan.command.in_conda else {}
    if changed := plan.specs.changed(shared):
        descriptor = _lock(plan)
        for path, text in changed.items():
            write_text(text, path)
        os.close(descriptor)


def plan_workflow(
    configfiles: Sequence[Path], overrides: Mapping[str, Any], *, in_conda: bool, is_job: bool
) -> Plan:
    """The plan of the given config or, with none, of the demo. Exits with a plain message.

    A cluster's job reads the Snakefile again. It takes its run's plan, and never writes a spec.
    """
    # Without the cache, each of hundreds of jobs would compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    try:
        if is_job and _SAVED_PLAN in os.environ:
            plan: Plan = next(read_pickles(Path(os.environ[_SAVED_PLAN])))
            return plan
        plan = Plan(load_study(configfiles or [WORKFLOW / "config" / "config.yaml"], overrides))
        plan.command = JobCommand(in_conda)
        if not is_job:
            _write_specs(plan)
    except (InputError, OSError) as error:
        sys.exit(f"moodtrace: {error}")
    return plan


def _save_for_jobs(plan: Plan) -> None:
    """Planning again would list every raw file, and read a config that may have changed."""
    # These grow with the study, and the rules need none of them.
    plan.specs.by_path.clear()
    for cohort in plan.cohorts.values():
        cohort.files_by_spec.clear()
        if cohort.inventory:
            cohort.inventory.files.clear()
    path = Path(plan.work, "plan.pickle").resolve()
    write_pickles([plan], path)
    os.environ[_SAVED_PLAN] = str(path)


def _check(plan: Plan, specs: set[str]) -> None:
    problems = []
    for cohort in plan.cohorts.values():
        if cohort.inventory:
            files = dict.fromkeys(
                file for spec, own in cohort.files_by_spec.items() if spec in specs for file in own
            )
            findings = check_files(cohort.inventory, files)
            problems += findings.problems
            for warning in findings.warnings:
                _warn(f"{warning}.")
    raise_all(problems)


def _retire_outputs(plan: Plan) -> None:
    """Results that the config no longer asks for would go stale, so they leave results/."""
    manifest = Path(plan.work, "outputs.json")
    wanted = [*plan.windows, *plan.tables, *plan.figures]
    earlier = read_json(manifest) if manifest.is_file() else []
    retired = [path for path in set(earlier) - set(wanted) if os.path.isfile(path)]
    for path in retired:
        os.renames(path, Path(plan.work, "retired", os.path.relpath(path, plan.results)))
    if retired:
        _warn(f"{len(retired)} results that are no longer asked for moved to {plan.work}/retired.")
    write_json(wanted, manifest)
    # Left by a job that was killed while writing.
    for scratch in Path(plan.results).glob("**/.*.part"):
        scratch.unlink(missing_ok=True)


def start_run(plan: Plan, jobs: Iterable[Any], *, on_cluster: bool) -> None:
    try:
        _lock(plan)
        _check(plan, {str(path) for job in jobs for path in job.input})
    except InputError as error:
        sys.exit(f"moodtrace: {error}")
    _retire_outputs(plan)
    if on_cluster:
        _save_for_jobs(plan)
