"""What happens once, before the first job of a run."""

import fcntl
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from moodtrace.errors import InputError, raise_all
from moodtrace.plan.study import Plan
from moodtrace.readers.check import check_files
from moodtrace.storage import read_json, write_json


def _warn(message: str) -> None:
    print(f"moodtrace: {message}", file=sys.stderr)


def _lock(plan: Plan) -> None:
    """Snakemake's own lock outlives a killed run; the system drops this one with the process."""
    descriptor = os.open(f"{plan.work}/lock", os.O_CREAT | os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"Another run of '{plan.study.name}' is under way in this folder."
        ) from None
    except OSError:
        _warn("this file system has no locks; do not start a second run.")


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


def start_run(plan: Plan, jobs: Iterable[Any]) -> None:
    try:
        _lock(plan)
        _check(plan, {str(path) for job in jobs for path in job.input})
    except InputError as error:
        sys.exit(f"moodtrace: {error}")
    _retire_outputs(plan)
