"""A quick look at every file, so that all the unreadable ones are named before work starts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations, count, groupby
from operator import itemgetter

from moodtrace.errors import InputError
from moodtrace.progress import progress
from moodtrace.readers.devices.recording import DeviceFile
from moodtrace.readers.discovery.alike import look_of
from moodtrace.readers.discovery.buckets import LARGE_BYTES, ZONES, bulk
from moodtrace.readers.discovery.inventory import Inventory, Key
from moodtrace.readers.discovery.people import loose_id
from moodtrace.readers.rows.dropping import of_strangers
from moodtrace.readers.rows.hourly_files import in_batches
from moodtrace.readers.rows.parsing import RawFile, parse_file
from moodtrace.readers.rows.tally import DATE, Rows, Tally
from moodtrace.readers.streams import no_zone_message

MOST_LISTED = 10
ENOUGH_ALIKE, ENOUGH_BEFORE_A_RUN = 200, 20
"""After this many sound files that look alike, the rest are left for their jobs to parse."""
ENOUGH_TYPED = 1000
"""The same for questionnaires and daily tables, in which one mistyped cell stops a run."""


@dataclass
class Findings:
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Data that a run would leave out, which may be what the user wants."""
    tally: Tally = field(default_factory=Tally)
    people: dict[Key, set[str]] = field(default_factory=dict)
    unread: dict[str, set[str]] = field(default_factory=dict)
    """By table, the titles of the columns that nothing reads."""
    passed_over: int = 0
    """The files that start as many sound ones do, and were not parsed."""


@dataclass
class Checked:
    """What one file showed."""

    people: set[str] = field(default_factory=set)
    timed: set[str] = field(default_factory=set)
    """Those whose rows have times, and who therefore need a zone."""
    tally: Tally = field(default_factory=Tally)
    problem: str = ""
    passed_over: bool = False

    def add(self, parts: Iterable[Rows]) -> None:
        for rows in parts:
            self.people.add(rows.participant)
            if (rows["form"] != DATE).any():
                self.timed.add(rows.participant)


def some_of(names: Iterable[str], most: int = MOST_LISTED) -> str:
    listed = sorted(names)
    more = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def _parse(
    inventory: Inventory, key: Key, raw: RawFile, tally: Tally, will_read: bool
) -> Iterable[Rows]:
    """Both ends of a person's sensor file will do if they are sound; all else is parsed whole."""
    table = inventory.tables[key][raw.table]
    if table.maker:
        return DeviceFile(raw.path, raw.participant, table, tally).first_rows()
    is_left_for_later = will_read and bulk(raw.path) > LARGE_BYTES
    if table.kind == "stream" and key != ZONES and (raw.participant or is_left_for_later):
        # Only the whole file can tell the order of its dates, or how common a fault is.
        with suppress(InputError):
            trial = Tally()
            rows = list(parse_file(raw, table, inventory.roster, trial, sample=True))
            if rows and not trial.places:
                tally.unread |= trial.unread
                return rows
    return parse_file(raw, table, inventory.roster, tally)


def _split_ids(inventory: Inventory, people: dict[Key, set[str]]) -> Iterator[str]:
    """Ids such as 007 and 7 that are not in the same tables are likely one person."""
    tables: dict[str, dict[str, set[Key]]] = defaultdict(lambda: defaultdict(set))
    for key, files in inventory.files.items():
        for name in people.get(key, set()) | {raw.participant or "" for raw in files}:
            tables[loose_id(name)][name].add(key)
    for alike in tables.values():
        for one, other in combinations(sorted(alike), 2):
            if alike[one] != alike[other]:
                yield (
                    f"Is '{one}' in {min(alike[one])[1]} the same person as '{other}' in "
                    f"{min(alike[other])[1]}? Write the id the same way in both; or, if they are "
                    "two people, list both in a participant table."
                )


def _warnings(inventory: Inventory, tally: Tally) -> Iterator[str]:
    if inventory.unlisted:
        yield f"Not in the participant table, so left out: {some_of(inventory.unlisted)}"
    yield from of_strangers(tally)
    if inventory.unread:
        yield f"Not read, as their columns fit no table: {some_of(inventory.unread)}"


def check_file(inventory: Inventory, key: Key, raw: RawFile, *, will_read: bool = False) -> Checked:
    checked = Checked()
    try:
        checked.add(_parse(inventory, key, raw, checked.tally, will_read))
    except InputError as error:
        checked.problem = str(error)
    return checked


def _each_checked(
    inventory: Inventory,
    files: Iterable[tuple[Key, RawFile]],
    done: Mapping[tuple[Key, RawFile], Checked],
    will_read: bool,
    enough: int,
) -> Iterator[tuple[Key, RawFile, Checked]]:
    """A batch of files is reported as its first."""
    sound: dict[Hashable, list[Checked]] = defaultdict(list)
    typed = count()

    def check(key: Key, raw: RawFile) -> Checked:
        table, owner = inventory.tables[key][raw.table], {str(raw.participant)}
        look = look_of(raw, table)
        may_pass = table.kind == "stream" or next(typed) >= ENOUGH_TYPED
        if len(alike := sound[key, raw.table, look]) >= enough and may_pass:
            return Checked(owner, owner if alike[-1].timed else set(), alike[-1].tally, "", True)
        found = check_file(inventory, key, raw, will_read=will_read)
        if look and found.people and not found.problem:
            alike.append(replace(found, tally=Tally(unread=found.tally.unread)))
        return found

    for key, own in groupby(files, itemgetter(0)):
        for batch in in_batches((raw for _, raw in own), inventory.tables[key], inventory.roster):
            raw = batch.files[0]
            if batch.rows is None or batch.tally is None:
                checked = done.get((key, raw)) or check(key, raw)
            else:
                (checked := Checked(tally=batch.tally)).add(batch.rows)
            yield key, raw, checked


def own_key(inventory: Inventory, key: Key, raw: RawFile) -> Key:
    """A stream that is made from another has that one's files."""
    return key[0], inventory.tables[key][raw.table].name


def check_files(
    inventory: Inventory,
    files: Iterable[tuple[Key, RawFile]] | None = None,
    done: Mapping[tuple[Key, RawFile], Checked] | None = None,
    *,
    will_read: bool = False,
    enough: int = ENOUGH_ALIKE,
) -> Findings:
    """Of these files or, by default, of all. Those that are `done` are not opened again.

    For a caller that `will_read` them next, the start of a large file of many people will do.
    """
    if files is None:
        files = [(key, raw) for key, found in inventory.files.items() for raw in found]
    findings, roster = Findings(), inventory.roster
    with_zones = {raw.participant for raw in inventory.files[ZONES]}
    files = dict.fromkeys((own_key(inventory, key, raw), raw) for key, raw in files)
    # Where the zones' own files are among those checked, their rows say who has a zone.
    zones_checked = any(key == ZONES for key, _ in files)
    timed: set[str] = set()
    unread: dict[str, tuple[str, set[str]]] = {}
    listed = progress(files, "checking files")
    for key, raw, checked in _each_checked(inventory, listed, done or {}, will_read, enough):
        if checked.people:
            findings.people.setdefault(key, set()).update(checked.people)
        if checked.problem:
            findings.problems.append(checked.problem)
        # One file may feed several tables.
        titles = {title for _, title in checked.tally.unread}
        name, earlier = unread.get(raw.path, (key[1], titles))
        unread[raw.path] = name, earlier & titles
        timed |= checked.timed
        findings.passed_over += checked.passed_over
        findings.tally.counts.update(checked.tally.counts)
        findings.tally.places += checked.tally.places
    for name, titles in (each for each in unread.values() if each[1]):
        findings.unread.setdefault(name, set()).update(titles)
    for key, tables in inventory.tables.items():
        if tables and (source := (key[0], tables[0].name)) in findings.people:
            findings.people[key] = findings.people[source]
    if zones_checked and not findings.problems:
        with_zones = {*findings.people.get(ZONES, ())}
    zoneless = [
        name for name in timed if not roster.person(name).timezone and not with_zones & {name, None}
    ]
    if zoneless:
        findings.problems.append(no_zone_message(sorted(zoneless)))
    if roster.anyone:
        findings.problems += _split_ids(inventory, findings.people)
    findings.warnings += _warnings(inventory, findings.tally)
    return findings
