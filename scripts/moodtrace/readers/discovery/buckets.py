"""Stable groups of participants, each read as one job, and what such a job needs to know."""

import hashlib
import os
from collections.abc import Sequence
from typing import Any

from moodtrace.readers.discovery.inventory import Inventory, Key
from moodtrace.readers.rows.parsing import RawFile

_PEOPLE_A_BUCKET = 128
_BYTES_A_BUCKET = 400 << 20
ZONES: Key = ("stream", "timezone")


def bucket_of(participant: str, buckets: int) -> int:
    """Linear hashing: one more bucket splits one bucket and leaves the others as they are."""
    size = 1 << (buckets - 1).bit_length()
    bucket = int.from_bytes(hashlib.sha256(participant.encode()).digest()[:8]) % size
    return bucket if bucket < buckets else bucket - size // 2


def bucket_count(people: int, size: int = 0) -> int:
    return max(1, -(-people // _PEOPLE_A_BUCKET), -(-size // _BYTES_A_BUCKET))


def fingerprint(path: str) -> tuple[int, ...]:
    """The change time catches a replacement that keeps the size and the modification time."""
    try:
        status = os.stat(path)
    except OSError:
        return (0,)  # The check of the files names it.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _by_owner(files: Sequence[RawFile]) -> dict[str | None, list[RawFile]]:
    owned: dict[str | None, list[RawFile]] = {}
    for raw in files:
        owned.setdefault(raw.participant, []).append(raw)
    return owned


def _description(
    inventory: Inventory, key: Key, files: list[RawFile], prints: dict[str, tuple[int, ...]]
) -> dict[str, Any]:
    paths = [raw.path for raw in files] + inventory.companions[key]
    return {
        "tables": [
            table.model_dump(mode="json", exclude_defaults=True) for table in inventory.tables[key]
        ],
        "files": files,
        "borrowed": any(table.name != key[1] for table in inventory.tables[key]),
        "fingerprints": [prints.get(path) or fingerprint(path) for path in paths],
    }


def readings(
    inventory: Inventory, key: Key, also: Sequence[str], buckets: int | None
) -> dict[int, dict[str, Any]]:
    """For each bucket with files: its people, its files and those of the streams read beside."""
    roster = inventory.roster
    beside = [other for other in (ZONES, *(("stream", name) for name in also)) if other != key]
    owned = {each: _by_owner(inventory.files[each]) for each in (key, *beside)}
    prints = {raw.path: fingerprint(raw.path) for raw in inventory.files[key]}
    members: dict[int, list[str | None]] = {}
    if None in owned[key]:
        # A file with everyone in it is read once, whole.
        members[0] = list(dict.fromkeys(name for each in owned.values() for name in each))
    else:
        count = buckets or bucket_count(len(owned[key]), sum(size for size, *_ in prints.values()))
        for name in owned[key]:
            members.setdefault(bucket_of(str(name), count), [None]).append(name)
    result = {}
    for bucket, names in sorted(members.items()):
        files = {
            each: [raw for name in names for raw in owned[each].get(name, [])] for each in owned
        }
        shared = any(raw.participant is None for found in files.values() for raw in found)
        result[bucket] = {
            **roster.description(None if None in owned[key] else set(names), shared=shared),
            "own": _description(inventory, key, files.pop(key), prints),
            "beside": {
                each[1]: _description(inventory, each, found, prints)
                for each, found in files.items()
                if found
            },
        }
    return result
