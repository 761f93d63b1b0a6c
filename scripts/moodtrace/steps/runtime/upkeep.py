"""Removing what earlier runs wrote, once it holds withdrawn data or is no longer asked for."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from moodtrace.errors import InputError
from moodtrace.models import MODELS
from moodtrace.readers.discovery.check import some_of
from moodtrace.steps.features.reading import Reading
from moodtrace.steps.features.split import SplitFiles
from moodtrace.steps.models.fit import Fit
from moodtrace.steps.report.paper import OfPaper
from moodtrace.steps.runtime.jobs import is_done
from moodtrace.steps.runtime.ledger import LEDGER, Ledger, people_named_in, remove
from moodtrace.steps.runtime.presence import NAMED, Presence, joined
from moodtrace.steps.study.plan import Plan

_INTERMEDIATES = (
    "specs/**/*.json",
    "logs/**/*.log",
    "cohorts/*/*.json",
    "cohorts/*/*.parquet",
    "cohorts/*/*.pickle",
    "cohorts/*/*/*/*.parquet",
    "cohorts/*/*/*/*.pickle",
    "analyses/**/*.json",
    "analyses/**/*.pickle",
    "coverage.parquet",
    "hashes.json",
    "outputs.json",
    "plan.pickle",
)


class Upkeep:
    """The study's folders. Use it only under the run's lock."""

    def __init__(self, plan: Plan, presence: Presence) -> None:
        self.plan, self.presence = plan, presence
        models = [*MODELS, *(step.model for step in plan.jobs.of(Fit))]
        outputs = (plan.jobs.outputs(step).values() for step in plan.jobs.of(OfPaper))
        declared = self._within_results(path for paths in outputs for path in paths)
        self.results, self.retired = (
            Ledger.read(folder) or Ledger.recovered(folder, plan.results, models, declared)
            for folder in (Path(plan.results), Path(plan.work, "retired"))
        )
        self.work = Ledger.read(Path(plan.work))

    def _clear_work(self, shared: Mapping[str, str]) -> None:
        """But for the buckets that are unaffected, so that a large study is not read again."""
        work, jobs = Path(self.plan.work), self.plan.jobs
        changed = jobs.changed(shared)
        readings = map(jobs.files, (*jobs.of(SplitFiles), *jobs.of(Reading)))
        kept = {path for own in readings if own[0] not in changed and is_done(*own) for path in own}
        for pattern in _INTERMEDIATES:
            for path in set(work.glob(pattern)) - kept:
                remove(path, work)
        self.work = Ledger(work, set(), {})

    def _not_ours_to_clear(self, gone: set[str]) -> Iterator[str]:
        folder, known = self.results.folder, self.presence.marks[NAMED]
        copies = [
            str(folder / file)
            for file in self.results.others()
            if file.endswith(".csv") and (people_named_in(folder / file) - known) & gone
        ]
        if copies:
            yield f"files that are not ours still name someone who has left: {some_of(copies)}."
        for path in sorted(folder.parent.glob(f"*/{LEDGER}")):
            other = Ledger.read(path.parent)
            if other and (other.marks.get(NAMED, set()) - known) & gone:
                yield (
                    f"{path.parent} has an id that has left this study. If it is the same person, "
                    "run that study's config too."
                )

    def misses_anyone(self) -> bool:
        ledgers = (self.results, self.retired, self.work)
        return any(self.presence.gone_from(each.marks) for each in ledgers if each)

    def forget_the_withdrawn(self, shared: Mapping[str, str]) -> list[str]:
        """Returns what to tell the user."""
        removed, gone = 0, set()
        for ledger in (self.results, self.retired):
            if left := self.presence.gone_from(ledger.marks):
                removed += ledger.empty()
                gone |= left
        # Of a work folder with no ledger, nobody knows whose data it holds.
        if not self.work or self.presence.gone_from(self.work.marks):
            self._clear_work(shared)
        # Left by a job that was killed while writing.
        for folder in (self.plan.results, self.plan.work):
            for scratch in Path(folder).glob("**/.*.[0-9]*.part"):
                scratch.unlink(missing_ok=True)
        if not removed:
            return []
        return [
            f"a person, or some of their data or dates, has left the study, so {removed} results "
            "made before that were removed. A full run makes the study's results again.",
            *self._not_ours_to_clear(gone),
        ]

    def note_specs(self) -> None:
        """Before specs are written, since they name people."""
        if self.work:
            self.work.marks = joined(self.work.marks, self.presence.marks)
            self.work.save()

    def note_results(self, paths: Iterable[str]) -> None:
        """Before any of them is written."""
        new = self._within_results(paths) - self.results.files
        if theirs := [str(path) for file in new if (path := self.results.folder / file).is_file()]:
            raise InputError(
                f"The run would replace files that it did not write: {some_of(theirs)}. "
                "Rename, move or delete them."
            )
        self.results.files |= new
        self.results.marks = joined(self.results.marks, self.presence.marks)
        self.results.save()

    def _within_results(self, paths: Iterable[str]) -> set[str]:
        start = f"{self.plan.results}/"
        return {str(path).removeprefix(start) for path in paths if path.startswith(start)}

    def retire_all_but(self, wanted: Iterable[str]) -> int:
        """Results that the config no longer asks for would go stale, so they leave results/."""
        results, retired = self.results, self.retired
        unwanted = results.files - self._within_results(wanted)
        if moving := {file for file in unwanted if (results.folder / file).is_file()}:
            retired.files |= moving
            retired.marks = joined(retired.marks, results.marks)
            retired.save()
        for file in moving:
            os.makedirs((retired.folder / file).parent, exist_ok=True)
            shutil.move(results.folder / file, retired.folder / file)
            remove(results.folder / file, results.folder)
        results.files -= unwanted
        return len(moving)
