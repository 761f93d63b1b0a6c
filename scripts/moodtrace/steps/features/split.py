"""Large files that hold everyone, parsed once for all their streams and all buckets of people."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

from moodtrace.errors import InputError, raise_all
from moodtrace.progress import progress
from moodtrace.readers.discovery.buckets import bucket_count, bucket_of, bulk, description
from moodtrace.readers.discovery.people import Roster
from moodtrace.readers.frames import keep_near_own_dates
from moodtrace.readers.rows.dropping import of_strangers
from moodtrace.readers.rows.parsing import RawFile, parse_for_each
from moodtrace.readers.rows.stored import RowWriter
from moodtrace.readers.rows.tally import Tally
from moodtrace.readers.table import Table
from moodtrace.steps.runtime.step import Job, Key, Step
from moodtrace.storage import replacing

if TYPE_CHECKING:
    from moodtrace.steps.study.cohort import CohortPlan

_AND = "+"


def streams_in(key: Key) -> set[str]:
    """Those whose rows a job of this step stores."""
    return set(key["streams"].split(_AND))


class SplitFiles(Step):
    wildcards = ("cohort", "streams", "part")
    writes = {"stored": "cohorts/{cohort}/split/{streams}/{part}.pickle"}
    cohort: str
    streams: str
    part: int
    roster: dict[str, Any]
    found: dict[str, dict[str, Any]]
    """By stream, its tables and files."""

    @classmethod
    def planned(cls, cohort: "CohortPlan") -> Iterator[Self]:
        if not (inventory := cohort.inventory):
            return
        uses: dict[str, dict[str, list[RawFile]]] = defaultdict(lambda: defaultdict(list))
        for name in sorted(cohort.split):
            # A stream that is made from another takes that one's rows.
            if inventory.tables["stream", name][0].name == name:
                for raw in inventory.files["stream", name]:
                    if raw.participant is None:
                        uses[raw.path][name].append(raw)
        alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for path, by_stream in uses.items():
            alike[tuple(by_stream)].append(path)
        for names, paths in alike.items():
            count, parts = bucket_count(0, sum(map(bulk, paths))), defaultdict(list)
            for path in paths:
                parts[bucket_of(path, count) if len(paths) > 1 else 0].append(path)
            for part, own in sorted(parts.items()):
                files = {name: [raw for path in own for raw in uses[path][name]] for name in names}
                yield cls.of(
                    cohort,
                    streams=_AND.join(names),
                    part=part,
                    roster=inventory.roster.description(None, shared=True),
                    found={
                        name: description(inventory, ("stream", name), each, {})
                        for name, each in files.items()
                    },
                )

    def uses(self) -> Iterator[str]:
        tables = (table for each in self.found.values() for table in each["tables"])
        return (table["loader"] for table in tables if "loader" in table)

    def _tables_by_path(self) -> dict[str, list[Table]]:
        tables = defaultdict(list)
        for each in self.found.values():
            own = list(map(Table.model_validate, each["tables"]))
            for path, number, _ in each["files"]:
                tables[path].append(own[number])
        return tables

    def run(self, job: Job) -> None:
        roster, problems = Roster.described_by(self.roster), []
        with replacing(job.output("stored")) as scratch, scratch.open("wb") as file:
            writer = RowWriter(file)
            for path, tables in progress(self._tables_by_path().items(), self.streams):
                tallies = [Tally() for _ in tables]
                parsed = parse_for_each(RawFile(path, 0, None), tables, roster, tallies)
                for table, tally, parts in zip(tables, tallies, parsed, strict=True):
                    try:
                        for rows in parts:
                            keep_near_own_dates(rows, table, roster.person(rows.participant))
                            if rows:
                                writer.add(table.name, path, rows)
                    except InputError as error:
                        problems.append(str(error))
                    writer.count(table.name, tally)
                    job.log(tally.places)
                    for warning in of_strangers(tally):
                        print(f"moodtrace: {table.name}: {warning}.", file=sys.stderr)
            raise_all(problems)
            writer.finish()
