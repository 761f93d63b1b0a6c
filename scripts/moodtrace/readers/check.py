"""A quick look at every file, so that all the unreadable ones are named before work starts."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from moodtrace.errors import InputError
from moodtrace.progress import progress
from moodtrace.readers.buckets import ZONES
from moodtrace.readers.inventory import Inventory, Key
from moodtrace.readers.parsing import DATE, RawFile, parse_file
from moodtrace.readers.rows import Tally
from moodtrace.readers.streams import no_zone_message


@dataclass
class Findings:
    problems: list[str] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    people: dict[Key, set[str]] = field(default_factory=dict)


def check_files(inventory: Inventory, files: Iterable[tuple[Key, RawFile]]) -> Findings:
    """Opens each file whole, and parses the first rows of a sensor's and all rows of any other."""
    findings, roster = Findings(), inventory.roster
    with_zones = {raw.participant for raw in inventory.files[ZONES]}
    zoneless: set[str] = set()
    for key, raw in progress(list(files), "checking files"):
        table = inventory.tables[key][raw.table]
        sample = table.kind == "stream" and raw.participant is not None
        try:
            for rows in parse_file(raw, table, roster, findings.tally, sample=sample):
                name = rows.participant
                findings.people.setdefault(key, set()).add(name)
                has_zone = roster.person(name).timezone or with_zones & {name, None}
                if not has_zone and (rows["form"] != DATE).any():
                    zoneless.add(name)
        except InputError as error:
            findings.problems.append(str(error))
    if zoneless:
        findings.problems.append(no_zone_message(sorted(zoneless)))
    return findings
