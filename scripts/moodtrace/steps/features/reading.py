"""What the steps that read raw files share."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import BaseModel

from moodtrace.config.sources import Source
from moodtrace.features.sensor import PARTICIPANT
from moodtrace.memory import release_unused
from moodtrace.progress import progress
from moodtrace.readers.discovery.buckets import bucket_of, readings
from moodtrace.readers.discovery.inventory import Inventory, Key, take_inventory
from moodtrace.readers.file_sets import open_reading
from moodtrace.readers.formats import FORMATS
from moodtrace.readers.rows.parsing import RawFile
from moodtrace.readers.rows.tally import KEPT, SLICE_ROWS, Tally
from moodtrace.readers.streams import PersonData, Reduce, read_people_data
from moodtrace.steps.features.split import streams_in
from moodtrace.steps.runtime.step import Job, Step
from moodtrace.steps.runtime.step import Key as FileKey
from moodtrace.storage import write_parquet
from moodtrace.surveys.scales import Scale

if TYPE_CHECKING:
    from moodtrace.steps.study.cohort import CohortPlan

T = TypeVar("T")
Dropped = dict[str, int]
"""By reason, the rows dropped on the way."""
PART = "cohorts/{cohort}/{kind}/{stream}/{bucket}"


class Simulated(BaseModel, defer_build=True):
    """Synthetic files do not exist when the run is planned, so each job finds them."""

    sources: list[Source]
    scales: dict[str, Scale]
    buckets: int

    def inventory(self) -> Inventory:
        return take_inventory(self.sources, self.scales)

    def formats(self) -> list[str]:
        return [FORMATS[each.format] for each in self.sources]


class Reading(Step):
    wildcards = ("cohort", "kind", "stream", "bucket")
    cohort: str
    kind: str
    stream: str
    bucket: int
    also: list[str]
    """The streams that are read beside it."""
    simulated: Simulated | None
    found: dict[str, Any] | None = None
    """The people and files of a real cohort."""
    split: list[str] = []
    """The streams whose files of everyone another job has parsed."""

    @classmethod
    def by_bucket(
        cls, cohort: "CohortPlan", key: Key, also: list[str], **own: Any
    ) -> Iterator[Self]:
        if cohort.simulated:
            numbers = {bucket_of(name, cohort.simulated.buckets) for name in cohort.simulated_ids}
            buckets: dict[int, Any] = dict.fromkeys(sorted(numbers))
        else:
            assert cohort.inventory
            buckets = readings(cohort.inventory, key, also, cohort.settings.buckets, cohort.split)
        cohort.buckets[key] = list(buckets)
        for bucket, found in buckets.items():
            read = [found["own"], *found["beside"].values()] if found else []
            split = [each["tables"][0]["name"] for each in read if each["split"]]
            about = {"kind": key[0], "stream": key[1], "bucket": bucket, "also": also}
            yield cls.of(cohort, found=found, split=split, **about, **own)

    def descriptions(self) -> dict[Key, dict[str, Any]]:
        """The tables, files and fingerprints of each stream that it reads in a real cohort."""
        if not self.found:
            return {}
        beside = {("stream", name): each for name, each in self.found["beside"].items()}
        return {(self.kind, self.stream): self.found["own"], **beside}

    def raw_files(self) -> list[tuple[Key, RawFile]]:
        return [(key, raw) for key, each in self.descriptions().items() for raw in each["files"]]

    def takes(self, name: str, key: FileKey) -> bool:
        wanted = name != "stored" or bool(streams_in(key) & set(self.split))
        return wanted and super().takes(name, key)

    def among(self, people: Iterable[str]) -> list[str]:
        """Those of them whose rows it may read."""
        own = self.found["own"]["files"] if self.found else None
        if own is not None and None not in (owners := {raw[2] for raw in own}):
            return [name for name in people if name in owners]
        bucket, buckets = (self.found or {}).get("share", (0, 1))
        return [name for name in people if bucket_of(name, buckets) == bucket]

    def uses(self) -> Iterator[str]:
        tables = (table for each in self.descriptions().values() for table in each["tables"])
        yield from (table["loader"] for table in tables if "loader" in table)
        yield from self.simulated.formats() if self.simulated else []

    def reducer(self) -> Reduce | None:
        return None

    def people(self, stored: list[Path]) -> tuple[Iterator[PersonData], int, Tally]:
        """Each person's data, their number, and the count of the rows as they are read."""
        found, key = self.found, (self.kind, self.stream)
        if simulated := self.simulated:
            found = readings(simulated.inventory(), key, self.also, simulated.buckets).get(
                self.bucket
            )
        if not found:
            return iter(()), 0, Tally()
        files, beside = open_reading(found, stored)
        people = read_people_data(files, beside, self.reducer())
        return people, len(files.participants()), files.tally

    def processed(
        self, job: Job, process: Callable[[PersonData], tuple[T, Dropped]]
    ) -> Iterator[tuple[str, T]]:
        """What `process` makes of each person. At the end, the count of their rows is written."""
        people, count, tally = self.people(job.inputs("stored"))
        for data in progress(people, self.stream, count):
            data.frame.attrs[PARTICIPANT] = data.participant
            if sum(map(len, (data.frame, *data.others.values()))) > SLICE_ROWS:
                release_unused()
            made, dropped = process(data)
            for reason, rows in (dropped | {KEPT: data.rows - sum(dropped.values())}).items():
                tally.add(data.participant, reason, rows)
            if made:
                yield data.participant, made
        job.log(tally.places)
        write_parquet(tally.table(self.stream), job.output("rows"))
