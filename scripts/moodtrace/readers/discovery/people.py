"""Who takes part, and whom an id in a path or a row stands for."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from moodtrace.errors import InputError

MOST_ID_CHARACTERS = 200
ENCODING_ADVICE = (
    "Save the file as UTF-8, or add `encoding: windows-1252` (or the file's own) to the source."
)

Attributes = dict[str, dict[str, str | float]]


@dataclass(frozen=True)
class Person:
    """What reading someone's rows depends on. Dates are days since 1970."""

    timezone: str | None = None
    start: int | None = None
    end: int | None = None
    excluded: bool = False
    devices: list[str] = field(default_factory=list)
    platforms: list[str] = field(default_factory=list)
    has_own_start: bool = False
    first_days: dict[str, int] = field(default_factory=dict)
    """By the column of the participant table that a table's `first_days` names."""

    def platform_of(self, device: str) -> str:
        if len(set(self.platforms)) == 1:
            return self.platforms[0]
        return dict(zip(self.devices, self.platforms, strict=False)).get(device, "")


def _unpunctuated(name: str) -> str:
    """A mark between two numbers stays: 1-12 is not 11-2."""
    folded = unicodedata.normalize("NFKC", name).casefold().removesuffix(".0")
    return re.sub(r"(?<=[^\W\d_])[ _-](?=\d)|(?<=\d)[ _-](?=[^\W\d_])", "", folded)


def loose_id(name: str) -> str:
    """What is left of an id once a spreadsheet or a typist has had it."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", _unpunctuated(name))


def _digest(name: str) -> str:
    return hashlib.sha256(name.casefold().encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Roster:
    people: dict[str, Person]
    anyone: Person | None = None
    """Where no table lists everyone, the settings of whoever else is found in the files."""
    withdrawn: Collection[str] = ()
    """A job gets only digests of the excluded's ids and devices, to keep those off the disk."""
    listed_devices: Collection[str] = ()
    """Digests of everyone's devices, by which a job knows those of people whom it does not read."""
    left_out: dict[str, str] = field(default_factory=dict)
    """By the digest of their id, why the participant table's filters leave people out."""
    _spellings: dict[str, tuple[str, Path | str]] = field(default_factory=dict, compare=False)

    def without(self, reasons: dict[str, str]) -> "Roster":
        return replace(self, left_out={_digest(name): reasons[name] for name in sorted(reasons)})

    def why_left_out(self, written: str) -> str | None:
        return self.left_out.get(_digest(written))

    def description(self, names: Collection[str | None] | None, *, shared: bool) -> dict[str, Any]:
        """What a job needs to read these people, or everyone, from files that may be `shared`."""
        if names is not None and shared:
            # Otherwise the job would take another's 007 for a misspelling of its own 7.
            loose = {loose_id(name) for name in names if name}
            names = {*names, *(name for name, each in self._twins.items() if each in loose)}
        own = {
            name: vars(person)
            for name, person in self.people.items()
            if (names is None or name in names) and not person.excluded
        }
        gone = [name for name, person in self.people.items() if shared and person.excluded]
        gone += [device for name in gone for device in self.people[name].devices]
        return {
            "people": own,
            "anyone": self.anyone and vars(self.anyone),
            "withdrawn": sorted(map(_digest, gone)),
            "listed_devices": self._device_digests,
            "left_out": self.left_out if shared else {},
        }

    @classmethod
    def described_by(cls, given: dict[str, Any]) -> "Roster":
        people = {name: Person(**person) for name, person in given["people"].items()}
        anyone = given["anyone"] and Person(**given["anyone"])
        digests = set(given["withdrawn"]), set(given["listed_devices"])
        return cls(people, anyone, *digests, given["left_out"])

    @cached_property
    def _by_device(self) -> dict[str, str]:
        return {device: name for name, person in self.people.items() for device in person.devices}

    @cached_property
    def _by_loose_id(self) -> dict[str, str]:
        return {loose_id(name): name for name in (*self._by_device, *self.people)}

    @cached_property
    def _device_digests(self) -> list[str]:
        return sorted(map(_digest, self._by_device))

    @cached_property
    def _uses_of_loose_id(self) -> Counter[str]:
        return Counter(map(loose_id, self.people))

    @cached_property
    def _twins(self) -> dict[str, str]:
        """The loose ids of those who share theirs."""
        loose = {name: loose_id(name) for name in self.people}
        return {name: each for name, each in loose.items() if self._uses_of_loose_id[each] > 1}

    def person(self, name: str) -> Person:
        if name not in self.people and self.withdrawn and _digest(name) in self.withdrawn:
            return Person(excluded=True)
        return self.people.get(name) or self.anyone or Person()

    def listed_as(self, written: str) -> str | None:
        if written in self.people or self.person(written).excluded:
            return written
        return self._by_device.get(written)

    def is_anothers(self, written: str, owner: str) -> bool:
        """Whether the participant table gives this id or device to someone else."""
        listed = self.listed_as(written) or self.listed_as(
            self._by_loose_id.get(loose_id(written), "")
        )
        return listed != owner if listed else _digest(written) in self.listed_devices

    def listed_by_number(self, written: str) -> str | None:
        """File names pad a number with zeros, as `patient_01.csv` for the id 1."""
        if self.listed_as(written) or not written.isdecimal():
            return None
        number = loose_id(written)
        return self._by_loose_id[number] if self._uses_of_loose_id[number] == 1 else None

    def identify(self, written: str, path: Path | str) -> str | None:
        """The participant whom a folder's name, an id or a device id stands for."""
        if name := self.listed_as(written):
            return name
        if listed := self._by_loose_id.get(loose_id(written)):
            raise InputError(
                f"{path}: participant '{written}' is '{listed}' in the participant table. "
                "Write the id the same way in both."
            )
        if not self.anyone or not checked_id(written, path):
            return None
        first, place = self._spellings.setdefault(_unpunctuated(written), (written, path))
        if first != written:
            raise InputError(
                f"{path}: participant '{written}' is '{first}' in {place}. Write the id the same "
                "way in both; two people need ids that differ in more than case and punctuation."
            )
        return written


def checked_id(name: str, place: Path | str) -> str:
    if re.search("[\ufffd\ud800-\udfff]", name):
        raise InputError(f"{place}: a participant id is not UTF-8 text. {ENCODING_ADVICE}")
    if len(name) > MOST_ID_CHARACTERS:
        raise InputError(f"{place}: a participant id is over {MOST_ID_CHARACTERS} characters long.")
    return name
