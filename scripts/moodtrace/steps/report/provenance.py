"""What a run was made from: its settings, its software, and a hash of each input file."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel

from moodtrace.features import load_sensor
from moodtrace.plugins import ACTIVE
from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.readers.discovery.enrolment import participant_tables
from moodtrace.readers.discovery.patterns import Finder
from moodtrace.report.versions import versions
from moodtrace.steps.features.reading import Reading
from moodtrace.steps.runtime.step import Job
from moodtrace.storage import read_json, write_json, write_text

if TYPE_CHECKING:
    from moodtrace.steps.study.cohort import CohortPlan
    from moodtrace.steps.study.plan import Plan


def _sensor_settings(cohort: "CohortPlan", sensor: str) -> dict[str, Any]:
    """A side table's rows hold coordinates, so only their count and their file are kept."""
    options, table = cohort.options[sensor], load_sensor(sensor).side_table
    if not table or isinstance(rows := options[table.setting], str):
        return options
    file = cohort.side_files.get(sensor)
    return options | {table.setting: {"file": file and str(file), "rows": len(rows)}}


def _config(plan: "Plan") -> dict[str, Any]:
    cohorts = plan.cohorts.values()
    surveys = (name for own in cohorts for name in own.names("survey") if name in plan.scales)
    return plan.study.model_dump(mode="json", exclude={"data"}) | {
        "cohorts": {
            own.name: [
                each.model_dump(mode="json", exclude=None if each.synthetic else {"simulate"})
                for each in own.sources
            ]
            for own in cohorts
        },
        "features": {
            own.name: {each: _sensor_settings(own, each) for each in own.sensors} for own in cohorts
        },
        "surveys": {name: plan.scales[name].model_dump(mode="json") for name in surveys},
        "analyses": {
            name: own.resolved.model_dump(mode="json") for name, own in plan.analyses.items()
        },
    }


def _other_files(cohort: "CohortPlan") -> Iterator[Path]:
    """The inputs that no reading job lists as its own."""
    yield from (path for sensor, path in cohort.side_files.items() if sensor in cohort.sensors)
    for source in cohort.sources if cohort.inventory else []:
        yield from (path for path, _ in participant_tables(source, Finder()))


def _sha256(path: str, as_read: list[int]) -> str | None:
    """None for a file that has changed since, whose hash would be of other data."""
    try:
        with open(path, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
    return digest if list(fingerprint(path)) == as_read else None


def hashed(files: dict[str, list[int]], kept: Path) -> list[dict[str, Any]]:
    """Only files whose fingerprint is not in `kept` are read."""
    known, now = read_json(kept) if kept.is_file() else {}, {}
    for path, as_read in sorted(files.items()):
        earlier, digest = known.get(path, (None, None))
        now[path] = as_read, digest if digest and earlier == as_read else _sha256(path, as_read)
    write_json(now, kept)
    return [
        {"path": path, "bytes": as_read[0], "sha256": digest}
        for path, (as_read, digest) in now.items()
    ]


class Provenance(BaseModel, defer_build=True):
    config: dict[str, Any]
    code_digest: str
    plugins: dict[str, str]
    fingerprints: dict[str, list[int]]
    hashes: Path

    @classmethod
    def of(cls, plan: "Plan") -> Self:
        # The digests cover the libraries' versions too, so an upgrade rewrites the record.
        digests = "".join(sorted(set(map(plan.jobs.digest, plan.jobs))))
        others = (str(path) for cohort in plan.cohorts.values() for path in _other_files(cohort))
        return cls(
            config=_config(plan),
            code_digest=hashlib.sha256(digests.encode()).hexdigest(),
            plugins={each.source: each.digest for each in ACTIVE.values()},
            fingerprints={path: list(fingerprint(path)) for path in others},
            hashes=Path(plan.work, "hashes.json"),
        )

    def _as_read(self, job: Job) -> Iterator[tuple[str, list[int]]]:
        """Each input, with the fingerprint that it had when the jobs that read it were planned."""
        yield from self.fingerprints.items()
        for spec in job.inputs("readings"):
            for each in Reading.model_validate(read_json(spec)["settings"]).descriptions().values():
                yield from zip(
                    (raw[0] for raw in each["files"]), each["fingerprints"], strict=False
                )
        for folder in job.inputs("simulated"):
            for path in filter(Path.is_file, folder.glob("**/[!.]*")):
                yield str(path), list(fingerprint(str(path)))

    def write(self, job: Job) -> None:
        inputs = hashed(dict(self._as_read(job)), self.hashes)
        job.log(f"{each['path']} changed during the run." for each in inputs if not each["sha256"])
        record = {
            "note": "The paths in this file can name participants. Keep it within the study team.",
            "seed": self.config["seed"],
            "versions": versions(),
            "code_digest": self.code_digest,
            "plugins": self.plugins,
            "config": self.config,
            "inputs": inputs,
        }
        write_text(
            json.dumps(record, indent=1, ensure_ascii=False) + "\n", job.output("provenance")
        )
