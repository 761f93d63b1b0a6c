"""What happens before the first job of a run."""

import fcntl
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from moodtrace.config.questions import load_answered
from moodtrace.disk import require_room
from moodtrace.errors import InputError, explained, raise_all
from moodtrace.plan.command import JobCommand
from moodtrace.plan.presence import find_presence
from moodtrace.plan.study import Plan
from moodtrace.plan.upkeep import Upkeep
from moodtrace.readers.discovery.check import check_files
from moodtrace.resources import WORKFLOW
from moodtrace.storage import read_pickles, write_pickles, write_text

ENVIRONMENT = WORKFLOW / "envs" / "moodtrace.yaml"
_SAVED_PLAN = "MOODTRACE_PLAN"
_HELD: dict[Plan, Upkeep] = {}
"""The runs whose lock this process holds."""


def _warn(message: str) -> None:
    print(f"moodtrace: {message}", file=sys.stderr)


def _lock(plan: Plan) -> int | None:
    """Snakemake's own lock outlives a killed run; the system drops this one with the process."""
    os.makedirs(plan.work, exist_ok=True)
    descriptor = os.open(f"{plan.work}/lock", os.O_CREAT | os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    except OSError:
        _warn("this file system has no locks; do not start a second run.")
    return descriptor


def _prepare_folders(plan: Plan, *, to_run: bool) -> None:
    """A run keeps the lock from here to its end, so that its jobs find the specs that it planned.

    A dry run needs no lock if its plan is that of the run under way.
    """
    shared = {"environment": ENVIRONMENT.read_text()} if plan.command.in_conda else {}
    if (descriptor := _lock(plan)) is None:
        if to_run or plan.specs.changed(shared):
            raise InputError(f"Another run of '{plan.study.name}' is under way in this folder.")
        return
    upkeep = Upkeep(plan, find_presence(plan))
    if to_run:
        for message in upkeep.forget_the_withdrawn(plan.specs.changed(shared)):
            _warn(message)
        _HELD[plan] = upkeep
    require_room(Path(plan.work))
    upkeep.note_specs()
    for path, text in plan.specs.changed(shared).items():
        write_text(text, path)
    if not to_run:
        os.close(descriptor)


def plan_workflow(
    configfiles: Sequence[Path],
    overrides: Mapping[str, Any],
    *,
    in_conda: bool,
    is_job: bool,
    to_run: bool = False,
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
        plan = Plan(load_answered(configfiles or [WORKFLOW / "config" / "config.yaml"], overrides))
        plan.command = JobCommand(in_conda)
        if not is_job:
            _prepare_folders(plan, to_run=to_run)
    except (InputError, OSError) as error:
        sys.exit(explained(error))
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
    for name, cohort in plan.cohorts.items():
        if cohort.inventory:
            files = dict.fromkeys(
                file for spec, own in cohort.files_by_spec.items() if spec in specs for file in own
            )
            findings = check_files(cohort.inventory, files, _HELD[plan].presence.checked[name])
            problems += findings.problems
            for warning in findings.warnings:
                _warn(f"{warning}.")
    raise_all(problems)


def start_run(
    plan: Plan, jobs: Iterable[Any], results: Iterable[str] = (), *, on_cluster: bool
) -> None:
    """`jobs` are those about to run, and `results` all that a full run would leave."""
    jobs = list(jobs)
    outputs = [str(path) for job in jobs for path in job.output]
    try:
        _check(plan, {str(path) for job in jobs for path in job.input})
        if retired := _HELD[plan].retire_all_but([*results, *outputs]):
            _warn(f"{retired} results that are no longer asked for moved to {plan.work}/retired.")
        _HELD[plan].note_results(outputs)
        if on_cluster:
            _save_for_jobs(plan)
    except (InputError, OSError) as error:
        sys.exit(explained(error))
