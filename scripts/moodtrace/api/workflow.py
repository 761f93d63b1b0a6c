"""A study's config and folder: planning it, running it, and keeping its results up to date."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from moodtrace.api.freshness import State, Written, jobs_behind
from moodtrace.api.running import RunError, run_and_show, run_workflow
from moodtrace.cli import snakemake_command
from moodtrace.config.load import forget_presets
from moodtrace.config.questions import load_answered
from moodtrace.config.study import Study
from moodtrace.disk import require_room
from moodtrace.errors import InputError, suggestion
from moodtrace.resources import PACKAGE
from moodtrace.steps.runtime.code import forget_digests
from moodtrace.steps.study.plan import Plan
from moodtrace.tables import RESULTS

_DRY = {"-n", "--dry-run", "--dryrun"}
_UNKNOWN_TARGET = re.compile(r"No rule to produce (.+?)(?: \(if you use|$)", re.M)


def as_config(settings: Mapping[str, Any]) -> bytes:
    """JSON is YAML too, so a dict is read just as a file is."""
    try:
        return to_json(dict(settings), indent=1, fallback=lambda value: value.tolist())
    except (PydanticSerializationError, AttributeError, ValueError):
        raise InputError(
            "Settings may hold only text, numbers, dates, paths, lists and dicts."
        ) from None


@dataclass
class Workflow:
    layers: list[Path | bytes]
    """Config files, and the text of those that were given as dicts."""
    directory: Path
    cores: int | None
    update: bool
    accepted: set[State] = field(default_factory=set)
    """Jobs that Snakemake found done. It knows when a newer input still has the same content."""

    @contextmanager
    def _configs(self, *, for_jobs: bool = False) -> Iterator[list[Path]]:
        """A cluster's jobs need the files too, and do not see our temporary folder."""
        place = self.directory if for_jobs and bytes in map(type, self.layers) else None
        with TemporaryDirectory(prefix=".moodtrace-", dir=place) as folder:
            paths = []
            for number, layer in enumerate(self.layers):
                if isinstance(layer, bytes):
                    (path := Path(folder, f"{number}.yaml")).write_bytes(layer)
                paths.append(path if isinstance(layer, bytes) else layer)
            try:
                yield paths
            except InputError as error:
                scratch = re.compile(rf"{re.escape(folder)}/\d+\.yaml(, line \d+)?")
                problems = (scratch.sub("The settings given", each) for each in error.problems)
                raise type(error)(*problems) from None

    def settings(self) -> Study:
        forget_presets()
        with chdir(self.directory), self._configs() as paths:
            return load_answered(paths)

    @contextmanager
    def planned(self) -> Iterator[Plan]:
        """The plan as things stand now. Its paths are relative, and hold within the block."""
        forget_digests()
        with chdir(self.directory):
            yield Plan(self.settings())

    def check(self, *, quick: bool) -> None:
        options = ["--quick"] if quick else []
        options += ["--cores", str(self.cores)] if self.cores else []
        with self._configs() as paths:
            launch = [sys.executable, "-P", str(PACKAGE / "launch.py"), "moodtrace", "check"]
            run_and_show([*launch, *options, "--", *map(str, paths)], self.directory)

    def _snakemake(self, options: Sequence[str], targets: Sequence[str], purpose: str = "") -> str:
        require_room(self.directory)
        with self._configs(for_jobs=True) as paths:
            arguments = ["--nocolor", *options, "--", *targets]
            return run_workflow(snakemake_command(paths, arguments), self.directory, purpose)

    def run(
        self, targets: Sequence[str], cores: int | None = None, options: Sequence[str] = ()
    ) -> None:
        self.settings()
        if (cores := self.cores if cores is None else cores) is not None:
            options = ["--cores", str(cores), *options]
        try:
            if _DRY.isdisjoint(options):
                self._snakemake(options, targets, ", ".join(targets) or "the report")
            else:
                print(self._snakemake(options, targets), end="")
        except RunError as error:
            if not (unknown := _UNKNOWN_TARGET.search(str(error))):
                raise
            rules = re.findall(r"^\w+(?= \(|$)", self._snakemake(["--list-target-rules"], []), re.M)
            hint = suggestion(unknown[1], rules)
            raise RunError(f"There is no target '{unknown[1]}'.{hint}") from None

    def _behind(self, plan: Plan, file: str) -> set[Written] | None:
        return jobs_behind([file], plan.jobs, f"{plan.results}/{RESULTS['report'].path}")

    def current(self, plan: Plan, file: str) -> Path:
        """The path of an output of the plan, which is up to date by the time that it is given."""
        jobs = self._behind(plan, file)
        if not (jobs and all(job.is_done() or job.state() in self.accepted for job in jobs)):
            if self.update:
                self.run([file])
            elif "Nothing to be done" not in self._snakemake(["--dry-run"], [file]):
                raise RunError(f"{file} is missing or out of date. Run the study first.")
            self.accepted |= {job.state() for job in self._behind(plan, file) or ()}
        return self.directory / file
