"""`first_days`: keeping only the start of each person's sensing."""

from dataclasses import replace

from moodtrace.errors import InputError, suggestion
from moodtrace.readers.discovery.people import Attributes, Person, Roster
from moodtrace.readers.rows.tally import Rows
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import DOUBT, snake_case


def with_day_counts(roster: Roster, attributes: Attributes, settings: set[str]) -> Roster:
    """Each person's number of days, for the settings that name a column."""
    people = dict(roster.people)
    columns = {key for known in attributes.values() for key in known}
    for setting in sorted(setting for setting in settings if not setting.isdecimal()):
        if (key := snake_case(setting)) not in columns:
            hint = suggestion(key, sorted(name for name in columns if not name.startswith(DOUBT)))
            raise InputError(f"first_days: the participant table has no column '{setting}'.{hint}")
        for name, known in attributes.items():
            if DOUBT + key in known:
                raise InputError(str(known[DOUBT + key]))
            if (days := known.get(key)) is None:
                continue
            if isinstance(days, str) or days < 0 or days % 1:
                raise InputError(f"first_days: the column '{setting}' must hold whole numbers.")
            person = people.get(name) or roster.person(name)
            people[name] = replace(person, first_days=person.first_days | {setting: int(days)})
    return replace(roster, people=people)


def keep_first_days(rows: Rows, table: Table, person: Person) -> None:
    """From the person's own start or, without one, from their first day in the table."""
    setting = table.first_days or ""
    days = int(setting) if setting.isdecimal() else person.first_days.get(setting)
    if days is not None and rows:
        from_start = person.has_own_start and not table.undated
        first = person.start if from_start else rows["day"].min()
        rows.drop("after the first days", rows["day"] - first >= days)
