"""Stable groups of participants, each read as one job, and what such a job needs to know."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from moodtrace.errors import InputError
from moodtrace.readers.discovery.inventory import Inventory, Key
from moodtrace.readers.rows.parsing import RawFile
from moodtrace.readers.text.typed_files import BYTES_A_TYPED_ROW, stated_rows

_PEOPLE_A_BUCKET = 128
_BYTES_A_BUCKET = 400 << 20
_BYTES_A_BUCKET_OF_STRANGERS = 64 << 20
LARGE_BYTES = 16 << 20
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


def bulk(path: str) -> int:
    """About its bytes as text. A Parquet file can hold many millions of rows in a few megabytes."""
    with suppress(InputError):
        return max(fingerprint(path)[0], BYTES_A_TYPED_ROW * stated_rows(Path(path)))
    return 0


def split_streams(inventory: Inventory, buckets: int | None) -> dict[str, int]:
    """The streams with much in files that hold everyone, and the buckets to deal each into."""
    found, roster = {}, inventory.roster
    for (kind, name), files in inventory.files.items():
        shared = {raw.path for raw in files if raw.participant is None}
        if kind == "stream" and shared and (size := sum(map(bulk, shared))) > LARGE_BYTES:
            listed = sum(not person.excluded for person in roster.people.values())
            # With no list of people, only the size hints at how many there are.
            by_size = -(-size // _BYTES_A_BUCKET_OF_STRANGERS) if roster.anyone else 1
            found[name] = buckets or max(bucket_count(listed, size), by_size)
    return found


def _by_owner(files: Sequence[RawFile]) -> dict[str | None, list[RawFile]]:
    owned: dict[str | None, list[RawFile]] = {}
    for raw in files:
        owned.setdefault(raw.participant, []).append(raw)
    return owned


def description(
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
    inventory: Inventory,
    key: Key,
    also: Sequence[str],
    buckets: int | None,
    split: Mapping[str, int] | None = None,
) -> dict[int, dict[str, Any]]:
    """For each bucket with files: its people, its files and those of the streams read beside.

    Of the streams that are `split`, another job has parsed the files that hold everyone.
    """
    roster, dealt = (
        inventory.roster,
        {("stream", name): each for name, each in (split or {}).items()},
    )
    beside = [other for other in (ZONES, *(("stream", name) for name in also)) if other != key]
    owned = {each: _by_owner(inventory.files[each]) for each in (key, *beside)}
    prints = {raw.path: fingerprint(raw.path) for raw in inventory.files[key]}
    people: list[str | None] = list(owned[key])
    if None in owned[key]:
        count = dealt.get(key, 1)
        people = list(dict.fromkeys(chain(*owned.values(), roster.people)))
    else:
        count = buckets or bucket_count(len(people), sum(size for size, *_ in prints.values()))
    # Only reading tells whom a file of everyone holds, so then every bucket may have rows.
    members: dict[int, list[str | None]] = {at: [None] for at in range(count) if None in owned[key]}
    for name in filter(None, people):
        members.setdefault(bucket_of(name, count), [None]).append(name)
    result = {}
    for bucket, names in sorted(members.items()):
        files = {
            each: [raw for name in names for raw in owned[each].get(name, [])] for each in owned
        }
        shared = any(raw.participant is None for found in files.values() for raw in found)
        described = {
            each: description(inventory, each, found, prints) | {"split": each in dealt}
            for each, found in files.items()
            if found or each == key
        }
        result[bucket] = {
            **roster.description(set(names), shared=shared),
            **({"share": (bucket, count)} if any(each in dealt for each in described) else {}),
            "own": described.pop(key),
            "beside": {name: each for (_, name), each in described.items()},
        }
    return result
