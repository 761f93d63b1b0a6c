"""`moodtrace check`: the study as a run would find it. It keeps no file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from moodtrace.config.questions import load_answered
from moodtrace.counting import counted
from moodtrace.errors import InputError, raise_all
from moodtrace.preview.analyses import SampleSummary, off_the_scale
from moodtrace.preview.jobs import make_days, make_windows
from moodtrace.preview.problems import stream_problems
from moodtrace.preview.streams import newest_day, summaries
from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.readers.discovery.check import MOST_LISTED, Findings, check_files, some_of
from moodtrace.readers.discovery.inventory import Inventory
from moodtrace.readers.discovery.people import Attributes
from moodtrace.readers.text.cells import snake_case
from moodtrace.steps.study.analysis import AnalysisPlan
from moodtrace.steps.study.cohort import CohortPlan
from moodtrace.steps.study.plan import Plan

_MOST_PLACES = 5


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="moodtrace-") as folder:
        yield Path(folder)


def _of_files(inventory: Inventory, findings: Findings, everyone: set[str]) -> Iterator[str]:
    """All that can be said of streams which have not been read in full."""
    for (kind, name), files in sorted(inventory.files.items()):
        if files:
            people = findings.people.get((kind, name), set())
            megabytes = sum(fingerprint(raw.path)[0] for raw in files) / 1e6
            found = f"{counted(len(people), 'person')}, {counted(len(files), 'file')}"
            yield f"{name} ({kind}): {found}, {megabytes:,.1f} MB"
            if people and everyone - people and name != "timezone":
                yield f"  none for {some_of(everyone - people)}"


def _left_out(findings: Findings, attributes: Attributes) -> Iterator[str]:
    yield from findings.warnings
    # A table may be the participant table too.
    known = {name for person in attributes.values() for name in person}
    known |= {"sex"} if "gender" in known else set()
    for table, unread in sorted(findings.unread.items()):
        if titles := [title for title in unread if snake_case(title) not in known]:
            yield f"Columns of {table} that are not read: {some_of(titles, 2 * MOST_LISTED)}"
    if places := findings.tally.places:
        yield "Rows that are dropped, among those looked at:"
        yield from (f"  {place}" for place in places[:_MOST_PLACES])
        if len(places) > _MOST_PLACES:
            yield f"  and {len(places) - _MOST_PLACES} more, which a run's logs list"


@dataclass
class Preview:
    """The plan's folders must be scratch ones."""

    plan: Plan
    findings: dict[str, Findings] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    has_days: bool = False

    def look_at_files(self, *, will_read: bool) -> None:
        for name, cohort in self.plan.cohorts.items():
            if cohort.inventory:
                self.findings[name] = check_files(cohort.inventory, will_read=will_read)
                self.problems += self.findings[name].problems

    def read_days(self, cores: int) -> None:
        try:
            if not self.problems:
                make_days(self.plan, cores)
                self.has_days = True
        except InputError as error:
            self.problems += error.problems

    def _cohort(self, cohort: CohortPlan) -> Iterator[str]:
        if not (inventory := cohort.inventory):
            yield "synthetic; a run writes its files"
            return
        findings, enrolment = self.findings[cohort.name], inventory.enrolment()
        streams = summaries(cohort) if self.has_days else []
        everyone = set(enrolment["attributes"]).union(
            *findings.people.values(), *(each.people for each in streams)
        )
        yield f"{counted(len(everyone), 'participant')}, and {enrolment['excluded']} excluded"
        if self.has_days:
            newest = newest_day(streams)
            for stream in streams:
                yield from stream.lines(everyone, newest, inventory.roster)
            self.problems += stream_problems(self.plan, cohort.name, streams)
        else:
            yield from _of_files(inventory, findings, everyone)
        yield from _left_out(findings, inventory.attributes)

    def _analysis(self, analysis: AnalysisPlan) -> Iterator[str]:
        problem = off_the_scale(analysis)
        is_real = all(cohort.inventory for cohort in analysis.cohorts)
        try:
            if self.has_days and is_real and analysis.has_windows:
                make_windows(self.plan, analysis)
                sample = SampleSummary.read(analysis)
                yield from sample.lines()
                problem = problem or sample.problem()
        except InputError as error:
            problem = f"analyses.{analysis.name}: {error}"
        if problem:
            self.problems.append(problem)

    def lines(self) -> Iterator[str]:
        """Adds to the problems on the way."""
        study = self.plan.study
        for name, cohort in self.plan.cohorts.items():
            yield f"Cohort {name}:" if study.cohorts else f"Study {study.name}:"
            yield from (f"  {line}" for line in self._cohort(cohort))
        for name, analysis in self.plan.analyses.items():
            settings, outcome = analysis.settings, analysis.settings.outcome
            methods = [*(settings.statistics or []), *(settings.models or [])]
            does = ", ".join(methods) or "windows only" if analysis.has_windows else "factors"
            yield f"Analysis {name}: {outcome.survey or outcome.column}, {outcome.task}; {does}"
            yield from (f"  {line}" for line in self._analysis(analysis))


def check_study(configfiles: Sequence[Path], *, quick: bool = False, cores: int = 1) -> None:
    with scratch_folder() as root:
        preview = Preview(Plan(load_answered(configfiles), root))
        preview.look_at_files(will_read=not quick)
        if not quick:
            preview.read_days(cores)
        for line in preview.lines():
            print(line, flush=True)
    raise_all(preview.problems)
    print("No problems found in the files." if quick else "No problems found.")
    if quick and (files := sum(each.passed_over for each in preview.findings.values())):
        print(
            f"Of {counted(files, 'file')}, only the first lines were compared with those of sound "
            "files. Without --quick, all are read."
        )
