"""Whose data a study holds, in a form that names nobody and shows when any were taken out."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from moodtrace.errors import InputError
from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.readers.discovery.check import Checked, check_file, own_key
from moodtrace.readers.discovery.groups import people_in
from moodtrace.readers.discovery.inventory import Inventory, Key
from moodtrace.readers.mapping import IDENTITY
from moodtrace.readers.rows.parsing import RawFile
from moodtrace.steps.study.cohort import CohortPlan
from moodtrace.steps.study.plan import Plan
from moodtrace.storage import read_json, write_json

Marks = dict[str, set[str]]
"""For each way of being in the study, a digest of each person who is."""
NAMED = "named in a result"


def digest(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=8).hexdigest()


def joined(*several: Marks) -> Marks:
    marks: Marks = defaultdict(set)
    for each in several:
        for way, people in each.items():
            marks[way] |= people
    return dict(marks)


@dataclass
class Presence:
    marks: Marks = field(default_factory=lambda: defaultdict(set))
    unsure: set[str] = field(default_factory=set)
    """The ways that an unreadable file leaves open. A damaged file is no withdrawal."""
    checked: dict[str, dict[tuple[Key, RawFile], Checked]] = field(default_factory=dict)
    """By cohort, the files that had to be opened."""

    def gone_from(self, earlier: Marks) -> set[str]:
        return {
            person
            for way, people in earlier.items()
            if way not in self.unsure
            for person in people - self.marks.get(way, set())
        }

    def add(self, cohort: str, way: str, people: Iterable[str]) -> None:
        """`NAMED` has each form that an id takes in a table of results."""
        for name in people:
            self.marks[f"{cohort}: {way}"].add(digest(name))
            self.marks[NAMED] |= {digest(name), digest(f"{cohort}/{name}")}


def _files(inventory: Inventory) -> Iterator[tuple[Key, RawFile]]:
    for key, files in inventory.files.items():
        yield from ((key, raw) for raw in files if own_key(inventory, key, raw) == key)


def _ids_in(
    inventory: Inventory, key: Key, raw: RawFile, listed: dict[str, list[str]]
) -> list[str]:
    """Of a large file only the ids are taken, once for all tables that find them alike."""
    table = inventory.tables[key][raw.table]
    ids = [table.columns.get(name) for name in IDENTITY]
    if (how := digest(raw.path, ids, table.loader, table.sheet, table.ignore)) not in listed:
        listed[how] = []
        with suppress(InputError):
            listed[how] = sorted(people_in(raw, table, inventory.roster))
    return listed[how]


def _add_cohort(
    presence: Presence, cohort: CohortPlan, known: dict[str, list[str]], thorough: bool
) -> dict[str, list[str]]:
    """Returns who is in each file that holds many people, as `known` has it from the last run."""
    inventory, everyone = cohort.inventory, set()
    owners: dict[str, list[str]] = {}
    listed: dict[str, list[str]] = {}
    assert inventory
    checked = presence.checked.setdefault(cohort.name, {})
    enrolled = digest([(name, each.excluded) for name, each in inventory.roster.people.items()])
    for key, raw in _files(inventory):
        way, people = " ".join(key), [raw.participant or ""]
        if raw.participant is None:
            table = inventory.tables[key][raw.table].model_dump(mode="json")
            version = digest(raw.path, fingerprint(raw.path), table, enrolled)
            is_split = key[0] == "stream" and key[1] in cohort.split
            if version in known and not (is_split and thorough):
                people = owners[version] = known[version]
            elif is_split and not thorough and (ids := _ids_in(inventory, key, raw, listed)):
                people = owners[version] = ids
            else:
                checked[key, raw] = found = check_file(inventory, key, raw)
                people = sorted({*found.people, *(who for who, _ in found.tally.counts)} - {""})
                if found.problem:
                    presence.unsure |= {f"{cohort.name}: {way}", f"{cohort.name}: dates", NAMED}
                else:
                    owners[version] = people
            if is_split:
                # Its job is among the first, and will name its faults.
                checked.setdefault((key, raw), Checked(set(people)))
        presence.add(cohort.name, way, people)
        everyone.update(people)
    presence.add(cohort.name, "enrolled", inventory.attributes)
    for name in everyone:
        person = inventory.roster.person(name)
        presence.marks[f"{cohort.name}: dates"].add(digest(name, person.start, person.end))
    return owners


def find_presence(plan: Plan, *, thorough: bool = False) -> Presence:
    """Unless `thorough`, someone whose rows in a large file are damaged may seem to be gone."""
    presence, cache = Presence(), Path(plan.work, "owners.json")
    known = read_json(cache) if cache.is_file() else {}
    owners: dict[str, list[str]] = {}
    for cohort in plan.cohorts.values():
        if cohort.inventory:
            owners |= _add_cohort(presence, cohort, known, thorough)
        else:
            presence.add(cohort.name, "simulated", cohort.simulated_ids)
    if owners != known:
        write_json(owners, cache)
    return presence
