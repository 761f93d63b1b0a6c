"""What happens before the first job of a run."""

import fcntl
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from moodtrace.config.questions import load_answered
from moodtrace.disk import require_room
from moodtrace.errors import InputError, explained, raise_all
from moodtrace.plugins import ACTIVE, use_plugins
from moodtrace.readers.discovery.check import ENOUGH_BEFORE_A_RUN, check_files
from moodtrace.resources import WORKFLOW
from moodtrace.steps.features.reading import Reading
from moodtrace.steps.runtime.presence import find_presence
from moodtrace.steps.runtime.upkeep import Upkeep
from moodtrace.steps.study.plan import Plan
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


@contextmanager
def _plain_exit() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(explained(error))


@_plain_exit()
def plan_workflow(
    configfiles: Sequence[Path], overrides: Mapping[str, Any], *, is_job: bool
) -> Plan:
    """The plan of the given config or, with none, of the demo.

    A cluster's job reads the Snakefile again, and takes its run's plan.
    """
    # Without the cache, each of hundreds of jobs would compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if is_job and _SAVED_PLAN in os.environ:
        saved = read_pickles(Path(os.environ[_SAVED_PLAN]))
        use_plugins(next(saved))
        plan: Plan = next(saved)
        return plan
    return Plan(load_answered(configfiles or [WORKFLOW / "config" / "config.yaml"], overrides))


@_plain_exit()
def write_specs(plan: Plan, *, in_conda: bool, to_run: bool) -> None:
    """A run keeps the lock from here to its end, so that its jobs find the specs that it planned.

    A dry run needs no lock if its plan is that of the run under way.
    """
    shared = {"environment": ENVIRONMENT.read_text()} if in_conda else {}
    if (descriptor := _lock(plan)) is None:
        if to_run or plan.jobs.changed(shared):
            raise InputError(f"Another run of '{plan.study.name}' is under way in this folder.")
        return
    upkeep = Upkeep(plan, find_presence(plan))
    if to_run:
        if any(cohort.split for cohort in plan.cohorts.values()) and upkeep.misses_anyone():
            upkeep.presence = find_presence(plan, thorough=True)
        for message in upkeep.forget_the_withdrawn(shared):
            _warn(message)
        _HELD[plan] = upkeep
    require_room(Path(plan.work))
    upkeep.note_specs()
    for path, text in plan.jobs.changed(shared).items():
        write_text(text, path)
    if not to_run:
        os.close(descriptor)


def _save_for_jobs(plan: Plan) -> None:
    """Planning again would list every raw file, and read a config that may have changed."""
    # These grow with the study, and the rules need none of them.
    for step in plan.jobs.of(Reading):
        (step.found or {}).clear()
    for cohort in plan.cohorts.values():
        if cohort.inventory:
            cohort.inventory.files.clear()
    path = Path(plan.work, "plan.pickle").resolve()
    write_pickles([[each.source for each in ACTIVE.values()], plan], path)
    os.environ[_SAVED_PLAN] = str(path)


def _check(plan: Plan, specs: set[str]) -> None:
    problems = []
    waiting = [each for each in plan.jobs.of(Reading) if str(plan.jobs.spec(each)) in specs]
    for name, cohort in plan.cohorts.items():
        if cohort.inventory:
            files = dict.fromkeys(
                file for each in waiting if each.cohort == name for file in each.raw_files()
            )
            checked = _HELD[plan].presence.checked[name]
            findings = check_files(cohort.inventory, files, checked, enough=ENOUGH_BEFORE_A_RUN)
            problems += findings.problems
            for warning in findings.warnings:
                _warn(f"{warning}.")
    raise_all(problems)


@_plain_exit()
def start_run(plan: Plan, jobs: Iterable[Any], *, on_cluster: bool) -> None:
    """`jobs` are Snakemake's that are about to run."""
    jobs, upkeep = list(jobs), _HELD[plan]
    _check(plan, {str(job.input.get("spec")) for job in jobs})
    wanted = [path for step in plan.jobs for path in plan.jobs.outputs(step).values()]
    if retired := upkeep.retire_all_but(wanted):
        _warn(f"{retired} results that are no longer asked for moved to {plan.work}/retired.")
    upkeep.note_results(str(path) for job in jobs for path in job.output)
    if on_cluster:
        _save_for_jobs(plan)
