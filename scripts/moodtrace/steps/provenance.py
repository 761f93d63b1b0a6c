"""What a run was made from: its settings, its software, and a hash of each input file."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.report.versions import versions
from moodtrace.steps.job import Job
from moodtrace.storage import read_json, write_json, write_text


def _as_read(settings: dict[str, Any]) -> Iterator[tuple[str, list[int]]]:
    """Each input, with the fingerprint that it had when the jobs that read it were planned."""
    yield from settings["files"].items()
    for spec in settings["readings"]:
        reading = read_json(Path(spec))["reading"]
        for each in (reading["own"], *reading["beside"].values()):
            yield from zip((raw[0] for raw in each["files"]), each["fingerprints"], strict=False)
    for folder in settings["simulated"]:
        for path in filter(Path.is_file, Path(folder).glob("**/[!.]*")):
            yield str(path), list(fingerprint(str(path)))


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


def write_provenance(job: Job) -> None:
    settings = job.settings["provenance"]
    inputs = hashed(dict(_as_read(settings)), Path(settings["hashes"]))
    job.log(f"{each['path']} changed during the run." for each in inputs if not each["sha256"])
    record = {
        "note": "The paths in this file can name participants. Keep it within the study team.",
        "seed": settings["config"]["seed"],
        "versions": versions(),
        "code_digest": settings["all_code"],
        "config": settings["config"],
        "inputs": inputs,
    }
    write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", job.output("provenance"))
